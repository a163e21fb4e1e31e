// `deletionProtection` where it cannot be had, or could be lost. test/live has the refusals.
import * as fs from 'node:fs';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack } from 'cdktf';
import { KubectlProvider } from '../../src';
import { oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { Relay } from '../support/relay';
import { until } from '../support/run';
import { addProvider, BackendName, BACKENDS, Workspace } from '../support/workspace';

const RBAC = 'rbac.authorization.k8s.io';
const protectedApp = (name: string) => oneApp(name, { deletionProtection: true });

describeCluster('deletionProtection', { trimmed: true, rbac: true }, (plane) => {
  function deployWith(backend: BackendName, name: string, config: object) {
    return new Workspace(plane, { backend: 'none' }).synth((stack) =>
      protectedApp(name)(
        stack,
        backend === 'kubectl'
          ? new KubectlProvider(stack, 'kubectl', { ...config, loadConfigFile: false })
          : new KubernetesProvider(stack, 'kubernetes', config),
      ),
    );
  }

  beforeAll(async () => {
    const rules = [
      { apiGroups: ['argoproj.io'], resources: ['*'], verbs: ['*'] },
      { apiGroups: ['apiextensions.k8s.io'], resources: ['*'], verbs: ['get', 'list'] },
    ];
    await plane.request('POST', `/apis/${RBAC}/v1/clusterroles`, { metadata: { name: 'deployer' }, rules });
    await plane.kubectl(['create', 'clusterrolebinding', 'deployer', '--clusterrole=deployer', '--user=guest']);
  });

  test.each(BACKENDS)('on %s, a user who may not write policies gets an error, and no object', async (backend) => {
    const config = {
      host: plane.server,
      token: plane.guestToken,
      clusterCaCertificate: fs.readFileSync(plane.caFile, 'utf8'),
    };
    expect(await deployWith(backend, 'forbidden', config).fail('apply')).toMatch(
      /"cdktf-argocd-deletion-protection-[\w-]+" is forbidden: User "guest" cannot \w+ resource "validatingadmissionpolicies"/,
    );
    expect(await plane.get('forbidden')).toBeUndefined();
  });

  test.each(BACKENDS)('on %s, so does one whose cluster is too old', async (backend) => {
    const relay = await new Relay(plane).start();
    relay.version = { major: '1', minor: '29+', gitVersion: 'v1.29.15-eks-1' };
    const { certificate, key } = relay;
    const config = {
      host: `https://${relay.config.host}`,
      clusterCaCertificate: certificate,
      clientCertificate: certificate,
      clientKey: key,
    };
    const output = await deployWith(backend, 'old', config)
      .fail('apply')
      .finally(() => relay.stop());
    expect(output).toContain('deletionProtection needs Kubernetes 1.30 or later, and this cluster runs v1.29.15-eks-1');
    expect(await plane.get('old')).toBeUndefined();
  });

  test('an object stays protected on its way to another stack', async () => {
    const workspace = new Workspace(plane, { backend: 'kubectl' });
    await workspace.deploy(protectedApp('moving'));
    const output = await workspace.deploy((stack) => {
      const other = new TerraformStack(App.of(stack), 'other');
      protectedApp('moving')(other, addProvider(other, plane, 'kubectl'));
    });
    expect(output).toContain('0 destroyed');
    const refusal = () =>
      plane
        .kubectl(['delete', 'application', 'moving', '-n', 'argocd', '--dry-run=server'])
        .then(() => undefined, String);
    expect(await until('the policy', refusal)).toContain('has deletionProtection');
  });

  test('on the default back end, a label that someone has taken away stops the plan', async () => {
    const workspace = new Workspace(plane);
    await workspace.deploy(protectedApp('stripped'));
    await plane.patch('stripped', { metadata: { labels: null } });
    const [, command] = /has lost the label .*? kubectl (label .*?=true)/.exec(await workspace.fail('plan'))!;
    await plane.kubectl(command.split(' '));
    await expect(workspace.assertEmptyPlan()).resolves.toBeUndefined();
  });
});
