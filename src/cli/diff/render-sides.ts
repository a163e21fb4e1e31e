// Renders the two sides of a diff together, so that an application whose inputs are equal need not be rendered at all.
import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import { haveSameSettings, withComparableSettings } from './argo-settings';
import { withPlainData } from './difference';
import { Marked, markRandom } from './random';
import { withoutRandomness } from './repeatable';
import { either, Pair, RawRendering, RenderedObject, Side } from './sides';
import { isUntouched } from './untouched';
import { Tree } from '../../values/value';
import { Progress } from '../io/terminal';
import { checkRenderable, PreparedApplication, prepareApplication, renderInputs } from '../render/application';
import { MissingSource, NotRendered, Problem, problemOf } from '../render/errors';
import { Fingerprints } from '../render/fingerprints';
import { GivenValue, valuesInValuesFiles } from '../render/given-values';
import { Entry, Inventory } from '../render/inventory';
import { unusedFolders } from '../render/repository-use';
import { renderSafely } from '../render/secret-tracing';

const OLD_SIDE = 'before the change: ';

interface Options {
  /** The names given with `--app`. */
  readonly apps: string[];
  readonly jobs: number;
}

/** What rendering an application, or expanding a set, has given on both sides. */
interface Outcome {
  readonly problem?: Problem;
  readonly untouched?: boolean;
  readonly resources?: Pair<Marked[]>;
  readonly renderings?: Pair<RawRendering>;
  readonly hasSameInputs?: boolean;
  readonly fileValues?: Pair<GivenValue[]>;
  /** A set's applications. */
  readonly generated?: Pair<Tree[]>;
}

/** Follows sets and apps of apps down, and adds what they give to the inventories. */
export async function renderSides(inventories: Inventory[], { apps, jobs }: Options): Promise<Side[]> {
  const renderer = new PairRenderer(inventories, apps);
  const progress = new Progress();
  const pairOf = (key: string): Pair<Entry> => [inventories[0].entries.get(key), inventories[1].entries.get(key)];
  const done = new Map<string, { pair: Pair<Entry>; outcome: Outcome }>();
  for (;;) {
    const keys = [...new Set(inventories.flatMap(({ entries }) => [...entries.keys()]))];
    // An object comes up again if its other side turns up later, below another parent.
    const waiting = keys.filter((key) => pairOf(key).some((entry, side) => entry !== done.get(key)?.pair[side]));
    const sets = waiting.filter((key) => either(pairOf(key)).kind === 'ApplicationSet');
    const round = (sets.length ? sets : waiting).map(pairOf);
    if (round.length === 0) break;

    const visit = (pair: Pair<Entry>): Promise<Outcome> =>
      renderer.outcomeOf(pair).finally(() => progress.step(either(pair).name, keys.length));
    (await pMap(round, visit, { concurrency: jobs })).forEach((outcome, index) => {
      const pair = round[index];
      done.set(either(pair).key, { pair, outcome });
      pair.forEach((entry, side) => {
        const given = outcome.generated?.[side] ?? outcome.resources?.[side]?.map(({ plain }) => plain);
        if (entry && given) inventories[side].addChildren(entry, given);
      });
    });
  }
  progress.end();

  const missing = apps.find((app) => !inventories.some((inventory) => inventory.has(app)));
  if (missing) {
    throw new Error(
      `there is no application ${JSON.stringify(missing)} on either side, or what gives it cannot be rendered`,
    );
  }
  return inventories.map(({ entries, input }, side) => {
    const objects = [...entries].map(([key, entry]): [string, RenderedObject] => {
      const { problem, untouched, hasSameInputs, resources, renderings, fileValues } = done.get(key)!.outcome;
      const own = { resources: resources?.[side], rendering: renderings?.[side], fileValues: fileValues?.[side] };
      return [key, { ...entry, problem, untouched, hasSameInputs, ...own }];
    });
    return { objects: new Map(objects), stacks: input.stacks };
  });
}

class PairRenderer {
  private readonly fingerprints = new Fingerprints();
  /** Whether an object that is the same on both sides can still give something else. */
  private readonly sidesDiffer: boolean;

  constructor(
    private readonly sides: Inventory[],
    private readonly apps: string[],
  ) {
    const [before, after] = sides.map(({ context, clusters }) => [context.repositories.local, clusters]);
    this.sidesDiffer = !isDeepStrictEqual(before, after);
  }

  /** With a problem on one side, neither gives anything. The other's would all look added or removed. */
  public async outcomeOf(pair: Pair<Entry>): Promise<Outcome> {
    try {
      const known = pair[1]?.problem ?? pair[0]?.problem;
      if (known) return { problem: known };
      const { kind } = either(pair);
      if (kind === 'ApplicationSet') return { generated: await this.expand(pair) };
      return kind === 'Application' ? await this.render(withComparableSettings(pair), haveSameSettings(pair)) : {};
    } catch (error) {
      const problem = problemOf(error);
      if (await this.isBesideTheChange(pair, error)) {
        return { untouched: true };
      }
      if (problem.status !== 'failed' || !problem.reason.startsWith(OLD_SIDE)) return { problem };
      // A change that mends a broken object has not failed, if its own side is sound.
      const alone = pair[1] && (await this.outcomeOf([undefined, pair[1]]));
      return { problem: alone?.problem ?? { ...problem, status: 'not-rendered' } };
    }
  }

