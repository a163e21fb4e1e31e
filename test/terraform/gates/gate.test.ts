import * as fs from 'node:fs';
import * as path from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import {
  App,
  CloudBackend,
  NamedCloudWorkspace,
  NamedRemoteWorkspace,
  RemoteBackend,
  S3Backend,
  TerraformResource,
  TerraformStack,
  TerraformVariable,
} from 'cdktf';
import { Construct } from 'constructs';
import {
  ArgoApplication,
  ArgoApplicationProps,
  ArgoApplicationSet,
  ArgoApplicationStatus,
  ArgoCd,
  ArgoProject,
  Generator,
  Source,
} from '../../../src';
import { KubectlProvider } from '../../support/kubectl-provider';
import { bareStack, CHART, errorsOf, newStack, REPO, synth, warningsOf, WEB, withApp } from '../../support/synth';

const FAIL_FAST = { wait: true, syncPolicy: { automated: {} } };
const BACKENDS = {
  CloudBackend: (scope: Construct) =>
    new CloudBackend(scope, { organization: 'acme', workspaces: new NamedCloudWorkspace('web') }),
  RemoteBackend: (scope: Construct) =>
    new RemoteBackend(scope, { organization: 'acme', workspaces: new NamedRemoteWorkspace('web') }),
  'a nested CloudBackend': (scope: Construct): unknown => BACKENDS.CloudBackend(new Construct(scope, 'state')),
};
const gateOf = (stack: TerraformStack, id = 'wait_application_web') => synth(stack).resource.terraform_data[id];
const commandOf = (gate: any) => gate.provisioner.at(-1)['local-exec'];

/** The request of a gate that holds no token. */
const requestOf = (gate: any) =>
  JSON.parse(
    JSON.parse(/"CDKTF_ARGOCD_REQUEST" = nonsensitive\(sensitive\((".*?")\)\)\}/.exec(commandOf(gate).environment)![1]),
  );

