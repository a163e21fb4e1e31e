// Where the source hydrator writes. Its dry source is checked as any source is.
import { posix } from 'node:path';
import { checkWhitespace, leavesRepository, SHARED_RULES } from './shared';
import { repositoryKey } from '../../argocd/git-url';
import { isTree, Manifest, Value, valueAt } from '../../values/value';
import { Catalog } from '../catalog';
import { below, finding } from '../helpers';
import { Finding, Rule, Subject } from '../rule';
import { hasVersion } from '../versions';

export const HYDRATOR_RULES = {
  target: {
    id: 'invalid-hydrator-target',
    level: 'error',
    summary: "The hydrator's branch is empty, or its path is the root of the repository.",
  },
  shared: {
    id: 'shared-hydrator-path',
    level: 'error',
    summary: 'Two applications that are hydrated together write to one path.',
  },
} satisfies Record<string, Rule>;

/** The first version that refuses the root and a shared path. */
const CHECKS_PATHS_SINCE = '3.2';

const SYNC_PATH = ['syncSource', 'path'];

export function checkHydrator(subject: Subject): Finding[] {
  const { spec } = subject.manifest;
  const hydrator = isTree(spec) ? spec.sourceHydrator : undefined;
  if (!isTree(hydrator)) return [];
  const path = valueAt(hydrator, SYNC_PATH);
  return below(
    ['spec', 'sourceHydrator'],
    [
      ...['syncSource', 'hydrateTo'].flatMap((field) => below([field], checkTarget(hydrator[field]))),
      ...(typeof path === 'string' ? [...checkPath(path, subject), ...checkSharedPath(path, subject)] : []),
    ],
  );
}

function checkTarget(target: Value | undefined): Finding[] {
  if (valueAt(target, ['targetBranch']) === '') {
    return [finding(HYDRATOR_RULES.target, ['targetBranch'], '', 'is empty', 'name a branch')];
  }
  return checkWhitespace(target, ['repoURL', 'targetBranch', 'path']);
}

function checkPath(path: string, subject: Subject): Finding[] {
  if (/^\.?\/?$/.test(posix.normalize(path))) {
    if (!hasVersion(subject, CHECKS_PATHS_SINCE)) return [];
    return [
      finding(
        HYDRATOR_RULES.target,
        SYNC_PATH,
        path,
        'is the root, which the hydrator may not overwrite',
        'name a folder',
      ),
    ];
  }
  if (!path.startsWith('/') && !leavesRepository('', path)) return [];
  return [
    finding(
      SHARED_RULES.outside,
      SYNC_PATH,
      path,
      'is outside the repository',
      'give a folder from the root, with no "/" before it',
    ),
  ];
}

function checkSharedPath(path: string, subject: Subject): Finding[] {
  const target = targetOf(subject.manifest);
  const first = target === undefined ? undefined : subject.catalog.derived(firstWriters).get(target);
  if (!first || first === subject.manifest || !hasVersion(subject, CHECKS_PATHS_SINCE)) return [];
  const other =
    typeof first.metadata.name === 'string' ? `the application "${first.metadata.name}"` : 'another application';
  return [
    finding(
      HYDRATOR_RULES.shared,
      SYNC_PATH,
      path,
      `is also where ${other} is hydrated to`,
      'give each its own folder or branch',
    ),
  ];
}

/** What Argo CD groups applications by, and the path that must be unique in a group. Nothing if a part is not known. */
function targetOf({ spec }: Manifest): string | undefined {
  const at = (...path: string[]): unknown => valueAt(spec, ['sourceHydrator', ...path]);
  const dryUrl = at('drySource', 'repoURL');
  if (typeof dryUrl !== 'string') return undefined;
  const parts = [
    repositoryKey(dryUrl),
    at('drySource', 'targetRevision'),
    at('syncSource', 'repoURL') ?? dryUrl,
    at(at('hydrateTo') === undefined ? 'syncSource' : 'hydrateTo', 'targetBranch'),
    at('syncSource', 'path'),
  ];
  return parts.every((part) => typeof part === 'string') ? JSON.stringify(parts) : undefined;
}

/** The first application that writes to each target. */
function firstWriters({ manifests }: Catalog): Map<string | undefined, Manifest> {
  return new Map(manifests.map((manifest) => [targetOf(manifest), manifest] as const).reverse());
}
