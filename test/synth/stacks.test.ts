import { KubernetesProvider, KubernetesProviderConfig } from '@cdktf/provider-kubernetes/lib/provider';
import { Aspects, TerraformStack, TerraformVariable } from 'cdktf';
import {
  ArgoApplication,
  ArgoApplicationSet,
  ArgoCd,
  ArgoCluster,
  ArgoManifests,
  ArgoProject,
  ArgoRepository,
  ArgoRepositoryCredentials,
  ArgoTesting,
  KubectlProvider,
} from '../../src';
import { bareStack, errorsOf, newStack, REPO, synth, warningsOf, WEB, withApp } from '../support/synth';

const PROD = { configPath: '~/.kube/config', configContext: 'prod' };
const ids = (stack: TerraformStack) => ArgoTesting.findings(stack).map(({ level, ruleId }) => `${level} ${ruleId}`);

function twoStacks(first: KubernetesProviderConfig = PROD, second = first) {
  const one = bareStack();
  const other = new TerraformStack(one.node.root, 'other');
  new KubernetesProvider(one, 'kubernetes', first);
  new KubernetesProvider(other, 'kubernetes', second);
  return [one, other];
}

describe('an object in two stacks', () => {
  test.each<[KubernetesProviderConfig, KubernetesProviderConfig, object, boolean]>([
    [PROD, PROD, {}, true],
    [{ host: 'https://a', token: '1' }, { host: 'https://a', token: '2' }, {}, true],
    [PROD, { ...PROD, configContext: 'stage' }, {}, false],
    [{ host: 'https://a' }, { host: 'https://b' }, {}, false],
    [PROD, PROD, { argocdNamespace: 'other' }, false],
    [PROD, PROD, { name: 'other' }, false],
  ])('with the providers %j and %j, and %j, is warned of: %s', (first, second, props, isWarned) => {
    const [one, other] = twoStacks(first, second);
    withApp({}, one);
    withApp(props, other);
    expect([ids(one), ids(other)]).toEqual(Array(2).fill(isWarned ? ['warning object-in-two-stacks'] : []));
  });

  test('is found across back ends, and the message names the other', () => {
    const [one, other] = twoStacks();
    withApp({}, one);
    withApp({ provider: new KubectlProvider(other, 'kubectl', PROD) }, other);
    expect(ArgoTesting.findings(one)[0].message).toContain('that other/web manages too');
  });

  test("is not assumed from each stack's own variable", () => {
    const stacks = twoStacks().map((stack) => {
      const host = new TerraformVariable(stack, 'host', {}).stringValue;
      return withApp({ provider: new KubernetesProvider(stack, 'byHost', { alias: 'host', host }) }, stack).stack;
    });
    expect(stacks.flatMap(ids)).toEqual([]);
  });
});

describe('an application whose project is in another stack', () => {
  const PROJECT = {
    sourceRepos: ['https://git.example.com/other.git'],
    destinations: [{ server: '*', namespace: '*' }],
  };

  test('is checked against it, and does not come to depend on that stack', () => {
    const [one, other] = twoStacks();
    withApp({ project: 'shop' }, one);
    const project = new ArgoProject(other, 'shop', PROJECT);
    expect(ids(one)).toEqual(['warning repository-not-permitted']);
    expect([synth(one).resource.kubernetes_manifest.application_web.depends_on, one.dependencies]).toEqual([
      undefined,
      [],
    ]);
    project.addSourceRepo(REPO);
    expect(ids(one)).toEqual([]);
  });

  test("may use what is scoped to the project there, and is not checked against another cluster's", () => {
    const [one, other] = twoStacks();
    const [stage, prod] = twoStacks({ ...PROD, configContext: 'stage' }, PROD);
    for (const stack of [one, stage]) withApp({ project: 'shop' }, stack);
    for (const stack of [other, prod]) new ArgoProject(stack, 'shop', PROJECT);
    new ArgoRepository(other, 'git', { url: REPO, project: 'shop' });
    expect([ids(one), ids(stage)]).toEqual([[], []]);
  });

  test.each([0, 1])(
    'is not checked against what an aspect there has yet to change, with the project in stack %i',
    (at) => {
      const stacks = twoStacks();
      withApp({ project: 'shop' }, stacks[1 - at]);
      const project = new ArgoProject(stacks[at], 'shop', PROJECT);
      Aspects.of(stacks[at]).add({ visit: (node) => node === project && project.addSourceRepo(REPO) });
      expect(warningsOf(stacks[1 - at])).toEqual([]);
    },
  );

  test('is checked too if it is written to a file', () => {
    const [one] = twoStacks();
    new ArgoProject(one, 'shop', PROJECT);
    new ArgoApplication(new ArgoManifests(one, 'gitops', { outdir: 'never-written' }), 'web', {
      ...WEB,
      project: 'shop',
    });
    expect(ids(one)).toEqual(['warning repository-not-permitted']);
  });
});

describe('forget', () => {
  const removed = (stack: TerraformStack) =>
    synth(stack).removed.map(({ from, lifecycle }: any) => (lifecycle.destroy === false ? from : ''));

  test('takes the address that each kind would have', () => {
    const stack = newStack();
    ArgoProject.forget(stack, 'shop.eu');
    ArgoProject.forget(new ArgoCd(stack, 'argo', { logicalIdPrefix: 'prod' }), 'MyShop');
    ArgoRepository.forget(stack, 'git');
    ArgoRepositoryCredentials.forget(stack, 'github');
    ArgoCluster.forget(stack, 'eu', { logicalId: 'europe' });
    ArgoApplicationSet.forget(stack, 'envs');
    expect(removed(stack).filter((address: string) => !address.startsWith('terraform_data'))).toEqual([
      'kubernetes_manifest.appproject_shop_eu',
      'kubernetes_manifest.prod_appproject_my-shop',
      'kubernetes_secret_v1.secret_git',
      'kubernetes_secret_v1.secret_github',
      'kubernetes_secret_v1.europe',
      'kubernetes_manifest.applicationset_envs',
      'kubernetes_manifest.deletion_protection_policy',
      'kubernetes_manifest.deletion_protection_binding',
    ]);
  });

  test('covers every resource that an application can have', () => {
    const resources = [
      { waitOptions: { failFast: true }, validate: true, deletionProtection: true },
      { waitOptions: { failFast: false } },
    ].flatMap((props) =>
      [false, true].flatMap((onKubectl) => {
        const stack = newStack();
        withApp(
          { wait: true, ...props, provider: onKubectl ? new KubectlProvider(stack, 'kubectl', PROD) : undefined },
          stack,
        );
        return Object.entries<object>(synth(stack).resource).flatMap(([type, named]) =>
          Object.keys(named).map((name) => `${type}.${name}`),
        );
      }),
    );
    const stack = newStack();
    ArgoApplication.forget(stack, 'web');
    new KubectlProvider(stack, 'kubectl', PROD);
    expect(removed(stack).sort()).toEqual(
      [...new Set(resources)].filter((address) => address !== 'terraform_data.all_validated').sort(),
    );
  });

  test('is refused while the stack still has the object, and for a name that is not known', () => {
    const { stack } = withApp();
    ArgoApplication.forget(stack, 'web');
    ArgoProject.forget(stack, new TerraformVariable(stack, 'name', {}).stringValue);
    expect(errorsOf(stack)).toEqual([
      expect.stringContaining('is still the address of stack/web'),
      expect.stringContaining('give the logicalId'),
    ]);
  });
});