describe('wait', () => {
  test.each(['kubernetes', 'kubectl'])(
    'on %s is a gate after the object, which gets no stamp and no wait of its own',
    (type) => {
      const stack = newStack();
      const provider = type === 'kubectl' ? new KubectlProvider(stack, 'kubectl') : undefined;
      const { app } = withApp(
        { ...FAIL_FAST, provider, source: Source.git({ repoUrl: REPO, path: 'web', name: 'named' }) },
        stack,
      );
      new TerraformResource(stack, 'after', { terraformResourceType: 'terraform_data', dependsOn: [app] });
      new ArgoApplicationStatus(stack, 'status', { name: 'web' });

      const { resource, data } = synth(stack);
      const address = `${type}_manifest.application_web`;
      expect(gateOf(stack)).toMatchObject({ depends_on: [address], lifecycle: { replace_triggered_by: [address] } });
      expect(Object.keys(resource[`${type}_manifest`])).toEqual(['application_web']);
      expect(app.toManifest().spec.source.name).toBe('named');
      expect(resource.terraform_data.after.depends_on).toEqual(['terraform_data.wait_application_web']);
      expect(Object.values<any>(data.kubernetes_resources)[0].depends_on).toEqual([
        'terraform_data.wait_application_web',
      ]);
    },
  );

  test("runs the program from the stack's folder, with no shell", () => {
    const { stack } = withApp(FAIL_FAST);
    const {
      interpreter: [node, program],
      command,
    } = commandOf(gateOf(stack));
    expect([node, command]).toEqual(['node', 'wait']);
    expect(fs.readFileSync(path.join(App.of(stack).outdir, 'stacks/stack', program), 'utf8')).toContain(
      'CDKTF_ARGOCD_REQUEST',
    );
  });

  test("passes the options and the settings of the object's own provider", () => {
    const stack = newStack();
    const provider = new KubernetesProvider(stack, 'eu', {
      alias: 'eu',
      host: 'https://eu',
      exec: [{ apiVersion: 'v1', command: 'login' }],
    });
    const waitOptions = { failFast: true, grace: '5s', children: true };
    const argo = new ArgoCd(stack, 'argo', { namespace: 'gitops', provider });
    new ArgoApplication(argo, 'web', {
      ...WEB,
      ...FAIL_FAST,
      waitOptions,
      argocdNamespace: 'team',
      ignoreChanges: ['/spec/project'],
      timeouts: { create: '5m', update: '1h' },
    });
    expect(requestOf(gateOf(stack))).toEqual({
      kind: 'Application',
      name: 'web',
      namespace: 'team',
      controlPlaneNamespace: 'gitops',
      provider: {
        type: 'kubernetes',
        config: { alias: 'eu', host: 'https://eu', exec: [{ api_version: 'v1', command: 'login' }] },
      },
      sensitive: false,
      timeout: '1h',
      grace: '5s',
      health: ['Healthy'],
      sync: false,
      children: true,
      requireOperation: null,
      ignoreChanges: [['spec', 'project']],
    });
  });

  test("keeps the provider's credentials out of what Terraform stores", () => {
    const stack = bareStack();
    new KubernetesProvider(stack, 'kubernetes', {
      token: new TerraformVariable(stack, 'token', { sensitive: true }).stringValue,
    });
    const { provisioner, ...stored } = gateOf(withApp(FAIL_FAST, stack).stack);
    expect(JSON.stringify(provisioner)).toMatch(/nonsensitive\(sensitive\(jsonencode\(.*var\.token/);
    expect(JSON.stringify(stored)).not.toContain('var.token');
  });

  test('still keeps Terraform from replacing an application that the plain wait has tainted', () => {
    expect(
      synth(withApp(FAIL_FAST).stack).resource.kubernetes_manifest.application_web.lifecycle.create_before_destroy,
    ).toBe(true);
  });

  test.each([{ grace: '5s' }, { sync: true }, { children: true }])('%j needs failFast', (waitOptions) => {
    const errors = (failFast?: boolean, stack = newStack()) =>
      errorsOf(withApp({ ...FAIL_FAST, waitOptions: { ...waitOptions, failFast } }, stack).stack);
    const remote = () => {
      const stack = newStack();
      BACKENDS.CloudBackend(stack);
      return stack;
    };
    expect([errors(), errors(true, remote())]).toEqual([[], []]);
    expect(errors(false)).toEqual([expect.stringContaining('needs failFast')]);
    expect(errors(undefined, remote())).toEqual([expect.stringMatching(/needs failFast.*CloudBackend/)]);
  });

  test('grace is a duration', () => {
    expect(errorsOf(withApp({ ...FAIL_FAST, waitOptions: { failFast: true, grace: '5' } }).stack)).toEqual([
      expect.stringContaining('\'waitOptions.grace\' is not a duration, got "5"'),
    ]);
  });

  test('manual sync is a warning unless the wait syncs', () => {
    const warnings = (sync: boolean) =>
      warningsOf(withApp({ wait: true, waitOptions: { failFast: true, sync } }).stack);
    expect([warnings(false), warnings(true)]).toEqual([[expect.stringContaining('[wait-manual-sync]')], []]);
  });

  test("refuses the stack's override of the provider, which the program would not see", () => {
    const { stack } = withApp(FAIL_FAST);
    stack.addOverride('provider.kubernetes.0.host', 'https://other');
    expect(errorsOf(stack)).toEqual([expect.stringContaining('call addOverride on stack/kubernetes instead')]);
  });

  test('is how a set waits', () => {
    const stack = newStack();
    const template = { ...WEB, name: '{{name}}' };
    new ArgoApplicationSet(stack, 'all', {
      generators: [Generator.clusters()],
      template,
      wait: true,
      waitOptions: { sync: true },
    });
    expect(requestOf(gateOf(stack, 'wait_applicationset_all'))).toMatchObject({
      kind: 'ApplicationSet',
      name: 'all',
      sync: true,
    });
  });
});

describe('which wait is used', () => {
  const WATCHER = ['terraform_data.wait_application_web'];
  const PROVIDERS = {
    kubernetes: ['kubernetes_manifest.application_web'],
    kubectl: ['kubectl_manifest.wait_application_web'],
  };

  /** What a dependent resource waits for, which must be the stack's only wait. */
  function awaited(stack: TerraformStack, app: ArgoApplication, declareLast?: () => unknown): string[] {
    const after = new TerraformResource(stack, 'after', {
      terraformResourceType: 'terraform_data',
      dependsOn: [{ fqn: app.fqn }],
    });
    declareLast?.();
    const { resource } = synth(stack);
    const waits = Object.entries<object>(resource).flatMap(([type, named]) =>
      Object.entries(named)
        .filter(([, body]) => body.provisioner ?? body.wait_for ?? body.wait?.fields)
        .map(([name]) => `${type}.${name}`),
    );
    expect(resource.terraform_data[after.friendlyUniqueId].depends_on).toEqual(waits);
    return waits;
  }

  describe.each(Object.entries(BACKENDS))('with %s', (_, declareBackend) => {
    test.each([
      ['kubernetes', 'before'],
      ['kubernetes', 'after'],
      ['kubectl', 'before'],
      ['kubectl', 'after'],
    ] as const)("it is the provider's on %s, with the backend declared %s the application", (type, when) => {
      const stack = newStack();
      if (when === 'before') declareBackend(stack);
      const { app } = withApp(
        { ...FAIL_FAST, provider: type === 'kubectl' ? new KubectlProvider(stack, 'kubectl') : undefined },
        stack,
      );
      expect(awaited(stack, app, () => when === 'after' && declareBackend(stack))).toEqual(PROVIDERS[type]);
    });

    test('failFast: true chooses the watcher', () => {
      const { stack, app } = withApp({ ...FAIL_FAST, waitOptions: { failFast: true } });
      expect(awaited(stack, app, () => declareBackend(stack))).toEqual(WATCHER);
    });
  });

  test('a backend that only stores the state keeps the watcher', () => {
    const { stack, app } = withApp(FAIL_FAST);
    expect(awaited(stack, app, () => new S3Backend(stack, { bucket: 'state', key: 'web' }))).toEqual(WATCHER);
  });

  test("failFast: false in the defaults also holds beside an application's own options", () => {
    const stack = newStack();
    const argo = new ArgoCd(stack, 'argo', { defaults: { waitOptions: { failFast: false } } });
    const app = new ArgoApplication(argo, 'web', { ...WEB, ...FAIL_FAST, waitOptions: { requireOperation: false } });
    expect(awaited(stack, app)).toEqual(PROVIDERS.kubernetes);
  });
});

describe('validate', () => {
  const ID = 'validate_application_web';

  test('is a gate before the object, and after what the object needs', () => {
    const { stack } = withApp({ validate: true, project: 'team' });
    new ArgoProject(stack, 'team');
    const { terraform_data: gates, kubernetes_manifest: objects } = synth(stack).resource;
    expect(gates[ID].depends_on).toEqual(['kubernetes_manifest.appproject_team']);
    expect(objects.application_web.depends_on).toContain(`terraform_data.${ID}`);
  });

  test('runs again when the source, the destination or the project changes, and not otherwise', () => {
    const triggerOf = (props: ArgoApplicationProps) =>
      gateOf(withApp({ validate: true, ...props }).stack, ID).triggers_replace;
    const changes = [{}, { source: Source.helm(CHART) }, { project: 'team' }, { destination: { namespace: 'other' } }];
    expect(new Set(changes.map(triggerOf)).size).toBe(changes.length);
    expect(triggerOf({ labels: { a: 'b' }, syncPolicy: { automated: {} } })).toBe(triggerOf({}));
  });

  test('refuses an override on the resource, which it would not see', () => {
    const { stack, app } = withApp({ validate: true });
    app.resource.addOverride('manifest.spec.project', 'team');
    expect(() => synth(stack)).toThrow('where validate cannot see it');
  });
});
