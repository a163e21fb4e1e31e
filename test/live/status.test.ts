// `status` against a real Argo CD, and what it says of a deploy against real deploys.
import { TerraformVariable } from 'cdktf';
import {
  ArgoApplication,
  ArgoApplicationProps,
  ArgoApplicationSet,
  ArgoCd,
  ArgoProject,
  ArgoRepository,
  Generator,
  RepositoryAuth,
  Source,
} from '../../src';
import { describeLive } from '../support/live';
import { attempt, until } from '../support/run';
import { PROGRAM } from '../support/watcher';
import { publishWebChart } from '../support/web-chart';
import { BACKENDS, Declare, Workspace } from '../support/workspace';

const SECRET = 'zq7xv9';

describeLive(
  'status',
  (argo) => {
    const { plane } = argo;
    beforeAll(() => publishWebChart(argo));

    const chart = (targetRevision: string, options = {}) =>
      Source.helm({ repoUrl: argo.repositories.helmUrl(), chart: 'web', targetRevision, ...options });
    const destination = { namespace: 'default' };
    const syncPolicy = { automated: {}, retry: { limit: 0 } };

    async function status(workspace: Workspace) {
      const args = [PROGRAM, 'status', workspace.folder, '--format', 'json'];
      const { code, stdout, output } = await attempt(process.execPath, args, { env: plane.env });
      if (code > 1) throw new Error(output);
      const objects = JSON.parse(stdout).objects as any[];
      return { code, output, objects, named: (name: string) => objects.find((object) => object.name === name) };
    }
    const cli = async (...args: string[]) => expect(await argo.cli(args)).toMatchObject({ code: 0 });

    describe.each(BACKENDS)('on %s', (backend) => {
      const n = (name: string) => `${backend}-${name}`;

      test('is quiet after a deploy, and then names hand edits, missing objects and causes', async () => {
        const workspace = new Workspace(plane, { backend });
        await workspace.deploy((stack, provider) => {
          const scope = new ArgoCd(stack, 'argo', { provider });
          const version = new TerraformVariable(stack, 'chart', { type: 'string', default: '1.0.0' });
          const add = (name: string, props: ArgoApplicationProps = {}) =>
            new ArgoApplication(scope, n(name), { source: chart('1.0.0'), destination, syncPolicy, ...props });
          add('web', { wait: true, source: chart('1.0.0', { values: { message: 'hi' } }) });
          add('variable', { source: chart(version.stringValue) });
          const tag = new TerraformVariable(stack, 'tag', { type: 'string', default: 'a' }).stringValue;
          add('tagged', {
            name: n(`tagged-${tag}`),
            logicalId: 'tagged',
            source: chart('1.0.0', { values: { image: { tag } } }),
          });
          const secret = new TerraformVariable(stack, 'login', { type: 'string', default: SECRET, sensitive: true });
          add('sensitive', { source: chart('1.0.0', { values: { message: secret.stringValue } }) });
          add('shared', {
            source: chart('1.0.0'),
            ignoreChanges: ['/spec/source/helm/parameters'],
          });
          new ArgoProject(scope, n('team'), { roles: [{ name: 'dev' }] });
          new ArgoRepository(scope, n('repo'), {
            url: `https://git.example.com/${backend}.git`,
            auth: RepositoryAuth.password({ username: 'me', password: secret.stringValue }),
          });
          new ArgoApplicationSet(scope, n('shops'), {
            generators: [Generator.list({ elements: [{ shop: 'a' }, { shop: 'b' }] })],
            template: { name: n('shop-{{shop}}'), source: chart('1.0.0'), destination, syncPolicy },
          });
        });
        let result = await status(workspace);
        await until('all to roll out', async () => (result = await status(workspace)).code === 0).catch(() => {
          throw new Error(result.output);
        });
        expect(result.objects).toHaveLength(10);
        expect(result.named(n('shop-b'))).toMatchObject({
          parent: { kind: 'ApplicationSet', label: n('shops') },
          sync: 'Synced',
          health: 'Healthy',
          revision: '1.0.0',
        });
        expect(result.objects.flatMap(({ unknown }) => unknown)).toEqual([]);

        await cli('app', 'set', n('web'), '--revision', '2.0.0', '--helm-set', 'replicas=1');
        await cli('app', 'set', n('variable'), '--revision', '9.9.9', '--validate=false');
        await cli('app', 'set', n('shared'), '--helm-set', 'port=99999');
        const setValues = (name: string, values: string) =>
          plane.patch(n(name), { spec: { source: { helm: { values } } } });
        await setValues('tagged-a', 'image: { tag: hotfix }');
        await setValues('sensitive', `message: ${SECRET}\nport: 99999`);
        await cli('proj', 'role', 'create', n('team'), 'ops');
        await cli('proj', 'role', 'create-token', n('team'), 'dev');
        await plane.delete(n('repo'), 'Secret');
        await argo.until(n('web'), (app) => app.status.health.status === 'Degraded');
        await argo.until(n('variable'), (app) => app.status.conditions);
        for (const name of ['shared', 'sensitive']) {
          await argo.until(n(name), (app) => app.status.operationState?.phase === 'Failed');
        }

        const { code, named, output } = await status(workspace);
        // The manager is the name of the server's program, which is argocd-server only in Argo CD's image.
        const managers = [expect.stringMatching(/^argocd(-server)?$/)];
        expect(code).toBe(1);
        expect(named(n('web'))).toMatchObject({
          state: 'unhealthy',
          reason: expect.stringMatching(/^Deployment default\/\w+-web: ProgressDeadlineExceeded: .* \(Degraded\)$/),
          fields: [
            { field: 'spec.source.targetRevision', declared: '1.0.0', live: '2.0.0', managers, onDeploy: 'reverted' },
            { field: 'spec.source.helm.parameters[0]', item: 'replicas', managers, onDeploy: 'kept' },
          ],
        });
        expect(named(n('variable'))).toMatchObject({
          reason: expect.stringContaining('chart "web" version "9.9.9" not found'),
          fields: [{ field: 'spec.source.targetRevision', declared: '1.0.0', live: '9.9.9', managers }],
        });
        expect(named(n('shared'))).toMatchObject({
          reason: expect.stringMatching(/Invalid value: 99999.*\(the sync failed\)$/),
          fields: [],
        });
        expect(named(n('tagged-a')).fields).toMatchObject([
          { field: 'spec.source.helm.values.image.tag', declared: 'a', live: 'hotfix', managers },
        ]);
        expect(named(n('sensitive'))).toMatchObject({
          reason: expect.stringContaining('message hidden'),
          fields: [{ field: 'spec.source.helm.values', live: '(hidden)' }],
        });
        expect(output).not.toContain(SECRET);
        expect(named(n('team'))).toMatchObject({ state: 'differs', fields: [{ item: 'ops', managers }] });
        expect(named(n('repo')).state).toBe('missing');
        expect(named(n('shops')).state).toBe('ok');
      });

      test('tells what the next deploy reverts', async () => {
        const single = { source: chart('1.0.0', { values: { port: 80 }, parameters: { message: 'a' } }) };
        const several = { sources: [chart('1.0.0'), chart('2.0.0', { releaseName: 'second' })] };
        // The missing project keeps Argo CD from syncing, during which the default back end cannot plan.
        const common = { project: 'absent', destination, labels: { team: 'a' }, syncPolicy: { automated: {} } };
        const add = (path: string, value: unknown) => ({ op: 'add', path, value });
        const remove = (path: string) => ({ op: 'remove', path });
        const EDITS: Record<string, [ArgoApplicationProps, ...object[]]> = {
          values: [single, add('/spec/source/helm/values', 'port: 81\nextra: true\n')],
          parameter: [single, add('/spec/source/helm/parameters/0', { name: 'port', value: '81' })],
          added: [
            single,
            add('/spec/source/helm/skipCrds', true),
            add('/spec/syncPolicy/automated/prune', true),
            add('/metadata/labels/tier', 'b'),
            add('/metadata/finalizers/-', 'example.com/x'),
          ],
          removed: [single, remove('/spec/syncPolicy/automated'), remove('/metadata/finalizers')],
          label: [single, add('/metadata/labels/team', 'b')],
          'in-list': [several, add('/spec/sources/1/helm/skipCrds', true)],
          updated: [
            several,
            add('/spec/sources/1/helm/skipCrds', true),
            add('/spec/syncPolicy/automated/prune', true),
            add('/spec/destination/namespace', 'other'),
            remove('/metadata/finalizers'),
          ],
        };
        const declare =
          (dropping: ArgoApplicationProps): Declare =>
          (stack, provider) => {
            for (const [name, [props]] of Object.entries(EDITS)) {
              new ArgoApplication(stack, n(name), { provider, ...common, ...props });
            }
            new ArgoApplication(stack, n('code'), { provider, ...common, ...dropping });
            new ArgoRepository(stack, n('secret'), { provider, url: `https://git.example.com/${n('secret')}.git` });
          };
        const workspace = new Workspace(plane, { backend });
        await workspace.deploy(declare({ ...single, labels: { old: 'x' } }));
        for (const [name, [, ...patch]] of Object.entries(EDITS)) await plane.patch(n(name), patch);
        const secretEdit = { metadata: { labels: { tier: 'b' } }, stringData: { url: 'other', username: 'me' } };
        await plane.patch(n('secret'), secretEdit, 'Secret');
        workspace.synth(declare({ source: chart('1.0.0') }));

        const fieldsOf = async (test: (field: any) => boolean) =>
          (await status(workspace)).objects.flatMap(({ name, fields }) =>
            fields.filter(test).map(({ field }: any) => `${name} ${field}`),
          );
        const { objects } = await status(workspace);
        expect(objects.filter(({ fields }) => fields.length === 0)).toEqual([]);
        // Only the code of one application has changed.
        const staying = await fieldsOf(({ onDeploy }) => onDeploy !== 'reverted');
        await workspace.run('apply');
        expect(await fieldsOf(() => true)).toEqual(staying);
        expect(staying).toContain(`${n('added')} spec.source.helm.skipCrds`);
      });
    });
  },
  { trimmed: true },
);
