// What `diff` says is deleted. test/live/deletions.test.ts compares such lines with a running Argo CD.
import { KubernetesProvider, KubernetesProviderConfig } from '@cdktf/provider-kubernetes/lib/provider';
import { Construct } from 'constructs';
import { ArgoApplication, ArgoApplicationProps, ArgoApplicationSet, ArgoCd, Generator, Source } from '../../../src';
import { application, applicationSet, configMap, describePreview, documents, LOCAL_URL } from '../../support/preview';
import { Files } from '../../support/repository-server';
import { DeclareStack, synthStacks } from '../support';

const CASCADE = { finalizers: ['resources-finalizer.argocd.argoproj.io'] };
const PRUNE = { syncPolicy: { automated: { prune: true } } };
const OPTIONS = 'argocd.argoproj.io/sync-options';
const GOES = 'and is deleted from the cluster with its resources';

const annotated = (name: string, annotations: object) => configMap(name, {}, { annotations });
const custom = (kind: string, namespace?: string) => ({
  apiVersion: 'example.com/v1',
  kind,
  metadata: { name: 'one', namespace },
});
const definition = (kind: string) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'things.example.com' },
  spec: { group: 'example.com', scope: 'Cluster', names: { kind } },
});
const app = (name: string, path: string, spec: object = PRUNE) => application(name, { path }, spec, CASCADE);
const set = (name: string, rows: string[], spec: object = {}, path = 'ab') =>
  applicationSet(name, [{ list: { elements: rows.map((row) => ({ row })) } }], '{{row}}', { path }, spec);

