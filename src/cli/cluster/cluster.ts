import { createInterface } from 'node:readline';
import execa, { ExecaChildProcess } from 'execa';
import { kubectlError } from './errors';
import { accessOf, formatKubeconfig } from './kubeconfig';
import { writePrivateFile } from './private-file';
import { connectionOf } from './provider-settings';
import { JsonObject, ObjectMeta } from '../../argocd/object-meta';
import { ProviderSettings } from '../../values/gate-request';

/** An object as the API server gives it. */
export type LiveObject = JsonObject & { metadata: ObjectMeta };

/** A change that a watch reports. */
export interface WatchEvent<T> {
  readonly type: string;
  readonly object: T;
}

const REQUEST_SECONDS = 30;
/** This also ends a kubectl that is left behind when this process is killed. */
const WATCH_SECONDS = 120;
const MAX_OUTPUT_BYTES = 500e6;

const NO_KUBECTL =
  'kubectl is not on PATH; install it where Terraform runs. To deploy without it, set waitOptions to ' +
  '{ failFast: false } on applications, and turn off validate and the wait of application sets';

/**
 * The cluster that a provider reaches, through kubectl. A `type` is what kubectl takes, such as
 * `appprojects.argoproj.io` or `secrets`. The caller names the
 * TypeScript type of the objects, and a call that fails throws a `ClusterError`.
 */
export class Cluster {
  /**
   * Runs `use` with the provider's cluster. The current folder must be the stack's, as it is in a gate. No kubectl is
   * left running afterwards, or after Ctrl-C, which ends the process.
   */
  public static async use<T>(provider: ProviderSettings, use: (cluster: Cluster) => Promise<T>): Promise<T> {
    const cluster = new Cluster(provider);
    const interrupt = (): never => {
      cluster.close();
      process.exit(130);
    };
    process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
    try {
      return await use(cluster);
    } finally {
      process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
      cluster.close();
    }
  }

  private readonly flags: string[];
  private readonly secrets: string[];
  private readonly running = new Set<ExecaChildProcess>();

  private constructor(provider: ProviderSettings) {
    const access = accessOf(connectionOf(provider, process.env, process.cwd()), process.env);
    // Credentials travel in a file, since every user of the machine can read a program's arguments.
    this.flags = access.flags ?? [`--kubeconfig=${writePrivateFile('kubeconfig', formatKubeconfig(access))}`];
    this.secrets = [access.user.token, access.user.password].filter(Boolean).map((secret) => String(secret).trim());
  }

  /** The object, or nothing if there is none. */
  public async get<T = LiveObject>(type: string, namespace: string, name: string): Promise<T | undefined> {
    return (await this.getAll<T>(namespace, [`${type}/${name}`]))[0];
  }

  /** Those that exist of some objects, each given as `type/name`. */
  public async getAll<T = LiveObject>(namespace: string, references: string[]): Promise<T[]> {
    const answer = await this.request<{ kind: string; items: T[] }>([
      'get',
      `--namespace=${namespace}`,
      '--ignore-not-found',
      '--',
      ...references,
    ]);
    return answer?.kind === 'List' ? answer.items : answer ? [answer as T] : [];
  }

  /** The objects that match a label selector. */
  public async list<T = LiveObject>(type: string, namespace: string, selector = ''): Promise<T[]> {
    return (
      (await this.request<{ items: T[] }>(['get', type, `--namespace=${namespace}`, `--selector=${selector}`]))
        ?.items ?? []
    );
  }

  /** Applies a merge patch, and gives the result. The patch is an argument, so it must hold nothing secret. */
  public async patch<T = LiveObject>(type: string, namespace: string, name: string, patch: object): Promise<T> {
    const flags = [
      `--namespace=${namespace}`,
      '--type=merge',
      '--field-manager=cdktf-argocd',
      `--patch=${JSON.stringify(patch)}`,
    ];
    return (await this.request<T>(['patch', ...flags, '--', type, name]))!;
  }

  /**
   * Reports the objects of a type, or the one with this name, and then their changes. It ends by itself within minutes.
   */
  public async watch<T = LiveObject>(
    type: string,
    namespace: string,
    name: string | undefined,
    report: (event: WatchEvent<T>) => void,
  ): Promise<void> {
    const selector = name === undefined ? [] : [`--field-selector=metadata.name=${name}`];
    const args = ['get', type, `--namespace=${namespace}`, ...selector, '--watch', '--output-watch-events'];
    await this.kubectl(args, WATCH_SECONDS, (line) => report(JSON.parse(line)));
  }

  private async request<T>(args: string[]): Promise<T | undefined> {
    const output = await this.kubectl(args, REQUEST_SECONDS);
    return output.trim() ? JSON.parse(output) : undefined;
  }

  /** Gives kubectl's output, unless `onLine` takes it as it comes. */
  private async kubectl([verb, ...args]: string[], seconds: number, onLine?: (line: string) => void): Promise<string> {
    const child = execa(
      'kubectl',
      [verb, ...this.flags, `--request-timeout=${seconds}s`, '--output=json', '--show-managed-fields', ...args],
      {
        env: {
          ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('CDKTF_ARGOCD_'))),
          // A kuberc file could add flags of the user's own, such as another server.
          KUBERC: 'off',
        },
        extendEnv: false,
        stdin: 'ignore',
        buffer: !onLine,
        maxBuffer: MAX_OUTPUT_BYTES,
        // kubectl's own limit does not cover a credential plugin that hangs.
        timeout: 2 * seconds * 1000,
        killSignal: 'SIGKILL',
      },
    );
    this.running.add(child);
    let stderr = '';
    child.stderr?.on('data', (chunk) => (stderr += chunk));
    try {
      return (await Promise.all([child, onLine && readLines(child, onLine)]))[0].stdout;
    } catch (error) {
      throw (error as NodeJS.ErrnoException).code === 'ENOENT'
        ? new Error(NO_KUBECTL)
        : kubectlError(stderr, this.secrets);
    } finally {
      stop(child);
      this.running.delete(child);
    }
  }

  private close(): void {
    this.running.forEach(stop);
  }
}

async function readLines({ stdout }: ExecaChildProcess, onLine: (line: string) => void): Promise<void> {
  for await (const line of createInterface({ input: stdout! })) onLine(line);
}

/** The pipes are closed too, since a credential plugin may hold them open. */
function stop(child: ExecaChildProcess): void {
  child.kill('SIGKILL');
  child.stdout?.destroy();
  child.stderr?.destroy();
}
