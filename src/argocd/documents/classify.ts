// Sorts a document, or each item of a list, into Argo CD objects, other documents, and those that are refused.
import { isExport } from './server-fields';
import { Finding } from '../../findings/finding';
import { formatPath } from '../../values/pointer';
import { Path } from '../../values/value';
import { lineAt, Node, nodeAt, textAt } from '../../yaml/node';
import { INCLUDE_RULES } from '../../yaml/rules';
import { HELM, placeholderInHeader, TOKEN_START } from '../../yaml/templates';
import { API_VERSION } from '../application';
import { childType, specType } from '../field-table';

export const KINDS = ['Application', 'AppProject', 'ApplicationSet'] as const;
export type Kind = (typeof KINDS)[number];

/** Likely misspellings of the three kinds, and of their API group. Argo's other projects use that group too. */
const KIND_LOOKALIKE =
  /^(?:argo(?:cd)?)?(?:ap+l?i?[a-z]{0,3}tions?(?:sets?)?|apps?|app?sets?|(?:ap+|application)?projects?)$/i;
const GROUP_LOOKALIKE = /^\s*(?:argo-?proj[^./]*(?:\.\w+)?|argocd(?:\.argoproj)?\.io|v1(?:alpha1)?)\s*(?:\/|$)/i;
/** Combinations of spec fields that only the three kinds have. */
const TYPICAL_SPEC_FIELDS = [['destination', 'project'], ['generators', 'template'], ['sourceRepos']];
const PATCH_DIRECTIVE = /^\$(?:patch|retainKeys|setElementOrder\/|deleteFromPrimitiveList\/)/;

const BUILD_FIRST = 'run "kustomize build" and use the output';

export const KUSTOMIZATION: Finding = {
  rule: INCLUDE_RULES.kustomization,
  path: [],
  problem: 'this is a Kustomize file, and neither its choice of resources nor its patches would be applied',
  fix: `${BUILD_FIRST}, or skip this rule to include the other files as they are`,
};

/** What one document, or one item of a list, turned out to be. */
export type Classified = { readonly line: number } & (
  | { readonly type: 'object'; readonly kind: Kind; readonly name: string; readonly node: Node }
  | { readonly type: 'other'; readonly label: string; readonly kubernetes: boolean; readonly node: Node }
  | { readonly type: 'refused'; readonly finding: Finding }
);

/**
 * Gives one result for a document, or one for each item of a list. `list` is the Kubernetes list that holds the node.
 */
export function classify(node: Node, list?: Node): Classified[] {
  const { value, line } = node;
  if (value === null) return [];
  const { kind, apiVersion } = headerOf(node, list);

  const items = nodeAt(node, 'items')?.value;
  if (Array.isArray(value)) {
    if (value.some((item) => textAt(item, 'op') && textAt(item, 'path'))) {
      return [refused(node, patchFinding([], 'this is a list of operations'))];
    }
    if (value.some((item) => nodeAt(item, 'metadata'))) return value.flatMap((item) => classify(item));
  } else if (kind?.endsWith('List') && (Array.isArray(items) || items === null)) {
    return (items ?? []).flatMap((item) => classify(item, node));
  }

  if (apiVersion?.startsWith('kustomize.config.k8s.io/')) return [refused(node, KUSTOMIZATION)];
  if (!kind && /^v[12]$/.test(apiVersion ?? '') && nodeAt(node, 'name') && nodeAt(node, 'version')) {
    return [
      refused(node, {
        rule: INCLUDE_RULES.template,
        path: [],
        problem: 'this seems to be a Helm chart',
        fix: HELM.fix,
      }),
    ];
  }
  if (!kind && !apiVersion && !nodeAt(node, 'metadata', 'name') && !nodeAt(node, 'spec')) {
    return [{ type: 'other', line, label: 'a document that is no Kubernetes object', kubernetes: false, node }];
  }

  const name = textAt(node, 'metadata', 'name');
  const wrongType = checkType(node, kind, apiVersion);
  if (wrongType) return [refused(node, wrongType)];
  if (apiVersion !== API_VERSION || !isKind(kind)) {
    return [{ type: 'other', line, label: name ? `${kind} ${name}` : kind!, kubernetes: true, node }];
  }
  const finding = checkName(node, name) ?? checkNotPatch(node, kind);
  return [finding ? refused(node, finding) : { type: 'object', line, kind, name: name!, node }];
}

/**
 * The API server leaves `kind` and `apiVersion` out of the items of an `ApplicationList`, and the `argocd` CLI leaves
 * them out always.
 */
function headerOf(node: Node, list?: Node): { kind?: string; apiVersion?: string } {
  const [kind, apiVersion] = [textAt(node, 'kind'), textAt(node, 'apiVersion')];
  const itemKind = textAt(list, 'kind')?.replace(/List$/, '');
  if (itemKind && (kind ?? itemKind) === itemKind) {
    return { kind: itemKind, apiVersion: apiVersion ?? textAt(list, 'apiVersion') };
  }
  // In a file that was written by hand, a missing header is more likely a misplaced "---".
  const inferred = !kind && !apiVersion && isExport(node) ? kindFromSpec(node) : undefined;
  return inferred ? { kind: inferred, apiVersion: API_VERSION } : { kind, apiVersion };
}

