// The files that a Helm source names: `valueFiles` and `fileParameters`.
import { checkRefUses } from './refs';
import { checkWhitespace, leavesRepository, isOci, SHARED_RULES, SourceContext } from './shared';
import { checkVariables } from './variables';
import { itemsOf, Path, Tree, valueAt } from '../../values/value';
import { below, finding } from '../helpers';
import { Finding, Rule } from '../rule';
import { checkVersion, hasVersion, tooOld } from '../versions';

export const VALUE_FILE_RULES = {
  empty: { id: 'empty-value-file', level: 'error', summary: 'A value file has no name.' },
  scheme: {
    id: 'value-file-scheme',
    level: 'warning',
    summary: 'A value file is a URL with a scheme that Argo CD refuses by default.',
  },
} satisfies Record<string, Rule>;

const SCHEME = /^([A-Za-z][A-Za-z0-9+.-]*):/;
const LIKE_REF = /^\$[a-z][\w-]*\//;

interface NamedFile {
  readonly file: string;
  readonly path: Path;
  /** The `$ref` that the path starts with, or the empty string. */
  readonly ref: string;
}

export function checkValueFiles(helm: Tree, context: SourceContext): Finding[] {
  const { valueFiles, fileParameters } = helm;
  if (valueFiles === undefined && fileParameters === undefined) return [];
  const { subject, siblings } = context;
  const filesAt = (paths: Path[]): NamedFile[] =>
    paths.flatMap((path) => {
      const file = valueAt(helm, path);
      if (typeof file !== 'string') return [];
      return [
        { file, path, ref: file.startsWith('$') && (siblings || LIKE_REF.test(file)) ? file.split('/', 1)[0] : '' },
      ];
    });
  const values = filesAt(itemsOf(valueFiles).map((_, index) => ['valueFiles', index]));
  const parameters = filesAt(itemsOf(fileParameters).map((_, index) => ['fileParameters', index, 'path']));
  const isTooNew = ({ file }: NamedFile): boolean =>
    siblings !== undefined && LIKE_REF.test(file) && !hasVersion(subject, '2.13');
  const files = [...values, ...parameters.filter((parameter) => !isTooNew(parameter))];
  return [
    ...checkRefUses(
      files.filter(({ ref }) => ref !== ''),
      context,
    ),
    ...files.flatMap((named) => checkFile(named, context)),
    ...values.flatMap((named) => checkValueFile(named, context)),
    ...below(['valueFiles'], checkWhitespace(valueFiles, itemsOf(valueFiles).keys())),
    ...parameters
      .filter(isTooNew)
      .map(({ file, path }) => tooOld(subject, '2.13', path, file, 'keep the file with the chart')),
  ];
}

function checkValueFile({ file, path }: NamedFile, { subject }: SourceContext): Finding[] {
  if (file === '') return [finding(VALUE_FILE_RULES.empty, path, file, 'is empty', 'remove the item')];
  return /[*?]/.test(file) && !SCHEME.test(file)
    ? checkVersion(subject, '3.4', path, file, 'list each file and not a glob')
    : [];
}

function checkFile({ file, path, ref }: NamedFile, { subject, source }: SourceContext): Finding[] {
  const local = file.slice(ref.length);
  const findings = checkVariables(local, path, file, subject);
  const scheme = SCHEME.exec(local)?.[1];
  if (scheme) {
    if (/^https?$/i.test(scheme)) return findings;
    const fix = 'list it in helm.valuesFileSchemes in argocd-cm, and skip this rule';
    return [
      ...findings,
      finding(VALUE_FILE_RULES.scheme, path, file, 'has a scheme that Argo CD refuses by default', fix),
    ];
  }
  // A chart from a Helm repository is its own root. A variable may stand for several folders.
  const isChart = typeof source.chart === 'string' && typeof source.repoURL === 'string' && !isOci(source);
  const base = local.startsWith('/') || isChart ? '' : source.path;
  if (typeof base !== 'string' || local.includes('$') || !leavesRepository(base, local)) return findings;
  const [root, fix] =
    isChart && ref === ''
      ? ['chart', 'add a Git source with a ref, and write "$<ref>/<path>"']
      : ['repository', 'remove a "..", or start with "/" for the root'];
  return [...findings, finding(SHARED_RULES.outside, path, file, `leaves the ${root}`, fix)];
}
