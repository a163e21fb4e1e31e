import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { connectionOf } from '../../../src/cli/cluster/provider-settings';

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
