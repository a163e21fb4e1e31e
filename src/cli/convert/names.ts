// Construct ids and variable names, valid and distinct whatever the objects are called.
import { Code, Variable } from './model';

/** Makes names unique by adding a number. */
export class UniqueNames {
  private readonly taken = new Set<string>();
  private readonly counts = new Map<string, number>();

  constructor(private readonly separator: string) {}

  public has(name: string): boolean {
    return this.taken.has(name);
  }

  /** The wanted name, or that name with a number if it is taken. */
  public take(wanted: string): string {
    let name = wanted;
    while (this.taken.has(name)) {
      this.counts.set(wanted, (this.counts.get(wanted) ?? 1) + 1);
      name = `${wanted}${this.separator}${this.counts.get(wanted)}`;
    }
    this.taken.add(name);
    return name;
  }
}

/** The variables of one program. */
export class Variables {
  private readonly names = new UniqueNames('');
  private readonly byValue = new Map<string, Variable>();

  /** A new name such as `webApp`. */
  public name(text: string, suffix: string): string {
    return this.names.take(identifier(text, suffix));
  }

  /** The first of these names that is not taken, or else the last with a number. */
  public firstFree(names: string[]): string {
    return this.names.take(names.find((name) => !this.names.has(name)) ?? names.at(-1)!);
  }

  /** The variable for a source. Applications that have the same source share one. */
  public forSource(ref: string, value: Code): Variable {
    const key = JSON.stringify(value);
    if (!this.byValue.has(key)) this.byValue.set(key, { kind: 'variable', name: this.name(ref, 'source'), value });
    return this.byValue.get(key)!;
  }
}

/** In camel case. With its suffix it is no keyword in any of the languages. */
export function identifier(text: string, suffix: string): string {
  const words = wordsOf(text);
  if (words.at(-1) !== suffix) words.push(suffix);
  if (words.length === 1 || /^\d/.test(words[0])) words.unshift('the');
  return words.map((word, index) => (index ? capitalise(word) : word)).join('');
}

/** `APPS_REPO` for `appsRepo`. */
export function constantCase(name: string): string {
  return name.replace(/[A-Z]/g, '_$&').toUpperCase();
}

/** The runs of ASCII letters and digits, in lower case. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[a-z\d]+/g) ?? [];
}

export function capitalise(name: string): string {
  return name[0].toUpperCase() + name.slice(1);
}
