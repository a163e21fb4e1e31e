// The keys that a chart knows: by its defaults, its schema, its dependencies or its templates.
import { Chart, templatesIn } from './chart';
import { ANY, Key, keysBelow, withLinks } from './key';
import { Definitions, TemplateReader } from './template-reads';
import { Template } from './template-syntax';
import { parsePointer } from '../../../values/pointer';
import { isTree, Tree, Value, valueAt } from '../../../values/value';
import { listAt, stringsIn, textAt, treeAt } from '../../render/data';

/** The keywords of a schema that hold other schemas for the same value. */
const SAME_VALUE = ['allOf', 'anyOf', 'oneOf', 'if', 'then', 'else'];

export class KnownKeys {
  public readonly chartName: string;
  public readonly root: Key;
  /** Helm has one set of definitions for a chart and all its sub-charts. */
  private readonly definitions: Definitions = new Map();

  /** With `isWrapper`, what the chart's defaults give to its sub-charts is to be judged, and so makes no key known. */
  constructor(chart: Chart, isWrapper: boolean) {
    const charts = withSubCharts(chart);
    for (const [name, body] of charts.flatMap(({ templates }) => templates).flatMap((one) => one.definitions)) {
      this.definitions.set(name, [...(this.definitions.get(name) ?? []), body]);
    }
    this.chartName = chart.name;
    this.root = this.keysOf({ ...chart, defaults: [] });
    for (const [name, value] of chart.defaults.flatMap((defaults) => Object.entries(defaults))) {
      if (!isWrapper || !this.hasSubChart(name)) addDefaults(this.root.child(name), value);
    }
    for (const dependency of charts.flatMap(({ dependencies }) => dependencies)) {
      stringsIn(treeAt(dependency).tags).forEach((tag) => this.root.read('tags', tag));
    }
  }

  /** Whether this key at the top holds a sub-chart's values. */
  public hasSubChart(name: string): boolean {
    return this.root.children.get(name)?.links.some(({ isChart }) => isChart) ?? false;
  }

  /** Whether a template may read a key, by its name or as part of a free-form map. */
  public reads(path: string[]): boolean {
    const step = (keys: Key[], name: string): Key[] =>
      keys.some(({ isFreeForm }) => isFreeForm) ? keys : keysBelow(keys, name);
    return path.reduce(step, withLinks([this.root])).some(({ isRead }) => isRead);
  }

  /** The keys that are read by templates in the given values, which a chart may run with `tpl`. */
  public readBy(values: Value): Key {
    return this.markReads(new Key(), templatesIn(values));
  }

  private keysOf(chart: Chart): Key {
    const root = new Key();
    root.isChart = true;
    root.read('global').isFreeForm = true;
    chart.defaults.forEach((defaults) => addDefaults(root, defaults));
    root.links.push(keysOfSchema(chart.schema));
    chart.dependencies.forEach((dependency) => addDependency(root, dependency));
    for (const subChart of chart.subCharts) {
      const keys = this.keysOf(subChart);
      const declared = chart.dependencies.filter((dependency) => textAt(dependency, 'name') === subChart.name);
      for (const name of declared.length ? declared.map(keyOfDependency) : [subChart.name]) {
        root.read(name).links.push(keys);
      }
      for (const { child, parent } of declared.flatMap(importsOf)) {
        const target = parent.reduce((key, name) => key.child(name), root);
        subChart.defaults.forEach((defaults) => addDefaults(target, treeAt(defaults, ...child)));
      }
    }
    return this.markReads(root, chart.templates);
  }

  private markReads(root: Key, templates: Template[]): Key {
    new TemplateReader(root, this.definitions).read(templates.map(({ body }) => body));
    return root;
  }
}

function withSubCharts(chart: Chart): Chart[] {
  return [chart, ...chart.subCharts.flatMap(withSubCharts)];
}

function addDefaults(key: Key, defaults: Value): void {
  key.isInDefaults = true;
  for (const [name, value] of Object.entries(treeAt(defaults))) addDefaults(key.child(name), value);
}

function keyOfDependency(dependency: Value): string {
  return textAt(dependency, 'alias') || textAt(dependency, 'name');
}

/** Marks what Helm itself reads for an entry of `dependencies`. */
function addDependency(root: Key, dependency: Value): void {
  const own = root.read(keyOfDependency(dependency));
  for (const condition of textAt(dependency, 'condition').split(',').filter(Boolean)) {
    root.read(...condition.trim().split('.'));
  }
  for (const { child } of importsOf(dependency)) own.read(...child).isFreeForm = true;
}

/** The keys of a sub-chart that Helm copies, and the keys of its parent that it copies them to. */
function importsOf(dependency: Value): { child: string[]; parent: string[] }[] {
  return listAt(dependency, 'import-values').map((imported) => {
    const pathOf = (field: string): string[] => textAt(imported, field).split('.').filter(Boolean);
    return typeof imported === 'string'
      ? { child: ['exports', ...imported.split('.')], parent: [] }
      : { child: pathOf('child'), parent: pathOf('parent') };
  });
}

function keysOfSchema(whole: Value | undefined): Key {
  const keys = new Map<Tree, Key>();

  function visit(schema: Value | undefined): Key {
    if (!isTree(schema)) return new Key();
    if (keys.has(schema)) return keys.get(schema)!;
    const key = new Key();
    keys.set(schema, key);
    for (const [name, inner] of Object.entries(treeAt(schema, 'properties'))) key.children.set(name, visit(inner));
    // `additionalProperties: true` is what every schema means anyway.
    for (const inner of [schema.additionalProperties, ...Object.values(treeAt(schema, 'patternProperties'))]) {
      if (Object.keys(treeAt(inner)).length) key.child(ANY).links.push(visit(inner));
    }
    key.links.push(...SAME_VALUE.flatMap((keyword) => schema[keyword] ?? []).map(visit));
    if (typeof schema.$ref === 'string') {
      const pointer = schema.$ref.startsWith('#') ? parsePointer(schema.$ref.slice(1)) : undefined;
      const target = pointer && valueAt(whole, pointer);
      if (target) key.links.push(visit(target));
      else key.isFreeForm = true;
    }
    return key;
  }
  return visit(whole);
}
