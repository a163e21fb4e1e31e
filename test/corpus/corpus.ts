// Real-world files, with what kubectl parsed and what an API server said. ARGOCD_CORPUS_DIR holds them and an
// index.json of that.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Construct } from 'constructs';
import { ArgoCd, ArgoInclude, ArgoIncludeProps } from '../../src';
import { errorsOf, newStack, warningsOf } from '../support/synth';

export interface Entry {
  file: string;
  documents: { kind: string; name: string; accepted: boolean; object: any }[];
}

const FOLDER = process.env.ARGOCD_CORPUS_DIR;
if (!FOLDER) throw new Error('set ARGOCD_CORPUS_DIR to the folder of the corpus; CONTRIBUTING.md describes it');

export const ENTRIES: Entry[] = JSON.parse(fs.readFileSync(path.join(FOLDER, 'index.json'), 'utf8'));

export const isAccepted = ({ documents }: Entry) => documents.every(({ accepted }) => accepted);

export const fileOf = ({ file }: Entry) => path.join(FOLDER, file);

/** Includes a file under a prefix of its own, since many use the same names. */
export function include(scope: Construct, entry: Entry, props: ArgoIncludeProps = {}) {
  const id = `file${ENTRIES.indexOf(entry)}`;
  return new ArgoInclude(new ArgoCd(scope, id, { logicalIdPrefix: id }), 'include', { path: fileOf(entry), ...props });
}

export function load(entry: Entry) {
  const stack = newStack();
  const included = new ArgoInclude(stack, 'include', { path: fileOf(entry) });
  return { included, errors: errorsOf(stack), warnings: warningsOf(stack) };
}

export const ruleOf = (message: string) => /\[([a-z-]+)\]$/.exec(message)?.[1] ?? message;

/** Blocks that mean something even when empty, and data that is the user's own. */
const BLOCKS = ['automated', 'plugin', 'clusters', 'orphanedResources'];
const FREE_FORM = ['valuesObject', 'elements'];

/** A value without zero values. It knows nothing of the library's own pruning, so that it can judge that. */
export function withoutZeros(value: any): any {
  if (Array.isArray(value)) return value.map(withoutZeros);
  if (typeof value !== 'object' || value === null) return value;
  const isZero = (inner: any) => !inner || (typeof inner === 'object' && Object.keys(inner).length === 0);
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, inner]) => [key, FREE_FORM.includes(key) ? inner : withoutZeros(inner)])
      .filter(([key, inner]) => !isZero(inner) || (inner && BLOCKS.includes(key))),
  );
}
