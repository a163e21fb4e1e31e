// What `kubernetes_manifest` cannot see of a live object: an empty block, and the keys of a `valuesObject` that the
// code lacks. A data source reads which manager owns which field, and that shows both at plan.
import { ResourceSpec } from './backend';
import { formatPointer } from '../../values/pointer';
import { Expression, Path, Tree, Value } from '../../values/value';
import { providerArgument } from '../block';
import { expression, hcl } from '../expression';
import { ResourceBlocks } from '../generated-resource';
import { canLookUp, LOOK_UP_TYPE, lookUpArguments } from '../look-up';
import { isEmptyMap, valuesObjectMaps } from './values-object';
import { isPartlyIgnored } from '../workarounds/workaround';

/** The data source, if the object needs it. */
export function ownersSource(spec: ResourceSpec, logicalId: string): ResourceBlocks['data'] {
  if (missingBlocks(spec).length + watchedMaps(spec).length === 0) return undefined;
  const body = { ...lookUpArguments(spec.manifest), provider: providerArgument(spec.settings.provider) };
  return { type: LOOK_UP_TYPE, name: `live_${logicalId}`, body };
}

/** Lists of the pointers of blocks that another manager has written and that the code lacks. */
export function leftoverBlocks(spec: ResourceSpec, logicalId: string): Value[] {
  return missingBlocks(spec)
    .filter((path) => path.at(-1) !== 'valuesObject')
    .map((path) => expression`${hasOwner(path, '!=', logicalId)} ? [${formatPointer(path)}] : []`);
}

/**
 * Lists of the pointer of a `valuesObject` that the code drops and that another manager co-owns. Its co-owned keys
 * would stay, and override all of `values`.
 */
export function droppedValuesObject(spec: ResourceSpec, logicalId: string): Value[] {
  return missingBlocks(spec)
    .filter((path) => path.at(-1) === 'valuesObject')
    .map(
      (path) =>
        expression`${hasOwner(path, '!=', logicalId)} && ${hasOwner(path, '==', logicalId)} ? [${formatPointer(path)}] : []`,
    );
}

/**
 * The pointers of the keys in a live `valuesObject` that the code lacks and that an update cannot remove. It leaves a
 * key that another manager owns, and makes a null of a map that loses its last key.
 */
export function leftoverValues(spec: ResourceSpec, logicalId: string): Expression | undefined {
  const perMap = watchedMaps(spec).map(({ path, map }) => {
    const known = ['.', ...Object.keys(map).map((key) => `f:${key}`)];
    const keys = expression`setsubtract(try(keys(${ownedAt(path)}), []), ${known})`;
    const pointer = expression`format("%s/%s", ${formatPointer(path)}, replace(replace(substr(key, 2, -1), "~", "~0"), "/", "~1"))`;
    return isEmptyMap(map)
      ? expression`[for key in ${keys} : ${pointer}]`
      : expression`[for key in ${keys} : ${pointer} if owner.manager != "Terraform"]`;
  });
  return perMap.length ? expression`distinct(flatten([for owner in ${owners(logicalId)} : ${perMap}]))` : undefined;
}

function missingBlocks({ manifest, imported, settings }: ResourceSpec): Path[] {
  const paths = imported && canLookUp(manifest) ? (imported.meaningfulIfEmpty ?? []) : [];
  return paths.filter((path) => !isPartlyIgnored(path, settings.ignoreChanges));
}

/** Other managers are looked for only in an imported object, since the data source costs time in every plan. */
function watchedMaps({ manifest, imported, settings }: ResourceSpec): { path: Path; map: Tree }[] {
  return valuesObjectMaps(manifest).filter(
    ({ path, map }) => (imported || isEmptyMap(map)) && !isPartlyIgnored(path, settings.ignoreChanges),
  );
}

function owners(logicalId: string): Expression {
  const objects = new Expression(`data.${LOOK_UP_TYPE}.live_${logicalId}.objects`);
  return expression`flatten([for live in ${objects} : try(concat(live.metadata.managedFields), [])])`;
}

/** Whether Terraform (`==`) or another manager (`!=`) owns the field at a path. */
function hasOwner(path: Path, comparison: '==' | '!=', logicalId: string): Expression {
  const isManager = new Expression(`owner.manager ${comparison} "Terraform"`);
  return expression`anytrue([for owner in ${owners(logicalId)} : ${isManager} && can(${ownedAt(path)})])`;
}

function ownedAt(path: Path): Expression {
  return new Expression(`owner.fieldsV1${path.map((key) => `[${hcl(`f:${key}`)}]`).join('')}`);
}
