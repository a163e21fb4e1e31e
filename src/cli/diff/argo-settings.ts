// The settings of Argo CD with which the two sides of an application are rendered.
import { isDeepStrictEqual } from 'node:util';
import { Pair } from './sides';
import { RENDER_FACTS } from '../render/argo-settings';
import { Entry } from '../render/inventory';

/** Whether the same source gives the same resources on both sides. A side that has no settings takes the other's. */
export function haveSameSettings(pair: Pair<Entry>): boolean {
  const [before, after] = pair.map((entry) => entry?.argoCd);
  return !before || !after || RENDER_FACTS.every((key) => isDeepStrictEqual(before[key], after[key]));
}

/** Argo CD does not delete a resource that becomes excluded, so the old side leaves it out too. */
export function withComparableSettings([before, after]: Pair<Entry>): Pair<Entry> {
  if (!before || !after || (!before.argoCd && !after.argoCd)) return [before, after];
  const [old, current] = [before.argoCd ?? after.argoCd!, after.argoCd ?? before.argoCd!];
  const resourceExclusions = [...(old.resourceExclusions ?? []), ...(current.resourceExclusions ?? [])];
  return [
    { ...before, argoCd: { ...old, resourceExclusions } },
    { ...after, argoCd: current },
  ];
}
