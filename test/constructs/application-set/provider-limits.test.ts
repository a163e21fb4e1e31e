import { TerraformStack, TerraformVariable } from 'cdktf';
import { addSet, BLANK, envs, folders, PADDING, REPO, TEMPLATE } from './fixtures';
import { ApplicationSetStrategy, ArgoApplicationSetProps, DeletionOrder, Generator, Source } from '../../../src';
import { KubectlProvider } from '../../support/kubectl-provider';
import { errorsOf, newStack, synth, warningsOf } from '../../support/synth';

type Props = Partial<ArgoApplicationSetProps>;

function setUp(props: Props | ((variable: TerraformVariable, stack: TerraformStack) => Props)) {
  const stack = newStack();
  const given = typeof props === 'function' ? props(new TerraformVariable(stack, 'v', {}), stack) : props;
  return { stack, set: addSet(stack, { skipChecks: ['unknown-parameter'], ...given }) };
}
const written = (props: Parameters<typeof setUp>[0]) =>
  synth(setUp(props).stack).resource.kubernetes_manifest.applicationset_web.manifest.spec.generators;
const list = (...elements: Record<string, any>[]) => Generator.list({ elements });
const plugin = (parameters: object) => Generator.plugin({ configMapRef: 'p', parameters });
const nested = (inner: Generator) =>
  Generator.matrix({ generators: [envs('a'), Generator.matrix({ generators: [list({ b: 'c' }), inner] })] });

describe('a generator without rows is added', () => {
  const sources = ['a', 'b'].map((path) => Source.git({ repoUrl: REPO, path }));

  test.each<[string, Generator[], boolean]>([
    ['to a list of two', [envs('dev', 'prod')], true],
    ['to a list of none', [Generator.list({ elementsYaml: '[]' })], true],
    ['to a matrix', [Generator.matrix({ generators: [envs('dev'), Generator.clusters()] })], true],
    ['to a merge', [Generator.merge({ mergeKeys: ['env'], generators: [envs('dev'), envs('dev')] })], true],
    ['to a generator whose template has two sources', [Generator.clusters({ template: { sources } })], true],
    ['not to a list of one, whatever it holds', [list({ env: 'dev', zones: [1, 2] })], false],
    ['not to clusters', [Generator.clusters()], false],
    ['not to two generators', [envs('a', 'b'), envs('c', 'd')], false],
  ])('%s', (_, generators, padded) => {
    expect(written({ generators }).slice(generators.length)).toEqual(padded ? [PADDING] : []);
  });

  test('with a warning where the live set is imported and may lack it', () => {
    expect(warningsOf(setUp({ generators: [envs('a', 'b')], importExisting: true }).stack)).toEqual([
      expect.stringContaining('kubectl patch applicationsets.argoproj.io web -n argocd --type json'),
    ]);
    expect(warningsOf(setUp({ importExisting: true }).stack)).toEqual([]);
  });
});

describe('blank templates are added', () => {
  test('to every generator with a schema, where a webhook makes Argo CD write the set', () => {
    const [{ matrix }, padding] = written({ generators: [nested(folders())] });
    expect([matrix.template, matrix.generators[0].list.template, padding.list.template]).toEqual([BLANK, BLANK, BLANK]);
    expect(JSON.stringify(matrix.generators[1])).not.toContain('template');
  });

  test.each<[string, Props, boolean]>([
    [
      'for reverse deletion',
      {
        strategy: ApplicationSetStrategy.rollingSync({
          steps: [{ matchExpressions: [] }],
          deletionOrder: DeletionOrder.REVERSE,
        }),
      },
      true,
    ],
    ['for an import', { importExisting: true }, true],
    ['on request', { generators: [Generator.clusters({ template: {} })] }, true],
    ['not to a plain list', {}, false],
    ['for a wait, whose refresh has Argo CD write the set back', { wait: true }, true],
  ])('%s', (_, props, added) =>
    expect(Object.values<any>(written(props)[0])[0].template).toEqual(added ? BLANK : undefined),
  );
});

describe('free-form data', () => {
  test('with a null goes as text under Go templates', () => {
    expect(written({ generators: [list({ env: 'dev', size: null })] })).toEqual([
      { list: { elements: [], elementsYaml: '[{"env":"dev","size":null}]' } },
      PADDING,
    ]);
  });

  test('with a token that may be a list or a map goes as text, or else through JSON', () => {
    expect(written((v) => ({ generators: [Generator.list({ elements: v.value })] }))[0]).toEqual({
      list: { elements: [], elementsYaml: '${jsonencode(var.v)}' },
    });
    const decoded = '${jsondecode(jsonencode(var.v))}';
    expect(written((v) => ({ goTemplate: false, generators: [Generator.list({ elements: v.value })] }))).toEqual([
      { list: { elements: decoded } },
      PADDING,
    ]);
    expect(written((v) => ({ generators: [plugin({ zones: v.listValue })] }))[0].plugin.input.parameters).toEqual({
      zones: decoded,
    });
    expect(
      written((v) => ({ generators: [nested(Generator.clusters({ values: v.value }))] }))[0].matrix.generators[1].matrix
        .generators[1],
    ).toEqual({ clusters: { values: decoded } });
  });

  test('with a string token stays as it is', () => {
    expect(written((v) => ({ generators: [list({ env: v.stringValue })] }))).toEqual([
      { list: { elements: [{ env: '${var.v}' }] } },
    ]);
  });

  test.each<[string, Generator, string]>([
    ['a null beside a placeholder', list({ env: '{{.a}}', size: null }), "list.elements' has a null"],
    ['a null for a plugin', plugin({ a: { b: null } }), "input.parameters' has a null"],
    ['parameters of two types', plugin({ a: 'x', b: 1 }), 'has values of different types, "a" and "b"'],
    ['lists of two lengths', plugin({ a: ['x'], b: ['x', 'y'] }), 'has values of different types'],
    ['parameters of one type', plugin({ a: { x: [1], y: 'a' }, b: { y: 'b', x: [2] } }), ''],
    ['parameters of two types where the CRD has no schema', nested(plugin({ a: 'x', b: 1 })), ''],
  ])('%s', (_, generator, message) => {
    const generators = [generator];
    expect(errorsOf(setUp({ generators }).stack)).toEqual(message ? [expect.stringContaining(message)] : []);
    expect(
      errorsOf(
        setUp((_variable, stack) => ({ generators, provider: new KubectlProvider(stack, 'kubectl', {}) })).stack,
      ),
    ).toEqual([]);
  });
});

test('the kubectl back end gets the set as it is written', () => {
  const { set } = setUp((_, stack) => ({
    provider: new KubectlProvider(stack, 'kubectl', {}),
    template: TEMPLATE,
    generators: [Generator.matrix({ generators: [folders(), list({ env: null })] })],
  }));
  const git = { repoURL: REPO, revision: 'HEAD', directories: [{ path: 'apps/*' }] };
  expect(set.toManifest().spec.generators).toEqual([
    { matrix: { generators: [{ git }, { list: { elements: [{ env: null }] } }] } },
  ]);
});