function kindFromSpec(node: Node): Kind | undefined {
  const spec = nodeAt(node, 'spec')?.value;
  if (!(spec instanceof Map)) return undefined;
  if (spec.has('destination') && spec.has('project')) return 'Application';
  if (spec.has('generators') && spec.has('template')) return 'ApplicationSet';
  // A project has no required field.
  return spec.size === 0 || [...spec.keys()].some((key) => childType(specType('AppProject')!, key))
    ? 'AppProject'
    : undefined;
}

function isKind(kind: string | undefined): kind is Kind {
  return KINDS.includes(kind as Kind);
}

function refused(node: Node, finding: Finding): Classified {
  return { type: 'refused', line: lineAt(node, finding.path), finding };
}

/**
 * Refuses an Argo CD object with a typo in its header. If it were skipped as another kind, the deploy would delete it.
 */
function checkType(node: Node, kind: string | undefined, apiVersion: string | undefined): Finding | undefined {
  const wrong = (field: string, value: string | undefined, fix: string): Finding => ({
    rule: INCLUDE_RULES.header,
    path: [field],
    value,
    problem: value ? 'is not one that Argo CD has' : 'is missing',
    fix,
  });
  const kinds = 'write Application, AppProject or ApplicationSet';
  const placeholder = placeholderInHeader(['kind'], kind) ?? placeholderInHeader(['apiVersion'], apiVersion);
  if (placeholder) return placeholder;
  if (!kind) return wrong('kind', undefined, `${kinds}, or remove a "---" that cuts a document in two`);
  if (!apiVersion) return wrong('apiVersion', undefined, isKind(kind) ? `write ${API_VERSION}` : 'add it');
  const hasTypicalSpec = TYPICAL_SPEC_FIELDS.some((keys) => keys.every((key) => nodeAt(node, 'spec', key)));
  if ([GROUP_LOOKALIKE.test(apiVersion), KIND_LOOKALIKE.test(kind.trim()), hasTypicalSpec].filter(Boolean).length < 2) {
    return undefined;
  }
  if (!isKind(kind)) return wrong('kind', kind, kinds);
  return apiVersion === API_VERSION ? undefined : wrong('apiVersion', apiVersion, `write ${API_VERSION}`);
}

function checkName(node: Node, name: string | undefined): Finding | undefined {
  const path = ['metadata', 'name'];
  const wrong = (problem: string, fix: string): Finding => ({ rule: INCLUDE_RULES.header, path, problem, fix });
  if (name?.includes(TOKEN_START)) {
    return wrong(
      'holds a token, so the Terraform address cannot be made from it',
      'use a construct with a logicalId for this object',
    );
  }
  if (name) {
    return (
      placeholderInHeader(path, name) ??
      placeholderInHeader(['metadata', 'namespace'], textAt(node, 'metadata', 'namespace'))
    );
  }
  return nodeAt(node, 'metadata', 'generateName')
    ? wrong('is missing, and no later deploy can find an object that generateName names', 'give it a fixed name')
    : wrong('is missing', 'give the object a name');
}

/**
 * Refuses a Kustomize patch. One missing required field is left for the checks to report; two or more suggest a patch.
 */
function checkNotPatch(node: Node, kind: Kind): Finding | undefined {
  const directive = findDirective(node, []);
  if (directive) return patchFinding(directive, 'is a directive for merging');

  const keysAt = (...path: Path): string[] => {
    const value = nodeAt(node, ...path)?.value;
    return value instanceof Map ? [...value.keys()] : [];
  };
  if (!nodeAt(node, 'spec')) {
    const misplaced = keysAt().length > 3 || keysAt('metadata').includes('spec');
    return misplaced ? undefined : patchFinding([], `this ${kind} has no spec`);
  }
  const source = nodeAt(node, 'spec', 'source');
  const needed: Record<Kind, Path[]> = {
    Application: [['project'], ['destination'], ...(source?.value instanceof Map ? [['source', 'repoURL']] : [])],
    AppProject: [],
    ApplicationSet: [
      ['generators'],
      ['template', 'metadata'],
      ['template', 'spec', 'project'],
      ['template', 'spec', 'destination'],
    ],
  };
  const missing = needed[kind].map((path) => ['spec', ...path]).filter((path) => !nodeAt(node, ...path));
  // A field that is only indented wrongly is also left for the checks.
  const misindented = missing.some((path) =>
    [...keysAt(), ...keysAt('spec', 'source')].includes(String(path[path.length - 1])),
  );
  return missing.length < 2 || misindented
    ? undefined
    : patchFinding([], `this ${kind} lacks ${missing.map(formatPath).join(', ')}`);
}

/** Finds a key such as `$patch`, except in Helm values and list elements, which may have any key. */
function findDirective({ value }: Node, path: Path): Path | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, child] of value.entries()) {
    if (key === 'valuesObject' || key === 'elements' || key === 'status') continue;
    const found =
      typeof key === 'string' && PATCH_DIRECTIVE.test(key) ? [...path, key] : findDirective(child, [...path, key]);
    if (found) return found;
  }
  return undefined;
}

function patchFinding(path: Path, sign: string): Finding {
  const problem = `${sign}, so the document seems to be a Kustomize patch`;
  return { rule: INCLUDE_RULES.fragment, path, problem, fix: `${BUILD_FIRST}, or make it a whole object` };
}
