import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { ArgoInclude, ArgoIncludeProps } from '../../../src';
import { errorsOf, newStack, warningsOf } from '../../support/synth';

const home = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-include-'));
afterAll(() => fs.rmSync(home, { recursive: true }));

/** An application of 12 lines, which ends in its `source`. */
export const app = (name = 'web') => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: web
  source:
    repoURL: https://git.example.com/apps.git
    path: web
`;

/** What `app` renders. */
export const manifest = (name = 'web', source = {}) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name, namespace: 'argocd' },
  spec: {
    project: 'default',
    destination: { server: 'https://kubernetes.default.svc', namespace: 'web' },
    source: { repoURL: 'https://git.example.com/apps.git', path: 'web', ...source },
  },
});

/** That application with this YAML as its Helm values, from line 15 on. */
export const withValues = (values: string) =>
  `${app()}    helm:\n      valuesObject:\n${values.replace(/^/gm, '        ')}\n`;

export function folderWith(files: Record<string, string | Buffer>) {
  const folder = fs.mkdtempSync(path.join(home, 'files-'));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export function load(props: string | ArgoIncludeProps) {
  const stack = newStack();
  const include = new ArgoInclude(stack, 'files', typeof props === 'string' ? { yaml: props } : props);
  return { stack, include, errors: errorsOf(stack), warnings: warningsOf(stack) };
}

/** The applications of input that must load without an error. */
export function manifestsOf(props: string | ArgoIncludeProps) {
  const { include, errors } = load(props);
  expect(errors).toEqual([]);
  return include.applications.map((application) => application.toManifest());
}
