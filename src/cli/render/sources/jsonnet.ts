// One Jsonnet file, through the `jsonnet` program.
import * as path from 'node:path';
import { Build, FetchedSource } from './source';
import { MissingTool } from '../../io/tools';
import { NotRendered } from '../errors';
import { Checkout, isFile } from '../files';

/** Comments, text blocks, strings and words. */
const TOKEN =
  /(?:\/\/|#).*|\/\*[^]*?\*\/|\|\|\|-?[ \t]*\r?\n(?:\r?\n)*([ \t]+).*(?:\r?\n(?:\1.*)?)*\s*\|\|\||@"(?:[^"]|"")*"|@'(?:[^']|'')*'/
    .source + /|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|[A-Za-z_]\w*/.source;

export function jsonnetBuild({ context, checkout, folder, source, substitute }: FetchedSource, file: string): Build {
  const { libs = [], tlas = [], extVars = [] } = source.directory?.jsonnet ?? {};
  const libraries = [folder, ...libs.map((name) => checkout.resolve(checkout.root, name))];
  const variables = Object.entries({ tla: tlas, ext: extVars }).flatMap(([prefix, list]) =>
    list.map(({ name, value, code }) => {
      if (!/^\w[\w.-]*$/.test(name)) throw new Error(`${JSON.stringify(name)} is not the name of a Jsonnet variable`);
      return { option: `--${prefix}-${code ? 'code' : 'str'}`, name, value: substitute(value) };
    }),
  );
  const code = variables.filter(({ option }) => option.endsWith('code')).map(({ value }) => value);
  const args = [
    ...libraries.flatMap((library) => ['--jpath', library]),
    ...variables.flatMap(({ option, name, value }) => [option, `${name}=${value}`]),
    file,
  ];
  return {
    inputs: findImports(checkout, file, code, libraries).map((input) => ({ checkout, path: input })),
    run: async () => {
      const text = await context.tools
        .run('jsonnet', args, { cwd: folder, env: { JSONNET_PATH: undefined } })
        .catch((error) => {
          throw error instanceof MissingTool
            ? new NotRendered(`${checkout.nameOf(file)} needs the jsonnet program, which is not on PATH`)
            : error;
        });
      return [JSON.parse(text)].flat();
    },
  };
}

/** The file and all that it can import. Jsonnet itself would import any file of this machine. */
function findImports(checkout: Checkout, start: string, code: string[], libraries: string[]): string[] {
  const files = new Set([start]);
  const scanned = new Set([start]);
  function scan(text: string, folder: string): void {
    const tokens = (text.match(new RegExp(TOKEN, 'g')) ?? []).filter((token) => !/^[/#]/.test(token));
    tokens.forEach((token, index) => {
      if (!/^import(str|bin)?$/.test(token)) return;
      const name = /^["']([^\\/][^\\]*)["']$/.exec(tokens[index + 1] ?? '')?.[1];
      if (!name) throw new Error(`${checkout.nameOf(start)} leads to an import that is not a plain relative path`);
      const nearby = checkout.resolve(folder, name);
      for (const file of (isFile(nearby)
        ? [nearby]
        : libraries.map((library) => checkout.resolve(library, name))
      ).filter(isFile)) {
        files.add(file);
        if (token !== 'import' || scanned.has(file)) continue;
        scanned.add(file);
        scan(checkout.read(file), path.dirname(file));
      }
    });
  }
  scan(checkout.read(start), path.dirname(start));
  code.forEach((text) => scan(text, libraries[0]));
  return [...files];
}
