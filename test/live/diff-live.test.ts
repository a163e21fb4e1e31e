// `diff --live` and `diff --plan` against a running Argo CD, as a user with only the rights that docs/live.md lists.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformVariable } from 'cdktf';
import { parse, stringify } from 'yaml';
import { ArgoApplication, ArgoCd, ArgoProject, ArgoRepository, RepositoryAuth, Source } from '../../src';
import { CRDS } from '../support/control-plane';
import { KubectlProvider } from '../support/kubectl-provider';
import { describeLive } from '../support/live';
import {
  application,
  applicationSet,
  chart as chartFiles,
  configMap,
  deployment,
  documents,
  PreviewFolder,
} from '../support/preview';
import { ROOT } from '../support/programs';
import { run, until } from '../support/run';
import { BACKENDS, Declare, Workspace } from '../support/workspace';

const ROLE = parse(/^```yaml\n([^]*?)^```/m.exec(fs.readFileSync(path.join(ROOT, 'docs/live.md'), 'utf8'))![1]);

const WEB = documents(deployment('NAME', 'IMAGE'))
  .replaceAll('NAME', '{{ .Release.Name }}')
  .replace('IMAGE', 'web:{{ .Values.tag | default .Chart.Version }}');

/** It prints what Helm is told about the cluster, and has a kind without a namespace and an excluded one. */
const FACTS = `
apiVersion: v1
kind: ConfigMap
metadata: { name: {{ .Release.Name }} }
data:
  version: {{ .Capabilities.KubeVersion.Version }}
  apis: {{ .Capabilities.APIVersions | uniq | sortAlpha | join " " }}
---
apiVersion: example.com/v1
kind: Region
metadata: { name: {{ .Release.Name }} }
---
apiVersion: v1
kind: LimitRange
metadata: { name: {{ .Release.Name }} }
spec: { limits: [] }
`;

const REGIONS = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'regions.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Cluster',
    names: { kind: 'Region', plural: 'regions' },
    versions: ['v1', 'v1beta1'].map((name) => ({
      name,
      served: true,
      storage: name === 'v1',
      schema: { openAPIV3Schema: { type: 'object' } },
    })),
  },
};

const settings = {
  'kustomize.buildOptions': '--load-restrictor LoadRestrictionsNone --enable-alpha-plugins',
  'resource.exclusions': stringify([{ apiGroups: [''], kinds: ['LimitRange'], clusters: ['*'] }]),
};

