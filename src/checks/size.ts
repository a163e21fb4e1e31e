// Objects that are too large to store.
import { finding } from './helpers';
import { Finding, Rule, Subject } from './rule';
import { sizeOf } from '../values/size';
import { isTree } from '../values/value';

export const SIZE_RULES = {
  tooLarge: {
    id: 'object-too-large',
    level: 'warning',
    summary:
      'An object is larger than Kubernetes stores by default, or will be once Argo CD has copied its sources into the status.',
  },
} satisfies Record<string, Rule>;

const KIB = 1024;
/** The default of etcd's --max-request-bytes. */
const MAX_OBJECT_BYTES = 1536 * KIB;
const MAX_SECRET_BYTES = 1024 * KIB;

/** Besides its history, the status has the sources as they were compared, as a sync was asked for, and as it ended. */
const COPIES_IN_STATUS = 3;
const DEFAULT_HISTORY_LIMIT = 10;

const MOVE_TO_GIT = 'move the bulk to Git, such as Helm values to a file in valueFiles';

export function checkSize({ manifest }: Subject): Finding[] {
  const { kind, spec, stringData } = manifest;
  const rule = SIZE_RULES.tooLarge;
  const [field, limit] = kind === 'Secret' ? ['stringData', MAX_SECRET_BYTES] : ['spec', MAX_OBJECT_BYTES];
  const size = sizeOf(kind === 'Secret' ? stringData : spec);
  if (size > limit) {
    const problem = `holds ${Math.ceil(size / KIB)} KiB, and Kubernetes by default refuses more than ${limit / KIB} KiB`;
    return [finding(rule, [field], undefined, problem, kind === 'Secret' ? 'shorten it' : MOVE_TO_GIT)];
  }
  if (kind !== 'Application' || !isTree(spec)) return [];

  const { revisionHistoryLimit: history = DEFAULT_HISTORY_LIMIT } = spec;
  const copies =
    COPIES_IN_STATUS + (typeof history === 'number' ? Math.min(Math.max(history, 0), DEFAULT_HISTORY_LIMIT) : 0);
  if (size + copies * size <= limit) return [];
  const sources = spec.sources === undefined ? 'source' : 'sources';
  const sourceSize = sizeOf(spec[sources]);
  if (size + copies * sourceSize <= limit) return [];
  const problem =
    `holds ${Math.ceil(sourceSize / KIB)} KiB, and syncs stop once the status has up to ${copies} copies of it, ` +
    `since Kubernetes by default refuses more than ${limit / KIB} KiB`;
  const lessHistoryHelps = size + COPIES_IN_STATUS * sourceSize <= limit;
  return [
    finding(
      rule,
      ['spec', sources],
      undefined,
      problem,
      lessHistoryHelps ? `lower revisionHistoryLimit, or ${MOVE_TO_GIT}` : MOVE_TO_GIT,
    ),
  ];
}
