import { TerraformVariable, Token } from 'cdktf';
import { parse } from 'yaml';
import { ArgoApplication, DeletionPolicy, Source } from '../../../src';
import { CHART, errorsOf, newStack, REPO, resourceOf, specOf, WEB, withApp } from '../../support/synth';

const FINALIZER = 'resources-finalizer.argocd.argoproj.io';
const LOCAL = 'https://kubernetes.default.svc';
const git = (path: string) => Source.git({ repoUrl: REPO, path });

describe('the manifest', () => {
  test('holds nothing that was not asked for, beyond the project, the local cluster and the finalizer', () => {
    expect(new ArgoApplication(newStack(), 'web', { source: git('web') }).toManifest()).toEqual({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'web', namespace: 'argocd', finalizers: [FINALIZER] },
      spec: { project: 'default', source: { repoURL: REPO, path: 'web' }, destination: { server: LOCAL } },
    });
  });

  test('a destination by name gets no server, and an empty one does not become the local cluster', () => {
    expect(specOf({ destination: { name: 'prod' } }).destination).toEqual({ name: 'prod' });
    expect(specOf({ destination: { server: '', namespace: 'web' } }).destination).toEqual({ namespace: 'web' });
  });

  test.each([
    [DeletionPolicy.CASCADE, [FINALIZER]],
    [DeletionPolicy.CASCADE_BACKGROUND, [`${FINALIZER}/background`]],
    [DeletionPolicy.ORPHAN, undefined],
  ])('%s gives the finalizers %j', (deletionPolicy, finalizers) => {
    expect(withApp({ deletionPolicy }).app.toManifest().metadata.finalizers).toEqual(finalizers);
  });

  test.each([
    ['sync options alone leave sync manual', { syncOptions: { validate: false } }, { syncOptions: ['Validate=false'] }],
    ['an empty automated block stays', { automated: { prune: false } }, { automated: {} }],
    ['a null does not turn automated sync on', { automated: null as any, retry: { limit: 0 } }, { retry: {} }],
    ['enabled: false stays', { automated: { enabled: false } }, { automated: { enabled: false } }],
    [
      "options at Argo CD's default are not written",
      { syncOptions: { validate: true, replace: false, extra: [] } },
      undefined,
    ],
  ])('%s', (_, syncPolicy, rendered) => {
    expect(specOf({ syncPolicy }).syncPolicy).toEqual(rendered);
  });

  test('later changes to the objects that were passed have no effect', () => {
    const values = { nested: { env: 'dev' } };
    const labels = { env: 'dev' };
    const source = Source.helm({ ...CHART, values });
    values.nested.env = 'prod';
    const { app } = withApp({ source, labels });
    labels.env = 'prod';
    app.toManifest().metadata.labels.env = 'prod';
    expect(app.toManifest()).toMatchObject({
      metadata: { labels: { env: 'dev' } },
      spec: { source: { helm: { values: 'nested:\n  env: dev\n' } } },
    });
  });
});

describe('sources', () => {
  test.each([
    [['*.yaml'], '*.yaml'],
    [['a/*', '{b,c}.json'], '{a/*,{b,c}.json}'],
  ])('the globs %j are joined as %s', (include, joined) => {
    expect(specOf({ source: Source.directory({ repoUrl: REPO, path: '.', include }) }).source.directory).toEqual({
      include: joined,
    });
  });

  test('a tool without options writes no block, except for a plugin', () => {
    const options = { repoUrl: REPO, path: '.' };
    const sources = [
      Source.helm({ ...options, values: {} }),
      Source.kustomize(options),
      Source.directory({ ...options, include: [] }),
      Source.plugin(options),
    ];
    const bare = { repoURL: REPO, path: '.' };
    expect(specOf({ source: undefined, sources }).sources).toEqual([bare, bare, bare, { ...bare, plugin: {} }]);
  });

  test('an OCI artifact is read from its root', () => {
    expect(specOf({ source: Source.oci({ repoUrl: 'oci://example.com/web' }) }).source).toEqual({
      repoURL: 'oci://example.com/web',
      path: '.',
    });
  });

  test('valuesYaml is passed on as it is', () => {
    const valuesYaml = '# ${KEEP}\na:   1\n';
    expect(specOf({ source: Source.helm({ ...CHART, valuesYaml }) }).source.helm).toEqual({ values: valuesYaml });
  });

  test('file() needs a ref', () => {
    expect(Source.ref({ ref: 'config', repoUrl: REPO }).file('/a/b.yaml')).toBe('$config/a/b.yaml');
    expect(() => git('web').file('a.yaml')).toThrow(/"a.yaml" of a source that has no 'ref'/);
  });
});

