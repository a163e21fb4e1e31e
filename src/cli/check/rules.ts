// Runs the rules of synth on an object that synth has not seen.
import { areaOf, Installations, nameKeyOf } from './installations';
import { Surroundings } from './judge';
import { Kind, KINDS } from '../../argocd/kinds';
import { check } from '../../checks';
import { SET_RULES } from '../../checks/application-set/rules';
import { PERMISSIONS } from '../../checks/project/permissions';
import { RENDERED_RULES } from '../../checks/rendered';
import { Subject } from '../../checks/rule';
import { Finding } from '../../findings/finding';
import { valueAt } from '../../values/value';
import { Entry } from '../render/inventory';

/**
 * These rules are about what Terraform does to an object, and say nothing of one that kubectl or Argo CD applies. Only
 * synth reports them: in a plan, a token cannot be told from a literal.
 */
export const TERRAFORM_RULES = [
  'controller-annotation',
  'dropped-field',
  'empty-project',
  'hook-finalizer',
  'inexact-number',
  'literal-secret',
  'owned-object',
  'server-field',
  'text-not-nfc',
];

/** What the user has said about an Argo CD that no `ArgoCd` describes. */
export type Assumptions = Pick<Subject, 'version' | 'controlPlaneNamespace'>;

export class Rules {
  private readonly installations: Installations;
  private readonly results = new Map<Entry, Finding[]>();
  /** The first object of each name in each folder. */
  private readonly firsts = new Map<string, Entry>();

  constructor(
    private readonly surroundings: Surroundings,
    private readonly assumptions: Assumptions,
  ) {
    this.installations = Installations.of(surroundings);
    for (const entry of surroundings.entries.filter(({ document }) => document).reverse()) {
      this.firsts.set(areaOf(entry) + nameKeyOf(entry), entry);
    }
  }

  public findingsOf(entry: Entry): Finding[] {
    if (!this.results.has(entry)) this.results.set(entry, this.run(entry));
    return this.results.get(entry)!;
  }

  /** Synth sees no project that is only in the cluster, or among an application's resources. */
  public permissionFindingsOf(entry: Entry): Finding[] {
    if (entry.kind !== 'Application') return [];
    return [...PERMISSIONS.checks.flatMap((run) => run(this.subjectOf(entry))), ...this.checkProjectExists(entry)];
  }

  private run(entry: Entry): Finding[] {
    if (!KINDS[entry.kind as Kind]) return [];
    const all = [
      ...(entry.document?.findings ?? []),
      ...this.checkRepeated(entry),
      ...this.checkProjectExists(entry),
      ...check(this.subjectOf(entry)),
    ];
    const kept = all.filter(({ rule }) => !TERRAFORM_RULES.includes(rule.id));
    if (entry.parent?.kind !== 'ApplicationSet') return kept;
    // A set has the findings of its template and of the rows in its lists already.
    const ofSet = this.findingsOf(entry.parent);
    const repeats = ({ rule, problem }: Finding): boolean =>
      ofSet.some(
        (one) => (one.rule.id === rule.id || one.rule === SET_RULES.generated) && one.problem.endsWith(problem),
      );
    return kept.filter((finding) => !repeats(finding));
  }

  private subjectOf(entry: Entry): Subject {
    const subject = this.installations.subjectOf(entry);
    return { ...subject, ...this.assumptions, version: this.assumptions.version ?? subject.version };
  }

  private checkProjectExists(entry: Entry): Finding[] {
    const live = this.surroundings.liveOf(entry);
    if (entry.kind !== 'Application' || !live?.projects) return [];
    const { manifest, catalog } = this.subjectOf(entry);
    const path = ['spec', 'project'];
    const name = valueAt(manifest, path);
    if (typeof name !== 'string' || catalog.project(name)) return [];
    const problem = `names no project, neither here nor in the namespace ${live.namespace} of ${live.name}`;
    return [{ rule: RENDERED_RULES.noProject, path, value: name, problem, fix: 'create it, or correct the name' }];
  }

  private checkRepeated(entry: Entry): Finding[] {
    const first = entry.document && this.firsts.get(areaOf(entry) + nameKeyOf(entry));
    if (!first || first === entry) return [];
    return [
      {
        rule: RENDERED_RULES.twoFiles,
        path: ['metadata', 'name'],
        value: entry.name,
        problem: `is also that of the ${entry.kind} in ${first.origin}`,
        fix: 'rename or remove one of them, unless the two files go to different clusters',
      },
    ];
  }
}
