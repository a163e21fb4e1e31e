// What only the kubectl back end does.
import { TerraformOutput, TerraformResource } from 'cdktf';
import { ArgoApplication, Source } from '../../src';
import { AUTOMATED, chart, GIT, liveApp, oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { urlOf } from '../support/control-plane';
import { until } from '../support/run';
import { Declare, Workspace } from '../support/workspace';

describeCluster('the kubectl back end', {}, (plane, controller) => {
  const workspace = () => new Workspace(plane, { backend: 'kubectl' });

  test('the same code creates what is missing and takes over what exists', async () => {
    const {
      metadata: { uid },
    } = await plane.create(liveApp('existing'));
    const stack = workspace();
    await stack.deploy((scope, provider) =>
      ['existing', 'missing'].forEach((name) => oneApp(name, { source: chart('2.0.0') })(scope, provider)),
    );
    const upgraded = { spec: { source: { targetRevision: '2.0.0' } } };
    expect(await plane.get('existing')).toMatchObject({ ...upgraded, metadata: { uid } });
    expect(await plane.get('missing')).toMatchObject(upgraded);
    await stack.assertEmptyPlan();
  });

  test('an update that the API server rejects is tried again by the next deploy', async () => {
    const stack = workspace();
    await stack.deploy(oneApp('rejected'));
    const policy = '/apis/admissionregistration.k8s.io/v1/validatingadmissionpolic';
    const object = (kind: string, spec: object) => ({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind,
      metadata: { name: 'freeze' },
      spec,
    });
    await plane.request(
      'POST',
      `${policy}ies`,
      object('ValidatingAdmissionPolicy', {
        matchConstraints: {
          resourceRules: [
            { apiGroups: ['argoproj.io'], apiVersions: ['*'], operations: ['UPDATE'], resources: ['applications'] },
          ],
        },
        validations: [{ expression: "object.spec.project != 'frozen'", message: 'the project is frozen' }],
      }),
    );
    await plane.request(
      'POST',
      `${policy}ybindings`,
      object('ValidatingAdmissionPolicyBinding', { policyName: 'freeze', validationActions: ['Deny'] }),
    );
    const isRefused = () =>
      plane
        .request(
          'PATCH',
          `${urlOf('Application', 'rejected')}?dryRun=All`,
          { spec: { project: 'frozen' } },
          'application/merge-patch+json',
        )
        .then(
          () => false,
          () => true,
        );
    await until('the policy to apply', isRefused);

    expect(await stack.synth(oneApp('rejected', { project: 'frozen' })).fail('apply')).toContain(
      'the project is frozen',
    );
    await plane.request('DELETE', `${policy}ybindings/freeze`);
    await until('the policy to end', async () => !(await isRefused()));
    await stack.run('apply');
    expect((await plane.get('rejected')).spec.project).toBe('frozen');
  });

  test('what depends on an application is held back by its wait', async () => {
    const declare =
      (create: string): Declare =>
      (stack, provider) => {
        const common = { provider, source: chart('1.0.0'), destination: { namespace: 'web' } };
        const first = new ArgoApplication(stack, 'first', {
          ...common,
          wait: true,
          waitOptions: { failFast: false },
          syncPolicy: AUTOMATED,
          timeouts: { create },
        });
        new ArgoApplication(stack, 'by-prop', { ...common, dependsOn: [first] });
        new ArgoApplication(stack, 'by-node', common).node.addDependency(first);
        const other = new TerraformResource(stack, 'other', {
          terraformResourceType: 'terraform_data',
          dependsOn: [first],
        });
        new TerraformOutput(stack, 'done', { value: other.getStringAttribute('id') });
      };
    const progress = async () =>
      [await plane.get('by-prop'), await plane.get('by-node'), stack.outputs().done].map(Boolean);
    const stack = workspace();

    controller.set('first', { stuckInSync: true });
    await stack.synth(declare('4s')).fail('apply');
    expect(await progress()).toEqual([false, false, false]);
    controller.set('first', {});
    await stack.deploy(declare('5m'));
    expect(await progress()).toEqual([true, true, true]);
  });

  test('it plans during the sync of several sources', async () => {
    const stack = workspace();
    controller.set('syncing', { stuckInSync: true });
    await stack.deploy(oneApp('syncing', { sources: [chart('1.0.0'), Source.git(GIT)], syncPolicy: AUTOMATED }));
    await controller.idle();
    expect((await plane.get('syncing')).operation).toBeDefined();
    await stack.assertEmptyPlan();
  });
});