describe('the add methods', () => {
  test('addSource makes a single source the first of several', () => {
    const { app } = withApp();
    app.addSource(git('b'));
    app.addSource(git('c'));
    const { source, sources } = app.toManifest().spec;
    expect([source, sources.map((item: any) => item.path)]).toEqual([undefined, ['web', 'b', 'c']]);
  });

  test('labels, annotations, ignored differences and subscriptions add up, also after a synth', () => {
    const entry = (kind: string) => ({ kind, jsonPointers: ['/data'] });
    const { stack, app } = withApp({ labels: { a: '1' }, ignoreDifferences: [entry('Secret')] });
    resourceOf(stack);
    app.addLabel('a', '1');
    app.addLabel('b', '2');
    app.addAnnotation('example.com/note', 'x');
    app.addIgnoreDifferences(entry('ConfigMap'));
    app.subscribe('on-sync-failed', 'slack', 'ops', 'dev');
    app.subscribe('on-sync-failed', 'slack', 'qa');
    app.subscribe('on-deployed', 'hook');
    const { metadata, spec } = resourceOf(stack).manifest;
    expect(metadata.labels).toEqual({ a: '1', b: '2' });
    expect(metadata.annotations).toEqual({
      'example.com/note': 'x',
      'notifications.argoproj.io/subscribe.on-sync-failed.slack': 'ops;dev;qa',
      'notifications.argoproj.io/subscribe.on-deployed.hook': '',
    });
    expect(spec.ignoreDifferences).toEqual([entry('Secret'), entry('ConfigMap')]);
  });

  test('a label is added to a map token', () => {
    const stack = newStack();
    const { app } = withApp({ labels: Token.asStringMap(new TerraformVariable(stack, 'labels', {}).value) }, stack);
    app.addLabel('a', '1');
    expect(resourceOf(stack).manifest.metadata.labels).toBe('${merge(var.labels, {"a" = "1"})}');
  });

  test('a label that is set twice is an error', () => {
    const { stack, app } = withApp({ labels: { a: '1' } });
    app.addLabel('a', '2');
    expect(errorsOf(stack)).toEqual([
      expect.stringContaining("[stack/web] 'metadata.labels.a' is set twice, to different values; set it once"),
    ]);
  });
});