  /** Any other failure may be this machine's, and hide applications further down that do change. */
  private async isBesideTheChange(pair: Pair<Entry>, error: unknown): Promise<boolean> {
    if (error instanceof NotRendered) return isUntouched(pair, this.sides, this.fingerprints).catch(() => false);
    const [before, after] = pair;
    if (!(error instanceof MissingSource) || !before || !isDeepStrictEqual(before.manifest, after?.manifest)) {
      return false;
    }
    const [side] = this.sides;
    return (
      before.kind === 'Application' ? prepareApplication(before.manifest, side.contextOf(before)) : side.expand(before)
    ).then(
      () => false,
      (old) => old instanceof MissingSource,
    );
  }

  private async expand(pair: Pair<Entry>): Promise<Pair<Tree[]>> {
    if (this.sidesDiffer || !isDeepStrictEqual(pair[0]?.manifest, pair[1]?.manifest)) {
      return onBoth(pair, (set, side) => this.sides[side].expand(set));
    }
    const applications = await this.sides[1].expand(pair[1]!);
    return [applications, applications];
  }

  private async render(pair: Pair<Entry>, hasSameSettings: boolean): Promise<Outcome> {
    const isSame = isDeepStrictEqual(pair[0]?.manifest, pair[1]?.manifest);
    await onBoth(isSame ? [undefined, pair[1]] : pair, async ({ manifest }) => checkRenderable(manifest));
    const hasSameSpec =
      hasSameSettings &&
      (isSame || isDeepStrictEqual(...(pair.map((entry) => entry && renderInputs(entry.manifest)) as Pair<Tree>)));
    // An application of `--app`, or the user of a `--repo`, may turn up further down.
    const isSearching =
      this.apps.some((app) => !this.sides.some((side) => side.has(app))) || unusedFolders(this.sides).length > 0;
    if (hasSameSpec && !this.sidesDiffer && !isSearching) return {};

    const prepared = await onBoth(pair, (entry, side) =>
      prepareApplication(entry.manifest, this.sides[side].contextOf(entry)),
    );
    const mayHoldApplications = (): boolean =>
      prepared.some((one) => one && this.fingerprints.mayHoldApplications(one));
    if (hasSameSpec && this.fingerprints.of(prepared[0]!) === this.fingerprints.of(prepared[1]!)) {
      if (!mayHoldApplications()) return {};
      const rendering = await renderRaw(prepared[1]!);
      const same = rendering.resources.map(withPlainData).map((plain) => ({ plain, marked: plain }));
      return { resources: [same, same], renderings: [rendering, rendering], hasSameInputs: true };
    }

    const renderings = await renderBoth(prepared);
    const resources = await markRandomFields(renderings);
    return {
      resources,
      renderings,
      fileValues: prepared.map((one) => one && valuesInValuesFiles(one)) as Pair<GivenValue[]>,
    };
  }
}

async function renderRaw(prepared: PreparedApplication): Promise<RawRendering> {
  return { prepared, resources: await renderSafely(prepared) };
}

/** One after the other, so that the two renderings which are compared are the closest in time. */
async function renderBoth([before, after]: Pair<PreparedApplication>): Promise<Pair<RawRendering>> {
  return [before && (await renderRaw(before).catch(onOldSide)), after && (await renderRaw(after))];
}

/** If the two sides differ and Helm is involved, this renders them again to find what is random. */
async function markRandomFields(renderings: Pair<RawRendering>): Promise<Pair<Marked[]>> {
  const applications = renderings.map((one) => one?.prepared) as Pair<PreparedApplication>;
  const plainOf = (pair: Pair<RawRendering>): Pair<Tree[]> =>
    pair.map((one) => one?.resources.map(withPlainData)) as Pair<Tree[]>;
  const mark = (resources: Tree[], again: Tree[]): Marked[] =>
    resources.map((plain, index) => ({
      plain,
      marked: again.length === resources.length ? (markRandom(plain, again[index]) as Tree) : plain,
    }));

  const first = plainOf(renderings);
  const mayVary = applications.some((application) => application?.builds.some((build) => build.mayVary));
  const second =
    mayVary && first[0] && first[1] && !isDeepStrictEqual(first[0], first[1])
      ? plainOf(await renderBoth(applications))
      : first;
  const marked: Pair<Marked[]> = [second[0] && mark(second[0], first[0]!), first[1] && mark(first[1], second[1]!)];
  if (marked.every((resources) => !resources?.some((one) => !isDeepStrictEqual(one.plain, one.marked)))) return marked;
  return [await withRepeatable(marked[0]!, applications[0]!), await withRepeatable(marked[1]!, applications[1]!)];
}

async function withRepeatable(resources: Marked[], application: PreparedApplication): Promise<Marked[]> {
  // A chart may refuse what stands for a random value.
  const again = await application.render(withoutRandomness).catch((): Tree[] => []);
  return resources.map((resource, index) => ({
    ...resource,
    repeatable: again.length === resources.length ? withPlainData(again[index]) : null,
  }));
}

/** Runs a step on each side that has the object. The new side is first, since its error is the one to mend. */
async function onBoth<T>(pair: Pair<Entry>, step: (entry: Entry, side: number) => Promise<T>): Promise<Pair<T>> {
  const after = pair[1] && (await step(pair[1], 1));
  const before = pair[0] && (await step(pair[0], 0).catch(onOldSide));
  return [before, after];
}

/** Throws an error like this one, marked as one of the old side. */
function onOldSide(error: Error): never {
  throw new (error instanceof NotRendered ? NotRendered : Error)(OLD_SIDE + error.message);
}
