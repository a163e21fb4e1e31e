// Each kind of object from creation to deletion, judged by the workloads that a real Argo CD makes.
import {
  ArgoApplication,
  ArgoApplicationSet,
  ArgoCd,
  ArgoProject,
  ArgoRepository,
  Generator,
  RepositoryAuth,
  Source,
} from '../../src';
import { describeLive } from '../support/live';
import { until } from '../support/run';
import { publishWebChart } from '../support/web-chart';
import { BACKENDS, Declare, Workspace } from '../support/workspace';

/**
 * Argo CD can miss that a project's last application is gone. It then frees the project at its next pass, by default
 * minutes later.
 */
const RESYNC = { ARGOCD_RECONCILIATION_TIMEOUT: '10s', ARGOCD_RECONCILIATION_JITTER: '0s' };

const configMap = (name: string, version: string) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data: { version },
});

describeLive(
  'a private repository, a project, an application and a set',
  (argo) => {
    const { plane, repositories } = argo;
    beforeAll(() => publishWebChart(argo));

    test.each(BACKENDS)('on %s: create, update, adopt and destroy, with an empty plan after each', async (backend) => {
      const repository = `private-${backend}`;
      const repoUrl = repositories.gitUrl(repository);
      const [first, second] = [
        await repositories.commit({ 'shop/map.yaml': configMap('shop', '1.0.0') }, repository),
        await repositories.commit({ 'shop/map.yaml': configMap('shop', '2.0.0') }, repository),
      ];
      await plane.addNamespace(backend);

      const platform =
        (targetRevision: string, version: string, rows: string[], importExisting = false): Declare =>
        (stack, provider) => {
          const scope = new ArgoCd(stack, 'argo', { provider });
          const auth = RepositoryAuth.password({ username: repositories.username, password: repositories.password });
          // The kubectl back end takes over a Secret by itself, and refuses to import one.
          new ArgoRepository(scope, 'shop-repository', {
            url: repoUrl,
            auth,
            importExisting: importExisting && backend === 'kubernetes',
          });
          const project = new ArgoProject(scope, 'team', {
            description: `release ${version}`,
            sourceRepos: [repoUrl, repositories.helmUrl()],
            destinations: [{ server: 'https://kubernetes.default.svc', namespace: backend }],
            importExisting,
          });
          const common = {
            project: project.name,
            destination: { namespace: backend },
            syncPolicy: { automated: { prune: true } },
          };
          const source = Source.git({ repoUrl, path: 'shop', targetRevision });
          new ArgoApplication(scope, 'shop', {
            ...common,
            source,
            wait: true,
            waitOptions: { failFast: true },
            importExisting,
          });
          new ArgoApplicationSet(scope, 'regions', {
            generators: [Generator.list({ elements: rows.map((region) => ({ region })) })],
            template: {
              ...common,
              name: '{{region}}',
              source: Source.helm({ repoUrl: repositories.helmUrl(), chart: 'web', targetRevision: version }),
            },
            wait: true,
            importExisting,
          });
        };
      const workloads = () =>
        Promise.all(['shop', 'east', 'west'].map((name) => plane.get(name, 'ConfigMap', backend)));
      const versions = async () => (await workloads()).map((map) => map?.data.version);
      const shopUid = async () => (await workloads())[0].metadata.uid;

      const workspace = new Workspace(plane, { backend });
      await workspace.deploy(platform(first, '1.0.0', ['east']));
      expect(await versions()).toEqual(['1.0.0', '1.0.0', undefined]);
      const uid = await shopUid();
      await workspace.assertEmptyPlan();

      await workspace.deploy(platform(second, '2.0.0', ['west']));
      expect(await versions()).toEqual(['2.0.0', undefined, '2.0.0']);
      await workspace.assertEmptyPlan();

      const heir = new Workspace(plane, { backend });
      await heir.deploy(platform(first, '1.0.0', ['east', 'west'], true));
      expect(await versions()).toEqual(['1.0.0', '1.0.0', '1.0.0']);
      expect(await shopUid()).toBe(uid);
      await heir.assertEmptyPlan();

      await heir.run('destroy');
      await until('the workloads to be deleted', async () => (await workloads()).every((map) => !map));
      for (const [kind, name] of Object.entries({
        Application: 'shop',
        AppProject: 'team',
        ApplicationSet: 'regions',
        Secret: 'shop-repository',
      })) {
        expect(await plane.get(name, kind)).toBeUndefined();
      }
    });
  },
  { trimmed: true, env: RESYNC },
);
