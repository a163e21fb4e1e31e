/** A GnuPG key that commits may be signed with. */
export interface SignatureKey {
  /** The key's id or fingerprint: 16 or 40 hexadecimal digits. The key must be in Argo CD's keyring. */
  readonly keyId: string;
}

/** Which commits must be signed. */
export enum GpgMode {
  /** None. */
  NONE = 'none',
  /** The commit or the annotated tag that is synced. */
  HEAD = 'head',
  /** That one and all its ancestors, back to the first commit or to a seal commit. */
  STRICT = 'strict',
}

/** How the signatures in a repository are verified. */
export interface GpgPolicy {
  /** Which commits must be signed. */
  readonly mode: GpgMode;

  /** The ids of the keys to trust. They must be in Argo CD's keyring. */
  readonly keys: string[];
}

/** Repositories that a policy applies to. */
export interface GitIntegrityRepo {
  /** Their URL, as a glob. A `!` in front excludes them. */
  readonly url: string;
}

/** What some Git repositories must prove. A repository that two policies match cannot be synced. */
export interface GitIntegrityPolicy {
  /** The repositories. */
  readonly repos: GitIntegrityRepo[];

  /** How their signatures are verified. */
  readonly gpg: GpgPolicy;
}

/** What Git sources must prove. */
export interface GitIntegrity {
  /** The policies. A repository that none matches is not verified. */
  readonly policies: GitIntegrityPolicy[];
}

/** What a project's sources must prove before they are synced. */
export interface SourceIntegrity {
  /** What Git sources must prove. */
  readonly git: GitIntegrity;
}
