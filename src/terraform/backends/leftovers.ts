// `kubernetes_manifest` keeps whatever the live object has and the configuration lacks, and shows none of it in the
// plan. These postconditions stop the plan instead, and give the command that removes it.
import { ResourceSpec } from './backend';
import { droppedValuesObject, leftoverBlocks, leftoverValues } from './field-owners';
import { specType, Type } from '../../argocd/field-table';
import { ImportFacts } from '../../argocd/kind-facts';
import { keepsZero } from '../../argocd/zero-values';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';
import { evaluate, json, text } from '../../values/operations';
import { formatPath, formatPointer, startsWith } from '../../values/pointer';
import { Expression, isTree, itemsOf, Manifest, Path, Tree, Value, valueAt } from '../../values/value';
import { Body } from '../block';
import { expression } from '../expression';
import { canLookUp } from '../look-up';
import { droppableFillers, emptyBlockFillers } from '../workarounds/empty-blocks';

/** Only names are taken from the live object, so they may be shown even if its values may not. */
const LIVE = 'nonsensitive(sensitive(self.object))';

/** Terraform's `replace` with this leaves nothing of JSON that holds only nulls and zero values, or only nulls. */
const ONLY_ZEROS = String.raw`/"\w+":|null|false|""|[][{},]|\b0\b/`;
const ONLY_NULLS = String.raw`/"\w+":|null|[{},]/`;

export function leftoverConditions(spec: ResourceSpec, logicalId: string): Body[] {
  const ofSpec = spec.imported
    ? importConditions(spec, spec.imported, logicalId)
    : [fieldCondition(spec), emptiedMapCondition(spec, logicalId)];
  return [...ofSpec, finalizerCondition(spec)].filter((condition) => condition !== undefined);
}

/** Warns that the plan cannot detect a live `automated: {}` on an imported application with several sources. */
export function checkBlindSpot({ manifest, imported }: ResourceSpec): Finding[] {
  if (!imported?.meaningfulIfEmpty?.some((path) => path.at(-1) === 'automated') || canLookUp(manifest)) return [];
  return [
    {
      rule: CONSTRUCT_RULES.importBlindSpot,
      path: ['importExisting'],
      problem:
        'cannot see an empty syncPolicy.automated on a live application with several sources, which would keep automated sync on',
      fix: 'see that "kubectl get applications.argoproj.io NAME -n NAMESPACE -o jsonpath={.spec.syncPolicy.automated}" prints nothing',
    },
  ];
}

/**
 * For an imported object: no spec field is set that the code does not set. Terraform puts off a condition until after
 * the write if any of its inputs is unknown at plan. So there are three. The first reads no token and no computed
 * field. The second, for Helm values, reads only the data source, since a field that has just left the code is unknown
 * too. The third has the computed fillers of empty blocks, which the write sets anyway.
 */
function importConditions(spec: ResourceSpec, imported: ImportFacts, logicalId: string): Body[] {
  const { manifest, behavior, settings } = spec;
  const type = specType(manifest.kind);
  if (!type) return [];
  const shared = [...(behavior.writtenByOthers ?? []), ...settings.ignoreChanges];
  const filled = emptyBlockFillers.apply(manifest, settings.ignoreChanges);
  const places = placesIn(filled.spec, type, ['spec'], shared).map((place) => ({
    ...place,
    defaults: defaultsAt(place.at, imported),
  }));

  const hasMoreThan = (pattern: string, live: Value): Value =>
    expression`replace(jsonencode(${live}), ${pattern}, "") != ""`;
  const live = expression`place.live[key]`;
  const isFilled = expression`contains(place.exact, key) ? ${hasMoreThan(ONLY_NULLS, live)} : ${hasMoreThan(ONLY_ZEROS, live)}`;
  const isDefault = expression`jsonencode(${live}) == lookup(place.defaults, key, "")`;
  const isSet = expression`(contains(place.free, key) ? ${live} != null : ${isFilled}) && !(${isDefault})`;
  const inPlace = expression`[for key in setsubtract(keys(place.live), place.set) : format("%s/%s", place.at, key) if ${isSet}]`;
  const ofSpec = [expression`[for place in ${places} : ${inPlace}]`, ...leftoverBlocks(spec, logicalId)];
  const ofValues = [...droppedValuesObject(spec, logicalId), leftoverValues(spec, logicalId) ?? []].flat();
  const computed = droppableFillers(manifest, settings.ignoreChanges).map((path) => {
    const field = new Expression(`try(${LIVE}.${formatPath(path)}, null)`);
    return expression`${hasMoreThan(ONLY_ZEROS, field)} ? [${formatPointer(path)}] : []`;
  });
  return [ofSpec, ofValues, computed]
    .filter((lists) => lists.length > 0)
    .map((lists) => noLeftovers(manifest, imported, expression`distinct(flatten(${lists}))`));
}

