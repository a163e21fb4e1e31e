// Finds the values that templates may read. It follows every branch, variable and `include` without running anything.
// A value that goes where it cannot follow, such as into `toYaml`, is marked as free-form.
import { ANY, Key, Name } from './key';
import { Operand, Pipeline, Statement } from './template-syntax';

/** Several times what the largest public charts take. */
const MAX_STEPS = 3_000_000;

/** What a function gives, or the dot at the top of a template. Its field `Values` is taken to be the chart's. */
const OTHER = Symbol('other');

/** What `dict` or `list` gives. */
type Dict = Map<Name, Possible>;

/** All that an expression may be: values of the chart, constants, dicts, or something else. */
type Possible = (Key | string | Dict | typeof OTHER)[];

/** The dot is the variable of the empty name. */
type Scope = Map<string, { value: Possible }>;

/** The bodies of `define`, by name. Two versions of one library may both have a name. */
export type Definitions = Map<string, Statement[][]>;

/** Functions that look at a map but not at its keys. */
const TESTS = /^(not|eq|ne|empty|kindIs|kindOf|typeIs|typeIsLike|typeOf)$/;
/** Functions that give one of their arguments, or a copy. */
const CHOICES = /^(and|or|default|coalesce|ternary|required|deepCopy|mustDeepCopy)$/;
const MERGES = /^(merge|mustMerge)(Overwrite)?$/;

export class TemplateReader {
  private readonly ids = new Map<Possible[number], number>();
  /** Equal dicts are one object, so that an `include` with equal arguments is followed once. */
  private readonly dicts = new Map<string, Dict>();
  private readonly followed = new Set<string>();
  private readonly active = new Set<string>();
  private readonly used = new Set<Dict>();
  /** The constants so far, each up to its first dot. */
  private readonly words = new Set<string>();
  /** What is looked up at the top of the values by a name that a function has computed. */
  private readonly computed = new Key();
  /** What templates keep on their dot, as with `set . "mode" "ha"`. */
  private readonly fieldsOfOther = new Map<Name, Possible>();
  private steps = 0;

  /** What is read is marked in `values`. */
  constructor(
    private readonly values: Key,
    private readonly definitions: Definitions,
  ) {}

  /** Throws if the templates take too long to follow. */
  public read(bodies: Statement[][]): void {
    bodies.forEach((body) => this.template(body, [OTHER]));
    if (!this.computed.isRead) return;
    // Such a name is cut from a path like "auth.password". If it could be any, no misplaced block would be found.
    this.words.forEach((word) => this.values.child(word).links.push(this.computed));
  }

  private template(body: Statement[], dot: Possible): void {
    this.block(body, new Map(['', '$'].map((name) => [name, { value: dot }])));
  }

  private block(statements: Statement[], scope: Scope): void {
    for (const { kind, pipeline, body, otherwise } of statements) {
      if (kind === 'action') {
        const value = this.pipeline(pipeline, scope);
        if (pipeline.variables.length === 0) this.useWhole(value);
        continue;
      }
      const inner = new Map(scope);
      const value = this.pipeline(pipeline, inner);
      this.block(otherwise, new Map(inner));
      const dot = kind === 'range' ? this.field(value, ANY) : value;
      if (kind === 'range') {
        pipeline.variables.forEach((name, at, all) => inner.set(name, { value: at < all.length - 1 ? [OTHER] : dot }));
      }
      this.block(body, kind === 'if' ? inner : inner.set('', { value: dot }));
    }
  }

  private pipeline({ variables, declares, commands }: Pipeline, scope: Scope): Possible {
    let piped: Possible[] = [];
    for (const command of commands) piped = [this.distinct(this.command(command, piped, scope))];
    const [value = []] = piped;
    for (const name of variables) {
      if (declares) scope.set(name, { value });
      else this.assign(scope, name, value);
    }
    return value;
  }

  /** The variable may still hold its old value, since the assignment may stand in a branch. */
  private assign(scope: Scope, name: string, value: Possible): void {
    const variable = scope.get(name);
    if (variable) variable.value = this.distinct([...variable.value, ...value]);
  }

  private command([first, ...rest]: Operand[], piped: Possible[], scope: Scope): Possible {
    const args = [...rest.map((operand) => this.operand(operand, scope)), ...piped];
    if (first.kind !== 'function') return args.length ? this.call('', args) : this.operand(first, scope);
    if (/^(include|template)$/.test(first.name)) return this.include(rest[0], args[0] ?? [], args[1] ?? []);

    // A merge also changes its first argument.
    const [target] = rest;
    if (MERGES.test(first.name) && target?.kind === 'variable') {
      if (target.fields.length === 0) this.assign(scope, target.name, args.flat());
      if (target.fields.length || args[0].some((one) => one instanceof Key)) this.useWhole(args.slice(1).flat());
    }
    return this.call(first.name, args);
  }

  private operand(operand: Operand, scope: Scope): Possible {
    if (operand.kind === 'constant') {
      this.words.add(operand.text.split('.')[0]);
      return [operand.text];
    }
    if (operand.kind === 'function') return this.call(operand.name, []);
    const start: Possible =
      operand.kind === 'group' ? this.pipeline(operand.pipeline, scope) : (scope.get(operand.name)?.value ?? [OTHER]);
    return operand.fields.reduce((value, name) => this.field(value, name), start);
  }

