import { DeletionPolicy } from '../../src';
import { CASCADE, oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { HOOK_FINALIZER } from '../support/controller';
import { BACKENDS, Workspace } from '../support/workspace';

describeCluster('deletion', { trimmed: true }, (plane, controller) => {
  test.each(BACKENDS)('on %s, each policy does what it says, also after a change from another', async (backend) => {
    const { CASCADE: cascade, CASCADE_BACKGROUND: background, ORPHAN: orphan } = DeletionPolicy;
    const policies = { a: [orphan, cascade], b: [cascade, background], c: [cascade, orphan] };
    const names = Object.keys(policies).map((key) => `${backend}-${key}`);
    const workspace = new Workspace(plane, { backend });
    for (const step of [0, 1]) {
      await workspace.deploy((stack, provider) =>
        Object.values(policies).forEach((policy, index) =>
          oneApp(names[index], { deletionPolicy: policy[step] })(stack, provider),
        ),
      );
      await controller.idle();
    }
    const live = () => Promise.all(names.map((name) => plane.get(name)));
    const finalizers = (await live()).map(({ metadata }) =>
      metadata.finalizers.filter((name: string) => name !== HOOK_FINALIZER),
    );
    expect(finalizers).toEqual([[CASCADE], [`${CASCADE}/background`], []]);

    await workspace.run('destroy');
    expect(await live()).toEqual([undefined, undefined, undefined]);
    expect(names.filter((name) => controller.cascaded.includes(name))).toEqual(names.slice(0, 2));
  });

  test('a destroy fails after timeouts.delete while a finalizer never clears, and passes once it is removed', async () => {
    controller.set('stuck', { stalled: true });
    const workspace = new Workspace(plane);
    await workspace.deploy(oneApp('stuck', { timeouts: { delete: '2s' } }));
    expect(await workspace.fail('destroy')).toContain('when waiting for resource "stuck" to be deleted');
    await plane.kubectl([
      'patch',
      'applications.argoproj.io',
      'stuck',
      '-n',
      'argocd',
      '--type',
      'merge',
      '-p',
      '{"metadata":{"finalizers":null}}',
    ]);
    await workspace.run('destroy');
    expect(await plane.get('stuck')).toBeUndefined();
  });

  test('preventDestroy stops a destroy', async () => {
    const workspace = new Workspace(plane, { backend: 'kubectl', hcl: true });
    await workspace.deploy(oneApp('kept', { preventDestroy: true }));
    expect(await workspace.fail('destroy')).toContain('Instance cannot be destroyed');
  });
});
