// Deploys with failFast, against a real Argo CD.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformOutput, TerraformVariable } from 'cdktf';
import { ArgoApplication, ArgoApplicationProps, ArgoApplicationStatus, Source } from '../../src';
import { Example } from '../support/example';
import { describeLive } from '../support/live';
import { publishWebChart, webApplication } from '../support/web-chart';
import { addProvider, BACKENDS, Declare, flat, Workspace } from '../support/workspace';

const FAIL_FAST = { wait: true, waitOptions: { grace: '0s' } };
const PROVIDER_WAIT = { wait: true, waitOptions: { failFast: false } };

/** The variables of the example that break its rollout, and the cause that the deploy must give. */
const FAULTS: [string, string][] = [
  ['chart_version=9.9.9', 'helm pull: chart "web" version "9.9.9" not found'],
  ['project=absent', 'Application referencing project absent which does not exist'],
  [
    'values={message="new",failingHook="PostSync"}',
    'PostSync hook Job web/web-hook: Job was active longer than specified deadline',
  ],
  ['values={port=99999}', 'Service web/web: Service "web" is invalid: [spec.ports[0].port: Invalid value: 99999'],
  ['values={replicas=1}', 'Deployment web/web: ProgressDeadlineExceeded'],
];

describeLive(
  'a deploy with failFast',
  (argo) => {
    const { plane } = argo;
    beforeAll(() => publishWebChart(argo));

    const chart = (targetRevision: string, values = {}) =>
      Source.helm({ repoUrl: argo.repositories.helmUrl(), chart: 'web', targetRevision, values });
    const web =
      (name: string, props: ArgoApplicationProps = {}): Declare =>
      (stack, provider) => {
        const syncPolicy = { automated: { prune: true } };
        new ArgoApplication(stack, name, {
          provider,
          source: chart('1.0.0'),
          destination: { namespace: 'default' },
          syncPolicy,
          ...props,
        });
      };
    const workload = (name: string, namespace = 'default') => plane.get(name, 'ConfigMap', namespace);

    test.each(BACKENDS)(
      'cdktf deploy of the example on %s rolls out, fails with the cause, and passes once mended',
      async (backend) => {
        const example = new Example('waiting', plane.folder, {
          ...plane.env,
          TF_VAR_repository: argo.repositories.helmUrl(),
        });
        if (backend === 'kubernetes') {
          example.edit('new KubectlProvider(', 'new KubernetesProvider(');
          example.edit(
            '\nconst app',
            "import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';\n\nconst app",
          );
        }
        const deploy = (variable: string) =>
          example.cdktf('deploy', '--auto-approve', '--skip-synth', '--var', variable);
        async function mend(message: string) {
          expect(await deploy(`values={message="${message}"}`)).toContain('web: Synced and Healthy');
          expect((await workload('web', 'web')).data.message).toBe(message);
        }

        await example.cdktf('synth');
        expect(example.read('cdk.tf.json')).toContain(`"${backend}_manifest"`);
        await mend('first');
        const { uid } = (await plane.get('web')).metadata;
        for (const [index, [variable, cause]] of FAULTS.entries()) {
          expect(
            flat(
              await deploy(variable).then(
                () => 'passed',
                ({ message }) => message,
              ),
            ),
          ).toContain(`Error: ${cause}`);
          // The default back end is slow, so there each fault replaces the last.
          if (backend === 'kubectl' || index === FAULTS.length - 1) await mend(`mended-${index}`);
        }
        expect((await plane.get('web')).metadata.uid).toBe(uid);
        await example.cdktf('destroy', '--auto-approve', '--skip-synth');
        expect(await workload('web', 'web')).toBeUndefined();
      },
    );

    test('a failed rollout fails each later deploy and holds back a promotion, until it is mended', async () => {
      const workspace = new Workspace(plane);
      const release =
        (version: string, values = {}): Declare =>
        (stack, provider) => {
          web('dev', { ...FAIL_FAST, source: chart(version, values) })(stack, provider);
          web('prod', { source: chart(new ArgoApplicationStatus(stack, 'tested', { name: 'dev' }).revision) })(
            stack,
            provider,
          );
        };
      const promoted = async () => (await plane.get('prod')).spec.source.targetRevision;
      await workspace.deploy(release('1.0.0'));

      workspace.synth(release('2.0.0', { replicas: 1 }));
      expect(await workspace.fail('apply')).toContain('Error: Deployment default/dev: ProgressDeadlineExceeded');
      const again = await workspace.fail('apply');
      expect(again).toContain('Error: Deployment default/dev: ProgressDeadlineExceeded');
      expect(again.match(/\S+ is tainted/g)).toEqual(['terraform_data.wait_application_dev is tainted']);
      expect(await promoted()).toBe('1.0.0');

      await workspace.deploy(release('2.0.0'));
      expect(await promoted()).toBe('2.0.0');
      await workspace.assertEmptyPlan();
    });

    test("a Degraded application's revision can be printed, and is promoted only once it is Healthy", async () => {
      await plane.create(webApplication(argo, 'staging', { version: '2.0.0', values: { replicas: 1 } }));
      await argo.until('staging', ({ status }) => status?.health?.status === 'Degraded');
      const workspace = new Workspace(plane, { backend: 'kubectl', hcl: true });
      const declare =
        (promotes: boolean): Declare =>
        (stack, provider) => {
          addProvider(stack, plane, 'kubernetes');
          const { revision } = new ArgoApplicationStatus(stack, 'tested', { name: 'staging' });
          new TerraformOutput(stack, 'revision', { value: revision });
          web('live', { source: chart(promotes ? revision : '1.0.0') })(stack, provider);
        };
      const promoted = async () => (await plane.get('live'))?.spec.source.targetRevision;
      await workspace.deploy(declare(false));
      expect(workspace.outputs().revision).toBe('2.0.0');
      expect(await workspace.synth(declare(true)).fail('apply')).toContain(
        'The revision of the application staging is not promoted, since it is Synced and Degraded.',
      );
      expect(await promoted()).toBe('1.0.0');

      const scale = async (replicas: number, health: string) => {
        await plane.patch('staging', { spec: { source: { helm: { valuesObject: { replicas } } } } });
        await argo.until('staging', ({ status }) => status.sync.status === 'Synced' && status.health.status === health);
      };
      await scale(0, 'Healthy');
      await workspace.run('apply');
      expect(await promoted()).toBe('2.0.0');
      await scale(2, 'Degraded');
      await workspace.run('destroy');
      expect(await promoted()).toBeUndefined();
    });

    test('a change to an application that someone is deleting fails, and the deploy after its end creates it anew', async () => {
      const workspace = new Workspace(plane, { backend: 'kubectl' });
      await workspace.deploy(web('doomed', FAIL_FAST));
      await plane.patch('doomed', [{ op: 'add', path: '/metadata/finalizers/-', value: 'example.com/hold' }]);
      await plane.delete('doomed');
      await argo.until('doomed', ({ metadata }) => metadata.finalizers.length === 1);

      workspace.synth(web('doomed', { ...FAIL_FAST, source: chart('2.0.0') }));
      expect(await workspace.fail('apply')).toMatch(/being deleted/);
      await plane.patch('doomed', { metadata: { finalizers: null } });
      await workspace.run('apply');
      expect((await workload('doomed')).data.version).toBe('2.0.0');
    });

    describe.each(BACKENDS)('on %s', (backend) => {
      test('going from no wait to failFast, to the provider’s wait and back destroys nothing, and each second plan is empty', async () => {
        const name = `switch-${backend}`;
        const workspace = new Workspace(plane, { backend, hcl: backend === 'kubernetes' });
        const uids = async () => [(await plane.get(name)).metadata.uid, (await workload(name)).metadata.uid];
        await workspace.deploy(web(name));
        await argo.until(name, ({ status }) => status?.operationState?.phase === 'Succeeded');
        const before = await uids();
        for (const props of [FAIL_FAST, PROVIDER_WAIT, FAIL_FAST, {}]) {
          const output = await workspace.deploy(web(name, props));
          expect(output.includes(`${name}: Synced and Healthy`)).toBe(props === FAIL_FAST);
          expect(await uids()).toEqual(before);
          const { metadata, spec } = await plane.get(name);
          const hashes = JSON.stringify([spec.source.name, Object.keys(metadata.annotations ?? {})]);
          expect(/"tf-|awaited"|hash"/.test(hashes)).toBe(props === PROVIDER_WAIT);
          await workspace.assertEmptyPlan();
        }
      });

      test('a parameter that someone has set over the values fails it, until ignoreChanges has it', async () => {
        const name = `hotfix-${backend}`;
        const workspace = new Workspace(plane, { backend, hcl: backend === 'kubectl' });
        const release = (message: string, ignoreChanges?: string[]) =>
          web(name, { ...FAIL_FAST, source: chart('1.0.0', { message }), ignoreChanges });
        await workspace.deploy(release('first'));
        expect(await argo.cli(['app', 'set', name, '-p', 'message=by-hand', '-p', 'port=81'])).toMatchObject({
          code: 0,
        });

        const output = await workspace.synth(release('second')).fail('apply');
        expect(output).toMatch(
          /Error: spec\.source\.helm\.parameters\[0\] \("message", set by argocd[\w-]*\) overrides a value that the code sets/,
        );
        expect(output).toMatch(/parameters\[1\] \("port", .*\) is in the cluster, and not in the code/);

        await workspace.deploy(release('second', ['/spec/source/helm/parameters']));
        expect((await workload(name)).data.message).toBe('by-hand');
      });

      test('the provider’s wait fails on a project that does not exist', async () => {
        const name = `plain-${backend}`;
        const workspace = new Workspace(plane, { backend });
        await workspace.deploy(web(name, PROVIDER_WAIT));
        workspace.synth(web(name, { ...PROVIDER_WAIT, timeouts: { create: '8s', update: '8s' }, project: 'absent' }));
        expect(await workspace.fail('apply')).toMatch(
          /timed out waiting|failed to wait for resource|context deadline exceeded/,
        );
        expect((await plane.get(name)).spec.project).toBe('absent');
      });
    });

    test.each([
      ['tofu', false],
      ['terraform', true],
    ] as const)('it says why on %s, with HCL output: %s', async (binary, hcl) => {
      const workspace = new Workspace(plane, { backend: 'kubectl', binary, hcl });
      workspace.synth(web(binary, { ...FAIL_FAST, source: chart('1.0.0', { message: '' }) }));
      expect(await workspace.fail('apply')).toMatch(/Error: helm template: .* a message is required/);
      const message = '"${USER}" $(id) `id` %{ if }';
      await workspace.deploy(web(binary, { ...FAIL_FAST, source: chart('1.0.0', { message }) }));
      expect((await workload(binary)).data.message).toBe(message);
      await workspace.assertEmptyPlan();
    });

    test('a sensitive token neither silences it nor shows, and nor does a sensitive value', async () => {
      const TMPDIR = fs.mkdtempSync(path.join(plane.folder, 'tmp-'));
      const workspace = new Workspace(plane, { backend: 'none', env: { TMPDIR } });
      workspace.variables = { token: plane.token, port: 98765 };
      workspace.synth((stack) => {
        const token = new TerraformVariable(stack, 'token', { type: 'string', sensitive: true }).stringValue;
        const port = new TerraformVariable(stack, 'port', { type: 'number', sensitive: true }).numberValue;
        const clusterCaCertificate = fs.readFileSync(plane.caFile, 'utf8');
        const provider = new KubernetesProvider(stack, 'kubernetes', {
          host: plane.server,
          clusterCaCertificate,
          token,
        });
        const syncPolicy = { automated: {}, retry: { limit: 1 } };
        web('secret', { ...FAIL_FAST, sensitive: true, syncPolicy, source: chart('1.0.0', { port }) })(stack, provider);
      });
      const output = await workspace.fail('apply');
      expect(output).toContain('(local-exec): secret: Service: (message hidden, since the object is sensitive)');
      expect(JSON.stringify((await plane.get('secret')).status.operationState.message)).toContain('98765');
      expect(output).not.toContain('98765');
      expect(output + fs.readFileSync(path.join(workspace.folder, 'state'), 'utf8')).not.toContain(plane.token);
      expect(fs.readdirSync(TMPDIR)).toEqual([]);
    });
  },
  { trimmed: true },
);
