import { findOtherWrites } from '../../../src/cli/wait/other-writers';
import { parsePointer } from '../../../src/values/pointer';

const SOURCE = { repoURL: 'https://charts.example.com', chart: 'web', targetRevision: '1.0.0' };
const VALUES = 'image: { tag: v2 }\nhosts: [{ name: a }]\nlabels: { example.com/team: shop }\nreplicas: 2\n';
const helm = (fields: object) => ({ source: { ...SOURCE, helm: { values: VALUES, ...fields } } });
const parameter = (name: string, value = 'hotfix') => ({ parameters: [{ name, value }] });
const images = (...list: string[]) => ({ source: { ...SOURCE, kustomize: { images: list } } });

/** The fields that a manager owns if it has written all of this. */
const fieldsOf = (value: any): object =>
  typeof value !== 'object' || value === null || Array.isArray(value)
    ? {}
    : Object.fromEntries(Object.entries(value).map(([key, child]) => [`f:${key}`, fieldsOf(child)]));

function compare(declared: object, live: object, options: any = {}) {
  const {
    manager = 'argocd-server',
    ignoreChanges = [],
    sensitive = false,
    kind = 'Application',
    annotations,
  } = options;
  const metadata = { annotations, managedFields: [{ manager, fieldsV1: fieldsOf({ spec: live }) }] };
  const { failure, notes } = findOtherWrites(
    { manifest: { kind, spec: declared as any }, ignoreChanges: ignoreChanges.map(parsePointer) },
    { metadata, spec: live } as any,
    sensitive,
  );
  return { reason: failure?.reason, advice: failure?.advice, notes };
}

test.each<[string, object, object]>([
  ['zero values that Argo CD drops', helm({ skipCrds: false, valueFiles: [], releaseName: '' }), helm({})],
  ['zero values that Argo CD adds', { source: SOURCE }, { source: { ...SOURCE, directory: { jsonnet: {} } } }],
  ['the default project', { project: '' }, { project: 'default' }],
  [
    'types that Terraform converts',
    { source: { targetRevision: 1.5, helm: { skipCrds: 'true', skipTests: 'false' } } },
    { source: { targetRevision: '1.5', helm: { skipCrds: true } } },
  ],
  ['a null in valuesObject', helm({ valuesObject: { a: null } }), helm({ valuesObject: {} })],
  ['a field that does not decide what runs', { revisionHistoryLimit: 1 }, { revisionHistoryLimit: 2 }],
])('%s make no difference', (_, declared, live) => {
  expect(compare(declared, live)).toEqual({ notes: [] });
});

test.each<[object, object, string]>([
  [
    { source: SOURCE },
    { source: { ...SOURCE, targetRevision: '2.0.0' } },
    'spec.source.targetRevision (set by argocd-server)',
  ],
  [{ sources: [SOURCE] }, { sources: [{ ...SOURCE, chart: 'b' }] }, 'spec.sources[0].chart (set by argocd-server)'],
  [{ sources: [SOURCE] }, { sources: [SOURCE, SOURCE] }, 'spec.sources (set by argocd-server)'],
  [{ destination: { namespace: 'a' } }, { destination: {} }, 'spec.destination.namespace'],
  [helm({}), { source: SOURCE }, 'spec.source.helm.values'],
  [helm(parameter('a', '1')), helm({}), 'spec.source.helm.parameters'],
  [helm(parameter('a', '1')), helm(parameter('a')), 'spec.source.helm.parameters[0].value ("a", set by argocd-server)'],
  [
    helm({ valuesObject: { on: false } }),
    helm({ valuesObject: { on: true } }),
    'spec.source.helm.valuesObject.on (set by argocd-server)',
  ],
  [
    images('host:5000/web:v2'),
    images('host:5000/web=other@sha256:0'),
    'spec.source.kustomize.images[0] (set by argocd-server)',
  ],
])('a changed field fails, unless ignoreChanges covers it: %#', (declared, live, field) => {
  expect(compare(declared, live).reason).toBe(`${field} is not what this deploy wrote`);
  const ignoreChanges = ['/spec/source', '/spec/sources', '/spec/destination/namespace'];
  expect(compare(declared, live, { ignoreChanges }).reason).toBeUndefined();
});

