// Gives the findings of each object: those of the rules, and those of the judges once it has been rendered.
import { nameKeyOf } from './installations';
import { Judgement, RenderedApplication, Surroundings } from './judge';
import { JUDGES } from './judges';
import { parseLocation, Place, Places } from './places';
import { Policy } from './policy';
import { named, ReportedFinding } from './report';
import { Assumptions, Rules } from './rules';
import { Finding } from '../../findings/finding';
import { fieldOf, messageOf } from '../../findings/message';
import { hasCredentials, isContentField } from '../../findings/secrets';
import { OtherChecks, RecordedFinding } from '../../values/manifests-file';
import { fromRendered, isArgoObject } from '../input/declared';
import { mapLeaves } from '../render/data';
import { valuesInValuesFiles } from '../render/given-values';
import { Entry, isFollowed } from '../render/inventory';
import { idOf } from '../render/resources';
import { SecretTracer } from '../render/secret-tracing';

export interface CheckerOptions extends Partial<Pick<Surroundings, 'liveOf' | 'undeclared'>> {
  readonly entries: Entry[];
  readonly applications: RenderedApplication[];
  readonly otherChecks?: OtherChecks[];
  /** The ids of `--skip`. */
  readonly skip?: string[];
  readonly assumptions?: Assumptions;
}

export class Checker {
  /** With the projects and Secrets that applications deploy. */
  public readonly entries: Entry[];
  public readonly policy: Policy;
  /** What the judges could not check. */
  public readonly notes = new Set<string>();
  private readonly surroundings: Surroundings;
  private readonly rules: Rules;
  private readonly places: Places;
  private readonly tracer: SecretTracer;

  constructor({
    entries,
    applications,
    otherChecks = [],
    skip = [],
    assumptions = {},
    undeclared = [],
    liveOf,
  }: CheckerOptions) {
    this.entries = [...entries, ...deployedProjectsAndSecrets(entries, applications)];
    this.policy = new Policy(skip, otherChecks);
    this.surroundings = {
      entries: this.entries,
      applications,
      undeclared,
      liveOf: liveOf ?? (() => undefined),
      note: (text) => void this.notes.add(text),
    };
    this.rules = new Rules(this.surroundings, assumptions);
    this.places = new Places(applications);
    const renderings = new Map(
      applications.map(({ entry, resources, prepared }) => [
        entry.key,
        { resources, fileValues: valuesInValuesFiles(prepared) },
      ]),
    );
    this.tracer = new SecretTracer(this.entries.map((entry) => ({ ...entry, ...renderings.get(entry.key) })));
  }

  /** What synth has recorded of an object, or else what its rules find now. */
  public ofRules(entry: Entry): ReportedFinding[] {
    const record = this.policy.recordOf(entry);
    if (!record) return this.ofRulesAnew(entry);
    const recorded = record.findings ?? [];
    const isNew = ({ ruleId, field }: ReportedFinding): boolean =>
      !recorded.some((one) => one.ruleId === ruleId && one.field === field);
    return [
      // Those of a file are in `otherChecks`, whether or not a root application deploys it.
      ...(entry.parent ? [] : recorded)
        .filter(({ ruleId }) => !this.policy.skipped.includes(ruleId))
        .map((finding) => fromRecord(finding, named(entry))),
      ...this.report(entry, this.rules.permissionFindingsOf(entry)).filter(isNew),
    ];
  }

  /** What the rules find, whatever synth has recorded. */
  public ofRulesAnew(entry: Entry): ReportedFinding[] {
    return this.report(entry, this.rules.findingsOf(entry));
  }

  public async ofJudges(application: RenderedApplication): Promise<ReportedFinding[]> {
    const { entry } = application;
    const found: Judgement[] = [];
    for (const { rules, judge } of JUDGES) {
      if (!rules.every((rule) => this.policy.skips(entry, rule))) {
        found.push(...(await judge(application, this.surroundings)));
      }
    }
    return this.report(
      entry,
      found.map((judgement) => ({ ...judgement, value: undefined })),
    );
  }

  public placeOf(entry: Entry): Place {
    return this.places.of(entry, { path: ['metadata', 'name'] });
  }

  /** A tool's message about an object, without the object's secrets. */
  public conceal(entry: Entry, message: string): string {
    return this.tracer.secretsOf(entry.key).inMessage(message);
  }

  private report(entry: Entry, findings: Judgement[]): ReportedFinding[] {
    return findings
      .filter(({ rule }) => !this.policy.skips(entry, rule))
      .map((finding) => ({
        ruleId: finding.rule.id,
        level: this.policy.isStrict(entry) ? 'error' : finding.rule.level,
        ...named(entry),
        field: fieldOf(finding),
        message: messageOf(this.withoutSecrets(entry, finding)),
        ...this.places.of(entry, finding),
      }));
  }

  private withoutSecrets({ key, kind, manifest, sensitive }: Entry, finding: Finding): Finding {
    const secrets = this.tracer.secretsOf(key);
    const { path, value, problem, fix } = finding;
    const isHidden = (kind === 'Secret' || sensitive || hasCredentials(manifest)) && isContentField(path);
    return {
      ...finding,
      value: isHidden || value === undefined ? undefined : mapLeaves(value, secrets.inManifest(manifest), path),
      problem: secrets.inMessage(problem),
      fix: secrets.inMessage(fix),
    };
  }
}

export function fromRecord(
  { ruleId, level, field, message, location }: RecordedFinding,
  subject: ReturnType<typeof named>,
): ReportedFinding {
  return { ruleId, level, ...subject, field, message, ...parseLocation(location) };
}

/** The inventory follows only applications and sets. What the PATH declares replaces a rendered copy. */
function deployedProjectsAndSecrets(entries: Entry[], applications: RenderedApplication[]): Entry[] {
  const declared = new Set(entries.map(nameKeyOf));
  return applications.flatMap(({ entry: parent, resources }) =>
    resources
      .filter((resource) => isArgoObject(resource) && !isFollowed(resource) && !declared.has(nameKeyOf(idOf(resource))))
      .map((resource): Entry => {
        const { kind, namespace, name } = idOf(resource);
        const { origin, qualifier, depth, sensitive, secrets, argoCd } = parent;
        const key = JSON.stringify([kind, namespace, name, parent.key]);
        const object = { ...fromRendered(resource), origin, sensitive, secrets, argoCd };
        return { ...object, key, kind, namespace, name, label: name, parent, qualifier, depth: depth + 1 };
      }),
  );
}
