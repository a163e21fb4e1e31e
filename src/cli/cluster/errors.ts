/** Why a call failed. Only `unreachable` is likely to pass by itself. */
export type Failure = 'unreachable' | 'denied' | 'conflict' | 'not-found' | 'refused';

/** A kubectl call that failed. Its message holds no credential. */
export class ClusterError extends Error {
  public constructor(
    public readonly failure: Failure,
    message: string,
  ) {
    super(message);
  }
}

const FAILURES: [RegExp, Failure][] = [
  [/\((Forbidden|Unauthorized)\)|must be logged in|provide credentials|getting credentials|x509:/, 'denied'],
  [/\(Conflict\)/, 'conflict'],
  [/\(NotFound\)/, 'not-found'],
  [
    /\((Invalid|BadRequest)\)|is invalid|denied the request|doesn't have a resource type|invalid configuration|error loading config/,
    'refused',
  ],
];

/** The error for what kubectl wrote to its standard error. */
export function kubectlError(stderr: string): ClusterError {
  // Lines such as "E0102 15:04:05.000000" are kubectl's log, which repeats the error many times.
  const lines = stderr
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !/^[EWI]\d{4} /.test(line));
  const text = [...new Set(lines)].join(' ') || 'kubectl gave no answer';
  const failure = FAILURES.find(([pattern]) => pattern.test(text))?.[1] ?? 'unreachable';
  return new ClusterError(failure, text);
}
