// Whether a change has touched an object that cannot be rendered, such as an application with a plugin.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Pair } from './sides';
import { meansTheSame } from './spelling';
import { isUnknown } from '../../values/unknown';
import { contains, Tree } from '../../values/value';
import { stringsIn, textAt } from '../render/data';
import { folderKey } from '../render/fetch/repositories';
import { Checkout } from '../render/files';
import { Fingerprints } from '../render/fingerprints';
import { Entry, Inventory } from '../render/inventory';
import { withRepository } from '../render/repository-use';

const GENERATE_PATHS = 'argocd.argoproj.io/manifest-generate-paths';
const PATH_UPWARDS = /(?:\.\.\/)+[\w./-]*/g;

/** False where that is not certain. */
export async function isUntouched(
  [before, after]: Pair<Entry>,
  sides: Inventory[],
  fingerprints: Fingerprints,
): Promise<boolean> {
  if (!before || !after || !meansTheSame(before.manifest, after.manifest)) return false;
  const { manifest } = after;
  // The same expression can have another value.
  if (contains(manifest, isUnknown)) return false;
  if (after.kind === 'ApplicationSet' && !isDeepStrictEqual(sides[0].clusters, sides[1].clusters)) return false;
  const repositories = sides.map(({ context }) => context.repositories);
  if (isDeepStrictEqual(repositories[0].local, repositories[1].local)) return true;
  if (textAt(manifest, 'spec', 'templatePatch').includes('source')) return false;

  for (const source of withRepository(manifest.spec)) {
    const url = textAt(source, 'repoURL');
    if (url.includes('{{')) return false;
    if (!repositories.some(({ local }) => local.has(folderKey(url)))) continue;
    if (source.chart) return false;
    const written = textAt(source, 'targetRevision') || textAt(source, 'revision');
    const revision = !written || written.includes('{{') ? 'HEAD' : written;
    const digests: string[][] = [];
    for (const side of repositories) {
      const checkout = await side.revision({ url, revision, tagPrefix: textAt(source, 'tagPrefix') });
      digests.push(
        inputsOf(manifest, source, checkout).map((input) => fingerprints.ofFiles({ checkout, path: input })),
      );
    }
    if (!isDeepStrictEqual(digests[0], digests[1])) return false;
  }
  return true;
}

/** The source's folder, the paths that the object names for it, and those that these files reach with `../`. */
function inputsOf(manifest: Tree, source: Tree, checkout: Checkout): string[] {
  const fixedPart = (pattern: string): string => pattern.replace(/[^/]*[{*?[].*/s, '');
  const folder = checkout.resolve(checkout.root, fixedPart(textAt(source, 'path')));
  const inputs = new Set([folder]);
  const add = (from: string, name: string): void => {
    const input = path.join(name.startsWith('/') ? checkout.root : from, fixedPart(name.trim()), '.');
    if (!path.relative(checkout.root, input).startsWith('..') && fs.existsSync(input)) inputs.add(input);
  };
  const texts = stringsIn([source.plugin ?? null, source.helm ?? null, source.kustomize ?? null]);
  const names = [
    ...textAt(manifest, 'metadata', 'annotations', GENERATE_PATHS).split(';'),
    ...texts.flatMap((text) => text.split(/[\s=,;]/)).filter((word) => word.includes('/') && word !== '/'),
  ];
  names.forEach((name) => add(folder, name));
  // The loop also visits what it adds.
  for (const input of inputs) {
    if (input === checkout.root) return [input];
    for (const file of checkout.filesAt(input)) {
      for (const name of checkout.read(file).match(PATH_UPWARDS) ?? []) add(path.dirname(file), name);
    }
  }
  return [...inputs];
}