function noLeftovers(manifest: Manifest, imported: ImportFacts, leftovers: Value): Body {
  // The pause removes these, and a JSON patch fails on a path that is gone.
  const paused = imported.pause ? nullPaths(imported.pause).map(formatPointer) : [];
  const gone = expression`anytrue([for prefix in ${paused} : startswith(at, prefix)])`;
  const removals = removalOf(expression`[for at in ${leftovers} : at if !${gone}]`);
  const remove = message(imported.pause ? ' &&\n  ' : '', ...patch(manifest, 'json', removals));
  return {
    condition: expression`length(${leftovers}) == 0`,
    error_message: message(
      `The live ${manifest.kind} `,
      manifest.metadata.name,
      ' has fields that the code lacks or leaves false or empty, and Terraform would keep them without showing them: ',
      expression`join(", ", ${leftovers})`,
      '. Add them to the code, list them in ignoreChanges, or remove them with this command and deploy again',
      imported.pause
        ? '. Its first part stops automated sync until that deploy, so that no half-edited spec is synced:\n\n  '
        : ':\n\n  ',
      ...(imported.pause ? patch(manifest, 'merge', evaluate(json(imported.pause))) : []),
      expression`trimsuffix(${remove}, ${message(' &&\n  ', ...patch(manifest, 'json', '[]'))})`,
    ),
  };
}

/** For any other object: no map in a `valuesObject` is about to lose its last key. */
function emptiedMapCondition(spec: ResourceSpec, logicalId: string): Body | undefined {
  const leftovers = leftoverValues(spec, logicalId);
  return (
    leftovers && {
      condition: expression`length(${leftovers}) == 0`,
      error_message: message(
        'The code empties a map in the valuesObject of ',
        spec.manifest.metadata.name,
        ", and Kubernetes would store a null for it, which deletes the chart's default. Remove the whole map from the code, or remove ",
        expression`join(", ", ${leftovers})`,
        ' with this command and deploy again:\n\n  ',
        ...patch(spec.manifest, 'json', removalOf(leftovers)),
      ),
    }
  );
}

/** The object has none of the fields that its kind forbids. Most applications get this one, so it is kept short. */
function fieldCondition({ behavior: { forbiddenFields }, settings }: ResourceSpec): Body | undefined {
  const paths = forbiddenFields?.paths.filter(
    (path) => !settings.ignoreChanges.some((ignored) => startsWith(path, ignored)),
  );
  if (!paths?.length) return undefined;
  return {
    condition: new Expression(paths.map((path) => `try(self.object.${formatPath(path)}, null) == null`).join(' && ')),
    error_message: `${forbiddenFields!.reason} Set importExisting, and the plan gives the command that removes it.`,
  };
}

