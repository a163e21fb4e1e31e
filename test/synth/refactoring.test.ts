// The `moved` and `removed` blocks that synth adds by itself. test/cluster shows what Terraform does with them.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { Manifest } from '@cdktf/provider-kubernetes/lib/manifest';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformDataSource, TerraformLocal, TerraformResource, TerraformStack, TerraformVariable } from 'cdktf';
import { Construct } from 'constructs';
import {
  ArgoApplication,
  ArgoApplicationSet,
  ArgoCd,
  ArgoManifests,
  ArgoRepository,
  Generator,
  KubectlProvider,
} from '../../src';
import { bareStack, errorsOf, newStack, REPO, synth, WEB } from '../support/synth';

const outdir = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-folder-'));
afterAll(() => fs.rmSync(outdir, { recursive: true }));

const web = (scope: Construct, props = {}) => new ArgoApplication(scope, 'web', { ...WEB, ...props });
const prefixed = (scope: Construct, logicalIdPrefix: string, props = {}) =>
  new ArgoCd(scope, logicalIdPrefix, { logicalIdPrefix, ...props });
const otherStack = (stack: TerraformStack, config = {}) => {
  const other = new TerraformStack(App.of(stack), 'other');
  new KubernetesProvider(other, 'kubernetes', config);
  return other;
};
const short = (address: string) => address.replace('kubernetes_manifest.', '');
const changesOf = (stack: TerraformStack) => {
  const { moved = [], removed = [] } = synth(stack);
  return [
    ...moved.map(({ from, to }: any) => `${short(from)} > ${short(to)}`),
    ...removed.map(({ from }: any) => `forget ${short(from)}`),
  ];
};

describe('within a stack', () => {
  test('an object at its default address needs no block', () => {
    const stack = newStack();
    web(stack);
    expect(changesOf(stack)).toEqual([]);
  });

  test('the moves lead through each prefix to the logical id', () => {
    const stack = newStack();
    web(prefixed(prefixed(stack, 'outer'), 'inner'), { logicalId: 'mine' });
    expect(changesOf(stack)).toEqual([
      'application_web > outer_application_web',
      'outer_application_web > inner_application_web',
      'inner_application_web > mine',
    ]);
  });

  test('gates move with their object', () => {
    const stack = newStack();
    web(prefixed(stack, 'p'), { wait: true, validate: true, syncPolicy: { automated: {} } });
    expect(changesOf(stack)).toEqual([
      'application_web > p_application_web',
      'terraform_data.validate_application_web > terraform_data.validate_p_application_web',
      'terraform_data.wait_application_web > terraform_data.wait_p_application_web',
    ]);
  });

  test('a Secret moves too, and overrideLogicalId counts as a logical id', () => {
    const stack = newStack();
    new ArgoRepository(stack, 'git', { url: REPO }).resource.overrideLogicalId('mine');
    expect(changesOf(stack)).toEqual(['kubernetes_secret_v1.secret_git > kubernetes_secret_v1.mine']);
  });

  test.each<[string, (stack: TerraformStack) => unknown]>([
    ['another object', (stack) => web(stack, { argocdNamespace: 'other' })],
    ['a raw resource', (stack) => new Manifest(stack, 'application_web', { manifest: {} })],
  ])('an address that %s has is left alone', (_, declare) => {
    const stack = newStack();
    declare(stack);
    web(prefixed(stack, 'p'));
    expect(changesOf(stack)).toEqual([]);
  });

  test('an address that two could claim is forgotten', () => {
    const stack = newStack();
    for (const name of ['a', 'b']) web(prefixed(stack, name, { namespace: name }));
    expect(changesOf(stack)).toEqual(['forget application_web']);
  });

  test('movedFrom settles that, and stays the last move', () => {
    const stack = newStack();
    web(prefixed(stack, 'a', { namespace: 'a' }), { movedFrom: 'kubernetes_manifest.application_web' });
    web(prefixed(stack, 'b', { namespace: 'b' }));
    new ArgoApplication(prefixed(stack, 'new'), 'api', {
      ...WEB,
      movedFrom: 'kubernetes_manifest.old_application_api',
    });
    expect(changesOf(stack)).toEqual([
      'application_web > a_application_web',
      'application_api > old_application_api',
      'old_application_api > new_application_api',
    ]);
  });

  test("the user's own moved block is the only one to its address", () => {
    const stack = newStack();
    web(prefixed(stack, 'p'));
    stack.addOverride('moved', [{ from: 'kubernetes_manifest.raw', to: 'kubernetes_manifest.p_application_web' }]);
    expect(changesOf(stack)).toEqual(['raw > p_application_web', 'forget application_web']);
  });

  test('on kubectl, each address on the other back end is forgotten', () => {
    const stack = bareStack();
    web(prefixed(stack, 'p', { provider: new KubectlProvider(stack, 'kubectl') }));
    expect(changesOf(stack)).toEqual([
      'kubectl_manifest.application_web > kubectl_manifest.p_application_web',
      'forget application_web',
      'forget p_application_web',
    ]);
  });
});

