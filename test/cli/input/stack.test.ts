// What the program reads from a stack's folder.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import {
  App,
  Fn,
  TerraformHclModule,
  TerraformOutput,
  TerraformResource,
  TerraformStack,
  TerraformVariable,
  Token,
} from 'cdktf';
import { parse } from 'yaml';
import { ArgoApplication, ArgoApplicationProps, ArgoRepository, RepositoryAuth, Source } from '../../../src';
import { InputLoader } from '../../../src/cli/input/load';
import { application, configMap, documents, LOCAL_URL } from '../../support/preview';
import { isolatedEnv, which } from '../../support/programs';
import { run } from '../../support/run';
import { DeclareStack, FORMS, synthStacks } from '../support';

const [JSON_FORM, HCL_FORM, KUBECTL_FORM] = FORMS;
const parent = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-stack-'));
afterAll(() => fs.rmSync(parent, { recursive: true }));

const synth = (declare: DeclareStack, form?: string[]) =>
  path.join(synthStacks(parent, { test: declare }, form), 'stacks/test');
const load = (folder: string): any[] => new InputLoader().load(folder).objects;
const recordIn = (folder: string) => fs.readFileSync(path.join(folder, 'cdktf-argocd.json'), 'utf8');
const terraformIn = (folder: string, [, syntax]: string[]) =>
  path.join(folder, syntax === 'HCL' ? 'cdk.tf' : 'cdk.tf.json');
const edit = (file: string, change: (text: string) => string) =>
  fs.writeFileSync(file, change(fs.readFileSync(file, 'utf8')));

const source = (values: object) => Source.helm({ repoUrl: LOCAL_URL, chart: 'web', targetRevision: '1.0.0', values });
const web = (stack: TerraformStack, props: ArgoApplicationProps = {}) =>
  new ArgoApplication(stack, 'web', { source: source({ a: 1 }), destination: { namespace: 'shop' }, ...props });
const withWeb: DeclareStack = (stack, provider) => web(stack, { provider });
const variable = (stack: TerraformStack, name: string) => new TerraformVariable(stack, name, {});

function raw(stack: TerraformStack, id: string, type: string, values: object) {
  const resource = new TerraformResource(stack, id, { terraformResourceType: type });
  for (const [name, value] of Object.entries(values)) resource.addOverride(name, value);
}

