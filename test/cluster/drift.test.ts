// The second plan is empty, also after Argo CD and others have written to the object.
import { ArgoApplication, ArgoCd, DeletionPolicy, Source } from '../../src';
import { AUTOMATED, CASCADE, chart, GIT, oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { HOOK_FINALIZER, NOTIFIED } from '../support/controller';
import { BACKENDS, Workspace } from '../support/workspace';

/** Every kind of source, each with zero values that Argo CD would drop. */
const helm = chart('1.0.0', {
  values: { a: null },
  parameters: { empty: '' },
  valueFiles: [],
  skipCrds: false,
  releaseName: '',
});
const kustomize = Source.kustomize({
  ...GIT,
  images: [],
  namePrefix: '',
  forceCommonLabels: false,
  replicas: { web: 0 },
});
const directory = Source.directory({ ...GIT, recurse: false, include: ['*.yaml'], jsonnet: { libs: [] } });
const plugin = Source.plugin({ ...GIT, env: {}, parameters: [{ name: 'a', string: '' }] });
const bare = Source.directory({ ...GIT, recurse: false, targetRevision: '' });
const SPECS = {
  helm: { source: helm },
  kustomize: { source: kustomize },
  directory: { source: directory },
  plugin: { source: plugin },
  several: {
    sources: [
      helm,
      kustomize,
      directory,
      plugin,
      bare,
      Source.git(GIT),
      Source.ref({ ref: 'config', repoUrl: GIT.repoUrl }),
    ],
  },
  hydrator: {
    sourceHydrator: {
      drySource: Source.git({ ...GIT, targetRevision: 'main' }),
      syncSource: { targetBranch: 'env', path: 'web' },
    },
  },
};
const OCI = { oci: { source: Source.oci({ repoUrl: 'oci://registry.example.com/web', targetRevision: '1.0.0' }) } };

for (const version of ['2.14', '3.0', '3.5']) {
  describeCluster(`with Argo CD ${version}'s CRD and writes`, { shared: true, version }, (plane, controller) => {
    test.each(BACKENDS)('every kind of source settles on %s', async (backend) => {
      const specs = Object.entries({ ...SPECS, ...(version === '3.5' && OCI) });
      const workspace = new Workspace(plane, { backend });
      await workspace.deploy((stack, provider) => {
        const argo = new ArgoCd(stack, 'argo', { version, provider });
        for (const [kind, spec] of specs) {
          new ArgoApplication(argo, `${backend}-${kind}`, {
            ...spec,
            destination: { namespace: 'web' },
            syncPolicy: {
              automated: { prune: false, selfHeal: true },
              retry: { limit: 0 },
              syncOptions: { replace: false },
            },
            ignoreDifferences: [
              { group: '', kind: 'Service', jsonPointers: ['/spec/clusterIP'], jqPathExpressions: [] },
            ],
          });
        }
      });
      await controller.idle();
      for (const [kind] of specs) {
        const { metadata, status } = await plane.get(`${backend}-${kind}`);
        expect([status.operationState.phase, metadata.finalizers, NOTIFIED in metadata.annotations]).toEqual([
          'Succeeded',
          [CASCADE, HOOK_FINALIZER],
          true,
        ]);
      }
      await workspace.assertEmptyPlan();
    });
  });
}

describeCluster('edits by others', { shared: true, trimmed: true }, (plane, controller) => {
  test.each(BACKENDS)(
    'on %s, an edit in the UI is shown and reverted, and a plan shows only what changes',
    async (backend) => {
      const name = `${backend}-ui`;
      const workspace = new Workspace(plane, { backend });
      const app = (b: string) =>
        oneApp(name, { source: chart('1.0.0', { parameters: { a: 'first', b } }), syncPolicy: AUTOMATED });
      await workspace.deploy(app('second'));
      await plane.patch(name, { spec: { source: { targetRevision: '6.6.6' } } });
      await controller.idle();

      const reverting = await workspace.run('apply');
      expect(reverting).toContain(backend === 'kubernetes' ? '"6.6.6" -> "1.0.0"' : '1 to change');
      expect((await plane.get(name)).spec.source.targetRevision).toBe('1.0.0');

      await controller.idle();
      const changed = (await workspace.synth(app('third')).run('plan'))
        .split('\n')
        .filter((line) => /^\s+[-+~] .*(first|second|third|forceString)/.test(line));
      expect(changed.join('\n')).toMatch(/second[^]*third/);
      expect(changed.join('\n')).not.toMatch(/first|forceString/);
    },
  );

  test('ignoreChanges keeps the live value through other updates, until the value in the code changes', async () => {
    const workspace = new Workspace(plane);
    const ignoreChanges = ['/spec/source/targetRevision', '/spec/source/helm/parameters'];
    const app = (version: string, project?: string) =>
      oneApp('shared', {
        source: chart(version, { parameters: { 'image.tag': '1' } }),
        project,
        ignoreChanges,
        syncPolicy: AUTOMATED,
      });
    await workspace.deploy(app('1.0.0'));
    const parameters = [
      { name: 'image.name', value: 'web', forceString: true },
      { name: 'image.tag', value: '2', forceString: true },
    ];
    await plane.patch(
      'shared',
      { spec: { source: { targetRevision: '1.5.0', helm: { parameters } } } },
      'Application',
      'argocd-image-updater',
    );
    await controller.idle();
    await workspace.assertEmptyPlan();

    await workspace.deploy(app('1.0.0', 'team'));
    expect((await plane.get('shared')).spec).toMatchObject({
      project: 'team',
      source: { targetRevision: '1.5.0', helm: { parameters } },
    });
    await workspace.deploy(app('2.0.0', 'team'));
    expect((await plane.get('shared')).spec.source).toMatchObject({ targetRevision: '2.0.0', helm: { parameters } });
  });

  test('ignoreChanges reaches into a list of sources', async () => {
    const workspace = new Workspace(plane);
    await workspace.deploy(
      oneApp('deep', {
        sources: [
          chart('1.0.0'),
          Source.kustomize({ ...GIT, images: ['web:1'], commonLabels: { 'example.com/build': '1' } }),
        ],
        ignoreChanges: [
          '/spec/sources/1/kustomize/images',
          '/spec/sources/1/kustomize/commonLabels',
          '/metadata/labels/team',
        ],
        labels: { team: 'a' },
      }),
    );
    const replace = (field: string, value: unknown) => ({
      op: 'replace',
      path: `/spec/sources/1/kustomize/${field}`,
      value,
    });
    await plane.patch('deep', [replace('images', ['web:2', 'db:3']), replace('commonLabels/example.com~1build', '2')]);
    await controller.idle();
    expect((await plane.get('deep')).metadata.labels).toEqual({ team: 'a' });
    await workspace.assertEmptyPlan();
  });

  test('ignoreChanges, wait and the finalizer can each be dropped again', async () => {
    const workspace = new Workspace(plane);
    const all = {
      syncPolicy: AUTOMATED,
      ignoreChanges: ['/spec/source/targetRevision'],
      wait: true,
      waitOptions: { failFast: false },
    };
    await workspace.deploy(oneApp('dropping', all));
    let props: object = all;
    for (const drop of [{ ignoreChanges: undefined }, { wait: false }, { deletionPolicy: DeletionPolicy.ORPHAN }]) {
      props = { ...props, ...drop };
      await workspace.deploy(oneApp('dropping', props));
      await controller.idle();
      await workspace.assertEmptyPlan();
    }
    const { metadata, spec } = await plane.get('dropping');
    expect([metadata.finalizers, Object.keys(metadata.annotations), spec.source.name]).toEqual([
      [HOOK_FINALIZER],
      [NOTIFIED],
      undefined,
    ]);
  });

  test('a plan during the sync of several sources fails on kubernetes_manifest, and passes without a refresh', async () => {
    const workspace = new Workspace(plane);
    controller.set('syncing', { stuckInSync: true });
    await workspace.deploy(oneApp('syncing', { sources: [chart('1.0.0'), Source.git(GIT)], syncPolicy: AUTOMATED }));
    await controller.idle();
    expect(await workspace.fail('plan')).toContain('Failed to update proposed state from prior state');
    expect(await workspace.run('plan', '-refresh=false')).toContain('No changes');
  });
});
