// Compares two sides object by object, and follows sets and apps of apps down on both at once.
import { isDeepStrictEqual } from 'node:util';
import { differenceOf, Pair, withPlainData } from './difference';
import { cascades, fateOfObject, fateOfResource } from './fates';
import { ObjectChange, ResourceChange } from './report';
import { describeResource, OLD_SIDE, onOldSide, pairResources, renderPair } from './resource-changes';
import { LOCAL_CLUSTER } from '../../argocd/application';
import { Tree } from '../../values/value';
import { isUnknown } from '../input/spec';
import { mapInParallel } from '../io/tasks';
import { Progress } from '../io/terminal';
import { checkRenderable, PreparedApplication, prepareApplication, renderInputs } from '../render/application';
import { stringsIn, treeAt } from '../render/data';
import { Problem, problemOf } from '../render/errors';
import { Fingerprints } from '../render/fingerprints';
import { Entry, Inventory, nameOf } from '../render/inventory';
import { isChosen } from '../render/render-all';
import { concealIn, IsSecret, secretsInManifest, secretsInResources, withParsedValues } from '../render/secrets';

/** What rendering or expanding one object on both sides has given. */
interface Outcome {
  readonly problem?: Problem;
  /** All that each side gives. */
  readonly given?: Pair<Tree[]>;
  /** The resources that differ. */
  readonly changes?: { pair: Pair<Tree>; change: ResourceChange }[];
}

export class Comparison {
  private readonly fingerprints = new Fingerprints();
  private readonly progress = new Progress();
  /** Whether an object that is the same on both sides can still give something else. */
  private readonly sidesDiffer: boolean;

  constructor(
    private readonly sides: Inventory[],
    private readonly apps: string[],
  ) {
    const [before, after] = sides.map(({ context, clusters }) => [context.repositories.local, clusters]);
    this.sidesDiffer = !isDeepStrictEqual(before, after);
  }

  /** The objects that differ, or that may differ. */
  public async run(jobs: number): Promise<ObjectChange[]> {
    const done = new Map<string, { pair: Pair<Entry>; outcome: Outcome }>();
    for (;;) {
      const keys = [...new Set(this.sides.flatMap(({ entries }) => [...entries.keys()]))];
      // An object comes up again if its other side turns up later, below another parent.
      const waiting = keys.filter((key) => this.pairOf(key).some((entry, side) => entry !== done.get(key)?.pair[side]));
      const sets = waiting.filter((key) => this.pairOf(key).some((entry) => entry?.kind === 'ApplicationSet'));
      const round = (sets.length ? sets : waiting).map((key) => this.pairOf(key));
      if (round.length === 0) break;

      const outcomes = await mapInParallel(round, jobs, async (pair) => {
        const outcome = await this.examine(pair);
        this.progress.step(either(pair).name, keys.length);
        return outcome;
      });
      round.forEach((pair, index) => {
        done.set(either(pair).key, { pair, outcome: outcomes[index] });
        pair.forEach(
          (entry, side) => entry && this.sides[side].addChildren(entry, outcomes[index].given?.[side] ?? []),
        );
      });
    }
    this.progress.end();
    const chosen = [...done.values()].filter(({ pair }) => this.isChosen(pair));
    const missing = this.apps.find((app) => !chosen.some(({ pair }) => this.isChosen(pair, [app])));
    if (missing) {
      throw new Error(
        `there is no application ${JSON.stringify(missing)} on either side, or what gives it cannot be rendered`,
      );
    }
    return chosen.flatMap(({ pair, outcome }) => this.describe(pair, outcome) ?? []);
  }

  private pairOf(key: string): Pair<Entry> {
    return [this.sides[0].entries.get(key), this.sides[1].entries.get(key)];
  }

  private label(entry: Entry): string {
    return nameOf(entry, this.sides[0].context.settings.argoNamespace);
  }

  private isChosen(pair: Pair<Entry>, apps = this.apps): boolean {
    return pair.some((entry) => entry && isChosen(entry, apps, this.label(entry)));
  }

  /** With a problem on one side, neither gives anything. The other's would all look added or removed. */
  private async examine(written: Pair<Entry>): Promise<Outcome> {
    const pair = asSensitiveOnBoth(written);
    try {
      const known = pair[1]?.problem ?? pair[0]?.problem;
      if (known) return { problem: known };
      const { kind } = either(pair);
      if (kind === 'ApplicationSet') return { given: await this.expand(pair) };
      return kind === 'Application' ? await this.render(pair) : {};
    } catch (error) {
      const { status, reason } = problemOf(error);
      const problem = { status, reason: pair.reduce((text, entry) => (entry ? concealIn(text, entry) : text), reason) };
      if (status !== 'failed' || !reason.startsWith(OLD_SIDE)) return { problem };
      // A change that mends a broken object has not failed, if its own side is sound.
      const alone = pair[1] && (await this.examine([undefined, pair[1]]));
      return { problem: alone?.problem ?? { ...problem, status: 'not-rendered' } };
    }
  }

  private async expand(pair: Pair<Entry>): Promise<Pair<Tree[]>> {
    if (this.sidesDiffer || !isDeepStrictEqual(pair[0]?.manifest, pair[1]?.manifest)) {
      return onBoth(pair, (set, side) => this.sides[side].expand(set));
    }
    const applications = await this.sides[1].expand(pair[1]!);
    return [applications, applications];
  }

