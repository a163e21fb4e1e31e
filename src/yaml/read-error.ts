import { INCLUDE_RULES } from './rules';
import { Finding, Rule } from '../findings/finding';
import { MAX_DEPTH } from '../values/value';

/** Ends the reading of a file or of one document. Users of the loader and of `parseYaml` get it as a finding. */
export class ReadError extends Error {
  constructor(
    public readonly rule: Rule,
    public readonly problem: string,
    public readonly fix: string,
    public readonly line?: number,
  ) {
    super(problem);
  }

  public toFinding(file: string): Finding {
    const { rule, problem, fix, line } = this;
    return { rule, path: [], problem, fix, location: line === undefined ? file : `${file}:${line}` };
  }
}

/** A mistake that kubectl and Helm are sure to refuse too. They may accept the text behind any other `ReadError`. */
export class InvalidYaml extends ReadError {}

export function tooDeep(line: number): ReadError {
  return new ReadError(
    INCLUDE_RULES.limit,
    `the document is nested more than ${MAX_DEPTH} levels deep`,
    'flatten it',
    line,
  );
}

/** The result of one step of reading, or the error that ended it. */
export function attempt<T>(step: () => T): T | ReadError {
  try {
    return step();
  } catch (error) {
    if (error instanceof ReadError) return error;
    throw error;
  }
}
