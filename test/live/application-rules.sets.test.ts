// The rules about application sets, against a real Argo CD: an error must fail there, and what a warning says must be
// so.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { errorsOf, lazily } from './application-rules.support';
import { allRules } from '../../src/checks';
import { APPLICATION_SET } from '../../src/checks/application-set';
import { Opaque } from '../../src/values/value';
import { parseYaml } from '../../src/yaml/values';
import { GO_CASES, GO_ROW, YAML_CASES } from '../checks/application-set/rows.cases';
import { SET_CASES } from '../checks/application-set/set.cases';
import {
  APP,
  DEV,
  found,
  gen,
  git,
  list,
  matrix,
  note,
  plain,
  PROD,
  repoURL,
  scm,
  selecting,
  setOf,
  template,
} from '../checks/application-set/support';
import { ApiError } from '../support/control-plane';
import { describeLive } from '../support/live';
import { until } from '../support/run';

/** What Argo CD or Kubernetes says against the inputs of each rule of level error. */
const REASONS: Record<string, RegExp> = {
  'incomplete-generator':
    /ApplicationSet is empty|repository not found|provider implementation|ConfigMap "" not found|definition of the ClusterDec/,
  'invalid-nesting': /(more|less) than (one|two) generator|child generator generated no parameters/,
  'invalid-element': /list element|error parsing value/,
  'invalid-merge-keys': /no merge keys|not unique by the given mergeKeys/,
  'matrix-key-clash': /duplicate key/,
  'invalid-selector': /label selector/,
  'invalid-filter': /error parsing regexp/,
  'invalid-set-option': /unknown clone protocol/,
  'template-syntax': /failed to parse template|Cannot find end tag/,
  'incomplete-template': /name or generateName is required|AppProject.argoproj.io "" not found/,
  'duplicate-generated-name': /duplicate name/,
  'invalid-template-patch': /converting template to json|invalid templatePatch/,
  // These are rules of every application, which apply to the template.
  'invalid-name': /metadata.name: Invalid value/,
  'invalid-label': /metadata.labels: Invalid value/,
  'no-source': /repoURL and either/,
};

const ERRORS = allRules()
  .filter(({ level }) => level === 'error')
  .map(({ id }) => id);
const CASES = SET_CASES.map(([where, trips, passes]) => ({ rule: where.split(' ')[0], where, trips, passes })).filter(
  ({ rule, where }) => ERRORS.includes(rule) && !where.includes('goTemplateOptions'),
);

/** The near miss of each rule's first case, unless that needs what is not here. */
const CONTROLS: Record<string, object> = {
  ...Object.fromEntries([...CASES].reverse().map(({ rule, passes }) => [rule, passes])),
  'invalid-selector': selecting({ operator: 'In', values: ['dev'] }),
  'invalid-element': gen(list({ ...DEV, size: 1 })),
  'invalid-set-option': { ...gen(scm({ cloneProtocol: 'https' })), ...template({ name: '{{ .repository }}' }) },
  'no-source': { ...template({}, { source: null }), templatePatch: `spec:\n  source: ${JSON.stringify(APP.source)}` },
};

const FOLDERS = git({ directories: [{ path: 'svc/*' }] });
const FILES = {
  'row.yaml': { ...DEV, a: 'a', b: 'b', team: 'default' },
  'other.json': JSON.stringify({ ...PROD, a: 'a' }),
  'web/a.json': JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } }),
  'svc/a/keep.txt': '',
  'svc/b/keep.txt': '',
};

/** The two answers of GitHub's API that a generator asks for. */
const REPOSITORIES = [{ name: 'a-web', owner: { login: 'o' }, default_branch: 'main' }];
const BRANCH = { name: 'main', commit: { sha: '0'.repeat(40) } };

