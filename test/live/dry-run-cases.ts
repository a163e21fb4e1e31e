// Changes to an application's resources. Each has the name of its application, its folder and its namespace.
import { configMap, deployment } from '../support/preview';

export interface Case {
  before?: object[];
  after: object[];
  /** The application's sync options. */
  options?: string[];
  spec?: object;
  /** The namespace does not exist. */
  isNew?: boolean;
  /** The finding, if the sync fails. */
  refusal?: RegExp;
  /** What is named as not checked. */
  note?: RegExp;
}

export const SECRET = { old: 'former-horse-battery', new: 'correct-horse-staple' };

const annotated = (resource: any, annotations: object) => ({
  ...resource,
  metadata: { ...resource.metadata, annotations },
});
const withOptions = (resource: object, options: string) =>
  annotated(resource, { 'argocd.argoproj.io/sync-options': options });
const hook = (resource: object) => annotated(resource, { 'argocd.argoproj.io/hook': 'PreSync' });

const web = deployment('web');
const reselected = deployment('web', 'web:1', { app: 'other' });
const withSpec = (resource: any, spec: object) => ({ ...resource, spec: { ...resource.spec, ...spec } });
const frozen = (value: string) => ({ ...configMap('frozen', { value }), immutable: true });
const service = (port: number, more = {}) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'web' },
  spec: { type: 'NodePort', ports: [{ port, ...more }] },
});
const job = (password: string) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name: 'migrate' },
  spec: {
    suspend: true,
    template: {
      spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a', env: [{ name: 'DB', value: password }] }] },
    },
  },
});
const pod = (priorityClassName?: string, password = '') => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'lone' },
  spec: { priorityClassName, containers: [{ name: 'a', image: 'a', args: [password] }] },
});
const binding = (role: string) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'RoleBinding',
  metadata: { name: 'web' },
  roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: role },
});
const definition = (group: string, type: string) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `widgets.${group}` },
  spec: {
    group,
    scope: 'Namespaced',
    names: { kind: 'Widget', plural: 'widgets' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', properties: { size: { type } } } },
      },
    ],
  },
});
const widget = (group: string, size: unknown, version = 'v1') =>
  annotated(
    { apiVersion: `${group}/${version}`, kind: 'Widget', metadata: { name: 'a' }, size },
    { 'argocd.argoproj.io/sync-wave': '1' },
  );
const guarded = (resource: any, verdict: string) => ({
  ...resource,
  metadata: { ...resource.metadata, labels: { webhook: 'guard', verdict } },
});
const secret = (password: string) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'db' },
  stringData: { password },
});
const claim = (storageClassName: string) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data' },
  spec: { storageClassName, accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
});
const notBase64 = { ...secret(''), stringData: undefined, data: { password: SECRET.new } };
const large = configMap('large', { text: 'a'.repeat(300_000) });
const SERVER_SIDE = ['ServerSideApply=true'];
const IMMUTABLE = /Deployment [\w-]+\/web: spec\.selector: Invalid value: field is immutable; keep the field/;

