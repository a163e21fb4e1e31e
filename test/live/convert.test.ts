import * as fs from 'node:fs';
import * as path from 'node:path';
import { importedClass, meaningOfInclude, runConvert, toText } from '../cli/convert/support';
import { load } from '../constructs/include/support';
import { describeLive } from '../support/live';
import { application as gitApplication } from '../support/preview';
import { ROOT } from '../support/programs';
import { until } from '../support/run';
import { Workspace } from '../support/workspace';

const CASCADE = 'resources-finalizer.argocd.argoproj.io';
const KINDS = 'appprojects,applications,applicationsets';
const APPLICATIONS = ['plain', 'text', 'object', 'parameters', 'sources', 'kustomized'];

const configMap = (name: string) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { a: 'b' } });
const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: echo\nversion: 1.0.0\n',
  'chart/values.yaml': 'kept: default\n',
  'chart/templates/echo.yaml':
    'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }} }\ndata: {seen: {{ toJson .Values | quote }} }\n',
};

/** Objects as people write them. The label tells them from the application that the set makes. */
function objectsFor(repoURL: string) {
  const object = (kind: string, name: string, spec: object, finalizers?: string[]) => ({
    apiVersion: 'argoproj.io/v1alpha1',
    kind,
    metadata: { name, namespace: 'argocd', labels: { written: 'yes' }, finalizers },
    spec,
  });
  const common = {
    project: 'shop',
    destination: { server: 'https://kubernetes.default.svc', namespace: 'default' },
    syncPolicy: {
      automated: { prune: true, selfHeal: true },
      syncOptions: ['PruneLast=true', 'Validate=true', 'ApplyOutOfSyncOnly=true'],
    },
  };
  const application = (name: string, spec: object, finalizers?: string[]) =>
    object('Application', name, { ...common, ...spec }, finalizers);
  const chart = (helm: object) => ({ repoURL, path: 'chart', targetRevision: 'HEAD', helm });
  return [
    object('AppProject', 'shop', {
      sourceRepos: ['*'],
      destinations: [{ server: '*', namespace: '*' }],
      roles: [{ name: 'ci', policies: ['p,proj:shop:ci,applications,sync,shop/*,allow'] }],
    }),
    object('AppProject', 'closed', { namespaceResourceWhitelist: [] }),
    object('AppProject', 'bare', {}),
    application(
      'plain',
      {
        source: { repoURL, path: 'plain', directory: { recurse: true, include: '{*.yaml,*.yml}' } },
        syncPolicy: { automated: {}, syncOptions: ['CreateNamespace=false'] },
      },
      [CASCADE],
    ),
    application('text', {
      source: chart({
        values: 'z: ${HOME}\nkept: null\na: [1, "2"]\n',
        parameters: [
          { name: 'y', value: '1' },
          { name: 'x', value: '2' },
        ],
      }),
    }),
    application('object', { source: chart({ valuesObject: { image: { tag: '1.10' }, enabled: false } }) }),
    application('parameters', {
      source: chart({
        parameters: [
          { name: 'b', value: '1', forceString: true },
          { name: 'a', value: '2' },
        ],
      }),
    }),
    application('sources', {
      sources: [chart({ valueFiles: ['$config/values.yaml'], values: '# Why.\nb: 1\n' }), { repoURL, ref: 'config' }],
    }),
    application('kustomized', { source: { repoURL, path: 'kustomized', kustomize: { namePrefix: 'prod-' } } }, [
      `${CASCADE}/foreground`,
    ]),
    object('ApplicationSet', 'fleet', {
      generators: [{ list: { elements: [{ name: 'generated' }] } }, { list: { elements: [] } }],
      template: { metadata: { name: '{{name}}' }, spec: { ...common, source: chart({ values: 'row: {{name}}\n' }) } },
    }),
  ];
}

