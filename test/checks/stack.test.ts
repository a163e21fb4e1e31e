// The checks as a user meets them: through constructs, at synth.
import { Fn, TerraformVariable } from 'cdktf';
import { ArgoApplication, ArgoCd, ArgoInclude, Source } from '../../src';
import { CHART, errorsOf, newStack, REPO, warningsOf, WEB, withApp } from '../support/synth';

const idsOf = (messages: string[]) =>
  messages.map((message) => /^\[(.*?)\].*\[([\w-]+)\]$/.exec(message)!.slice(1).join(' '));
const MISTAKES = {
  source: Source.git({ repoUrl: REPO, path: '/web' }),
  syncPolicy: { syncOptions: { extra: ['Validate=no'] } },
};

test('an ordinary application with many options gets no finding', () => {
  const config = Source.ref({ ref: 'config', repoUrl: REPO, targetRevision: 'main' });
  const { stack, app } = withApp({
    source: undefined,
    sources: [
      Source.helm({
        ...CHART,
        valueFiles: [config.file('prod.yaml')],
        values: { a: '${B}', c: null },
        parameters: { 'image.tag': '$ARGOCD_APP_REVISION' },
      }),
      Source.kustomize({ repoUrl: REPO, path: 'extras', images: ['web:1.2'], replicas: { web: 2 } }),
      Source.directory({ repoUrl: REPO, path: 'crds', recurse: true, include: ['*.yaml', 'more/*.json'] }),
      config,
    ],
    labels: { 'app.kubernetes.io/part-of': 'shop' },
    annotations: { 'argocd.argoproj.io/sync-wave': '1' },
    syncPolicy: {
      automated: { prune: true, selfHeal: true },
      syncOptions: { createNamespace: true, serverSideApply: true, validate: true },
      retry: { limit: 5, backoff: { duration: '30s', maxDuration: '2m', factor: 2 } },
    },
    ignoreDifferences: [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] }],
  });
  app.subscribe('on-sync-failed', 'slack', 'alerts', 'oncall');
  expect([...errorsOf(stack), ...warningsOf(stack)]).toEqual([]);
});

test('all the findings of a stack come in one run, each with its construct, field, value, fix and rule', () => {
  const stack = newStack();
  new ArgoApplication(stack, 'a', { ...WEB, ...MISTAKES, labels: { team: 'a b' } });
  const destination = { server: 'https://a.example.com', name: 'a' };
  new ArgoApplication(stack, 'b', { source: Source.helm({ ...CHART, targetRevision: 'HEAD' }), destination });
  const errors = errorsOf(stack);
  expect(idsOf(errors)).toEqual([
    'stack/a invalid-label',
    'stack/a path-outside-repository',
    'stack/b invalid-destination',
    'stack/b invalid-chart-version',
  ]);
  expect(errors[1]).toBe(
    '[stack/a] \'spec.source.path\' must not start with "/", got "/web"; drop the slash; the root is "." [path-outside-repository]',
  );
  expect(idsOf(warningsOf(stack))).toEqual(['stack/a unknown-sync-option']);
});

test('skipChecks works for one object, and for all below an ArgoCd', () => {
  const stack = newStack();
  const argo = new ArgoCd(stack, 'argo', { skipChecks: ['unknown-sync-option'] });
  new ArgoApplication(argo, 'a', { ...MISTAKES, skipChecks: ['path-outside-repository'] });
  new ArgoApplication(argo, 'b', MISTAKES);
  new ArgoApplication(stack, 'c', MISTAKES);
  expect(idsOf(errorsOf(stack))).toEqual(['stack/argo/b path-outside-repository', 'stack/c path-outside-repository']);
  expect(idsOf(warningsOf(stack))).toEqual(['stack/c unknown-sync-option']);
});

test("an ArgoCd's version refuses a field, a sync option and a URL that came later", () => {
  const errorsOn = (version?: string) => {
    const stack = newStack();
    new ArgoApplication(new ArgoCd(stack, 'argo', { version }), 'web', {
      source: Source.oci({ repoUrl: 'oci://registry.example.com/web', targetRevision: '1.0.0' }),
      syncPolicy: { retry: { limit: 1, refresh: true }, syncOptions: { extra: ['Prune=confirm'] } },
    });
    return errorsOf(stack).map((error) => /'(.*)' needs Argo CD (\S+)/.exec(error)!.slice(1).join(' '));
  };
  expect(errorsOn('v3.0.4')).toEqual([
    'spec.syncPolicy.retry.refresh 3.2',
    'spec.source.repoURL 3.1',
    'spec.syncPolicy.syncOptions[0] 3.4',
  ]);
  expect([...errorsOn('3.4'), ...errorsOn()]).toEqual([]);
});

