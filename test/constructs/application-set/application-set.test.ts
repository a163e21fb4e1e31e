import { TerraformVariable } from 'cdktf';
import { addSet, envs, everything, folders, plainGenerators, REPO, SELECTOR, TEMPLATE } from './fixtures';
import {
  ApplicationSetStrategy,
  ApplicationTemplate,
  ArgoApplicationSetProps,
  ArgoCluster,
  ArgoProject,
  ArgoRepository,
  BitbucketAuth,
  ClusterAuth,
  DeletionPolicy,
  Generator,
  PullRequestProvider,
  ScmProvider,
  Source,
} from '../../../src';
import { renderedPaths, tablePaths } from '../../support/coverage';
import { KubectlProvider } from '../../support/kubectl-provider';
import { bareStack, CHART, errorsOf, newStack, synth, warningsOf } from '../../support/synth';

const FINALIZER = 'resources-finalizer.argocd.argoproj.io';
const LOCAL = 'https://kubernetes.default.svc';

/** On the kubectl back end, which needs nothing added to a set. */
function setUp(props: Partial<ArgoApplicationSetProps>) {
  const stack = bareStack();
  return { stack, set: addSet(stack, { provider: new KubectlProvider(stack, 'kubectl', {}), ...props }) };
}
const specOf = (props: Partial<ArgoApplicationSetProps>) => setUp(props).set.toManifest().spec;
const errorsFor = (props: Partial<ArgoApplicationSetProps>) => errorsOf(setUp(props).stack);
const rendered = (generator: Generator) => specOf({ generators: [generator] }).generators[0];
const overriding = (template: ApplicationTemplate) => Generator.list({ elements: [{ env: 'prod' }], template });

test('a small set has only what was asked for, and the defaults of an application', () => {
  expect(specOf({})).toEqual({
    goTemplate: true,
    generators: [{ list: { elements: [{ env: 'dev' }] } }],
    template: {
      metadata: { name: 'web-{{.env}}' },
      spec: {
        project: 'default',
        source: { repoURL: REPO, path: 'web' },
        destination: { server: LOCAL, namespace: 'web' },
      },
    },
  });
});

test('its address comes from its kind and its name', () => {
  const stack = newStack();
  addSet(stack);
  expect(Object.keys(synth(stack).resource.kubernetes_manifest)).toEqual(['applicationset_web']);
});

describe('the props', () => {
  test('reach every field of the CRD that Argo CD reads', () => {
    const finalizers = { deletionPolicy: DeletionPolicy.CASCADE };
    const kinds = (template: ApplicationTemplate) => [
      ...plainGenerators({ template }),
      Generator.matrix({ template, generators: [] }),
      Generator.merge({ template, generators: [], mergeKeys: [] }),
    ];
    const specs = [
      specOf(everything()),
      specOf({ generators: kinds(finalizers), template: { ...TEMPLATE, ...finalizers } }),
    ];
    // A template's spec is rendered by the code of an application, whose own test covers its fields.
    const folded = (paths: string[]) =>
      [...new Set(paths.map((path) => path.replace(/template\.spec\..*/, 'template.spec')))].sort();
    const ignored = /template\.metadata\.namespace$|(matrix|merge)\.generators\[\]\.\w+\.template\./;
    expect(folded(specs.flatMap((spec) => renderedPaths('ApplicationSet', spec)))).toEqual(
      folded(tablePaths('ApplicationSet').filter((path) => !ignored.test(path))),
    );
  });

  test('pass the checks when all are given', () => {
    const { stack } = setUp(everything());
    expect([...errorsOf(stack), ...warningsOf(stack)]).toEqual([]);
  });

  test('are copied, so that a later change to them has no effect', () => {
    const elements = [{ env: 'dev' }];
    const generator = Generator.list({ elements });
    elements.push({ env: 'prod' });
    expect(rendered(generator)).toEqual({ list: { elements: [{ env: 'dev' }] } });
  });
});

