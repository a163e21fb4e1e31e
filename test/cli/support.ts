// Synthesized apps for the program to read.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformProvider, TerraformStack } from 'cdktf';
import { KubectlProvider } from '../support/kubectl-provider';
import { withHcl } from '../support/workspace';

/** Each back end in each syntax. */
export const FORMS = [
  ['kubernetes', 'JSON'],
  ['kubernetes', 'HCL'],
  ['kubectl', 'JSON'],
  ['kubectl', 'HCL'],
];

export type DeclareStack = (stack: TerraformStack, provider: TerraformProvider) => void;

/** Writes an app with these stacks to a new folder below `parent`, and gives that. */
export function synthStacks(parent: string, stacks: Record<string, DeclareStack>, [backend, syntax] = FORMS[0]) {
  const outdir = fs.mkdtempSync(path.join(parent, 'out-'));
  withHcl(syntax === 'HCL', () => {
    const app = new App({ outdir, stackTraces: false });
    for (const [name, declare] of Object.entries(stacks)) {
      const stack = new TerraformStack(app, name);
      declare(
        stack,
        backend === 'kubectl'
          ? new KubectlProvider(stack, 'p', { config_context: 'prod' })
          : new KubernetesProvider(stack, 'p', { configContext: 'prod' }),
      );
    }
    return app;
  }).synth();
  return outdir;
}
