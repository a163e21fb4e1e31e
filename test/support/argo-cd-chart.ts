// The argo-cd chart: the one in ARGOCD_CHART_DIR, or else a stand-in that reads the same values.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parse } from 'yaml';
import { Kind, liveCrd, trim } from './crds';
import { Files } from './repository-server';

/** The version that the examples name. */
export const CHART_VERSION = '10.1.1';

export function argoCdChart(): Files {
  const folder = process.env.ARGOCD_CHART_DIR;
  return folder ? realChart(folder) : standInChart();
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
    .map((crd) => [`${crd.metadata.name}.json`, JSON.stringify({ ...crd, metadata: { ...crd.metadata, annotations } })]);
  const holder = (kind: string, name: string, data: string) => `---
apiVersion: v1
kind: ${kind}
metadata: { name: ${name}, namespace: {{ .Release.Namespace }}, labels: { app.kubernetes.io/part-of: argocd } }
${data}
`;
  const secretData = `{{- with .Values.configs.secret.extra }}
data: { {{ range $key, $value := . }}{{ $key }}: {{ b64enc $value }}, {{ end }} }
{{- end }}`;
  return {
    ...Object.fromEntries(crds),
    'values.yaml': { configs: { secret: { extra: {} } }, dex: { enabled: true } },
    'templates/crds.yaml': '{{ range $name, $_ := .Files.Glob "*.json" }}\n---\n{{ $.Files.Get $name }}\n{{ end }}',
    'templates/settings.yaml': [
      holder('ConfigMap', 'argocd-cm', 'data: {{ toJson .Values.configs.cm }}'),
      holder('ConfigMap', 'argocd-rbac-cm', 'data: {{ toJson .Values.configs.rbac }}'),
      holder('Secret', 'argocd-secret', secretData),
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
