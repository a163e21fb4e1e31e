// The `cdktf-argocd` program. scripts/bundle-program.js makes one file of it, which is the package's `bin` and the
// asset that gates run.
import * as convert from './commands/convert';
import * as diff from './commands/diff';
import * as render from './commands/render';
import * as validate from './commands/validate';
import * as wait from './commands/wait';

interface Command {
  /** What `--help` prints. */
  readonly HELP: string;
  /** Gives the exit code. What it throws is printed, and the exit code is then 2. */
  run(args: string[]): Promise<number>;
}

const COMMANDS = new Map<string, Command>(Object.entries({ render, diff, convert, wait, validate }));

const HELP = `Usage: cdktf-argocd COMMAND [OPTIONS]

  render    print the Kubernetes resources that each application deploys
  diff      show what a change does to those resources
  convert   turn Argo CD YAML into TypeScript, Python or Go

Terraform runs two more during a deploy: wait, for waitOptions.failFast, and validate, for validate: true.
"cdktf-argocd COMMAND --help" lists a command's options.`;

const isHelp = (arg: string): boolean => arg === '--help' || arg === '-h';

async function main([name, ...args]: string[]): Promise<number> {
  const command = COMMANDS.get(name);
  if (command ? args.some(isHelp) : isHelp(name)) {
    console.log((command?.HELP ?? HELP).trimEnd());
    return 0;
  }
  if (!command) {
    throw new Error(
      `${name === undefined ? 'a command is missing' : `there is no command ${JSON.stringify(name)}`}\n\n${HELP}`,
    );
  }
  return command.run(args);
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code),
  (error: Error) => {
    console.error(`cdktf-argocd: ${error.message}`);
    process.exitCode = 2;
  },
);