describe('a generator', () => {
  const tokenRef = { secretName: 'scm', key: 'token' };

  test.each<[string, Generator, object]>([
    ['clusters with no option', Generator.clusters(), { clusters: {} }],
    [
      'clusters with both selectors',
      Generator.clusters({ selector: { matchLabels: { a: 'b' } }, postSelector: SELECTOR }),
      { clusters: { selector: { matchLabels: { a: 'b' } } }, selector: SELECTOR },
    ],
    ['git', folders(), { git: { repoURL: REPO, revision: 'HEAD', directories: [{ path: 'apps/*' }] } }],
    ['a list of text', Generator.list({ elementsYaml: '[]' }), { list: { elements: [], elementsYaml: '[]' } }],
    [
      'a plugin',
      Generator.plugin({ configMapRef: 'p', parameters: { on: false, none: '' }, requeueAfterSeconds: 0 }),
      {
        plugin: { configMapRef: { name: 'p' }, input: { parameters: { on: false, none: '' } }, requeueAfterSeconds: 0 },
      },
    ],
    [
      'CodeCommit with no option',
      Generator.scmProvider({ provider: ScmProvider.awsCodeCommit() }),
      { scmProvider: { awsCodeCommit: {} } },
    ],
    [
      'GitLab without shared projects, for any labelled repository',
      Generator.scmProvider({
        provider: ScmProvider.gitlab({ group: '7', includeSharedProjects: false, insecure: false }),
        filters: [{ labelMatch: '' }],
      }),
      { scmProvider: { gitlab: { group: '7', includeSharedProjects: false }, filters: [{ labelMatch: '' }] } },
    ],
    [
      'Bitbucket with a token',
      Generator.pullRequest({
        provider: PullRequestProvider.bitbucket({ owner: 'o', repo: 'r', auth: BitbucketAuth.bearerToken(tokenRef) }),
      }),
      { pullRequest: { bitbucket: { owner: 'o', repo: 'r', bearerToken: { tokenRef } } } },
    ],
  ])('renders %s', (_, generator, expected) => expect(rendered(generator)).toEqual(expected));

  test('is pruned inside a nested merge too, but for its elements', () => {
    const inner = Generator.merge({
      mergeKeys: ['env'],
      generators: [
        Generator.clusters({ flatList: false, values: null as any }),
        Generator.list({ elements: [{ env: '', on: false }] }),
      ],
    });
    expect(rendered(Generator.matrix({ generators: [folders(), inner] })).matrix.generators[1]).toEqual({
      merge: { mergeKeys: ['env'], generators: [{ clusters: {} }, { list: { elements: [{ env: '', on: false }] } }] },
    });
  });

  test.each<[Partial<ArgoApplicationSetProps>, string]>([
    [{ generators: [{ list: {} } as any] }, "'spec.generators[0]' is not a Generator"],
    [{ generators: undefined }, "'spec.generators' is required"],
    [{ template: undefined }, "'spec.template' is required"],
    [
      { generators: [Generator.scmProvider({ provider: {} as any })] },
      "'spec.generators[0].scmProvider' has no ScmProvider",
    ],
    [{ generators: [Generator.pullRequest({} as any)] }, "'spec.generators[0].pullRequest' has no PullRequestProvider"],
    [
      {
        generators: [
          Generator.scmProvider({ provider: ScmProvider.bitbucketServer({ project: 'p', api: 'a', auth: {} as any }) }),
        ],
      },
      'is not a BitbucketAuth',
    ],
    [
      { generators: [Generator.git({ repoUrl: REPO, files: [{ path: 'a' }], branch: 'x' } as any)] },
      "'spec.generators[0].git.branch' is not a known field",
    ],
    [
      { generators: [Generator.matrix({ generators: [folders(), overriding({})] })] },
      "generators[1].list.template' is ignored inside a matrix",
    ],
    [{ template: { ...TEMPLATE, namespace: 'web' } as any }, "'spec.template.namespace' is not a known field"],
    [{ strategy: { type: 'RollingSync' } as any }, "'spec.strategy' is not an ApplicationSetStrategy"],
    [{ strategy: ApplicationSetStrategy.rollingSync({ steps: [{} as any] }) }, "steps[0]' has no matchExpressions"],
    [
      {
        strategy: ApplicationSetStrategy.rollingSync({
          steps: [{ matchExpressions: [], maxUpdate: 1, maxUpdatePercent: 1 }],
        }),
      },
      'together with maxUpdatePercent',
    ],
  ])('bad props are refused: %#', (props, message) =>
    expect(errorsFor(props)).toEqual([expect.stringContaining(message)]),
  );
});

test('a strategy keeps a maxUpdate of 0, and writes a percentage as text', () => {
  expect(specOf(everything()).strategy).toEqual({
    type: 'RollingSync',
    deletionOrder: 'Reverse',
    rollingSync: {
      steps: [
        { matchExpressions: [{ key: 'env', operator: 'In', values: ['dev'] }], maxUpdate: 0 },
        { maxUpdate: '25%' },
      ],
    },
  });
  expect(specOf({ strategy: ApplicationSetStrategy.allAtOnce() }).strategy).toEqual({ type: 'AllAtOnce' });
});

describe("a generator's template", () => {
  test("has no default that would override the set's", () => {
    expect(rendered(overriding({ destination: { namespace: 'prod' } })).list.template).toEqual({
      metadata: {},
      spec: { project: '', destination: { namespace: 'prod' } },
    });
  });

  test('that names a cluster gets no default server from the set', () => {
    const generators = [overriding({ destination: { name: 'prod' } })];
    expect(specOf({ generators }).template.spec.destination).toEqual({ namespace: 'web' });
    expect(errorsFor({ generators })).toEqual([]);
    expect(errorsFor({ generators: [...generators, envs('dev')] })).toEqual([
      expect.stringContaining("'spec.template.spec.destination'"),
    ]);
  });

  test('cannot turn off what the set turns on', () => {
    const generators = [overriding({ syncPolicy: { automated: { prune: false } } })];
    expect(errorsFor({ generators, template: { ...TEMPLATE, syncPolicy: { automated: { prune: true } } } })).toEqual([
      expect.stringContaining("list.template.spec.syncPolicy.automated.prune' is false, which cannot override"),
    ]);
    expect(errorsFor({ generators, template: { ...TEMPLATE, syncPolicy: { automated: {} } } })).toEqual([]);
  });
});

