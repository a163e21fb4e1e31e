import * as fs from 'node:fs';
import * as path from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformStack } from 'cdktf';
import { ArgoApplication, ArgoApplicationProps } from '../../src';

/** Writes the same applications as a stack and as a YAML file each. `configPath` is the stack's kubeconfig. */
export function writeFleet(parent: string, fleet: (ArgoApplicationProps & { name: string })[], configPath?: string) {
  const [outdir, yaml] = ['stack-', 'yaml-'].map((prefix) => fs.mkdtempSync(path.join(parent, prefix)));
  const app = new App({ outdir, stackTraces: false });
  const stack = new TerraformStack(app, 'fleet');
  new KubernetesProvider(stack, 'kubernetes', { configPath });
  for (const props of fleet) {
    new ArgoApplication(stack, props.name, props);
    fs.writeFileSync(path.join(yaml, `${props.name}.yaml`), ArgoApplication.renderYaml(props));
  }
  app.synth();
  return { stack: outdir, yaml };
}
