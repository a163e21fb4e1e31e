// Charts for the rule about Helm values, and its findings in short.
import { chart, LOCAL_URL, PreviewFolder } from '../../../support/preview';

/** A ConfigMap that holds what these actions print. */
export const printing = (actions: string) => `apiVersion: v1
kind: ConfigMap
metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
data:
  text: |-
    text ${actions}
`;

export const WEB = chart(
  'web',
  printing(`{{ .Values.replicaCount }} {{ .Values.image.repository }}:{{ .Values.image.tag }}
    {{ toJson .Values.podLabels }} {{ toJson .Values.resources }}
    {{ if .Values.ingress.enabled }}{{ .Values.ingress.host }} {{ .Values.ingress.className }}{{ end }}
    {{ with .Values.database.primary }}{{ .persistence.size }} {{ .persistence.storageClass }}{{ end }}`),
  {
    replicaCount: 1,
    image: { repository: 'web', tag: '1' },
    podLabels: {},
    resources: { limits: { cpu: 1 } },
    ingress: { enabled: false, host: '' },
    database: { primary: { persistence: { size: '1Gi', storageClass: '' } } },
  },
);

/** Runs a command with `repository` as the folder for LOCAL_URL. `keysOf` gives the keys found in an application. */
export async function deadValues(preview: PreviewFolder, args: string[], repository: string, env?: NodeJS.ProcessEnv) {
  const result = await preview.run([...args, '--format=json', `--repo=${LOCAL_URL}=${repository}`], env);
  const findings: any[] = result.json().findings.filter(({ ruleId }: any) => ruleId === 'value-has-no-effect');
  const of = (name: string) => findings.filter((finding) => finding.name === name);
  const keysOf = (name: string) => of(name).map(({ message }) => / reads? ([^;]+);/.exec(message)![1]);
  return { ...result, findings, of, keysOf };
}
