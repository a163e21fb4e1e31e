// What the API server checks against the CRD: that each field exists, has its type, and is there if it is required.
import { fits, fieldWithPropName, TYPE_NAMES, TypedValue, unknownFieldFix, wrongTypeFix } from './field-hints';
import { below, finding } from './helpers';
import { objectType, SERVER_FIELDS } from './object-type';
import { Finding, Rule, Subject } from './rule';
import { closest, didYouMean } from './suggest';
import { hasVersion, tooOld } from './versions';
import { childType, Field, Type } from '../argocd/field-table';
import { SERVER_METADATA } from '../argocd/server-fields';
import { isInSecretParameter } from '../findings/secrets';
import { Fault, isTree, Opaque, Path, Tree, Value } from '../values/value';

export const FIELD_RULES = {
  unknown: {
    id: 'unknown-field',
    level: 'error',
    summary: 'A field is misspelled, is in the wrong place, or does not exist.',
  },
  missing: { id: 'missing-field', level: 'error', summary: 'A required field is missing.' },
  type: {
    id: 'wrong-type',
    level: 'error',
    summary: 'A value has the wrong type, such as the number `1.10` for a revision.',
  },
  choice: { id: 'invalid-choice', level: 'error', summary: 'A value is not one of those that the CRD lists.' },
  length: { id: 'too-long', level: 'error', summary: 'Text is longer than the CRD allows.' },
  server: {
    id: 'server-field',
    level: 'warning',
    summary: 'The object declares what Kubernetes or Argo CD writes, such as `status` or `metadata.uid`.',
  },
} satisfies Record<string, Rule>;

/** The first version whose CRDs limit a length. */
const LENGTH_LIMITS_SINCE = '3.1';

/** Checks a whole manifest against the fields of its kind. */
export function checkObjectFields(subject: Subject): Finding[] {
  const { manifest } = subject;
  const type = objectType(manifest.kind);
  const declared = [
    ...SERVER_FIELDS.filter((key) => manifest[key] !== undefined && childType(type, key)).map((key) => [key]),
    ...SERVER_METADATA.filter((key) => manifest.metadata?.[key] !== undefined).map((key) => ['metadata', key]),
  ];
  return [
    ...checkFields(manifest, type, [], subject),
    ...declared.map((path) =>
      finding(
        FIELD_RULES.server,
        path,
        undefined,
        'is written by the cluster, so a deploy cannot keep it',
        'remove it',
      ),
    ),
  ];
}

/** Checks `root`, which stands at `rootPath` in the subject's manifest, and all that it holds against `rootType`. */
export function checkFields(root: Value, rootType: Type, rootPath: Path, subject: Subject): Finding[] {
  const walk = {
    root: { value: root, type: rootType },
    depth: rootPath.length,
    subject,
    path: [...rootPath],
    findings: [],
  };
  visit(root, rootType, walk);
  return walk.findings;
}

interface Walk {
  readonly root: TypedValue;
  /** The length of the root's own path. */
  readonly depth: number;
  readonly subject: Subject;
  /** The path of the value being visited. It changes during the walk, so a finding gets a copy. */
  readonly path: (string | number)[];
  readonly findings: Finding[];
}

function visit(value: Value, type: Type, walk: Walk): void {
  const { root, depth, path, findings } = walk;
  if (value instanceof Opaque) return;
  if (!fits(value, type)) {
    findings.push(wrongType(value, type, [...path], isInSecretParameter(root.value, path.slice(depth))));
  } else if (type.kind === 'list') {
    const items = value as Value[];
    for (let index = 0; index < items.length; index++) {
      path.push(index);
      visit(items[index], type.item, walk);
      path.pop();
    }
  } else if (type.kind === 'map' || type.kind === 'struct') {
    const tree = value as Tree;
    for (const key of Object.keys(tree)) {
      const child = tree[key];
      // The API server takes a key with null as absent.
      if (child === null) continue;
      path.push(key);
      const field = type.kind === 'struct' ? type.fields.get(key) : undefined;
      if (field?.since || field?.oneOf || field?.maxLength) {
        findings.push(...below(path, checkLimits(child, field, walk.subject)));
      }
      if (type.kind === 'map') visit(child, type.item, walk);
      else if (field) visit(child, field.type, walk);
      else if (!(child instanceof Fault)) findings.push(unknownField(root, depth, [...path], child));
      path.pop();
    }
    if (type.kind === 'struct') {
      for (const key of type.required) if (tree[key] == null) findings.push(missingField(path, key));
    }
  }
}

function checkLimits(value: Value, { since, oneOf, maxLength }: Field, subject: Subject): Finding[] {
  const findings = since && !hasVersion(subject, since) ? [tooOld(subject, since, [])] : [];
  if (typeof value !== 'string') return findings;
  if (oneOf && !oneOf.includes(value)) {
    const fix = didYouMean(closest(value, oneOf), 'give one of them');
    findings.push(finding(FIELD_RULES.choice, [], value, `must be one of ${oneOf.join(', ')}`, fix));
  }
  if (maxLength && [...value].length > maxLength && hasVersion(subject, LENGTH_LIMITS_SINCE)) {
    findings.push(finding(FIELD_RULES.length, [], value, `may have at most ${maxLength} characters`, 'shorten it'));
  }
  return findings;
}

function unknownField(root: TypedValue, depth: number, path: Path, value: Value): Finding {
  return finding(
    FIELD_RULES.unknown,
    path,
    undefined,
    'is not a known field',
    unknownFieldFix(root, depth, path, value),
  );
}

function wrongType(value: Value, type: Type, path: Path, isSecret: boolean): Finding {
  // A map, a list or long text may hold a secret, as Helm values do, so it is not shown.
  const collection = Array.isArray(value) ? 'a list' : isTree(value) ? 'a map' : undefined;
  const shown = isSecret || collection || (typeof value === 'string' && value.includes('\n')) ? undefined : value;
  const problem = `must be ${TYPE_NAMES[type.kind]}${collection ? `, not ${collection}` : ''}`;
  return finding(FIELD_RULES.type, path, shown, problem, wrongTypeFix(value, type, path.at(-1)));
}

function missingField(parent: Path, key: string): Finding {
  const fixes: Record<string, string> = {
    project: 'name a project, such as "default"',
    destination: 'give one, with a server or a name, and a namespace',
  };
  return finding(
    FIELD_RULES.missing,
    [...parent, key],
    undefined,
    'is required',
    fixes[key] ?? `add ${fieldWithPropName(key)}`,
  );
}
