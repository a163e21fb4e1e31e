// examples/platform through the real cdktf CLI, refactored in each way that the library makes safe.
import * as fs from 'node:fs';
import { urlOf } from '../support/control-plane';
import { Example } from '../support/example';
import { describeLive } from '../support/live';
import { until } from '../support/run';

const APPLICATIONS = ['cert-manager', 'monitoring', 'shop-prod', 'shop-staging'];

const deployment = (name: string) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: {
    replicas: 0,
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: { containers: [{ name, image: name }] } },
  },
});

const PROVIDER = "'kubernetes', { configPath: process.env.KUBECONFIG }";
const KUBECTL = "provider: new KubectlProvider(stack, 'kubectl', { configPath: process.env.KUBECONFIG }),";
const SET = "'shop-environments', {";

/** Each is a list of edits to main.ts, on top of those before it. */
const REFACTORINGS: Record<string, [before: string, after: string][]> = {
  'a prefix and a logical id': [
    ["version: '3.1'", "version: '3.1', logicalIdPrefix: 'main'"],
    ["'add-ons', {", "'add-ons', { logicalId: 'tools',"],
  ],
  'another stack': [
    ['ArgoApplication, ', 'ArgoApplication, ArgoManifests, KubectlProvider, '],
    [
      "new ArgoApplication(argo, 'monitoring', {",
      `const other = new TerraformStack(app, 'other');\nnew KubernetesProvider(other, ${PROVIDER});\nnew ArgoApplication(other, 'monitoring', { importExisting: true,`,
    ],
  ],
  'an ArgoManifests, a set, and the kubectl back end': [
    [
      "other, 'monitoring', { importExisting: true,",
      "new ArgoManifests(other, 'files', { outdir: 'apps' }), 'monitoring', {",
    ],
    ['dependsOn: [certManager],', ''],
    [
      "const certManager = new ArgoApplication(argo, 'cert-manager', {",
      "new ArgoApplicationSet(argo, 'tools', { generators: [Generator.list({ elements: [{ name: 'cert-manager' }] })], template: { name: '{{name}}',",
    ],
    ['  wait: true,', '  }, wait: true,'],
    [SET, `${SET} ${KUBECTL}`],
  ],
};

describeLive(
  'examples/platform',
  ({ plane, repositories }) => {
    /** What would change if an application were made again, or a workload restarted. */
    async function identities() {
      const collections = [urlOf('Application'), urlOf('Deployment', '', ''), '/apis/apps/v1/replicasets'];
      const lists = await Promise.all(collections.map((url) => plane.request('GET', url)));
      return lists.map(({ items }) =>
        items.map(({ metadata: { name, uid, deletionTimestamp }, spec }: any) => ({
          name,
          uid,
          deletionTimestamp,
          pod: spec.template,
        })),
      );
    }

    async function prepare() {
      await repositories.publish(
        'cert-manager',
        'v1.16.2',
        { 'templates/all.yaml': deployment('cert-manager') },
        'jetstack',
      );
      await repositories.publish(
        'kube-prometheus-stack',
        '67.4.0',
        { 'templates/all.yaml': deployment('grafana') },
        'prometheus',
      );
      for (const env of ['staging', 'prod']) {
        const files = {
          [`deploy/${env}/kustomization.yaml`]: { resources: ['shop.yaml'] },
          [`deploy/${env}/shop.yaml`]: deployment('shop'),
        };
        await repositories.commit(files, 'private-shop');
      }
      const example = new Example('platform', plane.folder, {
        ...plane.env,
        TF_VAR_git_token: repositories.password,
        // The same control plane plays the production cluster.
        TF_VAR_prod_server: plane.server,
        TF_VAR_prod_ca: fs.readFileSync(plane.caFile, 'base64'),
        TF_VAR_prod_token: plane.token,
      });
      example.edit('https://git.example.com/acme/shop.git', repositories.gitUrl('private-shop'));
      example.edit("username: 'argocd'", `username: '${repositories.username}'`);
      example.edit('https://charts.jetstack.io', repositories.helmUrl('jetstack'));
      example.edit('https://prometheus-community.github.io/helm-charts', repositories.helmUrl('prometheus'));
      // The test must pass at the weekend too.
      example.edit("duration: '64h'", "duration: '1s'");
      return example;
    }

    test('keeps every application and restarts no workload', async () => {
      const example = await prepare();
      const deploy = () => example.cdktf('deploy', '*', '--auto-approve');
      await deploy();
      const before = await until('the workloads', async () => {
        const found = await identities();
        return found.every((list) => list.length === APPLICATIONS.length) && found;
      });
      expect(before[0].map(({ name }: any) => name)).toEqual(APPLICATIONS);

      for (const [refactoring, edits] of Object.entries(REFACTORINGS)) {
        for (const edit of edits) example.edit(...edit);
        await deploy();
        expect({ [refactoring]: await identities() }).toEqual({ [refactoring]: before });
      }
      expect((await plane.get('cert-manager')).metadata.ownerReferences).toMatchObject([{ name: 'tools' }]);

      example.edit(KUBECTL, 'importExisting: true,');
      await expect(deploy()).rejects.toThrow('Provider configuration not present');
      expect(await identities()).toEqual(before);
    });
  },
  { trimmed: true },
);
