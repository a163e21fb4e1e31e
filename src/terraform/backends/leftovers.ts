// `kubernetes_manifest` keeps whatever the live object has and the configuration lacks, and shows none of it in the
// plan. These postconditions stop the plan instead, and give the command that removes it.
import { ResourceSpec } from './backend';
import { specType, Type } from '../../argocd/field-table';
import { ImportFacts } from '../../argocd/kind-facts';
import { keepsZero } from '../../argocd/zero-values';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';
import { evaluate, json, text } from '../../values/operations';
import { formatPath, formatPointer, startsWith } from '../../values/pointer';
import { Expression, isTree, itemsOf, Manifest, Path, Tree, Value, valueAt } from '../../values/value';
import { Body, providerArgument } from '../block';
import { expression } from '../expression';
import { ResourceBlocks } from '../generated-resource';
import { canLookUp, LOOK_UP_TYPE, lookUpArguments } from '../look-up';

/** Only names are taken from the live object, so they may be shown even if its values may not. */
const LIVE = 'nonsensitive(sensitive(self.object))';

/** Terraform's `replace` with this leaves nothing of JSON that holds only nulls and zero values, or only nulls. */
const ONLY_ZEROS = String.raw`/"\w+":|null|false|""|[][{},]|\b0\b/`;
const ONLY_NULLS = String.raw`/"\w+":|null|[{},]/`;

export function leftoverConditions(spec: ResourceSpec, logicalId: string): Body[] {
  return [importCondition(spec, logicalId), fieldCondition(spec), finalizerCondition(spec)].filter(
    (condition) => condition !== undefined,
  );
}

/** The one leftover that matters and that no condition can see. */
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

/** For an imported object: no spec field is set that the code does not set. */
function importCondition(spec: ResourceSpec, logicalId: string): Body | undefined {
  const { manifest, behavior, imported, settings } = spec;
  const type = specType(manifest.kind);
  if (!imported || !type) return undefined;
  const shared = [...(behavior.writtenByOthers ?? []), ...settings.ignoreChanges];
  const places = placesIn(manifest.spec, type, ['spec'], shared).map((place) => ({
    ...place,
    defaults: defaultsAt(place.at, imported),
  }));

  const filled = (pattern: string): Value => expression`replace(jsonencode(place.live[key]), ${pattern}, "") != ""`;
  const isFilled = expression`contains(place.exact, key) ? ${filled(ONLY_NULLS)} : ${filled(ONLY_ZEROS)}`;
  const isDefault = expression`jsonencode(place.live[key]) == lookup(place.defaults, key, "")`;
  const isSet = expression`(contains(place.free, key) ? place.live[key] != null : ${isFilled}) && !(${isDefault})`;
  const inPlace = expression`[for key in setsubtract(keys(place.live), place.set) : format("%s/%s", place.at, key) if ${isSet}]`;
  const leftovers = expression`distinct(flatten([[for place in ${places} : ${inPlace}], ${emptyLeftovers(spec, logicalId)}]))`;

  // The pause removes these, and a JSON patch fails on a path that is gone.
  const paused = imported.pause ? nullPaths(imported.pause).map(formatPointer) : [];
  const gone = expression`anytrue([for prefix in ${paused} : startswith(at, prefix)])`;
  const removals = expression`jsonencode([for at in ${leftovers} : {op = "remove", path = at} if !${gone}])`;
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

/**
 * To the resource, an empty block and a missing one look the same. This reads who owns which field, which tells them
 * apart.
 */
export function ownersSource(spec: ResourceSpec, logicalId: string): ResourceBlocks['data'] {
  if (emptyBlocks(spec).length === 0) return undefined;
  const body = { ...lookUpArguments(spec.manifest), provider: providerArgument(spec.settings.provider) };
  return { type: LOOK_UP_TYPE, name: `live_${logicalId}`, body };
}

function emptyBlocks({ manifest, imported, settings }: ResourceSpec): Path[] {
  const paths = imported && canLookUp(manifest) ? (imported.meaningfulIfEmpty ?? []) : [];
  return paths.filter(
    (path) => !settings.ignoreChanges.some((ignored) => startsWith(path, ignored) || startsWith(ignored, path)),
  );
}

function emptyLeftovers(spec: ResourceSpec, logicalId: string): Value {
  const objects = new Expression(`data.${LOOK_UP_TYPE}.live_${logicalId}.objects`);
  const owners = expression`flatten([for live in ${objects} : try(concat(live.metadata.managedFields), [])])`;
  return emptyBlocks(spec).map((path) => {
    const field = new Expression(`owner.fieldsV1${path.map((key) => `["f:${key}"]`).join('')}`);
    return expression`distinct([for owner in ${owners} : ${formatPointer(path)} if owner.manager != "Terraform" && can(${field})])`;
  });
}

/**
 * For any other object: it has none of the fields that its kind forbids. Most applications get this one, so it is kept
 * short.
 */
function fieldCondition({ behavior: { forbiddenFields }, settings }: ResourceSpec): Body | undefined {
  const paths = forbiddenFields?.paths.filter(
    (path) => !settings.ignoreChanges.some((ignored) => startsWith(path, ignored)),
  );
  if (settings.importExisting || !paths?.length) return undefined;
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
 * struct that the code lacks is entered only if it can hold a zero value that counts.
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
    ({ key, type: inner, child }) => child !== undefined || (!keepsZero(name, key) && holdsExact(inner, key)),
  );
  const sharedHere = shared
    .filter((other) => other.length === path.length + 1 && startsWith(other, path))
    .map((other) => other[path.length]);
  const place = {
    at: formatPointer(path),
    live: new Expression(`try(merge(${LIVE}.${formatPath(path)}), {})`),
    set: [...new Set([...Object.keys(value ?? {}), ...entered.map(({ key }) => key), ...sharedHere])],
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
