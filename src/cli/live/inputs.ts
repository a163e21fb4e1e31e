// The inputs of `diff --live` and `diff --plan`.
import { Live, LiveSettings, withLive } from './argo-cd';
import { Known, LiveSides, liveSides } from './sides';
import { Declared, Input } from '../input/declared';
import { findStacks } from '../input/stack';
import { loadState } from '../input/state';
import { someOf } from '../io/phrases';
import { isFolder } from '../render/files';

/** It runs while the clusters can still be asked. */
type Use<T> = (sides: LiveSides, live: Live) => Promise<T>;

/** The cluster against `input`, which is what `start` declares. A stack's state tells what the code has dropped. */
export async function withLiveSides<T>(start: string, input: Input, settings: LiveSettings, use: Use<T>): Promise<T> {
  const folders = findStacks(start);
  const objects: Declared[] = [];
  const states: string[] = [];
  const notChecked: string[] = [];
  for (const [index, folder] of folders.entries()) {
    const { name } = input.stacks[index];
    const subject = `whether stack ${name} destroys anything`;
    try {
      const state = await loadState(folder, name, settings.tools);
      if (!state) {
        notChecked.push(`${subject}: it has no state`);
        continue;
      }
      states.push(name);
      objects.push(...state.objects);
      if (state.leftToPlan.length > 0) {
        const reason = 'only --plan compares a module, or a resource with count or for_each';
        notChecked.push(`whether stack ${name} changes or destroys ${someOf(state.leftToPlan)}: ${reason}`);
      }
    } catch (error) {
      notChecked.push(`${subject}: its state cannot be read: ${(error as Error).message}`);
    }
  }
  const deployed = { objects, stacks: input.stacks, notes: [] };
  const known: Known = { deployed, states, isPlan: false, isFolder: folders.length === 0 && isFolder(start) };
  return withLive(input, settings, async (live) => {
    const sides = await liveSides(live, known);
    const mayDiffer = sides.mayDiffer || notChecked.length > 0;
    return use({ ...sides, notChecked: [...sides.notChecked, ...notChecked], mayDiffer }, live);
  });
}

/**
 * The cluster against a plan. Where the plan does not tell the provider, as in a file or a module, the cluster is read
 * only with `isAskedFor`, through the kubeconfig.
 */
export function withPlanSides<T>(
  [deployed, planned]: Input[],
  settings: LiveSettings & { readonly isAskedFor: boolean },
  use: Use<T>,
): Promise<T> {
  const reachable = planned.objects.filter(({ resource }) => settings.isAskedFor || resource?.folder);
  return withLive({ ...planned, objects: reachable }, settings, async (reached) => {
    const withFacts = new Map(reachable.map((object, index) => [object, reached.input.objects[index]]));
    const objects = planned.objects.map((object) => withFacts.get(object) ?? object);
    const live = { ...reached, input: { ...planned, objects } };
    const states = [...new Set(objects.map(({ resource }) => resource!.stack))];
    return use(await liveSides(live, { deployed, states, isPlan: true }), live);
  });
}
