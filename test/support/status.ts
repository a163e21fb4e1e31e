// Live objects as Argo CD and Kubernetes leave them, for a control plane that has no controller.
import { ControlPlane, urlOf } from './control-plane';

/** An application after a sync. It has one Deployment, with the application's name as its name and its namespace. */
export function withStatus(application: any, health = 'Healthy') {
  const { source, destination } = application.spec;
  const { name } = application.metadata;
  const revision = source.targetRevision;
  const [startedAt, finishedAt] = ['2026-01-01T00:00:00Z', '2026-01-01T00:00:01Z'];
  const resources = [{ group: 'apps', version: 'v1', kind: 'Deployment', namespace: name, name, status: 'Synced' }];
  const status = {
    sync: { status: 'Synced', revision, comparedTo: { source, destination } },
    health: { status: health },
    resources,
    operationState: {
      operation: { sync: { revision } },
      phase: 'Succeeded',
      startedAt,
      finishedAt,
      syncResult: { revision, source, resources },
    },
  };
  return { ...application, status };
}

/** Creates that Deployment, past its progress deadline. The namespace must exist. */
export async function deployment(plane: ControlPlane, name: string) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'web' }] } };
  const spec = { selector: { matchLabels: labels }, template };
  await plane.create({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name, namespace: name }, spec });
  const conditions = [
    { type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded', message: 'timed out' },
  ];
  const url = `${urlOf('Deployment', name, name)}/status`;
  await plane.request('PATCH', url, { status: { conditions } }, 'application/merge-patch+json');
}
