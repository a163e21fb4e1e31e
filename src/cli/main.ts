// The `cdktf-argocd` program. scripts/bundle-program.js makes one file of it, which is the package's `bin` and the
// asset that gates run.
import { Command, CommanderError } from 'commander';
import * as check from './commands/check';
import * as convert from './commands/convert';
import * as diff from './commands/diff';
import * as render from './commands/render';
import { CommandResult, printResult } from './commands/result';
import * as status from './commands/status';
import * as validate from './commands/validate';
import * as wait from './commands/wait';

// An import would need the file to be inside src.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const { version } = require('../../package.json') as { version: string };

async function run(args: string[]): Promise<CommandResult> {
  let result: CommandResult = { outcome: 'passed' };
  const program = new Command('cdktf-argocd').version(version).helpCommand(false).exitOverride();
  const add = (name: string, summary: string, action: (...values: never[]) => Promise<CommandResult>): Command =>
    program
      .command(name)
      .summary(summary)
      .action(async (...values: unknown[]) => {
        result = await action(...(values as never[]));
      });

  check.define(add('check', 'find the mistakes in applications and in what they deploy', check.run));
  render.define(add('render', 'print the Kubernetes resources that each application deploys', render.run));
  diff.define(add('diff', 'show what a change does to those resources', diff.run));
  status.define(add('status', 'show whether the cluster is as declared, and healthy', status.run));
  convert.define(add('convert', 'turn Argo CD YAML into TypeScript, Python or Go', convert.run));
  add('wait', 'wait for a rollout; Terraform runs this during a deploy', wait.run).description(wait.DESCRIPTION);
  add('validate', 'check an application; Terraform runs this during a deploy', validate.run).description(
    validate.DESCRIPTION,
  );

  // Commander would print its messages itself, and they quote arguments, which may be URLs with passwords.
  for (const command of [program, ...program.commands]) command.configureOutput({ outputError: () => {} });
  await program.parseAsync(args, { from: 'user' });
  return result;
}

/** Commander also throws once it has printed the help or the version. */
function resultOfError(error: Error): CommandResult {
  if (!(error instanceof CommanderError)) return { outcome: 'trouble', notes: [error.message] };
  if (error.exitCode === 0) return { outcome: 'passed' };
  const problem = error.code === 'commander.help' ? 'a command is missing' : error.message.replace(/^error: /, '');
  return { outcome: 'trouble', notes: [problem] };
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  process.exitCode = printResult({ outcome: 'trouble', notes: [`the output cannot be written: ${error.message}`] });
});

void run(process.argv.slice(2))
  .catch(resultOfError)
  .then((result) => (process.exitCode = printResult(result)));
