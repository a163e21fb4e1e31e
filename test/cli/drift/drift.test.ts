import { findDrift } from '../../../src/cli/drift/drift';
import { describeField } from '../../../src/cli/drift/wording';
import { retryHash } from '../../../src/terraform/workarounds/retry-hash';
import { parsePointer, withValue } from '../../../src/values/pointer';
import { unknown } from '../../../src/values/unknown';

const CASCADE = 'resources-finalizer.argocd.argoproj.io';
const CHART = { repoURL: 'https://charts.example.com', chart: 'web', targetRevision: '1.0.0' };
const object = (kind: string, rest: object, metadata = {}): any => ({
  apiVersion: kind === 'Secret' ? 'v1' : 'argoproj.io/v1alpha1',
  kind,
  metadata: { name: 'web', namespace: 'argocd', ...metadata },
  ...rest,
});
const app = (spec: object = {}, metadata = {}) =>
  object('Application', { spec: { project: 'default', destination: { namespace: 'web' }, ...spec } }, metadata);
const WEB = app({ source: CHART, syncPolicy: { automated: {} } }, { labels: { team: 'a' }, finalizers: [CASCADE] });
const SEVERAL = app({ sources: [CHART, { ...CHART, chart: 'db' }] });

/** The manifest with a value at each pointer. */
const set = (manifest: any, values: Record<string, any>): any =>
  Object.entries(values).reduce((result, [at, value]) => withValue(result, parsePointer(at)!, value), manifest);

/** The live object after a manager has written these values. */
function edit(manifest: any, values: Record<string, any>, manager = 'argocd-server') {
  const owned = Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([at, value]) => {
      const keys = parsePointer(at)!;
      const list = keys.findIndex((key) => /^(\d+|-)$/.test(key));
      const path = (list < 0 ? keys : keys.slice(0, list)).map((key) => `f:${key}`);
      return keys[1] === 'finalizers' ? [...path, `v:"${value}"`] : path;
    });
  const fieldsV1 = owned.reduce((result, path) => withValue(result, path, {}), {});
  return set(set(manifest, values), { '/metadata/managedFields/-': { manager, fieldsV1 } });
}

const on = (type: string | undefined, manifest: any, more = {}, ignoreChanges: string[] = []): any => ({
  manifest,
  origin: 'test',
  resource: type && { stack: 'test', address: `${type}.web`, ignoreChanges: ignoreChanges.map(parsePointer) },
  ...more,
});
const drift = (manifest: any, live: any) => findDrift(on('kubernetes_manifest', manifest), live);
const lines = (manifest: any, live: any) => drift(manifest, live).fields.map(describeField);

test('a changed field has both values and its manager', () => {
  const { fields, before, after } = drift(WEB, edit(WEB, { '/spec/source/targetRevision': '2.0.0' }));
  expect(fields.map(describeField)).toEqual([
    'spec.source.targetRevision: "2.0.0" in the cluster, "1.0.0" in the code (by argocd-server; a deploy reverts it)',
  ]);
  expect([before, after]).toEqual([set(WEB, { '/spec/source/targetRevision': '2.0.0' }), WEB]);
});

test('a parameter or a role that is added by hand is named, wherever it is in its list', () => {
  const parameters = [{ name: 'replicaCount', value: '3' }];
  const live = edit(WEB, { '/spec/source/helm/parameters': parameters });
  expect(lines(WEB, live)).toEqual([
    'spec.source.helm.parameters[0] ("replicaCount"): {"name":"replicaCount","value":"3"} in the cluster, not in the code (by argocd-server; a deploy leaves it)',
  ]);
  expect(drift(WEB, live).after).toEqual(set(WEB, { '/spec/source/helm/parameters': parameters }));

  const project = object('AppProject', { spec: { roles: [{ name: 'dev' }] } });
  const { fields, after } = drift(project, edit(project, { '/spec/roles': [{ name: 'ops' }, { name: 'dev' }] }));
  expect(fields).toMatchObject([{ field: 'spec.roles[0]', item: 'ops', change: 'added', onDeploy: 'reverted' }]);
  expect(after).toEqual(project);
});

