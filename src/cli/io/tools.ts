// Runs git, helm and the other tools: with no shell, no terminal to prompt on, and limits of time and output. execa is
// no substitute: it kills a tool but not its children, loses the message of a tool that fails before it has read its
// input, and on Windows may start a shell.
import { ChildProcess, spawn } from 'node:child_process';

const MAX_OUTPUT_MB = 16;
const MAX_REASON = 4000;

/** Kustomize and Helm's plugins run git too, so every tool gets these. */
const GIT_SETTINGS = {
  // `ext` runs a command, and `file` reads any repository on this machine.
  GIT_ALLOW_PROTOCOL: 'https:http:ssh:git',
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
  GIT_LFS_SKIP_SMUDGE: '1',
  // A Git hook sets these for its own repository.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
};

const NEEDS_LOGIN =
  /could not read (Username|Password)|Authentication failed|Permission denied \(|\b401\b|unauthorized|credential not found/i;

export interface RunOptions {
  readonly cwd?: string;
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly maxOutputMb?: number;
}

export class MissingTool extends Error {}

/** A tool ended by itself with an error. */
export class ToolFailure extends Error {}

export class Tools {
  private readonly running = new Set<ChildProcess>();
  /** When Terraform runs this program, the CDKTF_ARGOCD_ variables hold the cluster's credentials. */
  private readonly env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('CDKTF_ARGOCD_'))),
    ...GIT_SETTINGS,
  };

  /** `timeout` is in milliseconds, for each run. */
  constructor(private readonly timeout: number) {}

  /** Gives what the tool prints on standard output. */
  public async run(program: string, args: string[], options?: RunOptions): Promise<string> {
    return (await this.runForBoth(program, args, options)).stdout;
  }

  /** Gives both of the tool's streams. */
  public runForBoth(
    program: string,
    args: string[],
    options: RunOptions = {},
  ): Promise<{ stdout: string; stderr: string }> {
    const { cwd, input, env, maxOutputMb = MAX_OUTPUT_MB } = options;
    return new Promise((resolve, reject) => {
      // A detached process has no terminal, and leads a process group that can be killed as a whole.
      const child = spawn(program, args, { cwd, env: { ...this.env, ...env }, detached: true });
      this.running.add(child);
      const abort = (why: string): void => {
        killGroup(child);
        reject(new Error(`${program} ${why}`));
      };
      const timer = setTimeout(
        () => abort(`did not finish in ${this.timeout / 1000}s; raise the timeout if it needs longer`),
        this.timeout,
      );

      let size = 0;
      const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => {
        const chunks: Buffer[] = [];
        stream.on('data', (chunk: Buffer) => {
          size += chunk.length;
          if (size > maxOutputMb * 2 ** 20) abort(`printed more than the limit of ${maxOutputMb} MB`);
          else chunks.push(chunk);
        });
        return chunks;
      });
      // A tool that fails early does not read its input.
      child.stdin.on('error', () => {}).end(input);
      child.on('error', (error: NodeJS.ErrnoException) => {
        reject(error.code === 'ENOENT' ? new MissingTool(`${program} is not on PATH; install it`) : error);
      });
      child.on('close', (code, signal) => {
        clearTimeout(timer);
        this.running.delete(child);
        const streams = { stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() };
        if (code === 0) {
          resolve(streams);
        } else {
          reject(
            new ToolFailure(
              `${program} failed: ${errorMessageIn(streams.stderr) || `it ended with ${code ?? signal}`}`,
            ),
          );
        }
      });
    });
  }

  /** Ends every tool that is still running. */
  public stop(): void {
    this.running.forEach(killGroup);
  }
}

/** Adds what to do, if a tool failed because a server wants credentials. */
export function withLoginHint(error: Error, hint: string): Error {
  return error instanceof ToolFailure && NEEDS_LOGIN.test(error.message)
    ? new Error(`${error.message}\nA login is needed: ${hint}.`)
    : error;
}

function errorMessageIn(stderr: string): string {
  const message = stderr.replace(/^Use --debug flag.*$/m, '').trim();
  // The end of a secret that is cut in two would not be recognized.
  return message.length > MAX_REASON ? message.slice(-MAX_REASON).replace(/^\S*/, '...') : message;
}

function killGroup(child: ChildProcess): void {
  try {
    process.kill(-child.pid!, 'SIGKILL');
  } catch {
    // It has just ended, or the system has no process groups.
    child.kill('SIGKILL');
  }
  child.stdout?.destroy();
  child.stderr?.destroy();
}
