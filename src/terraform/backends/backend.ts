// What synth hands to a back end, and what a back end does with it.
import { TerraformProvider } from 'cdktf';
import { ClusterBehavior, ImportFacts } from '../../argocd/kind-facts';
import { Version } from '../../argocd/version';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';
import { Manifest, Path, Value } from '../../values/value';
import { Body } from '../block';
import { ResourceBlocks, ResourceClass } from '../generated-resource';

export const DEFAULT_TIMEOUT = '10m';

/** What ends a wait. `WaitOptions` describes the fields. */
export interface WaitSettings {
  readonly health: string[];
  readonly requireOperation?: boolean;
  readonly failFast?: boolean;
  readonly grace?: Value;
  readonly sync?: boolean;
  readonly children?: boolean;
}

/** The props of an object that are not part of its manifest. */
export interface Settings {
  readonly logicalId: string;
  readonly provider?: TerraformProvider;
  readonly version?: Version;
  readonly controlPlaneNamespace?: Value;
  /** For `validate`, as is the next. */
  readonly skipChecks?: string[];
  readonly warningsAsErrors?: boolean;
  readonly preventDestroy?: boolean;
  readonly timeouts: { readonly create?: Value; readonly update?: Value; readonly delete?: Value };
  readonly importExisting?: boolean;
  readonly movedFrom?: string;
  readonly ignoreChanges: Path[];
  readonly sensitive?: boolean;
  readonly wait?: WaitSettings;
  readonly validate?: boolean;
  readonly writeOnlyRevision?: Value;
}

/** A field of the live object, and the regular expression that it must match to end a wait. */
export interface WaitField {
  readonly path: Path;
  readonly pattern: Value;
}

/** All that a back end needs to write one object. */
export interface ResourceSpec {
  /** With the back end's workarounds. */
  readonly manifest: Manifest;
  readonly behavior: ClusterBehavior;
  /** Set if the object is imported. */
  readonly imported?: ImportFacts;
  readonly settings: Settings;
  /** What the provider's own wait waits for. */
  readonly waitFor?: WaitField[];
  /** The provider in `settings`, or else the stack's default. */
  readonly provider?: TerraformProvider;
  /**
   * Whether synth knows that values must stay out of Terraform's output, because the user says so or because of what
   * the manifest holds. `isHiddenAtPlan` adds what only Terraform knows.
   */
  readonly hidden: boolean;
  /** For each value that the manifest takes from another stack, whether it is sensitive there. */
  readonly remoteSensitivity?: Value[];
  readonly dependsOn: string[];
}

/** One Terraform resource type that can hold a Kubernetes object. */
export interface Backend {
  readonly resourceType: string;
  /** Whether creating an object that exists takes it over. */
  readonly upserts: boolean;
  readonly resourceClass: ResourceClass;

  /** What the resource's constructor takes. Its content comes later, from `blocks`. */
  resourceConfig(provider: TerraformProvider | undefined): object;
  /** The manifest with the workarounds that this back end needs, and what has no workaround. */
  adapt?(manifest: Manifest, settings: Settings): { manifest: Manifest; findings: Finding[] };
  /** The props that this back end cannot honour. */
  check(spec: ResourceSpec): Finding[];
  importId(manifest: Manifest): Value;
  blocks(spec: ResourceSpec, logicalId: string): Pick<ResourceBlocks, 'body' | 'lifecycle' | 'data' | 'companion'>;
  /** For a back end that waits in a resource of its own: that resource's content. */
  waitGate?(spec: ResourceSpec): Body;
}

/** The finding for a prop, named as `timeouts.update`, that a back end cannot honour. */
export function unsupported(prop: string, value: Value | undefined, problem: string, fix: string): Finding {
  return { rule: CONSTRUCT_RULES.unsupported, path: prop.split('.'), value, problem, fix };
}
