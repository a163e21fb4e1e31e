// Lets a real Argo CD try to sync one small application, for the tests of the rules about projects and Secrets.
import { LiveArgoCd } from '../support/live-argo-cd';

export const LOCAL = 'https://kubernetes.default.svc';
export const SYNCED = 'synced';

/**
 * A ConfigMap that is named after its application, so that many applications can share one folder and one namespace.
 */
export const FILES = {
  'web/main.jsonnet': "function(name) { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: name } }",
};

export const sourceOf = (repoURL: string, targetRevision = 'main') => ({
  repoURL,
  targetRevision,
  path: 'web',
  directory: { jsonnet: { tlas: [{ name: 'name', value: '$ARGOCD_APP_NAME' }] } },
});

export const objectOf = (kind: string, name: string, spec: object) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind,
  metadata: { name, namespace: 'argocd' },
  spec,
});

/** Creates an application and starts a sync by hand. It gives `SYNCED`, or what Argo CD says against it. */
export async function trySync(argo: LiveArgoCd, name: string, spec: any) {
  const defaults = { project: 'default', destination: { server: LOCAL, namespace: 'default' } };
  await argo.plane.create(objectOf('Application', name, { ...defaults, ...spec }));
  const errorsOf = ({ status }: any) => (status?.conditions ?? []).filter(({ type }: any) => type.endsWith('Error'));
  const compared = await argo.until(name, (app) => app.status?.sync?.status);
  if (errorsOf(compared).length) {
    return errorsOf(compared)
      .map(({ message }: any) => message)
      .join('\n') as string;
  }

  const syncOptions = ['Validate=false', ...(spec.syncPolicy?.syncOptions ?? [])];
  await argo.plane.patch(name, { operation: { initiatedBy: { username: 'test' }, sync: { syncOptions } } });
  const {
    status: {
      operationState: { phase, message, syncResult },
    },
  } = await argo.until(
    name,
    ({ status: { operationState: state } }) => state && (state.finishedAt || /sync window/.test(state.message)),
  );
  return phase === 'Succeeded'
    ? SYNCED
    : [message, ...(syncResult?.resources ?? []).map((resource: any) => resource.message)].join('\n');
}
