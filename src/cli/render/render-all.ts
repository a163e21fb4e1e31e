// Renders the applications of one PATH, and those that they give in turn.
import pMap from 'p-map';
import { PreparedApplication, prepareApplication } from './application';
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

/** What has become of an object that was wanted, or that was rendered in the search for one. */
export interface Rendering extends Pick<Traceable, 'resources' | 'fileValues'> {
  readonly prepared?: PreparedApplication;
  readonly problem?: Problem;
}

/** A result for each application, and for each set that cannot be expanded. */
export async function renderAll(inventory: Inventory, options: RenderOptions): Promise<Rendered[]> {
  const renderings = await renderEntries(inventory, options);
  // This comes last, since a value may reach a Secret only in an application further down.
  const entries = [...inventory.entries.values()];
  const tracer = new SecretTracer(entries.map((entry) => ({ ...entry, ...renderings.get(entry) })));
  const clusterScoped = clusterScopedKinds([...renderings.values()].flatMap(({ resources = [] }) => resources));
  return [...renderings]
    .filter(([entry, { problem, resources }]) => isChosen(entry, options.apps) && (problem || resources))
    .map(([entry, { problem, resources = [] }]) => {
      const secrets = tracer.secretsOf(entry.key);
      const scoped = resources.map((one) => withScope(one, clusterScoped));
      return {
        kind: entry.kind,
        name: entry.label,
        identity: identityOf(entry),
        parent: entry.parent?.label,
        status: problem?.status ?? 'rendered',
        reason: problem && secrets.inMessage(problem.reason),
        resources: options.showSecrets ? scoped : scoped.map((one) => concealResource(one, secrets)),
      };
    });
}

/** Renders the applications and expands the sets, and adds what they give to the inventory. No secret is hidden yet. */
export async function renderEntries(
  inventory: Inventory,
  { jobs, apps }: Omit<RenderOptions, 'showSecrets'>,
): Promise<Map<Entry, Rendering>> {
  const { entries } = inventory;
  const fingerprints = new Fingerprints();
  const progress = new Progress();
  const renderings = new Map<Entry, Rendering>();

  async function visit(entry: Entry): Promise<Rendering & { generated?: Tree[] }> {
    try {
      if (entry.problem) return { problem: entry.problem };
      if (entry.kind === 'ApplicationSet') return { generated: await inventory.expand(entry) };
      const prepared = await prepareApplication(entry.manifest, inventory.contextOf(entry));
      if (!isChosen(entry, apps) && !fingerprints.mayHoldApplications(prepared)) return {};
      return { prepared, resources: await renderSafely(prepared), fileValues: valuesInValuesFiles(prepared) };
    } catch (error) {
      return { problem: problemOf(error) };
    } finally {
      progress.step(entry.label, entries.size);
    }
  }

  for (;;) {
    const waiting = [...entries.values()].filter((entry) => hasResources(entry) && !renderings.has(entry));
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
      return renderings;
    }
    (await pMap(round, visit, { concurrency: jobs })).forEach(({ generated, ...rendering }, index) => {
      renderings.set(round[index], rendering);
      inventory.addChildren(round[index], generated ?? rendering.resources ?? []);
    });
  }
}
