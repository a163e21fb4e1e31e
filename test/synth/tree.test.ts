// The constructs behave as any construct does.
import { Lazy, TerraformResource, Testing } from 'cdktf';
import { Construct } from 'constructs';
import { ArgoApplication, ArgoApplicationSet, ArgoCd, ArgoProject, Source } from '../../src';
import { CHART, errorsOf, newStack, REPO, resourceOf, specOf, synth, warningsOf, WEB, withApp } from '../support/synth';

describe('a removed construct', () => {
  test('no longer takes its name, and its errors go with it', () => {
    const { stack } = withApp({ revisionHistoryLimit: NaN });
    expect(errorsOf(stack)).toHaveLength(1);
    stack.node.tryRemoveChild('web');
    new ArgoApplication(stack, 'other', { ...WEB, name: 'web', project: 'team' });
    expect(resourceOf(stack).manifest.spec.project).toBe('team');
  });

  test('is no longer depended on', () => {
    const { stack } = withApp({ project: 'team' });
    new ArgoProject(stack, 'team');
    expect(resourceOf(stack).depends_on).toEqual(['kubernetes_manifest.appproject_team']);
    stack.node.tryRemoveChild('team');
    expect(JSON.parse(Testing.synth(stack)).resource.kubernetes_manifest.application_web.depends_on).toBeUndefined();
  });
});

test('each time that a stack is written, it has the latest values', () => {
  let project = 'first';
  const { stack } = withApp({ project: Lazy.stringValue({ produce: () => project }) });
  const written = () => stack.toTerraform().resource.kubernetes_manifest.application_web.manifest.spec.project;
  expect(written()).toBe('first');
  project = 'second';
  expect(written()).toBe('second');
});

describe('with a second copy of the package', () => {
  let copy: typeof import('../../src');
  beforeAll(() => {
    const peers = [
      'cdktf',
      'constructs',
      ...['manifest', 'secret-v1'].map((name) => `@cdktf/provider-kubernetes/lib/${name}`),
    ];
    const loaded = peers.map((name) => jest.requireActual(name));
    jest.isolateModules(() => {
      peers.forEach((name, index) => jest.doMock(name, () => loaded[index]));
      copy = jest.requireActual('../../src');
    });
  });

  test('its objects take our scope, our sources and our tokens, and meet our objects', () => {
    expect(copy.ArgoApplication).not.toBe(ArgoApplication);
    const stack = newStack();
    const argo = new ArgoCd(stack, 'argo', { namespace: 'gitops' });
    const tag = new TerraformResource(stack, 'tag', { terraformResourceType: 'terraform_data' }).getStringAttribute(
      'id',
    );
    new ArgoProject(argo, 'team', { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] });
    new copy.ArgoApplication(argo, 'web', {
      ...WEB,
      project: 'team',
      source: Source.helm({ ...CHART, values: { tag: `v${tag}` } }),
    });
    expect(resourceOf(stack)).toMatchObject({
      depends_on: ['kubernetes_manifest.appproject_team'],
      manifest: {
        metadata: { namespace: 'gitops' },
        spec: { source: { helm: { values: '${yamlencode({"tag" = "v${terraform_data.tag.id}"})}' } } },
      },
    });
    new ArgoApplication(argo, 'twin', { ...WEB, name: 'web' });
    expect(errorsOf(stack)).toEqual([expect.stringContaining('[duplicate-address]')]);
  });

  test('our objects take its scope and its generators, policies and windows', () => {
    const stack = newStack();
    const argo = new copy.ArgoCd(stack, 'argo', { logicalIdPrefix: 'eu' });
    new ArgoProject(argo, 'team', {
      roles: [
        {
          name: 'ci',
          policies: [copy.RolePolicy.allow({ resource: copy.PolicyResource.APPLICATIONS, action: 'get' })],
        },
      ],
      syncWindows: [copy.SyncWindow.deny({ schedule: '0 22 * * *', duration: '1h', applications: ['*'] })],
    });
    new ArgoApplicationSet(argo, 'all', {
      generators: [copy.Generator.clusters()],
      template: { ...WEB, name: '{{name}}' },
    });
    expect(Object.keys(synth(stack).resource.kubernetes_manifest)).toEqual([
      'eu_applicationset_all',
      'eu_appproject_team',
    ]);
  });
});

describe('a Lazy that produces nothing is left out', () => {
  const nothing = () => Lazy.anyValue({ produce: () => undefined });
  const noList = () => Lazy.listValue({ produce: () => [] }, { omitEmpty: true });
  const helmOf = (options: object) => specOf({ source: Source.helm({ ...CHART, ...options }) }).source.helm;

  test('of Helm values, where a null would delete the default', () => {
    const values = {
      a: nothing(),
      b: Lazy.anyValue({ produce: nothing }),
      list: [1, nothing()],
      empty: noList(),
      null: null,
    };
    expect(helmOf({ values })).toEqual({ values: 'list:\n  - 1\n"null": null\n' });
    expect(helmOf({ values: nothing() })).toBeUndefined();
  });

  test('of lists and maps that the library joins', () => {
    expect(helmOf({ valueFiles: noList(), parameters: nothing(), stringParameters: { a: '1' } })).toEqual({
      parameters: [{ name: 'a', value: '1', forceString: true }],
    });
    expect(specOf({ syncPolicy: { syncOptions: { replace: true, extra: noList() } } }).syncPolicy).toEqual({
      syncOptions: ['Replace=true'],
    });
    expect(
      specOf({ source: Source.directory({ repoUrl: REPO, path: 'a', include: noList() }) }).source.directory,
    ).toBeUndefined();
  });
});

test('many edits of one map or list are all kept, in order', () => {
  const { app } = withApp();
  const keys = Array.from({ length: 5000 }, (_, index) => `key-${index}`);
  for (const key of keys) {
    app.addOverride(`/spec/source/helm/valuesObject/${key}`, 1);
    app.addLabel(key, 'a');
    app.addIgnoreDifferences({ kind: key, jsonPointers: ['/a'] });
  }
  const { metadata, spec } = app.toManifest();
  expect([
    Object.keys(spec.source.helm.valuesObject),
    Object.keys(metadata.labels),
    spec.ignoreDifferences.map(({ kind }: any) => kind),
  ]).toEqual([keys, keys, keys]);
});

test('an override does not change the value of an earlier one for the next synthesis', () => {
  const { app } = withApp();
  app.addOverride('/spec/info', []);
  app.addOverride('/spec/info/-', { name: 'a', value: 'b' });
  expect([app.toManifest().spec.info, app.toManifest().spec.info]).toEqual([
    [{ name: 'a', value: 'b' }],
    [{ name: 'a', value: 'b' }],
  ]);
});

test('a construct without an address stands in dependsOn for all that is below it', () => {
  const stack = newStack();
  const group = new Construct(stack, 'group');
  for (const id of ['a', 'b']) new ArgoApplication(group, id, WEB);
  withApp({ dependsOn: [group as never] }, stack);
  expect(resourceOf(stack).depends_on).toEqual([
    'kubernetes_manifest.application_a',
    'kubernetes_manifest.application_b',
  ]);
});

test.each(['App', 'Workload'])('a reusable construct whose child is called %s is told how to name it', (id) => {
  const stack = newStack();
  for (const service of ['cart', 'search']) new ArgoApplication(new Construct(stack, service), id, WEB);
  expect(errorsOf(stack)).toEqual([
    expect.stringContaining(`both are named after their construct id "${id}", so pass each its own name`),
  ]);
  expect(warningsOf(stack)).toHaveLength(id === 'App' ? 2 : 0);
});
