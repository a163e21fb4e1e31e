// What `check` and `validate` say of rendered resources, against what a real Argo CD does with them.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ArgoApplication, ArgoCd, ArgoProject, Source } from '../../src';
import { CLUSTER_ROLE, project, widgets } from '../cli/check/support';
import { describeLive } from '../support/live';
import { application, configMap, documents, PROGRAM } from '../support/preview';
import { attempt } from '../support/run';
import { BACKENDS, Declare, Workspace } from '../support/workspace';

const RBAC = 'rbac.authorization.k8s.io';
const ANY = [{ group: '*', kind: '*' }];
const INHERITS = { labels: { inherits: 'roles' } };
const role = (name: string, annotations = {}) => ({ ...CLUSTER_ROLE, metadata: { name, annotations } });
const elsewhere = (name: string) => configMap(name, {}, { namespace: 'other' });

/** A project's spec and metadata, a resource with the case's name, and whether the sync is refused. */
const CASES: Record<string, [spec: object, resource: (name: string) => object, refused: boolean, metadata?: object]> = {
  unlisted: [{}, role, true],
  listed: [{ clusterResourceWhitelist: [{ group: RBAC, kind: 'Cluster*' }] }, role, false],
  'wrong-group': [{ clusterResourceWhitelist: [{ group: '', kind: 'ClusterRole' }] }, role, true],
  'wrong-name': [{ clusterResourceWhitelist: [{ group: RBAC, kind: '*', name: 'team-*' }] }, role, true],
  'right-name': [{ clusterResourceWhitelist: [{ group: RBAC, kind: '*', name: 'right-*' }] }, role, false],
  denied: [{ clusterResourceWhitelist: ANY, clusterResourceBlacklist: [{ group: RBAC, kind: '*' }] }, role, true],
  inherited: [{}, role, false, INHERITS],
  'inherited-denial': [
    {},
    (name) => ({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name } }),
    true,
    INHERITS,
  ],
  'namespaced-unlisted': [{ namespaceResourceWhitelist: [{ group: 'apps', kind: '*' }] }, configMap, true],
  'namespaced-denied': [{ namespaceResourceBlacklist: [{ group: '', kind: 'ConfigMap' }] }, configMap, true],
  'other-namespace': [{}, elsewhere, true],
  'any-namespace': [{ destinations: [{ name: 'in-cluster', namespace: '*' }] }, elsewhere, false],
  'denied-namespace': [
    { destinations: ['*', '!other'].map((namespace) => ({ server: '*', namespace })) },
    elsewhere,
    true,
  ],
  hook: [{}, (name) => role(name, { 'argocd.argoproj.io/hook': 'PreSync' }), true],
  'skipped-hook': [{}, (name) => role(name, { 'argocd.argoproj.io/hook': 'Skip' }), false],
  'helm-test': [{}, (name) => role(name, { 'helm.sh/hook': 'test' }), false],
};

const globalProjects = JSON.stringify([{ projectName: 'global', labelSelector: { matchLabels: INHERITS.labels } }]);

