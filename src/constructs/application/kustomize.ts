import { CapabilityOptions, GitSourceOptions } from './source-options';
import { entries } from '../../values/operations';

/** The resources that a Kustomize patch applies to: those that match every field given. */
export interface KustomizePatchTarget {
  /**
   * The API group.
   * @default - any
   */
  readonly group?: string;

  /**
   * The API version.
   * @default - any
   */
  readonly version?: string;

  /**
   * The kind.
   * @default - any
   */
  readonly kind?: string;

  /**
   * The name, as a regular expression.
   * @default - any
   */
  readonly name?: string;

  /**
   * The namespace, as a regular expression.
   * @default - any
   */
  readonly namespace?: string;

  /**
   * A label selector, such as `app=web`.
   * @default - any labels
   */
  readonly labelSelector?: string;

  /**
   * A selector on annotations.
   * @default - any annotations
   */
  readonly annotationSelector?: string;
}

/** A strategic merge patch or a JSON patch. */
export interface KustomizePatch {
  /**
   * The patch as YAML or JSON text. Give this or `path`.
   * @default - the patch is in the file at `path`
   */
  readonly patch?: string;

  /**
   * The file that holds the patch. Give this or `patch`.
   * @default - the patch is given as `patch`
   */
  readonly path?: string;

  /**
   * The resources to patch. A JSON patch needs it.
   * @default - the resource that a strategic merge patch names
   */
  readonly target?: KustomizePatchTarget;

  /**
   * Kustomize's options for the patch: `allowNameChange` and `allowKindChange`.
   * @default - none
   */
  readonly options?: Record<string, boolean>;
}

/** The options of `Source.kustomize`. */
export interface KustomizeSourceOptions extends GitSourceOptions, CapabilityOptions {
  /**
   * Goes before the name of every resource.
   * @default - none
   */
  readonly namePrefix?: string;

  /**
   * Goes after the name of every resource.
   * @default - none
   */
  readonly nameSuffix?: string;

  /**
   * The namespace that Kustomize sets on every resource.
   * @default - that of the kustomization
   */
  readonly namespace?: string;

  /**
   * Images to change, each as `name:tag`, `name@digest` or `name=newName:tag`.
   * @default - none
   */
  readonly images?: string[];

  /**
   * The number of replicas, by the name of a Deployment or StatefulSet.
   * @default - those of the kustomization
   */
  readonly replicas?: Record<string, number>;

  /**
   * Patches to apply, in order.
   * @default - none
   */
  readonly patches?: KustomizePatch[];

  /**
   * Components to add, as paths relative to `path`.
   * @default - none
   */
  readonly components?: string[];

  /**
   * Go on if one of `components` does not exist. Needs Argo CD 3.0.
   * @default false
   */
  readonly ignoreMissingComponents?: boolean;

  /**
   * Labels for every resource and selector.
   * @default - none
   */
  readonly commonLabels?: Record<string, string>;

  /**
   * Let `commonLabels` replace labels that the kustomization sets.
   * @default false
   */
  readonly forceCommonLabels?: boolean;

  /**
   * Keep `commonLabels` out of selectors and templates. Needs Argo CD 2.11.
   * @default false
   */
  readonly labelWithoutSelector?: boolean;

  /**
   * With `labelWithoutSelector`, still put `commonLabels` in templates. Needs Argo CD 3.0.
   * @default false
   */
  readonly labelIncludeTemplates?: boolean;

  /**
   * Annotations for every resource.
   * @default - none
   */
  readonly commonAnnotations?: Record<string, string>;

  /**
   * Let `commonAnnotations` replace annotations that the kustomization sets.
   * @default false
   */
  readonly forceCommonAnnotations?: boolean;

  /**
   * Expand Argo CD's build variables, such as `$ARGOCD_APP_NAME`, in `commonAnnotations`.
   * @default false
   */
  readonly commonAnnotationsEnvsubst?: boolean;

  /**
   * A version of Kustomize that is registered in `argocd-cm`, which Argo CD calls `kustomize.version`.
   * @default - the one that comes with Argo CD
   */
  readonly kustomizeVersion?: string;
}

/** The `kustomize` block, from the options that are not the source's own. */
export function kustomizeBlock(options: Omit<KustomizeSourceOptions, keyof GitSourceOptions>): object {
  const { replicas, kustomizeVersion, ...same } = options;
  return {
    ...same,
    replicas: entries(replicas, 'count'),
    ...(kustomizeVersion !== undefined && { version: kustomizeVersion }),
  };
}