test('tokens are not judged, alone or inside text that would be refused', () => {
  const stack = newStack();
  const variable = (type: string) => new TerraformVariable(stack, `v${stack.node.children.length}`, { type });
  const text = variable('string').stringValue;
  const list = variable('list(string)').listValue;
  const number = variable('number').numberValue;
  new ArgoApplication(new ArgoCd(stack, 'argo', { namespace: text, version: '2.14' }), 'web', {
    name: `App ${text}`,
    logicalId: 'web',
    argocdNamespace: 'team',
    labels: { a: `a b ${text}`, [text]: 'a' },
    sources: [
      Source.helm({
        ...CHART,
        targetRevision: text,
        releaseName: text,
        valuesYaml: `a: [${text}`,
        valueFiles: ['$config/a.yaml', text],
        parameters: { a: text },
      }),
      Source.kustomize({ repoUrl: text, path: `/${text}`, images: list, replicas: { a: number } }),
      Source.ref({ repoUrl: REPO, ref: text }),
    ],
    destination: { server: text, namespace: `ns-${number}` },
    syncPolicy: {
      syncOptions: { extra: list },
      managedNamespaceMetadata: { labels: { a: 'b' } },
      retry: { limit: number, backoff: { duration: `${number}s`, factor: number } },
    },
    ignoreDifferences: [{ group: text, kind: 'Deployment', jqPathExpressions: [Fn.lower(text)] }],
  });
  expect([...errorsOf(stack), ...warningsOf(stack)]).toEqual([]);
});

test('text beside a token is still checked for composition', () => {
  const stack = newStack();
  const { stringValue } = new TerraformVariable(stack, 'v', {});
  withApp({ source: Source.helm({ ...CHART, values: { a: stringValue, b: 'e\u0301' } }) }, stack);
  expect(idsOf(warningsOf(stack))).toEqual(['stack/web text-not-nfc']);
});

test('a prop at fault is reported once', () => {
  const { stack } = withApp({ sources: [WEB.source], revisionHistoryLimit: NaN });
  expect(idsOf(errorsOf(stack)).sort()).toEqual(['stack/web invalid-prop', 'stack/web unwritable-value']);
});

test('an unknown field is an error in props, and a warning in an override', () => {
  const typed = withApp({ source: Source.helm({ ...CHART, valuesFiles: ['a.yaml'] } as any) });
  expect(errorsOf(typed.stack)).toEqual([expect.stringContaining('did you mean "valueFiles"? [unknown-field]')]);
  const { stack, app } = withApp();
  app.addOverride('/spec/source/newField', 1);
  expect(errorsOf(stack)).toEqual([]);
  expect(idsOf(warningsOf(stack))).toEqual(['stack/web override-unknown-field']);
});

test('a revision that YAML reads as a number is never offered back as text', () => {
  const stack = newStack();
  const spec = `{ project: a, destination: { name: a }, source: { repoURL: "${CHART.repoUrl}", chart: a, targetRevision: 1.10 } }`;
  new ArgoInclude(stack, 'files', {
    yaml: `apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: { name: a }\nspec: ${spec}\n`,
  });
  const errors = errorsOf(stack);
  expect(errors).toEqual([expect.stringMatching(/targetRevision.*quote/)]);
  expect(errors[0]).not.toContain('"1.1"');
});

test('no message shows what may be a password', () => {
  const source = Source.helm({
    ...CHART,
    valuesYaml: 'password: @hunter2',
    parameters: { 'db.password': '{hunter2$hunter2' },
  });
  const { stack } = withApp({ source });
  const messages = [...errorsOf(stack), ...warningsOf(stack)];
  expect(idsOf(messages)).toEqual([
    'stack/web invalid-helm-values',
    'stack/web invalid-helm-parameter',
    'stack/web unknown-variable',
  ]);
  expect(messages.join()).not.toContain('hunter2');
});

test('Image Updater is warned of until its field is in ignoreChanges', () => {
  const annotations = { 'argocd-image-updater.argoproj.io/image-list': 'web' };
  const props = { source: Source.helm({ ...CHART, parameters: { tag: '1' } }), annotations };
  expect(idsOf(warningsOf(withApp(props).stack))).toEqual(['stack/web image-updater-conflict']);
  expect(warningsOf(withApp({ ...props, ignoreChanges: ['/spec/source/helm/parameters'] }).stack)).toEqual([]);
});
