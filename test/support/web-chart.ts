// A chart that rolls out without a kubelet, and that its values can break in each way.
import { LiveArgoCd } from './live-argo-cd';

const VALUES = `
message: hello
# No Pod ever runs, so one replica or more ends as Degraded.
replicas: 0
port: 80
# Whether there is a second ConfigMap.
extra: false
# The phase of a hook that fails, such as PostSync.
failingHook: ''
`;

const TEMPLATE = `
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  message: {{ required "a message is required" .Values.message | quote }}
  version: {{ .Chart.Version }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  clusterIP: None
  ports:
    - port: {{ .Values.port }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  progressDeadlineSeconds: {{ if .Values.replicas }}2{{ else }}600{{ end }}
  selector:
    matchLabels: { app: {{ .Release.Name }} }
  template:
    metadata:
      labels: { app: {{ .Release.Name }} }
    spec:
      containers:
        - name: web
          image: web:{{ .Chart.Version }}
          args: ["--replicas={{ .Values.replicas }}"]
{{- if .Values.extra }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-extra
{{- end }}
{{- with .Values.failingHook }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $.Release.Name }}-hook
  annotations:
    argocd.argoproj.io/hook: {{ . }}
spec:
  activeDeadlineSeconds: 1
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: hook
          image: hook
{{- end }}
`;

/** Publishes the chart `web` as 1.0.0 and 2.0.0. */
export async function publishWebChart({ repositories }: Pick<LiveArgoCd, 'repositories'>) {
  for (const version of ['1.0.0', '2.0.0']) {
    await repositories.publish('web', version, { 'values.yaml': VALUES, 'templates/web.yaml': TEMPLATE });
  }
}

export interface WebOptions {
  version?: string;
  values?: object;
  /** Fields of the spec. */
  spec?: object;
}

/** The manifest of an application of that chart. A failed sync is not retried. */
export function webApplication(
  { repositories }: Pick<LiveArgoCd, 'repositories'>,
  name: string,
  { version = '1.0.0', values, spec }: WebOptions = {},
) {
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd' },
    spec: {
      project: 'default',
      source: {
        repoURL: repositories.helmUrl(),
        chart: 'web',
        targetRevision: version,
        helm: values && { valuesObject: values },
      },
      destination: { server: 'https://kubernetes.default.svc', namespace: 'default' },
      syncPolicy: { automated: {}, retry: { limit: 0 } },
      ...spec,
    },
  };
}
