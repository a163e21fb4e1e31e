import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack } from 'cdktf';
import { connectionOf } from '../../../src/cli/cluster/provider-settings';
import { kubernetesProviderMajor } from '../../../src/cli/cluster/provider-version';
import { KubectlProvider } from '../../support/kubectl-provider';
import { withHcl } from '../../support/workspace';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-lock-'));
afterAll(() => fs.rmSync(folder, { recursive: true, force: true }));

function connection(registry: string, version: string, config: Record<string, unknown>) {
  const entry = (source: string, locked: string) =>
    `provider "${registry}/${source}" {\r\n  version     = "${locked}"\r\n}\r\n`;
  fs.writeFileSync(
    path.join(folder, '.terraform.lock.hcl'),
    entry('alekc/kubectl', '2.1.3') + entry('hashicorp/kubernetes', version),
  );
  const env = { KUBE_HOST: 'https://variable', KUBE_CTX: 'variable', KUBE_CONFIG_PATHS: '/variable' };
  const { cluster, contextName, files } = connectionOf({ type: 'kubernetes', config }, env, folder);
  return [cluster.server, contextName, files];
}

describe.each(['registry.terraform.io', 'registry.opentofu.org'])('the Kubernetes provider of %s', (registry) => {
  test.each([
    ['2.38.0', 'variable'],
    ['3.1.0', 'block'],
  ])('in version %s takes the %s where both are set', (version, winner) => {
    const config = { host: 'https://block', config_context: 'block', config_paths: ['/block'] };
    expect(connection(registry, version, config)).toEqual([`https://${winner}`, winner, [`/${winner}`]]);
  });

  test('in version 3 takes a variable for what the block leaves out', () => {
    expect(connection(registry, '3.1.0', { host: null })).toEqual(['https://variable', 'variable', ['/variable']]);
  });
});

describe.each([false, true])('before init, with HCL output %s,', (hcl) => {
  test.each([
    ['2.38.0', 2],
    ['3.4.0', 3],
  ])('the version is that of the bindings, %s', (providerVersion, major) => {
    const app = withHcl(hcl, () => new App({ outdir: fs.mkdtempSync(path.join(folder, 'out-')) }));
    const stack = withHcl(hcl, () => new TerraformStack(app, 'apps'));
    new KubectlProvider(stack, 'kubectl');
    Object.assign(new KubernetesProvider(stack, 'kubernetes').terraformGeneratorMetadata!, {
      providerVersion,
      providerVersionConstraint: providerVersion,
    });
    app.synth();
    expect(kubernetesProviderMajor(path.join(app.outdir, 'stacks/apps'))).toBe(major);
  });
});
