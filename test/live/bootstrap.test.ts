// Argo CD runs on what examples/bootstrap has deployed, and then takes its own chart over from Helm.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { localExample, publishChart } from '../support/bootstrap';
import { Example } from '../support/example';
import { describeLive } from '../support/live';
import { LiveArgoCd } from '../support/live-argo-cd';
import { application } from '../support/preview';
import { until } from '../support/run';

let bootstrap: Example;

async function install({ plane, repositories }: LiveArgoCd) {
  await publishChart(repositories);
  const child = application('web', { repoURL: repositories.gitUrl('private'), path: 'web' });
  await repositories.commit({ 'apps/team/web.yaml': child }, 'private');
  bootstrap = localExample('bootstrap', plane, repositories);
  await bootstrap.cdktf('deploy', '--auto-approve');
}

describeLive(
  'the bootstrap',
  (argo) => {
    const { plane } = argo;
    const isSynced = ({ status }: any) =>
      status?.sync?.status === 'Synced' && status.operationState?.phase === 'Succeeded';
    const dex = () => plane.get('argocd-dex-server', 'Deployment');
    const settings = () => plane.get('argocd-cm', 'ConfigMap');

    test('the root application syncs from the private repository, and Argo CD has the settings', async () => {
      await argo.until('root', isSynced);
      expect(await plane.get('web')).toBeDefined();
      expect((await argo.api('settings')).body).toMatchObject({
        url: 'https://argocd.example.com',
        oidcConfig: { name: 'Acme', clientID: 'argocd' },
      });
      expect(await bootstrap.cdktf('diff', '--skip-synth')).toContain('No changes.');
    });

    test('Argo CD takes its chart over, and nothing deletes it', async () => {
      const uids = async () => [(await dex()).metadata.uid, (await settings()).metadata.uid];
      const before = await uids();
      const own = localExample('self-managed', plane, argo.repositories);
      await own.cdktf('deploy', '--auto-approve');
      expect(own.warnings()).toEqual([]);
      await argo.until('argocd', isSynced);

      // The steps in docs/bootstrap.md that end Helm's part.
      await plane.kubectl(['delete', 'secret', '-n', 'argocd', '-l', 'owner=helm,name=argocd']);
      const code = fs.readFileSync(path.join(bootstrap.folder, 'main.ts'), 'utf8');
      bootstrap.edit(/const release = [^;]*;/.exec(code)![0], '');
      bootstrap.edit('argo.node.addDependency(release);', '');
      expect(await bootstrap.cdktf('deploy', '--auto-approve')).not.toContain('Destroying');

      // A setting that Helm once wrote can be dropped, and a part that is dropped stays.
      own.edit("defaultRole: 'readonly', ", '');
      own.edit('extra: {', 'extra: { dex: { enabled: false },');
      await own.cdktf('deploy', '--auto-approve');
      await until(
        'the new settings',
        async () => !(await plane.get('argocd-rbac-cm', 'ConfigMap')).data['policy.default'],
      );
      await argo.until('argocd', ({ operation, status }) => !operation && status.sync.status === 'OutOfSync');
      expect(await uids()).toEqual(before);

      await expect(own.cdktf('destroy', '--auto-approve', '--skip-synth')).rejects.toThrow('deletionProtection');
      expect((await argo.cli(['app', 'delete', 'argocd', '--cascade', '--yes'])).output).toContain(
        'deletionProtection',
      );

      // That attempt has left the cascade finalizer. Even so, the parts stay once the protection is lifted.
      expect((await plane.get('argocd')).metadata.finalizers).toContain('resources-finalizer.argocd.argoproj.io');
      await plane.patch('argocd', { metadata: { labels: { 'cdktf-argocd/deletion-protection': null } } });
      await plane.delete('argocd');
      await until('the deletion', async () => !(await plane.get('argocd')));
      expect(await uids()).toEqual(before);
    });
  },
  { install },
);
