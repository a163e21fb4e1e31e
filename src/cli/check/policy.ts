// Which findings count, and at which level.
import { skippedByAnnotation } from '../../checks/skips';
import { Rule } from '../../findings/finding';
import { OtherChecks, RecordedChecks } from '../../values/manifests-file';
import { Entry } from '../render/inventory';

export class Policy {
  private readonly ofFiles: Map<string, RecordedChecks>;

  /** `skipped` has the ids that are skipped for every object. */
  constructor(
    public readonly skipped: string[],
    otherChecks: OtherChecks[],
  ) {
    this.ofFiles = new Map(otherChecks.map((one) => [`${one.kind} ${one.namespace} ${one.name}`, one]));
  }

  /** What synth has recorded of an object, be it a resource or a file that a root application deploys. */
  public recordOf({ checks, parent, kind, namespace, name }: Entry): RecordedChecks | undefined {
    return parent?.kind === 'Application' ? this.ofFiles.get(`${kind} ${namespace} ${name}`) : checks;
  }

  public skips(entry: Entry, { id, fatal }: Pick<Rule, 'id' | 'fatal'>): boolean {
    if (fatal) return false;
    const record = this.recordOf(entry);
    const lists = [this.skipped, record?.skipChecks ?? [], skippedByAnnotation(entry.manifest)];
    // An object that no code declares has no other place for `skipChecks` than its parent's.
    return (
      lists.some((ids) => ids.includes(id)) || Boolean(!record && entry.parent && this.skips(entry.parent, { id }))
    );
  }

  /** Whether the code has `warningsAsErrors` for an object. */
  public isStrict(entry: Entry): boolean {
    const record = this.recordOf(entry);
    return record ? Boolean(record.warningsAsErrors) : Boolean(entry.parent && this.isStrict(entry.parent));
  }
}
