// Helpers for the tests that need no other program.
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, AppConfig, TerraformStack } from 'cdktf';
import { ArgoApplication, ArgoApplicationProps, Source } from '../../src';

const outdir = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-synth-'));
afterAll(() => fs.rmSync(outdir, { recursive: true, force: true }));

export const REPO = 'https://git.example.com/apps.git';
export const CHART = { repoUrl: 'https://charts.example.com', chart: 'web', targetRevision: '1.0.0' };

/** The props of an application that no check has anything to say about. */
export const WEB = { source: Source.git({ repoUrl: REPO, path: 'web' }), destination: { namespace: 'web' } };

export function bareStack(config?: AppConfig) {
  return new TerraformStack(new App({ outdir, stackTraces: false, ...config }), 'stack');
}

export function newStack(config?: AppConfig) {
  const stack = bareStack(config);
  new KubernetesProvider(stack, 'kubernetes');
  return stack;
}

/** Synthesizes the stack's app as `cdktf synth` would, and gives the stack's configuration. */
export function synth(stack: TerraformStack) {
  App.of(stack).synth();
  return JSON.parse(fs.readFileSync(path.join(outdir, 'stacks', stack.node.id, 'cdk.tf.json'), 'utf8'));
}

/** The error messages of a synth, one a line, each after its construct's path in brackets. */
export function errorsOf(stack: TerraformStack): string[] {
  try {
    synth(stack);
    return [];
  } catch (error: any) {
    const lines = error.message
      .split('\n')
      .map((line: string) => line.trim())
      .filter((line: string) => line.startsWith('['));
    if (lines.length === 0) throw error;
    return lines;
  }
}

/** The warnings of a synth, in the same form. */
export function warningsOf(stack: TerraformStack): string[] {
  errorsOf(stack);
  return stack.node
    .findAll()
    .flatMap(({ node }) =>
      node.metadata.filter(({ type }) => type === '@cdktf/warn').map(({ data }) => `[${node.path}] ${data}`),
    );
}

/** A stack with one application, `web`, whose props are `WEB` and these. */
export function withApp(props: ArgoApplicationProps = {}, stack = newStack()) {
  return { stack, app: new ArgoApplication(stack, 'web', { ...WEB, ...props }) };
}

/** The spec of such an application. */
export const specOf = (props: ArgoApplicationProps) => withApp(props).app.toManifest().spec;

/** The resource of such an application in cdk.tf.json. */
export const resourceOf = (stack: TerraformStack) => synth(stack).resource.kubernetes_manifest.application_web;
