// Renders the applications of one PATH, and those that they give in turn.
import { prepareApplication } from './application';
import { Problem, problemOf } from './errors';
import { Fingerprints } from './fingerprints';
import { Entry, Inventory, isFollowed, nameOf } from './inventory';
import { conceal, concealIn, isSecretData, secretsInResources } from './secrets';
import { Tree } from '../../values/value';
import { mapInParallel } from '../io/tasks';
import { Progress } from '../io/terminal';

export interface Rendered extends Partial<Omit<Problem, 'status'>> {
  readonly kind: string;
  readonly name: string;
  /** The set or the application that gives it. */
  readonly parent?: string;
  readonly status: 'rendered' | Problem['status'];
  readonly resources: Tree[];
}

export interface RenderOptions {
  readonly jobs: number;
  readonly apps: string[];
  readonly showSecrets: boolean;
}

/** A result for each application, and for each set that cannot be expanded. */
export async function renderAll(inventory: Inventory, { jobs, apps, showSecrets }: RenderOptions): Promise<Rendered[]> {
  const { context, entries } = inventory;
  const label = (entry: Entry): string => nameOf(entry, context.settings.argoNamespace);
  const fingerprints = new Fingerprints();
  const progress = new Progress();
  const visited = new Set<Entry>();
  const results: Rendered[] = [];

  /** Nothing, for an application that was only searched for a wanted one. */
  async function resourcesOf(entry: Entry, isWanted: boolean): Promise<Tree[] | undefined> {
    if (entry.kind === 'ApplicationSet') return inventory.expand(entry);
    const application = await prepareApplication(entry.manifest, context);
    return isWanted || fingerprints.mayHoldApplications(application) ? application.render() : undefined;
  }

  async function visit(entry: Entry): Promise<{ result?: Rendered; children: Tree[] }> {
    const isWanted = isChosen(entry, apps, label(entry));
    const identity = { kind: entry.kind, name: label(entry), parent: entry.parent && label(entry.parent) };
    const failure = ({ status, reason }: Problem): { result?: Rendered; children: Tree[] } => ({
      result: isWanted ? { ...identity, status, reason: concealIn(reason, entry), resources: [] } : undefined,
      children: [],
    });
    try {
      if (entry.problem) return failure(entry.problem);
      const children = (await resourcesOf(entry, isWanted)) ?? [];
      if (!isWanted || entry.kind === 'ApplicationSet') return { children };
      const isSensitive = showSecrets ? undefined : await secretsInResources(entry, context);
      const resources = children.map((resource) =>
        isSensitive
          ? conceal(resource, (leaf, path) => isSecretData(resource, path) || isSensitive(leaf, path))
          : resource,
      );
      return { result: { ...identity, status: 'rendered', resources }, children };
    } catch (error) {
      return failure(problemOf(error));
    } finally {
      progress.step(identity.name, entries.size);
    }
  }

  for (;;) {
    const waiting = [...entries.values()].filter((entry) => isFollowed(entry.manifest) && !visited.has(entry));
    const missing = apps.filter(
      (name) => ![...entries.values()].some((entry) => isChosen(entry, [name], label(entry))),
    );
    const wanted = waiting.filter((entry) => isChosen(entry, apps, label(entry)));
    const sets = waiting.filter(({ kind }) => kind === 'ApplicationSet');
    // Other applications are rendered only to find one that has not turned up yet.
    const round = wanted.length || missing.length === 0 ? wanted : sets.length ? sets : waiting;
    if (round.length === 0) {
      progress.end();
      if (missing.length) {
        throw new Error(`there is no application ${JSON.stringify(missing[0])}, or what gives it cannot be rendered`);
      }
      return results;
    }
    (await mapInParallel(round, jobs, visit)).forEach(({ result, children }, index) => {
      visited.add(round[index]);
      inventory.addChildren(round[index], children);
      if (result) results.push(result);
    });
  }
}

/** Whether `--app` lets an object through. The name of a set stands for its applications. */
export function isChosen({ name, namespace, parent }: Entry, apps: string[], label: string): boolean {
  const names = [name, `${namespace}/${name}`, label, ...(parent?.kind === 'ApplicationSet' ? [parent.name] : [])];
  return apps.length === 0 || apps.some((app) => names.includes(app));
}
