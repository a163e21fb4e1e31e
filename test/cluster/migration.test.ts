import * as fs from 'node:fs';
import * as path from 'node:path';
import { TerraformHclModule } from 'cdktf';
import { CASCADE, liveApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { Example } from '../support/example';
import { Workspace } from '../support/workspace';

/**
 * What the module applies, client-side, for a chart with all its defaults: nulls, zero values and options that do
 * nothing.
 */
const MODULE_MANIFEST = liveApp(
  'podinfo',
  {
    source: {
      repoURL: 'https://stefanprodan.github.io/podinfo',
      chart: 'podinfo',
      targetRevision: '6.7.1',
      path: '',
      helm: { releaseName: 'podinfo', values: 'replicaCount: 2\n', parameters: null, skipCrds: false },
    },
    destination: { server: 'https://kubernetes.default.svc', name: null, namespace: 'podinfo' },
    ignoreDifferences: [],
    syncPolicy: {
      automated: { prune: true, selfHeal: true, allowEmpty: false },
      syncOptions: [
        'Validate=false',
        'CreateNamespace=true',
        'ServerSideApply=false',
        'ApplyOutOfSyncOnly=false',
        'Replace=false',
        'FailOnSharedResource=false',
      ],
      retry: { limit: 5, backoff: { duration: '5s', factor: 2, maxDuration: '3m' } },
    },
  },
  { labels: {}, annotations: {}, finalizers: [CASCADE] },
);

describeCluster('examples/from-module', { shared: true, trimmed: true }, (plane, controller) => {
  test('takes the application over from a kubectl_manifest inside a module, and changes nothing that has an effect', async () => {
    const source = fs.mkdtempSync(path.join(plane.folder, 'module-'));
    fs.writeFileSync(
      path.join(source, 'main.tf.json'),
      JSON.stringify({
        terraform: { required_providers: { kubectl: { source: 'alekc/kubectl' } } },
        resource: { kubectl_manifest: { argo_application: { yaml_body: JSON.stringify(MODULE_MANIFEST) } } },
      }),
    );
    const old = new Workspace(plane, { backend: 'kubectl' });
    await old.deploy(
      (stack) => new TerraformHclModule(stack, 'podinfo', { source, skipAssetCreationFromLocalModules: true }),
    );
    await controller.idle();
    const before = await plane.get('podinfo');

    const example = new Example('from-module', plane.folder, plane.env);
    fs.copyFileSync(path.join(old.folder, 'state'), path.join(example.folder, 'terraform.from-module.tfstate'));
    expect(await example.cdktf('deploy', '--auto-approve')).toContain('1 imported, 0 added, 1 changed, 0 destroyed');

    await controller.idle();
    const after = await plane.get('podinfo');
    expect(after.metadata.uid).toBe(before.metadata.uid);
    expect(after.spec).toEqual({
      ...before.spec,
      syncPolicy: { ...before.spec.syncPolicy, syncOptions: ['CreateNamespace=true', 'Validate=false'] },
    });
    expect(await example.cdktf('diff', '--skip-synth')).toContain('No changes.');
  });
});