describe('errors in props', () => {
  const hydrator = {
    drySource: Source.git({ repoUrl: REPO, path: 'a', targetRevision: 'main' }),
    syncSource: { targetBranch: 'env', path: 'a' },
  };

  test.each<[string, any, RegExp]>([
    ['no source', { source: undefined }, /'spec.*source.*\[no-source\]/],
    ['an empty list of sources', { source: undefined, sources: [] }, /\[no-source\]/],
    ['source and sources', { sources: [git('a')] }, /'spec.source' is given together with sources; give only one/],
    ['source and a hydrator', { sourceHydrator: hydrator }, /'spec.source' is given together with sourceHydrator/],
    [
      'a plain object as a source',
      { source: { repoURL: REPO } },
      /'spec.source' is not a Source; make it with a factory/,
    ],
    [
      'values twice',
      { source: Source.helm({ ...CHART, values: {}, valuesYaml: 'a: 1' }) },
      /'spec.source.helm.values' is given as both values and valuesYaml/,
    ],
    [
      'values as text',
      { source: Source.helm({ ...CHART, values: 'a: 1' as any }) },
      /'spec.source.helm.values' is text, and the prop values takes an object; give YAML text as valuesYaml/,
    ],
    [
      'parameters as a list',
      { source: Source.helm({ ...CHART, parameters: [] as any }) },
      /'spec.source.helm.parameters' must be given as a map, got a list/,
    ],
    [
      'sync options as a list',
      { syncPolicy: { syncOptions: ['Replace=true'] } },
      /'spec.syncPolicy.syncOptions' is a list; write it as/,
    ],
    ['retry without a limit', { syncPolicy: { retry: {} } }, /'spec.syncPolicy.retry.limit' is missing/],
    [
      'nothing to ignore',
      { ignoreDifferences: [{ kind: 'Secret' }] },
      /'spec.ignoreDifferences\[0\]' has nothing to ignore.*give jsonPointers/,
    ],
    ['an unknown deletion policy', { deletionPolicy: 'keep' }, /deletionPolicy "keep"; use a member of DeletionPolicy/],
    ['a bad name', { name: 'My_App' }, /'metadata.name' .*got "My_App".*\[invalid-name\]/],
  ])('%s', (_, props, message) => {
    expect(errorsOf(withApp(props).stack)).toEqual([expect.stringMatching(message)]);
  });
});

describe('render', () => {
  const options = { ...WEB, name: 'web', labels: { a: '1' } };

  test('gives what a construct would deploy, as data or as YAML', () => {
    const expected = withApp(options).app.toManifest();
    expect(ArgoApplication.render(options)).toEqual(expected);
    expect(parse(ArgoApplication.renderYaml(options))).toEqual(expected);
  });

  test("its tokens and text survive inside another application's values", () => {
    const stack = newStack();
    const tag = new TerraformVariable(stack, 'tag', {}).stringValue;
    const child = ArgoApplication.render({
      ...options,
      source: Source.helm({ ...CHART, values: { tag, text: '${X}' } }),
    });
    withApp({ source: Source.helm({ ...CHART, values: { values: child.spec.source.helm.values } }) }, stack);
    expect(resourceOf(stack).manifest.spec.source.helm.values).toBe(
      '${yamlencode({"values" = yamlencode({"tag" = var.tag, "text" = "\\u0024{X}"})})}',
    );
  });

  test('renderYaml refuses a token, but takes Token.nullValue()', () => {
    const withValue = (a: unknown) =>
      ArgoApplication.renderYaml({ ...options, source: Source.helm({ ...CHART, values: { a } }) });
    expect(parse(withValue(Token.nullValue())).spec.source.helm.values).toBe('a: null\n');
    expect(() => withValue(new TerraformVariable(newStack(), 'a', {}).numberValue)).toThrow(
      /\[Application web\] 'spec.source.helm.values' holds a token/,
    );
  });

  test('throws all errors at once', () => {
    expect(() => ArgoApplication.render({ name: 'Web' })).toThrow(/2 errors[^]*invalid-name[^]*no-source/);
  });
});

test('subscribe adds up recipients beside tokens too', () => {
  const stack = newStack();
  const variable = new TerraformVariable(stack, 'v', {});
  const { app } = withApp({ annotations: Token.asStringMap(variable.value) }, stack);
  const services = ['slack', variable.stringValue];
  for (const recipient of ['a', 'b']) for (const service of services) app.subscribe('on-deployed', service, recipient);
  // Terraform's merge takes the last value of a key.
  expect(resourceOf(stack).manifest.metadata.annotations).toMatch(
    /on-deployed\.slack" = "a;b"\}\), \{\("[^"]+\$\{var\.v\}"\) = "a;b"\}\)\}$/,
  );
});
