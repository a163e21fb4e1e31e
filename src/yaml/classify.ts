// Finds Argo CD's objects in a document, and says what the rest of it is.
import { lineAt, Node, nodeAt, textAt } from './node';
import { HELM, placeholderInHeader, TOKEN_START } from './templates';
import { INCLUDE_RULES } from './rules';
import { Finding } from '../manifest/finding';
import { API_VERSION } from '../manifest/application';
import { formatPath } from '../manifest/pointer';
import { Path } from '../manifest/value';

export const KINDS = ['Application', 'AppProject', 'ApplicationSet'] as const;
export type Kind = typeof KINDS[number];

/** Misspellings of our kinds and of their group, which Argo's other projects share. */
const NEAR_KIND = /^(?:argo(?:cd)?)?(?:ap+l?i?[a-z]{0,3}tions?(?:sets?)?|apps?|app?sets?|(?:ap+|application)?projects?)$/i;
const NEAR_GROUP = /^\s*(?:argo-?proj[^./]*(?:\.\w+)?|argocd(?:\.argoproj)?\.io|v1(?:alpha1)?)\s*(?:\/|$)/i;
/** Fields of a spec that together only our kinds have. */
const SHAPES = [['destination', 'project'], ['generators', 'template'], ['sourceRepos']];
const DIRECTIVE = /^\$(?:patch|retainKeys|setElementOrder\/|deleteFromPrimitiveList\/)/;

const BUILD = 'run "kustomize build" and include the output';

export const KUSTOMIZATION: Finding = {
  rule: INCLUDE_RULES.kustomization,
  path: [],
  problem: 'this is a Kustomize file, and neither its choice of resources nor its patches would be applied',
  fix: `${BUILD}, or skip this rule to include the other files as they are`,
};

/** What one document, or one item of a list, turned out to be. */
export type Classified = { readonly line: number } & (
  | { readonly type: 'object'; readonly kind: Kind; readonly name: string; readonly node: Node }
  | { readonly type: 'other'; readonly label: string; readonly kubernetes: boolean; readonly node: Node }
  | { readonly type: 'refused'; readonly finding: Finding }
);

/** `list` is the list that holds the node. The API server leaves the kind out of the items of an `ApplicationList`. */
export function classify(node: Node, list?: Node): Classified[] {
  const { value, line } = node;
  if (value === null) return [];
  const kind = textAt(node, 'kind') ?? (textAt(list, 'kind')?.replace(/List$/, '') || undefined);
  const apiVersion = textAt(node, 'apiVersion') ?? (kind && textAt(list, 'kind') === `${kind}List` ? textAt(list, 'apiVersion') : undefined);

  const items = nodeAt(node, 'items')?.value;
  if (Array.isArray(value)) {
    if (value.some((item) => textAt(item, 'op') && textAt(item, 'path'))) return [refused(node, fragment([], 'this is a list of operations'))];
    if (value.some((item) => nodeAt(item, 'metadata'))) return value.flatMap((item) => classify(item));
  } else if (kind?.endsWith('List') && (Array.isArray(items) || items === null)) {
    return (items ?? []).flatMap((item) => classify(item, node));
  }

  if (apiVersion?.startsWith('kustomize.config.k8s.io/')) return [refused(node, KUSTOMIZATION)];
  if (!kind && /^v[12]$/.test(apiVersion ?? '') && nodeAt(node, 'name') && nodeAt(node, 'version')) {
    return [refused(node, { rule: INCLUDE_RULES.template, path: [], problem: 'this seems to be a Helm chart', fix: HELM.fix })];
  }
  if (!kind && !apiVersion && !nodeAt(node, 'metadata', 'name') && !nodeAt(node, 'spec')) {
    return [{ type: 'other', line, label: 'a document that is no Kubernetes object', kubernetes: false, node }];
  }

  const name = textAt(node, 'metadata', 'name');
  const wrongType = checkType(node, kind, apiVersion);
  if (wrongType) return [refused(node, wrongType)];
  if (apiVersion !== API_VERSION || !isKind(kind)) return [{ type: 'other', line, label: name ? `${kind} ${name}` : kind!, kubernetes: true, node }];
  const finding = checkName(node, name) ?? checkWhole(node, kind);
  return [finding ? refused(node, finding) : { type: 'object', line, kind, name: name!, node }];
}

function isKind(kind: string | undefined): kind is Kind {
  return KINDS.includes(kind as Kind);
}

