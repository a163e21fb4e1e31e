// A Terraform working folder whose state lasts while the stack in it is written again and again.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, LocalBackend, TerraformProvider, TerraformStack } from 'cdktf';
import { ControlPlane } from './control-plane';
import { KubectlProvider } from './kubectl-provider';
import { attempt, run } from './run';
import { requireProvider, SELECTED_PROVIDERS } from './versions';

export type BackendName = 'kubernetes' | 'kubectl';
export const BACKENDS: BackendName[] = ['kubernetes', 'kubectl'];

/** Declares a stack's content. `provider` is the one for the workspace's back end. */
export type Declare = (stack: TerraformStack, provider: TerraformProvider) => void;

export interface WorkspaceOptions {
  /** The provider that the stack gets; `none` leaves that to `declare`. */
  backend?: BackendName | 'none';
  hcl?: boolean;
  binary?: 'terraform' | 'tofu';
  /** More environment variables for Terraform. */
  env?: NodeJS.ProcessEnv;
  /** Versions of the Kubernetes provider in the place of the stack's own. Each apply is followed by the next one. */
  kubernetesProviders?: string[];
}

export function addProvider(stack: TerraformStack, plane: ControlPlane, backend: BackendName, alias?: string) {
  const id = `${backend}-${alias ?? 'default'}`;
  return backend === 'kubectl'
    ? new KubectlProvider(stack, id, { config_path: plane.kubeconfig, alias })
    : new KubernetesProvider(stack, id, { configPath: plane.kubeconfig, alias });
}

/** Terraform's output without the frames and line breaks that it puts into messages. */
export const flat = (output: string) => output.replace(/[│╷╵]/g, '').replace(/\s+/g, ' ');

export class Workspace {
  readonly folder: string;
  /** Values for Terraform variables. */
  variables: Record<string, unknown> = {};
  private initialised = false;
  private readonly kubernetesProviders: string[];

  constructor(
    private readonly plane: ControlPlane,
    private readonly options: WorkspaceOptions = {},
  ) {
    this.folder = fs.mkdtempSync(path.join(plane.folder, 'workspace-'));
    this.kubernetesProviders = [...(options.kubernetesProviders ?? SELECTED_PROVIDERS)];
  }

  get stackFolder() {
    return path.join(this.folder, 'stacks/test');
  }

  synth(declare: Declare) {
    const { backend = 'kubernetes', hcl } = this.options;
    const app = withHcl(hcl, () => {
      const made = new App({ outdir: this.folder, stackTraces: false });
      const stack = new TerraformStack(made, 'test');
      new LocalBackend(stack, { path: path.join(this.folder, 'state') });
      declare(stack, backend === 'none' ? undefined! : addProvider(stack, this.plane, backend));
      return made;
    });
    app.synth();
    return this;
  }

  /** Needed again only when the stack gains a provider or a module. */
  async init() {
    const [version] = this.kubernetesProviders;
    if (version) requireProvider(this.stackFolder, version);
    const flags = ['-no-color', '-input=false', ...(version ? ['-upgrade'] : [])];
    await run(this.options.binary ?? 'terraform', ['init', ...flags], {
      cwd: this.stackFolder,
      env: this.plane.env,
    });
    this.initialised = true;
    return this;
  }

  /** Runs a Terraform command, and gives its result whether it fails or not. */
  async attempt(command: string, ...args: string[]) {
    if (!this.initialised) await this.init();
    fs.writeFileSync(path.join(this.stackFolder, 'terraform.tfvars.json'), JSON.stringify(this.variables));
    const flags = ['apply', 'destroy'].includes(command)
      ? ['-auto-approve', '-input=false']
      : command === 'plan'
        ? ['-input=false']
        : [];
    const env = { ...this.plane.env, ...this.options.env };
    if (command === 'apply' && this.kubernetesProviders.length > 1) {
      this.kubernetesProviders.shift();
      this.initialised = false;
    }
    return attempt(this.options.binary ?? 'terraform', [command, '-no-color', ...flags, ...args], {
      cwd: this.stackFolder,
      env,
    });
  }

  /** Runs a Terraform command that must pass, and gives its output. */
  async run(command: string, ...args: string[]) {
    const { code, output } = await this.attempt(command, ...args);
    if (code !== 0) {
      throw new Error(
        `terraform ${command} failed:\n${output.slice(Math.max(0, output.indexOf('Error: '))).slice(0, 6000)}`,
      );
    }
    return output;
  }

  /** Runs a Terraform command that must fail, and gives its output on one line. */
  async fail(command: string, ...args: string[]) {
    const { code, output } = await this.attempt(command, ...args);
    if (code === 0) throw new Error(`terraform ${command} passed:\n${output.slice(-6000)}`);
    return flat(output);
  }

  deploy(declare: Declare) {
    return this.synth(declare).run('apply');
  }

  async assertEmptyPlan() {
    const { code, output } = await this.attempt('plan', '-detailed-exitcode');
    if (code !== 0) throw new Error(`the plan is not empty:\n${output.slice(-6000)}`);
  }

  outputs() {
    const { outputs } = JSON.parse(fs.readFileSync(path.join(this.folder, 'state'), 'utf8'));
    return Object.fromEntries(Object.entries<any>(outputs).map(([name, { value }]) => [name, value]));
  }
}

/** Only this variable makes a stack write HCL, and it is read when the stack is made. */
export function withHcl<T>(hcl: boolean | undefined, make: () => T) {
  if (hcl) process.env.SYNTH_HCL_OUTPUT = 'true';
  try {
    return make();
  } finally {
    delete process.env.SYNTH_HCL_OUTPUT;
  }
}
