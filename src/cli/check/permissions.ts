// The resources that an application's project refuses. One of them fails the whole sync, before anything is applied.
import { Installations } from './installations';
import { Judge, Judgement } from './judge';
import { Scope, scopeOf } from './scopes';
import { isApplied } from '../../argocd/deletion';
import { Denial } from '../../argocd/project-permissions';
import { namespaceDenial } from '../../checks/project/permissions';
import { KindRefusal, kindRefusal } from '../../checks/project/resource-lists';
import { RENDERED_RULES } from '../../checks/rendered';
import { Subject } from '../../checks/rule';
import { Manifest, valueAt } from '../../values/value';
import { someOf } from '../io/phrases';
import { textAt } from '../render/data';
import { idOf, labelOf, ResourceId } from '../render/resources';

interface Refusal extends KindRefusal {
  /** What the list lacks or denies. */
  readonly what: string;
}

export const judgePermissions: Judge = async ({ entry, resources }, surroundings) => {
  const subject = Installations.of(surroundings).subjectOf(entry);
  const project = subject.catalog.project(valueAt(subject.manifest, ['spec', 'project']));
  if (!project) return [];

  const groups = new Map<string, { refusal: Refusal; labels: string[] }>();
  for (const resource of resources.filter(isApplied)) {
    const [id, scope] = [idOf(resource), scopeOf(resource, entry, surroundings)];
    const refusals = (scope ? [scope] : SCOPES).map((one) => refusalOf(id, one, project, subject));
    // A kind whose scope is not known must be refused with either.
    if (refusals.includes(undefined)) continue;
    const refusal = refusals.find((one) => one!.denial === 'unlisted') ?? refusals[0]!;
    const key = JSON.stringify(refusal);
    if (!groups.has(key)) groups.set(key, { refusal, labels: [] });
    groups.get(key)!.labels.push(labelOf(scope === 'cluster' ? { ...id, namespace: '' } : id));
  }

  const settingsAreKnown = surroundings.liveOf(entry)?.settings !== undefined;
  // A cluster that is scoped to the project adds destinations to it, and that part of a live Secret is not read.
  const hasSecret = subject.catalog.cluster(valueAt(subject.manifest, ['spec', 'destination'])) !== undefined;
  return [...groups.values()].map(({ refusal, labels }) => {
    const isCertain =
      refusal.denial !== 'unlisted' || (settingsAreKnown && !(refusal.list === DESTINATIONS && hasSecret));
    return toJudgement(refusal, labels, textAt(project, 'metadata', 'name'), isCertain);
  });
};

const SCOPES: Scope[] = ['namespace', 'cluster'];
const DESTINATIONS = 'destinations';

function refusalOf(id: ResourceId, scope: Scope, project: Manifest, subject: Subject): Refusal | undefined {
  const ofKind = kindRefusal(project.spec, id, scope);
  if (ofKind) return { ...ofKind, what: `{ group: ${JSON.stringify(id.group)}, kind: ${JSON.stringify(id.kind)} }` };
  // The application's own namespace has the rule destination-not-permitted.
  const isOwn = id.namespace === textAt(subject.manifest, 'spec', 'destination', 'namespace');
  const denial: Denial | undefined = scope === 'cluster' || isOwn ? undefined : namespaceDenial(subject, id.namespace);
  if (denial === undefined) return undefined;
  return { list: DESTINATIONS, denial, what: `the namespace ${JSON.stringify(id.namespace)}` };
}

function toJudgement(
  { list, denial, what }: Refusal,
  labels: string[],
  project: string,
  isCertain: boolean,
): Judgement {
  const { notPermitted } = RENDERED_RULES;
  const reason = denial === 'unlisted' ? `${what} is not in its ${list}` : `its ${list}[${denial}] denies ${what}`;
  const remedy = denial === 'unlisted' ? 'add it there' : 'change that entry';
  return {
    rule: isCertain ? notPermitted : { ...notPermitted, level: 'warning' },
    path: ['spec', 'project'],
    problem: `is ${JSON.stringify(project)}, which refuses ${someOf(labels)}, since ${reason}`,
    fix: `${remedy}, or keep the source from rendering ${labels.length === 1 ? 'the resource' : 'these resources'}`,
  };
}
