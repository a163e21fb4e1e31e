// Turns what the `yaml` package has parsed into nodes, with kubectl's rules for scalars, keys, aliases and merges.
import { isUtf8 } from 'node:buffer';
import * as yaml from 'yaml';
import { Node, Note } from './node';
import { InvalidYaml, ReadError, tooDeep } from './read-error';
import { INCLUDE_RULES } from './rules';
import { keyText, resolvePlain, Scalar } from './scalars';
import { MAX_DEPTH } from '../values/value';

/** How much aliases may add to one input. Each value counts as `VALUE_SIZE`, plus its characters. */
export const ALIAS_ALLOWANCE = 32 * 1024 * 1024;
const VALUE_SIZE = 32;

const STANDARD_TAG = 'tag:yaml.org,2002:';
/** For each standard tag that is not text, what `typeof` may give for a value that has it. */
const TAGGED_TYPES: Record<string, string[]> = {
  int: ['bigint'],
  float: ['bigint', 'number'],
  bool: ['boolean'],
  null: ['object'],
};

/** The value of an anchor, with what an alias of it adds to the document's size and depth. */
interface Anchored {
  readonly node: Node;
  readonly size: number;
  readonly height: number;
}

/** Builds the nodes of one document. */
export class NodeBuilder {
  /** How much the document's aliases have added so far. */
  public aliased = 0;
  /** List items that were built before the rest of the document, by the token that stands in their place. */
  public readonly builtItems = new Map<yaml.CST.Token | undefined, Node>();
  /** While an anchor's value is being read, its entry is `undefined`. */
  private readonly anchors = new Map<string, Anchored | undefined>();
  private size = 0;
  private deepest = 0;

  /** `hasInvalidUtf8` is about the whole file, and `allowance` is how much aliases may still add. */
  constructor(
    private readonly lineOf: (offset: number) => number,
    private readonly hasInvalidUtf8: boolean,
    private readonly allowance: number,
  ) {}

  /** `depth` is the number of lists and maps around the source. */
  public read(source: yaml.ParsedNode | null, line: number, depth: number): Node {
    if (!source) return { line, value: null };
    if (yaml.isAlias(source)) return this.alias(source.source, line, depth);
    const { anchor } = source;
    if (!anchor) return this.content(source, line, depth);

    const { size, deepest } = this;
    this.anchors.set(anchor, undefined);
    this.deepest = depth;
    const node = this.content(source, line, depth);
    if (!this.anchors.get(anchor)) {
      this.anchors.set(anchor, { node, size: this.size - size, height: this.deepest - depth });
    }
    this.deepest = Math.max(deepest, this.deepest);
    return { ...node, hasAnchor: true };
  }

  private content(source: Exclude<yaml.ParsedNode, yaml.Alias>, line: number, depth: number): Node {
    this.size += VALUE_SIZE;
    const built = this.builtItems.get(source.srcToken);
    let node: Node;
    if (built) {
      node = built;
    } else if (yaml.isScalar(source)) {
      node = this.scalar(source, line);
    } else {
      this.checkDepth(depth + 1, line);
      node = yaml.isMap(source)
        ? { line: depth ? line : this.lineOf(source.range[0]), value: this.map(source.items, depth + 1) }
        : { line, value: source.items.map((item) => this.read(item, this.lineOf(item.range[0]), depth + 1)) };
    }
    if (!source.tag || source.tag === '!' || source.tag.startsWith(STANDARD_TAG)) return node;
    // The tag is not quoted, since it may be a password that starts with "!".
    const fix = 'quote a value that starts with "!", or run the tool that knows the tag';
    return withNotes(node, { rule: INCLUDE_RULES.surprise, problem: 'has a YAML tag, which kubectl drops', fix });
  }

  private alias(name: string, line: number, depth: number): Node {
    const found = this.anchors.get(name);
    if (!found && this.anchors.has(name)) {
      throw new ReadError(
        INCLUDE_RULES.limit,
        'an alias stands inside its own anchor, so it has no end',
        'remove it',
        line,
      );
    }
    if (!found) {
      const fix = 'define the anchor above it, or quote a value that starts with "*"';
      throw new InvalidYaml(INCLUDE_RULES.syntax, 'an alias has no anchor before it in this document', fix, line);
    }
    this.size += found.size;
    this.aliased += found.size;
    if (this.aliased > this.allowance) {
      const problem = 'aliases expand to more than the limit of a million values or 32 MB';
      throw new ReadError(INCLUDE_RULES.limit, problem, 'use fewer aliases inside of anchors', line);
    }
    this.checkDepth(depth + found.height, line);
    return { ...found.node, line };
  }

  private checkDepth(depth: number, line: number): void {
    if (depth > MAX_DEPTH) throw tooDeep(line);
    this.deepest = Math.max(this.deepest, depth);
  }

