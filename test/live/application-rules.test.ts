// The rules about applications, against a real Argo CD: an error must fail there, and what a warning says must be so.
// What the API server refuses by itself is tried in test/cluster/checks.test.ts.
import { errorsOf, lazily } from './application-rules.support';
import { prune } from '../../src/argocd/zero-values';
import { APPLICATION } from '../../src/checks/application';
import { POLICY_CASES } from '../checks/application/policy.cases';
import { SOURCE_CASES } from '../checks/application/sources.cases';
import { TOOL_CASES } from '../checks/application/tools.cases';
import { annotated, app, Case, chart, git, Input, LOCAL } from '../checks/support';
import { ApiError } from '../support/control-plane';
import { describeLive } from '../support/live';
import { OciRegistry } from '../support/oci-registry';
import { until } from '../support/run';

const SYNCED = 'synced';

/** What Argo CD or Kubernetes says against the inputs of each rule that stops a sync. */
const REASONS: Record<string, RegExp> = {
  'no-source': /repoURL and either/,
  'several-tools': /multiple application sources defined/,
  'empty-repo-url': /repoURL and either/,
  'no-path-or-chart': /repoURL and either/,
  'missing-revision': /targetRevision is required|invalid reference/,
  'invalid-chart-version': /constraint|invalid revision/,
  'path-outside-repository': /is absolute|outside (repository )?root/,
  'invalid-ref': /special characters|same `ref` key/,
  'unknown-ref': /not one of the available sources|no source has a 'ref' field/,
  'ref-not-git': /'chart' field defined|failed to get git client/,
  'invalid-hydrator-target': /targetBranch is required|hydrate to the repository root/,
  'shared-hydrator-path': /uses the same destination/,
  'invalid-release-name': /release name/,
  'invalid-helm-values': /failed to parse .*(yaml|YAML|JSON)/,
  'invalid-helm-parameter': /failed parsing --set/,
  'invalid-kube-version': /could not parse kubernetes version/,
  'invalid-helm-version': /helm.* version/i,
  'empty-value-file': /is a directory/,
  'invalid-image': /invalid format of image/,
  'invalid-replicas': /expected integer value|must be greater than or equal to 0/,
  'invalid-patch': /must specify|patch and path|can't be set at the same time/,
  'label-templates-with-selector': /--without-selector/,
  'invalid-label': /labels: Invalid value|invalid label/,
  'invalid-destination': /both name and server|server missing/,
  'invalid-namespace': /RFC 1123/,
  'invalid-jq-path': /unexpected|not defined|unterminated|invalid/,
  // These are warnings.
  'stray-whitespace': /control character|unable to resolve|not found|does not exist|no such file/,
  'impossible-project': /project My Team which does not exist/,
  'doubtful-destination': /no clusters with this name|cluster .* not found/,
};

/** A bad namespace does no harm while nothing creates it, and older versions of Argo CD are not at hand. */
const isTried = ([rule, message, trips]: Case) =>
  rule in REASONS && !trips.version && !(rule === 'doubtful-destination' && /Team_A/.test(message));
const CASES = [...SOURCE_CASES, ...TOOL_CASES, ...POLICY_CASES].filter(isTried);

const OCI = { repoURL: 'oci://registry.example.com/charts/web', path: '.', targetRevision: '1.0.0' };
const passesOf = (rule: string) => CASES.find(([id]) => id === rule)![3];

/** The near miss of each rule's first case, unless that names what is not here. */
const CONTROLS: Record<string, Input> = {
  ...Object.fromEntries(Object.keys(REASONS).map((rule) => [rule, passesOf(rule)])),
  'empty-repo-url': git({}),
  'stray-whitespace': git({ targetRevision: 'main' }),
  'impossible-project': app(),
  'doubtful-destination': app({ destination: { name: 'in-cluster', namespace: 'web' } }),
  'invalid-chart-version': chart({ repoURL: 'ghcr.io/a' }),
  'an OCI artifact': app({ source: OCI }),
};

const DEPLOYMENT = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'a' },
  spec: {
    replicas: 0,
    selector: { matchLabels: { app: 'a' } },
    template: { metadata: { labels: { app: 'a' } }, spec: { containers: [{ name: 'a', image: 'nginx' }] } },
  },
};
const CHART = {
  'templates/a.yaml': { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' } },
  a: '',
  b: '',
  'a.yaml': '',
};
const FILES = {
  ...Object.fromEntries(Object.entries(CHART).map(([name, content]) => [`web/${name}`, content])),
  'web/Chart.yaml': { apiVersion: 'v2', name: 'web', version: '1.0.0' },
  'web/kustomization.yaml': { resources: ['deployment.yaml'] },
  'web/deployment.yaml': DEPLOYMENT,
  'web/a.yaml': { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'a' } },
  'web/main.jsonnet': '[]',
  'manifests/a.yaml': { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'b' } },
  'broken/a.yaml': { apiVersion: 'v1', kind: 'Service', metadata: { name: 'a' }, spec: { ports: [{ port: 99999 }] } },
  a: '',
  b: '',
  'a.yaml': '',
};

