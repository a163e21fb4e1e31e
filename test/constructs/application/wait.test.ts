import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, Fn, TerraformLocal, TerraformOutput, TerraformStack, TerraformVariable } from 'cdktf';
import {
  ArgoApplication,
  ArgoApplicationProps,
  ArgoApplicationStatus,
  ArgoCd,
  HealthStatus,
  Source,
} from '../../../src';
import { KubectlProvider } from '../../support/kubectl-provider';
import {
  bareStack,
  CHART,
  errorsOf,
  newStack,
  REPO,
  resourceOf,
  specOf,
  synth,
  warningsOf,
  WEB,
  withApp,
} from '../../support/synth';

const WAITING = { wait: true, waitOptions: { failFast: false }, syncPolicy: { automated: {} } };
const git = (options = {}) => Source.git({ repoUrl: REPO, path: 'web', ...options });
const stampOf = (props: ArgoApplicationProps) => specOf({ ...WAITING, ...props }).source.name;

describe("the provider's wait", () => {
  test('waits for the stamp, Synced, Healthy and a succeeded operation', () => {
    expect(resourceOf(withApp(WAITING).stack).wait.fields).toEqual({
      'status.sync.comparedTo.source.name': `^(${stampOf({})})$`,
      'status.sync.status': '^(Synced)$',
      'status.health.status': '^(Healthy)$',
      'status.operationState.phase': '^(Succeeded)$',
    });
  });

  test('the stamp changes with what Argo CD compares and with the project, and with nothing else', () => {
    const ignoring = { ignoreDifferences: [{ kind: 'A', jsonPointers: ['/a'] }] };
    const compared = [
      {},
      { source: git({ path: 'b' }) },
      { destination: { namespace: 'b' } },
      { project: 'other' },
      { project: 'third' },
      ignoring,
    ];
    expect(new Set(compared.map(stampOf)).size).toBe(compared.length);
    expect(stampOf({ labels: { a: 'b' }, revisionHistoryLimit: 1 })).toBe(stampOf({}));
  });

  test('the stamp goes into the first source that has no name and that others do not own', () => {
    const sources = [git({ name: 'named' }), git({ path: 'b' }), git({ path: 'c' })];
    const names = (ignoreChanges?: string[]) =>
      specOf({ ...WAITING, source: undefined, sources, ignoreChanges }).sources.map(({ name }: any) =>
        name?.slice(0, 3),
      );
    expect(names()).toEqual(['nam', 'tf-', undefined]);
    expect(names(['/spec/sources/1'])).toEqual(['nam', undefined, 'tf-']);
  });

  test('Terraform computes the stamp of a spec with tokens', () => {
    const stack = newStack();
    withApp(
      {
        ...WAITING,
        source: Source.helm({ ...CHART, targetRevision: new TerraformVariable(stack, 'v', {}).stringValue }),
      },
      stack,
    );
    expect(resourceOf(stack).manifest.spec.source.name).toMatch(
      /^tf-\$\{substr\(sha256\(jsonencode\(.*var\.v.*\)\), 0, 16\)\}$/,
    );
  });

  test('waitOptions name the health states, as text', () => {
    const waitOptions = {
      failFast: false,
      health: [HealthStatus.SUSPENDED, '.*' as HealthStatus],
      requireOperation: false,
    };
    const { fields } = resourceOf(withApp({ ...WAITING, waitOptions }).stack).wait;
    expect(fields['status.health.status']).toBe('^(Suspended|\\.\\*)$');
    expect(Object.keys(fields)).not.toContain('status.operationState.phase');
  });

  test.each<[ArgoApplicationProps, string]>([
    [{ source: git({ name: 'named' }) }, 'every source has a name already'],
    [{ ignoreChanges: ['/spec/source'] }, 'ignoreChanges leaves /spec/source to others'],
    [
      {
        source: undefined,
        sourceHydrator: { drySource: git({ targetRevision: 'main' }), syncSource: { targetBranch: 'a', path: 'b' } },
      },
      'sourceHydrator',
    ],
    [{ wait: undefined, waitOptions: {} }, "'waitOptions' is given without wait"],
    [{ waitOptions: { failFast: false, health: [] } }, "'waitOptions.health' is empty"],
  ])('is an error where it cannot work: %#', (props, message) => {
    expect(errorsOf(withApp({ ...WAITING, ...props }).stack)).toEqual([expect.stringContaining(message)]);
  });

  test.each([
    ['2.13', 1],
    ['2.14', 0],
  ])('on Argo CD %s gives %d errors', (version, count) => {
    const stack = newStack();
    new ArgoApplication(new ArgoCd(stack, 'argo', { version }), 'web', { ...WEB, ...WAITING });
    expect(errorsOf(stack)).toEqual(Array(count).fill(expect.stringContaining('only from Argo CD 2.14')));
  });

  test('under manual sync is a warning', () => {
    expect(warningsOf(withApp({ wait: true }).stack)).toEqual([expect.stringContaining('[wait-manual-sync]')]);
    expect(warningsOf(withApp(WAITING).stack)).toEqual([]);
  });
});

