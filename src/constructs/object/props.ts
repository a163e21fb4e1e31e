import { ITerraformDependable, TerraformProvider } from 'cdktf';

/** How long Terraform may take for each step, as a duration such as `90s` or `15m`. */
export interface ArgoTimeouts {
  /**
   * The time to create the object, a wait included.
   * @default "10m"
   */
  readonly create?: string;

  /**
   * The time to update the object, a wait included.
   * @default "10m"
   */
  readonly update?: string;

  /**
   * The time to delete the object, including the time that Argo CD needs to delete what it owns.
   * @default "10m"
   */
  readonly delete?: string;
}

/** The labels and annotations of a Kubernetes object. */
export interface MetadataOptions {
  /**
   * Kubernetes labels.
   * @default - none
   */
  readonly labels?: Record<string, string>;

  /**
   * Kubernetes annotations.
   * @default - none
   */
  readonly annotations?: Record<string, string>;
}

/** The options of a manifest, whether Terraform deploys it or it is only rendered. */
export interface ManifestOptions extends MetadataOptions {
  /**
   * The namespace that holds this object. It is not where an application deploys to: that is `destination.namespace`.
   *
   * Changing it replaces the object.
   * @default - the namespace of the enclosing `ArgoCd`, else "argocd"
   */
  readonly argocdNamespace?: string;

  /**
   * The ids of rules not to check, beside those that the enclosing `ArgoCd` skips.
   * @default - all rules are checked
   */
  readonly skipChecks?: string[];
}

/** The options that `render` and `renderYaml` have for every kind. */
export interface RenderedObjectOptions extends ManifestOptions {
  /** The object's name. */
  readonly name: string;

  /**
   * The version of Argo CD to check for, such as `2.14`.
   * @default - the newest version that this library knows
   */
  readonly argocdVersion?: string;
}

/** The options that one object and a set of included objects have in common. */
export interface DeploymentOptions extends ManifestOptions {
  /**
   * A `KubernetesProvider`, or a provider for `alekc/kubectl`, which selects the kubectl back end.
   * @default - the provider of the enclosing `ArgoCd`, else the stack's `KubernetesProvider` that has no alias
   */
  readonly provider?: TerraformProvider;

  /**
   * What must be deployed first. A project, cluster or repository of the same stack is found without this.
   * @default - nothing more
   */
  readonly dependsOn?: ITerraformDependable[];

  /**
   * Make Terraform refuse to destroy or replace the object, for as long as it is in the code.
   *
   * It does not guard against a rename, or against dropping the construct. For an application or a set,
   * `deletionProtection` does.
   * @default false
   */
  readonly preventDestroy?: boolean;

  /**
   * How long Terraform may take for each step.
   * @default - ten minutes each
   */
  readonly timeouts?: ArgoTimeouts;

  /**
   * Take over the object of this name that is already in the cluster. It must exist.
   *
   * The plan stops and names each spec field that the live object has and the code lacks. Leave it set: whoever made
   * the object still co-owns its fields, so one that you later remove from the code would stay in the cluster
   * unnoticed.
   * @default false
   */
  readonly importExisting?: boolean;

  /**
   * JSON pointers to fields that others own, such as `/spec/source/helm/parameters` for Image Updater.
   *
   * The live value stays until the value in the code changes.
   * @default - an edit to a spec field that the code sets is reverted
   */
  readonly ignoreChanges?: string[];

  /**
   * Keep the object's values out of the output of plan and apply. Terraform's state still holds them.
   * @default - true if the object holds a value that Terraform marks as sensitive, or a URL with credentials
   */
  readonly sensitive?: boolean;
}

/** The props that every Argo CD object has. */
export interface ArgoObjectProps extends DeploymentOptions {
  /**
   * The object's name. Changing it replaces the object.
   * @default - the construct id: as it is if it is a valid name, else in kebab case
   */
  readonly name?: string;

  /**
   * The last part of the Terraform address. It is needed if the name holds a token, or if two objects of one kind share
   * a name.
   * @default - the `logicalIdPrefix` of the enclosing `ArgoCd`, the kind and the name, as in `application_cert-manager`
   */
  readonly logicalId?: string;

  /**
   * The Terraform address that managed this object before, of any resource type, such as
   * `module.web.kubectl_manifest.app`.
   *
   * It is not needed when a `logicalIdPrefix` or a `logicalId` is added, only when one is changed or dropped.
   * @default - the object had no other address
   */
  readonly movedFrom?: string;
}

/** The options of `forget`. */
export interface ForgetOptions {
  /**
   * The `logicalId` that the object had.
   * @default - it had none, so its address came from its name and the `logicalIdPrefix` of the enclosing `ArgoCd`
   */
  readonly logicalId?: string;
}
