import { CONSTRUCT_RULES } from './construct-rules';
import { Finding } from './finding';
import { capture } from '../values/capture';
import { Path } from '../values/value';

/** The finding for a prop with a value that cannot be used, as a list of one. */
export function invalid(path: Path, value: unknown, problem: string, fix: string): Finding[] {
  return [
    { rule: CONSTRUCT_RULES.invalidProp, path, value: value === undefined ? undefined : capture(value), problem, fix },
  ];
}
