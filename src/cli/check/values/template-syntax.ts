// Parses the actions of a Go template. It refuses nothing, since Helm has already judged the chart's templates.
import { isComment, lexGoTemplate } from '../../../argocd/application-set/go-template';

/** `fields` are those of `.a.b`, `$name.a.b` or `(pipeline).a.b`. The dot is the variable of the empty name. */
export type Operand =
  | { readonly kind: 'constant'; readonly text: string }
  | { readonly kind: 'function'; readonly name: string }
  | { readonly kind: 'variable'; readonly name: string; readonly fields: string[] }
  | { readonly kind: 'group'; readonly pipeline: Pipeline; readonly fields: string[] };

export interface Pipeline {
  /** The variables before `:=` or `=`. */
  readonly variables: string[];
  readonly declares: boolean;
  readonly commands: Operand[][];
}

export interface Statement {
  readonly kind: 'action' | 'if' | 'with' | 'range';
  readonly pipeline: Pipeline;
  readonly body: Statement[];
  readonly otherwise: Statement[];
}

export interface Template {
  readonly body: Statement[];
  readonly definitions: [name: string, body: Statement[]][];
}

export function parseTemplate(text: string): Template {
  const template: Template = { body: [], definitions: [] };
  /** For each open block, the list that is being filled and the one that an `else` starts. */
  const open: { list: Statement[]; otherwise: Statement[] }[] = [{ list: template.body, otherwise: [] }];

  for (const part of lexGoTemplate(text)) {
    if (part.kind !== 'action' || isComment(part)) continue;
    const tokens = new Tokens(part.tokens);
    const isElse = tokens.take('else');
    if (isElse) open.at(-1)!.list = open.at(-1)!.otherwise;
    const keyword = tokens.take('if', 'with', 'range', 'define', 'block', 'end');
    const pipeline = tokens.pipeline();
    const { list } = open.at(-1)!;

    if (keyword === 'end') {
      if (open.length > 1) open.pop();
    } else if (keyword === 'define' || keyword === 'block') {
      const [operands = []] = pipeline.commands;
      const body: Statement[] = [];
      if (operands[0]?.kind === 'constant') template.definitions.push([operands[0].text, body]);
      if (keyword === 'block') {
        operands.unshift({ kind: 'function', name: 'template' });
        list.push({ kind: 'action', pipeline, body: [], otherwise: [] });
      }
      open.push({ list: body, otherwise: [] });
    } else {
      const statement: Statement = { kind: keyword ?? 'action', pipeline, body: [], otherwise: [] };
      list.push(statement);
      // One `end` closes an `if` together with its `else if`.
      if (keyword && isElse) open.pop();
      if (keyword) open.push({ list: statement.body, otherwise: statement.otherwise });
    }
  }
  return template;
}

class Tokens {
  private position = 0;

  constructor(private readonly tokens: string[]) {}

  /** Moves past the next word if it is one of these, and gives it. */
  public take<T extends string>(...words: T[]): T | undefined {
    const word = words.find((one) => one === this.peek());
    if (word) this.position++;
    return word;
  }

  /** Reads up to the end of the action, or past a closing parenthesis. */
  public pipeline(): Pipeline {
    const start = this.position;
    let variables: string[] = [];
    while (this.peek()?.startsWith('$')) {
      variables.push(this.tokens[this.position++]);
      this.take(',');
    }
    const declares = this.take(':') !== undefined;
    if (!this.take('=')) [variables, this.position] = [[], start];

    const commands: Operand[][] = [[]];
    while (this.peek() !== undefined && !this.take(')')) {
      if (this.take('|')) commands.push([]);
      else commands.at(-1)!.push(this.operand());
    }
    return { variables, declares, commands: commands.filter((operands) => operands.length > 0) };
  }

  private operand(): Operand {
    const token = this.tokens[this.position++];
    if (token === '(') {
      const pipeline = this.pipeline();
      const chain = /^\.\D/.test(this.tokens[this.position] ?? '') ? this.tokens[this.position++] : '';
      return { kind: 'group', pipeline, fields: chain.split('.').slice(1) };
    }
    if (/^\$|^\.(?!\d)/.test(token)) {
      const [name, ...fields] = token.split('.');
      return { kind: 'variable', name, fields: fields.filter(Boolean) };
    }
    if (/^["`]/.test(token)) return { kind: 'constant', text: token.slice(1, -1) };
    return /^\p{L}/u.test(token) ? { kind: 'function', name: token } : { kind: 'constant', text: token };
  }

  private peek(): string | undefined {
    while (this.tokens[this.position]?.trim() === '') this.position++;
    return this.tokens[this.position];
  }
}