describe('what a deletion does to the workloads', () => {
  const { CASCADE, CASCADE_BACKGROUND, ORPHAN } = DeletionPolicy;
  const policies = [undefined, CASCADE, CASCADE_BACKGROUND, ORPHAN];
  const cases = [undefined, true, false].flatMap((preserve) =>
    policies.flatMap((main) => policies.map((own) => ({ preserve, main, own }))),
  );

  test.each(cases)('preserve $preserve, template $main, generator $own', ({ preserve, main, own }) => {
    const props = {
      syncPolicy: { preserveResourcesOnDeletion: preserve },
      template: { ...TEMPLATE, deletionPolicy: main },
      generators: [overriding({ deletionPolicy: own })],
    };
    const keeps = preserve === true || main === ORPHAN;
    const deletes = preserve === false || [main, own].some((policy) => policy && policy !== ORPHAN);
    if (keeps ? deletes : own === ORPHAN) {
      expect(errorsFor(props)).toEqual([
        expect.stringMatching(/preserveResourcesOnDeletion' .* has the deletionPolicy .*\[invalid-prop\]/),
      ]);
      return;
    }
    // As Argo CD decides it.
    const spec = specOf(props);
    const finalizers =
      spec.generators[0].list.template.metadata.finalizers ??
      spec.template.metadata.finalizers ??
      (spec.syncPolicy?.preserveResourcesOnDeletion ? [] : [FINALIZER]);
    expect(finalizers).toEqual(
      keeps ? [] : [(own ?? main) === CASCADE_BACKGROUND ? `${FINALIZER}/background` : FINALIZER],
    );
  });
});

describe('a Go template in Helm values that a null turns into text', () => {
  const action = '{{ index .metadata.labels "env" }}';
  const helm = (values: object) => ({
    generators: [Generator.clusters()],
    template: { ...TEMPLATE, name: '{{.name}}', source: Source.helm({ ...CHART, values: { ...values, gone: null } }) },
  });

  test.each([
    [action, 1],
    [action.replaceAll('"', '`'), 0],
  ])('beside a token needs backticks: %s', (env, count) => {
    const stack = newStack();
    addSet(stack, helm({ env, replicas: new TerraformVariable(stack, 'n', {}).numberValue }));
    expect(errorsOf(stack)).toEqual(
      Array(count).fill(expect.stringMatching(/helm\.values' has a backslash .* backticks/)),
    );
  });
});

describe('a set depends on', () => {
  const OTHER = 'https://git.example.com/other.git';
  const dependencies = (props: Partial<ArgoApplicationSetProps>) => {
    const stack = newStack();
    addSet(stack, props);
    for (const name of ['team', 'ops']) {
      new ArgoProject(stack, name, { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] });
    }
    new ArgoRepository(stack, 'other', { url: OTHER });
    new ArgoCluster(stack, 'prod', {
      server: 'https://prod.example.com',
      auth: ClusterAuth.bearerToken({ bearerToken: new TerraformVariable(stack, 't', {}).stringValue }),
    });
    return (synth(stack).resource.kubernetes_manifest.applicationset_web.depends_on ?? [])
      .map((address: string) => address.split('_').pop())
      .sort();
  };

  test.each<[string, Partial<ArgoApplicationSetProps>, string[]]>([
    ['its project', { template: { ...TEMPLATE, project: 'team' } }, ['team']],
    [
      "a generator's project",
      { template: { ...TEMPLATE, project: 'team' }, generators: [envs('dev'), overriding({ project: 'ops' })] },
      ['ops', 'team'],
    ],
    [
      'its cluster, whatever the namespace',
      { template: { ...TEMPLATE, destination: { server: 'https://prod.example.com', namespace: '{{.env}}' } } },
      ['prod'],
    ],
    [
      'the repository of a nested Git generator',
      {
        generators: [
          Generator.matrix({ generators: [envs('dev'), Generator.git({ repoUrl: OTHER, files: [{ path: '*' }] })] }),
        ],
      },
      ['other'],
    ],
    [
      'nothing that a placeholder names',
      {
        template: { ...TEMPLATE, project: '{{.env}}', source: Source.git({ repoUrl: `${OTHER}{{.env}}`, path: '.' }) },
      },
      [],
    ],
  ])('%s', (_, props, expected) => expect(dependencies(props)).toEqual(expected));
});
