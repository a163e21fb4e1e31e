// What a command gives back, and the one place that prints it and picks the exit code.
import { Finding } from '../../findings/finding';
import { describeFinding } from '../../findings/message';
import { maskCredentials } from '../../findings/secrets';
import { escapeInvisible } from '../convert/layout';
import { note, printable } from '../io/terminal';

const EXIT_CODES = { passed: 0, changed: 1, rejected: 1, trouble: 2, deletes: 3 };

export interface CommandResult {
  /** `rejected` means that the command did its job and found a fault, and `trouble` that it could not do all of it. */
  readonly outcome: keyof typeof EXIT_CODES;
  /** For standard output. It is printed as it is, so it must hold no secret. All else goes to standard error. */
  readonly output?: string;
  readonly findings?: Finding[];
  readonly notes?: string[];
  /** Why a deploy must stop. It is set apart, since Terraform prints it after all the progress lines. */
  readonly failure?: string;
}

/** Prints a result, and gives the exit code. */
export function printResult({ outcome, output, findings = [], notes = [], failure }: CommandResult): number {
  if (output) process.stdout.write(output);
  for (const finding of findings) console.error(`${finding.rule.level}: ${escapeInvisible(describeFinding(finding))}`);
  new Set(notes).forEach(note);
  if (failure) console.error(`\nError: ${printable(maskCredentials(failure))}`);
  return EXIT_CODES[outcome];
}
