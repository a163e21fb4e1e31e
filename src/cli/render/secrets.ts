// Applies the policy of findings/secrets.ts to rendered resources and to the messages of tools.
import { prepareApplication } from './application';
import { listAt, mapLeaves, treeAt, textAt } from './data';
import { Context } from './session';
import { sourcesOf } from '../../argocd/application';
import {
  carriesCredentials,
  holdsAny,
  isHarmless,
  isPublicField,
  isSecretData,
  isSecretInManifest,
  maskCredentials,
  Sensitivity,
} from '../../findings/secrets';
import { withValue } from '../../values/pointer';
import { isUnknown } from '../../values/unknown';
import { isTree, mapChildren, Path, Tree, Value, valueAt } from '../../values/value';
import { parseYaml } from '../../yaml/values';

/** Stands for a whole value that is secret. */
export const HIDDEN = '(hidden)';

/** Whether the output must not have the value at a path. */
export type IsSecret = (leaf: Value, path: Path) => boolean;

/** The values that a sensitive application renders whatever its secrets are, each with its field. */
export type PublicValues = ReadonlySet<string>;

const IDENTIFYING_FIELD = /^(apiVersion|kind|metadata\.name(space)?)$/;

/** A Secret's `data` and `stringData` as one map of text. */
export function secretData(secret: Tree): Tree {
  const decoded = mapChildren(treeAt(secret, 'data'), (value) => {
    const text = Buffer.from(String(value), 'base64').toString();
    return isUnknown(value) || text.includes('\ufffd') ? value : text;
  });
  return { ...treeAt(decoded), ...treeAt(secret, 'stringData') };
}

/**
 * A chart can put a value anywhere and in any encoding. So a sensitive application is rendered again with its values
 * scrambled, and only what comes out the same may be shown.
 */
export async function findPublicValues(manifest: Tree, context: Context): Promise<PublicValues> {
  const resources = await prepareApplication(withScrambledValues(manifest), context)
    .then((application) => application.render())
    .catch(() => []);
  const found = new Set<string>();
  for (const resource of resources) mapLeaves(resource, (leaf, path) => found.add(fieldAndValue(leaf, path)).size);
  return found;
}

/** The secrets in one resource of an application. */
export function secretsInResource(
  resource: Tree,
  { sensitive, secrets, publicValues }: Sensitivity & { readonly publicValues?: PublicValues },
): IsSecret {
  return (leaf, path) => {
    if (isSecretData(resource, path)) return true;
    if (!sensitive || IDENTIFYING_FIELD.test(path.join('.'))) return false;
    return holdsAny(leaf, secrets) || !(isHarmless(leaf) || publicValues?.has(fieldAndValue(leaf, path)));
  };
}

/** Without the indexes, since scrambled values may give a list another order. */
function fieldAndValue(leaf: Value, path: Path): string {
  return JSON.stringify([path.filter((key) => typeof key === 'string'), leaf]);
}

/** A copy without the secrets, and without the credentials in any URL. */
export function conceal(resource: Tree, isSecret: IsSecret): Tree {
  return mapLeaves(resource, (leaf, path) => {
    if (isSecret(leaf, path)) return HIDDEN;
    return typeof leaf === 'string' && carriesCredentials(leaf) ? maskCredentials(leaf) : leaf;
  }) as Tree;
}

/** A tool's message without credentials, and without any secret of the manifest that the tool was given. */
export function concealIn(message: string, object: Sensitivity & { readonly manifest: Tree }): string {
  const manifest = withParsedValues(object.manifest);
  const texts = [...(object.secrets ?? [])];
  mapLeaves(
    manifest,
    (leaf, path) => isSecretInManifest(manifest, path, object) && texts.push(...String(leaf).split('\n')),
  );
  const forms = texts
    .map((text) => text.trim())
    .filter((text) => text.length >= 4)
    .flatMap((text) => [text, JSON.stringify(text).slice(1, -1), Buffer.from(text).toString('base64')]);
  return maskCredentials(
    [...new Set(forms)]
      .sort((a, b) => b.length - a.length)
      .reduce((text, form) => text.replaceAll(form, HIDDEN), message),
  );
}

/** The manifest with Helm's inline values as a map in `values`, however they were written. */
export function withParsedValues(manifest: Tree): Tree {
  return [['spec'], ['spec', 'template', 'spec']].reduce(
    (outer, spec) =>
      sourcesOf(valueAt(outer, spec)).reduce((result, { source, path }) => {
        const { valuesObject, ...helm } = treeAt(source, 'helm');
        const parsed = parseYaml(textAt(helm, 'values'));
        const values = valuesObject ?? (parsed.error || parsed.documents.length > 1 ? undefined : parsed.documents[0]);
        return isTree(values) ? withValue(result, [...spec, ...path, 'helm'], { ...helm, values }) : result;
      }, outer),
    manifest,
  );
}

function withScrambledValues(manifest: Tree): Tree {
  const parsed = withParsedValues(manifest);
  const spec = mapLeaves(treeAt(parsed, 'spec'), (leaf, path) =>
    isHarmless(leaf) || isPublicField(path) ? leaf : scramble(leaf),
  ) as Tree;
  const result = sourcesOf(spec).reduce((changed, { source, path }) => {
    const { values, ...helm } = treeAt(source, 'helm');
    // A scrambled patch is no patch, so there is none.
    if (listAt(source, 'kustomize', 'patches').length) return withValue(changed, [...path, 'kustomize', 'patches'], []);
    return isTree(values) ? withValue(changed, [...path, 'helm'], { ...helm, valuesObject: values }) : changed;
  }, spec);
  return { ...parsed, spec: result };
}

/** Every letter and digit changes, but text keeps its shape, so that a chart is likely to accept it. */
function scramble(leaf: Value): Value {
  if (typeof leaf === 'number') return leaf + 1;
  const next = (character: string): string =>
    ({ z: 'a', Z: 'A', 9: '1' })[character] ?? String.fromCharCode(character.charCodeAt(0) + 1);
  const text = String(leaf).replace(/[a-z\d]|[^\0-~]/gi, next);
  return text === leaf ? `${text}x` : text;
}