describe('a field of the sources that the code lacks', () => {
  test.each<object>([
    helm(parameter('image.tag')),
    helm(parameter('image', 'null')),
    helm(parameter('replicas.count')),
    helm(parameter('hosts[0].name')),
    helm(parameter('labels.example\\.com/team')),
    helm({ fileParameters: [{ name: 'image.tag', path: 'tag' }] }),
    helm({ valuesObject: { other: 1 } }),
    { ...helm({}), sources: [SOURCE] },
  ])('fails where it overrides a value of the code: %#', (live) => {
    expect(compare(helm({}), live).reason).toMatch(/set by argocd-server\) overrides a value that the code sets$/);
  });

  test.each<[object, object, string]>([
    [helm({}), helm(parameter('image.pullPolicy')), 'helm.parameters[0] ("image.pullPolicy", '],
    [helm({}), helm(parameter('replicas', '2')), 'helm.parameters[0] ("replicas", '],
    [helm({}), helm(parameter('constructor')), 'helm.parameters[0] ("constructor", '],
    [{ source: SOURCE }, { source: { ...SOURCE, helm: parameter('a') } }, 'helm.parameters[0] ("a", '],
    [helm({}), helm({ valueFiles: ['a.yaml'] }), 'helm.valueFiles ('],
    [images('web:v2'), images('db:v1', 'web:v2'), 'kustomize.images[0] ('],
  ])('is only named otherwise: %#', (declared, live, field) => {
    expect(compare(declared, live)).toEqual({
      notes: [`spec.source.${field}set by argocd-server) is in the cluster, and not in the code`],
    });
  });

  test('the advice gives a pointer with which it passes', () => {
    const live = helm(parameter('image.tag'));
    const [, pointer] = /add "(.*)" to ignoreChanges/.exec(compare(helm({}), live).advice!)!;
    expect(pointer).toBe('/spec/source/helm/parameters');
    expect(compare(helm({}), live, { ignoreChanges: [pointer] })).toEqual({ notes: [expect.any(String)] });
  });

  test('passes if Image Updater wrote it, and not because Image Updater watches the application', () => {
    const annotations = { 'argocd-image-updater.argoproj.io/image-list': 'web' };
    const [declared, live] = [helm({}), helm(parameter('image.tag'))];
    expect(compare(declared, live, { manager: 'argocd-image-updater' }).reason).toBeUndefined();
    expect(compare(declared, live, { annotations }).reason).toContain('overrides');

    const several = [{ sources: [declared.source] }, { sources: [live.source] }] as const;
    expect(compare(...several, { manager: 'Terraform', annotations }).reason).toBeUndefined();
    expect(compare(...several, { manager: 'Terraform' }).reason).toContain('overrides');
  });

  test('shows no value, and for a sensitive object no key either', () => {
    const live = helm({ ...parameter('image.tag'), valuesObject: { hidden: 'hotfix' } });
    expect(JSON.stringify(compare(helm({}), live))).toMatch(/^(?!.*hotfix).*image\.tag/);
    expect(JSON.stringify(compare(helm({}), live, { sensitive: true }))).not.toMatch(/hotfix|image\.tag|hidden/);
  });
});

test("a set's rows and template count, and the blank template that Argo CD adds does not", () => {
  const set = (version: string, list = {}, source = SOURCE) => ({
    generators: [{ list: { elements: [{ version }], ...list } }],
    template: { spec: { source } },
  });
  const reason = (live: object) => compare(set('1'), live, { kind: 'ApplicationSet' }).reason;
  expect(reason(set('1', { template: { metadata: {}, spec: { destination: {}, project: '' } } }))).toBeUndefined();
  expect(reason(set('2'))).toMatch(/^spec\.generators\[0\]\.list\.elements\[0\]\.version /);
  expect(reason(set('1', {}, { ...SOURCE, chart: 'b' }))).toMatch(/^spec\.template\.spec\.source\.chart /);
});
