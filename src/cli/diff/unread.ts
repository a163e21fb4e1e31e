// What a diff does about files and folders that cannot be read.
import { ObjectChange } from './report';
import { Input, Unread } from '../input/declared';
import { textAt } from '../render/data';

export interface WithoutUnread {
  readonly inputs: Input[];
  /** One for each such part that the change has touched. */
  readonly changes: ObjectChange[];
  /** One for each of the others. */
  readonly notes: string[];
}

/** The old objects of a part that can no longer be read are left out, since they would look removed. */
export function setUnreadAside([before, after]: Input[]): WithoutUnread {
  const [old, current] = [before, after].map(({ unread = [] }) => new Map(unread.map((part) => [part.origin, part])));
  const nameOf = ({ manifest }: Input['objects'][number]): string =>
    `${textAt(manifest, 'kind')} ${textAt(manifest, 'metadata', 'name')}`;
  const remaining = new Set(after.objects.map(nameOf));
  const lost = new Set(
    before.objects.filter((one) => current.has('.') || (current.has(one.origin) && !remaining.has(nameOf(one)))),
  );
  const lostOrigins = new Set([...lost].map(({ origin }) => origin));
  const isUntouched = ({ origin, content }: Unread): boolean =>
    content !== undefined && old.get(origin)?.content === current.get(origin)?.content;

  const parts = [...new Map([...old, ...current]).values()];
  const changes = parts
    .filter((part) => !isUntouched(part))
    .map(({ kind, origin, problem: { status, reason } }): ObjectChange => ({
      kind,
      name: origin,
      change: 'unknown',
      problem: current.has(origin)
        ? { status: lostOrigins.has(origin) ? 'failed' : status, reason }
        : { status: 'not-rendered', reason: `before the change: ${reason}` },
      diff: '',
      hiddenFields: [],
      resources: [],
    }));
  return {
    inputs: [{ ...before, objects: before.objects.filter((object) => !lost.has(object)) }, after],
    changes,
    notes: parts
      .filter(isUntouched)
      .map(({ origin, problem }) => `${origin} is unchanged, and is skipped: ${problem.reason}`),
  };
}