  private scalar(source: yaml.Scalar.Parsed, line: number): Node {
    const written = source.source;
    this.size += written.length;
    const value = resolve(source, line);
    if (typeof value === 'string' && this.hasInvalidUtf8 && value.includes('\ufffd')) {
      return {
        line,
        value,
        notes: [
          { rule: INCLUDE_RULES.unreadable, problem: 'has bytes that are not UTF-8', fix: 'save the file as UTF-8' },
        ],
      };
    }
    if (source.type === 'BLOCK_LITERAL' && typeof value === 'string') {
      return { line, value, textLine: this.lineOf(source.range[0]) + 1 };
    }
    if (typeof value === 'string' || value === null) return { line, value };
    if (typeof value === 'boolean') return { line, value, written };
    // JSON has no -0.
    const number = value === 0 ? 0 : Number(value);
    if (typeof value === 'bigint' ? String(number) === String(value) : Number.isFinite(number)) {
      return { line, value: number, written };
    }
    const problem =
      typeof value === 'bigint'
        ? 'is an integer past 2^53, whose last digits would change'
        : 'is a number that JSON does not have';
    return { line, value: written, written, notes: [{ rule: INCLUDE_RULES.inexact, problem, fix: 'quote it' }] };
  }

  private map(pairs: yaml.Pair<yaml.ParsedNode, yaml.ParsedNode | null>[], depth: number): Map<string, Node> {
    const map = new Map<string, Node>();
    const merged = new Set<string>();
    const set = (key: string, node: Node, cause: string, fix: string): void => {
      const lost = merged.delete(key) ? undefined : map.get(key);
      const problem = lost && lost.value !== node.value && `${cause} the value of line ${lost.line}`;
      map.set(key, problem ? withNotes(node, { rule: INCLUDE_RULES.repeatedKey, problem, fix }) : node);
    };

    for (const { key, value } of pairs) {
      const line = this.lineOf(key.range[0]);
      if (
        yaml.isScalar(key) &&
        key.source === '<<' &&
        (key.tag ? key.tag === `${STANDARD_TAG}merge` : key.type === 'PLAIN')
      ) {
        // Unlike the YAML standard, kubectl lets a merge replace the keys above it.
        for (const [name, node] of mergedFrom(this.read(value, line, depth - 1))) {
          set(name, node, 'is merged in with "<<", which for kubectl replaces', 'move the "<<" to the top of its map');
          merged.add(name);
        }
      } else {
        const { name, notes } = this.key(key, line, depth);
        const node = this.read(value, line, depth);
        set(name, notes ? withNotes(node, ...notes) : node, 'is set again, which replaces', 'keep one of the two');
      }
    }
    return map;
  }

  private key(source: yaml.ParsedNode, line: number, depth: number): { name: string; notes?: Note[] } {
    const { value, written, notes } = this.read(source, line, depth);
    if (typeof value === 'object') {
      const problem = `a key is ${value === null ? 'null' : 'a list or a map'}, which JSON cannot hold`;
      throw new InvalidYaml(
        INCLUDE_RULES.syntax,
        problem,
        value === null ? 'quote it' : 'quote text that starts with "{{" or "["',
        line,
      );
    }
    if (written === undefined) return { name: value as string, notes };
    const name = keyText(resolvePlain(written)!);
    if (name === written) return { name };
    const problem = `is what kubectl makes of the key ${written}`;
    return { name, notes: [{ rule: INCLUDE_RULES.surprise, problem, fix: 'quote the key to keep it as written' }] };
  }
}

function resolve({ source, tag, type }: yaml.Scalar.Parsed, line: number): Scalar {
  if (!tag) return type === 'PLAIN' ? resolvePlain(source) : source;
  const name = tag.startsWith(STANDARD_TAG) ? tag.slice(STANDARD_TAG.length) : '';
  if (name === 'binary') {
    const bytes = Buffer.from(source, 'base64');
    if (bytes.toString('base64') === source.replace(/\s/g, '') && isUtf8(bytes)) return bytes.toString();
  } else {
    if (!Object.hasOwn(TAGGED_TYPES, name)) return source;
    const value = resolvePlain(source);
    if (TAGGED_TYPES[name].includes(typeof value)) return value;
  }
  throw new ReadError(INCLUDE_RULES.syntax, `a value does not fit its tag !!${name}`, 'remove the tag', line);
}

/** The keys that a `<<` brings. Of several maps, the first wins. */
function mergedFrom({ value, line }: Node): Map<string, Node> {
  const maps = Array.isArray(value) ? value.map((item) => item.value).reverse() : [value];
  if (!maps.every((map) => map instanceof Map)) {
    throw new InvalidYaml(
      INCLUDE_RULES.syntax,
      'a "<<" merges something that is no map',
      'give it an alias of a map, or a list of those',
      line,
    );
  }
  return new Map(maps.flatMap((map) => [...map]));
}

function withNotes(node: Node, ...notes: Note[]): Node {
  return { ...node, notes: [...(node.notes ?? []), ...notes] };
}
