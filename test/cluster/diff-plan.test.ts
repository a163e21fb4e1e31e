// `diff --plan` on the plans that Terraform really makes.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { DataTerraformRemoteStateLocal, TerraformResource, TerraformVariable } from 'cdktf';
import {
  ArgoApplication,
  ArgoApplicationProps,
  ArgoApplicationSet,
  ArgoCd,
  ArgoRepository,
  Generator,
  RepositoryAuth,
  Source,
} from '../../src';
import { describeCluster } from '../support/cluster';
import { KubectlProvider } from '../support/kubectl-provider';
import { application, chart, deployment, documents, LOCAL_URL, PreviewFolder } from '../support/preview';
import { BACKENDS, Declare, Workspace } from '../support/workspace';

const TEMPLATE = `${documents(deployment('NAME', 'IMAGE')).replaceAll('NAME', '{{ .Release.Name }}').replace('IMAGE', 'web:{{ .Chart.Version }}')}
{{- with .Values.login }}
---
apiVersion: v1
kind: ConfigMap
metadata: { name: login }
data: { encoded: {{ b64enc . }} }
{{- end }}`;

describeCluster('diff --plan', { kinds: ['Application', 'ApplicationSet'], trimmed: true }, (plane) => {
  const preview = new PreviewFolder();
  const charts = preview.write({
    ...chart('web', TEMPLATE),
    ...chart('next', TEMPLATE, {}, { name: 'web', version: '2.0.0' }),
  });
  afterAll(() => fs.rmSync(preview.folder, { recursive: true }));

  const source = (targetRevision: string, values?: object) =>
    Source.helm({ repoUrl: LOCAL_URL, chart: 'web', targetRevision, values });
  const diff = (plan: string, args: string[] = [], input?: string) =>
    preview.run(['diff', '--plan', plan, `--repo=${LOCAL_URL}=${charts}`, ...args], plane.env, input);

  describe.each(BACKENDS)('on %s', (backend) => {
    const stackAt =
      (step: 1 | 2): Declare =>
      (stack, provider) => {
        const argo = new ArgoCd(stack, 'argo', { provider, namespace: backend });
        const common = { source: source('1.0.0'), destination: { namespace: 'shop' } };
        const app = (name: string, props: ArgoApplicationProps = {}) =>
          new ArgoApplication(argo, name, { ...common, ...props });
        const password = new TerraformVariable(stack, 'password', { type: 'string', sensitive: true }).stringValue;
        const late = new TerraformResource(stack, 'late', { terraformResourceType: 'terraform_data' });
        late.addOverride('input', `${step}.0.0`);

        app('same');
        app('upgraded', {
          source: source(`${step}.0.0`),
          wait: true,
          waitOptions: { failFast: false },
          syncPolicy: { automated: {} },
        });
        app('secret', { source: source('1.0.0', { login: password }) });
        app('late', { source: source(late.getStringAttribute('output')) });
        app(step === 1 ? 'removed' : 'added');
        if (step === 1) app('forgotten');
        else ArgoApplication.forget(argo, 'forgotten');
        if (step === 2) app('adopted', { source: source('2.0.0'), importExisting: true });
        const elements = [{ name: 'row-a' }, ...(step === 1 ? [{ name: 'row-b' }] : [])];
        new ArgoApplicationSet(argo, 'rows', {
          generators: [Generator.list({ elements })],
          template: { ...common, name: '{{name}}' },
        });
        new ArgoRepository(argo, 'private', {
          url: 'https://git.example.com/private.git',
          auth: RepositoryAuth.password({ username: 'deploy', password }),
        });
      };

    let workspace: Workspace;
    let plan: string;
    beforeAll(async () => {
      await plane.addNamespace(backend);
      await plane.create(application('adopted', { chart: 'web', targetRevision: '1.0.0' }, {}, { namespace: backend }));
      workspace = new Workspace(plane, { backend });
      workspace.variables = { password: 'hunter22' };
      await workspace.deploy(stackAt(1));
    });

    test('finds no change in a stack that has just been deployed', async () => {
      expect(await diff(workspace.stackFolder)).toMatchObject({ code: 0, stdout: 'No changes.\n' });
    });

    test('shows what each kind of change does to the workloads', async () => {
      workspace.variables = { password: 'hunter23' };
      await workspace.synth(stackAt(2)).run('plan', '-out=plan');
      plan = await workspace.run('show', '-json', 'plan');
      const { code, json } = await diff('-', ['--format=json'], plan);
      const objects = Object.fromEntries<any>(json().objects.map((object: any) => [object.name, object]));
      expect(code).toBe(1);
      expect(Object.keys(objects)).not.toContain('same');
      expect(objects).toMatchObject({
        upgraded: {
          change: 'changed',
          resources: [{ kind: 'Deployment', diff: expect.stringMatching(/^-.*web:1.0.0\n\+.*web:2.0.0/m) }],
        },
        secret: { hiddenFields: ['spec.source.helm.values.login'], resources: [{ hiddenFields: ['data.encoded'] }] },
        late: { problem: { status: 'not-rendered', reason: expect.stringContaining('is not known until apply') } },
        added: { change: 'added', resources: [{ change: 'added' }] },
        removed: { change: 'removed', fate: 'deleted', resources: [{ fate: 'deleted' }] },
        forgotten: { change: 'removed', fate: 'kept', resources: [{ fate: 'kept' }] },
        adopted: { resources: [{ diff: expect.stringMatching(/^\+.*web:2.0.0/m) }] },
        'row-b': { change: 'removed', parent: 'ApplicationSet rows', fate: 'deleted' },
      });
      expect(Object.values(objects).find(({ kind }) => kind === 'Secret').hiddenFields).toEqual(['data.password']);
    });

    test('reads the plan from a file, warns only of real deletions, and shows no secret', async () => {
      const { output } = await diff(path.join(preview.write({ 'plan.json': plan }), 'plan.json'));
      expect(output.match(/^! \w+ \S+/gm)?.sort()).toEqual(['! Application removed', '! Application row-b']);
      expect(output).not.toMatch(new RegExp(`hunter|${btoa('hunter')}`));
    });
  });

  test('--live does not take a dropped resource with for_each for no change', async () => {
    const workspace = new Workspace(plane);
    const kept: Declare = (stack) =>
      void new ArgoApplication(stack, 'kept', { source: source('1.0.0'), destination: { namespace: 'a' } });
    await workspace.deploy((stack, provider) => {
      kept(stack, provider);
      const each = new TerraformResource(stack, 'each', { terraformResourceType: 'kubernetes_manifest' });
      each.addOverride('for_each', '${toset(["one", "two"])}');
      each.addOverride('manifest', application('${each.key}', { path: 'web' }));
    });
    workspace.synth(kept);
    const args = ['diff', '--live', workspace.folder, `--repo=${LOCAL_URL}=${charts}`];
    const { code, output } = await preview.run(args, plane.env);
    expect(output).toMatch(/whether stack \S+ changes or destroys kubernetes_manifest\.each: only --plan/);
    expect(code).toBe(1);
  });

  describe('with a token from a data source', () => {
    const file = preview.path('login.tfstate');
    const issue = (value: string) =>
      fs.writeFileSync(file, JSON.stringify({ version: 4, outputs: { token: { value, type: 'string' } } }));
    let workspace: Workspace;
    const live = () => preview.run(['diff', '--live', workspace.folder, `--repo=${LOCAL_URL}=${charts}`], plane.env);

    beforeAll(async () => {
      issue(plane.token);
      workspace = new Workspace(plane, { backend: 'none' });
      await workspace.deploy((stack) => {
        const provider = new KubectlProvider(stack, 'kubectl', {
          host: plane.server,
          cluster_ca_certificate: `\${file("${plane.caFile}")}`,
          token: new DataTerraformRemoteStateLocal(stack, 'login', { path: file }).getString('token'),
          load_config_file: false,
        });
        new ArgoApplication(stack, 'hotfixed', { provider, source: source('1.0.0'), destination: { namespace: 'a' } });
      });
      await plane.patch('hotfixed', { spec: { source: { targetRevision: '2.0.0' } } });
    });

    test('uses the one that the plan has read, since that of the last deploy may have expired', async () => {
      const state = path.join(workspace.folder, 'state');
      fs.writeFileSync(state, fs.readFileSync(state, 'utf8').replaceAll(plane.token, 'expired-token'));
      const { code, output } = await diff(workspace.stackFolder);
      expect(code).toBe(1);
      expect(output).toMatch(/^-.*web:2.0.0\n\+.*web:1.0.0$/m);
      expect(output).not.toContain(plane.token);
      expect(await live()).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/Not checked:\n {2}the cluster of stack test: .*logged in/),
      });
    });

    test('does not pass a stack whose state it cannot read', async () => {
      await plane.patch('hotfixed', { spec: { source: { targetRevision: '1.0.0' } } });
      fs.writeFileSync(path.join(workspace.folder, 'state'), 'damaged');
      expect(await preview.run(['diff', workspace.folder, '--context=test'], plane.env)).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/^No changes in what could[^]*destroys anything: its state cannot be read/),
      });
    });
  });

  test('says why a plan fails, and what it takes', async () => {
    const { stackFolder } = new Workspace(plane, { backend: 'kubectl' }).synth(
      (stack) => new TerraformVariable(stack, 'unset', {}),
    );
    expect(await diff(stackFolder)).toMatchObject({
      code: 2,
      output: expect.stringMatching(/terraform failed: [^]*"unset" is not set/),
    });
    for (const text of ['PK binary', '{}']) {
      expect(await diff('-', [], text)).toMatchObject({
        code: 2,
        output: expect.stringContaining('what "terraform show -json PLANFILE" prints'),
      });
    }
  });
});
