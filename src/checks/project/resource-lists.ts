// The four lists of the kinds that a project's applications may and may not deploy.
import { Mistake } from './dead-patterns';
import { BUILT_IN_KINDS, BuiltInKind, isBuiltInGroup } from '../../argocd/built-in-kinds';
import { compileGlob } from '../../argocd/glob';
import { Denial } from '../../argocd/project-permissions';
import { Finding, Rule } from '../../findings/finding';
import { isTree, itemsOf, Opaque, Tree, Value, valueAt } from '../../values/value';
import { Subject } from '../rule';

export const RESOURCE_RULE: Rule = {
  id: 'project-dead-resource',
  level: 'warning',
  summary:
    "An entry of a project's resource whitelist or blacklist matches nothing: it has the wrong group or kind, or is in the wrong list.",
};

const LISTS = [
  'clusterResourceWhitelist',
  'clusterResourceBlacklist',
  'namespaceResourceWhitelist',
  'namespaceResourceBlacklist',
];

export function checkResourceLists({ manifest: { spec } }: Subject): Finding[] {
  return LISTS.flatMap((list) =>
    itemsOf(valueAt(spec, [list])).flatMap((entry, index) => {
      const mistake = isTree(entry) && (syntaxMistake(entry) ?? kindMistake(entry, list));
      return mistake ? { rule: RESOURCE_RULE, path: ['spec', list, index], value: entry, ...mistake } : [];
    }),
  );
}

/** The list of a project that refuses a resource, and how. */
export interface KindRefusal {
  readonly list: string;
  readonly denial: Denial;
}

/** Why a project certainly refuses a resource of this scope for its kind, if it does. */
export function kindRefusal(
  spec: Value | undefined,
  { group, kind, name }: { group: string; kind: string; name: Value },
  scope: 'cluster' | 'namespace',
): KindRefusal | undefined {
  const matchesOf = (entry: Value): (boolean | undefined)[] =>
    isTree(entry)
      ? [
          matchesField(entry.group, group),
          matchesField(entry.kind, kind),
          scope === 'namespace' || matchesField(entry.name || '*', name),
        ]
      : [undefined];
  const [whitelist, blacklist] = [`${scope}ResourceWhitelist`, `${scope}ResourceBlacklist`];
  const denying = itemsOf(valueAt(spec, [blacklist])).findIndex((entry) => matchesOf(entry).every(Boolean));
  if (denying >= 0) return { list: blacklist, denial: denying };
  // Without a whitelist, every namespaced kind is allowed, and no other.
  const allowed = valueAt(spec, [whitelist]) ?? (scope === 'namespace' ? [{ group: '*', kind: '*' }] : []);
  const mayBeAllowed =
    spec instanceof Opaque ||
    allowed instanceof Opaque ||
    itemsOf(allowed).some((entry) => !matchesOf(entry).includes(false));
  return mayBeAllowed ? undefined : { list: whitelist, denial: 'unlisted' };
}

/**
 * Whether a field of an entry matches a text, or nothing if that is not known. These lists have Go's file patterns,
 * which agree with Argo CD's other globs only on `*` and `?`.
 */
export function matchesField(pattern: Value | undefined, text: Value): boolean | undefined {
  if (pattern === '*') return true;
  if (typeof pattern !== 'string' || typeof text !== 'string' || /[[\\]/.test(pattern)) return undefined;
  return !pattern.includes('{') && compileGlob(pattern, '/')!(text);
}

/** A field that matches nothing in any cluster. */
function syntaxMistake(entry: Tree): Mistake | undefined {
  for (const key of ['group', 'kind', 'name']) {
    const pattern = entry[key];
    if (typeof pattern !== 'string') continue;
    const outsideBrackets = pattern.replace(/\[[^[\]]+\]/g, '?');
    if (outsideBrackets.includes('[')) return { problem: `has a malformed glob as its ${key}`, fix: 'close each "["' };
    if (pattern.startsWith('!')) {
      return { problem: `has a "!" before its ${key}, which inverts nothing here`, fix: 'use the opposite list' };
    }
    if (/[{},|]/.test(outsideBrackets)) {
      return { problem: `has alternatives in its ${key}, so it matches nothing`, fix: 'write an entry for each' };
    }
    if (/\s/.test(outsideBrackets) && key !== 'name') {
      return { problem: `has white space in its ${key}`, fix: 'remove it' };
    }
  }
  return undefined;
}

function kindMistake({ group, kind }: Tree, list: string): Mistake | undefined {
  if (typeof group !== 'string' || typeof kind !== 'string') return undefined;
  const named = BUILT_IN_KINDS.filter((builtIn) => spellings(builtIn.kind).includes(kind.toLowerCase()));
  const matching = BUILT_IN_KINDS.filter(
    (builtIn) => matchesField(group, builtIn.group) !== false && matchesField(kind, builtIn.kind) !== false,
  );
  if (matching.length) return named.length ? scopeMistake(matching[0], list) : undefined;

  const impossible =
    impossibleGroup(group) ??
    (/^([a-z]|$)/.test(kind) ? 'a kind that does not start with a capital letter' : undefined);
  const meant = named.find((builtIn) => matchesField(group, builtIn.group)) ?? named[0];
  // A custom resource may have the kind of a built-in one, but its group has a dot.
  const mayBeCustom = /[.*?[]/.test(group) && !isBuiltInGroup(group);
  if (meant && (impossible || !mayBeCustom)) {
    return {
      problem: 'matches no kind of Kubernetes',
      fix: `did you mean the group "${meant.group}" and the kind "${meant.kind}"?`,
    };
  }
  const fix =
    'give the group as in the apiVersion, without the version and empty for "v1", and the kind as in a manifest';
  if (impossible) return { problem: `has ${impossible}, so it matches nothing`, fix };
  // Kubernetes adds new kinds only to its groups with a dot.
  return mayBeCustom || group.includes('.') ? undefined : { problem: 'matches no kind of Kubernetes', fix };
}

function impossibleGroup(group: string): string | undefined {
  if (group.includes('/')) return 'a "/" in its group';
  return /[A-Z]/.test(group) && !group.includes('[') ? 'a capital letter in its group' : undefined;
}

function scopeMistake({ kind, namespaced }: BuiltInKind, list: string): Mistake | undefined {
  if (namespaced === list.startsWith('namespace')) return undefined;
  return {
    problem: `is about ${kind}, which is ${namespaced ? 'namespaced' : 'cluster-scoped'}, so this list does not cover it`,
    fix: `move it to ${list.replace(/^[a-z]+/, namespaced ? 'namespace' : 'cluster')}`,
  };
}

/** A kind in lower case, and as kubectl names its resources. */
function spellings(kind: string): string[] {
  const lower = kind.toLowerCase();
  return [lower, `${lower}s`, `${lower}es`, lower.replace(/y$/, 'ies'), lower.replace(/s$/, '')];
}
