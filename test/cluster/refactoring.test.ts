// Refactoring deletes nothing.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Manifest } from '@cdktf/provider-kubernetes/lib/manifest';
import { TerraformHclModule, TerraformResource, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { ArgoApplication, ArgoCd } from '../../src';
import { CASCADE, chart, liveApp, oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { addProvider, BackendName, BACKENDS, Declare, Workspace } from '../support/workspace';

describeCluster('refactoring', { trimmed: true }, (plane, controller) => {
  const uidOf = async (name: string) => (await plane.get(name)).metadata.uid;
  const bothProviders = (stack: TerraformStack) => ({
    kubernetes: addProvider(stack, plane, 'kubernetes'),
    kubectl: addProvider(stack, plane, 'kubectl'),
  });

  test.each(BACKENDS)('on %s, a new parent, a new id and an alias for the provider plan nothing', async (backend) => {
    const name = `${backend}-moving`;
    const workspace = new Workspace(plane, { backend: 'none' });
    await workspace.deploy((stack) => oneApp(name)(stack, addProvider(stack, plane, backend)));
    await controller.idle();
    workspace.synth((stack) => {
      const argo = new ArgoCd(stack, 'argo', { provider: addProvider(stack, plane, backend, 'main') });
      new ArgoApplication(new Construct(argo, 'team'), 'Renamed', {
        name,
        source: chart('1.0.0'),
        destination: { namespace: 'web' },
      });
    });
    await expect(workspace.assertEmptyPlan()).resolves.toBeUndefined();
  });

  test('a namespace that is unknown at plan stops the deploy, where it would replace the application', async () => {
    const declare =
      (revision: number): Declare =>
      (stack, provider) => {
        const install = new TerraformResource(stack, 'install', { terraformResourceType: 'terraform_data' });
        install.addOverride('input', { namespace: 'argocd', revision });
        oneApp('computed', { argocdNamespace: install.getStringAttribute('output.namespace') })(stack, provider);
      };
    const workspace = new Workspace(plane);
    await workspace.deploy(declare(1));
    const uid = await uidOf('computed');
    expect(await workspace.synth(declare(2)).fail('apply')).toContain('Cannot create resource that already exists');
    expect(await uidOf('computed')).toBe(uid);
    await workspace.assertEmptyPlan();
  });

  test.each(['terraform', 'tofu'] as const)(
    'with %s, dropping the kubectl provider stops the deploy',
    async (binary) => {
      const name = `dropped-${binary}`;
      const workspace = new Workspace(plane, { backend: 'none', binary });
      await workspace.deploy((stack) => oneApp(name)(stack, bothProviders(stack).kubectl));
      const uid = await uidOf(name);
      const adopted = oneApp(name, { importExisting: true });

      await workspace.synth((stack) => adopted(stack, addProvider(stack, plane, 'kubernetes'))).init();
      expect(await workspace.fail('apply')).toContain('Provider configuration not present');
      await workspace.deploy((stack) => adopted(stack, bothProviders(stack).kubernetes));
      await workspace.deploy((stack) => adopted(stack, addProvider(stack, plane, 'kubernetes')));
      expect(await plane.get(name)).not.toHaveProperty('metadata.deletionTimestamp');
      expect(await uidOf(name)).toBe(uid);
    },
  );

  test('a prefix can be added while movedFrom is still set', async () => {
    const movedFrom = 'module.old.kubernetes_manifest.app[0]';
    const workspace = new Workspace(plane);
    await workspace.deploy(oneApp('settled', { movedFrom }));
    const output = await workspace.deploy(
      (stack) =>
        new ArgoApplication(new ArgoCd(stack, 'argo', { logicalIdPrefix: 'team' }), 'settled', {
          source: chart('1.0.0'),
          destination: { namespace: 'web' },
          movedFrom,
        }),
    );
    expect(output).toContain('0 added, 0 changed, 0 destroyed');
  });

  /** A module with one resource that manages the application. */
  function moduleWith(type: string, name: string): Declare {
    const manifest = liveApp(name, {}, { finalizers: [CASCADE] });
    const folder = fs.mkdtempSync(path.join(plane.folder, 'module-'));
    fs.writeFileSync(
      path.join(folder, 'main.tf.json'),
      JSON.stringify({
        terraform: { required_providers: { kubectl: { source: 'alekc/kubectl' } } },
        resource: {
          [type]: {
            app:
              type === 'kubectl_manifest' ? { count: 1, yaml_body: JSON.stringify(manifest) } : { count: 1, manifest },
          },
        },
      }),
    );
    return (stack) => new TerraformHclModule(stack, 'old', { source: folder, skipAssetCreationFromLocalModules: true });
  }
  const rawManifest =
    (name: string): Declare =>
    (stack) => {
      const source = { ...liveApp(name).spec.source, helm: { valuesObject: { old: true } } };
      new Manifest(stack, 'raw', { manifest: liveApp(name, { source }, { finalizers: [CASCADE] }) });
    };

  const TAKEOVERS: [string, BackendName, boolean, (name: string) => Declare][] = [
    ['kubernetes_manifest.raw', 'kubernetes', false, rawManifest],
    ['module.old.kubernetes_manifest.app[0]', 'kubernetes', true, (name) => moduleWith('kubernetes_manifest', name)],
    ['module.old.kubectl_manifest.app[0]', 'kubernetes', true, (name) => moduleWith('kubectl_manifest', name)],
    ['module.old.kubectl_manifest.app[0]', 'kubectl', false, (name) => moduleWith('kubectl_manifest', name)],
    ['kubernetes_manifest.raw', 'kubectl', false, rawManifest],
  ];
  let takeovers = 0;
  test.each(TAKEOVERS)('movedFrom takes %s over onto %s (HCL output: %s)', async (movedFrom, backend, hcl, before) => {
    const name = `takeover-${takeovers++}`;
    const workspace = new Workspace(plane, { backend: 'none', hcl });
    await workspace.deploy((stack) => before(name)(stack, bothProviders(stack).kubernetes));
    await controller.idle();
    const uid = await uidOf(name);

    const output = await workspace.deploy((stack) =>
      oneApp(name, { movedFrom, source: chart('2.0.0', { values: { a: 1 } }) })(stack, bothProviders(stack)[backend]),
    );
    expect(output).toContain('0 destroyed');
    const {
      metadata,
      spec: { source },
    } = await plane.get(name);
    expect([metadata.uid, source.targetRevision, source.helm]).toEqual([uid, '2.0.0', { values: 'a: 1\n' }]);
    await controller.idle();
    await workspace.assertEmptyPlan();
  });

  test.each(['terraform', 'tofu'] as const)(
    'with %s, a switch to the kubectl back end and back keeps the UID',
    async (binary) => {
      const name = `switching-${binary}`;
      const workspace = new Workspace(plane, { backend: 'none', binary });
      const deploy = async (backend: BackendName, props: object) => {
        await workspace.deploy((stack) => oneApp(name, props)(stack, bothProviders(stack)[backend]));
        await controller.idle();
        return plane.get(name);
      };
      const {
        metadata: { uid },
      } = await deploy('kubernetes', { source: chart('1.0.0', { releaseName: 'a' }), revisionHistoryLimit: 3 });

      const there = await deploy('kubectl', { revisionHistoryLimit: 3 });
      expect([there.metadata.uid, there.spec.source.helm]).toEqual([uid, undefined]);
      await deploy('kubernetes', { revisionHistoryLimit: 3, importExisting: true });
      const back = await deploy('kubernetes', {});
      expect([back.metadata.uid, back.spec]).toEqual([uid, liveApp(name).spec]);
      expect(controller.cascaded).not.toContain(name);
    },
  );
});
