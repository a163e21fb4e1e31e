// Proves that Helm values have no effect, by rendering without them.
import { isDeepStrictEqual } from 'node:util';
import { Tree, Value, valueAt } from '../../../values/value';
import { withoutRandomness } from '../../diff/repeatable';
import { ToolFailure } from '../../io/tools';
import { PreparedApplication, ValueKey } from '../../render/application';
import { EditTemplate } from '../../render/sources/source';

/** It gives nothing if the chart refuses to render that way. */
type Render = (omitted: ValueKey[], editTemplate?: EditTemplate) => Promise<Tree[] | undefined>;

/** How to render, and what that gave twice with all the values. */
interface Baseline {
  readonly editTemplate?: EditTemplate;
  readonly first: Tree[];
  readonly second: Tree[];
}

/** Those of the candidates that can all be left out with no change to the resources. */
export async function withoutEffect<T extends ValueKey>(
  candidates: T[],
  application: PreparedApplication,
  resources: Tree[],
): Promise<T[]> {
  if (candidates.length === 0) return [];
  const render = rendererOf(application);
  const withoutAll = await render(candidates);
  if (isDeepStrictEqual(withoutAll, resources)) return candidates;

  const baseline = await baselineOf(render, resources);
  const proven: T[] = [];
  const trial = (keys: T[]): ReturnType<Render> => render([...proven, ...keys], baseline.editTemplate);
  const prove = async (keys: T[], rendered: Tree[] | undefined): Promise<void> => {
    if (rendered && isSame(rendered, baseline.first, baseline.second)) {
      proven.push(...keys);
    } else if (keys.length > 1) {
      const middle = Math.ceil(keys.length / 2);
      for (const half of [keys.slice(0, middle), keys.slice(middle)]) await prove(half, await trial(half));
    }
  };
  await prove(candidates, baseline.editTemplate ? await trial(candidates) : withoutAll);
  return proven;
}

function rendererOf(application: PreparedApplication): Render {
  return async (omitted, editTemplate) => {
    try {
      return await application.render(editTemplate, omitted);
    } catch (error) {
      if (error instanceof ToolFailure) return undefined;
      throw error;
    }
  };
}

/** A chart with random output is rendered without its random functions, so that what they are given counts too. */
async function baselineOf(render: Render, resources: Tree[]): Promise<Baseline> {
  const plain = { first: resources, second: (await render([])) ?? resources };
  if (isDeepStrictEqual(plain.first, plain.second)) return plain;
  const first = await render([], withoutRandomness);
  const second = first && (await render([], withoutRandomness));
  return first && second ? { editTemplate: withoutRandomness, first, second } : plain;
}

/** A field that differs between the two baselines is still random, as in a packed sub-chart, and may hold anything. */
function isSame(value: Value | undefined, first: Value | undefined, second: Value | undefined): boolean {
  if (typeof first !== 'object' || first === null) {
    return value === first || (first !== second && typeof value === typeof first);
  }
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.keys(value).length === Object.keys(first).length &&
    Object.entries(first).every(([key, child]) => isSame(valueAt(value, [key]), child, valueAt(second, [key])))
  );
}