describe.each(FORMS)('for %s in %s', (...form) => {
  test('an object has its address, its cluster and its lifecycle, and no workaround', () => {
    const props = { preventDestroy: true, wait: true, waitOptions: { failFast: false } };
    const folder = synth((stack, provider) => web(stack, { provider, ...props }), form);
    expect(JSON.parse(recordIn(folder)).objects).toMatchObject([
      {
        address: `${form[0]}_manifest.application_web`,
        cluster: { config_context: 'prod' },
        lifecycle: { preventDestroy: true, importExisting: false },
        overridden: false,
      },
    ]);
    expect(recordIn(folder)).not.toMatch(/cdktf-argocd\/hash|"tf-/);
    expect(load(folder)).toMatchObject([{ manifest: { spec: { source: { chart: 'web' } } } }]);
  });

  test('the admission policies of deletionProtection are no objects', () => {
    const folder = synth((stack, provider) => web(stack, { provider, deletionProtection: true }), form);
    expect(fs.readFileSync(terraformIn(folder, form), 'utf8')).toContain('ValidatingAdmissionPolicy');
    expect(load(folder).map(({ manifest }) => Object.keys(manifest.metadata.labels))).toEqual([
      ['cdktf-argocd/deletion-protection'],
    ]);
  });

  test('a Secret whose labels are a token is still one that Argo CD reads', () => {
    const folder = synth((stack, provider) => {
      const labels = Token.asStringMap(variable(stack, 'labels').value);
      new ArgoRepository(stack, 'public', { provider, url: 'https://git.example.com/a.git', labels });
    }, form);
    expect(JSON.parse(recordIn(folder)).objects).toMatchObject([{ overridden: false }]);
    expect(load(folder)[0].manifest.metadata.labels).toEqual({
      'argocd.argoproj.io/secret-type': 'repository',
      '(known after apply from var.labels)': '(known after apply)',
    });
  });

  test('a folder from an older release is refused', () => {
    const folder = synth(withWeb, form);
    fs.rmSync(path.join(folder, 'cdktf-argocd.json'));
    expect(() => load(folder)).toThrow(/was synthesized by an older release; synthesize it again/);
  });

  test('a change to the Terraform file makes the folder stale, unless it is to the line endings', () => {
    const folder = synth(withWeb, form);
    edit(terraformIn(folder, form), (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`);
    expect(load(folder)).toHaveLength(1);
    edit(terraformIn(folder, form), (text) => text.replace('a: 1', 'a: 2'));
    expect(() => load(folder)).toThrow(/has changed since cdktf-argocd.json was written; synthesize it again/);
  });
});

(which('terraform') ? test : test.skip)('"terraform fmt" makes no folder stale', async () => {
  const folder = synth((stack) => {
    web(stack);
    new TerraformOutput(stack, 'output', { value: variable(stack, 'tag').stringValue });
  }, HCL_FORM);
  const env = isolatedEnv(fs.mkdtempSync(path.join(parent, 'home-')));
  expect((await run('terraform', ['fmt'], { cwd: folder, env })).stdout).toContain('cdk.tf');
  expect(load(folder)).toHaveLength(1);
});

test('HCL is read also if cdktf has named the file cdk.tf.json', () => {
  process.env.SYNTH_HCL_OUTPUT = '1';
  try {
    const app = new App({ outdir: fs.mkdtempSync(path.join(parent, 'out-')) });
    const stack = new TerraformStack(app, 'test');
    withWeb(stack, new KubernetesProvider(stack, 'p'));
    app.synth();
    expect(load(app.outdir)).toMatchObject([{ manifest: { spec: { source: { chart: 'web' } } } }]);
  } finally {
    delete process.env.SYNTH_HCL_OUTPUT;
  }
});

test('an emptied Terraform file is refused, and not taken for a stack without objects', () => {
  const folder = synth(withWeb);
  edit(terraformIn(folder, JSON_FORM), () => '');
  expect(() => load(folder)).toThrow(/neither JSON nor HCL; synthesize it again/);
});

test('a file in another format is refused', () => {
  const folder = synth(withWeb);
  edit(path.join(folder, 'cdktf-argocd.json'), (text) => text.replace('"format": 1', '"format": 2'));
  expect(() => load(folder)).toThrow(/another release; synthesize it again/);
});

test('the file that an app leaves behind when it stops using the library is ignored', () => {
  const folder = synth((stack) => raw(stack, 'own', 'kubernetes_manifest', { manifest: application('own', {}) }));
  fs.writeFileSync(path.join(folder, 'cdktf-argocd.json'), recordIn(synth(withWeb)));
  expect(load(folder).map(({ manifest }) => manifest.metadata.name)).toEqual(['own']);
});

describe('a token', () => {
  const withTokens = (change: (text: string) => string) =>
    synth((stack) => {
      const tag = variable(stack, 'tag').stringValue;
      web(stack, { source: source({ tag: `v${tag}`, login: change(`${tag}hunter22`), replicas: 2 }) });
    });
  const valuesOf = ({ manifest }: any) => parse(manifest.spec.source.helm.values);

  test('leaves the values beside it readable', () => {
    expect(load(withTokens(Fn.upper)).map(valuesOf)).toEqual([
      { tag: 'v(known after apply from var.tag)', login: '(known after apply from expression 1)', replicas: 2 },
    ]);
  });

  test('is the same on two sides only if its expression is', () => {
    const loader = new InputLoader();
    const logins = [Fn.upper, Fn.lower, Fn.upper].map(
      (change) => valuesOf(loader.load(withTokens(change)).objects[0]).login,
    );
    expect(logins.map((login) => /\d+/.exec(login)![0])).toEqual(['1', '2', '1']);
  });
});

describe('a raw override', () => {
  const FIELD = 'manifest.spec.source.targetRevision';

  test.each<[string, DeclareStack]>([
    ['the resource', (stack) => web(stack).resource.addOverride(FIELD, '2.0.0')],
    [
      'the stack',
      (stack) => {
        web(stack);
        stack.addOverride(`resource.kubernetes_manifest.application_web.${FIELD}`, '2.0.0');
      },
    ],
  ])('on %s counts', (_, declare) => {
    const [object] = load(synth(declare));
    expect([object.manifest.spec.source.targetRevision, object.problem]).toEqual(['2.0.0', undefined]);
  });

  test('of the whole body counts in JSON, and is named in HCL', () => {
    const declare: DeclareStack = (stack, provider) =>
      web(stack, { provider }).resource.addOverride('yaml_body', documents(application('web', { path: 'other' })));
    expect(load(synth(declare, KUBECTL_FORM))).toMatchObject([{ manifest: { spec: { source: { path: 'other' } } } }]);
    expect(load(synth(declare, ['kubectl', 'HCL']))).toMatchObject([
      { manifest: { kind: 'Application', metadata: { name: 'web' } }, problem: { status: 'not-rendered' } },
    ]);
  });

  test('of count takes the object away, or is named', () => {
    expect(load(synth((stack) => web(stack).resource.addOverride('count', 0)))).toEqual([]);
    for (const form of [JSON_FORM, HCL_FORM]) {
      const folder = synth((stack) => (web(stack).resource.count = variable(stack, 'count').numberValue), form);
      expect(load(folder)).toMatchObject([{ manifest: { kind: 'Application' }, problem: { status: 'not-rendered' } }]);
    }
  });

  test('of something else leaves the object as it is', () => {
    const folder = synth((stack) => web(stack).resource.addOverride('timeouts.create', '1h'));
    expect(JSON.parse(recordIn(folder)).objects).toMatchObject([{ overridden: false }]);
  });

  test('keeps a sensitive application sensitive', () => {
    const folder = synth((stack) => web(stack, { sensitive: true }).resource.addOverride('count', 1));
    expect(load(folder)).toMatchObject([{ sensitive: true }]);
  });

  test('that takes a secret out of the Terraform file takes it out of the manifests too', () => {
    const folder = synth((stack) => {
      const auth = RepositoryAuth.password({ username: 'deploy', password: 'hunter22' });
      const { resource } = new ArgoRepository(stack, 'private', { url: 'https://git.example.com/a.git', auth });
      resource.addOverride('data.password', variable(stack, 'password').stringValue);
    });
    expect(fs.readFileSync(terraformIn(folder, JSON_FORM), 'utf8') + recordIn(folder)).not.toContain('hunter22');
    expect(load(folder)[0].manifest.stringData.password).toBe('(known after apply from var.password)');
  });
});

describe.each<[string, DeclareStack]>([
  ['beside them', withWeb],
  ['in an app that has none', () => {}],
])('an object without our constructs, %s,', (_, rest) => {
  const others = (folder: string) => load(folder).filter(({ manifest }) => manifest.metadata.name !== 'web');
  const declare: DeclareStack = (stack, provider) => {
    rest(stack, provider);
    const tag = variable(stack, 'tag').stringValue;
    raw(stack, 'map', 'kubernetes_manifest', { manifest: configMap('map', { tag: Fn.upper(tag) }) });
    raw(stack, 'own', 'kubernetes_manifest', { manifest: application('own', { path: '$${a}', targetRevision: tag }) });
    raw(stack, 'file', 'kubernetes_manifest', { manifest: Fn.yamldecode(Fn.file('a.yaml')) });
  };
  const unread = (name: string) => ({
    manifest: { kind: 'Resource', metadata: { name: `kubernetes_manifest.${name}` } },
    problem: { status: 'not-rendered' },
  });

  test('counts in JSON, unless its whole manifest is an expression', () => {
    expect(others(synth(declare))).toMatchObject([
      unread('file'),
      { manifest: { spec: { source: { path: '${a}', targetRevision: '(known after apply from var.tag)' } } } },
    ]);
  });

  test('is named in HCL', () => {
    expect(others(synth(declare, HCL_FORM))).toMatchObject([unread('own'), unread('file')]);
  });

  test('counts as YAML with a reference in it', () => {
    const folder = synth((stack, provider) => {
      rest(stack, provider);
      const body = documents(application('own', { path: 'PATH' })).replace('PATH', variable(stack, 'path').stringValue);
      raw(stack, 'own', 'kubectl_manifest', { yaml_body: body, override_namespace: 'team' });
    }, KUBECTL_FORM);
    expect(others(folder)).toMatchObject([
      {
        manifest: { metadata: { namespace: 'team' }, spec: { source: { path: '(known after apply from var.path)' } } },
      },
    ]);
  });

  test.each([JSON_FORM, HCL_FORM])('is mentioned if it may be in a module, for %s in %s', (...form) => {
    const folder = synth((stack, provider) => {
      rest(stack, provider);
      new TerraformHclModule(stack, 'module', { source: 'example/module/kubernetes' });
    }, form);
    expect(new InputLoader().load(folder).notes).toEqual([expect.stringContaining('inside Terraform modules')]);
  });
});
