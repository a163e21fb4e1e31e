// The watcher must reach the cluster that the provider does. Each case lets the real provider choose between two, and
// then runs the gate.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { AUTOMATED, oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { ControlPlane } from '../support/control-plane';
import { KubectlProvider } from '../support/kubectl-provider';
import { Relay } from '../support/relay';
import { SELECTED_PROVIDERS } from '../support/versions';
import { BackendName, Workspace } from '../support/workspace';

const PLUGIN = `
  const status = { token: process.env.PREFIX + process.argv[1] };
  console.log(JSON.stringify({ apiVersion: 'client.authentication.k8s.io/v1', kind: 'ExecCredential', status }));
`;

describeCluster('with a wrong cluster', { trimmed: true }, (wrong) =>
  describeCluster('and a right one', { trimmed: true }, (right) => {
    let relay: Relay;
    let both: string;
    let contexts: string;
    const authority = () => fs.readFileSync(right.caFile, 'utf8');
    const direct = () => ({ host: right.server, cluster_ca_certificate: authority() });
    const exec = () => ({
      api_version: 'client.authentication.k8s.io/v1',
      command: 'node',
      args: ['-e', PLUGIN, right.token.slice(4)],
      env: { PREFIX: right.token.slice(0, 4) },
    });

    beforeAll(async () => {
      relay = await new Relay(right).start();
      const planes = Object.entries<ControlPlane>({ wrong, right });
      const write = (file: string, content: object) => {
        fs.mkdirSync(path.dirname(file), { recursive: true });
        fs.writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'Config', ...content }));
        return file;
      };
      const folder = path.join(wrong.folder, 'configs');
      const clusters = planes.map(([name, { server, caFile }]) => ({
        name,
        cluster: { server, 'certificate-authority': path.relative(folder, caFile) },
      }));
      both = write(path.join(folder, 'both'), {
        clusters,
        users: planes.map(([name, { token }]) => ({ name, user: { token } })),
        contexts: planes.map(([name]) => ({ name, context: { cluster: name, user: name } })),
        'current-context': 'wrong',
      });
      contexts = write(path.join(wrong.folder, 'contexts'), { 'current-context': 'right' });
      // KUBECONFIG and ~/.kube/config both lead to the wrong cluster.
      fs.cpSync(wrong.kubeconfig, path.join(wrong.folder, '.kube/config'));
    });
    afterAll(() => relay.stop());

    // From version 3 of the Kubernetes provider, its block wins over a variable.
    const [inBlock, inVariables] = SELECTED_PROVIDERS[0]?.startsWith('3.') ? [right, wrong] : [wrong, right];

    const CASES: [BackendName, string, () => [config: object, env?: NodeJS.ProcessEnv]][] = [
      ['kubernetes', 'a context', () => [{ config_path: '~/configs/both', config_context: 'right' }]],
      [
        'kubernetes',
        'several files, and a user that it ignores',
        () => [{ config_paths: [contexts, both], config_context_auth_info: 'wrong' }],
      ],
      [
        'kubernetes',
        'a file in a variable, and another in the block',
        () => [{ config_path: inBlock.kubeconfig }, { KUBE_CONFIG_PATH: inVariables.kubeconfig }],
      ],
      [
        'kubernetes',
        'a host in variables, over a file and beside a host in the block',
        () => [
          { config_path: wrong.kubeconfig, host: inBlock.server },
          { KUBE_HOST: inVariables.server, KUBE_TOKEN: right.token, KUBE_CLUSTER_CA_CERT_DATA: authority() },
        ],
      ],
      ['kubernetes', 'a credential plugin', () => [{ ...direct(), exec: [exec()] }]],
      [
        'kubectl',
        'KUBECONFIG, which hides config_paths',
        () => [{ config_paths: [wrong.kubeconfig] }, { KUBECONFIG: right.kubeconfig }],
      ],
      ['kubectl', 'KUBE_CONFIG and KUBE_CTX', () => [{}, { KUBE_CONFIG: both, KUBE_CTX: 'right' }]],
      [
        'kubectl',
        'a context in the block, over a variable',
        () => [{ config_path: both, config_context: 'right' }, { KUBE_CTX: 'wrong' }],
      ],
      [
        'kubectl',
        'a cluster and a user',
        () => [{ config_path: both, config_context_cluster: 'right', config_context_auth_info: 'right' }],
      ],
      [
        'kubectl',
        'a host and a token over the default file',
        () => [{ host: right.server, token: right.token, insecure: true }],
      ],
      [
        'kubectl',
        'a client certificate, and a host with no scheme',
        () => [{ ...relay.config, load_config_file: false }],
      ],
      ['kubectl', 'a credential plugin, which turns the files off', () => [{ ...direct(), exec: exec() }]],
    ];

    test.each(CASES.map((item, index) => [item[0], item[1], item[2], `web-${index}`] as const))(
      '%s with %s',
      async (backend, _, settings, name) => {
        const [config, env] = settings();
        const output = await new Workspace(wrong, { backend: 'none', env }).deploy((stack) => {
          const provider =
            backend === 'kubectl' ? new KubectlProvider(stack, 'provider') : new KubernetesProvider(stack, 'provider');
          for (const [attribute, value] of Object.entries(config)) provider.addOverride(attribute, value);
          oneApp(name, { syncPolicy: AUTOMATED, wait: true })(stack, provider);
        });
        expect(output).toContain(`${name}: Synced and Healthy`);
        expect([await wrong.get(name), (await right.get(name)).kind]).toEqual([undefined, 'Application']);
        expect(output).not.toContain(right.token.slice(4));
      },
    );
  }),
);