describeLive('objects that kubectl made', (argo) => {
  const names = [...APPLICATIONS, 'generated'];
  const exported = async (kinds: string, ...options: string[]) =>
    (await argo.plane.kubectl(['get', kinds, '--namespace', 'argocd', '--output', 'yaml', ...options])).stdout;

  beforeAll(async () => {
    await argo.repositories.commit({
      ...CHART,
      'values.yaml': 'from: file\n',
      'plain/inner/map.yaml': configMap('plain'),
      'kustomized/map.yaml': configMap('kustomized'),
      'kustomized/kustomization.yaml': 'resources: [map.yaml]\n',
    });
    await argo.plane.kubectl(['apply', '--filename', '-'], toText(objectsFor(argo.repositories.gitUrl('apps'))));
    for (const name of names) {
      await argo.until(
        name,
        ({ status }) => status?.operationState?.phase === 'Succeeded' && status.sync.status === 'Synced',
      );
    }
  });

  describe.each([
    ['app', 'applications', 'sources'],
    ['proj', 'appprojects', 'closed'],
    ['appset', 'applicationsets', 'fleet'],
  ])('load from "argocd %s" as they do from kubectl', (command, kinds, name) => {
    test.each(['yaml', 'json'])('with -o %s', async (format) => {
      const expected = meaningOfInclude({ yaml: await exported(kinds) });
      const [list, one] = [
        await argo.cli([command, 'list', '-o', format]),
        await argo.cli([command, 'get', name, '-o', format]),
      ];
      expect(load(list.stdout).errors).toEqual([]);
      expect(meaningOfInclude({ yaml: list.stdout })).toEqual(expected);
      expect(meaningOfInclude({ yaml: one.stdout })).toEqual([expected.find(({ metadata }) => metadata.name === name)]);
    });
  });

  test('are adopted by converted code, with no sync and no changed workload', async () => {
    const state = async () => {
      const { items } = JSON.parse(
        (await argo.plane.kubectl(['get', 'configmaps', '--namespace', 'default', '--output', 'json'])).stdout,
      );
      const applications = await Promise.all(names.map((name) => argo.refresh(name)));
      return {
        workloads: items.map(({ metadata, data }: any) => [metadata.name, metadata.resourceVersion, data]),
        applications: applications.map(({ metadata: { uid, finalizers }, operation, status }) => ({
          uid,
          finalizers,
          operation,
          sync: status.sync.status,
          history: status.history,
          last: status.operationState,
        })),
      };
    };
    const before = await state();
    expect(before.workloads).toHaveLength(names.length);

    const { code, stdout } = await runConvert(['-'], await exported(KINDS, '--selector', 'written'));
    expect(code).toBe(0);
    const workspace = new Workspace(argo.plane);
    const output = await workspace.deploy((stack) => new (importedClass(stdout))(stack, 'imported'));
    expect(output).toMatch(/10 imported, 0 added, \d+ changed, 0 destroyed/);
    expect(await state()).toEqual(before);
    await workspace.assertEmptyPlan();
  });

  test('outlive a parent that prunes, after the steps in the manual', async () => {
    const { plane, repositories } = argo;
    const app = (name: string) => {
      const spec = {
        destination: { name: 'in-cluster', namespace: 'argocd' },
        syncPolicy: { automated: { prune: true } },
      };
      return gitApplication(name, { repoURL: repositories.gitUrl('apps'), path: name }, spec, {
        finalizers: [CASCADE],
      });
    };
    await repositories.commit({
      'parent/stays.yaml': configMap('stays'),
      'parent/children.yaml': toText([app('web'), app('forgotten')]),
      'web/map.yaml': configMap('web'),
      'forgotten/map.yaml': configMap('forgotten'),
    });
    await plane.create(app('parent'));
    for (const name of ['web', 'forgotten']) await argo.until(name, Boolean, 'ConfigMap');

    await plane.patch('parent', { spec: { syncPolicy: null } });
    await repositories.commit({ 'parent/children.yaml': '' });
    const manual = fs.readFileSync(path.join(ROOT, 'docs/convert.md'), 'utf8');
    for (const [, command] of manual.matchAll(/^ +kubectl (.*)$/gm)) await plane.kubectl(command.split(' '));
    await until('the parent to let go', async () => {
      const { resources } = (await argo.refresh('parent')).status;
      return resources.every(
        ({ name, requiresPruning }: any) => name === 'stays' || (name !== 'web' && requiresPruning),
      );
    });
    await plane.apply(app('parent'));

    // The child that the steps left out shows that the parent has pruned.
    await until('the prune', async () => !(await plane.get('forgotten', 'ConfigMap')));
    expect((await plane.get('web')).metadata.deletionTimestamp).toBeUndefined();
    expect(await plane.get('web', 'ConfigMap')).toBeDefined();
  });
});
