// The file that synth writes beside each stack's Terraform, and that the program reads.
import { createHash } from 'node:crypto';
import { Path, Tree } from './value';

export const MANIFESTS_FILE = 'cdktf-argocd.json';

/** Raise it with each change that an older program would misread. */
export const MANIFESTS_FORMAT = 1;

export interface ManifestsFile {
  readonly format: number;
  readonly stack: string;
  /** The stack's Terraform file, as it was when this one was written. */
  readonly terraform: { readonly file: string; readonly digest: string };
  readonly objects: RecordedObject[];
  /** The addresses in the library's `removed` blocks, which Terraform forgets without destroying anything. */
  readonly forgotten: string[];
  /** The library's `moved` blocks. */
  readonly moved: Move[];
  /** For each `ArgoSettings` in use, the keys of `argocd-cm` that decide what an application deploys. */
  readonly settings?: Tree[];
  readonly otherChecks?: OtherChecks[];
}

/** A finding of synth. Its message has no secret. */
export interface RecordedFinding {
  readonly ruleId: string;
  readonly level: 'error' | 'warning';
  readonly field: string;
  readonly message: string;
  /** As `file` or `file:line`, for an included object. */
  readonly location?: string;
}

/** What the code says about the checks of an object, and what synth has found. */
export interface RecordedChecks {
  readonly skipChecks?: string[];
  readonly warningsAsErrors?: boolean;
  readonly findings?: RecordedFinding[];
}

/** Those of an object below an `ArgoManifests`, or of a construct that is no object, with its path as the name. */
export interface OtherChecks extends RecordedChecks {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
}

export interface Move {
  readonly from: string;
  readonly to: string;
}

export interface RecordedObject {
  readonly address: string;
  readonly providerAlias?: string;
  /** Those of the provider's arguments that say which cluster it reaches, under Terraform's names. */
  readonly cluster: Tree;
  /** The `version` of its `ArgoCd`, as `major.minor`, if that has one. */
  readonly argoCdVersion?: string;
  /** The index of its `ArgoCd`'s settings, if that has any. */
  readonly settings?: number;
  readonly sensitive: boolean;
  readonly checks?: RecordedChecks;
  readonly lifecycle: {
    readonly preventDestroy: boolean;
    readonly importExisting: boolean;
    readonly ignoreChanges: Path[];
  };
  /** Whether a raw override or a meta-argument changes what is deployed. `manifest` then only names the object. */
  readonly overridden: boolean;
  /** Without the workarounds for a provider, and with the text of values/unknown.ts for each token. */
  readonly manifest: Tree;
}

/** The name does not tell: with `SYNTH_HCL_OUTPUT=1`, cdktf writes HCL to cdk.tf.json. */
export function isJsonSyntax(terraform: string): boolean {
  return /^\s*\{/.test(terraform);
}

/** It leaves out line endings, and in HCL what `terraform fmt` changes: white space, and `"${...}"` around a value. */
export function digestOf(terraform: string): string {
  const kept = terraform.replace(isJsonSyntax(terraform) ? /[\r\n]+/g : /[\s"${}()]+/g, '');
  return createHash('sha256').update(kept).digest('hex');
}
