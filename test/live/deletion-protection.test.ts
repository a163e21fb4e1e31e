// `deletionProtection` against everyone who deletes: Terraform, kubectl, Argo CD's API, and a set's controller.
import { ArgoApplication, ArgoApplicationSet, ArgoCd, Generator, Source } from '../../src';
import { describeLive } from '../support/live';
import { attempt, until } from '../support/run';
import { publishWebChart } from '../support/web-chart';
import { BackendName, Declare, flat, Workspace } from '../support/workspace';

const REFUSAL = /has deletionProtection\. To delete it, set deletionProtection to false, deploy, and then delete it/;
const POLICIES = '/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies';

describeLive(
  'deletionProtection',
  (argo) => {
    const { plane, repositories } = argo;
    beforeAll(() => publishWebChart(argo));

    const spec = () => ({
      source: Source.helm({ repoUrl: repositories.helmUrl(), chart: 'web', targetRevision: '1.0.0' }),
      destination: { namespace: 'default' },
      syncPolicy: { automated: {} },
    });
    const application =
      (name: string, deletionProtection = true): Declare =>
      (stack, provider) =>
        new ArgoApplication(new ArgoCd(stack, 'argo', { provider, defaults: { deletionProtection } }), name, spec());
    const nothing: Declare = (stack) => new ArgoCd(stack, 'argo');
    const kubectl = (...args: string[]) => attempt('kubectl', ['-n', 'argocd', ...args], { env: plane.env });
    const policies = async () => (await plane.request('GET', POLICIES)).items.length;

    /** The API server takes a moment to load a new policy. */
    const enforced = (name: string, kind = 'application') =>
      until('the policy', async () => REFUSAL.test((await kubectl('delete', kind, name, '--dry-run=server')).output));
    async function stateOf(name: string, kind = 'Application') {
      const { uid, deletionTimestamp } = (await plane.get(name, kind)).metadata;
      return { uid, deletionTimestamp };
    }

    test.each<[BackendName, 'terraform' | 'tofu', boolean]>([
      ['kubernetes', 'terraform', false],
      ['kubectl', 'tofu', true],
    ])('on %s with %s, nothing deletes an application until it is lifted', async (backend, binary, hcl) => {
      const name = `database-${backend}`;
      const workspace = new Workspace(plane, { backend, binary, hcl });
      await workspace.deploy(application(name));
      await argo.until(name, ({ status }) => status?.operationState?.phase === 'Succeeded');
      await enforced(name);
      const { uid } = await stateOf(name);

      const attempts = [
        () => workspace.fail('destroy'),
        () => workspace.synth(nothing).fail('apply'),
        () => workspace.synth(application(`renamed-${backend}`, false)).fail('apply'),
        async () => (await kubectl('delete', 'application', name)).output,
        async () => (await argo.cli(['app', 'delete', name, '--yes'])).output,
      ];
      for (const remove of attempts) {
        expect(flat(await remove())).toMatch(REFUSAL);
        expect(await stateOf(name)).toEqual({ uid });
      }
      expect(await plane.get(name, 'ConfigMap', 'default')).toBeDefined();

      await workspace.deploy(application(name));
      await workspace.assertEmptyPlan();
      await workspace.deploy(application(name, false));
      expect((await plane.get(name)).metadata.labels).toBeUndefined();
      await workspace.deploy(nothing);
      expect([await plane.get(name), await policies()]).toEqual([undefined, 0]);
    });

    test("a set keeps a row that it has lost, and the refusal's command lets that go", async () => {
      const set =
        (rows: string[], deletionProtection = true): Declare =>
        (stack, provider) =>
          new ArgoApplicationSet(stack, 'regions', {
            provider,
            deletionProtection,
            generators: [Generator.list({ elements: rows.map((name) => ({ name })) })],
            template: { ...spec(), name: '{{name}}' },
          });
      const workspace = new Workspace(plane, { backend: 'kubectl' });
      await workspace.deploy(set(['east', 'west']));
      const { uid } = (await argo.until('west', () => true)).metadata;
      await enforced('regions', 'applicationset');

      await workspace.deploy(set(['east']));
      await argo.until('regions', ({ status }) => REFUSAL.test(JSON.stringify(status?.conditions)), 'ApplicationSet');
      expect(await workspace.fail('destroy')).toMatch(REFUSAL);
      expect(await stateOf('west')).toEqual({ uid });
      expect((await stateOf('regions', 'ApplicationSet')).deletionTimestamp).toBeUndefined();

      const [, command] = /run: kubectl (label .*-)\s*$/.exec((await kubectl('delete', 'application', 'west')).output)!;
      await plane.kubectl(command.split(' '));
      await until('the row to be deleted', async () => !(await plane.get('west')));
      await workspace.deploy(set(['east'], false));
      await workspace.run('destroy');
      await until('the last row to be deleted', async () => !(await plane.get('east')));
    });

    test('two stacks of one name protect their own objects, whatever the other does', async () => {
      const [first, second] = [0, 1].map(() => new Workspace(plane, { backend: 'kubectl' }));
      await first.deploy(application('first'));
      await second.deploy(application('second'));
      expect(await policies()).toBe(2);
      await first.deploy(application('first', false));
      await first.run('destroy');
      expect([await plane.get('first'), await policies()]).toEqual([undefined, 1]);
      expect(await second.fail('destroy')).toMatch(REFUSAL);
      expect((await stateOf('second')).deletionTimestamp).toBeUndefined();
    });
  },
  { trimmed: true },
);
