// Asks the API server of Argo CD's own cluster whether it would take an application's resources.
import { isDeepStrictEqual } from 'node:util';
import { Prerequisites } from './prerequisites';
import { readLive } from './requests';
import { Sync, Write } from './sync';
import { Circumstances, Verdict, verdictsOf } from './verdict';
import { isApplied, isHook } from '../../argocd/deletion';
import { RENDERED_RULES } from '../../checks/rendered';
import { Tree } from '../../values/value';
import { Judge, Judgement, Surroundings } from '../check/judge';
import { someOf } from '../io/phrases';
import { valuesInValuesFiles } from '../render/given-values';
import { Entry } from '../render/inventory';
import { deploysLocally } from '../render/local-cluster';
import { idOf, keyOf, labelOf } from '../render/resources';
import { SecretTracer, Traceable } from '../render/secret-tracing';

const MAX_MESSAGE = 600;

export const judgeByDryRun: Judge = async (application, surroundings) => {
  const { entry } = application;
  const argoCd = surroundings.liveOf(entry);
  if (!argoCd) return [];
  if (!deploysLocally(entry.manifest, argoCd.clusters)) {
    surroundings.note(`not checked by a dry run: the applications that deploy to other clusters than ${argoCd.name}`);
    return [];
  }

  const sync = new Sync(entry, argoCd);
  const resources = application.resources.filter(isApplied);
  const live = await readLive(argoCd.cluster, resources);
  const before = new Map(application.resourcesBefore?.map((resource) => [keyOf(resource), resource]));
  const writes = resources.flatMap((resource) => {
    const key = keyOf(resource);
    // A resource that the cluster lacks is new there, as when the application has moved from another.
    const isUnchanged = isDeepStrictEqual(before.get(key), resource) && (live.has(key) || isHook(resource));
    return isUnchanged ? [] : [sync.writeOf(resource, live.get(key))];
  });
  const verdicts = await verdictsOf(writes, {
    argoCd,
    sync,
    prerequisites: Prerequisites.of(entry, surroundings),
    quote: quoter(entry, [...live.values(), ...before.values()], surroundings),
  });

  return grouped(verdicts).flatMap(({ verdict: { reason, refusal }, labels }): Judgement[] => {
    if (!refusal) {
      surroundings.note(`not checked by a dry run: ${someOf(labels)} of ${entry.label}: ${reason}`);
      return [];
    }
    return [
      {
        rule: { ...RENDERED_RULES.refused, level: refusal.level },
        path: ['metadata', 'name'],
        field: '',
        problem: `the API server refuses ${someOf(labels)}: ${reason}`,
        fix: refusal.fix,
      },
    ];
  });
};

/**
 * A webhook may quote the new resource or the live one, in any form. So its words about a secret one are not shown.
 * `earlier` are the application's resources in the cluster and before the change.
 */
function quoter(entry: Entry, earlier: Tree[], { applications }: Surroundings): Circumstances['quote'] {
  const lineage = (one: Entry | undefined): Traceable[] => {
    if (!one) return [];
    const rendered = applications.find((application) => application.entry.key === one.key);
    const shown = rendered && {
      resources: [...rendered.resources, ...(one === entry ? earlier : [])],
      fileValues: valuesInValuesFiles(rendered.prepared),
    };
    return [{ ...one, ...shown }, ...lineage(one.parent)];
  };
  let tracer: SecretTracer | undefined;
  return ({ message, outline }, { resource }) => {
    tracer ??= new SecretTracer(lineage(entry));
    const isSecret = entry.sensitive || resource.kind === 'Secret';
    const text = isSecret ? `${outline} (the rest of the message may have a secret)` : message;
    // Masking takes the words before the first colon for this program's own.
    const shown = tracer.secretsOf(entry.key).inMessage(`: ${text}`).slice(': '.length);
    return shown.length > MAX_MESSAGE ? shown.slice(0, MAX_MESSAGE).replace(/\S*$/, '...') : shown;
  };
}

/** The resources that share a verdict. */
function grouped(verdicts: Map<Write, Verdict>): { verdict: Verdict; labels: string[] }[] {
  const groups = new Map<string, { verdict: Verdict; labels: string[] }>();
  for (const [{ resource }, verdict] of verdicts) {
    const key = JSON.stringify(verdict);
    if (!groups.has(key)) groups.set(key, { verdict, labels: [] });
    groups.get(key)!.labels.push(labelOf(idOf(resource)));
  }
  return [...groups.values()];
}
