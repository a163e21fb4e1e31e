import { ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { kubectlError } from './errors';
import { accessOf, formatKubeconfig } from './kubeconfig';
import { writePrivateFile } from './private-file';
import { connectionOf } from './provider-settings';
import { ProviderSettings } from '../../values/gate-request';

/** An object as the API server gives it. */
export type LiveObject = Record<string, any>;

/** A change that a watch reports. */
export interface WatchEvent {
  readonly type: string;
  readonly object: LiveObject;
}

const REQUEST_SECONDS = 30;
/** This also ends a kubectl that is left behind when this process is killed. */
const WATCH_SECONDS = 120;

/**
 * The cluster that a provider reaches, through kubectl. A `type` is what kubectl takes, such as
 * `appprojects.argoproj.io` or `secrets`. A call that fails throws a `ClusterError`.
 */
export class Cluster {
  /**
   * Runs `use` with the provider's cluster. No kubectl is left running afterwards, or after Ctrl-C, which ends the
   * process.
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
  private readonly running = new Set<ChildProcess>();

  private constructor(provider: ProviderSettings) {
    const access = accessOf(connectionOf(provider, process.env), process.env);
    // Credentials travel in a file, since every user of the machine can read a program's arguments.
    this.flags = access.flags ?? [`--kubeconfig=${writePrivateFile('kubeconfig', formatKubeconfig(access))}`];
    this.secrets = [access.user.token, access.user.password].filter(Boolean).map((secret) => String(secret).trim());
  }

  /** The object, or nothing if there is none. */
  public async get(type: string, namespace: string, name: string): Promise<LiveObject | undefined> {
    return (await this.getAll(namespace, [`${type}/${name}`]))[0];
  }

  /** Those that exist of some objects, each given as `type/name`. */
  public async getAll(namespace: string, references: string[]): Promise<LiveObject[]> {
    const answer = await this.request(['get', `--namespace=${namespace}`, '--ignore-not-found', '--', ...references]);
    return answer?.kind === 'List' ? answer.items : answer ? [answer] : [];
  }

  /** The objects that match a label selector. */
  public async list(type: string, namespace: string, selector = ''): Promise<LiveObject[]> {
    return (await this.request(['get', type, `--namespace=${namespace}`, `--selector=${selector}`]))?.items ?? [];
  }

  /** Applies a merge patch, and gives the result. The patch is an argument, so it must hold nothing secret. */
  public async patch(type: string, namespace: string, name: string, patch: object): Promise<LiveObject> {
    const flags = [
      `--namespace=${namespace}`,
      '--type=merge',
      '--field-manager=cdktf-argocd',
      `--patch=${JSON.stringify(patch)}`,
    ];
    return (await this.request(['patch', ...flags, '--', type, name]))!;
  }

  /**
   * Reports the objects of a type, or the one with this name, and then their changes. It ends by itself within minutes.
   */
  public async watch(
    type: string,
    namespace: string,
    name: string | undefined,
    report: (event: WatchEvent) => void,
  ): Promise<void> {
    const selector = name === undefined ? [] : [`--field-selector=metadata.name=${name}`];
    const args = ['get', type, `--namespace=${namespace}`, ...selector, '--watch', '--output-watch-events'];
    await this.kubectl(args, WATCH_SECONDS, async (stdout) => {
      for await (const line of createInterface({ input: stdout })) report(JSON.parse(line));
    });
  }

  private async request(args: string[]): Promise<LiveObject | undefined> {
    const output = await this.kubectl(args, REQUEST_SECONDS, text);
    return output.trim() ? JSON.parse(output) : undefined;
  }

  private async kubectl<T>(
    [verb, ...args]: string[],
    seconds: number,
    read: (stdout: Readable) => Promise<T>,
  ): Promise<T> {
    // A kuberc file could add flags of the user's own, such as another server.
    const env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('CDKTF_ARGOCD_'))),
      KUBERC: 'off',
    };
    const flags = [...this.flags, `--request-timeout=${seconds}s`, '--output=json'];
    const child = spawn('kubectl', [verb, ...flags, ...args], { env, stdio: ['ignore', 'pipe', 'pipe'] });
    this.running.add(child);
    // kubectl's own limit does not cover a credential plugin that hangs.
    const limit = setTimeout(() => stop(child), 2 * seconds * 1000).unref();
    try {
      const [[code], result, stderr] = await Promise.all([
        once(child, 'close'),
        read(child.stdout),
        text(child.stderr),
      ]);
      if (code !== 0) throw kubectlError(stderr, this.secrets);
      return result;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ENOENT') {
        throw new Error(
          'kubectl is not on PATH; install it where Terraform runs. To deploy without it, set waitOptions to ' +
            '{ failFast: false } on applications, and turn off validate and the wait of application sets',
        );
      }
      throw code === 'ERR_STREAM_PREMATURE_CLOSE' || error instanceof SyntaxError ? kubectlError('', []) : error;
    } finally {
      clearTimeout(limit);
      stop(child);
      this.running.delete(child);
    }
  }

  private close(): void {
    this.running.forEach(stop);
  }
}

/** The pipes are closed too, since a credential plugin may hold them open. */
function stop(child: ChildProcess): void {
  child.kill('SIGKILL');
  child.stdout?.destroy();
  child.stderr?.destroy();
}