describeLive('the rules about application sets', (argo) => {
  const { plane, repositories } = argo;
  const github = createServer((request, response) =>
    response.end(JSON.stringify(request.url!.includes('/branches/') ? BRANCH : REPOSITORIES)),
  );
  afterAll(() => github.close().closeAllConnections());

  beforeAll(async () => {
    await repositories.commit(FILES);
    await once(github.listen(0, '127.0.0.1'), 'listening');
    const data = { apiVersion: 'argoproj.io/v1alpha1', kind: 'appprojects' };
    await plane.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c', namespace: 'argocd' }, data });
  });

  /**
   * The set under a name of its own, which also starts the names of its applications, with each service replaced by one
   * of ours.
   */
  function localized(spec: object, name: string) {
    const text = JSON.stringify(setOf(spec), (key, value) => {
      if (key === 'github') return { ...value, api: `http://127.0.0.1:${(github.address() as AddressInfo).port}` };
      const isService = key === 'scmProvider' || key === 'pullRequest';
      if (isService) expect(['github', 'filters', 'cloneProtocol']).toEqual(expect.arrayContaining(Object.keys(value)));
      if (value instanceof Opaque) expect(key).toBe('files');
      return value instanceof Opaque ? [{ path: 'other.json' }] : value;
    });
    // With a random name, the set would make a new application at each turn.
    const manifest = JSON.parse(text.replaceAll(repoURL, repositories.gitUrl()).replace('{{ uuidv4 }}', 'one'));
    const { metadata } = manifest.spec.template;
    manifest.metadata.name = name;
    if (metadata.name) metadata.name = `${name}-${metadata.name}`;
    return manifest;
  }

  async function applicationsOf(name: string) {
    const { items } = await plane.request('GET', '/apis/argoproj.io/v1alpha1/namespaces/argocd/applications');
    return (items as any[]).filter(({ metadata }) => metadata.ownerReferences?.[0].name === name);
  }

  /** Creates a set. It gives all that is said against the set, and its applications. */
  async function trySet(spec: object, name: string): Promise<{ errors: string[]; applications: any[] }> {
    try {
      await plane.create(localized(spec, name));
    } catch (error) {
      if (error instanceof ApiError) return { errors: [error.message], applications: [] };
      throw error;
    }
    const holding = ({ status }: any, wanted: string) =>
      status?.conditions?.find(({ type, status: is }: any) => type === wanted && is === 'True');
    const live = await argo.until(
      name,
      (set) => holding(set, 'ErrorOccurred') ?? holding(set, 'ResourcesUpToDate'),
      'ApplicationSet',
    );
    const error = holding(live, 'ErrorOccurred');
    return { errors: error ? [error.message] : [], applications: await applicationsOf(name) };
  }

  /** As `trySet`, with what is said against the applications too. */
  async function tryApplications(spec: object, name: string) {
    const { errors, applications } = await trySet(spec, name);
    const compared = await Promise.all(
      applications.map(({ metadata }) => argo.until(metadata.name, ({ status }) => status?.sync?.status)),
    );
    return { errors: [...errors, ...compared.flatMap(errorsOf)], applications };
  }

  const bad = lazily(() => CASES.map(({ trips }, index) => tryApplications(trips, `bad-${index}`)));
  const good = lazily(() => Object.values(CONTROLS).map((spec, index) => tryApplications(spec, `good-${index}`)));

  test('each rule of level error is tried', () => {
    expect(
      APPLICATION_SET.rules.filter(({ id, level }) => level === 'error' && !CASES.some(({ rule }) => rule === id)),
    ).toEqual([]);
  });

  test.each(CASES.map((item, index) => ({ ...item, index })))('$index: $where fails', async ({ rule, index }) => {
    expect((await bad()[index]).errors).toEqual([expect.stringMatching(REASONS[rule])]);
  });

  test.each(Object.keys(CONTROLS).map((rule, index) => [rule, index] as const))(
    'the control for %s gives applications',
    async (_rule, index) => {
      expect(await good()[index]).toEqual({ errors: [], applications: expect.arrayContaining([expect.anything()]) });
    },
  );

  test('an unknown template option makes the controller panic', async () => {
    await plane.create(localized({ goTemplateOptions: ['missingKey=error'] }, 'option'));
    await until('the panic', () =>
      argo.log('argocd-applicationset-controller').includes('unrecognized option: missingKey=error'),
    );
    expect(await applicationsOf('option')).toEqual([]);
    await plane.delete('option', 'ApplicationSet');
  });

  describe('what the warnings say', () => {
    const rulesOf = (spec: object) => found(spec).map((where) => where.split(' ')[0]);

    const PATHS = ['svc/*', 'svc/*/', '/svc/*', './svc/*', 'svc//*', 'svc/{a,b}'];
    test.each(PATHS)('the folders %s give no application if a warning says so', async (path) => {
      const spec = { ...gen(git({ directories: [{ path }] })), ...template({ name: '{{ .path.basename }}' }) };
      const matches = path === 'svc/*';
      expect(rulesOf(spec)).toEqual(matches ? [] : ['git-path-never-matches']);
      expect(await trySet(spec, `folders-${PATHS.indexOf(path)}`)).toMatchObject({
        errors: [],
        applications: { length: matches ? 2 : 0 },
      });
    });

    test('an unknown field in a matrix inside a matrix is ignored', async () => {
      const spec = gen(
        matrix(list({ c: 'c' }), matrix(list({ d: 'd' }), git({ branch: 'none', files: [{ path: '*.yaml' }] }))),
      );
      expect(rulesOf(spec)).toEqual(['ignored-set-field']);
      expect(await trySet(spec, 'nested')).toMatchObject({ errors: [], applications: { length: 1 } });
    });

    test('a set takes over an application of the same name, and deletes it with the row', async () => {
      const metadata = { name: 'taken-dev', namespace: 'argocd' };
      const spec = { ...APP, source: { ...APP.source, repoURL: repositories.gitUrl() } };
      const {
        metadata: { uid },
      } = await plane.create({ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata, spec });
      expect((await trySet(gen(list(DEV)), 'taken')).applications).toMatchObject([{ metadata: { uid } }]);
      await plane.patch('taken', { spec: gen(list(PROD)) }, 'ApplicationSet');
      await until('the deletion', async () => !(await plane.get('taken-dev')));
    });

    const noting = (text: string) => template({ name: '{{ .path.basename }}', annotations: { note: text } });
    test.each<[string, string, object, RegExp]>([
      ['map', 'parameter-not-text', { ...gen(FOLDERS), ...noting('{{ .path }}') }, /^map\[basename:/],
      [
        'number',
        'parameter-not-text',
        { ...gen(list({ ...DEV, id: 1234567 })), ...note('{{ .id }}') },
        /^1.234567e\+06$/,
      ],
      [
        'gap',
        'parameter-missing-in-row',
        { ...gen(list(DEV, { ...PROD, a: 'b' })), ...note('{{ .a }}') },
        /^<no value>$/,
      ],
      ['typo', 'unknown-parameter', { ...gen(FOLDERS), ...noting('{{ .path.basenam }}') }, /^<no value>$/],
    ])('a %s is printed as %s says', async (name, rule, spec, text) => {
      expect(rulesOf(spec)).toEqual([rule]);
      expect((await trySet(spec, name)).applications[0].metadata.annotations.note).toMatch(text);
    });

    test('a matrix of two Git generators fails without goTemplate, unless one has a pathParamPrefix', async () => {
      const withFiles = (fields: object) => ({
        ...plain({ name: '{{path.basename}}' }),
        ...gen(matrix(FOLDERS, git({ files: [{ path: '*.yaml' }], ...fields }))),
      });
      expect(rulesOf(withFiles({}))).toEqual(['matrix-parameter-clash']);
      expect((await trySet(withFiles({}), 'clash')).errors).toEqual([expect.stringContaining('duplicate key')]);
      expect(await trySet(withFiles({ pathParamPrefix: 'b' }), 'prefixed')).toMatchObject({
        errors: [],
        applications: { length: 2 },
      });
    });

    test('Argo CD fills a Go template as the checks do', async () => {
      const known = GO_CASES.filter(([, text]) => text !== undefined);
      const annotations = Object.fromEntries(known.map(([text], index) => [`a${index}`, text]));
      const { applications } = await trySet({ ...gen(list(GO_ROW)), ...template({ annotations }) }, 'go');
      expect(known.map(([text], index) => [text, applications[0].metadata.annotations[`a${index}`]])).toEqual(known);
    });

    test("a row's text changes the YAML that it is filled into where the checks say so", async () => {
      const annotations = Object.fromEntries(
        YAML_CASES.map(([yaml], index) => [`a${index}`, yaml.replace('.msg', `.m${index}`)]),
      );
      const row = Object.fromEntries(YAML_CASES.map(([, text], index) => [`m${index}`, text]));
      const { applications } = await trySet({ ...gen(list({ ...DEV, ...row })), ...template({ annotations }) }, 'yaml');
      expect(
        YAML_CASES.map(([yaml, text], index) => {
          const { documents, error } = parseYaml(applications[0].metadata.annotations[`a${index}`]);
          return [yaml, text, Boolean(error) || String((documents[0] as any).a) !== text];
        }),
      ).toEqual(YAML_CASES);
    });
  });
});
