import * as fs from 'node:fs';
import * as path from 'node:path';
import { RE2JS } from 're2js';
import { codeOf, toText } from './support';
import { ROOT } from '../../support/programs';

const read = (file: string) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const CONFIG = JSON.parse(/^```json\n(.*?)^```/ms.exec(read('docs/convert.md'))![1]);

/** What the managers and rules of the manual find in a file, each as `DATASOURCE REGISTRY PACKAGE VERSION`. */
function chartsIn(code: string) {
  const found: string[] = [];
  for (const manager of CONFIG.customManagers) {
    for (const pattern of manager.matchStrings.map((text: string) => RE2JS.compile(text))) {
      const matcher = pattern.matcher(code);
      const group = (name: string) => (name in pattern.namedGroups() ? matcher.group(name) : undefined);
      const field = (name: string) =>
        manager[`${name}Template`]?.replace(/\{\{\{(\w+)\}\}\}/g, (_: string, key: string) => group(key)) ??
        group(name);
      while (matcher.find()) {
        const rule = CONFIG.packageRules.find(({ matchDepTypes }: any) => matchDepTypes.includes(field('depType')));
        const parts = [
          rule?.overrideDatasource ?? field('datasource'),
          rule?.registryUrls[0] ?? field('registryUrl'),
          field('packageName') ?? field('depName'),
          field('currentValue'),
        ];
        found.push(parts.filter(Boolean).join(' '));
      }
    }
  }
  return found;
}

const application = (source: object, index: number) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name: `web-${index}` },
  spec: { project: 'default', destination: { name: 'in-cluster' }, sources: [source] },
});

const PODINFO = 'helm https://stefanprodan.github.io/podinfo podinfo 6.7.1';
const CERT_MANAGER = 'helm https://charts.jetstack.io cert-manager v1.16.2';

test.each([
  ['helm/main.ts', [PODINFO]],
  ['multi-source/main.ts', [CERT_MANAGER]],
  ['python/main.py', [PODINFO, CERT_MANAGER]],
  ['go/main.go', [PODINFO, CERT_MANAGER]],
  // The manual has a rule for one of its two constants.
  ['platform/main.ts', [CERT_MANAGER, 'helm https://repository.invalid kube-prometheus-stack 67.4.0']],
  // The version is a Terraform variable.
  ['waiting/main.ts', []],
  ['kustomize/main.ts', []],
])('the charts in examples/%s are found', (file, charts) => {
  expect(chartsIn(read(`examples/${file}`))).toEqual(charts);
});

describe.each(['typescript', 'python', 'go'] as const)('in converted %s', (language) => {
  const chartsOf = (...sources: object[]) => chartsIn(codeOf(toText(sources.map(application)), language));
  const chart = { repoURL: 'https://charts.example.com', chart: 'web', targetRevision: '1.2.3' };

  test.each([
    [{}, 'helm https://charts.example.com web 1.2.3'],
    [{ targetRevision: '>=1.0.0 <2.0.0' }, 'helm https://charts.example.com web >=1.0.0 <2.0.0'],
    [{ name: 'a', ref: 'b', helm: { releaseName: 'c', values: 'a: 1' } }, 'helm https://charts.example.com web 1.2.3'],
    [{ repoURL: 'ghcr.io/acme/charts' }, 'docker ghcr.io/acme/charts/web 1.2.3'],
    [{ repoURL: 'oci://registry.example.com:5000/' }, 'docker registry.example.com:5000/web 1.2.3'],
  ])('a chart with %j is found', (fields, expected) => {
    expect(chartsOf({ ...chart, ...fields })).toEqual([expected]);
  });

  test('each chart of a repository that has become a constant is found', () => {
    const repoURL = 'ghcr.io/acme/charts';
    expect(chartsOf({ ...chart, repoURL }, { repoURL, chart: 'db', targetRevision: '2.0.0' })).toEqual([
      `docker https://${repoURL} web 1.2.3`,
      `docker https://${repoURL} db 2.0.0`,
    ]);
  });

  test('a folder in Git and a placeholder are left alone', () => {
    const git = { repoURL: 'https://git.example.com/apps.git', path: 'web', targetRevision: '1.0.0' };
    expect(chartsOf({ ...git, helm: { releaseName: 'a' } }, { ...chart, targetRevision: '{{version}}' })).toEqual([]);
  });
});
