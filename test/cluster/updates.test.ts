import { ArgoApplication, ArgoApplicationProps, DeletionPolicy, PrunePropagationPolicy, Source } from '../../src';
import { chart, GIT, oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { HOOK_FINALIZER, NOTIFIED } from '../support/controller';
import { BACKENDS, Workspace } from '../support/workspace';

const ref = Source.ref({ ref: 'config', repoUrl: GIT.repoUrl });
const withFiles = (...files: string[]) =>
  chart('2.0.0', { valueFiles: files.map((file) => ref.file(file)), parameters: { a: '1', b: '2' } });
const replicas = { group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] };

/** Each edit is made on top of those before it. */
const EDITS: [string, ArgoApplicationProps][] = [
  ['add values', { source: chart('1.0.0', { values: { a: { b: 1 }, c: [1, 2] } }) }],
  ['reshape values, with a null', { source: chart('1.0.0', { values: { a: 'text', c: null } }) }],
  ['values to parameters', { source: chart('1.0.0', { stringParameters: { a: '1' }, parameters: { b: '2', c: '' } }) }],
  ['drop the forceString parameter', { source: chart('2.0.0', { parameters: { b: '2' } }) }],
  ['drop all Helm options', { source: chart('2.0.0') }],
  [
    'automate',
    { syncPolicy: { automated: { prune: true, selfHeal: true }, retry: { limit: 3, backoff: { duration: '10s' } } } },
  ],
  ['stop pruning and retrying', { syncPolicy: { automated: { prune: false, selfHeal: true } } }],
  ['one source to several', { source: undefined, sources: [withFiles('a.yaml', 'b.yaml'), ref] }],
  ['reorder sources and add one', { sources: [ref, Source.directory({ ...GIT, recurse: true }), withFiles('a.yaml')] }],
  ['shorten sources to one', { sources: [chart('2.0.0', { parameters: { a: '1', b: '2' } })] }],
  ['several sources to one', { sources: undefined, source: chart('2.0.0', { releaseName: 'web', skipCrds: true }) }],
  [
    'Helm to Kustomize',
    { source: Source.kustomize({ ...GIT, images: ['web:2'], replicas: { web: 2 }, commonLabels: { a: '1', b: '2' } }) },
  ],
  [
    'drop a common label',
    { source: Source.kustomize({ ...GIT, commonLabels: { a: '1' }, patches: [{ path: 'p.yaml' }] }) },
  ],
  ['Kustomize to a plugin', { source: Source.plugin({ ...GIT, pluginName: 'tanka', env: { A: '1' } }) }],
  ['plugin to directory', { source: Source.directory({ ...GIT, include: ['*.yaml', '*.json'] }) }],
  [
    'automated to manual',
    {
      source: Source.git(GIT),
      syncPolicy: { syncOptions: { createNamespace: true, prunePropagationPolicy: PrunePropagationPolicy.ORPHAN } },
    },
  ],
  [
    'destination by name, and another project',
    { destination: { name: 'prod', namespace: 'other' }, project: 'team', syncPolicy: undefined },
  ],
  [
    'add metadata and small fields',
    {
      labels: { a: '1' },
      annotations: { b: '2' },
      ignoreDifferences: [replicas],
      info: [{ name: 'a', value: 'b' }],
      revisionHistoryLimit: 0,
    },
  ],
  [
    'drop them again',
    {
      labels: undefined,
      annotations: undefined,
      ignoreDifferences: undefined,
      info: undefined,
      revisionHistoryLimit: undefined,
    },
  ],
  [
    'cascade in the background',
    { deletionPolicy: DeletionPolicy.CASCADE_BACKGROUND, destination: { namespace: 'web' } },
  ],
  ['orphan', { deletionPolicy: DeletionPolicy.ORPHAN }],
  ['cascade again', { deletionPolicy: DeletionPolicy.CASCADE }],
];

describeCluster('updates', { shared: true, trimmed: true }, (plane, controller) => {
  describe.each(BACKENDS)('on %s', (backend) => {
    const name = backend;
    let workspace: Workspace;
    let props: ArgoApplicationProps = { source: chart('1.0.0') };
    let uid: string;

    beforeAll(async () => {
      workspace = new Workspace(plane, { backend });
      await workspace.deploy(oneApp(name, props));
      await controller.idle();
      uid = (await plane.get(name)).metadata.uid;
    });

    test.each(EDITS)('%s: in place, and what left the code leaves the cluster', async (_, edit) => {
      props = { ...props, ...edit };
      let wanted: any;
      await workspace.deploy((stack, provider) => {
        wanted = new ArgoApplication(stack, name, {
          provider,
          destination: { namespace: 'web' },
          ...props,
        }).toManifest();
      });
      await controller.idle();
      const { metadata, spec } = await plane.get(name);
      const { [NOTIFIED]: _notified, ...annotations } = metadata.annotations ?? {};
      expect(metadata.uid).toBe(uid);
      expect(spec).toEqual(wanted.spec);
      expect(metadata.labels).toEqual(wanted.metadata.labels);
      expect(annotations).toEqual(wanted.metadata.annotations ?? {});
      expect(metadata.finalizers.filter((item: string) => item !== HOOK_FINALIZER)).toEqual(
        wanted.metadata.finalizers ?? [],
      );
    });

    test('every block that has a meaning when it is empty can be emptied, and filled again', async () => {
      const source = (env?: Record<string, string>) => Source.plugin({ ...GIT, env });
      const syncOptions = { createNamespace: true };
      const full = oneApp(name, {
        source: source({ A: '1' }),
        syncPolicy: {
          automated: { prune: true },
          retry: { limit: 3 },
          managedNamespaceMetadata: { labels: { a: 'b' } },
          syncOptions,
        },
      });
      const empty = oneApp(name, {
        source: source(),
        syncPolicy: { automated: { prune: false }, retry: { limit: 0 }, managedNamespaceMetadata: {}, syncOptions },
      });
      const state = async () => {
        await controller.idle();
        const {
          source: { plugin },
          syncPolicy: { automated, retry, managedNamespaceMetadata },
        } = (await plane.get(name)).spec;
        return [plugin.env?.length, automated.prune || undefined, retry.limit, managedNamespaceMetadata.labels];
      };
      await workspace.deploy(full);
      await controller.idle();
      await workspace.deploy(empty);
      expect(await state()).toEqual([undefined, undefined, undefined, undefined]);
      // Argo CD before 3.4 drops the `false`.
      await plane.patch(name, { spec: { syncPolicy: { automated: { prune: null } } } });
      await workspace.assertEmptyPlan();
      await workspace.deploy(full);
      expect(await state()).toEqual([1, true, 3, { a: 'b' }]);
      expect((await plane.get(name)).metadata.uid).toBe(uid);
    });

    test('the plan after all of them is empty', () => expect(workspace.assertEmptyPlan()).resolves.toBeUndefined());
  });
});
