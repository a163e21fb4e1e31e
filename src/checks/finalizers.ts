// Finalizers: those that Kubernetes refuses, and those that nothing will ever remove.
import { checkEachText } from './helpers';
import { qualifiedNameProblem } from './metadata';
import { Finding, Rule, Subject } from './rule';
import { closest, didYouMean } from './suggest';
import { CASCADE_FINALIZERS, RESOURCES_FINALIZER } from '../argocd/application';
import { HOOK_FINALIZER } from '../argocd/server-fields';
import { itemsOf, Value } from '../values/value';

export const FINALIZER_RULES = {
  invalid: { id: 'invalid-finalizer', level: 'error', summary: "Kubernetes refuses a finalizer's name." },
  unknown: {
    id: 'unknown-finalizer',
    level: 'warning',
    summary: "A finalizer looks like Argo CD's but is not, so nothing removes it and a deletion hangs.",
  },
  hook: {
    id: 'hook-finalizer',
    level: 'warning',
    summary: 'A finalizer for delete hooks is declared, which Argo CD adds and removes by itself.',
  },
} satisfies Record<string, Rule>;

const KUBERNETES_FINALIZERS = ['kubernetes', 'orphan', 'foregroundDeletion'];
const LIKE_ARGO_CD = /(^|\.)argocd\.argoproj\.io(\/|$)|^resources?-finalizers?\b.*argo/;

export function checkFinalizers({ manifest: { kind, metadata } }: Subject): Finding[] {
  const finalizers = itemsOf(metadata?.finalizers);
  return checkEachText(finalizers, (value, index) => {
    const found = checkFinalizer(value, kind, finalizers);
    return found ? [{ ...found, path: ['metadata', 'finalizers', index], value }] : [];
  });
}

function checkFinalizer(name: string, kind: string, all: Value[]): Omit<Finding, 'path'> | undefined {
  const known = kind === 'Application' ? CASCADE_FINALIZERS : kind === 'Secret' ? [] : [RESOURCES_FINALIZER];
  if (known.includes(name)) return undefined;

  const lacksDomain = kind === 'Secret' && !name.includes('/') && !KUBERNETES_FINALIZERS.includes(name);
  const problem = qualifiedNameProblem(name) ?? (lacksDomain ? 'must have a domain and a "/" on a Secret' : undefined);
  const guess = closest(name, known);
  if (problem) {
    return {
      rule: FINALIZER_RULES.invalid,
      problem,
      fix: didYouMean(guess, 'give a name such as "example.com/cleanup"'),
    };
  }
  if (name === 'orphan' && all.includes('foregroundDeletion')) {
    return {
      rule: FINALIZER_RULES.invalid,
      problem: 'cannot be set together with foregroundDeletion',
      fix: 'keep one of them',
    };
  }
  if (kind === 'Application' && HOOK_FINALIZER.test(name)) {
    return {
      rule: FINALIZER_RULES.hook,
      problem: 'is added and removed by Argo CD, as the source has delete hooks or not',
      fix: 'remove it',
    };
  }
  if (known.length === 0 || !(guess || LIKE_ARGO_CD.test(name))) return undefined;
  return {
    rule: FINALIZER_RULES.unknown,
    problem: `is not a finalizer that Argo CD removes from an ${kind}, so a deletion would never end`,
    fix: didYouMean(guess, `remove it, or write "${RESOURCES_FINALIZER}"`),
  };
}
