import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { Lazy, TerraformVariable, Token } from 'cdktf';
import {
  ApplicationDefaults,
  ArgoApplication,
  ArgoApplicationProps,
  ArgoApplicationSet,
  ArgoCd,
  ArgoInclude,
  DeletionPolicy,
  Generator,
  HealthStatus,
} from '../../../src';
import { errorsOf, newStack, synth, warningsOf, WEB } from '../../support/synth';

const SLACK = 'notifications.argoproj.io/subscribe.on-sync-failed.slack';
const DEFAULTS: ApplicationDefaults = {
  project: 'shop',
  destination: { name: 'prod' },
  labels: { env: 'prod', 'app.kubernetes.io/part-of': 'shop' },
  annotations: { owner: 'platform' },
  syncPolicy: {
    automated: { prune: true, selfHeal: true },
    retry: { limit: 3 },
    syncOptions: { createNamespace: true, serverSideApply: true },
  },
  subscriptions: [{ trigger: 'on-sync-failed', service: 'slack', recipients: ['ops'] }],
  deletionPolicy: DeletionPolicy.ORPHAN,
};

function under(defaults: ApplicationDefaults, props: ArgoApplicationProps = {}) {
  const stack = newStack();
  const argo = new ArgoCd(stack, 'argo', { defaults });
  return { stack, argo, app: new ArgoApplication(argo, 'web', { ...WEB, ...props }) };
}
const manifestOf = (...args: Parameters<typeof under>) => under(...args).app.toManifest();
const setUnder = (argo: ArgoCd, props = {}, template = {}) =>
  new ArgoApplicationSet(argo, 'set', {
    generators: [Generator.list({ elements: [{ env: 'a' }] })],
    template: { ...WEB, name: 'web-{{env}}', ...template },
    ...props,
  });

