// A throwaway etcd and kube-apiserver on loopback. It runs no controller, neither Kubernetes' nor Argo CD's.
import { ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { IncomingMessage } from 'node:http';
import * as https from 'node:https';
import * as net from 'node:net';
import * as os from 'node:os';
import * as path from 'node:path';
import { text } from 'node:stream/consumers';
import { crd, Kind, trim } from './crds';
import { isolatedEnv } from './programs';
import { run, until } from './run';

/**
 * Runs both servers until its standard input closes, which the system does when this process ends in any way, even by
 * SIGKILL. Then it stops them and removes the folder.
 *
 * With WatchList, a new watch waits until its cache has etcd's latest revision. conda-forge's etcd cannot be asked for
 * that, so the watch is refused if the last write went to another kind, such as the API server's own lease.
 */
const KEEPER = `
  trap '' INT TERM HUP
  cd "$1"
  etcd --data-dir etcd --listen-client-urls "$2" --advertise-client-urls "$2" --listen-peer-urls "$3" \\
    --initial-advertise-peer-urls "$3" --initial-cluster "default=$3" >etcd.log 2>&1 &
  etcd=$!
  kube-apiserver --etcd-servers "$2" --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port "$4" --cert-dir certs \\
    --service-account-key-file key.pem --service-account-signing-key-file key.pem --service-account-issuer https://127.0.0.1 \\
    --token-auth-file tokens.csv --endpoint-reconciler-type none --disable-admission-plugins ServiceAccount \\
    --service-cluster-ip-range 10.0.0.0/24 --enable-priority-and-fairness=false --authorization-mode "$5" \\
    --audit-policy-file audit-policy.json --audit-log-path audit.log --feature-gates WatchList=false >apiserver.log 2>&1 &
  api=$!
  read -r _
  kill -9 $api $etcd
  wait
  rm -rf "$1"
`;

/** The API server logs each request of the user `guest`, and no other. */
const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['ResponseStarted', 'ResponseComplete'],
  rules: [{ level: 'Metadata', users: ['guest'] }],
};

export interface PlaneOptions {
  /** The CRDs to install. The Kubernetes provider reads all of them for every resource, so fewer is faster. */
  kinds?: Kind[];
  /** The version of Argo CD whose CRDs these are. */
  version?: string;
  /**
   * Trim the CRDs, which makes the Kubernetes provider several times as fast. Not for tests of what it reads from
   * `status`.
   */
  trimmed?: boolean;
  /** Check rights. `token` has all of them, and `guestToken` only those that a test gives to the user `guest`. */
  rbac?: boolean;
  /** Leave out even the namespace `argocd`. */
  empty?: boolean;
}

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as net.AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

const GROUPS: Record<string, string> = {
  Secret: '/api/v1',
  ConfigMap: '/api/v1',
  Service: '/api/v1',
  Deployment: '/apis/apps/v1',
  Job: '/apis/batch/v1',
  Role: '/apis/rbac.authorization.k8s.io/v1',
  RoleBinding: '/apis/rbac.authorization.k8s.io/v1',
};

/** The URL of an object or, without a name, of its collection. */
export function urlOf(kind: string, name = '', namespace = 'argocd') {
  const group = GROUPS[kind] ?? '/apis/argoproj.io/v1alpha1';
  return `${group}${namespace && `/namespaces/${namespace}`}/${kind.toLowerCase()}s${name && `/${name}`}`;
}

export class ControlPlane {
  token: string = randomUUID();
  readonly guestToken = randomUUID();
  folder!: string;
  env!: NodeJS.ProcessEnv;
  server!: string;
  caFile!: string;
  protected keeper?: ChildProcess;
  private agent?: https.Agent;

  get kubeconfig() {
    return this.env.KUBECONFIG!;
  }

  async start({ kinds = ['Application'], version, trimmed, rbac, empty }: PlaneOptions = {}) {
    await this.startServers(rbac);
    if (!empty) await this.addNamespace('argocd');
    for (const kind of kinds) await this.installCrd(trimmed ? trim(crd(kind, version)) : crd(kind, version));
    return this;
  }

  protected async startServers(rbac?: boolean) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-'));
    const [client, peer, secure] = await freePorts(3);
    this.server = `https://127.0.0.1:${secure}`;
    this.caFile = path.join(folder, 'certs/apiserver.crt');
    this.useFolder(folder);

    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    this.write('key.pem', privateKey.export({ type: 'sec1', format: 'pem' }) as string);
    this.write('tokens.csv', `${this.token},test,test,system:masters\n${this.guestToken},guest,guest\n`);
    this.write('audit-policy.json', JSON.stringify(AUDIT_POLICY));
    const args = [folder, `http://127.0.0.1:${client}`, `http://127.0.0.1:${peer}`, String(secure)];
    this.keeper = spawn('sh', ['-c', KEEPER, 'keeper', ...args, rbac ? 'RBAC' : 'AlwaysAllow'], {
      env: this.env,
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });

