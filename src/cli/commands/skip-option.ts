// `--skip`, for the commands that report findings.
import { Command, InvalidArgumentError } from 'commander';
import { allRules, RETIRED_RULES } from '../../checks';
import { closest, didYouMean } from '../../checks/suggest';
import { isForAnotherTool } from '../input/load';

export function addSkipOption(command: Command): Command {
  return command.option('--skip <ID>', "leave out a rule's findings; can be repeated", addRules);
}

function addRules(list: string, ids: string[] = []): string[] {
  const rules = allRules();
  for (const id of list.split(',')) {
    const rule = rules.find((one) => one.id === id);
    if (rule?.fatal && !isForAnotherTool(rule)) throw new InvalidArgumentError(`The rule ${id} cannot be skipped.`);
    // A team's own rules have a prefix.
    if (rule || RETIRED_RULES.includes(id) || id.includes('/')) continue;
    const guess = closest(
      id,
      rules.map((one) => one.id),
    );
    throw new InvalidArgumentError(
      `There is no such rule; ${didYouMean(guess, 'give the id in brackets at the end of a message.')}`,
    );
  }
  return [...ids, ...list.split(',')];
}