test('Helm values are compared key by key, with their types', () => {
  const values = (text: string) => ({ '/spec/source/helm/values': text });
  const declared = set(WEB, values('replicas: 1\nimage:\n  tag: "1"\n'));
  expect(lines(declared, edit(WEB, values('{"image": {"tag": "1"}, "replicas": 1}')))).toEqual([]);
  expect(drift(declared, edit(WEB, values('replicas: 1\nimage: {tag: 1}\nlimits: {}'))).fields).toMatchObject([
    { field: 'spec.source.helm.values.image.tag', declared: '1', live: 1, managers: ['argocd-server'] },
    { field: 'spec.source.helm.values.limits', change: 'added', live: {}, onDeploy: 'reverted' },
  ]);
});

test('another order of a list is a change, but for finalizers', () => {
  const declared = set(WEB, { '/spec/source/helm/valueFiles': ['a', 'b'], '/metadata/finalizers/-': 'example.com/x' });
  const live = set(WEB, {
    '/spec/source/helm/valueFiles': ['b', 'a'],
    '/metadata/finalizers': ['example.com/x', CASCADE],
  });
  expect(drift(declared, live).fields.map(({ field }) => field)).toEqual([
    'spec.source.helm.valueFiles[0]',
    'spec.source.helm.valueFiles[1]',
  ]);
});

describe('is no change:', () => {
  const role = { name: 'dev', policies: ['p,proj:web:dev,applications,get,web/*,allow'] };
  const generators = [{ list: { elements: [{ a: 'b' }, { a: 'c' }] } }];
  const cluster = object(
    'Secret',
    { stringData: { name: 'prod' } },
    { labels: { 'argocd.argoproj.io/secret-type': 'cluster' } },
  );
  test.each<[string, any, Record<string, any>]>([
    [
      "Argo CD's own writes",
      WEB,
      {
        '/status': { sync: { status: 'Synced' } },
        '/operation': { sync: {} },
        '/metadata/annotations': { 'argocd.argoproj.io/refresh': 'normal', 'notified.notifications.argoproj.io': '{}' },
        '/metadata/finalizers/-': 'post-delete-finalizer.argocd.argoproj.io',
      },
    ],
    ['a dropped zero value', set(WEB, { '/spec/source/helm': { skipCrds: false } }), { '/spec/source': CHART }],
    ['the default project', set(WEB, { '/spec/project': undefined }), { '/spec/project': 'default' }],
    [
      'a workaround',
      WEB,
      {
        '/spec/syncPolicy/automated/prune': false,
        '/spec/source/name': 'tf-0123456789abcdef',
        '/metadata/annotations': { 'cdktf-argocd/hash-0123': 'applied' },
      },
    ],
    [
      "a role's tokens and the spacing of its policies",
      object('AppProject', { spec: { roles: [role] } }),
      {
        '/spec/roles/0/jwtTokens': [{ iat: 1 }],
        '/spec/roles/0/policies/0': 'p, proj:web:dev, applications, get, web/*, allow',
      },
    ],
    [
      'a set that Argo CD has written back',
      object('ApplicationSet', { spec: { generators, strategy: { deletionOrder: 'Reverse' } } }),
      {
        '/spec/generators/0/list/template': { metadata: {}, spec: { destination: {}, project: '' } },
        '/spec/generators/-': { list: { elements: [] } },
        '/metadata/finalizers': [CASCADE],
      },
    ],
    [
      "a cluster's Secret as the API server has it",
      cluster,
      {
        '/stringData': undefined,
        '/data': { name: btoa('prod') },
        '/type': 'Opaque',
        '/metadata/annotations': { 'managed-by': 'argocd.argoproj.io' },
      },
    ],
  ])('%s', (_, declared, written) => {
    const { fields, before, after } = drift(declared, edit(declared, written));
    expect(fields).toEqual([]);
    expect(after).toEqual(before);
  });

  test.each(['app.kubernetes.io', 'argocd.argoproj.io'])("a parent's tracking label of %s", (prefix) => {
    const live = edit(WEB, { [`/metadata/labels/${prefix}~1instance`]: 'root' }, 'argocd-controller');
    expect(findDrift(on(undefined, WEB), live)).toMatchObject({ fields: [], before: WEB });
  });

  test('a field in ignoreChanges, which keeps its live value', () => {
    const live = edit(WEB, { '/spec/source/targetRevision': '2.0.0', '/spec/project': 'other' });
    const { fields, after } = findDrift(on('kubernetes_manifest', WEB, {}, ['/spec/source/targetRevision']), live);
    expect(fields.map(({ field }) => field)).toEqual(['spec.project']);
    expect(after).toEqual(set(WEB, { '/spec/source/targetRevision': '2.0.0' }));
  });
});

