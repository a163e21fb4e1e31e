// A field that differs, in words.
import { DriftedField } from './describe';
import { OnDeploy } from './on-deploy';
import { isWhollyUnknown } from '../../values/unknown';
import { Value } from '../../values/value';
import { HIDDEN } from '../render/secrets';

const MAX_VALUE_LENGTH = 120;

const ON_DEPLOY: Record<OnDeploy, string> = {
  reverted: 'a deploy reverts it',
  kept: 'a deploy leaves it',
  'reverted-if-code-changed': 'a deploy reverts it only if the code has changed there',
};

/** Such as `spec.source.targetRevision: "2.0.0" in the cluster, "1.0.0" in the code (by argocd-server; ...)`. */
export function describeField({ field, item, declared, live, managers, onDeploy }: DriftedField): string {
  const name = item === undefined ? field : `${field} (${JSON.stringify(item)})`;
  const writers = managers.length > 0 ? `by ${managers.join(' and ')}; ` : '';
  return `${name}: ${quote(live)} in the cluster, ${quote(declared)} in the code (${writers}${ON_DEPLOY[onDeploy]})`;
}

function quote(value: Value | undefined): string {
  if (value === undefined) return 'not';
  const text = value === HIDDEN || isWhollyUnknown(value) ? String(value) : JSON.stringify(value);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}...` : text;
}
