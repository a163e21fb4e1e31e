import { spawn } from 'node:child_process';

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
}

export interface Result {
  code: number;
  stdout: string;
  /** Both streams. */
  output: string;
}

/** Runs a program to its end. It is asynchronous so that a test's stand-in controller can work meanwhile. */
export function attempt(program: string, args: string[], { input, ...options }: RunOptions = {}) {
  return new Promise<Result>((resolve, reject) => {
    const child = spawn(program, args, { env: process.env, ...options });
    const result = { stdout: '', output: '' };
    child.stdout.setEncoding('utf8').on('data', (data) => {
      result.stdout += data;
      result.output += data;
    });
    child.stderr.setEncoding('utf8').on('data', (data) => (result.output += data));
    child.stdin.on('error', () => {}).end(input);
    child.on('error', reject).on('close', (code) => resolve({ ...result, code: code ?? -1 }));
  });
}

/** As `attempt`, but a failure throws. */
export async function run(program: string, args: string[], options?: RunOptions) {
  const result = await attempt(program, args, options);
  if (result.code !== 0) {
    throw new Error(`${program} ${args.join(' ')} ended with ${result.code}:\n${result.output.slice(-8000)}`);
  }
  return result;
}

export const sleep = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Polls until `probe` gives something. The limit is there to end a broken test, and measures nothing. */
export async function until<T>(what: string, probe: () => T | Promise<T>) {
  const deadline = Date.now() + 180_000;
  while (Date.now() < deadline) {
    const result = await probe();
    if (result) return result as Exclude<NonNullable<T>, false>;
    await sleep(100);
  }
  throw new Error(`gave up waiting for ${what}`);
}
