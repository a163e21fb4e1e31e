// Mistakes that Argo CD takes in silence, and things that it allows, written as a user writes them. The live suite
// shows what it does.
import { TerraformStack } from 'cdktf';
import {
  ArgoApplication,
  ArgoApplicationProps,
  ArgoApplicationSet,
  ArgoApplicationSetProps,
  ArgoInclude,
  ArgoProject,
  ArgoProjectProps,
  ArgoRepository,
  Generator,
  PolicyResource,
  RepositoryAuth,
  RolePolicy,
  Source,
  SyncWindow,
} from '../../src';
import { CHART, errorsOf, newStack, REPO, warningsOf, WEB } from '../support/synth';

type Declare = (stack: TerraformStack) => unknown;

const LOCAL = 'https://kubernetes.default.svc';
const LOGIN = RepositoryAuth.password({ username: 'u', password: 'p' });
const both =
  (...parts: Declare[]): Declare =>
  (stack) =>
    parts.forEach((declare) => declare(stack));
const app =
  (props: ArgoApplicationProps): Declare =>
  (stack) =>
    new ArgoApplication(stack, 'web', { ...WEB, ...props });
const project =
  (props: ArgoProjectProps): Declare =>
  (stack) =>
    new ArgoProject(stack, 'team', { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }], ...props });
const policy = (entry: RolePolicy) => project({ roles: [{ name: 'ci', policies: [entry] }] });
const allowing = (action: string) => policy(RolePolicy.allow({ resource: PolicyResource.APPLICATIONS, action }));
const denyWindow = (options: object) =>
  project({ syncWindows: [SyncWindow.deny({ schedule: '0 22 * * *', duration: '1h', ...options })] });
const repository =
  (url: string, scope?: string): Declare =>
  (stack) =>
    new ArgoRepository(stack, 'repo', { url, project: scope, auth: LOGIN, skipChecks: ['literal-secret'] });
const set =
  (generator: Generator, template: object, props: Partial<ArgoApplicationSetProps> = {}): Declare =>
  (stack) =>
    new ArgoApplicationSet(stack, 'set', {
      goTemplate: true,
      generators: [generator],
      template: { ...WEB, ...template },
      ...props,
    });
const rows = (...elements: object[]) => Generator.list({ elements });
const folders = (path: string) => Generator.git({ repoUrl: REPO, directories: [{ path }] });
const at = (path: string) => Source.git({ repoUrl: REPO, path });
const numbered = (key: string) => rows(...Array.from({ length: 1000 }, (_, index) => ({ [key]: `${key}${index}` })));
const NEW_ANNOTATIONS = ['refresh-timestamp', 'hydrate-timestamp', 'ignore-restart-policy'].map(
  (name) => `argocd.argoproj.io/${name}`,
);

function outcomeOf(declare: Declare) {
  const stack = newStack();
  declare(stack);
  const idOf = (message: string) => /\[([\w-]+)\]$/.exec(message)?.[1] ?? message;
  return { errors: errorsOf(stack).map(idOf), warnings: warningsOf(stack).map(idOf) };
}

