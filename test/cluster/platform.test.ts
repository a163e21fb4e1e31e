import * as fs from 'node:fs';
import * as path from 'node:path';
import { TerraformStack, TerraformVariable } from 'cdktf';
import { parse } from 'yaml';
import {
  ArgoApplication,
  ArgoApplicationSet,
  ArgoCluster,
  ArgoProject,
  ArgoRepository,
  ArgoRepositoryCredentials,
  ClusterAuth,
  Generator,
  PolicyResource,
  ProjectRole,
  RepositoryAuth,
  RolePolicy,
  Source,
  SyncWindow,
} from '../../src';
import { describeCluster } from '../support/cluster';
import { Example } from '../support/example';
import { ProjectController } from '../support/project-controller';
import { until } from '../support/run';
import { SetController } from '../support/set-controller';
import { BACKENDS, Declare, Workspace } from '../support/workspace';

const REPO = 'https://git.example.com/apps.git';
const SERVER = 'https://prod.example.com';

/** Every secret has this word in it, also where it is encoded in base64 from any offset. */
const MARK = 'swordfish';
const LEAK = new RegExp(
  [MARK, ...[0, 1, 2].map((skip) => Buffer.from(MARK.slice(skip, skip + 6)).toString('base64'))].join('|'),
);
const awkward = (name: string) => `${MARK}-${name} "q" \\ \${x} %{y} <&> é\nline\n`;
const secretIn = (stack: TerraformStack, id: string) =>
  new TerraformVariable(stack, id, { type: 'string', sensitive: true }).stringValue;