test('what is not known until apply is named, and what is known of it is still compared', () => {
  const declared = set(WEB, {
    '/spec/source/targetRevision': `1.${unknown('var.minor')}`,
    '/spec/source/helm': { values: `tag: ${unknown('var.tag')}\nreplicas: 1\n`, valueFiles: [unknown('var.files')] },
    '/metadata/labels': { team: 'a', [unknown('var.labels')]: unknown() },
  });
  const live = set(WEB, {
    '/spec/source/helm': { values: 'tag: x\nreplicas: 1\n', valueFiles: ['a', 'b'] },
    '/metadata/labels/tier': 'front',
  });
  expect(drift(declared, live)).toMatchObject({
    fields: [],
    unknown: [
      'metadata.labels',
      'spec.source.targetRevision',
      'spec.source.helm.values.tag',
      'spec.source.helm.valueFiles',
    ],
  });
  const edited = set(live, { '/spec/source/targetRevision': '2.0', '/spec/source/helm/values': 'replicas: 2' });
  expect(drift(declared, edited).fields.map(({ field }) => field)).toEqual([
    'spec.source.targetRevision',
    'spec.source.helm.values.replicas',
  ]);
});

test('a field that is not known until apply differs once someone else has taken it from Terraform', () => {
  const declared = set(WEB, { '/spec/source/targetRevision': unknown('var.version') });
  expect(lines(declared, edit(WEB, { '/spec/source/targetRevision': '1.0.0' }, 'Terraform'))).toEqual([]);
  const deployed = edit(WEB, { '/spec/project': 'default' }, 'Terraform');
  expect(lines(declared, edit(deployed, { '/spec/source/targetRevision': '2.0.0' }))).toEqual([
    'spec.source.targetRevision: "2.0.0" in the cluster, (known after apply from var.version) in the code (by argocd-server; a deploy reverts it)',
  ]);
});