test.each<[string, string, Declare]>([
  [
    'a window by cluster name',
    'sync-window-misses-cluster',
    both(denyWindow({ clusters: ['in-cluster'] }), app({ project: 'team' })),
  ],
  ['a window on 30 February', 'doubtful-sync-window', denyWindow({ applications: ['*'], schedule: '0 0 30 2 *' })],
  [
    'a blacklist with the wrong group',
    'project-dead-resource',
    project({ namespaceResourceBlacklist: [{ group: '', kind: 'Deployment' }] }),
  ],
  [
    'a whitelist with the wrong group',
    'project-dead-resource',
    project({ namespaceResourceWhitelist: [{ group: '', kind: 'Deployment' }] }),
  ],
  [
    'a cluster blacklist with the wrong group',
    'project-dead-resource',
    project({ clusterResourceBlacklist: [{ group: '', kind: 'ClusterRole' }] }),
  ],
  [
    'a cluster whitelist with the wrong group',
    'project-dead-resource',
    project({ clusterResourceWhitelist: [{ group: '', kind: 'ClusterRole' }] }),
  ],
  ['folders with a last slash', 'git-path-never-matches', set(folders('svc/*/'), { name: '{{ .path.basename }}' })],
  [
    "a row with an application's name",
    'generated-name-taken',
    both(app({}), set(rows({ a: 'web' }), { name: '{{ .a }}' })),
  ],
  [
    'a namespace that may not be created',
    'create-namespace-not-permitted',
    both(project({}), app({ project: 'team', syncPolicy: { syncOptions: { createNamespace: true } } })),
  ],
  ["another project's credentials", 'credentials-not-used', both(repository(REPO, 'other'), app({}))],
  ['credentials with a last slash', 'credentials-not-used', both(repository(`${REPO}/`), app({}))],
  [
    'a map as a path',
    'parameter-not-text',
    set(folders('svc/*'), { name: '{{ .path.basename }}', source: at('{{ .path }}') }),
  ],
  [
    'a key that one row lacks',
    'parameter-missing-in-row',
    set(rows({ a: 'a', b: 'b' }, { a: 'c' }), { name: '{{ .a }}', source: at('{{ .b }}') }),
  ],
  [
    'two Git generators in a matrix',
    'matrix-parameter-clash',
    set(
      Generator.matrix({ generators: [folders('a/*'), folders('b/*')] }),
      { name: '{{path.basename}}' },
      { goTemplate: false },
    ),
  ],
  [
    "a row's backslash in YAML text",
    'row-text-changes-yaml',
    set(rows({ a: 'a', msg: 'C:\\new' }), {
      name: '{{ .a }}',
      source: Source.helm({ ...CHART, valuesYaml: 'a: "{{ .msg }}"' }),
    }),
  ],
  ['an empty namespace', 'empty-namespace', app({ argocdNamespace: '' })],
  ['a project with a space', 'impossible-project', app({ project: 'My Team' })],
  ['a URL as the name of a cluster', 'doubtful-destination', app({ destination: { name: LOCAL } })],
  ['a line break after a URL', 'stray-whitespace', app({ source: Source.git({ repoUrl: `${REPO}\n`, path: 'web' }) })],
  [
    'a no-break space after a revision',
    'stray-whitespace',
    app({ source: Source.git({ repoUrl: REPO, path: 'web', targetRevision: 'a\u00a0' }) }),
  ],
  ['2 MB of values', 'object-too-large', app({ source: Source.helm({ ...CHART, values: { a: 'a'.repeat(2e6) } }) })],
  [
    'a destination twice',
    'project-duplicate',
    project({
      destinations: [
        { server: LOCAL, namespace: 'a' },
        { server: LOCAL, namespace: 'a' },
      ],
    }),
  ],
])('%s gets the warning %s', (_title, rule, declare) =>
  expect(outcomeOf(declare)).toEqual({ errors: [], warnings: [rule] }),
);

test.each(['action/a\nb', 'action/a"b'])('the action %j of a policy is refused', (action) => {
  expect(outcomeOf(allowing(action))).toEqual({ errors: ['invalid-prop'], warnings: [] });
});

test.each<[string, Declare]>([
  ['the policy object "*"', policy(RolePolicy.raw('p, proj:team:ci, applications, get, *, allow'))],
  [
    'a URL as a policy object',
    policy(RolePolicy.raw('p, proj:team:ci, repositories, get, team/https://git.example.com/*, allow')),
  ],
  ['the action rollback', allowing('rollback')],
  [
    'a matrix of 1,000 by 1,000 rows',
    set(Generator.matrix({ generators: [numbered('a'), numbered('b')] }), { name: '{{ .a }}-{{ .b }}' }),
  ],
  ...NEW_ANNOTATIONS.map((key): [string, Declare] => [key, app({ annotations: { [key]: 'true' } })]),
])('%s passes', (_title, declare) => expect(outcomeOf(declare)).toEqual({ errors: [], warnings: [] }));

test("the hint for a plugin parameter's value names string, in props and in YAML", () => {
  const stack = newStack();
  const parameters = [{ name: 'a', value: 'b' }];
  app({ source: Source.plugin({ repoUrl: REPO, path: 'web', parameters }) })(stack);
  const spec = {
    project: 'default',
    source: { repoURL: REPO, path: 'web', plugin: { parameters } },
    destination: { server: LOCAL },
  };
  const yaml = JSON.stringify({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'a' },
    spec,
  });
  new ArgoInclude(stack, 'files', { yaml });
  expect(errorsOf(stack)).toEqual(
    Array(2).fill(expect.stringContaining('parameters[0].value\' is not a known field; did you mean "string"?')),
  );
});
