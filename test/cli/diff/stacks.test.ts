// `diff` and `render` on what the library synthesizes.
import { Fn, TerraformLocal, TerraformOutput, TerraformStack, TerraformVariable } from 'cdktf';
import fc from 'fast-check';
import { parse } from 'yaml';
import {
  ArgoApplication,
  ArgoApplicationProps,
  ArgoApplicationSet,
  ArgoCd,
  ArgoCluster,
  ArgoProject,
  ClusterAuth,
  Generator,
  Source,
} from '../../../src';
import { InputLoader } from '../../../src/cli/input/load';
import { SEED, value } from '../../support/awkward';
import { chart, deployment, describePreview, documents, LOCAL_URL } from '../../support/preview';
import { DeclareStack, FORMS, synthStacks } from '../support';

/** Unlike the watcher, it writes hashes into the manifest. */
const PROVIDER_WAIT = { wait: true, waitOptions: { failFast: false } };

const TEMPLATE = `${documents(deployment('web', 'IMAGE')).replace('IMAGE', 'web:{{ .Chart.Version }}')}---
apiVersion: v1
kind: ConfigMap
metadata: { name: web }
data:
  encoded: {{ .Values.login | b64enc }}
  url: db://{{ .Values.login | upper }}/web
  replicas: "{{ .Values.replicas }}"
{{ if .Values.refuse }}{{ fail (printf "%s is too weak" .Values.login) }}{{ end }}`;

describePreview('a stack', (preview) => {
  type Declare = (scope: ArgoCd, stack: TerraformStack) => void;
  const charts = () =>
    `--repo=${LOCAL_URL}=${preview.write({ ...chart('web', TEMPLATE), ...chart('next', TEMPLATE, {}, { name: 'web', version: '2.0.0' }) })}`;

  function synth(declare: Declare, form = FORMS[0], names = ['test']) {
    const inStack: DeclareStack = (stack, provider) => declare(new ArgoCd(stack, 'argo', { provider }), stack);
    return synthStacks(preview.folder, Object.fromEntries(names.map((name) => [name, inStack])), form);
  }

  const source = (values: object, targetRevision = '1.0.0') =>
    Source.helm({ repoUrl: LOCAL_URL, chart: 'web', targetRevision, values });
  const web = (scope: ArgoCd, props: ArgoApplicationProps = {}, name = 'web') =>
    new ArgoApplication(scope, name, {
      source: source({ login: 'a' }),
      destination: { namespace: 'shop' },
      syncPolicy: { automated: {} },
      ...props,
    });
  const diff = (before: string, after: string) => preview.run(['diff', before, after, charts()]);

  describe.each(FORMS)('for %s in %s', (...form) => {
    test('gives back every value as it was written', () => {
      const samples = fc.sample(value, { seed: SEED, numRuns: 150 });
      const outdir = synth((scope, stack) => {
        new TerraformOutput(stack, 'other', { value: new TerraformLocal(stack, 'text', 'two\nlines } "').expression });
        web(scope, { source: source({ samples }) });
      }, form);
      const [{ manifest }] = new InputLoader().load(outdir).objects as any[];
      expect(parse(manifest.spec.source.helm.values, { version: '1.1', merge: false })).toEqual({
        samples: JSON.parse(JSON.stringify(samples)),
      });
    });

    test('has no change in stamps, padding and gates', async () => {
      const declare =
        (props: ArgoApplicationProps): Declare =>
        (scope) => {
          web(scope, props.wait ? PROVIDER_WAIT : {});
          web(scope, props, 'gated');
          new ArgoProject(scope, 'shop', { sourceRepos: ['*'] });
          new ArgoCluster(scope, 'prod', {
            server: 'https://prod.example.com',
            auth: ClusterAuth.bearerToken({ bearerToken: 'token' }),
          });
          const template = {
            name: '{{name}}',
            source: source({ login: '{{name}}' }),
            destination: { namespace: 'shop' },
          };
          new ArgoApplicationSet(scope, 'rows', {
            generators: [Generator.list({ elements: [{ name: 'a' }, { name: 'b' }] })],
            template,
          });
          new ArgoApplicationSet(scope, 'fleet', { generators: [Generator.clusters()], template });
        };
      const stamped = synth(declare({ wait: true, waitOptions: { failFast: true }, validate: true }), form);
      expect(await diff(synth(declare({})), stamped)).toMatchObject({ code: 0, stdout: 'No changes.\n' });
    });

    test('names an application whose values are not known, and renders one whose labels are not', async () => {
      const { apps } = await preview.render(
        synth((scope, stack) => {
          const { stringValue } = new TerraformVariable(stack, 'tag', {});
          web(scope, { ...PROVIDER_WAIT, source: source({ login: Fn.upper(`v${stringValue}`) }) });
          web(scope, { ...PROVIDER_WAIT, labels: { tag: stringValue }, project: stringValue }, 'labelled');
        }, form),
        [charts()],
      );
      expect(apps.web).toMatchObject({
        status: 'not-rendered',
        reason: 'spec.source.helm.values is not known until apply',
      });
      expect(apps.labelled.resources).toHaveLength(2);
    });

    test('shows of a sensitive application only what holds nothing sensitive', async () => {
      const side = (login: string, replicas: number, version: string) =>
        synth((scope) => web(scope, { sensitive: true, source: source({ login, replicas }, version) }), form);
      const { output } = await diff(side('hunter22', 1, '1.0.0'), side('hunter23', 2, '2.0.0'));
      expect(output).not.toMatch(new RegExp(`hunter|${btoa('hunter')}`, 'i'));
      expect(output.match(/(?<=^\+ +(- )?)\w.*/gm)).toEqual([
        'login: (hidden) new',
        'replicas: 2',
        'targetRevision: 2.0.0',
        'encoded: (hidden) new',
        'replicas: "2"',
        'url: (hidden) new',
        'image: web:2.0.0',
      ]);
      expect(output).toContain('(hidden values changed: spec.source.helm.values.login)');
    });
  });

  test("keeps a sensitive value out of a tool's message and out of render", async () => {
    const { output, apps } = await preview.render(
      synth((scope) => {
        web(scope, { sensitive: true, source: source({ login: 'hunter22', refuse: true }) });
        web(scope, { sensitive: true, source: source({ login: 'hunter22' }) }, 'good');
      }),
      [charts()],
    );
    expect(apps.web.reason).toContain('(hidden) is too weak');
    expect(apps.good.status).toBe('rendered');
    expect(output).not.toMatch(/hunter/i);
  });

  test('tells applications of one name in two stacks apart', async () => {
    const side = (prod: string) =>
      synth((scope, { node }) => web(scope, { source: source({ login: node.id === 'prod' ? prod : 'a' }) }), FORMS[0], [
        'dev',
        'prod',
      ]);
    expect((await diff(side('a'), side('b'))).stdout.match(/^===.*/gm)).toEqual([
      '=== Application web (prod): changed',
    ]);
  });

  test.each(['JSON', 'HCL'])('takes a forgotten application for no deletion, in %s', async (syntax) => {
    const before = synth((scope) => web(scope));
    expect(
      (
        await diff(
          before,
          synth(() => {}),
        )
      ).stdout,
    ).toContain('! Application web is removed');
    const { stdout } = await diff(
      before,
      synth((scope) => ArgoApplication.forget(scope, 'web'), ['kubernetes', syntax]),
    );
    expect(stdout).toMatch(/^[^!]*=== Application web: removed, left in the cluster/);
  });
});