describe('an object that Terraform no longer manages here is forgotten', () => {
  const WITH_GATES = [
    'forget application_web',
    'forget terraform_data.validate_application_web',
    'forget terraform_data.wait_application_web',
  ];

  test('in another stack, also by a stack that has no construct of the library and no provider left', () => {
    for (const stack of [newStack(), bareStack()]) {
      web(otherStack(stack));
      expect(changesOf(stack)).toEqual(['forget application_web']);
    }
  });

  test('below the prefixes of either stack', () => {
    const stack = newStack();
    prefixed(stack, 'here');
    web(prefixed(otherStack(stack), 'there'));
    expect(changesOf(stack)).toEqual([
      'forget application_web',
      'forget there_application_web',
      'forget here_application_web',
    ]);
  });

  test('as a known row of a set', () => {
    const stack = newStack();
    const generators = [Generator.list({ elements: [{ app: 'web' }] })];
    new ArgoApplicationSet(stack, 'all', { generators, template: { ...WEB, name: '{{app}}' } });
    expect(changesOf(stack)).toEqual(WITH_GATES);
  });

  test('below an ArgoManifests in the stack, or outside of all stacks', () => {
    const [first, second] = [newStack(), newStack()];
    web(new ArgoManifests(first, 'files', { outdir: path.join(outdir, 'in') }));
    expect(changesOf(first)).toEqual(WITH_GATES);
    const files = new ArgoManifests(App.of(second), 'files', { outdir: path.join(outdir, 'out') });
    web(files);
    files.write();
    expect(changesOf(second)).toEqual(WITH_GATES);
  });

  test('and a stack that the library could not reach fails the synth', () => {
    const app = App.of(bareStack());
    const files = new ArgoManifests(app, 'files', { outdir: path.join(outdir, 'early') });
    files.write();
    new TerraformStack(app, 'late');
    app.node.tryRemoveChild('stack');
    expect(() => app.synth()).toThrow(
      /was written before the stack late was created, .*; call write\(\) just before app.synth\(\)/,
    );
  });
});

describe("another stack's object of the same name", () => {
  const cluster = (stack: TerraformStack) =>
    new TerraformResource(stack, 'cluster', { terraformResourceType: 'terraform_data' }).getStringAttribute('output');
  const lookUp = (name: string) => (stack: TerraformStack) => {
    const data = new TerraformDataSource(stack, 'cluster', { terraformResourceType: 'aws_eks_cluster' });
    data.addOverride('name', name);
    return { host: new TerraformLocal(stack, 'host', data.getStringAttribute('endpoint')).asString };
  };
  const variable = (stack: TerraformStack) => ({ host: new TerraformVariable(stack, 'host', {}).stringValue });
  type Config = object | ((stack: TerraformStack) => object);

  function isForgotten(here: Config, there: Config) {
    const stack = bareStack();
    const other = new TerraformStack(App.of(stack), 'other');
    for (const [scope, config] of [
      [stack, here],
      [other, there],
    ] as const) {
      new KubernetesProvider(scope, 'kubernetes', typeof config === 'function' ? config(scope) : config);
    }
    web(other);
    return changesOf(stack).includes('forget application_web');
  }

  test.each<[string, Config, Config]>([
    ['contexts', { configContext: 'dev' }, { configContext: 'prod' }],
    ['hosts', { host: 'https://dev' }, { host: 'https://prod' }],
    ['files', { configPath: '~/dev' }, { configPaths: ['~/prod'] }],
    ['clusters that each stack creates', (stack) => ({ host: cluster(stack) }), (stack) => ({ host: cluster(stack) })],
    ['clusters that each stack looks up', lookUp('dev'), lookUp('prod')],
  ])('does not keep this one from being deleted, with different %s', (_, here, there) => {
    expect(isForgotten(here, there)).toBe(false);
  });

  test.each<[string, Config, Config]>([
    [
      'one context in two files',
      { configContext: 'prod', configPath: 'a' },
      { configContext: 'prod', configPath: 'b' },
    ],
    ['two spellings of a host', { host: 'https://Prod:443/' }, { host: 'prod' }],
    [
      'two spellings of a file',
      { configPath: '~/.kube/config' },
      { configPath: path.join(os.homedir(), '.kube/config') },
    ],
    ['a context and none', { configContext: 'prod' }, {}],
    ['a context and a host', { configContext: 'prod' }, { host: 'https://prod' }],
    ['variables', variable, variable],
    ['one cluster that both look up', lookUp('prod'), lookUp('prod')],
    ['a cluster that one creates and the other looks up', (stack) => ({ host: cluster(stack) }), lookUp('prod')],
  ])('may be this one, with %s', (_, here, there) => {
    expect(isForgotten(here, there)).toBe(true);
  });

  test('is this one if both take the cluster from one resource, and not if from two', () => {
    const forgets = (isShared: boolean) => {
      const stack = bareStack();
      const [first, second] = ['first', 'second'].map((name) => cluster(new TerraformStack(App.of(stack), name)));
      new KubernetesProvider(stack, 'kubernetes', { host: first });
      web(otherStack(stack, { host: isShared ? first : second }));
      return changesOf(stack);
    };
    expect([forgets(true), forgets(false)]).toEqual([['forget application_web'], []]);
  });

  test('does not keep this one from moving', () => {
    const stack = bareStack();
    new KubernetesProvider(stack, 'kubernetes', variable(stack));
    web(prefixed(stack, 'dev'));
    web(prefixed(otherStack(stack), 'prod'));
    expect(changesOf(stack)).toEqual(['application_web > dev_application_web']);
  });
});

test("an override of the kubectl provider on the stack is refused, since the objects' copy would lack it", () => {
  const stack = bareStack();
  web(stack, { provider: new KubectlProvider(stack, 'kubectl') });
  stack.addOverride('provider.kubectl.0.config_context', 'prod');
  expect(errorsOf(stack)).toEqual([
    expect.stringMatching(/is overridden on the stack, .*; call addOverride on the provider instead/),
  ]);
});
