/** Argo CD may well render this, but it cannot be done here. Any other error means that something is wrong. */
export class NotRendered extends Error {}

/** A repository lacks the folder or the revision that a source names, so Argo CD renders nothing either. */
export class MissingSource extends Error {}

/** Why an object has no result. */
export interface Problem {
  readonly status: 'failed' | 'not-rendered';
  readonly reason: string;
}

export function problemOf(error: unknown): Problem {
  return { status: error instanceof NotRendered ? 'not-rendered' : 'failed', reason: (error as Error).message };
}
