/** How much a finding weighs. */
export enum FindingLevel {
  /** It fails the synth. */
  ERROR = 'error',
  /** It is printed, and the synth goes on. */
  WARNING = 'warning',
}

/** One source of an application, or of the applications that a set generates. */
export interface RuleSource {
  /** Where it stands in the manifest, such as `spec.source`, `spec.sources[1]` or `spec.template.spec.source`. */
  readonly field: string;

  /** The source under Argo CD's own keys, such as `repoURL` and `targetRevision`. */
  readonly source: Record<string, any>;

  /** Its Helm values, without value files and parameters. Empty if it has none, or if synth cannot read them. */
  readonly helmValues: Record<string, any>;
}

/** One object, as a rule sees it. Each value that Terraform computes is a token, which `Token.isUnresolved` tells. */
export interface RuleSubject {
  /** The construct's path. */
  readonly path: string;

  /** The Application, AppProject, ApplicationSet or Secret, after defaults, aspects and overrides. */
  readonly manifest: Record<string, any>;

  /**
   * Every source, whether it is written as `source`, in `sources`, as a hydrator's dry source or in a set's template.
   *
   * A generator's own template is laid over the set's, as Argo CD does. Projects and Secrets have no sources.
   */
  readonly sources: RuleSource[];

  /** The first of `helmValuesBySource` that is not empty, else an empty map. */
  readonly helmValues: Record<string, any>;

  /**
   * The Helm values of each source of an application, or of a set's templates, without value files and parameters.
   *
   * They are empty for a source that has none, and where they are one token or text that cannot be read at synth.
   */
  readonly helmValuesBySource: Record<string, any>[];
}

/** One thing that a rule has found. It is printed as `'field' problem; fix [id]`. */
export interface RuleFinding {
  /** The field at fault, such as `spec.source.targetRevision`. */
  readonly field: string;

  /** What is wrong, as the rest of a sentence that starts with the field. */
  readonly problem: string;

  /** What to do about it. */
  readonly fix: string;

  /**
   * Whether it fails the synth.
   * @default FindingLevel.ERROR
   */
  readonly level?: FindingLevel;
}

/** A check of your own, for the `rules` of an `ArgoCd`. */
export interface IRule {
  /**
   * The id in messages and in `skipChecks`. Give it a prefix with a slash, such as `acme/pinned`, which no id of this
   * library will have.
   */
  readonly id: string;

  /**
   * All that is wrong with one object. It is called for each object of any kind below the `ArgoCd`.
   * @param subject - the object
   */
  check(subject: RuleSubject): RuleFinding[];
}
