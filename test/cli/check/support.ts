// Objects for `check`, and its result in short.
import { application, LOCAL_URL, PreviewFolder } from '../../support/preview';

export const CLUSTER_ROLE = {
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  metadata: { name: 'reader' },
};

export const widgets = (scope: string) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'widgets.example.com' },
  spec: {
    group: 'example.com',
    names: { kind: 'Widget', plural: 'widgets' },
    scope,
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
});

/** By default it permits every namespaced kind in the namespace `shop`. */
export const project = (name: string, spec: object = {}, metadata: object = {}) => ({
  ...application(name, {}, {}, metadata),
  kind: 'AppProject',
  spec: { sourceRepos: ['*'], destinations: [{ server: '*', namespace: 'shop' }], ...spec },
});

/** `repository` is the folder for LOCAL_URL. `found` has the level, rule and name of each finding. */
export async function findingsOf(preview: PreviewFolder, args: string[], repository?: string) {
  const folders = repository ? ['--repo', `${LOCAL_URL}=${repository}`] : [];
  const { code, output, json } = await preview.run([...args, '--format=json', ...folders]);
  const report = json();
  const found: string[] = report.findings.map(({ level, ruleId, name }: any) => `${level} ${ruleId} ${name}`);
  return { code, output, found, ...report };
}