describeLive(
  'a diff with the cluster as its old side',
  (argo) => {
    const { plane, repositories } = argo;
    const preview = new PreviewFolder();
    const stacks: string[] = [];
    const guestConfig = preview.path('kubeconfig');
    afterAll(() => fs.rmSync(preview.folder, { recursive: true }));

    const asGuest = (args: string[], env = {}) =>
      preview.run(args, { ...plane.env, KUBECONFIG: guestConfig, TF_VAR_kubeconfig: guestConfig, ...env });
    const set = async (...args: string[]) => expect(await argo.cli(args)).toMatchObject({ code: 0 });
    const runs = (name: string, image: string) =>
      until(`${image} in ${name}`, async () => {
        const live = await plane.get(name, 'Deployment', 'shop');
        return live?.spec.template.spec.containers[0].image === image;
      });
    const fromChart = (name: string, chart: string, spec = {}, metadata = {}) =>
      application(name, { repoURL: repositories.helmUrl(), chart, targetRevision: '1.0.0' }, spec, metadata);

    beforeAll(async () => {
      await plane.request('POST', CRDS, REGIONS);
      await plane.addNamespace('shop');
      for (const version of ['1.0.0', '2.0.0']) await repositories.publish('web', version, { 'templates/a.yaml': WEB });
      await repositories.publish('facts', '1.0.0', { 'templates/a.yaml': FACTS });
      await plane.apply(ROLE);
      await plane.apply({
        ...{ apiVersion: ROLE.apiVersion, kind: 'RoleBinding', metadata: ROLE.metadata },
        roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: ROLE.metadata.name },
        subjects: [{ kind: 'User', name: 'guest' }],
      });
      const config = JSON.parse(fs.readFileSync(plane.kubeconfig, 'utf8').replace(plane.token, plane.guestToken));
      config.clusters.push({ name: 'down', cluster: { server: 'https://127.0.0.1:1' } });
      config.contexts.push({ name: 'down', context: { cluster: 'down', user: 'test' } });
      fs.writeFileSync(guestConfig, JSON.stringify(config));
    });

    describe.each(BACKENDS)('on %s', (backend) => {
      const [web, tuned, team] = ['web', 'tuned', 'team'].map((name) => `${backend}-${name}`);
      const stackWith =
        ({ tag = 'first', hasWeb = true } = {}): Declare =>
        (stack) => {
          const { stringValue: file } = new TerraformVariable(stack, 'kubeconfig', { default: plane.kubeconfig });
          const provider =
            backend === 'kubectl'
              ? new KubectlProvider(stack, 'kubectl', { config_path: file })
              : new KubernetesProvider(stack, 'kubernetes', { configPath: file });
          const scope = new ArgoCd(stack, 'argo', { provider });
          const chart = { repoUrl: repositories.helmUrl(), chart: 'web', targetRevision: '1.0.0' };
          const common = { destination: { namespace: 'shop' }, syncPolicy: { automated: {} } };
          if (hasWeb) new ArgoApplication(scope, web, { ...common, source: Source.helm(chart) });
          new ArgoApplication(scope, tuned, {
            ...common,
            // The kubectl back end can ignore only what the code leaves out.
            source: Source.helm({ ...chart, parameters: backend === 'kubectl' ? undefined : { tag } }),
            ignoreChanges: ['/spec/source/helm/parameters'],
          });
          new ArgoProject(scope, team, {
            sourceRepos: [repositories.helmUrl()],
            destinations: [{ namespace: 'shop' }],
          });
          const password = new TerraformVariable(stack, 'password', { sensitive: true }).stringValue;
          new ArgoRepository(scope, `${backend}-private`, {
            url: `https://git.example.com/${backend}.git`,
            auth: RepositoryAuth.password({ username: 'deploy', password }),
          });
        };

      let workspace: Workspace;
      const plan = (...args: string[]) => preview.run(['diff', '--plan', workspace.stackFolder, ...args], plane.env);
      const live = (...args: string[]) => asGuest(['diff', '--live', workspace.folder, ...args]);

      beforeAll(async () => {
        workspace = new Workspace(plane, { backend: 'none' });
        stacks.push(workspace.stackFolder);
        workspace.variables = { password: 'hunter22' };
        await workspace.deploy(stackWith());
        await runs(web, 'web:1.0.0');
        await set('app', 'set', tuned, '-p', 'tag=updated');
        await runs(tuned, 'web:updated');
      });

      test("takes neither Argo CD's writes nor an ignored field for a change", async () => {
        expect(await plan()).toMatchObject({ code: 0, stdout: 'No changes.\n' });
        expect(await live()).toMatchObject({
          code: 0,
          stdout: expect.stringMatching(
            /^No changes in what could be checked\.\n\nNot checked:\n {2}\S*password of Secret .* not known until apply; use --plan\n$/,
          ),
        });
      });

      test('shows that the deploy undoes a hotfix, and names the edits that it leaves', async () => {
        await set('app', 'set', web, '--revision=2.0.0', '-p', 'debug=true');
        await set('proj', 'role', 'create', team, 'on-call');
        await runs(web, 'web:2.0.0');
        const { code, json } = await plan('--format=json');
        const { objects, edits } = json();
        expect(code).toBe(1);
        expect(objects).toMatchObject([
          { name: web, resources: [{ diff: expect.stringMatching(/^-.*web:2.0.0\n\+.*web:1.0.0$/m) }] },
        ]);
        expect(objects[0].diff).not.toMatch(/^[-+].*debug/m);
        const fieldsOf = (wanted: string) => edits.find(({ name }: any) => name === wanted).fields;
        // The server's name is that of its program, which is `argocd-server` in a Pod.
        const managers = ['argocd'];
        expect(fieldsOf(team)).toMatchObject([{ item: 'on-call', onDeploy: 'kept', managers }]);
        expect(fieldsOf(web)).toMatchObject([
          { field: 'spec.source.targetRevision', live: '2.0.0', declared: '1.0.0', onDeploy: 'reverted', managers },
          { item: 'debug', onDeploy: 'kept', managers },
        ]);
        expect((await live('--format=json')).json()).toMatchObject({ objects, edits });
      });

      test('was right about both', async () => {
        await workspace.run('apply');
        await runs(web, 'web:1.0.0');
        const { code, stdout } = await live();
        expect(code).toBe(0);
        expect(stdout).toMatch(/^The cluster differs from the code, and the deploy does not change that/);
        expect(stdout).toMatch(/leaves in place:\n.*"debug".*by argocd.*\n.*"on-call".*by argocd/);
      });

      test('shows what the code drops, and a new value of an ignored field', async () => {
        workspace.synth(stackWith({ hasWeb: false, tag: 'second' }));
        const { code, output } = await live('--fail-on=deletion');
        expect(code).toBe(3);
        expect(output).toContain(`! Application ${web} is removed, and is deleted from the cluster with its resources`);
        expect(/^-.*web:updated\n\+.*web:second$/m.test(output)).toBe(backend === 'kubernetes');
        expect(output).not.toMatch(new RegExp(`hunter|${btoa('hunter')}`));
      });
    });

    describe('for YAML', () => {
      test('renders with the version, the APIs, the scopes and the exclusions that Argo CD has', async () => {
        await plane.create(fromChart('real', 'facts', { syncPolicy: { automated: {} } }));
        const { data } = await until('the sync', () => plane.get('real', 'ConfigMap', 'shop'));
        const { output, json } = await asGuest([
          'diff',
          '--live',
          preview.objects(fromChart('ours', 'facts')),
          '--format=json',
        ]);
        const { objects, notChecked } = json();
        expect(notChecked).toBeUndefined();
        const [ours] = objects;
        expect(ours.resources).toMatchObject([
          { kind: 'ConfigMap', namespace: 'shop' },
          { kind: 'Region', namespace: '' },
        ]);
        const rendered = parse(ours.resources[0].diff.replace(/^@@.*|^\+/gm, '')).data;
        expect(rendered.version).toBe(data.version);
        expect(rendered.apis.split(' ')).toEqual(data.apis.split(' '));
        expect(data.apis).toContain('example.com/v1beta1/Region');
        expect(await plane.get('real', 'Application')).toHaveProperty(
          'status.conditions.0.type',
          'ExcludedResourceWarning',
        );
        expect(output).toContain("each LimitRange of ours is left out, since Argo CD's settings exclude that kind");
      });

      test('builds a kustomization with the safe ones of its options', async () => {
        await repositories.commit({
          'shared.yaml': configMap('shared'),
          'app/kustomization.yaml': { resources: ['../shared.yaml'] },
        });
        const folder = preview.objects(application('built', { repoURL: repositories.gitUrl(), path: 'app' }));
        const { code, output } = await asGuest(['diff', '--live', folder]);
        expect(code).toBe(1);
        expect(output).toContain('ConfigMap shop/shared: added');
        expect(output).toContain('Argo CD runs kustomize with --enable-alpha-plugins, which is not done here');
      });

      test("gives a set the registered clusters, and nothing else of a cluster's Secret", async () => {
        const secret = (name: string, value: string) => ({
          apiVersion: 'v1',
          kind: 'Secret',
          metadata: { name, namespace: 'argocd', labels: { 'argocd.argoproj.io/secret-type': 'cluster', env: name } },
          stringData: {
            ...{ name, server: `https://127.0.0.1:1/${name}`, project: `${value}1`, namespaces: `${value}2` },
            config: JSON.stringify({ bearerToken: `${value}3` }),
          },
        });
        for (const name of ['east', 'west']) {
          const live = secret(name, 'canary');
          const annotations = { 'kapp.k14s.io/original': JSON.stringify(live) };
          await plane.kubectl(
            ['apply', '-f-'],
            JSON.stringify({ ...live, metadata: { ...live.metadata, annotations } }),
          );
        }
        const chart = { repoURL: repositories.helmUrl(), chart: 'web', targetRevision: '1.0.0' };
        const rows = applicationSet('rows', [{ clusters: {} }], 'row-{{ .name }}', chart, { goTemplate: true });
        Object.assign(rows.spec.template.metadata, { annotations: { row: '{{ toJson . }}' } });
        // The old side of this one gets its row from the live Secret of a declared cluster.
        const byProject = applicationSet('by-project', [{ clusters: {} }], 'project-{{ .name }}', chart, {
          goTemplate: true,
        });
        Object.assign(byProject.spec.template.metadata, { labels: { owner: '{{ .project }}' } });
        await plane.create(byProject);
        const folder = preview.objects(rows, byProject, secret('west', 'declared'));

        const outputs = [];
        for (const format of ['text', 'markdown', 'json']) {
          outputs.push((await asGuest(['diff', '--live', folder, `--format=${format}`])).output);
        }
        expect(outputs[0]).toMatch(/Application row-east, from ApplicationSet rows: added[^]*"env":"east"/);
        expect(outputs[0]).toMatch(/Application project-west, from ApplicationSet by-project: changed/);
        expect(outputs[0]).toMatch(/Secret west: changed[^]*hidden values changed: data\.\w+/);
        const files = fs.readdirSync(preview.path('.cache'), { recursive: true, withFileTypes: true });
        const cached = files.filter((file) => file.isFile()).map((file) => path.join(file.parentPath, file.name));
        expect(cached.length).toBeGreaterThan(0);
        const texts = [...outputs, ...cached.map((file) => fs.readFileSync(file, 'latin1'))];
        expect(texts.filter((text) => /canary|Y2FuYXJ5|bearerToken/.test(text))).toEqual([]);
      });

      test('names what its parent deploys beside the folder', async () => {
        const child = (name: string) => fromChart(name, 'web');
        await repositories.commit({ 'apps/all.yaml': documents(child('kept'), child('dropped')) }, 'root');
        const source = { repoURL: repositories.gitUrl('root'), path: 'apps' };
        await plane.create(application('root', source, { syncPolicy: { automated: {} } }));
        for (const name of ['kept', 'dropped']) await argo.until(name, () => true);
        expect(await asGuest(['diff', '--live', preview.objects(child('kept'))])).toMatchObject({
          code: 0,
          stdout: expect.stringMatching(
            /^No changes in what could be checked[^]*argocd\/dropped: deployed by .* root too/,
          ),
        });
      });

      test('shows what an upgrade of a chart of applications drops, and takes the marks of Helm for no change', async () => {
        const app = documents(fromChart('released', 'web'));
        const template = `${app}{{- if .Values.history }}\n  revisionHistoryLimit: 3\n{{- end }}\n`;
        const [old, current] = [true, false].map((history) =>
          path.join(preview.write(chartFiles('apps', template, { history })), 'apps'),
        );
        const release = (folder: string) =>
          run('helm', ['upgrade', '--install', 'apps', folder, '--namespace=argocd'], { env: plane.env });
        await release(old);
        expect(await asGuest(['diff', '--live', old])).toMatchObject({ code: 0, stdout: 'No changes.\n' });
        expect(await asGuest(['diff', '--live', current])).toMatchObject({
          code: 1,
          stdout: expect.stringMatching(/^-\s+revisionHistoryLimit: 3$/m),
        });
        await release(current);
        expect(await asGuest(['diff', '--live', current])).toMatchObject({ code: 0, stdout: 'No changes.\n' });
      });

      test('names what it may not read or cannot reach, and does not fail', async () => {
        const folder = preview.objects(fromChart('kept', 'web'));
        const file = path.join(folder, 'objects.yaml');
        expect(await asGuest(['diff', file, '--context=test'])).toMatchObject({ code: 0, stdout: 'No changes.\n' });
        expect(await asGuest(['diff', file, '--context=down'])).toMatchObject({
          code: 1,
          stdout: expect.stringMatching(
            /^No changes in what could be checked\.\n\nNot checked:\n {2}the context down: .*refused/,
          ),
        });
        expect(await asGuest(['diff', file, '--context=other'])).toMatchObject({
          code: 2,
          output: expect.stringContaining('the kubeconfig has no context "other"'),
        });

        await plane.apply({ ...ROLE, rules: ROLE.rules.slice(0, 1) });
        const { code, json } = await asGuest(['diff', '--live', file, '--format=json']);
        expect(code).toBe(0);
        expect(json().notChecked).toEqual([
          expect.stringMatching(/^Argo CD's clusters in the context test: .*cannot list resource "secrets"/),
          expect.stringMatching(/^argocd-cm in the context test: .*cannot get resource "configmaps"/),
        ]);
      });
    });

    test("has written nothing, by the API server's audit log, even with the right to", async () => {
      await plane.kubectl(['create', 'clusterrolebinding', 'guest', '--clusterrole=cluster-admin', '--user=guest']);
      for (const folder of stacks) {
        const { code, json } = await asGuest(['diff', '--plan', folder, '--format=json']);
        expect({ code, notChecked: json().notChecked }).toEqual({ code: 1 });
      }
      const requests = plane.guestRequests();
      expect(requests.some(({ requestURI }) => requestURI.includes('/applications?'))).toBe(true);
      const isRead = ({ verb }: { verb: string }) => verb === 'get' || verb === 'list';
      expect(requests.filter((one) => !isRead(one) && !/[?&]dryRun=All(&|$)/.test(one.requestURI))).toEqual([]);
    });
  },
  { settings, trimmed: true, rbac: true },
);
