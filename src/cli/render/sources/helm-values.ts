// The values that a source gives to Helm.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { startsWith, withValue } from '../../../values/pointer';
import { isTree, Path, valueAt } from '../../../values/value';
import { parseYaml } from '../../../yaml/values';
import { writeYaml } from '../../../yaml/writer';
import { InputPath } from '../files';

/** A file of a repository, or a URL or a path that is left to Helm. */
export type ValuesFile = InputPath | string;

export interface Parameter {
  /** Its place in the source's `helm` block. */
  readonly field: Path;
  readonly option: '--set' | '--set-string' | '--set-file';
  readonly name: string;
  /** Escaped for Helm. */
  readonly value: string;
}

/** A later value replaces an earlier one, in the order of these fields. */
export interface HelmValues {
  /** `index` is that of the name or the pattern in `valueFiles`. */
  readonly files: { readonly file: ValuesFile; readonly index: number }[];
  /** `valuesObject` as JSON, or else `values`. */
  readonly inline?: string;
  readonly parameters: Parameter[];
}

export function pathOf(file: ValuesFile): string {
  return typeof file === 'string' ? file : file.path;
}

/** The arguments of `helm template`, which then reads `inline` from its standard input. */
export function valueArguments({ files, parameters }: HelmValues): string[] {
  return [
    ...parameters.map(({ option, name, value }) => `${option}=${name}=${value}`),
    // Helm reads this option as a line of CSV.
    ...files.map(({ file }) => `--values="${pathOf(file).replaceAll('"', '""')}"`),
    '--values=-',
  ];
}

/** The key that a parameter sets, up to its first list. It is empty for a name that holds more than a key. */
export function keyOfParameter({ name }: Parameter): string[] {
  const parts = [...name.matchAll(/\\([^])|[^]/g)];
  if (parts.some(([part]) => part === ',' || part === '=')) return [];
  const key = [''];
  for (const [part, escaped] of parts) {
    if (part === '[') break;
    if (part === '.') key.push('');
    else key[key.length - 1] += escaped ?? part;
  }
  return key;
}

/** The values without these keys. A file that has one is replaced by a copy in the folder `scratch`. */
export function withoutKeys({ files, inline, parameters }: HelmValues, keys: Path[], scratch: string): HelmValues {
  return {
    files: files.map(({ file, index }, position) => {
      const text = typeof file === 'string' ? undefined : textWithout(file.checkout.read(file.path), keys);
      if (text === undefined) return { file, index };
      const copy = path.join(scratch, `values-${position}.yaml`);
      fs.writeFileSync(copy, text);
      return { file: copy, index };
    }),
    inline: textWithout(inline ?? '', keys) ?? inline,
    parameters: parameters.filter((parameter) => !keys.some((key) => startsWith(keyOfParameter(parameter), key))),
  };
}

/** YAML without these keys. It gives nothing if the text has none of them. */
export function textWithout(text: string, keys: Path[]): string | undefined {
  const { documents, error } = parseYaml(text);
  const has = (key: Path): boolean => documents.some((document) => valueAt(document, key) !== undefined);
  if (error || !keys.some(has)) return undefined;
  return documents
    .filter(isTree)
    .map((document) =>
      keys
        .filter((key) => valueAt(document, key) !== undefined)
        .reduce((rest, key) => withValue(rest, key, undefined), document),
    )
    .map((document) => writeYaml(document) || '{}\n')
    .join('---\n');
}
