import * as fs from 'node:fs';
import * as path from 'node:path';
import { TerraformStack, TerraformVariable } from 'cdktf';
import { ArgoProject } from '../../src';
import { KubectlProvider, KubectlProviderProps } from '../../src/constructs/scope/kubectl-provider';
import { describeCluster } from '../support/cluster';
import { Workspace } from '../support/workspace';

const AWKWARD = 'a "b" \\d ${c} %{d}\nend$';
const API_VERSION = 'client.authentication.k8s.io/v1';

/** Prints credentials only if its argument and its variable have arrived unchanged. */
const LOGIN = `
  const [text, token] = [process.argv[2], process.env.Login_TOKEN];
  if (text !== ${JSON.stringify(AWKWARD)} || process.env.TEXT !== text) process.exit(1);
  console.log(JSON.stringify({ apiVersion: '${API_VERSION}', kind: 'ExecCredential', status: { token } }));
`;

describeCluster('KubectlProvider', { shared: true, kinds: ['AppProject'] }, (plane) => {
  describe.each([
    ['json', false],
    ['hcl', true],
  ])('in %s', (format, hcl) => {
    const declare = (name: string, props: (stack: TerraformStack) => KubectlProviderProps) => (stack: TerraformStack) =>
      new ArgoProject(stack, `${name}-${format}`, {
        finalizer: false,
        provider: new KubectlProvider(stack, 'kubectl', props(stack)),
      });

    test('exec gets its arguments and variables as they were written', async () => {
      const script = path.join(plane.folder, 'login.js');
      fs.writeFileSync(script, LOGIN);
      const workspace = new Workspace(plane, { backend: 'none', hcl });
      workspace.variables = { token: plane.token };
      await workspace.deploy(
        declare('exec', (stack) => ({
          alias: 'other',
          host: plane.server,
          clusterCaCertificate: fs.readFileSync(plane.caFile, 'utf8'),
          exec: {
            apiVersion: API_VERSION,
            command: process.execPath,
            args: [script, AWKWARD],
            env: { TEXT: AWKWARD, Login_TOKEN: new TerraformVariable(stack, 'token', { sensitive: true }).stringValue },
          },
        })),
      );
      expect(await plane.get(`exec-${format}`, 'AppProject')).toBeDefined();
    });

    test('configPaths wins over the default kubeconfig', async () => {
      const {
        contexts: [context],
        ...rest
      } = JSON.parse(fs.readFileSync(plane.kubeconfig, 'utf8'));
      const configPaths = [rest, { contexts: [{ ...context, name: 'only-here' }] }].map((content, index) => {
        const file = path.join(plane.folder, `kubeconfig-${index}`);
        fs.writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'Config', ...content }));
        return file;
      });
      await new Workspace(plane, { backend: 'none', hcl }).deploy(
        declare('paths', () => ({ configPaths, configContext: 'only-here' })),
      );
      expect(await plane.get(`paths-${format}`, 'AppProject')).toBeDefined();
    });

    test('the provider knows every setting', async () => {
      const props: Required<Omit<KubectlProviderProps, 'configPaths' | 'lazyLoad'>> = {
        alias: 'all',
        applyRetryCount: 2,
        clientCertificate: 'certificate',
        clientKey: 'key',
        clusterCaCertificate: 'authority',
        configContext: 'test',
        configContextAuthInfo: 'test',
        configContextCluster: 'test',
        configPath: plane.kubeconfig,
        exec: { apiVersion: API_VERSION, command: 'false' },
        host: plane.server,
        insecure: false,
        loadConfigFile: false,
        password: 'password',
        proxyUrl: plane.server,
        tlsServerName: 'localhost',
        token: 'token',
        username: 'user',
        versionConstraint: '>= 2.1.3',
      };
      const workspace = new Workspace(plane, { backend: 'none', hcl }).synth(declare('all', () => props));
      expect(await workspace.run('validate')).toContain('The configuration is valid.');
    });
  });
});
