// Plays the part of Argo CD that writes to projects and to the Secrets of clusters.
import { urlOf } from './control-plane';
import { PollingController } from './polling-controller';

const FINALIZER = 'resources-finalizer.argocd.argoproj.io';

/**
 * Removes the finalizer of a deleted project once no application uses it. Needs the CRDs of Application and AppProject.
 */
export class ProjectController extends PollingController {
  /** For each project that it has seen being deleted, the applications that used it at that moment. */
  readonly usersAtDeletion = new Map<string, string[]>();

  /**
   * Issues a token for a role as Argo CD's API server does: in the spec and in the status, with a rewrite of the whole
   * object.
   */
  async issueToken(name: string, roleName: string, id: string) {
    const project = await this.plane.get(name, 'AppProject');
    const role = project.spec.roles.find((candidate: any) => candidate.name === roleName);
    role.jwtTokens = [{ iat: 1_700_000_000, id }, ...(role.jwtTokens ?? [])];
    project.status = { jwtTokensByRole: { ...project.status?.jwtTokensByRole, [roleName]: { items: role.jwtTokens } } };
    for (const window of project.spec.syncWindows ?? []) window.timeZone ??= 'UTC';
    await this.plane.request('PUT', `${urlOf('AppProject', name)}?fieldManager=argocd-server`, project);
  }

  /**
   * Labels and refreshes a cluster. Argo CD then writes all of the Secret from its Go structs, which are spelled out
   * here.
   */
  async labelCluster(name: string) {
    const secret = await this.plane.get(name, 'Secret');
    const read = JSON.parse(Buffer.from(secret.data.config, 'base64').toString());
    const pick = (from: any, keys: string) =>
      from &&
      Object.fromEntries(
        keys
          .split(' ')
          .filter((key) => from[key])
          .map((key) => [key, from[key]]),
      );
    const config = JSON.stringify({
      ...pick(read, 'username password bearerToken'),
      tlsClientConfig: {
        insecure: false,
        ...pick(read.tlsClientConfig, 'insecure serverName certData keyData caData'),
      },
      awsAuthConfig: pick(read.awsAuthConfig, 'clusterName roleARN profile'),
      execProviderConfig: pick(
        read.execProviderConfig,
        'command args env apiVersion installHint provideClusterInfo config',
      ),
      ...pick(read, 'disableCompression proxyUrl'),
    })
      .replaceAll('<', '\\u003c')
      .replaceAll('>', '\\u003e')
      .replaceAll('&', '\\u0026');

    const { metadata } = secret;
    metadata.labels['argocd.argoproj.io/kubernetes-version'] = 'v1.34.3';
    metadata.annotations = {
      ...metadata.annotations,
      'managed-by': 'argocd.argoproj.io',
      'argocd.argoproj.io/refresh': '2025-01-01T00:00:00Z',
    };
    secret.data.config = Buffer.from(config).toString('base64');
    await this.plane.request('PUT', `${urlOf('Secret', name)}?fieldManager=argocd-application-controller`, secret);
  }

  protected async pass() {
    for (const {
      metadata: { name, deletionTimestamp, finalizers = [] },
    } of await this.list('AppProject')) {
      if (!deletionTimestamp || !finalizers.includes(FINALIZER)) continue;
      const users = (await this.list('Application'))
        .filter(({ spec }) => spec.project === name)
        .map(({ metadata }) => metadata.name);
      if (!this.usersAtDeletion.has(name)) this.usersAtDeletion.set(name, users);
      const patch = { metadata: { finalizers: finalizers.filter((other: string) => other !== FINALIZER) } };
      if (users.length === 0) await this.plane.patch(name, patch, 'AppProject', 'argocd-application-controller');
    }
  }
}
