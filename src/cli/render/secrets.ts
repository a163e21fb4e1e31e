// Keeps the values of Secrets and of sensitive objects out of the output.
import { prepareApplication } from './application';
import { listAt, mapLeaves, stringsIn, textAt, treeAt } from './data';
import { Context } from './session';
import { sourcesOf } from '../../argocd/application';
import { carriesCredentials, maskCredentials } from '../../findings/secrets';
import { withValue } from '../../values/pointer';
import { isTree, mapChildren, Path, Tree, Value, valueAt } from '../../values/value';
import { parseYaml } from '../../yaml/values';
import { Declared } from '../input/declared';
import { isUnknown } from '../input/spec';

export const HIDDEN = '(hidden)';

/** Whether the output must not have the value at a path. */
export type IsSecret = (leaf: Value, path: Path) => boolean;

/** The fields of Argo CD's objects that say where things come from and go to. */
const PUBLIC_FIELDS = [
  'apiVersion',
  'kind',
  'name',
  'namespace',
  'finalizers',
  'project',
  'server',
  'repoURL',
  'chart',
  'path',
  'targetRevision',
  'revision',
  'ref',
  'tagPrefix',
  'releaseName',
  'valueFiles',
  'images',
  'namePrefix',
  'nameSuffix',
  'components',
  'include',
  'exclude',
  'syncOptions',
  'group',
  'sourceRepos',
  'kubeVersion',
  'apiVersions',
  'duration',
  'maxDuration',
];

/** The fields below which the user chooses the keys. */
const FREE_FORM = [
  'values',
  'valuesObject',
  'labels',
  'annotations',
  'commonLabels',
  'commonAnnotations',
  'elements',
  'input',
  'map',
];

/** A Secret's `data` and `stringData` as one map of text. */
export function secretData(secret: Tree): Tree {
  const decoded = mapChildren(treeAt(secret, 'data'), (value) => {
    const text = Buffer.from(String(value), 'base64').toString();
    return isUnknown(value) || text.includes('\ufffd') ? value : text;
  });
  return { ...treeAt(decoded), ...treeAt(secret, 'stringData') };
}

export function isSecretData(resource: Value | undefined, [field, , key]: Path): boolean {
  return (
    textAt(resource, 'kind') === 'Secret' &&
    (field === 'data' || field === 'stringData' || /last-applied-configuration$/.test(String(key)))
  );
}

/** The secrets in an object's own manifest. */
export function secretsInManifest({ sensitive, secrets = [] }: Declared): IsSecret {
  return (leaf, path) => Boolean(sensitive) && (hasAny(leaf, secrets) || !(isHarmless(leaf) || isPublicField(path)));
}

/**
 * The secrets in what a sensitive application renders. A chart can put a value anywhere and in any encoding. So the
 * application is rendered once more with its values scrambled, and only what comes out the same is shown.
 */
export async function secretsInResources(
  { manifest, sensitive, secrets = [] }: Declared,
  context: Context,
): Promise<IsSecret> {
  if (!sensitive) return () => false;
  const scrambled = await prepareApplication(withScrambledValues(manifest), context)
    .then((application) => application.render())
    .catch(() => []);
  const keyOf = (leaf: Value, path: Path): string =>
    JSON.stringify([path.filter((key) => typeof key === 'string'), leaf]);
  const unaffected = new Set<string>();
  for (const resource of scrambled) mapLeaves(resource, (leaf, path) => unaffected.add(keyOf(leaf, path)).size);
  const identifies = (path: Path): boolean => /^(apiVersion|kind|metadata\.name(space)?)$/.test(path.join('.'));
  return (leaf, path) =>
    !identifies(path) && (hasAny(leaf, secrets) || !(isHarmless(leaf) || unaffected.has(keyOf(leaf, path))));
}

/** A copy without the secrets, and without the credentials in any URL. */
export function conceal(resource: Tree, isSecret: IsSecret): Tree {
  return mapLeaves(resource, (leaf, path) => {
    if (isSecret(leaf, path)) return HIDDEN;
    return typeof leaf === 'string' && carriesCredentials(leaf) ? maskCredentials(leaf) : leaf;
  }) as Tree;
}

/** A tool's message without credentials, and without any text that a sensitive object has given it. */
export function concealIn(message: string, object: Declared): string {
  const isSecret = secretsInManifest(object);
  const texts = [...(object.secrets ?? [])];
  mapLeaves(
    withParsedValues(object.manifest),
    (leaf, path) => isSecret(leaf, path) && texts.push(...String(leaf).split('\n')),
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

/** A switch, a count or a blank, none of which can be a credential. */
function isHarmless(leaf: Value): boolean {
  return (
    !leaf ||
    leaf === true ||
    (Number.isInteger(leaf) && Math.abs(leaf as number) < 1000) ||
    stringsIn(leaf).some(isPlaceholder)
  );
}

function isPlaceholder(text: string): boolean {
  return isUnknown(text) && /^\([^()]*\)$/.test(text);
}

function isPublicField(path: Path): boolean {
  const keys = path.filter((key) => typeof key === 'string');
  return PUBLIC_FIELDS.includes(keys.at(-1)!) && !keys.some((key) => FREE_FORM.includes(key));
}

function hasAny(leaf: Value, secrets: string[]): boolean {
  return secrets.some((secret) => (secret.length < 4 ? String(leaf) === secret : String(leaf).includes(secret)));
}