describe('an application', () => {
  test('gets what it would have with each default written out', () => {
    const { subscriptions: _, ...same } = DEFAULTS;
    const written = new ArgoApplication(newStack(), 'web', {
      ...WEB,
      ...same,
      destination: { name: 'prod', namespace: 'web' },
    });
    written.subscribe('on-sync-failed', 'slack', 'ops');
    expect(manifestOf(DEFAULTS)).toEqual(written.toManifest());
    expect(warningsOf(under(DEFAULTS).stack)).toEqual([]);
  });

  test('wins by key, by flag and by block', () => {
    const { metadata, spec } = manifestOf(DEFAULTS, {
      project: 'own',
      destination: { server: 'https://eu.example.com', namespace: 'web' },
      labels: { env: 'stage' },
      syncPolicy: {
        automated: {},
        syncOptions: { createNamespace: false, pruneLast: true, serverSideApply: undefined },
      },
      deletionPolicy: DeletionPolicy.CASCADE,
    });
    expect(metadata).toMatchObject({
      labels: { env: 'stage', 'app.kubernetes.io/part-of': 'shop' },
      finalizers: [expect.any(String)],
    });
    expect([spec.project, spec.destination]).toEqual(['own', { server: 'https://eu.example.com', namespace: 'web' }]);
    expect(spec.syncPolicy).toMatchObject({
      retry: { limit: 3 },
      syncOptions: ['ServerSideApply=true', 'PruneLast=true'],
    });
    expect(spec.syncPolicy.automated.prune).not.toBe(true);
  });

  test('wins over a sync option that is written the other way', () => {
    const options = (below: object, above: object) =>
      manifestOf({ syncPolicy: { syncOptions: below } }, { syncPolicy: { syncOptions: above } }).spec.syncPolicy
        ?.syncOptions;
    expect(options({ extra: ['Replace=true', 'PruneLast=true'] }, { replace: false })).toEqual(['PruneLast=true']);
    expect(options({ replace: true, extra: ['PruneLast=true'] }, { extra: ['Replace=false'] })).toEqual([
      'PruneLast=true',
      'Replace=false',
    ]);
  });

  test('takes a token for its extra sync options, and can skip a default one by its flag', () => {
    const stack = newStack();
    const argo = new ArgoCd(stack, 'argo', {
      defaults: { syncPolicy: { syncOptions: { extra: ['Replace=true', 'PruneLast=true'] } } },
    });
    const syncPolicy = { syncOptions: { extra: new TerraformVariable(stack, 'more', {}).listValue } };
    new ArgoApplication(argo, 'web', { ...WEB, syncPolicy, skipDefaults: ['syncPolicy.syncOptions.replace'] });
    const { spec } = synth(stack).resource.kubernetes_manifest.application_web.manifest;
    expect(spec.syncPolicy.syncOptions).toBe('${concat([], concat(["PruneLast=true"], var.more))}');
  });

  test('is warned of a misspelled key in skipDefaults, and not of one that this scope lacks', () => {
    expect(warningsOf(under(DEFAULTS, { skipDefaults: ['labels.evn', 'labels.tier'] }).stack)).toEqual([
      expect.stringContaining('did you mean "labels.env"'),
    ]);
  });

  test("merges the namespace's labels by key", () => {
    const policy = (labels: Record<string, string>) => ({
      syncOptions: { createNamespace: true },
      managedNamespaceMetadata: { labels },
    });
    const { spec } = manifestOf({ syncPolicy: policy({ a: '1', b: '1' }) }, { syncPolicy: policy({ b: '2' }) });
    expect(spec.syncPolicy.managedNamespaceMetadata.labels).toEqual({ a: '1', b: '2' });
  });

  test('may replace a default label once with addLabel, and adds its recipients to a subscription', () => {
    const { stack, app } = under(DEFAULTS);
    app.addLabel('env', 'stage');
    app.subscribe('on-sync-failed', 'slack', 'ops', 'web');
    expect(app.toManifest().metadata).toMatchObject({ labels: { env: 'stage' }, annotations: { [SLACK]: 'ops;web' } });
    app.addLabel('env', 'dev');
    app.addAnnotation(SLACK, 'other');
    expect(errorsOf(stack)).toEqual(Array(2).fill(expect.stringContaining('is set twice')));
  });

  test('keeps tokens on both sides', () => {
    const stack = newStack();
    const [team, more] = [
      new TerraformVariable(stack, 'team', {}),
      new TerraformVariable(stack, 'more', { type: 'map(string)' }),
    ];
    const argo = new ArgoCd(stack, 'argo', {
      defaults: { project: Lazy.stringValue({ produce: () => 'late' }), labels: { team: team.stringValue } },
    });
    new ArgoApplication(argo, 'web', { ...WEB, labels: Token.asStringMap(more.value) });
    const { manifest } = synth(stack).resource.kubernetes_manifest.application_web;
    expect([manifest.spec.project, manifest.metadata.labels]).toEqual([
      'late',
      '${merge({"team" = var.team}, var.more)}',
    ]);
  });

  test.each<[string, (manifest: any) => unknown, unknown]>([
    ['project', ({ spec }) => spec.project, 'default'],
    ['destination', ({ spec }) => spec.destination, { server: 'https://kubernetes.default.svc', namespace: 'web' }],
    ['labels', ({ metadata }) => metadata.labels, undefined],
    ['labels.app.kubernetes.io/part-of', ({ metadata }) => metadata.labels, { env: 'prod' }],
    ['annotations.owner', ({ metadata }) => metadata.annotations, { [SLACK]: 'ops' }],
    ['subscriptions', ({ metadata }) => metadata.annotations, { owner: 'platform' }],
    [`annotations.${SLACK}`, ({ metadata }) => metadata.annotations, { owner: 'platform' }],
    ['syncPolicy', ({ spec }) => spec.syncPolicy, undefined],
    ['syncPolicy.automated', ({ spec }) => Object.keys(spec.syncPolicy).sort(), ['retry', 'syncOptions']],
    ['syncPolicy.syncOptions.createNamespace', ({ spec }) => spec.syncPolicy.syncOptions, ['ServerSideApply=true']],
    ['deletionPolicy', ({ metadata }) => metadata.finalizers?.length, 1],
  ])('can skip %s', (name, read, expected) => {
    const { argo, app } = under(DEFAULTS, { skipDefaults: [name] });
    expect(read(app.toManifest())).toEqual(expected);
    expect(read(new ArgoApplication(argo, 'other', WEB).toManifest())).not.toEqual(expected);
  });

  test.each<[ArgoApplicationProps, string[]]>([
    [{}, ['all_validated', 'validate_application_web', 'wait_application_web']],
    [{ wait: false }, ['all_validated', 'validate_application_web']],
    [{ validate: false }, ['wait_application_web']],
    [
      { waitOptions: { failFast: false, health: [HealthStatus.SUSPENDED] } },
      ['all_validated', 'validate_application_web'],
    ],
    [{ skipDefaults: ['wait', 'validate'] }, []],
  ])('with %j has the gates %j', (props, gates) => {
    const { stack } = under({ ...DEFAULTS, wait: true, waitOptions: { failFast: true }, validate: true }, props);
    expect(Object.keys(synth(stack).resource.terraform_data ?? {})).toEqual(gates);
  });
});

test('an inner scope layers over an outer one, and later changes to the objects have no effect', () => {
  const { argo } = under(DEFAULTS);
  const defaults = {
    destination: { server: 'https://eu.example.com' },
    labels: { env: 'stage' },
    syncPolicy: { retry: { limit: 9 } },
    subscriptions: [{ trigger: 'on-sync-failed', service: 'slack', recipients: ['ops', 'eu'] }],
  };
  const inner = new ArgoCd(argo, 'inner', { defaults, skipDefaults: ['syncPolicy.automated'] });
  defaults.syncPolicy.retry.limit = 1;
  const { metadata, spec } = new ArgoApplication(new ArgoCd(inner, 'plain'), 'eu', WEB).toManifest();
  expect(metadata).toMatchObject({
    labels: { env: 'stage', 'app.kubernetes.io/part-of': 'shop' },
    annotations: { [SLACK]: 'ops;eu' },
  });
  expect([spec.project, spec.destination]).toEqual(['shop', { server: 'https://eu.example.com', namespace: 'web' }]);
  expect(spec.syncPolicy).toEqual({
    retry: { limit: 9 },
    syncOptions: ['CreateNamespace=true', 'ServerSideApply=true'],
  });
});