  private async render(pair: Pair<Entry>): Promise<Outcome> {
    const isSame = isDeepStrictEqual(pair[0]?.manifest, pair[1]?.manifest);
    await onBoth(isSame ? [undefined, pair[1]] : pair, async ({ manifest }) => checkRenderable(manifest));
    const hasSameSpec =
      isSame || isDeepStrictEqual(...(pair.map((entry) => entry && renderInputs(entry.manifest)) as Pair<Tree>));
    const isSearching = this.apps.some(
      (app) => ![...this.sides[1].entries.values()].some((entry) => this.isChosen([entry, entry], [app])),
    );
    if (hasSameSpec && !this.sidesDiffer && !isSearching) return {};

    const prepared = await onBoth(pair, ({ manifest }, side) => prepareApplication(manifest, this.sides[side].context));
    const mayHoldApplications = (): boolean =>
      prepared.some((one) => one && this.fingerprints.mayHoldApplications(one));
    if (hasSameSpec && this.fingerprints.of(prepared[0]!) === this.fingerprints.of(prepared[1]!)) {
      const resources = mayHoldApplications() ? await prepared[1]!.render() : [];
      return { given: [resources, resources] };
    }
    return this.isChosen(pair) || mayHoldApplications() ? this.compareResources(pair, prepared) : {};
  }

  private async compareResources(pair: Pair<Entry>, prepared: Pair<PreparedApplication>): Promise<Outcome> {
    const rendered = await renderPair(prepared);
    const differing = pairResources(rendered);
    const secrets = await onBoth(differing.length ? pair : [undefined, undefined], (entry, side) =>
      secretsInResources(entry, this.sides[side].context),
    );
    return {
      given: rendered.map((resources) => resources?.map(({ plain }) => plain)) as Pair<Tree[]>,
      changes: differing.map((resources) => ({ pair: resources, change: describeResource(resources, secrets) })),
    };
  }

  private describe(pair: Pair<Entry>, { problem, given, changes = [] }: Outcome): ObjectChange | undefined {
    const [before, after] = pair;
    const replaced = Boolean(after && before?.action === 'destroy');
    const isSame = isDeepStrictEqual(before?.manifest, after?.manifest);
    const own = isSame
      ? { diff: '', hiddenFields: [] }
      : differenceOf(
          pair.map((entry) => entry && withPlainData(withParsedValues(entry.manifest))) as Pair<Tree>,
          asSensitiveOnBoth(pair).map((entry, side) => entry && secretsOf(entry, given?.[side])) as Pair<IsSecret>,
        );
    const isChanged = own.diff !== '' || changes.length > 0 || replaced;
    if (!isChanged && !problem) return undefined;

    const entry = either(pair);
    const [from, to] = pair.map((one) => one && clusterOf(one.manifest));
    const moved = from && to && from !== to;
    return {
      kind: entry.kind,
      name: this.label(entry),
      parent: entry.parent && `${entry.parent.kind} ${this.label(entry.parent)}`,
      change: !before ? 'added' : !after ? 'removed' : isChanged ? 'changed' : 'unknown',
      fate: after ? undefined : fateOfObject(entry, this.sides[1]),
      replaced: replaced || undefined,
      moved: moved ? true : undefined,
      cascades: before?.kind === 'Application' && (replaced || !after) ? cascades(before.manifest) : undefined,
      problem,
      ...own,
      resources: changes.map(({ pair: [old, current], change }) => {
        if (current) return change;
        return {
          ...change,
          fate: moved ? 'kept' : fateOfResource(old!, before!, this.sides[1], given?.[1]?.length === 0),
        };
      }),
    };
  }
}

function either(pair: Pair<Entry>): Entry {
  return (pair[1] ?? pair[0])!;
}

/** Runs a step on each side that has the object. The new side is first, since its error is the one to mend. */
async function onBoth<T>(pair: Pair<Entry>, step: (entry: Entry, side: number) => Promise<T>): Promise<Pair<T>> {
  const after = pair[1] && (await step(pair[1], 1));
  const before = pair[0] && (await step(pair[0], 0).catch(onOldSide));
  return [before, after];
}

/** A change that marks an object as sensitive must not show its old values. */
function asSensitiveOnBoth(pair: Pair<Entry>): Pair<Entry> {
  return pair.some((entry) => entry?.sensitive)
    ? (pair.map((entry) => entry && { ...entry, sensitive: true }) as Pair<Entry>)
    : pair;
}

/** A Helm value or a parameter that ends up in a Secret is secret in the spec too. */
function secretsOf(entry: Entry, resources: Tree[] = []): IsSecret {
  const isSensitive = secretsInManifest(entry);
  const inSecrets = new Set(
    resources.filter(({ kind }) => kind === 'Secret').flatMap((secret) => stringsIn(withPlainData(secret).data)),
  );
  return (leaf, path) =>
    isSensitive(leaf, path) || (inSecrets.has(String(leaf)) && path.some((key) => key === 'values' || key === 'value'));
}

/** Nothing, if it is not known until apply. */
function clusterOf(application: Tree): string | undefined {
  const { server, name } = treeAt(application, 'spec', 'destination');
  const cluster = server === LOCAL_CLUSTER.server ? LOCAL_CLUSTER.name : server || name;
  return typeof cluster === 'string' && !isUnknown(cluster) ? cluster : undefined;
}