  private call(name: string, args: Possible[]): Possible {
    if (TESTS.test(name)) return [OTHER];
    if (CHOICES.test(name) || MERGES.test(name)) return args.flat();
    const [first = [], ...rest] = args;
    switch (name) {
      case 'index':
      case 'get':
        return this.lookUp(first, rest);
      case 'hasKey':
        this.lookUp(first, rest);
        return [OTHER];
      case 'dig':
        return [...this.lookUp(args.at(-1) ?? [], args.slice(0, -2)), ...(args.at(-2) ?? [])];
      case 'pluck':
        return this.dict([[ANY, this.lookUp(rest.flat(), [first])]]);
      case 'pick':
        return this.dict(rest.flatMap(namesIn).map((key) => [key, this.field(first, key)]));
      case 'first':
      case 'last':
        return this.field(first, ANY);
      case 'omit':
      case 'unset':
        return first;
      case 'set':
        this.useWhole(rest.flat());
        if (first.includes(OTHER)) this.setOnOther(rest[0] ?? [], rest[1] ?? []);
        return first;
      case 'list':
      case 'tuple':
        return this.dict(args.map((item, at) => [String(at), item]));
      case 'dict':
        return this.dict(
          args.flatMap((keys, at) =>
            at % 2 ? [] : namesIn(keys).map((key): [Name, Possible] => [key, args[at + 1] ?? []]),
          ),
        );
      default:
        this.useWhole(args.flat());
        // A name that is computed from a value may be any.
        return [OTHER, ...args.flat().filter((one) => one instanceof Key)];
    }
  }

  private setOnOther(names: Possible, value: Possible): void {
    for (const name of namesIn(names)) {
      this.fieldsOfOther.set(name, this.distinct([...(this.fieldsOfOther.get(name) ?? []), ...value]));
    }
  }

  private include(written: Operand | undefined, names: Possible, dot: Possible): Possible {
    for (const name of namesIn(names).flatMap((one) => (one === ANY ? this.namesLike(written) : one))) {
      const bodies = this.definitions.get(name);
      const call = JSON.stringify([name, this.idsOf(dot)]);
      if (this.followed.has(call)) continue;
      // The name is that of a file, or the definition calls itself on a part of its argument.
      if (!bodies || this.active.has(name)) {
        this.useWhole(dot);
        continue;
      }
      this.followed.add(call);
      this.active.add(name);
      bodies.forEach((body) => this.template(body, dot));
      this.active.delete(name);
    }
    return [OTHER];
  }

  /** The definitions that a computed name such as `(printf "%s.labels" $chart)` may stand for, and a file. */
  private namesLike(written: Operand | undefined): string[] {
    const [operands = []] = written?.kind === 'group' ? written.pipeline.commands : [];
    const parts = operands.flatMap((operand) => (operand.kind === 'constant' ? operand.text.split(/%\w/) : []));
    return ['', ...[...this.definitions.keys()].filter((name) => parts.every((part) => name.includes(part)))];
  }

  private lookUp(start: Possible, path: Possible[]): Possible {
    const step = (one: Possible[number], name: Possible[number]): Possible =>
      one === this.values && name === OTHER ? [this.computed.read()] : this.field([one], namesIn([name])[0]);
    return path.reduce(
      (value, names) => this.distinct(value.flatMap((one) => names.flatMap((name) => step(one, name)))),
      start,
    );
  }

  private field(value: Possible, name: Name): Possible {
    return this.distinct(
      value.flatMap((one): Possible => {
        if (one instanceof Key) return [one.read(name)];
        if (one instanceof Map && name === ANY) return one.size ? [...one.values()].flat() : [OTHER];
        if (one instanceof Map && one.has(name)) return [...one.get(name)!, ...(one.get(ANY) ?? [])];
        if (name === 'Values') return [this.values];
        if (name === 'Subcharts') return this.subCharts();
        return (one instanceof Map ? one.get(ANY) : name !== ANY && this.fieldsOfOther.get(name)) || [OTHER];
      }),
    );
  }

  private subCharts(): Possible {
    const charts = [...this.values.children].filter(([, { links }]) => links.some(({ isChart }) => isChart));
    return this.dict(charts.map(([name, key]) => [name, this.dict([['Values', [key]]])]));
  }

  private useWhole(value: Possible): void {
    for (const one of value) {
      if (one instanceof Key) one.isFreeForm = true;
      if (!(one instanceof Map) || this.used.has(one)) continue;
      this.used.add(one);
      // A dict with the chart's `Values` is the dot of a `tpl`, whose text is read by itself.
      one.forEach((field, name) => this.useWhole(field.filter((item) => name !== 'Values' || item !== this.values)));
    }
  }

  private dict(entries: [Name, Possible][]): Possible {
    const dict: Dict = new Map();
    for (const [name, value] of entries) dict.set(name, [...(dict.get(name) ?? []), ...value]);
    const content = JSON.stringify([...dict].map(([name, value]) => [name, this.idsOf(value)]));
    if (!this.dicts.has(content)) this.dicts.set(content, dict);
    return [this.dicts.get(content)!];
  }

  private idsOf(value: Possible): number[] {
    for (const one of value) if (!this.ids.has(one)) this.ids.set(one, this.ids.size);
    return value.map((one) => this.ids.get(one)!);
  }

  private distinct(value: Possible): Possible {
    this.steps += 1 + value.length;
    if (this.steps > MAX_STEPS) throw new Error('its templates take too long to follow');
    return [...new Set(value)];
  }
}

/** The names that an expression may give. */
function namesIn(value: Possible): Name[] {
  return value.length ? [...new Set(value.map((one): Name => (typeof one === 'string' ? one : ANY)))] : [ANY];
}