describe('what a deploy does', () => {
  const MAYBE = 'reverted-if-code-changed';
  test.each<[string, any, Record<string, any>, string, string, string]>([
    ['a changed field', WEB, { '/spec/project': 'other' }, 'reverted', 'reverted', 'reverted'],
    ['a removed field', WEB, { '/spec/destination/namespace': undefined }, 'reverted', 'reverted', 'reverted'],
    ['an added field', WEB, { '/spec/source/helm/skipCrds': true }, 'kept', 'kept', 'kept'],
    ['a changed label', WEB, { '/metadata/labels/team': 'b' }, MAYBE, 'reverted', 'reverted'],
    ['an added label', WEB, { '/metadata/labels/tier': 'b' }, 'kept', 'kept', 'kept'],
    ['an added finalizer', WEB, { '/metadata/finalizers/-': 'example.com/x' }, 'kept', 'kept', 'kept'],
    ['a removed finalizer', WEB, { '/metadata/finalizers': undefined }, MAYBE, 'kept', 'reverted'],
    ['a removed empty block', WEB, { '/spec/syncPolicy': undefined }, MAYBE, 'kept', 'reverted'],
    ['an added source', SEVERAL, { '/spec/sources/-': { ...CHART, chart: 'x' } }, 'reverted', 'reverted', 'reverted'],
    ['a field added to a source', SEVERAL, { '/spec/sources/0/helm/skipCrds': true }, MAYBE, 'kept', 'reverted'],
  ])('about %s', (_, declared, written, ...expected) => {
    const live = edit(retryHash.apply(declared), written);
    const answers = (type?: string, deployed?: any) =>
      findDrift(on(type, declared), live, deployed).fields.map(({ onDeploy }) => onDeploy);
    expect([answers('kubernetes_manifest'), answers('kubectl_manifest'), answers()]).toEqual(expected.map((e) => [e]));
    expect(answers('kubernetes_manifest', declared)).toEqual([expected[0] === MAYBE ? 'kept' : expected[0]]);
  });

  test.each(['kubernetes_manifest', 'kubectl_manifest'])(
    '%s removes what it wrote and the code has dropped',
    (type) => {
      const live = edit(WEB, { '/spec/source/helm/skipCrds': true, '/metadata/labels/old': 'x' }, 'Terraform');
      expect(findDrift(on(type, WEB), live).after).toEqual(WEB);
    },
  );

  test('a key of a Secret with writeOnly is sent only when the code has changed', () => {
    const at = (revision: string, url: string) =>
      object('Secret', { stringData: { url } }, { annotations: { 'cdktf-argocd/revision': revision } });
    const deployed = (revision: string) =>
      edit(at(revision, 'a'), { '/metadata/annotations/cdktf-argocd~1revision': revision }, 'provider');
    const answer = (declared: any, live: any, manager: string) => {
      const written = set(edit(live, { '/data/url': btoa('b') }, manager), { '/stringData': undefined });
      const { fields } = findDrift(on('kubernetes_secret_v1', declared), written);
      return fields.find(({ field }) => field === 'stringData.url')?.onDeploy;
    };
    expect(answer(at('1', 'a'), deployed('1'), 'kubectl-edit')).toBe(MAYBE);
    expect(answer(at('2', 'a'), deployed('1'), 'kubectl-edit')).toBe('reverted');
    expect(answer(at('0', 'a'), deployed('0'), 'kubectl-edit')).toBe('reverted');
    expect(answer(at('1', 'a'), deployed('1'), 'provider')).toBe('reverted');
  });

  test('kubectl_manifest sends its lists whole with any update', () => {
    const live = edit(SEVERAL, { '/spec/sources/0/helm/skipCrds': true, '/spec/project': 'other' });
    expect(findDrift(on('kubectl_manifest', SEVERAL), live).after).toEqual(SEVERAL);
  });
});

describe('hides', () => {
  const SECRET = 'hunter2hunter2';
  test.each<[string, any, Record<string, any>]>([
    ['a parameter', WEB, { '/spec/source/helm/parameters': [{ name: 'db.password', value: SECRET }] }],
    ['a Helm value', WEB, { '/spec/source/helm/values': `db:\n  password: ${SECRET}` }],
    ['a Helm value that a chart may put into a Secret', WEB, { '/spec/source/helm/values': `licence: ${SECRET}` }],
    ['values that are no YAML', WEB, { '/spec/source/helm/values': `password: ${SECRET}\n  [` }],
    ['a URL', WEB, { '/spec/source/repoURL': `https://me:${SECRET}@charts.example.com` }],
    ['an annotation', WEB, { '/metadata/annotations/token': SECRET }],
    [
      'the value of a parameter that has only moved',
      set(WEB, { '/spec/source/helm/parameters': [{ name: 'token', value: SECRET }] }),
      {
        '/spec/source/helm/parameters': [
          { name: 'replicas', value: '1' },
          { name: 'token', value: `${SECRET}2` },
        ],
      },
    ],
    ["a Secret's data", object('Secret', { stringData: { url: SECRET } }), { '/stringData': { other: SECRET } }],
  ])('%s', (_, declared, written) => {
    const { fields } = drift(declared, edit(declared, written));
    expect(JSON.stringify(fields)).toMatch(/\(hidden\)|\*\*\*/);
    expect(JSON.stringify(fields)).not.toContain(SECRET);
  });

  test("all but a sensitive object's public fields", () => {
    const live = edit(WEB, {
      '/spec/source/targetRevision': '2.0.0',
      '/spec/source/helm': { values: `${SECRET}: 1`, parameters: [{ name: 'image.tag', value: SECRET }] },
    });
    const text = JSON.stringify(findDrift(on('kubernetes_manifest', WEB, { sensitive: true }), live).fields);
    expect(text).toContain('2.0.0');
    expect(text).not.toContain(SECRET);
  });
});
