// The cost of an unchanged plan on each back end.
import * as path from 'node:path';
import { interleave, verdict } from './measure';
import { ControlPlane } from '../../test/support/control-plane';
import { installPrograms, obstacle } from '../../test/support/programs';
import { run } from '../../test/support/run';
import { BACKENDS, Workspace } from '../../test/support/workspace';

const CONTENDER = path.join(__dirname, 'contender.js');

export async function benchPlan() {
  installPrograms();
  if (obstacle()) throw new Error(`cannot measure plans: ${obstacle()}`);
  const { typed } = await import(CONTENDER);
  const plane = new ControlPlane();
  try {
    await plane.start({ kinds: ['Application', 'AppProject', 'ApplicationSet'] });
    const workspaces = new Map<string, Workspace>();
    // Both manage the same objects. The second imports nothing: it upserts them.
    for (const backend of BACKENDS) {
      workspaces.set(backend, new Workspace(plane, { backend }));
      await workspaces.get(backend)!.deploy((stack, provider) => Array.from({ length: 100 }, (_, index) => typed(stack, index, provider)));
    }
    await workspaces.get('kubernetes')!.run('apply', '-refresh-only');

    // Without the tuning of the tests, as a user has it.
    const env = { ...plane.env, GOGC: undefined, GOMAXPROCS: undefined, TF_DISABLE_PLUGIN_TLS: undefined };
    const costs = await interleave(3, BACKENDS, async (backend) => {
      // The second line of `times` is the CPU time of the shell's children, the provider among them. An exit code of 0 means no changes.
      const script = 'terraform plan -detailed-exitcode -input=false >/dev/null && times';
      const { stdout } = await run('sh', ['-c', script], { cwd: workspaces.get(backend)!.stackFolder, env });
      const parts = [...stdout.trim().split('\n')[1].matchAll(/(\d+)m([\d.]+)s/g)];
      return { seconds: parts.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0), megabytes: 0 };
    });
    const saving = costs.kubernetes.seconds / costs.kubectl.seconds;
    verdict('an unchanged plan of 100, default against kubectl', saving, saving >= 30, 'at least 30');
  } finally {
    await plane.stop();
  }
}
