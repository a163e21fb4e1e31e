import { createInterface } from 'node:readline';
import execa, { ExecaChildProcess, ExecaError } from 'execa';
import { ClusterError, kubectlError } from './errors';
import { Access, accessOf, formatKubeconfig } from './kubeconfig';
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
const PAGE_SIZE = 500;

const NO_KUBECTL = 'kubectl is not on PATH; install it';
const NO_KUBECTL_IN_GATE =
  `${NO_KUBECTL} where Terraform runs. To deploy without it, set waitOptions to ` +
  '{ failFast: false } on applications, and turn off validate and the wait of application sets';

/** What a run of kubectl has printed. Its standard error holds no credential. */
export interface Answer {
  readonly stdout: string;
  readonly stderr: string;
  readonly failed: boolean;
}

interface RunOptions {
  readonly input?: string;
  /** Takes the output as it comes. */
  readonly onLine?: (line: string) => void;
  readonly seconds?: number;
}

/**
 * A cluster, through kubectl. A `type` is what kubectl takes, such as `appprojects.argoproj.io` or `secrets`. The
 * caller names the TypeScript type of the objects, and a call that fails throws a `ClusterError`.
 */
export class Cluster {
  /** Runs `use` with the provider's cluster. The current folder must be the stack's, as it is in a gate. */
  public static async use<T>(provider: ProviderSettings, use: (cluster: Cluster) => Promise<T>): Promise<T> {
    const access = accessOf(connectionOf(provider, process.env, process.cwd()), process.env);
    const cluster = new Cluster(access, new Error(NO_KUBECTL_IN_GATE));
    return Cluster.closeAfter([cluster], () => use(cluster));
  }

  /** Runs `use` with a cluster for each way to reach one. With an error in that place, every call fails with it. */
  public static useAll<T>(accesses: (Access | ClusterError)[], use: (clusters: Cluster[]) => Promise<T>): Promise<T> {
    const clusters = accesses.map((access) => new Cluster(access, new ClusterError('unreachable', NO_KUBECTL)));
    return Cluster.closeAfter(clusters, () => use(clusters));
  }

  /** No kubectl is left running afterwards, or after Ctrl-C, which ends the process. */
  private static async closeAfter<T>(clusters: Cluster[], use: () => Promise<T>): Promise<T> {
    const close = (): void => clusters.forEach(({ running }) => running.forEach(stop));
    const interrupt = (): void => {
      close();
      // The signal's other listeners clean up first.
      process.nextTick(() => process.exit(130));
    };
    // Not `once`: execa ends the process at once if it finds no other listener.
    process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
    try {
      return await use();
    } finally {
      process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
      close();
    }
  }

  private readonly flags: string[] = [];
  private readonly secrets: string[] = [];
  private readonly running = new Set<ExecaChildProcess>();

  private constructor(
    private readonly access: Access | ClusterError,
    private readonly noKubectl: Error,
  ) {
    if (access instanceof ClusterError) return;
    // Credentials travel in a file, since every user of the machine can read a program's arguments.
    this.flags = access.flags ?? [`--kubeconfig=${writePrivateFile('kubeconfig', formatKubeconfig(access))}`];
    this.secrets = [access.user.token, access.user.password].filter(Boolean).map((secret) => String(secret).trim());
  }

  /** What the API server answers at a path, such as `/version`. kubectl makes no other request for it. */
  public async read<T = LiveObject>(url: string): Promise<T> {
    return JSON.parse(await this.output(['get', `--raw=${url}`]));
  }

  /**
   * The objects at a path such as `/api/v1/secrets`, page by page. `keep` gives what is needed of each, so that a long
   * list is never in memory as a whole. The items of a built-in kind have no `kind` and no `apiVersion`.
   */
  public async readAll<T>(url: string, selector: string, keep: (object: LiveObject) => T): Promise<T[]> {
    const kept: T[] = [];
    let next = '';
    do {
      const query = new URLSearchParams({ limit: String(PAGE_SIZE), labelSelector: selector, continue: next });
      const page = await this.read<{ items: LiveObject[]; metadata: { continue?: string } }>(`${url}?${query}`);
      kept.push(...page.items.map(keep));
      next = page.metadata.continue ?? '';
    } while (next);
    return kept;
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
    await this.output(withJson(args), { seconds: WATCH_SECONDS, onLine: (line) => report(JSON.parse(line)) });
  }

  /** Runs kubectl with these arguments. Unlike the other calls, it does not throw if kubectl fails. */
  public async kubectl([verb, ...args]: string[], options: RunOptions = {}): Promise<Answer> {
    if (this.access instanceof ClusterError) throw this.access;
    const { input, onLine, seconds = REQUEST_SECONDS } = options;
    const child = execa('kubectl', [verb, ...this.flags, `--request-timeout=${seconds}s`, ...args], {
      // The arguments of a credential plugin may be paths from there.
      cwd: this.access.folder,
      env: {
        ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('CDKTF_ARGOCD_'))),
        // A kuberc file could add flags of the user's own, such as another server.
        KUBERC: 'off',
      },
      extendEnv: false,
      ...(input === undefined ? { stdin: 'ignore' } : { input }),
      buffer: !onLine,
      maxBuffer: MAX_OUTPUT_BYTES,
      // kubectl's own limit does not cover a credential plugin that hangs.
      timeout: 2 * seconds * 1000,
      killSignal: 'SIGKILL',
    });
    this.running.add(child);
    let stderr = '';
    child.stderr?.on('data', (chunk) => (stderr += chunk));
    const answer = (stdout = '', failed = false): Answer => ({
      stdout,
      stderr: this.secrets.reduce((text, secret) => text.replaceAll(secret, '***'), stderr),
      failed,
    });
    try {
      return answer((await Promise.all([child, onLine && readLines(child, onLine)]))[0].stdout);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') throw this.noKubectl;
      return answer((error as ExecaError).stdout, true);
    } finally {
      stop(child);
      this.running.delete(child);
    }
  }

  private async request<T>(args: string[]): Promise<T | undefined> {
    const output = await this.output(withJson(args));
    return output.trim() ? JSON.parse(output) : undefined;
  }

  private async output(args: string[], options?: RunOptions): Promise<string> {
    const { stdout, stderr, failed } = await this.kubectl(args, options);
    if (failed) throw kubectlError(stderr);
    return stdout;
  }
}

function withJson([verb, ...args]: string[]): string[] {
  return [verb, '--output=json', '--show-managed-fields', ...args];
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
