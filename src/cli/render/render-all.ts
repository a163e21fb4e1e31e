// Renders the applications of one PATH, and those that they give in turn.
import pMap from 'p-map';
import { prepareApplication } from './application';
import { Problem, problemOf } from './errors';
import { Fingerprints } from './fingerprints';
import { valuesInValuesFiles } from './given-values';
import { Entry, Inventory, hasResources, isChosen } from './inventory';
import { Identity, identityOf } from './names';
import { clusterScopedKinds, withScope } from './resources';
import { renderSafely, SecretTracer, Traceable } from './secret-tracing';
import { concealResource } from './secrets';
import { Tree } from '../../values/value';
import { Progress } from '../io/terminal';

export interface Rendered extends Partial<Omit<Problem, 'status'>> {
  readonly kind: string;
  readonly name: string;
  readonly identity?: Identity;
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

/** What is known of an object once it has been rendered. */
type Rendering = Pick<Traceable, 'resources' | 'fileValues'>;

/** A result for each application, and for each set that cannot be expanded. */
export async function renderAll(inventory: Inventory, { jobs, apps, showSecrets }: RenderOptions): Promise<Rendered[]> {
  const { entries } = inventory;
  const fingerprints = new Fingerprints();
  const progress = new Progress();
  const visited = new Set<Entry>();
  const results = new Map<Entry, Rendered>();
  const renderings = new Map<Entry, Rendering>();

  /** Nothing, for an application that was only searched for a wanted one. */
  async function resourcesOf(entry: Entry, isWanted: boolean): Promise<Tree[] | undefined> {
    if (entry.kind === 'ApplicationSet') return inventory.expand(entry);
    const application = await prepareApplication(entry.manifest, inventory.contextOf(entry));
    if (!isWanted && !fingerprints.mayHoldApplications(application)) return undefined;
    const resources = await renderSafely(application);
    renderings.set(entry, { resources, fileValues: valuesInValuesFiles(application) });
    return resources;
  }

  /** This comes last, since a value may reach a Secret only in an application further down. */
  function withoutSecrets(): Rendered[] {
    const tracer = new SecretTracer([...entries.values()].map((entry) => ({ ...entry, ...renderings.get(entry) })));
    const clusterScoped = clusterScopedKinds([...renderings.values()].flatMap(({ resources = [] }) => resources));
    return [...results].map(([{ key }, result]) => {
      const secrets = tracer.secretsOf(key);
      const resources = result.resources.map((one) => withScope(one, clusterScoped));
      return {
        ...result,
        reason: result.reason && secrets.inMessage(result.reason),
        resources: showSecrets ? resources : resources.map((one) => concealResource(one, secrets)),
      };
    });
  }

  async function visit(entry: Entry): Promise<{ result?: Rendered; children: Tree[] }> {
    const isWanted = isChosen(entry, apps);
    const names = { kind: entry.kind, name: entry.label, identity: identityOf(entry), parent: entry.parent?.label };
    const failure = ({ status, reason }: Problem): { result?: Rendered; children: Tree[] } => ({
      result: isWanted ? { ...names, status, reason, resources: [] } : undefined,
      children: [],
    });
    try {
      if (entry.problem) return failure(entry.problem);
      const children = (await resourcesOf(entry, isWanted)) ?? [];
      if (!isWanted || entry.kind === 'ApplicationSet') return { children };
      return { result: { ...names, status: 'rendered', resources: children }, children };
    } catch (error) {
      return failure(problemOf(error));
    } finally {
      progress.step(names.name, entries.size);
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
      return withoutSecrets();
    }
    (await pMap(round, visit, { concurrency: jobs })).forEach(({ result, children }, index) => {
      visited.add(round[index]);
      inventory.addChildren(round[index], children);
      if (result) results.set(round[index], result);
    });
  }
}
