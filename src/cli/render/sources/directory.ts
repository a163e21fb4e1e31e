// A folder of plain manifests and Jsonnet files.
import * as path from 'node:path';
import { jsonnetBuild } from './jsonnet';
import { Build, FetchedSource } from './source';
import { compileGlob, Matcher } from '../../../argocd/glob';
import { Value } from '../../../values/value';
import { parseYaml } from '../../../yaml/values';
import { documentsIn, textAt } from '../data';
import { NotRendered } from '../errors';
import { isFile, listFiles } from '../files';

const SKIP_MARKER = '+argocd:skip-file-rendering';

export function directoryBuild(fetched: FetchedSource): Build {
  const { checkout, folder, source } = fetched;
  const options = source.directory ?? {};
  const [include, exclude] = [options.include, options.exclude].map((glob) => (glob ? matcherOf(glob) : undefined));
  const files = listFiles(folder, () => options.recurse === true).filter((file) => {
    const name = path.relative(folder, file).replaceAll(path.sep, '/');
    const isReadable = options.disableExtensionFilter === true || /\.(ya?ml|json|jsonnet)$/.test(name);
    return isReadable && !exclude?.(name) && (include?.(name) ?? true) && isFile(file);
  });

  const builds = files.map((file): Build => {
    if (file.endsWith('.jsonnet') && !checkout.read(file).includes(SKIP_MARKER)) return jsonnetBuild(fetched, file);
    return {
      inputs: [{ checkout, path: file }],
      run: async () => manifestsIn(checkout.read(file), checkout.nameOf(file)),
    };
  });
  return {
    inputs: builds.flatMap(({ inputs }) => inputs),
    run: async () => {
      const documents: Value[][] = [];
      for (const build of builds) documents.push(await build.run());
      return documents.flat();
    },
  };
}

function matcherOf(glob: string): Matcher {
  // To Argo CD, a malformed glob matches nothing.
  const matches = compileGlob(glob) ?? (() => false);
  return (name) => {
    // Argo CD's globs count characters in some places and bytes in others.
    if (/[?[]/.test(glob) && /\P{ASCII}/u.test(name)) {
      throw new NotRendered(
        `Argo CD may or may not match ${JSON.stringify(name)} with ${JSON.stringify(glob)}; use only ASCII in the name, or no "?" and "[" in the glob`,
      );
    }
    return matches(name);
  };
}

/** Argo CD ignores a file that does not look like manifests, such as Helm values, and fails on one that partly does. */
function manifestsIn(text: string, name: string): Value[] {
  if (text.includes(SKIP_MARKER)) return [];
  if (name.endsWith('.json')) return [manifestInJson(text, name)];
  const { documents, error } = parseYaml(text, name);
  const firstOther = documents.findIndex((document) => !textAt(document, 'kind'));
  if (!error && firstOther < 0) return documents;

  const startsWithManifest = documents.length > 0 && firstOther !== 0;
  const looksLikeManifest = ['apiVersion:', 'kind:', 'metadata:'].every((word) => text.includes(word));
  if (startsWithManifest || looksLikeManifest) {
    throw new Error(error ? `${error.location}: ${error.problem}` : `${name}: document ${firstOther + 1} has no kind`);
  }
  return [];
}

/** Argo CD takes every JSON file for one manifest. */
function manifestInJson(text: string, name: string): Value {
  const fix = 'mend it, or leave it out with directory.exclude';
  try {
    JSON.parse(text);
  } catch {
    // The parser's own message quotes the text.
    throw new Error(`${name} is not one JSON object; ${fix}`);
  }
  const [manifest] = documentsIn(text, name);
  if (!textAt(manifest, 'kind')) throw new Error(`${name} is no object with a kind; ${fix}`);
  return manifest;
}