describeLive(
  'check',
  (argo) => {
    const { plane, repositories } = argo;
    const app = (name: string, folder: string, spec: object = {}) =>
      application(name, { repoURL: repositories.gitUrl(), path: folder }, spec);
    const save = (...objects: object[]) => {
      const file = path.join(fs.mkdtempSync(path.join(plane.folder, 'input-')), 'all.yaml');
      fs.writeFileSync(file, documents(...objects));
      return file;
    };
    const run = async (...args: string[]) => {
      const env = { ...plane.env, KUBECONFIG: plane.kubeconfig, CDKTF_ARGOCD_CACHE: path.join(plane.folder, 'cache') };
      const { code, stdout, output } = await attempt(process.execPath, [PROGRAM, ...args, '--format=json'], { env });
      if (code === 2) throw new Error(output);
      return JSON.parse(stdout);
    };
    const check = async (...args: string[]): Promise<any[]> => (await run('check', ...args)).findings;
    const namesWith = (findings: any[], id: string, level?: string) =>
      findings
        .filter((one) => one.ruleId === id && (level ?? one.level) === one.level)
        .map(({ name }) => name)
        .sort();
    const sync = async (name: string) => {
      await plane.patch(name, { operation: { sync: {} } });
      return (await argo.until(name, ({ status }) => status?.operationState?.finishedAt)).status.operationState;
    };

    beforeAll(async () => {
      for (const name of ['shop', 'other']) await plane.addNamespace(name);
      const cases = Object.entries(CASES).map(([name, [, resource]]) => [`${name}/all.yaml`, resource(name)]);
      await repositories.commit({
        ...Object.fromEntries(cases),
        'maps/all.yaml': configMap('shared'),
        'crds/all.yaml': widgets('Cluster'),
        'hooks/all.yaml': configMap('hooked', {}, { annotations: { 'argocd.argoproj.io/hook': 'PreSync' } }),
        ...Object.fromEntries(
          BACKENDS.flatMap((backend) => [
            [`${backend}/all.yaml`, role(backend)],
            [`parent-${backend}/all.yaml`, app(backend, backend)],
          ]),
        ),
      });
      const lists = {
        destinations: [],
        clusterResourceWhitelist: [{ group: RBAC, kind: '*' }],
        namespaceResourceBlacklist: [{ group: '', kind: 'ServiceAccount' }],
      };
      await plane.create(project('global', lists));
    });

    test('says that a project refuses exactly what Argo CD refuses', async () => {
      const names = Object.keys(CASES).sort();
      const projects = names.map((name) => project(name, CASES[name][0], CASES[name][3]));
      const applications = names.map((name) => app(name, name, { project: name }));
      for (const object of [...projects, ...applications]) await plane.create(object);
      const states = await Promise.all(names.map(sync));
      const refused = names.filter((_, index) => /is not permitted in project/.test(JSON.stringify(states[index])));
      expect(refused).toEqual(names.filter((name) => CASES[name][2]));

      // The projects come from the cluster, and so does the global one.
      const live = await check(save(...applications), '--live');
      expect(namesWith(live, 'resource-not-permitted')).toEqual(refused);
      expect(namesWith(live, 'resource-not-permitted', 'error')).toEqual(refused);

      const offline = await check(save(...projects, ...applications));
      expect(namesWith(offline, 'resource-not-permitted', 'error')).toEqual([
        'denied',
        'denied-namespace',
        'namespaced-denied',
      ]);
      expect(namesWith(offline, 'resource-not-permitted')).toEqual(
        [...refused.filter((name) => name !== 'inherited-denial'), 'inherited'].sort(),
      );
    });

    test('says that a resource has two owners where Argo CD does', async () => {
      const folders = ['map', 'hook', 'crd'];
      const [first, second] = ['first', 'second'].map((name) => folders.map((one) => app(`${name}-${one}`, `${one}s`)));
      const later = [...second, app('apart', 'maps', { destination: { name: 'in-cluster', namespace: 'other' } })];
      for (const object of [...first, ...later]) await plane.create(object);
      await Promise.all(first.map(({ metadata }) => sync(metadata.name)));
      await argo.until('first-map', ({ status }) => status.sync.status === 'Synced');
      const refreshed = await Promise.all(later.map(({ metadata }) => argo.refresh(metadata.name)));
      const warned = refreshed.filter(({ status }) => status.conditions?.[0].type === 'SharedResourceWarning');
      expect(warned.map(({ metadata }) => metadata.name)).toEqual(['second-map', 'second-hook']);

      const owners = namesWith(await check(save(...first, ...later)), 'resource-has-two-owners');
      expect(owners).toEqual(['first-hook', 'first-map', 'second-hook', 'second-map']);
      expect(await check(save(second[0], app('lost', 'crds', { project: 'absent' })), '--live')).toMatchObject([
        {
          name: 'second-map',
          message: expect.stringContaining('so does the application "first-map (in the cluster)"'),
        },
        { name: 'lost', ruleId: 'project-not-found' },
      ]);
    });

    test('diff --live has what a file brings in, and not what the cluster has already', async () => {
      const options = (...syncOptions: string[]) => app('edited', 'crds', { syncPolicy: { syncOptions } });
      await plane.create(options('Old=true'));
      expect(await run('diff', '--live', save(options('Old=true')))).toMatchObject({ objects: [], findings: [] });
      expect((await run('diff', '--live', save(options('Old=true', 'New=true')))).findings).toMatchObject([
        { ruleId: 'unknown-sync-option', message: expect.stringContaining('New=true'), line: expect.any(Number) },
      ]);
    });

    test.each(BACKENDS)(
      'on %s, validate stops what check --live calls an error, and a live parent is named',
      async (backend) => {
        const declare =
          (allowed: boolean, skipChecks?: string[]): Declare =>
          (stack, provider) => {
            const scope = new ArgoCd(stack, 'argo', { provider });
            const { name } = new ArgoProject(scope, 'project', {
              name: backend,
              sourceRepos: ['*'],
              destinations: [{ server: '*', namespace: 'shop' }],
              clusterResourceWhitelist: allowed ? ANY : [],
            });
            new ArgoApplication(scope, backend, {
              project: name,
              source: Source.git({ repoUrl: repositories.gitUrl(), path: backend }),
              destination: { namespace: 'shop' },
              validate: true,
              skipChecks,
            });
          };
        const workspace = new Workspace(plane, { backend }).synth(declare(false));
        expect(await check(workspace.folder, '--live')).toMatchObject([
          { ruleId: 'resource-not-permitted', level: 'error' },
        ]);
        expect(await workspace.fail('apply')).toMatch(
          /was not written: .* refuses ClusterRole .*\[resource-not-permitted\]/,
        );
        expect(await plane.get(backend)).toBeUndefined();

        await workspace.deploy(declare(false, ['resource-not-permitted']));
        expect(JSON.stringify(await sync(backend))).toContain('is not permitted in project');

        // The project of the code counts, although the cluster still has the old one.
        expect(await check(workspace.synth(declare(true)).folder, '--live')).toEqual([]);
        await workspace.deploy(declare(true));
        const narrowed = await run('diff', '--plan', workspace.synth(declare(false)).folder);
        expect(narrowed.findings).toMatchObject([{ ruleId: 'resource-not-permitted', level: 'error', name: backend }]);

        workspace.synth(declare(false, ['resource-not-permitted']));
        expect(await run('diff', '--plan', workspace.folder)).toMatchObject({
          objects: [{ kind: 'AppProject' }],
          findings: [],
        });

        workspace.synth(declare(true));
        await plane.create(app(`parent-${backend}`, `parent-${backend}`));
        await argo.until(`parent-${backend}`, ({ status }) => status?.resources);
        expect(await check(workspace.folder, '--live')).toMatchObject([
          {
            ruleId: 'resource-has-two-owners',
            message: expect.stringContaining(`"parent-${backend} (in the cluster)"`),
          },
        ]);
      },
    );
  },
  { settings: { globalProjects }, trimmed: true },
);
