// Sources with a `ref`, whose files other sources name as `$ref/path`.
import { isOci, Siblings, SourceContext } from './shared';
import { repositoryKey } from '../../argocd/git-url';
import { isTree, Opaque, Path, Tree, Value } from '../../values/value';
import { checkEachTree, finding, repeatsIn } from '../helpers';
import { Finding, Rule, Subject } from '../rule';
import { closest, didYouMean } from '../suggest';
import { hasVersion, tooOld } from '../versions';

export const REF_RULES = {
  invalid: {
    id: 'invalid-ref',
    level: 'error',
    summary: 'A `ref` has other characters than letters, digits, `_` and `-`, or two sources have the same.',
  },
  unknown: {
    id: 'unknown-ref',
    level: 'error',
    summary: 'In `sources`, a file starts with a `$name` that is no `ref`.',
  },
  notGit: { id: 'ref-not-git', level: 'error', summary: 'A file comes from the `ref` of a chart or an OCI artifact.' },
  revisions: {
    id: 'ref-revision-conflict',
    level: 'warning',
    summary:
      'A source takes files from two revisions of one repository, and Argo CD reads them all from the first, or fails.',
  },
  ownRevision: {
    id: 'ref-other-revision',
    level: 'warning',
    summary:
      'A source takes files from its own repository at another revision, which works only while both are one commit.',
  },
  single: {
    id: 'ref-without-sources',
    level: 'warning',
    summary: 'A file starts with `$name/` in a single `source`, which has no refs.',
  },
} satisfies Record<string, Rule>;

/** A file of a Helm source that starts with what should be a ref. */
export interface RefUse {
  /** The ref's name, with its leading `$`. */
  readonly ref: string;
  readonly file: string;
  readonly path: Path;
}

export function siblingsOf(sources: Value[], subject: Subject): Siblings {
  const lenders = sources.filter(isTree).filter(({ ref }) => typeof ref === 'string');
  return {
    byRef: new Map(lenders.map((source) => [`$${source.ref}`, source])),
    mayHaveMore: sources.some((source) => source instanceof Opaque || (isTree(source) && source.ref instanceof Opaque)),
    // From 2.12 to 3.4, a list of one source declares no ref.
    refsWork: sources.length > 1 || hasVersion(subject, '3.5') || !hasVersion(subject, '2.12'),
  };
}

/** The paths of the findings start at `sources`. */
export function checkRefNames(sources: Value[]): Finding[] {
  const malformed = checkEachTree(sources, ({ ref }, index) => {
    if (typeof ref !== 'string' || /^[\w-]+$/.test(ref)) return [];
    const fix = 'give a name such as "values", without the "$"';
    return [finding(REF_RULES.invalid, [index, 'ref'], ref, 'may have only letters, digits, "_" and "-"', fix)];
  });
  const repeated = repeatsIn(sources, 'ref').map(([ref, index]) =>
    finding(REF_RULES.invalid, [index, 'ref'], ref, "is another source's too", 'give each its own ref'),
  );
  return [...malformed, ...repeated];
}

/** Checks the files that a source takes from the others. */
export function checkRefUses(uses: RefUse[], { subject, source, siblings }: SourceContext): Finding[] {
  if (!siblings) {
    const fix = 'use sources, and give that ref to the one that has the file';
    return uses.map(({ file, path }) =>
      finding(REF_RULES.single, path, file, 'starts with a ref, which a single source reads as nothing', fix),
    );
  }
  const revisionByRepository = new Map<string, string>();
  return uses.flatMap((use) => {
    const { file, path } = use;
    const lender = siblings.byRef.get(use.ref);
    if (!lender) return siblings.mayHaveMore ? [] : [unknownRef(use, siblings)];
    if (!siblings.refsWork) {
      return [
        tooOld(
          subject,
          '3.5',
          path,
          file,
          'a lone source cannot refer to itself, so start the file with "/" for the root',
        ),
      ];
    }
    if (typeof lender.chart === 'string' || isOci(lender)) {
      const problem = 'comes from a chart or an OCI artifact, but a ref must be in Git';
      return [finding(REF_RULES.notGit, path, file, problem, 'keep the file in a Git repository')];
    }

    const { repoURL, targetRevision = '' } = lender;
    if (typeof repoURL !== 'string' || typeof targetRevision !== 'string') return [];
    const repository = repositoryKey(repoURL);
    const earlier = revisionByRepository.get(repository);
    if (earlier === targetRevision) return [];
    if (earlier !== undefined) {
      const problem =
        'needs another revision of a repository than an earlier file does, so Argo CD reads it from that one, or fails';
      return [finding(REF_RULES.revisions, path, file, problem, 'give both refs the same targetRevision')];
    }
    revisionByRepository.set(repository, targetRevision);
    return checkOwnRepository(use, source, repository, targetRevision);
  });
}

function unknownRef({ ref, file, path }: RefUse, { byRef }: Siblings): Finding {
  const fix = /^\$(\{|ARGOCD_)/.test(ref)
    ? 'start it with "./" to use a variable'
    : didYouMean(closest(ref, byRef.keys()), 'give that ref to the source that has the file');
  const refs = [...byRef.keys()].slice(0, 10).join(', ') || 'there is none';
  return finding(REF_RULES.unknown, path, file, `starts with no source's ref (${refs})`, fix);
}

function checkOwnRepository(
  { file, path }: RefUse,
  { repoURL, targetRevision = '' }: Tree,
  repository: string,
  revision: string,
): Finding[] {
  if (typeof repoURL !== 'string' || typeof targetRevision !== 'string') return [];
  if ((targetRevision || 'HEAD') === (revision || 'HEAD') || repositoryKey(repoURL) !== repository) return [];
  const problem = "comes from another revision of this source's repository, which fails once the commits differ";
  return [finding(REF_RULES.ownRevision, path, file, problem, 'give both the same targetRevision')];
}