/** The live object has none of the finalizers that its kind forbids. */
function finalizerCondition({ manifest, behavior, settings }: ResourceSpec): Body | undefined {
  const forbidden = behavior.forbiddenFinalizers;
  if (!forbidden || settings.ignoreChanges.some((path) => startsWith(['metadata', 'finalizers'], path))) {
    return undefined;
  }
  const live = new Expression(`try([for name in ${LIVE}.metadata.finalizers : name], [])`);
  const found = expression`[for name in ${live} : name if contains(${forbidden.names}, name)]`;
  const others = expression`jsonencode({metadata = {finalizers = [for name in ${live} : name if !contains(${forbidden.names}, name)]}})`;
  return {
    condition: expression`length(${found}) == 0`,
    error_message: message(
      `The live ${manifest.kind} `,
      manifest.metadata.name,
      ' has the finalizer ',
      expression`join(", ", ${found})`,
      `, which Terraform cannot remove. ${forbidden.reason} Remove it with this command, which deletes nothing, and deploy again:\n\n  `,
      ...patch(manifest, 'merge', others),
    ),
  };
}

/**
 * Each struct to look into: the keys that need no look, those whose zero value counts, and those that are free-form. A
 * struct that the code lacks is entered only if it can hold a zero value that counts, or a field that is left to
 * others.
 */
function placesIn(value: Value | undefined, type: Type, path: Path, shared: Path[]): Tree[] {
  if (shared.some((prefix) => startsWith(path, prefix))) return [];
  if (type.kind === 'list') {
    return itemsOf(value).flatMap((item, index) => placesIn(item, type.item, [...path, index], shared));
  }
  if (type.kind !== 'struct' || (value !== undefined && !isTree(value))) return [];

  const name = String(path[typeof path[path.length - 1] === 'number' ? path.length - 2 : path.length - 1]);
  const fields = [...type.fields].map(([key, field]) => ({ key, type: field.type, child: valueAt(value, [key]) }));
  const entered = fields.filter(
    ({ key, type: inner, child }) =>
      child !== undefined ||
      (!keepsZero(name, key) && holdsExact(inner, key)) ||
      shared.some((other) => startsWith(other, [...path, key])),
  );
  const live = new Expression(`${LIVE}.${formatPath(path)}`);
  const place = {
    at: formatPointer(path),
    // `try` gives an unknown for a value with an unknown anywhere inside it, so it gets only the keys.
    live: expression`{for key in try(keys(${live}), []) : key => ${live}[key]}`,
    set: [...new Set([...Object.keys(value ?? {}), ...entered.map(({ key }) => key)])],
    exact: fields.filter(({ key }) => keepsZero(name, key)).map(({ key }) => key),
    free: fields.filter((field) => field.type.kind === 'object').map(({ key }) => key),
  };
  return [place, ...entered.flatMap(({ key, type: inner, child }) => placesIn(child, inner, [...path, key], shared))];
}

/** The JSON of each default in the struct at a pointer, by its key. */
function defaultsAt(pointer: Value, { defaults = [] }: ImportFacts): Tree {
  const here = defaults.filter(({ path }) => formatPointer(path.slice(0, -1)) === pointer);
  return Object.fromEntries(here.map(({ path, value }) => [path.at(-1), evaluate(json(value))]));
}

function holdsExact(type: Type, name: string): boolean {
  if (type.kind !== 'struct') return false;
  // A struct with a required field cannot be emptied key by key.
  return (
    [...type.fields.values()].every((field) => !field.required) &&
    [...type.fields.keys()].some((key) => keepsZero(name, key))
  );
}

function nullPaths(tree: Value, path: Path = []): Path[] {
  if (tree === null) return [path];
  return isTree(tree) ? Object.entries(tree).flatMap(([key, child]) => nullPaths(child, [...path, key])) : [];
}

/** The JSON patch that removes these pointers, for a place between a shell's single quotes. */
function removalOf(pointers: Value): Value {
  return expression`replace(jsonencode([for at in ${pointers} : {op = "remove", path = at}]), "'", ${String.raw`\u0027`})`;
}

function patch({ kind, metadata }: Manifest, type: string, body: Value): Value[] {
  return [
    `kubectl patch ${kind.toLowerCase()}s.argoproj.io `,
    metadata.name,
    ' -n ',
    metadata.namespace,
    ` --type ${type} -p '`,
    body,
    "'",
  ];
}

function message(...parts: Value[]): Value {
  return evaluate(text(...parts));
}