    await this.connect().catch((error) => {
      throw new Error(`${error.message}:\n${fs.readFileSync(path.join(folder, 'apiserver.log'), 'utf8').slice(-3000)}`);
    });
  }

  /** Makes a folder the home of the programs that a test runs, with a kubeconfig for the API server. */
  protected useFolder(folder: string) {
    this.folder = folder;
    this.env = isolatedEnv(folder);
    const kubeconfig = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster: { server: this.server, 'certificate-authority': this.caFile } }],
      users: [{ name: 'test', user: { token: this.token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
      'current-context': 'test',
    };
    this.write('kubeconfig', JSON.stringify(kubeconfig));
  }

  private write(name: string, content: string) {
    fs.writeFileSync(path.join(this.folder, name), content, { mode: 0o600 });
  }

  /** Waits until the API server has written its certificate and is ready. */
  protected connect() {
    return until('the API server', () => {
      this.agent = fs.existsSync(this.caFile)
        ? new https.Agent({ ca: fs.readFileSync(this.caFile), keepAlive: true })
        : undefined;
      return this.agent && this.request('GET', '/readyz').catch(() => undefined);
    });
  }

  async stop() {
    this.agent?.destroy();
    if (this.keeper?.exitCode !== null) return;
    this.keeper.stdin!.end();
    await once(this.keeper, 'exit');
  }

  async installCrd(definition: any) {
    const { kind } = definition.spec.names;
    const url = `${CRDS}/${definition.metadata.name}`;
    await this.request('PATCH', `${url}?fieldManager=test&force=true`, definition, 'application/apply-patch+yaml');
    const served = async () => (await this.find('/apis/argoproj.io/v1alpha1'))?.resources ?? [];
    await until(`the ${kind} CRD`, async () => (await served()).some((entry: any) => entry.kind === kind));
  }

  async addNamespace(name: string) {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name } };
    await this.request(
      'PATCH',
      `/api/v1/namespaces/${name}?fieldManager=test`,
      namespace,
      'application/apply-patch+yaml',
    );
  }

  async open(method: string, url: string, body?: unknown, type = 'application/json') {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': type };
    const request = https.request(this.server + url, { method, agent: this.agent, headers });
    const [response] = await once(request.end(body === undefined ? undefined : JSON.stringify(body)), 'response');
    return response as IncomingMessage;
  }

  async request(method: string, url: string, body?: unknown, type?: string) {
    const response = await this.open(method, url, body, type);
    const answer = await text(response);
    if (response.statusCode! >= 300) throw new ApiError(response.statusCode!, `${method} ${url}: ${answer}`);
    return response.headers['content-type']?.includes('json') ? JSON.parse(answer) : answer;
  }

  protected find(url: string) {
    return this.request('GET', url).catch((error) => (error.status === 404 ? undefined : Promise.reject(error)));
  }

  /** The live object, or undefined. */
  get(name: string, kind = 'Application', namespace?: string) {
    return this.find(urlOf(kind, name, namespace));
  }

  /** Creates an object as Argo CD's UI does. */
  create(object: any, manager = 'argocd-server') {
    return this.request('POST', `${urlOf(object.kind, '', object.metadata.namespace)}?fieldManager=${manager}`, object);
  }

  /** Creates an object, or sets its fields, by server-side apply. */
  apply(object: any, manager = 'test') {
    const url = urlOf(object.kind, object.metadata.name, object.metadata.namespace);
    return this.request('PATCH', `${url}?fieldManager=${manager}&force=true`, object, 'application/apply-patch+yaml');
  }

  /** Asks for an object's deletion, and does not wait for its finalizers. */
  delete(name: string, kind = 'Application', namespace?: string) {
    return this.request('DELETE', urlOf(kind, name, namespace));
  }

  /** Edits an object with a merge patch, or with a JSON patch if `patch` is a list. */
  patch(name: string, patch: unknown, kind = 'Application', manager = 'argocd-server', namespace?: string) {
    const type = Array.isArray(patch) ? 'application/json-patch+json' : 'application/merge-patch+json';
    return this.request('PATCH', `${urlOf(kind, name, namespace)}?fieldManager=${manager}`, patch, type);
  }

  /** Writes a kubeconfig for the user `guest`, and gives its path. */
  guestKubeconfig() {
    this.write('guest-kubeconfig', fs.readFileSync(this.kubeconfig, 'utf8').replace(this.token, this.guestToken));
    return path.join(this.folder, 'guest-kubeconfig');
  }

  /** Each request that the user `guest` has made so far, from the API server's audit log. */
  guestRequests(): { verb: string; requestURI: string }[] {
    const lines = fs.readFileSync(path.join(this.folder, 'audit.log'), 'utf8').split('\n');
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  kubectl(args: string[], input?: string) {
    return run('kubectl', args, { env: this.env, input });
  }
}
