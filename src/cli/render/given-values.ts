// Lists the values in manifests, resources and files, and sorts out those that are secret on their face.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { PreparedApplication } from './application';
import { mapLeaves, textAt, treeAt } from './data';
import { InputPath, isFile, isFolder, listFiles } from './files';
import { isDescriptiveKey, keysTo } from '../../findings/secret-keys';
import { isHarmless, isSecretInDocument, secretsInText } from '../../findings/secrets';
import { isUnknown } from '../../values/unknown';
import { mapChildren, Path, Tree, Value } from '../../values/value';
import { parseYaml } from '../../yaml/values';

const MAX_FILES = 500;
const MAX_FILE_SIZE = 2 ** 20;

/** The fields of Argo CD's objects whose text is YAML. */
const YAML_FIELDS = ['values', 'patch', 'templatePatch', 'elementsYaml'];

/** Keys whose values charts put into workloads, and not into Secrets. */
const WORKLOAD_KEY = /^(?:tag|image|repository|registry|digest|cpu|memory|size|storage|op|replicas|replicaCount)$/;

export interface GivenValue {
  readonly text: string;
  /** `secret` by its key or its place; `descriptive` if it is a name, an image or the like. */
  readonly nature: 'secret' | 'descriptive' | 'other';
  readonly path: Path;
}

/** A Secret's `data` and `stringData` as one map of text. */
export function secretData(secret: Tree): Tree {
  const decoded = mapChildren(treeAt(secret, 'data'), (value) => {
    const text = Buffer.from(String(value), 'base64').toString();
    return isUnknown(value) || text.includes('\ufffd') ? value : text;
  });
  return { ...treeAt(decoded), ...treeAt(secret, 'stringData') };
}

/** Whether a scalar is too plain to give anything away, be it written as text. */
export function isPlain(value: Value): boolean {
  return isHarmless(value) || /^(?:true|false|\d{1,3})$/.test(String(value));
}

/** The scalars of a document, with those of the YAML texts in it. */
export function valuesIn(document: Value): GivenValue[] {
  const found: GivenValue[] = [];
  mapLeaves(document, (leaf, at) => {
    if (isPlain(leaf)) return leaf;
    const text = String(leaf);
    const parsed = YAML_FIELDS.includes(String(at.at(-1))) ? parseYaml(text) : undefined;
    if (parsed && !parsed.error) {
      for (const inner of parsed.documents.flatMap(valuesIn)) found.push({ ...inner, path: at });
    } else {
      found.push({ text, nature: natureOf(document, at), path: at });
    }
    for (const secret of secretsInText(text)) found.push({ text: secret, nature: 'secret', path: at });
    return leaf;
  });
  return found;
}

function natureOf(document: Value, at: Path): GivenValue['nature'] {
  if (isSecretInDocument(document, at)) return 'secret';
  const key = keysTo(document, at).at(-1) ?? '';
  return key === 'key' || WORKLOAD_KEY.test(key) || isDescriptiveKey(key) ? 'descriptive' : 'other';
}

/** The values in the files that Helm takes its values from. */
export function valuesInValuesFiles({ builds }: PreparedApplication): GivenValue[] {
  return builds
    .filter(({ mayVary }) => mayVary)
    .flatMap(({ inputs }) => inputs)
    .map((input) => (isFolder(input.path) ? path.join(input.path, 'values.yaml') : input.path))
    .flatMap(valuesInFile);
}

/** The values in all the files that the tools read, any of which the message of a failure may quote. */
export function valuesInAllFiles(application: PreparedApplication): GivenValue[] {
  const filesOf = (input: InputPath): string[] =>
    isFolder(input.path) ? listFiles(input.path, () => true) : [input.path];
  const files = application.builds.flatMap(({ inputs }) => inputs.flatMap(filesOf));
  return [...valuesInValuesFiles(application), ...files.slice(0, MAX_FILES).flatMap(valuesInFile)];
}

/** Many applications share one chart. */
const valuesByFile = new Map<string, GivenValue[]>();

function valuesInFile(file: string): GivenValue[] {
  if (!valuesByFile.has(file)) {
    const text = isFile(file) && fs.statSync(file).size <= MAX_FILE_SIZE ? fs.readFileSync(file, 'utf8') : '';
    const { documents, error } = parseYaml(text);
    const withData = (document: Value): Value[] =>
      textAt(document, 'kind') === 'Secret' ? [document, { secrets: secretData(treeAt(document)) }] : [document];
    valuesByFile.set(file, (error ? text.split('\n') : documents.flatMap(withData)).flatMap(valuesIn));
  }
  return valuesByFile.get(file)!;
}
