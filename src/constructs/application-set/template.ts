import { capture } from '../../values/capture';
import { Fault, isTree, put, Tree, Value, valueAt } from '../../values/value';
import { ApplicationOptions, DeletionPolicy, renderFinalizers, renderSpec } from '../application/spec';
import { MetadataOptions } from '../object/props';

/**
 * The application that a set makes of each row of parameters. Any string may hold `{{ }}` placeholders.
 *
 * In a generator's own template nothing has a default: what it leaves out comes from the set's template.
 */
export interface ApplicationTemplate extends MetadataOptions, ApplicationOptions {
  /**
   * The application's name, which must differ from row to row.
   * @default - it must come from a generator's template or from `templatePatch`
   */
  readonly name?: string;

  /**
   * The template's `metadata.namespace`. Argo CD makes the applications in the namespace of the set whatever this says.
   * @default - none
   */
  readonly argocdNamespace?: string;
}

/**
 * A generator's template, which gets none of an application's defaults. The CRD still requires `project` and
 * `destination`, and Argo CD fills in empty ones from the set's template.
 */
export function renderPartialTemplate(template: ApplicationTemplate): Value {
  return render(template, { project: template.project ?? '', destination: template.destination ?? {} });
}

/** The set's own template. With `defaultsToLocalCluster`, a destination without a cluster is the local one. */
export function renderTemplate(template: ApplicationTemplate, defaultsToLocalCluster: boolean): Value {
  return render(template, defaultsToLocalCluster ? {} : { destination: template.destination ?? {} });
}

/** Which of `server` and `name` the destination of a generator's template has. */
export function clusterFieldsIn(template: Value | undefined): string[] {
  return ['server', 'name'].filter((field) => valueAt(template, ['spec', 'destination', field]));
}

function render(template: ApplicationTemplate, fields: object): Value {
  const { name, argocdNamespace, labels, annotations, deletionPolicy, ...options } = template;
  // Unknown options, as from JavaScript, are kept so that the checks can report them.
  const spec = renderSpec(options);
  const unknown = Object.fromEntries(Object.entries(options).filter(([key]) => !(key in spec)));
  // Where the template has no finalizer, Argo CD adds that of CASCADE unless the set preserves resources.
  const finalizers = deletionPolicy == null ? undefined : renderFinalizers(deletionPolicy);
  return capture({
    metadata: { name, namespace: argocdNamespace, labels, annotations, finalizers },
    spec: { ...spec, ...fields },
    ...unknown,
  });
}

/**
 * Reports each `false` and `0` in a generator's template that is meant to override the set's template. Argo CD treats
 * them as unset, and keeps the set's value.
 */
export function refuseLostZeros(override: Value, main: Value | undefined): Value {
  if ((override === false || override === 0) && main) {
    const fix = "leave it out of the set's template, and set it in those of the generators that need it";
    return new Fault(`is ${override}, which cannot override the set's template`, fix);
  }
  if (!isTree(override) || !isTree(main)) return override;
  const result: Tree = {};
  for (const key of Object.keys(override)) put(result, key, refuseLostZeros(override[key], valueAt(main, [key])));
  return result;
}

/**
 * The value of `preserveResourcesOnDeletion`. It applies to the whole set, and a finalizer in any template overrides
 * it, so the deletion policies of all templates must agree with it.
 */
export function preservesResources(
  preserve: boolean | undefined,
  main: DeletionPolicy | undefined,
  overrides: (DeletionPolicy | undefined)[],
): unknown {
  const preserves = preserve ?? main === DeletionPolicy.ORPHAN;
  const conflicting = [main, ...overrides].find(
    (policy) => policy != null && (policy === DeletionPolicy.ORPHAN) !== preserves,
  );
  if (conflicting === undefined) return preserves;
  const owner = conflicting === main ? 'the template' : "a generator's template";
  return new Fault(
    `${preserves ? 'keeps the workloads' : 'is off'} for the whole set, but ${owner} has the deletionPolicy ${conflicting}`,
    "say it once, as the deletionPolicy of the set's template, and use two sets if only some workloads are to be kept",
  );
}
