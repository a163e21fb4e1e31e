import { Finding, INCLUDE_RULES, Rule } from '../core/definition';
import { MAX_DEPTH } from '../manifest/value';

/** Takes a finding that belongs to no construct, and its place as `file` or `file:line`. */
export type Tell = (finding: Finding, location?: string) => void;

/** Ends the reading of a file or of one document. */
export class Refusal extends Error {
  public readonly finding: Finding;

  constructor(rule: Rule, problem: string, fix: string, public readonly line?: number) {
    super(problem);
    this.finding = { rule, path: [], problem, fix };
  }
}

export function tooDeep(line: number): Refusal {
  return new Refusal(INCLUDE_RULES.limit, `the document is nested more than ${MAX_DEPTH} levels deep`, 'flatten it', line);
}

/** Runs one step of reading `file`, and tells of its refusal. */
export function attempt<T>(file: string, tell: Tell, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(error.finding, error.line === undefined ? file : `${file}:${error.line}`);
    return undefined;
  }
}
