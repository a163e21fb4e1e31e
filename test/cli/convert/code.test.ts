import * as fs from 'node:fs';
import * as path from 'node:path';
import { codeOf, importedClass, meaningOfCode, meaningOfInclude, toText, typeErrors } from './support';
import { ArgoInclude } from '../../../src';
import { ROOT } from '../../support/programs';
import { newStack, synth } from '../../support/synth';

const REPO = 'https://git.example.com/apps.git';
const CASCADE = 'resources-finalizer.argocd.argoproj.io';
const SPEC = {
  project: 'default',
  destination: { server: 'https://kubernetes.default.svc', namespace: 'web' },
  source: { repoURL: REPO, path: 'web' },
};

const object = (kind: string, name: string, spec: object, metadata = {}) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind,
  metadata: { name, ...metadata },
  spec,
});
const application = (spec: object = {}, metadata = {}) => object('Application', 'web', { ...SPEC, ...spec }, metadata);
const withSource = (fields: object) => application({ source: { ...SPEC.source, ...fields } });
const code = (...objects: object[]) => codeOf(toText(objects));

test('an application has no prop that is the default', () => {
  const syncPolicy = {
    automated: { prune: true, selfHeal: false },
    syncOptions: ['Validate=true', 'CreateNamespace=true', 'Replace=false'],
  };
  expect(code(application({ syncPolicy }, { namespace: 'argocd', finalizers: [CASCADE] }))).toBe(`\
// Converted from Argo CD YAML. The first deploy takes over the live objects, and fails if one does not exist.
import { ArgoApplication, Source } from 'cdktf-argocd';
import { Construct } from 'constructs';

export class Imported extends Construct {
  constructor(scope: Construct, id: string) {
    super(scope, id);

    new ArgoApplication(this, 'web', {
      source: Source.git({ repoUrl: '${REPO}', path: 'web' }),
      destination: { namespace: 'web' },
      syncPolicy: { automated: { prune: true }, syncOptions: { createNamespace: true } },
      importExisting: true,
    });
  }
}
`);
});

test.each<[string, object, string]>([
  ['no finalizer', application(), 'deletionPolicy: DeletionPolicy.ORPHAN,'],
  [
    'the background finalizer',
    application({}, { finalizers: [`${CASCADE}/background`] }),
    'deletionPolicy: DeletionPolicy.CASCADE_BACKGROUND,',
  ],
  ['a project with no finalizer', object('AppProject', 'shop', { description: 'a' }), 'finalizer: false,'],
  ['a chart', withSource({ path: undefined, chart: 'web', targetRevision: '1.0.0' }), 'Source.helm({'],
  ['a kustomize block', withSource({ kustomize: { namePrefix: 'a-' } }), 'Source.kustomize({'],
  ['a list of globs', withSource({ directory: { include: '{a,b}' } }), "include: ['a', 'b']"],
  [
    'an OCI artifact',
    withSource({ repoURL: 'oci://registry.example.com/web', path: '.' }),
    "Source.oci({ repoUrl: 'oci://registry.example.com/web' })",
  ],
  ['plain values', withSource({ helm: { values: 'a: [1, "2"]\n' } }), "values: { a: [1, '2'] }"],
  ['values with a comment', withSource({ helm: { values: '# Why.\na: 1\n' } }), 'valuesYaml: `\\\n# Why.\na: 1\n`'],
  ['values with a version as a number', withSource({ helm: { values: 'tag: 1.10' } }), "valuesYaml: 'tag: 1.10'"],
  ['a valuesObject', withSource({ helm: { valuesObject: { a: 1 } } }), 'valuesObject: { a: 1 }'],
  [
    'a parameter that is forced to be text',
    withSource({ helm: { parameters: [{ name: 'a', value: '1', forceString: true }] } }),
    "stringParameters: { a: '1' }",
  ],
])('%s is written with a prop', (_, input, expected) => {
  expect(code(input)).toContain(expected);
  expect(code(input)).not.toContain('addOverride');
});

test('applications that take value files from one source share its variable', () => {
  const sources = [
    { ...SPEC.source, helm: { valueFiles: ['$config/web.yaml'] } },
    { repoURL: REPO, ref: 'config' },
  ];
  const text = code(
    application({ source: undefined, sources }),
    application({ source: undefined, sources }, { name: 'other' }),
  );
  expect(text.match(/const .*/g)).toEqual([
    `const APPS_REPO = '${REPO}';`,
    "const configSource = Source.ref({ repoUrl: APPS_REPO, ref: 'config' });",
  ]);
  expect(text.match(/valueFiles: \[configSource\.file\('web\.yaml'\)\]/g)).toHaveLength(2);
});