function refused(node: Node, finding: Finding): Classified {
  return { type: 'refused', line: lineAt(node, finding.path), finding };
}

/** An object of ours with a slip in its header must not pass for another kind, since to skip it would destroy it. */
function checkType(node: Node, kind: string | undefined, apiVersion: string | undefined): Finding | undefined {
  const wrong = (field: string, value: string | undefined, fix: string): Finding =>
    ({ rule: INCLUDE_RULES.header, path: [field], value, problem: value ? 'is not one that Argo CD has' : 'is missing', fix });
  const kinds = 'write Application, AppProject or ApplicationSet';
  const placeholder = placeholderInHeader(['kind'], kind) ?? placeholderInHeader(['apiVersion'], apiVersion);
  if (placeholder) return placeholder;
  if (!kind) return wrong('kind', undefined, `${kinds}, or remove a "---" that cuts a document in two`);
  if (!apiVersion) return wrong('apiVersion', undefined, isKind(kind) ? `write ${API_VERSION}` : 'add it');
  const shaped = SHAPES.some((keys) => keys.every((key) => nodeAt(node, 'spec', key)));
  if ([NEAR_GROUP.test(apiVersion), NEAR_KIND.test(kind.trim()), shaped].filter(Boolean).length < 2) return undefined;
  if (!isKind(kind)) return wrong('kind', kind, kinds);
  return apiVersion === API_VERSION ? undefined : wrong('apiVersion', apiVersion, `write ${API_VERSION}`);
}

function checkName(node: Node, name: string | undefined): Finding | undefined {
  const path = ['metadata', 'name'];
  const wrong = (problem: string, fix: string): Finding => ({ rule: INCLUDE_RULES.header, path, problem, fix });
  if (name?.includes(TOKEN_START)) return wrong('holds a token, so the Terraform address cannot be made from it', 'use a construct with a logicalId for this object');
  if (name) return placeholderInHeader(path, name) ?? placeholderInHeader(['metadata', 'namespace'], textAt(node, 'metadata', 'namespace'));
  return nodeAt(node, 'metadata', 'generateName')
    ? wrong('is missing, and Terraform cannot keep track of an object that generateName names', 'give it a fixed name')
    : wrong('is missing', 'give the object a name');
}

/** One missing field is a slip, which the checks report. A document that lacks more was never meant to stand alone. */
function checkWhole(node: Node, kind: Kind): Finding | undefined {
  const directive = findDirective(node, []);
  if (directive) return fragment(directive, 'is a directive for merging');

  const keysAt = (...path: Path): string[] => {
    const value = nodeAt(node, ...path)?.value;
    return value instanceof Map ? [...value.keys()] : [];
  };
  if (!nodeAt(node, 'spec')) {
    const misplaced = keysAt().length > 3 || keysAt('metadata').includes('spec');
    return misplaced ? undefined : fragment([], `this ${kind} has no spec`);
  }
  const source = nodeAt(node, 'spec', 'source');
  const needed: Record<Kind, Path[]> = {
    Application: [['project'], ['destination'], ...(source?.value instanceof Map ? [['source', 'repoURL']] : [])],
    AppProject: [],
    ApplicationSet: [['generators'], ['template', 'metadata'], ['template', 'spec', 'project'], ['template', 'spec', 'destination']],
  };
  const missing = needed[kind].map((path) => ['spec', ...path]).filter((path) => !nodeAt(node, ...path));
  // Fields that stand at the wrong depth are another mistake.
  const astray = missing.some((path) => [...keysAt(), ...keysAt('spec', 'source')].includes(String(path[path.length - 1])));
  return missing.length < 2 || astray ? undefined : fragment([], `this ${kind} lacks ${missing.map(formatPath).join(', ')}`);
}

/** Helm values and the elements of a list generator are the user's own data. */
function findDirective({ value }: Node, path: Path): Path | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, child] of value.entries()) {
    if (key === 'valuesObject' || key === 'elements' || key === 'status') continue;
    const found = typeof key === 'string' && DIRECTIVE.test(key) ? [...path, key] : findDirective(child, [...path, key]);
    if (found) return found;
  }
  return undefined;
}

function fragment(path: Path, sign: string): Finding {
  return { rule: INCLUDE_RULES.fragment, path, problem: `${sign}, so the document seems to be a Kustomize patch`, fix: `${BUILD}, or make it a whole object` };
}
