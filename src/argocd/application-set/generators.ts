// Facts about an ApplicationSet's manifest.
import { contains, isTree, itemsOf, Path, put, Tree, Value, valueAt } from '../../values/value';
import { applicationReferences, LocatedSource, sourcesOf } from '../application';
import { childType, itemType, specType, Type } from '../field-table';
import { References } from '../kind-facts';

export const GENERATOR_KINDS = [
  'list',
  'clusters',
  'git',
  'scmProvider',
  'clusterDecisionResource',
  'pullRequest',
  'matrix',
  'merge',
  'plugin',
];

/** How many levels of generators Argo CD reads below those of the spec. The CRD has no schema for the last. */
export const MAX_NESTING = 2;

export interface LocatedGenerator {
  readonly kind: string;
  /** What stands under the kind's key. */
  readonly fields: Tree;
  /** From the root of the manifest to `fields`. */
  readonly path: Path;
  /** 0 for the generators of the spec. */
  readonly depth: number;
}

/** The type of a generator's fields. */
export function generatorType(kind: string): Type {
  return childType(itemType(childType(specType('ApplicationSet')!, 'generators')!)!, kind)!;
}

export function isCombination(kind: string): boolean {
  return kind === 'matrix' || kind === 'merge';
}

/** Every generator that Argo CD reads, each before those that it holds. */
export function generatorsOf(spec: Value | undefined): LocatedGenerator[] {
  const found: LocatedGenerator[] = [];
  function visit(holder: Value | undefined, at: Path, depth: number): void {
    itemsOf(valueAt(holder, ['generators'])).forEach((entry, index) => {
      for (const kind of GENERATOR_KINDS) {
        const fields = valueAt(entry, [kind]);
        if (!isTree(fields)) continue;
        const path = [...at, 'generators', index, kind];
        found.push({ kind, fields, path, depth });
        if (isCombination(kind) && depth < MAX_NESTING) visit(fields, path, depth + 1);
      }
    });
  }
  visit(spec, ['spec'], 0);
  return found;
}

/** Whether a value is text that Argo CD fills in for each row. */
export function isTemplated(value: Value | undefined): boolean {
  return typeof value === 'string' && value.includes('{{');
}

/**
 * Whether a template, or a part of one, holds anything but zero values. Argo CD writes a blank one into every
 * generator.
 */
export function isNonEmpty(value: Value | undefined): boolean {
  // An empty `automated` turns automated sync on, and a Helm value counts even if it is false.
  return contains(value, (inner) =>
    isTree(inner) ? 'automated' in inner || 'valuesObject' in inner : !Array.isArray(inner) && Boolean(inner),
  );
}

export interface EffectiveTemplate {
  /** The set's template with a generator's own laid over it. */
  readonly template: Value | undefined;
  /** The generator with a template of its own, if this is for one. */
  readonly generator?: LocatedGenerator;
  /** The items of `spec.generators` whose rows it is filled with. */
  readonly entries: Value[];
}

/**
 * The templates that applications are made from: one for each generator that has its own, and the set's for all others.
 */
export function templatesOf(spec: Value | undefined): EffectiveTemplate[] {
  const main = valueAt(spec, ['template']);
  const entries = itemsOf(valueAt(spec, ['generators']));
  const own = generatorsOf(spec)
    .filter(({ depth, fields }) => depth === 0 && isNonEmpty(fields.template))
    .map((generator) => ({
      template: overlay(generator.fields.template, main),
      generator,
      entries: [entries[generator.path[2] as number]],
    }));
  const overridden = new Set(own.flatMap((template) => template.entries));
  // A list without elements uses no template.
  const others = entries.filter((entry) => !overridden.has(entry) && !(own.length && isEmptyList(entry)));
  return own.length > 0 && others.length === 0 ? own : [{ template: main, entries: others }, ...own];
}

function isEmptyList(entry: Value): boolean {
  return isTree(entry) && isTree(entry.list) && Object.keys(entry).length === 1 && !isNonEmpty(entry.list);
}

/** As Argo CD merges: key by key, with lists and a `valuesObject` kept whole, and a zero value taken for a gap. */
function overlay(own: Value | undefined, main: Value | undefined): Value | undefined {
  if (!isTree(own) || !isTree(main)) return !own || (Array.isArray(own) && own.length === 0) ? (main ?? own) : own;
  const result = { ...main };
  for (const key of Object.keys(own)) {
    const isWhole = key === 'valuesObject' && own[key] !== null;
    put(result, key, isWhole ? own[key] : overlay(own[key], valueAt(main, [key]))!);
  }
  return result;
}

/** The sources of the set's template and of its generators' own, each with its path from the set's spec. */
export function setSources(spec: Value | undefined): LocatedSource[] {
  const templates = [
    ['template', 'spec'],
    ...generatorsOf(spec).map(({ path }) => [...path.slice(1), 'template', 'spec']),
  ];
  return templates.flatMap((at) =>
    sourcesOf(valueAt(spec, at)).map(({ source, path }) => ({ source, path: [...at, ...path] })),
  );
}

/**
 * The sources that a set's applications get, with their placeholders. One that a generator's template adds to has the
 * path of that template.
 */
export function generatedSources(spec: Value | undefined): LocatedSource[] {
  const sources = templatesOf(spec).flatMap(({ template, generator }) =>
    sourcesOf(valueAt(template, ['spec'])).map(({ source, path }) => {
      const isOwn = generator && isNonEmpty(valueAt(generator.fields, ['template', 'spec', path[0]]));
      return { source, path: [...(isOwn ? generator.path.slice(1) : []), 'template', 'spec', ...path] };
    }),
  );
  return [...new Map(sources.map((located) => [located.path.join('/'), located])).values()];
}

/** What a set's templates and Git generators name without a placeholder. */
export function setReferences(spec: Value | undefined): References {
  const all = templatesOf(spec).map(({ template }) => applicationReferences(valueAt(template, ['spec'])));
  const scanned = generatorsOf(spec)
    .filter(({ kind }) => kind === 'git')
    .map(({ fields }) => fields.repoURL);
  const isPlain = (value: Value | undefined): boolean => !contains(value, isTemplated);
  const hasPlainCluster = (destination: Value): boolean =>
    ['server', 'name'].every((key) => isPlain(valueAt(destination, [key])));
  return {
    projects: all.flatMap(({ projects }) => projects).filter(isPlain),
    repositories: [...all.flatMap(({ repositories }) => repositories), ...scanned].filter(
      (url) => url !== undefined && isPlain(url),
    ),
    destinations: all.flatMap(({ destinations }) => destinations).filter(hasPlainCluster),
  };
}
