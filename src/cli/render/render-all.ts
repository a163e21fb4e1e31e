// Renders the applications of one PATH, and those that they give in turn.
import pMap from 'p-map';
import { prepareApplication } from './application';
import { Problem, problemOf } from './errors';
import { Fingerprints } from './fingerprints';
import { Entry, Inventory, hasResources, isChosen } from './inventory';
import { conceal, concealIn, findPublicValues, secretsInResource } from './secrets';
import { Tree } from '../../values/value';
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

  async function withoutSecrets(resources: Tree[], entry: Entry): Promise<Tree[]> {
    const publicValues = entry.sensitive ? await findPublicValues(entry.manifest, context) : undefined;
    return resources.map((resource) => conceal(resource, secretsInResource(resource, { ...entry, publicValues })));
  }

  async function visit(entry: Entry): Promise<{ result?: Rendered; children: Tree[] }> {
    const isWanted = isChosen(entry, apps);
    const identity = { kind: entry.kind, name: entry.label, parent: entry.parent?.label };
    const failure = ({ status, reason }: Problem): { result?: Rendered; children: Tree[] } => ({
      result: isWanted ? { ...identity, status, reason: concealIn(reason, entry), resources: [] } : undefined,
      children: [],
    });
    try {
      if (entry.problem) return failure(entry.problem);
      const children = (await resourcesOf(entry, isWanted)) ?? [];
      if (!isWanted || entry.kind === 'ApplicationSet') return { children };
      const resources = showSecrets ? children : await withoutSecrets(children, entry);
      return { result: { ...identity, status: 'rendered', resources }, children };
    } catch (error) {
      return failure(problemOf(error));
    } finally {
      progress.step(identity.name, entries.size);
    }
  }

  for (;;) {
    const waiting = [...entries.values()].filter((entry) => hasResources(entry) && !visited.has(entry));
    const missing = apps.filter((name) => !inventory.has(name));
    const wanted = waiting.filter((entry) => isChosen(entry, apps));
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
    (await pMap(round, visit, { concurrency: jobs })).forEach(({ result, children }, index) => {
      visited.add(round[index]);
      inventory.addChildren(round[index], children);
      if (result) results.push(result);
    });
  }
}