describe('a value that repeats', () => {
  const retry = { limit: 5, backoff: { duration: '5s' } };
  const applications = (...specs: object[]) =>
    toText(specs.map((spec, index) => application(spec, { name: `web-${index}` })));
  const twice = (...specs: object[]) => applications(...specs, ...specs);
  const constantsOf = (yaml: string) => codeOf(yaml).match(/(?<=^const )\w+/gm);

  test.each([
    [
      'typescript',
      `const APPS_REPO = '${REPO}';
const RETRY: RetryOptions = { limit: 5, backoff: { duration: '5s' } };
const SYNC_POLICY: SyncPolicy = { automated: { prune: true }, retry: RETRY };`,
    ],
    [
      'python',
      `APPS_REPO = "${REPO}"
RETRY = RetryOptions(limit=5, backoff=RetryBackoff(duration="5s"))
SYNC_POLICY = SyncPolicy(automated=AutomatedSyncOptions(prune=True), retry=RETRY)`,
    ],
    [
      'go',
      `\tconst appsRepo = "${REPO}"
\tretry := &argocd.RetryOptions{Limit: jsii.Number(5), Backoff: &argocd.RetryBackoff{Duration: jsii.String("5s")}}
\tsyncPolicy := &argocd.SyncPolicy{Automated: &argocd.AutomatedSyncOptions{Prune: jsii.Bool(true)}, Retry: retry}`,
    ],
  ] as const)('is written once in %s', (language, constants) => {
    const automated = { syncPolicy: { automated: { prune: true }, retry } };
    const project = toText([object('AppProject', 'shop', { sourceRepos: [REPO] })]);
    const text = codeOf(`${project}\n${applications(automated, automated, { syncPolicy: { retry } })}`, language);
    expect(text).toContain(constants);
    expect([/example\.com/g, /5s/g, /prune/gi].map((pattern) => text.match(pattern)!.length)).toEqual([1, 1, 1]);
  });

  test('is named for how it differs from the usual one, and keeps its meaning', () => {
    const yaml = twice(
      { syncPolicy: { automated: { prune: true }, retry } },
      { syncPolicy: { automated: {}, retry } },
      { syncPolicy: { automated: { prune: true, selfHeal: true }, retry } },
      { syncPolicy: { retry: { ...retry, limit: 1 } } },
    );
    expect(constantsOf(yaml)).toEqual([
      'APPS_REPO',
      'RETRY',
      'AUTO_SYNC',
      'AUTO_SYNC_WITHOUT_PRUNE',
      'AUTO_SYNC_WITH_SELF_HEAL',
      'MANUAL_SYNC',
    ]);
    expect(meaningOfCode(codeOf(yaml))).toEqual(meaningOfInclude({ yaml }));
    expect(typeErrors([codeOf(yaml)])).toEqual([]);
  });

  test.each([
    [['https://charts.jetstack.io'], ['JETSTACK_REPO']],
    [['https://prometheus-community.github.io/helm-charts'], ['PROMETHEUS_COMMUNITY_REPO']],
    [['ghcr.io/acme/charts'], ['ACME_REPO']],
    [['https://user:password@git.example.com?token=a'], ['EXAMPLE_REPO']],
    [['https://git.example.com/2048.git'], ['EXAMPLE_REPO']],
    [
      ['git@github.com:acme/apps.git', 'https://github.com/shop/apps', 'https://github.com/shop/apps/'],
      ['APPS_REPO', 'SHOP_APPS_REPO', 'SHOP_APPS_REPO2'],
    ],
  ])('%j is named %j', (urls, names) => {
    expect(constantsOf(twice(...urls.map((repoURL) => ({ source: { repoURL, path: 'web' } }))))).toEqual(names);
  });
});

test('where kinds share a name, the application has it as its id, and the other as its name', () => {
  const text = code(object('AppProject', 'web', { description: 'a' }), application());
  expect(text).toContain("new ArgoProject(this, 'web-project', {\n      name: 'web',\n");
  expect(text).toContain("new ArgoApplication(this, 'web', {\n      source:");
});

test('a field that is only the name of a prop stays a field, and is reported', () => {
  const template = { metadata: { name: '{{name}}' }, spec: { ...SPEC, skipDefaults: true } };
  const text = code(
    application({
      skipDefaults: true,
      wait: true,
      source: { ...SPEC.source, helm: { releaseName: 'a', valueLayers: [{ a: 1 }] } },
    }),
    object('ApplicationSet', 'fleet', { generators: [{ clusters: {} }], template, skipDefaults: true }),
  );
  expect(text).not.toMatch(/(?:skipDefaults|valueLayers|wait):/);
  expect(text.match(/\w+\.addOverride.*/g)).toEqual([
    "webApp.addOverride('/spec/skipDefaults', true);",
    "webApp.addOverride('/spec/wait', true);",
    "webApp.addOverride('/spec/source/helm/valueLayers', [{ a: 1 }]);",
    "fleetSet.addOverride('/spec/skipDefaults', true);",
    "fleetSet.addOverride('/spec/template/spec/skipDefaults', true);",
  ]);
  expect(text.match(/\/\/ FIXME .*\[unknown-field\]/g)).toHaveLength(5);
});

test('the code has the Terraform addresses of an include of the same YAML', () => {
  const yaml = toText([
    object('AppProject', 'web', { description: 'a' }),
    application(),
    application({}, { name: 'web.eu', namespace: 'team' }),
  ]);
  const [included, converted] = [newStack(), newStack()];
  new ArgoInclude(included, 'files', { yaml });
  new (importedClass(codeOf(yaml)))(converted, 'imported');
  const [before, after] = [included, converted].map((stack) => Object.keys(synth(stack).resource.kubernetes_manifest));
  expect(before).toHaveLength(3);
  expect(after).toEqual(before);
});

test('the example in the manual is what convert prints', () => {
  const page = fs.readFileSync(path.join(ROOT, 'docs/convert.md'), 'utf8');
  const [, yaml, printed] = /^```yaml\n(.*?)^```\n\n```ts\n(.*?)^```/ms.exec(page)!;
  expect(codeOf(yaml)).toBe(printed);
});
