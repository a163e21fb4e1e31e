// The watcher as a process: its credentials, its rights, and what interrupts it. Argo CD plays no part in these.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { AUTOMATED, liveApp, oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { which } from '../support/programs';
import { Relay } from '../support/relay';
import { run, until } from '../support/run';
import { runWatcher, startWatcher } from '../support/watcher';
import { Workspace } from '../support/workspace';

const processes = async () => (await run('ps', ['-A', '-ww', '-o', 'args'])).stdout;

describeCluster(
  'the watcher',
  { trimmed: true, rbac: true, kinds: ['Application', 'ApplicationSet'] },
  (plane, controller) => {
    const withToken = (token: string) => ({
      provider: {
        type: 'kubernetes' as const,
        config: { host: plane.server, cluster_ca_certificate: fs.readFileSync(plane.caFile, 'utf8'), token },
      },
    });

    /** An application that stays Progressing until `finish` is called. */
    async function progressing(name: string) {
      controller.set(name, { health: 'Progressing', hooks: false });
      await plane.create(liveApp(name, { syncPolicy: AUTOMATED }));
      await controller.idle();
      return { finish: () => plane.patch(name, { status: { health: { status: 'Healthy' } } }) };
    }

    test.each(['SIGINT', 'SIGTERM', 'SIGKILL'] as const)(
      '%s ends it, and leaves no credential behind',
      async (signal) => {
        const name = signal.toLowerCase();
        await progressing(name);
        const TMPDIR = fs.mkdtempSync(path.join(plane.folder, 'tmp-'));
        const watcher = startWatcher(plane, name, withToken(plane.token), { TMPDIR });
        await watcher.printed('Synced and Progressing');

        const running = await processes();
        expect(running).toContain(TMPDIR);
        expect(running).not.toContain(plane.token);
        const [folder] = fs.readdirSync(TMPDIR);
        expect(fs.statSync(path.join(TMPDIR, folder)).mode & 0o777).toBe(0o700); // eslint-disable-line no-bitwise

        watcher.child.kill(signal);
        expect((await watcher.result).code).toBe(signal === 'SIGKILL' ? null : 130);
        await until('the kubeconfig to be removed', () => fs.readdirSync(TMPDIR).length === 0);
        // After SIGKILL, kubectl ends at the next change, since it has nowhere to write.
        if (signal === 'SIGKILL') await plane.delete(name);
        await until('kubectl to end', async () => !(await processes()).includes(TMPDIR));
      },
    );

    describe('through a connection that fails', () => {
      let relay: Relay;
      beforeEach(async () => (relay = await new Relay(plane).start()));
      afterEach(() => relay.stop());
      const throughRelay = () => ({ provider: { type: 'kubernetes' as const, config: relay.config } });

      test('it survives an outage, and sees what happened meanwhile', async () => {
        const { finish } = await progressing('outage');
        const watcher = startWatcher(plane, 'outage', throughRelay());
        await watcher.printed('Synced and Progressing');
        relay.setDown(true);
        await watcher.printed('cannot reach the cluster, and will try again');
        await finish();
        relay.setDown(false);
        expect(await watcher.result).toMatchObject({
          code: 0,
          output: expect.stringContaining('outage: Synced and Healthy'),
        });
      });

      test('it sees a deletion that no watch reported', async () => {
        await progressing('missed');
        relay.refuseWatches = true;
        const watcher = startWatcher(plane, 'missed', throughRelay());
        await watcher.printed('Synced and Progressing');
        await plane.delete('missed');
        expect(await watcher.result).toMatchObject({
          code: 1,
          error: expect.stringMatching(/^it is not in the cluster/),
        });
      });

      test('an outage that lasts is the reason at the timeout', async () => {
        relay.isSilent = true;
        const { code, error } = await runWatcher(plane, 'web', { ...throughRelay(), timeout: '1s' });
        expect({ code, error }).toEqual({
          code: 1,
          error: expect.stringContaining('out of reach at the timeout of 1s'),
        });
      });
    });

    test('at the timeout it gives the last state', async () => {
      controller.set('stalled', { stalled: true });
      await plane.create(liveApp('stalled'));
      const { code, error } = await runWatcher(plane, 'stalled', { timeout: '1s' });
      expect(code).toBe(1);
      expect(error).toMatch(
        /^waiting for Argo CD to compare the new spec\nApplication argocd\/stalled timed out after 1s\. Is Argo CD's/,
      );
    });

    test('it names a right that it lacks, and needs rights to the one application only', async () => {
      await (await progressing('rights')).finish();
      const metadata = { name: 'guest', namespace: 'argocd' };
      const rbac = { apiVersion: 'rbac.authorization.k8s.io/v1', metadata };
      const allow = (verbs: string[]) =>
        plane.apply({
          ...rbac,
          kind: 'Role',
          rules: [{ apiGroups: ['argoproj.io'], resources: ['applications'], resourceNames: ['rights'], verbs }],
        });
      await plane.apply({
        ...rbac,
        kind: 'RoleBinding',
        roleRef: { kind: 'Role', name: 'guest' },
        subjects: [{ kind: 'User', name: 'guest' }],
      });

      await allow(['get', 'list', 'watch']);
      const denied = await runWatcher(plane, 'rights', withToken(plane.guestToken));
      expect(denied).toMatchObject({
        code: 2,
        output: expect.stringMatching(/User "guest" cannot patch[^]*needs to get, list, watch and patch/),
      });

      await allow(['get', 'list', 'watch', 'patch']);
      expect((await runWatcher(plane, 'rights', withToken(plane.guestToken))).code).toBe(0);
    });

    test('a wrong token is an error that does not show it', async () => {
      const { code, output } = await runWatcher(plane, 'web', withToken('not-the-token'));
      expect({ code, output }).toEqual({ code: 2, output: expect.stringMatching(/logged in|credentials/) });
      expect(output).not.toContain('not-the-token');
    });

    test.each(['$(touch made)', '--help', 'a b;c'])('the name %s is only a name', async (name) => {
      expect(await runWatcher(plane, name)).toMatchObject({
        code: 1,
        error: expect.stringContaining(`Application argocd/${name} failed`),
      });
      expect(fs.existsSync(path.join(plane.folder, 'made'))).toBe(false);
    });

    test("it finds a set's applications by their owner where the status lists none, as before Argo CD 2.12", async () => {
      const kind = 'ApplicationSet';
      const template = { metadata: { name: 'owned' }, spec: liveApp('').spec };
      const { apiVersion, metadata } = await plane.create({
        ...liveApp('old'),
        kind,
        spec: { generators: [{ list: { elements: [{}] } }], template },
      });
      const conditions = [{ type: 'ResourcesUpToDate', status: 'True', reason: 'UpToDate', message: '' }];
      await plane.patch('old/status', { status: { conditions } }, kind);
      controller.set('owned', { health: 'Degraded', hooks: false });
      const ownerReferences = [{ apiVersion, kind, name: 'old', uid: metadata.uid }];
      await plane.create(liveApp('owned', { syncPolicy: AUTOMATED }, { ownerReferences }));

      const watcher = startWatcher(plane, 'old', { kind });
      await until('the watcher to end', async () => {
        await plane.patch(
          'old',
          { metadata: { annotations: { 'argocd.argoproj.io/application-set-refresh': null } } },
          kind,
        );
        return watcher.child.exitCode !== null;
      });
      expect((await watcher.result).error).toMatch(/^Degraded\nApplication argocd\/owned failed/);
    });

    test('without Node.js, the error of the deploy names the way out', async () => {
      const PATH = fs.mkdtempSync(path.join(plane.folder, 'bin-'));
      fs.symlinkSync(which('terraform')!, path.join(PATH, 'terraform'));
      const workspace = new Workspace(plane, { backend: 'kubectl', env: { PATH } });
      const output = await workspace.synth(oneApp('no-node', { wait: true, syncPolicy: AUTOMATED })).fail('apply');
      expect(output).toMatch(
        /Error running command .*set failFast: false in waitOptions.*"node": executable file not found/,
      );
    });

    test('it says so if there is no kubectl', async () => {
      const { code, output } = await runWatcher(plane, 'web', {}, { PATH: plane.folder });
      expect({ code, output }).toEqual({
        code: 2,
        output: expect.stringMatching(/kubectl is not on PATH.*failFast: false/),
      });
    });

    test('it refuses a duration that a variable got wrong', async () => {
      const { code, output } = await runWatcher(plane, 'web', { grace: '30' });
      expect(code).toBe(2);
      expect(output).toContain('waitOptions.grace must be a duration such as "90s" or "10m", got "30"');
    });
  },
);
