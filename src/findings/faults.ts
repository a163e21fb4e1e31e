import { CONSTRUCT_RULES } from './construct-rules';
import { Finding } from './finding';
import { Call, contains, Expression, Fault, isTree, Opaque, Path, TokenValue, Value } from '../values/value';

/** Input that could not become a value is in the manifest as a `Fault`. This gives a finding for each, at its place. */
export function faultsIn(value: Value, path: Path = []): Finding[] {
  if (value instanceof Fault) {
    const rule = value.rule === 'unwritable-value' ? CONSTRUCT_RULES.unwritable : CONSTRUCT_RULES.invalidProp;
    return [{ rule, path, problem: value.problem, fix: value.fix }];
  }
  if (value instanceof Call) return value.args.flatMap((arg) => faultsIn(arg, path));
  if (Array.isArray(value)) return value.flatMap((item, index) => faultsIn(item, [...path, index]));
  return isTree(value) ? Object.entries(value).flatMap(([key, child]) => faultsIn(child, [...path, key])) : [];
}

/** A finding for each field that holds a token, for output that Terraform never reads. */
export function tokensIn(value: Value, fix: string, path: Path = []): Finding[] {
  if (value instanceof Opaque) {
    const isToken = contains(value, (inner) => inner instanceof TokenValue || inner instanceof Expression);
    return isToken
      ? [{ rule: CONSTRUCT_RULES.unwritable, path, problem: 'holds a token, whose value only Terraform knows', fix }]
      : [];
  }
  if (Array.isArray(value)) return value.flatMap((item, index) => tokensIn(item, fix, [...path, index]));
  return isTree(value) ? Object.entries(value).flatMap(([key, child]) => tokensIn(child, fix, [...path, key])) : [];
}
