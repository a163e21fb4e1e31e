// What a gate in the Terraform configuration tells the `cdktf-argocd` program that it runs. All of it travels in the
// environment.

/** The variable that holds a `GateRequest` as JSON. */
export const REQUEST_VARIABLE = 'CDKTF_ARGOCD_REQUEST';

/**
 * The manifest is in the variables `<prefix>0`, `<prefix>1` and so on, since Linux limits each to 128 KB. Joined, they
 * are Terraform's `base64gzip` of its text: JSON, or for the wait of a `kubectl_manifest` its YAML.
 */
export const MANIFEST_VARIABLE_PREFIX = 'CDKTF_ARGOCD_MANIFEST_';

/** The provider that manages the object. The program must reach the same cluster. */
export interface ProviderSettings {
  readonly type: 'kubernetes' | 'kubectl';
  /**
   * Its block in the configuration, under Terraform's names. Values may be null, and a nested block is a list of one or
   * an object.
   */
  readonly config: Record<string, unknown>;
}

/** The object that a gate is about. */
export interface GateRequest {
  readonly kind: 'Application' | 'ApplicationSet';
  readonly name: string;
  readonly namespace: string;
  /** The namespace that Argo CD runs in, which holds the projects. */
  readonly controlPlaneNamespace: string;
  readonly provider: ProviderSettings;
  /** Whether the object's values must stay out of the output. */
  readonly sensitive: boolean;
  /** A duration such as `10m`. */
  readonly timeout: string;
}

/** What `validate` gets beside that. A field is left out unless the code sets it. */
export interface ValidateRequest extends GateRequest {
  readonly skipChecks?: string[];
  readonly warningsAsErrors?: boolean;
}

/** What `wait` gets beside that. `WaitOptions` describes the fields. */
export interface WaitRequest extends GateRequest {
  readonly grace: string;
  readonly health: string[];
  readonly sync: boolean;
  readonly children: boolean;
  readonly requireOperation?: boolean | null;
  /** The fields that others may change, each as a list of keys. */
  readonly ignoreChanges: (string | number)[][];
}