describe('a set', () => {
  test('gets the defaults in its template, and not on itself', () => {
    const { argo, app, stack } = under({ ...DEFAULTS, wait: true });
    const set = setUnder(argo, {}, { labels: { env: '{{env}}' } });
    set.subscribe('on-sync-failed', 'slack', '{{env}}');
    const { metadata, spec } = set.toManifest();
    expect(metadata.labels).toBeUndefined();
    expect(spec.template.metadata).toMatchObject({ labels: { env: '{{env}}', 'app.kubernetes.io/part-of': 'shop' } });
    expect(spec.template.metadata.annotations).toEqual({ owner: 'platform', [SLACK]: 'ops;{{env}}' });
    expect(spec.template.spec).toMatchObject({
      project: 'shop',
      destination: app.toManifest().spec.destination,
      syncPolicy: { retry: { limit: 3 } },
    });
    expect(spec.syncPolicy.preserveResourcesOnDeletion).toBe(true);
    expect(Object.keys(synth(stack).resource.terraform_data)).toEqual([
      'wait_application_web',
      'wait_applicationset_set',
    ]);
  });

  test('decides by itself whether its workloads are kept', () => {
    const { argo, stack } = under({ deletionPolicy: DeletionPolicy.CASCADE });
    const { spec } = setUnder(argo, { syncPolicy: { preserveResourcesOnDeletion: true } }).toManifest();
    expect([spec.template.metadata.finalizers, errorsOf(stack)]).toEqual([undefined, []]);
  });

  test("leaves the cluster to its generators where each of them names one, and never takes Argo CD's own", () => {
    const { argo, stack } = under({ destination: { name: 'prod' } });
    const generators = [
      Generator.list({ elements: [{ env: 'a' }], template: { destination: { server: 'https://eu.example.com' } } }),
    ];
    expect(setUnder(argo, { generators }).toManifest().spec.template.spec.destination).toEqual({ namespace: 'web' });
    expect(errorsOf(stack)).toEqual([]);
  });
});

test('an included document gets no default', () => {
  const yaml = ArgoApplication.renderYaml({ name: 'old', ...WEB });
  const included = (scope: any) => new ArgoInclude(scope, 'include', { yaml }).application('old').toManifest();
  expect(included(under({ ...DEFAULTS, wait: true }).argo)).toEqual(included(newStack()));
});

test('with a default destination, nothing in the stack names the local cluster', () => {
  const server = 'arn:aws:eks:eu-west-1:111122223333:cluster/prod';
  const { argo, stack } = under({ destination: { server } });
  new ArgoApplication(argo, 'bare', {
    source: WEB.source,
    provider: new KubernetesProvider(stack, 'other', { alias: 'other' }),
  });
  setUnder(argo);
  const written = JSON.stringify(synth(stack));
  expect([written.split(server).length - 1, written.includes('kubernetes.default.svc'), warningsOf(stack)]).toEqual([
    3,
    false,
    [],
  ]);
});

test.each<[any, RegExp]>([
  [{ defaults: { destination: {} } }, /'defaults.destination' must have either a server or a name/],
  [{ defaults: { destination: { name: '' } } }, /must have either a server or a name/],
  [{ defaults: { destination: { name: 'a', server: 'https://a' } } }, /must have either a server or a name/],
  [
    { defaults: { destination: { name: 'a', namespace: 'web' } } },
    /'defaults.destination.namespace' cannot have a default, got "web"/,
  ],
  [
    { defaults: { labels: Token.asStringMap(Lazy.anyValue({ produce: () => ({}) })) } },
    /'defaults.labels' must be a map that is known at synth/,
  ],
  [
    { defaults: { syncPolicy: { syncOptions: ['CreateNamespace=true'] } } },
    /'defaults.syncPolicy.syncOptions' must be a map/,
  ],
  [
    { defaults: { subscriptions: [{ trigger: 'on-deployed' }] } },
    /'defaults.subscriptions\[0\]' needs a trigger and a service/,
  ],
  [{ defaults: { waitOptions: { failFast: false, sync: true } } }, /'defaults.waitOptions.sync' needs failFast/],
  [{ defaults: { syncPolicy: { retry: { limit: NaN } } } }, /'defaults.syncPolicy.retry.limit' is NaN/],
  [{ skipDefaults: ['syncPolicy.automate'] }, /'skipDefaults' names no default, .*did you mean "syncPolicy.automated"/],
])('%j is refused once, on the scope', (props, message) => {
  const stack = newStack();
  new ArgoApplication(new ArgoCd(stack, 'argo', props), 'web', WEB);
  expect(errorsOf(stack)).toEqual([expect.stringMatching(new RegExp(`^\\[stack/argo\\] .*${message.source}`))]);
});