describePreview('deletions', (preview) => {
  const FILES = { 'a/a.yaml': configMap('a'), 'ab/a.yaml': documents(configMap('a'), configMap('b')) };
  async function run(args: string[], files: Files = {}, input?: string) {
    const repository = `--repo=${LOCAL_URL}=${preview.write({ ...FILES, ...files })}`;
    const { stdout, code } = await preview.run(['diff', ...args, repository, '--fail-on=deletion'], {}, input);
    return { stdout, code, lines: stdout.match(/^[!*] .*/gm) ?? [] };
  }
  const diff = (before: object[], after: object[], files?: Files) =>
    run([preview.objects(...before), preview.objects(...after)], files);

  describe('by Argo CD', () => {
    const kinds = [
      definition('Thing'),
      annotated('test', { 'helm.sh/hook': 'test' }),
      annotated('skip', { 'argocd.argoproj.io/hook': 'Skip' }),
      annotated('cleaned', { 'helm.sh/hook': 'pre-install', 'helm.sh/hook-delete-policy': 'hook-succeeded' }),
      annotated('last', { 'argocd.argoproj.io/hook': 'PostDelete' }),
      annotated('hook', { 'argocd.argoproj.io/hook': 'PreSync' }),
      annotated('crd', { 'helm.sh/hook': 'crd-install' }),
      annotated('extra', { 'argocd.argoproj.io/compare-options': 'IgnoreExtraneous' }),
    ];

    test('spare CRDs and what is never in the cluster, and a prune spares hooks', async () => {
      const files = { 'kinds/a.yaml': documents(configMap('a'), ...kinds) };
      expect(await diff([app('web', 'kinds'), app('old', 'kinds')], [app('web', 'a')], files)).toMatchObject({
        code: 3,
        lines: [
          '! Application web prunes ConfigMap shop/crd, ConfigMap shop/extra',
          `! Application old is removed, ${GOES}: ConfigMap shop/a, ConfigMap shop/hook, ConfigMap shop/crd, ConfigMap shop/extra`,
        ],
      });
    });

    test('have no "!" while they wait for someone', async () => {
      const files = {
        'extra/a.yaml': documents(configMap('a'), kinds.at(-1)!),
        'prune/a.yaml': documents(configMap('a'), configMap('b'), annotated('c', { [OPTIONS]: 'Prune=confirm' })),
        'delete/a.yaml': documents(configMap('a'), annotated('b', { [OPTIONS]: 'Delete=confirm' })),
      };
      const before = [app('extra', 'extra'), app('prune', 'prune'), app('delete', 'delete')];
      expect(await diff(before, [app('extra', 'a'), app('prune', 'a')], files)).toMatchObject({
        code: 1,
        lines: [
          '* Application extra no longer has ConfigMap shop/extra, which a sync with prune deletes',
          '* Application prune no longer has ConfigMap shop/b, ConfigMap shop/c, which is pruned once someone confirms it',
          '* Application delete is removed, and is deleted with its resources once someone confirms it: ConfigMap shop/a, ConfigMap shop/b',
        ],
      });
    });

    test('include a resource that becomes a hook', async () => {
      const files = { 'hook/a.yaml': documents(configMap('a'), annotated('b', { 'helm.sh/hook': 'test' })) };
      expect((await diff([app('web', 'ab')], [app('web', 'hook')], files)).lines).toEqual([
        '! Application web prunes ConfigMap shop/b',
      ]);
    });

    test('go on where a cluster is only named in another way', async () => {
      const server = 'https://far.example.com';
      const metadata = { name: 'far', namespace: 'argocd', labels: { 'argocd.argoproj.io/secret-type': 'cluster' } };
      const cluster = { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { name: 'far', server } };
      const to = (path: string, destination: object) =>
        app('web', path, { ...PRUNE, destination: { ...destination, namespace: 'shop' } });
      const [before, after] = [to('ab', { server }), to('a', { name: 'far' })];
      const prunes = '! Application web prunes ConfigMap shop/b';
      expect((await diff([before, cluster], [after, cluster])).lines).toEqual([prunes]);
      expect((await diff([before], [after])).lines).toEqual([
        prunes,
        '! Application web names its destination in another way. If that is another cluster, its resources stay in the old one',
      ]);
    });

    test('reach a child that a file declares too', async () => {
      const child = app('child', 'a');
      const { lines } = await diff([app('root', 'apps'), child], [child], { 'apps/a.yaml': child });
      expect(lines[1]).toBe(
        `! Application child goes with the set, application or Namespace that has it, ${GOES}: ConfigMap shop/a`,
      );
    });
  });

  describe('by a set', () => {
    test.each([
      ['becomes an application of its own', [set('old', []), app('web', 'ab')]],
      ['moves to another set', [set('old', []), set('new', ['web'])]],
      ['is in a set that is renamed', [set('new', ['web'])]],
    ])('take a row that %s', async (_, after) => {
      expect((await diff([set('old', ['web'])], after)).lines.at(-1)).toContain(
        `! Application web leaves ApplicationSet old, ${GOES}: ConfigMap shop/a, ConfigMap shop/b. To keep them, first`,
      );
    });

    test('spare a row that it still gives, and one that its policy keeps from changing', async () => {
      const frozen = (rows: string[], path: string) => {
        const plain = set('frozen', rows, { syncPolicy: { applicationsSync: 'create-only' } }, path);
        Object.assign(plain.spec.template.spec, PRUNE);
        return plain;
      };
      const before = [set('old', ['web']), frozen(['x', 'y'], 'ab')];
      const after = [set('old', ['web']), app('web', 'ab'), frozen(['x'], 'a')];
      expect(await diff(before, after)).toMatchObject({ code: 1, lines: [] });
    });

    test('cascade although a patch lists no finalizer', async () => {
      const patched = (rows: string[]) => [set('old', rows, { templatePatch: 'metadata: { finalizers: [] }' })];
      expect((await diff(patched(['web']), patched([]))).lines).toEqual([expect.stringContaining(GOES)]);
    });
  });

  describe('by Kubernetes', () => {
    test('take all that is in a Namespace, in that cluster only', async () => {
      const files = {
        'space/a.yaml': { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } },
        'kept/a.yaml': annotated('kept', { [OPTIONS]: 'Delete=false' }),
        'reaches/a.yaml': documents(configMap('own'), configMap('guest', {}, { namespace: 'shop' })),
      };
      const others = [
        app('tenant', 'kept'),
        app('visitor', 'reaches', { destination: { name: 'in-cluster', namespace: 'other' } }),
        app('far', 'a', { destination: { server: 'https://far.example.com', namespace: 'shop' } }),
      ];
      const { lines, stdout } = await diff([app('space', 'space'), ...others], others, files);
      expect(lines).toEqual([
        `! Application space is removed, ${GOES}: Namespace shop`,
        '! Namespace shop is deleted with all that is in it, which includes ConfigMap shop/kept of tenant, ConfigMap shop/guest of visitor',
      ]);
      expect(stdout).toContain('(3 deleted from the cluster)');
    });

    test("tell a kind's scope by the built-in list or a CRD, and not by its name", async () => {
      const range = { apiVersion: 'networking.k8s.io/v1', kind: 'ServiceCIDR', metadata: { name: 'one' } };
      const files = {
        'crds/a.yaml': definition('Thing'),
        'two/a.yaml': documents(range, custom('Thing'), custom('ClusterClass', 'a'), custom('ClusterClass', 'b')),
        'one/a.yaml': documents(range, custom('Thing'), custom('ClusterClass', 'b')),
      };
      const moved = app('web', 'one', { ...PRUNE, destination: { name: 'in-cluster', namespace: 'other' } });
      const crds = app('crds', 'crds');
      expect((await diff([app('web', 'two'), crds], [moved, crds], files)).lines).toEqual([
        '! Application web prunes ClusterClass a/one',
      ]);
    });
  });

  describe('by Terraform', () => {
    const spec = { source: Source.git({ repoUrl: LOCAL_URL, path: 'a' }), destination: { namespace: 'shop' } };
    const web =
      (props: ArgoApplicationProps = {}) =>
      (scope: Construct) =>
        new ArgoApplication(scope, 'web', { ...spec, ...props });
    const between = (...sides: Record<string, DeclareStack>[]) =>
      run(sides.map((stacks) => synthStacks(preview.folder, stacks)));
    const reaching =
      (config: KubernetesProviderConfig): DeclareStack =>
      (stack) =>
        web()(
          new ArgoCd(stack, 'argo', { provider: new KubernetesProvider(stack, 'own', { ...config, alias: 'own' }) }),
        );

    test.each<[KubernetesProviderConfig, KubernetesProviderConfig, string?]>([
      [{ configContext: 'dev' }, { configContext: 'prod' }, 'goes'],
      [{ configPath: 'dev', configContext: 'a' }, { configPath: 'prod', configContext: 'a' }, 'may go'],
      [{ configContext: 'dev' }, { host: 'https://dev.example.com' }, 'may go'],
      [{ host: 'https://dev.example.com:443/' }, { host: 'dev.example.com' }, undefined],
    ])('leave an object behind if the provider changes from %j to %j', async (before, after, verb) => {
      expect((await between({ a: reaching(before) }, { a: reaching(after) })).lines).toEqual(
        verb ? [expect.stringContaining(`! Application web ${verb} to another cluster`)] : [],
      );
    });

    test('are refused under deletionProtection, and for a row while the policy lasts', async () => {
      const rows =
        (names: string[], deletionProtection: boolean): DeclareStack =>
        (stack) =>
          new ArgoApplicationSet(stack, 'rows', {
            deletionProtection,
            generators: [Generator.list({ elements: names.map((name) => ({ name })) })],
            template: { ...spec, name: '{{name}}' },
          });
      const before = { a: web({ deletionProtection: true }), b: rows(['x'], true), c: rows(['y'], true) };
      const refused = 'but it has deletionProtection, so its deletion is refused';
      expect((await between(before, { a: () => {}, b: rows([], true), c: rows([], false) })).lines).toEqual([
        expect.stringMatching(/^! Application y.* and is deleted/),
        `* Application web is removed, ${refused} and the deploy fails`,
        `* Application x (b) is no longer in ApplicationSet rows (b), ${refused}`,
      ]);
    });

    test('spare what moves to another stack, which must import it', async () => {
      const moved = async (props?: ArgoApplicationProps) =>
        (await between({ a: web(), b: () => {} }, { a: () => {}, b: web(props) })).lines;
      expect(await moved()).toEqual([
        '* Application web exists already, so the deploy of stack b stops. Give it importExisting: true',
      ]);
      expect(await moved({ importExisting: true })).toEqual([]);
    });

    describe('in a plan', () => {
      const resource = (address: string, actions: string[], before: object | null, after: object | null) => ({
        ...{ address, mode: 'managed', type: address.split('.')[0] },
        change: { actions, before, after },
      });
      const held = { manifest: app('web', 'a') };
      const plan = (changes: object[], drift: object[] = []) =>
        run(['--plan=-'], {}, JSON.stringify({ planned_values: {}, resource_changes: changes, resource_drift: drift }));

      test("count the other resources that change, but not an object's wait", async () => {
        const changes = [
          resource('kubernetes_manifest.web', ['no-op'], held, held),
          resource('terraform_data.wait_web', ['create'], null, {}),
          resource('aws_vpc.same', ['no-op'], {}, {}),
          resource('aws_db_instance.main', ['delete'], {}, null),
          resource('kubernetes_manifest.map', ['create'], null, { manifest: configMap('a') }),
        ];
        expect(await plan(changes)).toMatchObject({ code: 1, stdout: 'Other Terraform resources that change: 2\n' });
      });

      test('may have left an object behind that is missing from the cluster', async () => {
        const changes = [resource('kubernetes_manifest.web', ['create'], null, held)];
        expect((await plan(changes, [resource('kubernetes_manifest.web', ['delete'], held, null)])).lines).toEqual([
          expect.stringContaining("! Application web is in Terraform's state but not in the cluster"),
        ]);
      });
    });
  });
});
