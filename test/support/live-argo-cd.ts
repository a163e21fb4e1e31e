// A real Argo CD beside a control plane, on loopback. There is no kubelet, so no Pod ever runs.
import { ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as net from 'node:net';
import * as path from 'node:path';
import { ControlPlane, freePorts } from './control-plane';
import { Kind, liveCrd, trim } from './crds';
import { argocdProgram } from './programs';
import { RepositoryServer } from './repository-server';
import { attempt, until } from './run';

/**
 * Runs a program until standard input closes, which the system does when this process ends in any way.
 * Then it kills its own process group, which has the program and all that the program started.
 */
const KEEPER = '"$@" </dev/null & read -r _; kill -9 0';

const KINDS: Kind[] = ['Application', 'AppProject', 'ApplicationSet'];
const PART_OF = { 'app.kubernetes.io/part-of': 'argocd' };

export interface LiveOptions {
  /** The data of the ConfigMap argocd-cm. */
  settings?: Record<string, string>;
  /** More variables for Argo CD's processes, such as ARGOCD_APPLICATION_NAMESPACES. */
  env?: Record<string, string>;
  /** As in `PlaneOptions`. */
  trimmed?: boolean;
  /** As in `PlaneOptions`. */
  rbac?: boolean;
  /** Puts Argo CD's namespace, CRDs and settings into an empty cluster, in the place of this class. */
  install?: (argo: LiveArgoCd) => Promise<unknown>;
}

async function isListening(port: number) {
  const socket = net.connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

export class LiveArgoCd {
  readonly plane = new ControlPlane();
  readonly repositories = new RepositoryServer();
  private readonly keepers: ChildProcess[] = [];
  private env!: NodeJS.ProcessEnv;
  private redis!: string;
  private repoServer!: string;
  private apiServer?: Promise<string>;

  async start({ settings, env, trimmed, rbac, install }: LiveOptions = {}) {
    const { plane } = this;
    await plane.start({ kinds: [], rbac, empty: Boolean(install) });
    await this.repositories.start(plane.folder, plane.env);
    if (install) {
      await install(this);
    } else {
      for (const kind of KINDS) await plane.installCrd(trimmed ? trim(liveCrd(kind)) : liveCrd(kind));
      await this.createSettings(settings);
    }
    this.env = { ...this.prepareEnvironment(), ...env };

    const [redis, repoServer, repoMetrics, controllerMetrics] = await freePorts(4);
    this.redis = `127.0.0.1:${redis}`;
    this.repoServer = `127.0.0.1:${repoServer}`;
    this.launch('kube-controller-manager', [
      '--kubeconfig',
      plane.kubeconfig,
      '--secure-port=0',
      '--leader-elect=false',
      '--controllers=garbagecollector,namespace,deployment,replicaset,statefulset,job',
    ]);
    this.launch('redis-server', ['--bind', '127.0.0.1', '--port', String(redis), '--save', '']);
    await this.listening('redis-server', redis);
    this.launch('argocd-repo-server', [
      '--address=127.0.0.1',
      `--port=${repoServer}`,
      '--metrics-address=127.0.0.1',
      `--metrics-port=${repoMetrics}`,
      `--redis=${this.redis}`,
      '--disable-tls',
      '--client-ca-path=',
      '--revision-cache-expiration=1s',
    ]);
    await this.listening('argocd-repo-server', repoServer);
    // In a new installation, the API server makes the default project and the key that the controllers need.
    if (install) await (this.apiServer = this.startApiServer());
    this.launch('argocd-applicationset-controller', [
      `--argocd-repo-server=${this.repoServer}`,
      '--repo-server-plaintext',
      '--metrics-addr=0',
      '--probe-addr=0',
      '--webhook-addr=127.0.0.1:0',
    ]);
    // Argo CD has no flag for the address of this controller's metrics, which it serves on every interface.
    this.launch('argocd-application-controller', [...this.clientFlags(), `--metrics-port=${controllerMetrics}`]);
    await this.listening('argocd-application-controller', controllerMetrics);
    return this;
  }

  async stop() {
    await Promise.all(
      this.keepers.splice(0).map((keeper) => {
        keeper.stdin!.end();
        return keeper.signalCode ?? once(keeper, 'exit');
      }),
    );
    this.repositories.stop();
    await this.plane.stop();
  }

  /** Like the application controller, it has no flag for the address of its metrics. */
  async startNotifications() {
    const [metrics] = await freePorts(1);
    this.launch('argocd-notifications', [
      `--argocd-repo-server=${this.repoServer}`,
      '--argocd-repo-server-plaintext',
      `--metrics-port=${metrics}`,
    ]);
    await this.listening('argocd-notifications', metrics);
  }

  /** Runs the `argocd` command line against Argo CD's API server, which starts at the first call. */
  async cli(args: string[], input?: string) {
    const server = await (this.apiServer ??= this.startApiServer());
    return attempt(argocdProgram()!, args, {
      env: { ...this.env, ARGOCD_SERVER: server, ARGOCD_OPTS: '--plaintext' },
      input,
    });
  }

  /** Calls Argo CD's API as `cli` does, without the cost of a process. With a body, the call is a POST. */
  async api(route: string, body?: object) {
    const server = await (this.apiServer ??= this.startApiServer());
    const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    const response = await fetch(`http://${server}/api/v1/${route}`, body && post);
    return { ok: response.ok, body: (await response.json()) as any };
  }

  /** Waits until a live object passes a test, and gives it. */
  async until(name: string, test: (object: any) => unknown, kind = 'Application', namespace?: string) {
    let object: any;
    return until(
      `${kind} ${name}`,
      async () => (object = await this.plane.get(name, kind, namespace)) && test(object) && object,
    ).catch((error) => {
      throw new Error(`${error.message} to pass ${test}; its status is ${JSON.stringify(object?.status)}`);
    });
  }

  /** Has Argo CD compare an application again, and gives it with that status. */
  async refresh(name: string, namespace?: string) {
    const annotation = 'argocd.argoproj.io/refresh';
    await this.plane.patch(
      name,
      { metadata: { annotations: { [annotation]: 'normal' } } },
      'Application',
      'argocd-server',
      namespace,
    );
    return this.until(name, ({ metadata }) => !metadata.annotations?.[annotation], 'Application', namespace);
  }

  /** What a process, such as `argocd-repo-server`, has logged. */
  log(name: string) {
    return fs.readFileSync(path.join(this.plane.folder, `${name}.log`), 'utf8');
  }

  private async createSettings(settings = {}) {
    const metadata = (name: string) => ({ name, namespace: 'argocd', labels: PART_OF });
    await this.plane.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: metadata('argocd-cm'), data: settings });
    await this.plane.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: metadata('argocd-rbac-cm') });
    const stringData = { 'server.secretkey': randomUUID() };
    await this.plane.create({ apiVersion: 'v1', kind: 'Secret', metadata: metadata('argocd-secret'), stringData });
    await this.plane.create({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'AppProject',
      metadata: { name: 'default', namespace: 'argocd' },
      spec: {
        sourceRepos: ['*'],
        destinations: [{ server: '*', namespace: '*' }],
        clusterResourceWhitelist: [{ group: '*', kind: '*' }],
      },
    });
  }

  /** Gives Argo CD, in the control plane's folder, what its container image and its Pods would. */
  private prepareEnvironment() {
    const folder = (name: string) =>
      fs.mkdirSync(path.join(this.plane.folder, name)) ?? path.join(this.plane.folder, name);
    const bin = folder('bin');
    fs.symlinkSync(argocdProgram()!, path.join(bin, 'argocd'));
    fs.writeFileSync(path.join(bin, 'git-verify-wrapper.sh'), '#!/bin/sh\n', { mode: 0o755 });

    const kubeconfig = JSON.parse(fs.readFileSync(this.plane.kubeconfig, 'utf8'));
    kubeconfig.contexts[0].context.namespace = 'argocd';
    const KUBECONFIG = path.join(this.plane.folder, 'argocd-kubeconfig');
    fs.writeFileSync(KUBECONFIG, JSON.stringify(kubeconfig), { mode: 0o600 });

    const proxy = { HTTP_PROXY: this.repositories.url, HTTPS_PROXY: this.repositories.url, NO_PROXY: '127.0.0.1' };
    return {
      ...this.plane.env,
      ...proxy,
      ...Object.fromEntries(Object.entries(proxy).map(([name, value]) => [name.toLowerCase(), value])),
      KUBECONFIG,
      PATH: [bin, this.plane.env.PATH].join(path.delimiter),
      TMPDIR: folder('tmp'),
      ARGOCD_FAKE_IN_CLUSTER: 'true',
      ARGOCD_GPG_ENABLED: 'false',
      ARGOCD_TLS_DATA_PATH: folder('tls'),
      ARGOCD_SSH_DATA_PATH: folder('ssh'),
      ARGOCD_PLUGINSOCKFILEPATH: folder('plugins'),
      ARGOCD_ASK_PASS_SOCK: path.join(this.plane.folder, 'askpass.sock'),
    };
  }

  private clientFlags() {
    return [`--redis=${this.redis}`, `--repo-server=${this.repoServer}`, '--repo-server-plaintext'];
  }

  private async startApiServer() {
    const [port, metrics] = await freePorts(2);
    this.launch('argocd-server', [
      ...this.clientFlags(),
      '--address=127.0.0.1',
      `--port=${port}`,
      '--metrics-address=127.0.0.1',
      `--metrics-port=${metrics}`,
      '--insecure',
      '--disable-auth',
    ]);
    await this.listening('argocd-server', metrics);
    return `127.0.0.1:${port}`;
  }

  private launch(name: string, args: string[]) {
    const log = fs.openSync(path.join(this.plane.folder, `${name}.log`), 'a');
    const program = name.startsWith('argocd-') ? 'argocd' : name;
    const env = { ...this.env, ARGOCD_BINARY_NAME: name };
    const options = { cwd: this.plane.folder, env, detached: true };
    this.keepers.push(
      spawn('sh', ['-c', KEEPER, 'keeper', program, ...args], { ...options, stdio: ['pipe', log, log] }),
    );
    fs.closeSync(log);
  }

  private listening(name: string, port: number) {
    return until(name, () => isListening(port)).catch((error) => {
      throw new Error(`${error.message}:\n${this.log(name).slice(-3000)}`);
    });
  }
}
