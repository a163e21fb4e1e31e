import { Fn, TerraformOutput, TerraformResource, TerraformVariable } from 'cdktf';
import { ArgoApplicationProps, ArgoApplicationStatus, HealthStatus, Source } from '../../src';
import { AUTOMATED, chart, GIT, liveApp, oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { HOOK_FINALIZER, NOTIFIED, REVISION } from '../support/controller';
import { sleep, until } from '../support/run';
import { addProvider, BACKENDS, Declare, Workspace } from '../support/workspace';

const WAITING = { wait: true, waitOptions: { failFast: false }, syncPolicy: AUTOMATED };
const BRIEFLY = { timeouts: { create: '4s', update: '4s' } };
const TIMED_OUT = /timed out waiting|failed to wait for resource|context deadline exceeded/;
/** Longer than the provider's pause between two readings. */
const A_POLL = 1500;

describeCluster("the provider's wait", {}, (plane, controller) => {
  /** Deploys while the controller stands still, sees that the deploy holds, and then lets the controller finish it. */
  async function deployHeld(workspace: Workspace, name: string, declare: Declare) {
    controller.set(name, { stalled: true });
    const before = JSON.stringify((await plane.get(name))?.spec);
    let ended = false;
    const deploy = workspace.deploy(declare).finally(() => (ended = true));
    deploy.catch(() => {});
    await until('the new spec', async () => ended || JSON.stringify((await plane.get(name))?.spec) !== before);
    await sleep(A_POLL);
    if (!ended) controller.set(name, { slow: 100 });
    const held = !ended;
    await deploy;
    expect(held).toBe(true);
    const live = await plane.get(name);
    expect(live.status).toMatchObject({
      sync: { status: 'Synced' },
      health: { status: 'Healthy' },
      operationState: { phase: 'Succeeded' },
    });
    return live;
  }

  describe.each(BACKENDS)('on %s', (backend) => {
    test('holds on create, on an update, and on a change that only removes something', async () => {
      const name = `${backend}-single`;
      const workspace = new Workspace(plane, { backend });
      const app = (source: Source) => oneApp(name, { ...WAITING, source });
      const values = { values: { pattern: '(a+)+[' } };

      const created = await deployHeld(workspace, name, app(chart('1.0.0', values)));
      // The controller writes these again while the next deploy waits.
      controller.set(name, { stalled: true });
      await plane.patch(name, {
        metadata: { finalizers: created.metadata.finalizers.filter((item: string) => item !== HOOK_FINALIZER) },
      });

      const updated = await deployHeld(workspace, name, app(chart('^2.*', values)));
      expect(updated.status.sync.comparedTo.source.targetRevision).toBe('^2.*');
      expect(updated.metadata.finalizers).toContain(HOOK_FINALIZER);
      expect(updated.metadata.annotations[NOTIFIED]).not.toBe(created.metadata.annotations[NOTIFIED]);

      const reduced = await deployHeld(workspace, name, app(chart('^2.*')));
      expect(reduced.status.sync.comparedTo.source.helm).toBeUndefined();
      expect(reduced.metadata.uid).toBe(created.metadata.uid);
      await workspace.assertEmptyPlan();
    });

    test('holds with several sources and tokens, one of them unknown at plan, in HCL output', async () => {
      const name = `${backend}-several`;
      const workspace = new Workspace(plane, { backend, hcl: true });
      const declare: Declare = (stack, provider) => {
        const version = new TerraformVariable(stack, 'chart_version', { type: 'string' }).stringValue;
        const late = new TerraformResource(stack, 'late', { terraformResourceType: 'terraform_data' });
        late.addOverride('input', version);
        const sources = [
          Source.git({ ...GIT, name: 'named' }),
          chart(version, { values: { late: late.getStringAttribute('output') } }),
        ];
        oneApp(name, { ...WAITING, sources })(stack, provider);
      };
      for (const version of ['1.0.0', '2.0.0']) {
        workspace.variables = { chart_version: version };
        const { status } = await deployHeld(workspace, name, declare);
        expect(status.sync.comparedTo.sources).toMatchObject([
          { name: 'named' },
          { targetRevision: version, helm: { values: `"late": "${version}"\n` } },
        ]);
      }
      await workspace.assertEmptyPlan();
    });

    test('fails at the timeout if the sync fails or the application stays Degraded, and replaces nothing afterwards', async () => {
      const name = `${backend}-failing`;
      const workspace = new Workspace(plane, { backend });
      const deployFailing = (props: ArgoApplicationProps) =>
        workspace.synth(oneApp(name, { ...WAITING, ...BRIEFLY, ...props })).fail('apply');

      controller.set(name, { failSync: true });
      expect(await deployFailing({})).toMatch(TIMED_OUT);
      const { uid } = (await plane.get(name)).metadata;
      if (backend === 'kubernetes') {
        expect(await workspace.fail('apply')).toContain('Cannot create resource that already exists');
        expect(await deployFailing({ waitOptions: undefined })).toContain('Cannot create resource that already exists');
        await workspace.run('untaint', `kubernetes_manifest.application_${name}`);
      } else {
        expect(await workspace.fail('apply')).toMatch(TIMED_OUT);
        expect(await deployFailing({ waitOptions: undefined, timeouts: undefined })).toContain('(the sync failed)');
      }

      controller.set(name, { health: 'Degraded' });
      expect(await deployFailing({ source: chart('2.0.0') })).toMatch(TIMED_OUT);
      await controller.idle();
      controller.set(name, {});
      await workspace.deploy(oneApp(name, { ...WAITING, source: chart('3.0.0') }));
      expect((await plane.get(name)).metadata.uid).toBe(uid);
      expect(controller.cascaded).not.toContain(name);
    });

    test('waitOptions accept a Suspended application and one that needs no sync, and the status is read after the wait', async () => {
      const [suspended, idle] = [`${backend}-suspended`, `${backend}-idle`];
      controller.set(suspended, { health: 'Suspended', slow: 200 });
      controller.set(idle, { inSync: true });
      const workspace = new Workspace(plane, { backend, hcl: backend === 'kubectl' });
      await workspace.deploy((stack, provider) => {
        if (backend === 'kubectl') addProvider(stack, plane, 'kubernetes');
        const status = new ArgoApplicationStatus(stack, 'status', { name: suspended });
        oneApp(suspended, {
          ...WAITING,
          waitOptions: { failFast: false, health: [HealthStatus.HEALTHY, HealthStatus.SUSPENDED] },
        })(stack, provider);
        oneApp(idle, { ...WAITING, waitOptions: { failFast: false, requireOperation: false } })(stack, provider);
        new TerraformOutput(stack, 'seen', { value: `${status.health} ${status.sync} ${status.revision}` });
      });
      expect(workspace.outputs().seen).toBe(`Suspended Synced ${REVISION}`);
      const { status } = await plane.get(idle);
      expect([status.sync.status, status.operationState]).toEqual(['Synced', undefined]);
    });
  });

  test('the status of an application that has none yet is Unknown, and a missing one is named', async () => {
    controller.set('foreign', { stalled: true });
    await plane.create(liveApp('foreign'));
    const read =
      (name: string): Declare =>
      (stack) => {
        const { health, sync, revision } = new ArgoApplicationStatus(stack, 'status', { name });
        new TerraformOutput(stack, 'seen', { value: [health, Fn.upper(sync), revision] });
      };
    const workspace = new Workspace(plane);
    await workspace.deploy(read('foreign'));
    expect(workspace.outputs().seen).toEqual(['Unknown', 'UNKNOWN', '']);
    expect(await workspace.synth(read('absent')).fail('plan')).toContain(
      'There is no Application named absent in the namespace argocd.',
    );
  });
});
