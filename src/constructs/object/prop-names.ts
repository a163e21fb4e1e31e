// A program that is not type-checked, as under tsx, can pass a prop that nothing reads.
import { ArgoObjectProps, DeploymentOptions, ManifestOptions } from './props';
import { closest, didYouMean } from '../../checks/suggest';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';
import { Path } from '../../values/value';

/** The names of the props that `T` adds to `Base`. The compiler keeps such a table complete. */
export type PropNames<T, Base = unknown> = Record<Exclude<keyof T, keyof Base>, true>;

export const MANIFEST_PROPS: PropNames<ManifestOptions> = {
  labels: true,
  annotations: true,
  argocdNamespace: true,
  skipChecks: true,
};

export const DEPLOYMENT_PROPS: PropNames<DeploymentOptions> = {
  ...MANIFEST_PROPS,
  provider: true,
  dependsOn: true,
  preventDestroy: true,
  timeouts: true,
  importExisting: true,
  ignoreChanges: true,
  sensitive: true,
};

export const OBJECT_PROPS: PropNames<ArgoObjectProps> = {
  ...DEPLOYMENT_PROPS,
  name: true,
  logicalId: true,
  movedFrom: true,
};

/**
 * Names from a manifest or from Terraform that users write as props. A hint is given if the construct has the prop
 * `known`.
 */
const HINTS: [written: string, known: string, fix: string][] = [
  [
    'namespace',
    'destination',
    'write destination.namespace for the workloads, or argocdNamespace for the object itself',
  ],
  ['namespace', 'argocdNamespace', 'did you mean "argocdNamespace"?'],
  ['finalizers', 'deletionPolicy', 'write deletionPolicy; DeletionPolicy.ORPHAN gives no finalizer'],
  ['metadata', 'labels', 'write its name, labels and annotations at the top of the props'],
  ['spec', 'labels', 'write its fields at the top of the props'],
  ['lifecycle', 'preventDestroy', 'write preventDestroy or ignoreChanges'],
];

/** A finding for each prop that none of the tables has. */
export function unknownProps(props: object | undefined, tables: object[], at: Path = []): Finding[] {
  return Object.keys(props ?? {})
    .filter(
      (name) =>
        !tables.some((table) => Object.hasOwn(table, name)) && (props as Record<string, unknown>)[name] !== undefined,
    )
    .map((name) => {
      const known = tables.flatMap((table) => Object.keys(table));
      const hint = HINTS.find(([written, shown]) => written === name && known.includes(shown))?.[2];
      const fix = hint ?? didYouMean(closest(name, known), 'remove it');
      return { rule: CONSTRUCT_RULES.unknownProp, path: [...at, name], problem: 'is not a prop here', fix };
    });
}