describeCluster(
  'projects, repositories and clusters',
  { shared: true, kinds: ['Application', 'AppProject', 'ApplicationSet'], trimmed: true },
  (plane) => {
    const projects = new ProjectController(plane);
    beforeAll(() => void projects.start());
    afterAll(() => projects.stop());

    const keysOf = async (name: string) => {
      const { data } = await plane.get(name, 'Secret');
      const keys = Object.fromEntries(
        Object.entries<string>(data).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]),
      );
      return { ...keys, ...(keys.config && { config: JSON.parse(keys.config) }) };
    };

    test('the platform example synthesizes without a warning, and finds its dependencies', async () => {
      const example = new Example('platform', plane.folder, plane.env);
      await example.cdktf('synth');
      const read = (file: string) => fs.readFileSync(path.join(example.folder, file), 'utf8');
      expect(JSON.parse(read('cdktf.out/manifest.json')).stacks.platform.annotations).toEqual([]);

      const objects = JSON.parse(example.read('cdk.tf.json')).resource.kubernetes_manifest;
      expect(objects['applicationset_shop-environments'].depends_on).toEqual(
        expect.arrayContaining(['kubernetes_manifest.appproject_shop', 'kubernetes_secret_v1.secret_shop-repository']),
      );
      const values = parse(
        objects.application_monitoring.manifest.spec.source.helm.values.replaceAll('$${', () => '${'),
      );
      expect(values.grafana.dashboards.team.shop.json).toBe(read('dashboards/shop.json'));
    });

    describe.each(BACKENDS)('on %s', (backend) => {
      test.each(['JSON', 'HCL'])(
        'Secrets in %s: deploy, no drift, update in place, destroy, and no secret in the output',
        async (format) => {
          const prefix = `${backend}-${format.toLowerCase()}`;
          const names = ['repo', 'template', 'cluster'].map((name) => `${prefix}-${name}`);
          const declare =
            (second: boolean): Declare =>
            (stack, provider) => {
              const secret = secretIn(stack, 'secret');
              const id = new TerraformVariable(stack, 'id', { type: 'number', default: 12345678 }).numberValue;
              new ArgoRepository(stack, names[0], {
                provider,
                url: REPO,
                enableLfs: !second,
                auth: second
                  ? RepositoryAuth.githubApp({ appId: id, privateKey: secret })
                  : RepositoryAuth.password({ username: 'git', password: secret }),
              });
              new ArgoRepositoryCredentials(stack, names[1], {
                provider,
                url: 'git@git.example.com:',
                auth: RepositoryAuth.sshKey({ sshPrivateKey: awkward(second ? 'literal-2' : 'literal-1') }),
              });
              const args = new TerraformVariable(stack, 'args', { type: 'list(string)', default: ['a "b"', 'c'] })
                .listValue;
              new ArgoCluster(stack, names[2], {
                provider,
                server: SERVER,
                labels: { 'argocd.argoproj.io/auto-label-cluster-info': 'true', tier: second ? 'gold' : 'silver' },
                namespaces: second ? undefined : ['web', `shop-${id}`],
                tlsClientConfig: { caData: 'UEVN', serverName: 'a<b>' },
                auth: second
                  ? ClusterAuth.exec({
                      command: 'login',
                      apiVersion: 'client.authentication.k8s.io/v1',
                      args,
                      env: { TOKEN: `Bearer ${secret}`, ID: `${id}` },
                    })
                  : ClusterAuth.bearerToken({ bearerToken: secret }),
              });
            };
          const uids = () => Promise.all(names.map(async (name) => (await plane.get(name, 'Secret'))?.metadata.uid));
          const tlsClientConfig = { insecure: false, caData: 'UEVN', serverName: 'a<b>' };
          const workspace = new Workspace(plane, { backend, hcl: format === 'HCL' });

          workspace.variables = { secret: awkward('1') };
          let output = await workspace.deploy(declare(false));
          expect(await Promise.all(names.map(keysOf))).toEqual([
            { url: REPO, enableLfs: 'true', username: 'git', password: awkward('1') },
            { url: 'git@git.example.com:', sshPrivateKey: awkward('literal-1') },
            {
              name: names[2],
              server: SERVER,
              namespaces: 'web,shop-12345678',
              config: { bearerToken: awkward('1'), tlsClientConfig },
            },
          ]);
          const before = await uids();
          await projects.labelCluster(names[2]);
          await workspace.assertEmptyPlan();

          workspace.variables = { secret: awkward('2') };
          output += await workspace.deploy(declare(true));
          const env = { TOKEN: `Bearer ${awkward('2')}`, ID: '12345678' };
          const execProviderConfig = {
            command: 'login',
            apiVersion: 'client.authentication.k8s.io/v1',
            args: ['a "b"', 'c'],
            env,
          };
          expect(await Promise.all(names.map(keysOf))).toEqual([
            { url: REPO, githubAppID: '12345678', githubAppPrivateKey: awkward('2') },
            { url: 'git@git.example.com:', sshPrivateKey: awkward('literal-2') },
            { name: names[2], server: SERVER, config: { execProviderConfig, tlsClientConfig } },
          ]);
          expect(await uids()).toEqual(before);
          expect((await plane.get(names[2], 'Secret')).metadata.labels).toEqual({
            'argocd.argoproj.io/secret-type': 'cluster',
            'argocd.argoproj.io/auto-label-cluster-info': 'true',
            'argocd.argoproj.io/kubernetes-version': 'v1.34.3',
            tier: 'gold',
          });
          await projects.labelCluster(names[2]);
          await workspace.assertEmptyPlan();

          output += await workspace.run('destroy');
          expect(await uids()).toEqual([undefined, undefined, undefined]);
          expect(output).toContain('3 to change');
          expect(output).not.toMatch(LEAK);
        },
      );

      test('a project: deploy, no drift from issued tokens, edit and reorder roles in place, destroy', async () => {
        const name = `${backend}-roles`;
        const may = (action: string) => [RolePolicy.allow({ resource: PolicyResource.APPLICATIONS, action })];
        const line = (role: string, action: string) => [
          `p, proj:${name}:${role}, applications, ${action}, ${name}/*, allow`,
        ];
        const declare =
          (roles: ProjectRole[]): Declare =>
          (stack, provider) =>
            new ArgoProject(stack, name, {
              provider,
              description: '${not} %{a} "template"',
              sourceRepos: [REPO],
              destinations: [{ server: '*', namespace: 'web' }],
              clusterResourceWhitelist: [{ group: '', kind: 'Namespace' }],
              orphanedResources: {},
              syncWindows: [
                SyncWindow.deny({ schedule: '0 22 * * *', duration: '8h', applications: ['*'], manualSync: false }),
              ],
              roles,
            });
        const admin = { name: 'admin', description: 'People', groups: ['admins'], policies: may('*') };
        const live = () => plane.get(name, 'AppProject');
        const holders = (roles: any[]) => roles.filter((role) => role.jwtTokens?.length).map((role) => role.name);
        const withoutTokens = (roles: any[]) => roles.map((role) => ({ ...role, jwtTokens: undefined }));
        const workspace = new Workspace(plane, { backend });

        await workspace.deploy(declare([admin, { name: 'ci', policies: may('get') }]));
        await projects.issueToken(name, 'ci', 'first');
        await workspace.assertEmptyPlan();
        const { metadata, status } = await live();

        await workspace.deploy(declare([admin, { name: 'ci', policies: may('sync') }]));
        const edited = await live();
        expect(edited.spec.roles[1].policies).toEqual(line('ci', 'sync'));
        expect(holders(edited.spec.roles)).toEqual([]);

        await workspace.deploy(declare([{ name: 'ci', policies: may('sync') }, { name: 'guest' }, admin]));
        const reordered = await live();
        expect(withoutTokens(reordered.spec.roles)).toEqual([
          { name: 'ci', policies: line('ci', 'sync') },
          { name: 'guest' },
          { ...admin, policies: line('admin', '*') },
        ]);
        // A deploy sends no token, so none can reach another role. Argo CD looks them up in the status, which is
        // untouched.
        expect(holders(reordered.spec.roles)).toEqual([]);
        expect(reordered.status).toEqual(status);
        expect(reordered.spec).toMatchObject({ description: '${not} %{a} "template"', orphanedResources: {} });
        expect(reordered.metadata.uid).toBe(metadata.uid);
        await workspace.assertEmptyPlan();

        await workspace.run('destroy');
        expect(await live()).toBeUndefined();
      });

      test('a project outlives its users: when an application leaves it for a new one, and when a set goes with it', async () => {
        const [old, fresh, web, set] = ['old', 'new', 'web', 'set'].map((name) => `${backend}-${name}`);
        const declare =
          (project: string): Declare =>
          (stack, provider) => {
            const spec = {
              project,
              source: Source.git({ repoUrl: REPO, path: 'web' }),
              destination: { namespace: 'web' },
            };
            new ArgoApplication(stack, web, { provider, ...spec });
            if (project === fresh) {
              new ArgoApplicationSet(stack, set, {
                provider,
                generators: [Generator.list({ elements: [{ env: 'dev' }] })],
                goTemplate: true,
                template: { name: `${set}-{{ .env }}`, ...spec },
              });
            }
            new ArgoProject(stack, project, {
              provider,
              sourceRepos: [REPO],
              destinations: [{ server: '*', namespace: 'web' }],
            });
          };
        const workspace = new Workspace(plane, { backend });
        const sets = new SetController(plane);

        await workspace.deploy(declare(old));
        const { uid } = (await plane.get(web)).metadata;
        await workspace.deploy(declare(fresh));
        expect(await plane.get(web)).toMatchObject({ metadata: { uid }, spec: { project: fresh } });
        expect(await plane.get(old, 'AppProject')).toBeUndefined();
        expect(projects.usersAtDeletion.get(old)).toEqual([]);

        await sets.reconcile();
        let ended = false;
        const destroyed = workspace.run('destroy').finally(() => (ended = true));
        await until('the deletion of the project to start', () => ended || projects.usersAtDeletion.has(fresh));
        expect(projects.usersAtDeletion.get(fresh)).toEqual([`${set}-dev`]);
        expect(await plane.get(set, 'ApplicationSet')).toBeUndefined();
        expect(await plane.get(fresh, 'AppProject')).toBeDefined();
        expect(ended).toBe(false);

        // Only now does the garbage collector get to the generated application.
        await sets.reconcile();
        await destroyed;
        expect([await plane.get(`${set}-dev`), await plane.get(fresh, 'AppProject')]).toEqual([undefined, undefined]);
      });
    });
  },
);