describe('ArgoApplicationStatus', () => {
  test('depends on the application of that name and namespace, whichever is declared first', () => {
    const stack = newStack();
    new ArgoApplicationStatus(stack, 'ours', { name: 'web' });
    new ArgoApplicationStatus(stack, 'elsewhere', { name: 'web', argocdNamespace: 'other' });
    withApp({}, stack);
    const readers = Object.values<any>(synth(stack).data.kubernetes_resources);
    expect(Object.fromEntries(readers.map((reader) => [reader.namespace, reader.depends_on]))).toEqual({
      argocd: ['kubernetes_manifest.application_web'],
      other: undefined,
    });
  });

  test("names the provider's limit for an application with several sources", () => {
    const { stack } = withApp({ source: undefined, sources: [git(), git({ path: 'b' })] });
    new ArgoApplicationStatus(stack, 'status', { name: 'web' });
    expect(errorsOf(stack)).toEqual([
      expect.stringMatching(/^\[stack\/status\] 'name' names an application with several sources.*data sources crash/),
    ]);
  });

  describe('guards a promotion', () => {
    const conditions = (stack: TerraformStack, targetRevision: string) => {
      withApp({ source: Source.helm({ ...CHART, targetRevision }) }, stack);
      return [resourceOf(stack).lifecycle?.precondition ?? []].flat().map(({ condition }) => condition);
    };

    test.each<[string, (stack: TerraformStack, revision: string) => string]>([
      ['directly', (_, revision) => revision],
      ['twice, in a function', (_, revision) => Fn.coalesce([revision, Fn.lower(revision)])],
      ['through a local', (stack, revision) => new TerraformLocal(stack, 'tested', revision).asString],
    ])('that takes the revision %s', (_, pass) => {
      const stack = newStack();
      const { revision } = new ArgoApplicationStatus(stack, 'status', { name: 'dev' });
      expect(conditions(stack, pass(stack, revision))).toEqual([
        expect.stringMatching(/data\.kubernetes_resources\..*== "Synced" && .*== "Healthy"/),
      ]);
    });

    test('that takes it from another stack', () => {
      const stack = newStack();
      const dev = new TerraformStack(App.of(stack), 'dev');
      new KubernetesProvider(dev, 'kubernetes');
      const { revision } = new ArgoApplicationStatus(dev, 'status', { name: 'dev' });
      expect(conditions(stack, revision)).toEqual([
        expect.stringMatching(/terraform_remote_state\.[\w.-]*\[0\]\.status\.health/),
      ]);
    });

    test('and nothing else', () => {
      const stack = newStack();
      const { revision, health } = new ArgoApplicationStatus(stack, 'status', { name: 'dev' });
      new TerraformOutput(stack, 'revision', { value: revision });
      expect(conditions(stack, health)).toEqual([]);
    });
  });

  test('needs a Kubernetes provider', () => {
    const stack = bareStack();
    new ArgoApplicationStatus(stack, 'status', { name: 'web', provider: new KubectlProvider(stack, 'kubectl') });
    expect(errorsOf(stack)).toContainEqual(expect.stringContaining("'provider' must be a KubernetesProvider"));
  });
});

test('importExisting warns of what it cannot see on an application with several sources and manual sync', () => {
  const several = { importExisting: true, source: undefined, sources: [git(), git({ path: 'b' })] };
  expect(warningsOf(withApp(several).stack)).toEqual([expect.stringContaining('[import-blind-spot]')]);
  expect(warningsOf(withApp({ ...several, syncPolicy: { automated: {} } }).stack)).toEqual([]);
  expect(warningsOf(withApp({ importExisting: true }).stack)).toEqual([]);
  const stack = bareStack();
  withApp({ ...several, provider: new KubectlProvider(stack, 'kubectl') }, stack);
  expect(warningsOf(stack)).toEqual([]);
});
