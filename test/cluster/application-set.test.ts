import { TerraformResource, TerraformVariable } from 'cdktf';
import {
  ApplicationSetStrategy,
  ApplicationsSync,
  ArgoApplicationSet,
  ArgoApplicationSetProps,
  Generator,
} from '../../src';
import { addSet, envs, everything, folders, REPO, TEMPLATE } from '../constructs/application-set/fixtures';
import { describeCluster } from '../support/cluster';
import { SetController } from '../support/set-controller';
import { BACKENDS, Workspace } from '../support/workspace';

type Props = Partial<ArgoApplicationSetProps>;

describeCluster('an application set', { shared: true, kinds: ['ApplicationSet'], trimmed: true }, (plane) => {
  const live = (name: string) => plane.get(name, 'ApplicationSet');

  test.each(BACKENDS)(
    'on %s: a lone matrix, written back by Argo CD, is updated in place and then becomes a lone list',
    async (backend) => {
      const name = `lone-${backend}`;
      const workspace = new Workspace(plane, { backend });
      const deploy = (props: Props) =>
        workspace.deploy((stack, provider) => addSet(stack, { name, provider, ...props }));
      const matrix = (...names: string[]) => [Generator.matrix({ generators: [folders(), envs(...names)] })];

      await deploy({ generators: matrix('dev'), syncPolicy: { applicationsSync: ApplicationsSync.CREATE_ONLY } });
      const first = await live(name);
      expect(first.spec.generators[0]).toMatchObject({
        matrix: { generators: [{ git: { repoURL: REPO } }, { list: { elements: [{ env: 'dev' }] } }] },
      });
      await new SetController(plane).rewrite(name);
      await workspace.assertEmptyPlan();

      const steps = [
        { matchExpressions: [], maxUpdate: 0 },
        { matchExpressions: [], maxUpdatePercent: 50 },
      ];
      await deploy({ generators: matrix('dev', 'prod'), strategy: ApplicationSetStrategy.rollingSync({ steps }) });
      const second = await live(name);
      expect(second.spec.generators[0].matrix.generators[1].list.elements).toEqual([{ env: 'dev' }, { env: 'prod' }]);
      expect(second.spec.strategy.rollingSync.steps).toEqual([{ maxUpdate: 0 }, { maxUpdate: '50%' }]);
      expect(second.spec.syncPolicy).toBeUndefined();

      const elements = [
        { env: 'dev', zones: [], limits: {} },
        { env: 'prod', zones: ['a', 1, { spot: true }], weight: 0.5 },
      ];
      await deploy({ generators: [Generator.list({ elements })] });
      const third = await live(name);
      expect(third.spec.generators).toEqual([
        { list: { elements } },
        ...(backend === 'kubernetes' ? [{ list: { elements: [] } }] : []),
      ]);
      expect([second.metadata.uid, third.metadata.uid]).toEqual([first.metadata.uid, first.metadata.uid]);

      await workspace.run('destroy');
      expect(await live(name)).toBeUndefined();
    },
  );

  test("on kubernetes: nulls, and Terraform's lists and maps, arrive in free-form data", async () => {
    const workspace = new Workspace(plane);
    await workspace.deploy((stack) => {
      const variable = (id: string, type: string, value: unknown) =>
        new TerraformVariable(stack, id, { type, default: value }).value;
      const rows = variable('rows', 'list(object({env = string, size = optional(string)}))', [
        { env: 'dev' },
        { env: 'prod', size: 'big' },
      ]);
      const values = variable('values', 'map(string)', { a: 'b' });
      const later = new TerraformResource(stack, 'later', {
        terraformResourceType: 'terraform_data',
      }).getStringAttribute('id');
      const inner = Generator.merge({
        mergeKeys: ['env'],
        generators: [Generator.clusters({ values }), Generator.list({ elements: [{ env: later }] })],
      });
      const plugin = Generator.plugin({
        configMapRef: 'p',
        parameters: { zones: variable('zones', 'list(string)', ['a', 'b']) },
      });
      const templated = Generator.list({ elements: [{ env: '{{.env}}', values }] });
      const pairs = [
        [Generator.list({ elements: rows }), inner],
        [plugin, templated],
      ];
      addSet(stack, { name: 'tokens', generators: pairs.map((generators) => Generator.matrix({ generators })) });
    });
    const [[rows, inner], [plugin, templated]] = (await live('tokens')).spec.generators.map(
      ({ matrix }: any) => matrix.generators,
    );
    expect(JSON.parse(rows.list.elementsYaml)).toEqual([
      { env: 'dev', size: null },
      { env: 'prod', size: 'big' },
    ]);
    expect(inner.merge.generators).toEqual([
      { clusters: { values: { a: 'b' } } },
      { list: { elements: [{ env: expect.stringMatching(/^[\da-f-]{36}$/) }] } },
    ]);
    expect(plugin.plugin.input.parameters).toEqual({ zones: ['a', 'b'] });
    expect(templated.list.elements).toEqual([{ env: '{{.env}}', values: { a: 'b' } }]);
    await workspace.assertEmptyPlan();
  });

  test('on kubernetes: a lone list that kubectl made is imported in place, after the command in the warning', async () => {
    const spec = {
      project: 'default',
      source: { repoURL: REPO, path: 'web' },
      destination: { server: 'https://kubernetes.default.svc', namespace: 'web' },
    };
    await plane.kubectl(
      ['apply', '-f', '-'],
      JSON.stringify({
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'ApplicationSet',
        metadata: { name: 'old', namespace: 'argocd' },
        spec: {
          goTemplate: true,
          generators: [{ list: { elements: [{ env: 'a' }, { env: 'b' }] } }],
          template: { metadata: { name: TEMPLATE.name }, spec },
        },
      }),
    );
    const { uid } = (await live('old')).metadata;
    let set!: ArgoApplicationSet;
    const workspace = new Workspace(plane).synth(
      (stack) => (set = addSet(stack, { name: 'old', importExisting: true, generators: [envs('a', 'b', 'c')] })),
    );
    // Which of the two errors a crash gives, and whether its stack trace is printed, is a race.
    expect(await workspace.fail('plan')).toMatch(/(Plugin did not respond|Request cancelled) .*ImportResourceState/);

    const [, command, patch] = /kubectl (.*) '(.*)'/.exec(
      set.node.metadata.find(({ type }) => type === '@cdktf/warn')!.data,
    )!;
    await plane.kubectl([...command.split(' '), patch]);
    expect(await workspace.run('apply')).toContain('1 imported, 0 added, 1 changed, 0 destroyed');
    expect(await live('old')).toMatchObject({
      metadata: { uid },
      spec: { generators: [{ list: { elements: [{ env: 'a' }, { env: 'b' }, { env: 'c' }] } }, {}] },
    });
  });
});

describeCluster('an application set with every prop', { shared: true, kinds: ['ApplicationSet'] }, (plane) => {
  test('on kubectl: every prop arrives, and each applicationsSync in turn', async () => {
    const workspace = new Workspace(plane, { backend: 'kubectl' });
    for (const applicationsSync of Object.values(ApplicationsSync)) {
      let expected: any;
      await workspace.deploy((stack, provider) => {
        expected = addSet(stack, {
          ...everything(),
          provider,
          name: 'wide',
          syncPolicy: { applicationsSync },
        }).toManifest().spec;
      });
      const { spec } = await plane.get('wide', 'ApplicationSet');
      expect(spec).toEqual(expected);
      expect(spec.syncPolicy).toEqual({ applicationsSync, preserveResourcesOnDeletion: true });
    }
    await new SetController(plane).rewrite('wide');
    await workspace.assertEmptyPlan();
  });
});