export const CASES: Record<string, Case> = {
  sound: { before: [web, service(80)], after: [deployment('web', 'web:2'), service(81), configMap('new')] },
  immutable: { before: [web], after: [configMap('a'), reselected, configMap('b')], refusal: IMMUTABLE },
  'immutable-server-side': { before: [web], after: [reselected], options: SERVER_SIDE, refusal: IMMUTABLE },
  'label-removed': { before: [deployment('web', 'web:1', { app: 'web', a: 'b' })], after: [web], refusal: IMMUTABLE },
  job: {
    before: [job(SECRET.old)],
    after: [job(SECRET.new)],
    refusal: /spec\.template: Invalid value: field is immutable/,
  },
  pod: {
    before: [pod(undefined, SECRET.old)],
    after: [pod(undefined, SECRET.new)],
    refusal: /pod updates may not change/,
  },
  volume: {
    before: [claim('slow')],
    after: [claim('fast')],
    refusal: /spec is immutable .*; keep the field as it is$/,
  },
  'immutable-secret': {
    before: [{ ...secret(SECRET.old), immutable: true }],
    after: [{ ...secret(SECRET.new), immutable: true }],
    refusal: /data: Forbidden: field is immutable/,
  },
  'not-base64': { before: [secret(SECRET.old)], after: [notBase64], refusal: /Secret not-base64\/db: illegal base64/ },
  'not-base64-server-side': { after: [notBase64], options: SERVER_SIDE, refusal: /db: illegal base64/ },
  'generated-name': {
    after: [{ ...configMap(''), metadata: { generateName: 'a-' } }],
    refusal: /generate name|may not be empty/,
  },
  invalid: { after: [service(70_000)], refusal: /spec\.ports\[0\]\.port: Invalid value: must be between 1 and 65535/ },
  'wrong-type': {
    before: [web],
    after: [withSpec(web, { replicas: 'two' })],
    refusal: /cannot unmarshal string .*spec\.replicas/,
  },
  'unknown-field': { after: [withSpec(web, { replica: 1 })] },
  'unknown-server-side': {
    after: [withSpec(web, { replica: 1 })],
    options: SERVER_SIDE,
    refusal: /\.spec\.replica: field not declared/,
  },
  large: { after: [large], refusal: /Too long.*ServerSideApply=true/ },
  'large-server-side': { after: [withOptions(large, 'ServerSideApply=true')] },
  'to-server-side': { before: [web], after: [withOptions(deployment('web', 'web:2'), 'ServerSideApply=true')] },
  'removed-api': {
    after: [{ ...web, apiVersion: 'extensions/v1beta1' }],
    refusal: /no Deployment in the API "extensions\/v1beta1"; use apps\/v1/,
  },

  webhook: {
    before: [guarded(web, 'allow')],
    after: [guarded(web, 'deny')],
    refusal: /webhook "guard.example.com" denied the request: no team owns it/,
  },
  'webhook-secret': {
    before: [guarded(secret(SECRET.old), 'allow'), guarded(configMap('copy', { db: SECRET.old }), 'allow')],
    after: [guarded(secret(SECRET.new), 'quote'), guarded(configMap('copy', { db: SECRET.new }), 'quote')],
    refusal: /Secret webhook-secret\/db: .*denied the request \(the rest/,
  },
  policy: {
    after: [configMap('a', {}, { labels: { policy: 'deny' } })],
    refusal: /Policy 'deny' .* denied request: it has no owner/,
  },
  'webhook-tracking': { after: [guarded(web, 'tracked')] },

  replace: { before: [web], after: [deployment('web', 'web:2'), large], options: ['Replace=true'] },
  'replace-immutable': { before: [web], after: [reselected], options: ['Replace=true'], refusal: IMMUTABLE },
  'force-replace': { before: [web], after: [withOptions(reselected, 'Force=true,Replace=true')] },
  'force-invalid': {
    before: [service(80)],
    after: [withOptions(service(70_000), 'Force=true,Replace=true')],
    refusal: /between 1 and/,
  },
  force: { before: [web], after: [withOptions(reselected, 'Force=true')] },
  'force-server-side': {
    before: [web],
    after: [withOptions(reselected, 'Force=true')],
    options: SERVER_SIDE,
    refusal: IMMUTABLE,
  },
  'force-on-live': { before: [withOptions(web, 'Force=true')], after: [reselected] },
  'force-on-application': {
    before: [web],
    after: [reselected],
    options: ['Force=true', 'Replace=true'],
    refusal: IMMUTABLE,
  },
  'port-set-free': {
    before: [service(80, { nodePort: 30080 })],
    after: [withOptions(service(81, { nodePort: 30080 }), 'Force=true,Replace=true')],
    note: /may first delete what is in the way/,
  },
  'role-changed': { before: [binding('view')], after: [binding('edit')] },
  'role-server-side': {
    before: [binding('view')],
    after: [binding('edit')],
    options: SERVER_SIDE,
    refusal: /cannot change roleRef|immutable/,
  },
  'ignored-field': {
    before: [frozen('a')],
    after: [frozen('b')],
    options: ['RespectIgnoreDifferences=true'],
    spec: { ignoreDifferences: [{ kind: 'ConfigMap', jsonPointers: ['/data/value'] }] },
  },
  'ignored-by-jq': {
    before: [frozen('a')],
    after: [frozen('b')],
    options: ['RespectIgnoreDifferences=true'],
    spec: { ignoreDifferences: [{ kind: 'ConfigMap', jqPathExpressions: ['.data'] }] },
    note: /RespectIgnoreDifferences may keep/,
  },

  hooks: {
    before: [hook(frozen('a'))],
    after: [
      hook(frozen('b')),
      hook({ ...configMap(''), metadata: { generateName: 'once-' } }),
      annotated(service(70_000), { 'helm.sh/hook': 'test' }),
      annotated(withSpec(web, { replicas: -1 }), { 'argocd.argoproj.io/hook': 'Skip' }),
    ],
  },
  'invalid-hook': { after: [hook(configMap('a', { 'a b': 'c' }))], refusal: /data\[a b\]: Invalid value/ },

  'created-namespace': {
    after: [web, service(80)],
    isNew: true,
    options: ['CreateNamespace=true'],
    note: /does not exist yet/,
  },
  'own-namespace': {
    after: [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'own-namespace' } }, web],
    isNew: true,
    note: /does not exist yet/,
  },
  'new-and-invalid': {
    after: [web, service(70_000)],
    isNew: true,
    options: ['CreateNamespace=true'],
    refusal: /between 1 and/,
    note: /does not exist yet/,
  },
  'no-namespace': { after: [web], isNew: true, refusal: /^warning.*there is no namespace "no-namespace"/ },

  'new-crd': { after: [definition('a.example.com', 'integer'), widget('a.example.com', 1)], note: /brings the CRD/ },
  'changed-crd': {
    before: [definition('b.example.com', 'integer')],
    after: [definition('b.example.com', 'string'), widget('b.example.com', 'large')],
    note: /may alter the CRD/,
  },
  'same-crd': {
    before: [definition('c.example.com', 'integer')],
    after: [definition('c.example.com', 'integer'), widget('c.example.com', 'large')],
    refusal: /size in body must be of type integer/,
  },
  'no-crd': { after: [widget('d.example.com', 1)], refusal: /^warning.*no Widget in the API.*install its CRD/ },
  'new-priority': {
    after: [
      { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'urgent' }, value: 1 },
      annotated(pod('urgent'), { 'argocd.argoproj.io/sync-wave': '1' }),
    ],
    note: /may create what is missing/,
  },
  'no-priority': { after: [pod('absent')], refusal: /^warning.*no PriorityClass with name absent/ },
};
