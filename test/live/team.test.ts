// Moving between stacks, and YAML for Git, under a real Argo CD.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Construct } from 'constructs';
import {
  ArgoApplication,
  ArgoApplicationSet,
  ArgoCd,
  ArgoManifests,
  ArgoProject,
  ArgoRepository,
  Generator,
  Source,
} from '../../src';
import { describeLive } from '../support/live';
import { attempt } from '../support/run';
import { PROGRAM } from '../support/watcher';
import { BackendName, Declare, Workspace } from '../support/workspace';

const ANYWHERE = { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] };
const AUTOMATED = { automated: { prune: true } };

describeLive(
  'for a team',
  (argo) => {
    const chart = (text: string) =>
      Source.helm({ repoUrl: argo.repositories.helmUrl(), chart: 'note', targetRevision: '1.0.0', values: { text } });
    const workload = (name: string) => argo.plane.get(name, 'ConfigMap', 'default');

    beforeAll(() =>
      argo.repositories.publish('note', '1.0.0', {
        'templates/note.yaml':
          'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }} }\ndata: {text: {{ quote .Values.text }} }\n',
      }),
    );

    test.each<[BackendName, 'old' | 'new', boolean, boolean]>([
      ['kubernetes', 'old', true, false],
      ['kubernetes', 'new', true, true],
      ['kubectl', 'old', false, true],
      ['kubectl', 'new', true, false],
    ])(
      'on %s, forget moves objects with the %s stack deployed first (failFast: %s, HCL: %s)',
      async (backend, first, failFast, hcl) => {
        const name = `${backend}-${first}`;
        const declare =
          (importExisting: boolean): Declare =>
          (stack, provider) => {
            const scope = new ArgoCd(stack, 'argo', {
              provider,
              defaults: { project: name, syncPolicy: AUTOMATED, wait: true, waitOptions: { failFast } },
            });
            new ArgoProject(scope, 'project', { name, importExisting, ...ANYWHERE });
            new ArgoRepository(scope, 'repository', { name, importExisting, url: argo.repositories.gitUrl(name) });
            new ArgoApplication(scope, 'application', {
              name,
              importExisting,
              source: chart('moved'),
              destination: { namespace: 'default' },
            });
          };
        const forget: Declare = (stack) =>
          [ArgoProject, ArgoRepository, ArgoApplication].forEach((kind) => kind.forget(stack, name));
        const uids = async () =>
          [
            await workload(name),
            ...(await Promise.all(['Application', 'AppProject', 'Secret'].map((kind) => argo.plane.get(name, kind)))),
          ].map(({ metadata }) => [metadata.uid, metadata.deletionTimestamp]);

        const stacks = {
          old: new Workspace(argo.plane, { backend, hcl }),
          new: new Workspace(argo.plane, { backend }),
        };
        await stacks.old.deploy(declare(false));
        const before = await uids();
        const steps = [() => stacks.old.deploy(forget), () => stacks.new.deploy(declare(backend === 'kubernetes'))];
        for (const step of first === 'old' ? steps : steps.reverse()) await step();

        expect((await stacks.old.run('show')).trim()).toMatch(/The state file is empty/);
        await stacks.new.assertEmptyPlan();
        expect(await uids()).toEqual(before);
      },
    );

    test('a root application syncs the written folder on the first deploy, and diff shows a change to it', async () => {
      const declareFolder = (scope: Construct, outdir: string, text: string) => {
        const folder = new ArgoManifests(scope, 'gitops', { outdir });
        const shop = new ArgoCd(folder, 'shop', { defaults: { project: 'shop', syncPolicy: AUTOMATED } });
        const destination = { namespace: 'default' };
        new ArgoApplication(shop, 'cart', { source: chart(text), destination });
        new ArgoApplicationSet(shop, 'envs', {
          generators: [Generator.list({ elements: [{ env: 'a' }, { env: 'b' }] })],
          template: { name: 'web-{{env}}', source: chart('in {{env}}'), destination },
        });
        new ArgoProject(shop, 'shop', ANYWHERE);
        return folder;
      };
      const [old, next] = ['old', 'next'].map((name) => path.join(argo.plane.folder, name));
      const workspace = new Workspace(argo.plane, { backend: 'kubectl' }).synth((stack, provider) => {
        declareFolder(stack, old, 'say "${hi}"');
        new ArgoApplication(stack, 'root', {
          provider,
          source: Source.git({ repoUrl: argo.repositories.gitUrl(), path: 'apps' }),
          destination: { namespace: 'argocd' },
          syncPolicy: AUTOMATED,
          wait: true,
          waitOptions: { failFast: true, children: true },
        });
      });
      await argo.repositories.commit(
        Object.fromEntries(
          fs.readdirSync(old).map((name) => [`apps/${name}`, fs.readFileSync(path.join(old, name), 'utf8')]),
        ),
      );
      await workspace.run('apply');
      expect((await Promise.all(['cart', 'web-a', 'web-b'].map(workload))).map((found) => found?.data.text)).toEqual([
        'say "${hi}"',
        'in a',
        'in b',
      ]);
      await argo.refresh('root');
      expect((await argo.plane.get('root')).status.sync.status).toBe('Synced');

      declareFolder(new Construct(undefined as never, ''), next, 'changed').write();
      const { code, stdout } = await attempt(process.execPath, [PROGRAM, 'diff', old, next], { env: argo.plane.env });
      expect([code, stdout]).toEqual([1, expect.stringMatching(/ConfigMap[^]*\+ +text: changed/)]);
      expect(stdout).not.toContain('web-a');
    });
  },
  { trimmed: true },
);