const registry = new OciRegistry();
const env: Record<string, string> = { ARGOCD_HYDRATOR_ENABLED: 'true' };

beforeAll(async () => {
  await registry.start();
  // The registry is no commit server, so a hydration that passes Argo CD's checks ends when it would push.
  env.ARGOCD_APPLICATION_CONTROLLER_COMMIT_SERVER = registry.host;
});
afterAll(() => registry.stop());

describeLive(
  'the rules about applications',
  (argo) => {
    const { plane, repositories } = argo;

    beforeAll(async () => {
      for (const repository of ['apps', 'config']) await repositories.commit(FILES, repository);
      for (const branch of ['env', 'a', 'b']) await repositories.git(['branch', branch]);
      await repositories.git(['tag', 'v2'], 'config');
      await repositories.commit({ more: '' }, 'config');
      await repositories.publish('web', '1.0.0', CHART);
      const archive = Buffer.from(await (await fetch(`${repositories.helmUrl()}/web-1.0.0.tgz`)).arrayBuffer());
      for (const repository of ['charts/web', 'a/web']) {
        ['1.0.0', 'latest'].forEach((tag) => registry.publish(repository, tag, archive));
      }
      const register = (name: string, fields: object) =>
        plane.create({
          apiVersion: 'v1',
          kind: 'Secret',
          metadata: { name, namespace: 'argocd', labels: { 'argocd.argoproj.io/secret-type': 'repository' } },
          stringData: { ...fields, name, insecureOCIForceHttp: 'true' },
        });
      await register('artifact', { type: 'oci', url: `oci://${registry.host}/charts/web` });
      await register('charts', { type: 'helm', url: `${registry.host}/a`, enableOCI: 'true' });
    });

    /**
     * The input's manifest under a name and a namespace of its own, with each URL and cluster replaced by one of ours.
     */
    function localized({ manifest }: Input, name: string) {
      const text = JSON.stringify(manifest, (_, value) => value ?? undefined)
        .replace(/https:\/\/git\.example\.com\/(\w+)(\.git)?/gi, (_, repository) => repositories.gitUrl(repository))
        .replaceAll('https://charts.example.com', repositories.helmUrl())
        .replace(/registry\.example\.com|ghcr\.io/g, registry.host);
      const result = JSON.parse(text);
      const {
        metadata,
        spec: { destination, source, sources = [], sourceHydrator },
      } = result;
      const urls = [source, ...sources, sourceHydrator?.drySource].map((used) => used?.repoURL).filter(Boolean);
      for (const url of urls) expect(url).toMatch(/^(\w+:\/\/)?127\.0\.0\.1:/);
      metadata.name = name.padEnd(metadata.name.length, 'a');
      if (destination.name === 'a') destination.name = 'in-cluster';
      if ((destination.namespace ?? 'web') === 'web') destination.namespace = name;
      return result;
    }

    /** Creates an application with a sync under way. It gives `SYNCED`, or all that is said against it. */
    async function trySync(input: Input, name: string): Promise<string> {
      const manifest = localized(input, name);
      const { source, sourceHydrator, syncPolicy } = manifest.spec;
      if (source?.kustomize) {
        // Argo CD writes the options into its checkout, where another application that is rendered meanwhile would see
        // some of them.
        await repositories.commit(FILES, name);
        source.repoURL = repositories.gitUrl(name);
      }
      if (!syncPolicy?.syncOptions?.includes('CreateNamespace=true')) await plane.addNamespace(name);
      if (sourceHydrator) {
        // Applications with the same revision are hydrated together.
        await repositories.git(['branch', name]);
        sourceHydrator.drySource.targetRevision = name;
        for (const other of input.before ?? []) {
          const first = localized(other, `${name}-first`);
          first.spec.sourceHydrator.drySource.targetRevision = name;
          await plane.create(first);
        }
      }
      try {
        await plane.create({
          ...manifest,
          operation: { sync: { syncOptions: ['Validate=false', ...(syncPolicy?.syncOptions ?? [])] } },
        });
      } catch (error) {
        if (error instanceof ApiError) return error.message;
        throw error;
      }
      const hydration = ({ status }: any) => status.sourceHydrator?.currentOperation;
      const live = await argo.until(
        manifest.metadata.name,
        (object) =>
          object.status?.sync?.status &&
          object.status.operationState?.finishedAt &&
          (!sourceHydrator || errorsOf(object).length || hydration(object)?.finishedAt),
      );
      const { phase, message } = live.status.operationState;
      const hydrationErrors = [hydration(live)?.message].filter((text) => text && !/commit/.test(text));
      return [...errorsOf(live), ...(phase === 'Succeeded' ? [] : [message]), ...hydrationErrors].join('\n') || SYNCED;
    }

    const outcomes = lazily(() => ({
      bad: Promise.allSettled(CASES.map(([, , trips], index) => trySync(trips, `bad-${index}`))),
      // As the library writes them. Argo CD drops an empty block too, but a first sync may still see it.
      good: Promise.allSettled(
        Object.values(CONTROLS).map((input, index) =>
          trySync({ ...input, manifest: prune(input.manifest) }, `good-${index}`),
        ),
      ),
    }));
    const textOf = (result: PromiseSettledResult<string>) =>
      result.status === 'fulfilled' ? result.value : Promise.reject(result.reason);

    test('each rule of level error is tried', () => {
      expect(
        APPLICATION.rules.filter(({ id, level }) => level === 'error' && !CASES.some(([rule]) => rule === id)),
      ).toEqual([]);
    });

    test.each(CASES.map(([rule, message], index) => [rule, message, index] as const))(
      '%s stops a sync: %s',
      async (rule, _message, index) => {
        expect(await textOf((await outcomes().bad)[index])).toMatch(REASONS[rule]);
      },
    );

    test.each(Object.keys(CONTROLS).map((rule, index) => [rule, index] as const))(
      'the control for %s syncs',
      async (_rule, index) => {
        expect(await textOf((await outcomes().good)[index])).toBe(SYNCED);
      },
    );

    test('a backoff that is no duration does no harm until a sync fails, and then prevents the retry', async () => {
      const syncPolicy = { automated: {}, retry: { limit: 3, backoff: { maxDuration: '1d' } } };
      const syncOf = async (name: string, path: string) => {
        await plane.addNamespace(name);
        await plane.create(localized(app({ ...git({ path }).manifest.spec, syncPolicy }), name));
        return (await argo.until(name, ({ status }) => status?.operationState?.finishedAt)).status.operationState;
      };
      expect(await syncOf('backoff-unused', 'web')).toMatchObject({ phase: 'Succeeded' });
      expect(await syncOf('backoff-used', 'broken')).toMatchObject({
        phase: 'Error',
        message: expect.stringContaining('failed to retry'),
      });
    });

    test('files from two revisions of one repository are all read from the first', async () => {
      await repositories.commit({ a: 'a: old', b: 'b: old' }, 'revisions');
      await repositories.git(['tag', 'old'], 'revisions');
      await repositories.commit({ a: 'a: new', b: 'b: new' }, 'revisions');
      const metadata = { name: '{{ .Values.a }}-{{ .Values.b }}' };
      await repositories.publish(
        'echo',
        '1.0.0',
        { 'templates/a.yaml': { apiVersion: 'v1', kind: 'ConfigMap', metadata } },
        'echo',
      );
      const repoURL = repositories.gitUrl('revisions');
      const sources = [
        {
          repoURL: repositories.helmUrl('echo'),
          chart: 'echo',
          targetRevision: '1.0.0',
          helm: { valueFiles: ['$new/a', '$old/b'] },
        },
        { repoURL, ref: 'new', targetRevision: 'main' },
        { repoURL, ref: 'old', targetRevision: 'old' },
      ];
      await plane.create(localized(app({ source: null, sources }), 'revisions'));
      const { status } = await argo.until('revisions', (live) => live.status?.sync?.status);
      expect(status.resources).toMatchObject([{ name: 'new-new' }]);
    });

    test('server-side apply does not carry a control character', async () => {
      const noteAfterApply = async (name: string, note: string) => {
        await plane.apply(localized(annotated('note', note), name));
        return (await plane.get(name)).metadata.annotations.note;
      };
      expect(await noteAfterApply('plain-text', 'a\u00a0b')).toBe('a\u00a0b');
      expect(await noteAfterApply('next-line', 'a\u0085b')).toBe('a b');
      await expect(noteAfterApply('delete', 'a\u007fb')).rejects.toThrow(/control characters/);
    });

    test('Kubernetes refuses an application of 2 MB, and the status of one whose source is a few hundred KB', async () => {
      const sized = (kib: number) => chart({ helm: { valuesObject: { a: 'a'.repeat(kib * 1024) } } });
      expect(await trySync(sized(2048), 'huge')).toMatch(/too large|larger than max/);
      await plane.addNamespace('large');
      const { spec } = sized(400).manifest;
      await plane.create(
        localized(app({ ...spec, destination: { server: LOCAL }, syncPolicy: { automated: {} } }), 'large'),
      );
      const refusal = /"application":"large".*(too large|larger than max)/;
      await until('a status that is refused', () => refusal.test(argo.log('argocd-application-controller')));
      expect((await plane.get('large')).status?.operationState?.phase).not.toBe('Succeeded');
    });
  },
  { env },
);
