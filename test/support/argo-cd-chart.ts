// The argo-cd chart: the one in ARGOCD_CHART_DIR, or else a stand-in that reads the same values.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parse, parseAllDocuments } from 'yaml';
import { ControlPlane } from './control-plane';
import { Kind, liveCrd, trim } from './crds';
import { Files, writeFiles } from './repository-server';
import { run } from './run';

/** The version that the examples name. */
export const CHART_VERSION = '10.1.1';

export function argoCdChart(): Files {
  const folder = process.env.ARGOCD_CHART_DIR;
  return folder ? realChart(folder) : standInChart();
}

/** The ConfigMaps and Secrets that Helm makes of these values, by name. */
export async function renderSettings(plane: ControlPlane, values: string): Promise<Record<string, any>> {
  const chart = fs.mkdtempSync(path.join(plane.folder, 'chart-'));
  writeFiles(chart, { 'Chart.yaml': { apiVersion: 'v2', name: 'argo-cd', version: CHART_VERSION }, ...argoCdChart() });
  const args = ['template', 'argocd', chart, '--namespace=argocd', '--set=crds.install=false', '--values=-'];
  const { stdout } = await run('helm', args, { env: plane.env, input: values });
  const objects = parseAllDocuments(stdout, { version: '1.1' }).map((document) => document.toJS());
  const holders = objects.filter((object) => ['ConfigMap', 'Secret'].includes(object?.kind));
  return Object.fromEntries(holders.map((object) => [object.metadata.name, object]));
}

/** Without its one dependency, redis-ha, which is off by default. */
function realChart(folder: string): Files {
  const read = (name: string) => fs.readFileSync(path.join(folder, name), 'utf8');
  const templates = (fs.readdirSync(path.join(folder, 'templates'), { recursive: true }) as string[])
    .map((name) => path.join('templates', name))
    .filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return {
    'Chart.yaml': { ...parse(read('Chart.yaml')), version: CHART_VERSION, dependencies: [] },
    ...Object.fromEntries(['values.yaml', ...templates].map((name) => [name, read(name)])),
  };
}

/** The CRDs, the objects that hold the settings, and one workload that a value turns off. */
function standInChart(): Files {
  const annotations = { 'helm.sh/resource-policy': 'keep', 'argocd.argoproj.io/sync-options': 'ServerSideApply=true' };
  const crds = (['Application', 'AppProject', 'ApplicationSet'] as Kind[])
    .map((kind) => trim(liveCrd(kind)))
    .map((crd) => [
      `${crd.metadata.name}.json`,
      JSON.stringify({ ...crd, metadata: { ...crd.metadata, annotations } }),
    ]);
  const holder = (kind: string, name: string, data: string) => `---
apiVersion: v1
kind: ${kind}
metadata: { name: ${name}, namespace: {{ $.Release.Namespace }}, labels: { app.kubernetes.io/part-of: argocd } }
${data}
`;
  const secretData = `{{- with .Values.configs.secret.extra }}
data: { {{ range $key, $value := . }}{{ $key }}: {{ b64enc $value }}, {{ end }} }
{{- end }}`;
  const withValue = (value: string, template: string) => `{{ with ${value} }}\n${template}{{ end }}\n`;
  const notificationKeys = `merge (dict "context" (toJson (pick . "argocdUrl")) "subscriptions" (toJson .subscriptions))`;
  return {
    ...Object.fromEntries(crds),
    'values.yaml': { configs: { secret: { extra: {} } }, dex: { enabled: true } },
    'templates/crds.yaml': '{{ range $name, $_ := .Files.Glob "*.json" }}\n---\n{{ $.Files.Get $name }}\n{{ end }}',
    'templates/settings.yaml': [
      holder('ConfigMap', 'argocd-cm', 'data: {{ toJson .Values.configs.cm }}'),
      holder('ConfigMap', 'argocd-rbac-cm', 'data: {{ toJson .Values.configs.rbac }}'),
      holder('Secret', 'argocd-secret', secretData),
    ].join(''),
    'templates/optional.yaml': [
      withValue('.Values.configs.params', holder('ConfigMap', 'argocd-cmd-params-cm', 'data: {{ toJson . }}')),
      withValue(
        '.Values.configs.ssh',
        holder('ConfigMap', 'argocd-ssh-known-hosts-cm', 'data: { ssh_known_hosts: {{ toJson .extraHosts }} }'),
      ),
      withValue('.Values.configs.tls', holder('ConfigMap', 'argocd-tls-certs-cm', 'data: {{ toJson .certificates }}')),
      withValue('.Values.configs.gpg', holder('ConfigMap', 'argocd-gpg-keys-cm', 'data: {{ toJson .keys }}')),
      withValue(
        '.Values.notifications',
        holder(
          'ConfigMap',
          'argocd-notifications-cm',
          `data: {{ ${notificationKeys} .notifiers .triggers .templates | toJson }}`,
        ),
      ),
      withValue(
        '.Values.notifications',
        holder('Secret', 'argocd-notifications-secret', 'stringData: {{ toJson (.secret).items }}'),
      ),
    ].join(''),
    'templates/dex.yaml': `{{ if .Values.dex.enabled }}
apiVersion: apps/v1
kind: Deployment
metadata: { name: {{ .Release.Name }}-dex-server, namespace: {{ .Release.Namespace }} }
spec:
  selector: { matchLabels: { app: dex } }
  template: { metadata: { labels: { app: dex } }, spec: { containers: [{ name: dex, image: dex }] } }
{{ end }}`,
  };
}
