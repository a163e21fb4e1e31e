// `validate: true` through Terraform, with real charts and repositories.
import { createHash } from 'node:crypto';
import { TerraformResource, TerraformVariable } from 'cdktf';
import { parse } from 'yaml';
import { ArgoApplication, ArgoApplicationProps, ArgoProject, DeletionPolicy, Source } from '../../src';
import { describeCluster } from '../support/cluster';
import { application, configMap } from '../support/preview';
import { RepositoryServer } from '../support/repository-server';
import { BACKENDS, Declare, flat, Workspace } from '../support/workspace';

const TEMPLATE = `apiVersion: v1
kind: ConfigMap
metadata: { name: web }
{{ if .Values.refuse }}{{ fail (printf "%s is refused" .Values.refuse) }}{{ end }}
{{ if and .Values.text (ne (sha256sum .Values.text) .Values.sum) }}{{ fail "the text has changed" }}{{ end }}
{{ if and .Values.api (not (.Capabilities.APIVersions.Has .Values.api)) }}{{ fail "the API is missing" }}{{ end }}
`;

const sha256 = (text: string, encoding: 'hex' | 'base64' = 'hex') => createHash('sha256').update(text).digest(encoding);

describeCluster('validate', { kinds: ['Application', 'AppProject'], trimmed: true }, (plane, controller) => {
  const server = new RepositoryServer();
  beforeAll(async () => {
    // A status repeats the source, and the largest application here leaves no room for that.
    await controller.stop();
    await server.start(plane.folder, plane.env);
    for (const version of ['1.0.0', '2.0.0']) await server.publish('web', version, { 'templates/all.yaml': TEMPLATE });
    await server.commit({
      'web/map.yaml': configMap('web'),
      'overlay/kustomization.yaml': { resources: ['../web/map.yaml'] },
    });
    await plane.create(
      configMap(
        'argocd-cm',
        { 'kustomize.buildOptions': '--load-restrictor LoadRestrictionsNone' },
        { namespace: 'argocd' },
      ),
    );
    await plane.create({ ...application('default', {}), kind: 'AppProject', spec: {} });
  });
  afterAll(() => server.stop());

  const chart = (values: object = {}, targetRevision = '1.0.0') =>
    Source.helm({ repoUrl: server.helmUrl(), chart: 'web', targetRevision, values });
  const app =
    (name: string, props: (...args: Parameters<Declare>) => ArgoApplicationProps): Declare =>
    (stack, provider) => {
      new ArgoApplication(stack, name, {
        provider,
        validate: true,
        source: chart(),
        destination: { namespace: 'web' },
        ...props(stack, provider),
      });
    };
  const specOf = async (name: string) => (await plane.get(name))?.spec;

  describe.each(BACKENDS)('on %s', (backend) => {
    test("fails with the tool's reason until it is mended, and leaves the live object as it was", async () => {
      const name = `upgraded-${backend}`;
      const workspace = new Workspace(plane, { backend });
      const deploy = (props: ArgoApplicationProps) => workspace.synth(app(name, () => props));
      expect(await deploy({}).run('apply')).toContain(`Application argocd/${name} renders to 1 resource`);
      const {
        metadata: { uid },
        spec,
      } = await plane.get(name);

      expect(await deploy({ source: chart({}, '9.9.9') }).fail('apply')).toMatch(
        /is not valid, and was not written: .*"9.9.9" not found/,
      );
      expect(await workspace.fail('apply')).toContain('"9.9.9" not found');
      expect(await deploy({ project: 'absent' }).fail('apply')).toContain(
        'there is no project "absent" in the namespace argocd',
      );
      expect(await plane.get(name)).toMatchObject({ metadata: { uid }, spec });

      await deploy({ source: chart({}, '2.0.0') }).run('apply');
      expect(await plane.get(name)).toMatchObject({ metadata: { uid }, spec: { source: { targetRevision: '2.0.0' } } });
      await workspace.assertEmptyPlan();
      expect(await deploy({ source: chart({}, '2.0.0'), labels: { a: 'b' } }).run('apply')).not.toContain('renders to');
    });

    test('a rename deletes nothing until the validation has passed', async () => {
      const [before, after] = [`before-${backend}`, `after-${backend}`];
      const workspace = new Workspace(plane, { backend });
      const deploy = (name: string, version: string, logicalId?: string) =>
        workspace.synth(
          app(name, () => ({ source: chart({}, version), deletionPolicy: DeletionPolicy.ORPHAN, logicalId })),
        );
      const existing = async () => [Boolean(await plane.get(before)), Boolean(await plane.get(after))];
      await deploy(before, '1.0.0').run('apply');

      expect(await deploy(after, '9.9.9').fail('apply')).toContain('"9.9.9" not found');
      expect(await workspace.fail('apply')).toContain('"9.9.9" not found');
      expect(await existing()).toEqual([true, false]);
      await deploy(after, '1.0.0').run('apply');
      expect(await existing()).toEqual([false, true]);

      // With the address kept, Terraform replaces the resource.
      expect(await deploy(before, '9.9.9', `application_${after}`).fail('apply')).toContain('"9.9.9" not found');
      expect(await existing()).toEqual([false, true]);
    });

    test.each(['JSON', 'HCL'])(
      'sees values that are known only at apply, and hides a sensitive one, in %s',
      async (syntax) => {
        const name = `tokens-${backend}-${syntax.toLowerCase()}`;
        const workspace = new Workspace(plane, { backend, hcl: syntax === 'HCL' }).synth(
          app(name, (stack, provider) => {
            const late = new TerraformResource(stack, 'late', { terraformResourceType: 'terraform_data' });
            late.addOverride('input', '2.0.0');
            const refuse = new TerraformVariable(stack, 'refuse', { type: 'string', sensitive: true }).stringValue;
            const project = new ArgoProject(stack, 'project', { provider, name, sourceRepos: ['*'] });
            const text = '${not.a.token} %{ if } "é" $HOME\n';
            return {
              project: project.name,
              source: chart({ refuse, text, sum: sha256(text) }, late.getStringAttribute('output')),
            };
          }),
        );
        workspace.variables = { refuse: 'hunter22' };
        const output = await workspace.fail('apply');
        expect(output).toContain('(hidden) is refused');
        expect(output).not.toContain('hunter22');
        expect(await specOf(name)).toBeUndefined();

        workspace.variables = { refuse: '' };
        expect(await workspace.run('apply')).toContain('renders to 1 resource');
        expect(await specOf(name)).toMatchObject({ project: name, source: { targetRevision: '2.0.0' } });
      },
    );

    test('takes values near the size that Kubernetes stores', async () => {
      const name = `large-${backend}`;
      // Hashes do not compress.
      const text = Array.from({ length: 30_000 }, (_, index) => sha256(String(index), 'base64')).join('');
      const workspace = new Workspace(plane, { backend });
      const deploy = (sum: string) => workspace.synth(app(name, () => ({ source: chart({ text, sum }) })));
      expect(await deploy('other').fail('apply')).toContain('the text has changed');
      expect(await deploy(sha256(text)).run('apply')).toContain('renders to 1 resource');
      expect(sha256(parse((await specOf(name)).source.helm.values).text)).toBe(sha256(text));
    });
  });

  test("says what it has not checked, knows the cluster's APIs and settings, and lets the others through", async () => {
    const git = (path: string) => ({ repoUrl: server.gitUrl(), path });
    const sources = {
      plugin: Source.plugin({ ...git('web'), pluginName: 'sops' }),
      git: Source.git(git('web')),
      overlay: Source.git(git('overlay')),
      api: chart({ api: 'argoproj.io/v1alpha1/Application' }),
      'no-api': chart({ api: 'example.com/v1' }),
      'no-path': Source.git(git('none')),
    };
    const output = flat(
      await new Workspace(plane, { backend: 'kubectl', binary: 'tofu' })
        .synth((...args) => {
          for (const [name, source] of Object.entries(sources)) app(name, () => ({ source }))(...args);
        })
        .fail('apply'),
    );
    expect(output).toContain('only the project of Application argocd/plugin was checked: it uses the plugin "sops"');
    expect(output).toContain('the API is missing');
    expect(output).toContain('there is no folder "none"');
    const written = await Promise.all(Object.keys(sources).map(async (name) => ((await specOf(name)) ? [name] : [])));
    expect(written.flat()).toEqual(['plugin', 'git', 'overlay', 'api']);
  });
});
