// The cost of an unchanged plan on each back end.
import * as path from 'node:path';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, TerraformProvider, TerraformStack } from 'cdktf';
import { Cost, interleave, verdict } from './measure';
import { ArgoApplicationSet, Generator, Source } from '../../src';
import { ControlPlane } from '../../test/support/control-plane';
import { installPrograms, obstacle } from '../../test/support/programs';
import { run } from '../../test/support/run';
import { BACKENDS, Declare, Workspace } from '../../test/support/workspace';

const CONTENDER = path.join(__dirname, 'contender.js');
const APPLICATIONS = 20;
const ROUNDS = 3;

const oneSet: Declare = (stack, provider) =>
  new ArgoApplicationSet(stack, 'fleet', {
    provider,
    generators: [Generator.clusters()],
    template: {
      name: 'web-{{ .name }}',
      source: Source.git({ repoUrl: 'https://git.example.com/apps.git', path: 'web' }),
      destination: { server: '{{ .server }}', namespace: 'web' },
    },
  });

export async function benchPlan() {
  installPrograms();
  if (obstacle()) throw new Error(`cannot measure plans: ${obstacle()}`);
  const { typed } = await import(CONTENDER);
  const applications: Declare = (stack, provider) =>
    Array.from({ length: APPLICATIONS }, (_, index) => typed(stack, index, provider));
  const plane = new ControlPlane();
  try {
    await plane.start({ kinds: ['Application', 'AppProject', 'ApplicationSet'] });
    await comparePlans(plane, `${APPLICATIONS} applications`, applications);
    await comparePlans(plane, 'one application set', oneSet);
    await compareStacks(plane, typed);
  } finally {
    await plane.stop();
  }
}

async function comparePlans(plane: ControlPlane, what: string, declare: Declare) {
  const workspaces = new Map<string, Workspace>(
    BACKENDS.map((backend) => [backend, new Workspace(plane, { backend })]),
  );
  // Both manage the same objects. kubectl comes second, since it takes over what exists.
  for (const workspace of workspaces.values()) await workspace.deploy(declare);
  await workspaces.get('kubernetes')!.run('apply', '-refresh-only');

  console.log(`An unchanged plan of ${what}`);
  const costs = await interleave(ROUNDS, BACKENDS, (backend) => costOfPlan(plane, workspaces.get(backend)!));
  const saving = costs.kubernetes.seconds / costs.kubectl.seconds;
  verdict(`an unchanged plan of ${what}, default against kubectl`, saving, saving >= 10, 'at least 10');
}

/** What the `removed` blocks for the other stacks' objects add to a plan, on the back end where they show most. */
async function compareStacks(
  plane: ControlPlane,
  typed: (stack: TerraformStack, index: number, provider: TerraformProvider) => void,
) {
  const [stacks, size] = [20, 50];
  const fill = (stack: TerraformStack, at: number, provider: TerraformProvider) => {
    for (let index = 0; index < size; index++) typed(stack, at * size + index, provider);
  };
  const declare =
    (count: number): Declare =>
    (stack, provider) => {
      fill(stack, 0, provider);
      for (let at = 1; at < count; at++) {
        const other = new TerraformStack(App.of(stack), `other-${at}`);
        fill(other, at, new KubernetesProvider(other, 'kubernetes'));
      }
    };
  const workspace = new Workspace(plane, { backend: 'kubectl' });
  await workspace.deploy(declare(1));
  console.log(`An unchanged plan of ${size} applications on kubectl, by the number of such stacks in the app`);
  await interleave(ROUNDS, ['1', String(stacks)], (count) =>
    costOfPlan(plane, workspace.synth(declare(Number(count)))),
  );
}

async function costOfPlan(plane: ControlPlane, workspace: Workspace): Promise<Cost> {
  // Without the tuning of the tests, as a user has it.
  const env = { ...plane.env, GOGC: undefined, GOMAXPROCS: undefined, TF_DISABLE_PLUGIN_TLS: undefined };
  // The second line of `times` is the CPU time of the shell's children, the provider among them. An exit code of 0
  // means no changes.
  const script = 'terraform plan -detailed-exitcode -input=false >/dev/null && times';
  const { stdout } = await run('sh', ['-c', script], { cwd: workspace.stackFolder, env });
  const parts = [...stdout.split('\n')[1].matchAll(/(\d+)m([\d.]+)s/g)];
  return {
    seconds: parts.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0),
    megabytes: 0,
  };
}
