// Turns the nodes of one object into its manifest, and reports values that YAML reads differently than their author
// probably meant.
import { Kind } from './classify';
import { checkPlaceholders } from './placeholders';
import { checkOwner, isExport, restoreEmptyLists, serverField } from './server-fields';
import { Finding } from '../../findings/finding';
import { isInSecretParameter } from '../../findings/secrets';
import { Manifest, Path, put, Tree, Value } from '../../values/value';
import { Node, plainValue, textAt } from '../../yaml/node';
import { INCLUDE_RULES } from '../../yaml/rules';
import { lineThroughText } from '../../yaml/values';
import { API_VERSION } from '../application';
import { generatorType, isCombination } from '../application-set/generators';
import { childType, specType, structType, Type } from '../field-table';

const TEXT: Type = { kind: 'string' };
const TEXTS: Type = { kind: 'map', item: TEXT };
const METADATA = struct({
  name: TEXT,
  namespace: TEXT,
  labels: TEXTS,
  annotations: TEXTS,
  finalizers: { kind: 'list', item: TEXT },
});

const VERSION_KEY = /(?:tag|version|revision|commit|sha)$/i;
const VERSION_NUMBER = /^[1-9]\d*\.0*[1-9]\d*0$/;

/** An Application, AppProject or ApplicationSet as it was read. */
export interface LoadedObject {
  readonly kind: Kind;
  readonly name: string;
  /** Plain data, without what the cluster writes. Nothing else is added or pruned. */
  readonly manifest: Manifest;
  /** What reading found. The checks of the object's kind have not run. */
  readonly findings: Finding[];
  /** As it was written. */
  readonly node: Node;
  /** Where a field stands, as `file:line`. */
  locate(path: Path): string;
}

export function toObject(file: string, kind: Kind, name: string, root: Node): LoadedObject {
  const findings = checkOwner(root);
  const exported = isExport(root);
  const plain = plainValue(root);
  /** The value as it was written. `describeFinding` hides the secrets that a path alone shows. */
  const printableValue = (path: Path): string | undefined =>
    isInSecretParameter(plain, path) ? undefined : textAt(root, ...path);

  function visit(node: Node, type: Type | undefined, path: Path): Value {
    const { value, written, notes } = node;
    const wantsText = written !== undefined && type?.kind === 'string';
    for (const note of notes ?? []) {
      if (note.rule !== INCLUDE_RULES.inexact) findings.push({ ...note, path });
      else if (!wantsText) findings.push({ ...note, path, value: printableValue(path) });
    }
    if (wantsText) {
      const read = typeof value === 'boolean' ? 'a boolean' : 'a number';
      const problem = `must be text, but without quotes YAML reads it as ${read}`;
      findings.push({
        rule: INCLUDE_RULES.unquoted,
        path,
        value: printableValue(path),
        problem,
        fix: 'quote it',
      });
      // The text as it was written, so that the checks report no second error for it.
      return written;
    }
    if (
      typeof value === 'number' &&
      isFreeForm(type) &&
      isVersionReadAsNumber(String(path[path.length - 1]), written!, value)
    ) {
      const problem = 'seems to be a version, but arrives as a number with another spelling';
      findings.push({
        rule: INCLUDE_RULES.surprise,
        path,
        value: printableValue(path),
        problem,
        fix: 'quote it',
      });
    }
    // Kubernetes stores a label or an annotation that has no value as empty text.
    if (value === null) return type === TEXT && typeof path[2] === 'string' ? '' : null;
    if (typeof value !== 'object') return value;

    const result = Array.isArray(value) ? ([] as Value[]) : ({} as Tree);
    for (const [key, child] of value.entries()) {
      const inner = [...path, key];
      const dropped = serverField(inner, child, exported);
      if (dropped === 'request' && !exported) {
        const problem = 'is left out, since Argo CD writes and removes it by itself';
        findings.push({ rule: INCLUDE_RULES.dropped, path: inner, problem, fix: 'remove it from the file' });
      }
      if (dropped) continue;
      const item = visit(child, typeAt(type, key), inner);
      if (Array.isArray(result)) result.push(item);
      else put(result, key as string, item);
    }
    return result;
  }

  const content = visit(root, documentType(kind), []) as Tree;
  const asWritten = { ...content, apiVersion: API_VERSION, kind } as Manifest;
  const manifest = exported ? restoreEmptyLists(asWritten, root) : asWritten;
  const locate = (path: Path): string => `${file}:${lineThroughText(root, path)}`;
  const located = [...findings, ...checkPlaceholders(manifest)].map((finding) => ({
    ...finding,
    location: locate(finding.path),
  }));
  return { kind, name, manifest, findings: located, locate, node: root };
}

/** The type of an object's `spec`, and of the part of its `metadata` that people write. */
export function documentType(kind: Kind): Type {
  return struct({ metadata: METADATA, spec: specType(kind)! });
}

function struct(fields: Record<string, Type>): Type {
  return structType(Object.entries(fields).map(([name, type]) => [name, { type }]));
}

function typeAt(parent: Type | undefined, key: string | number): Type | undefined {
  if (!parent || isFreeForm(parent)) return parent;
  const type = childType(parent, key);
  // The CRD has no schema for a matrix or a merge inside another, but Argo CD reads it as it does the outer one.
  return isFreeForm(type) && isCombination(String(key)) ? generatorType(String(key)) : type;
}

function isFreeForm(type: Type | undefined): boolean {
  return type?.kind === 'object' || type?.kind === 'any';
}

/** Whether a number is likely a version such as `1.10`, unlike `cpu: 1.0` or `mode: 0640`. */
function isVersionReadAsNumber(key: string, written: string, value: number): boolean {
  return written !== String(value) && (VERSION_KEY.test(key) || (written.length < 10 && VERSION_NUMBER.test(written)));
}
