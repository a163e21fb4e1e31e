// Where a source is: its repository, its revision, and its path or chart.
import { checkWhitespace, leavesRepository, isOci, SHARED_RULES, SourceContext } from './shared';
import { Tree, Value } from '../../values/value';
import { Catalog } from '../catalog';
import { finding, findingIf, Mistake } from '../helpers';
import { Finding, Rule } from '../rule';
import { hasVersion, tooOld } from '../versions';

export const LOCATION_RULES = {
  noRepo: { id: 'empty-repo-url', level: 'error', summary: "A source's repository URL is empty." },
  url: {
    id: 'doubtful-repo-url',
    level: 'warning',
    summary: 'A repository URL does not suit its source: a Git URL with a `chart`, or no scheme without one.',
  },
  noPath: {
    id: 'no-path-or-chart',
    level: 'error',
    summary: 'A source has neither `path` nor `chart`, nor, in `sources`, a `ref`.',
  },
  both: {
    id: 'chart-and-path',
    level: 'warning',
    summary: 'A source has both `chart` and `path`, so the path is ignored.',
  },
  noRevision: {
    id: 'missing-revision',
    level: 'error',
    summary: 'A chart or an OCI artifact has no `targetRevision`.',
  },
  chartVersion: {
    id: 'invalid-chart-version',
    level: 'error',
    summary: "A chart's `targetRevision` is neither a version nor a range, such as `HEAD`.",
  },
  ociChart: {
    id: 'oci-url-with-chart',
    level: 'warning',
    summary: 'An `oci://` URL does not end in its `chart`, which Argo CD does not append.',
  },
  tagPrefix: {
    id: 'ignored-tag-prefix',
    level: 'warning',
    summary: '`tagPrefix` is set for a chart, an OCI artifact, or a revision that is no version or range.',
  },
} satisfies Record<string, Rule>;

/** How every semantic version and every range starts. */
const VERSION_OR_RANGE = /^[\s<>=!~^]*v?[\dxX*]/;
const GIT_URL = /^(ssh|git):\/\/|^[^/:]+@|\.git\/?$/;
const SCP_URL = /^[^/:]+:(?!\d+(\/|$))|^[^/:]+@[^/:]+:/;
const ADDRESS_AND_PORT = /^\d+\.\d+\.\d+\.\d+:\d/;

export function checkLocation(context: SourceContext): Finding[] {
  const { source } = context;
  return [
    ...checkUrl(context),
    ...checkPath(context),
    ...checkRevision(source),
    ...checkWhitespace(source, ['repoURL', 'targetRevision', 'path', 'chart']),
  ];
}

function checkUrl({ source, subject }: SourceContext): Finding[] {
  const { repoURL: url, chart } = source;
  const path = ['repoURL'];
  if (typeof url !== 'string') return [];
  if (url.trim() === '') {
    return [finding(LOCATION_RULES.noRepo, path, url, 'is empty', 'give the URL of a Git or Helm repository')];
  }
  if (!isOci(source)) return findingIf(LOCATION_RULES.url, path, url, urlMistake(url, chart, subject.catalog));
  if (!hasVersion(subject, '3.1')) {
    return [tooOld(subject, '3.1', path, url, 'for a chart, drop "oci://" and give its name as chart')];
  }
  if (typeof chart !== 'string' || url.endsWith(`/${chart}`)) return [];
  const fix = 'drop "oci://", or end the URL with the name of the chart';
  return [finding(LOCATION_RULES.ociChart, path, url, 'is pulled as it stands, without the name in chart', fix)];
}

function urlMistake(url: string, chart: Value | undefined, catalog: Catalog): Mistake | undefined {
  if (/^[$<{]/.test(url)) return ['looks like a placeholder, which Argo CD does not fill in', 'give the URL'];
  if (chart === undefined && !url.includes('://') && !SCP_URL.test(url)) {
    return [
      'has no scheme, and is taken for a Git repository',
      'start it with "https://", or give a chart if it is a Helm registry',
    ];
  }
  if (typeof chart !== 'string') return undefined;
  if (GIT_URL.test(url)) {
    return [
      'looks like a Git repository, but chart needs a Helm repository',
      "give the chart's folder as path, and no chart",
    ];
  }
  if (!ADDRESS_AND_PORT.test(url) || catalog.derived(hasSecrets)) return undefined;
  return [
    'starts with an IP address and a port, which Argo CD does not take for an OCI registry',
    'use a host name, or register the repository with OCI enabled',
  ];
}

function hasSecrets({ manifests }: Catalog): boolean {
  return manifests.some(({ kind }) => kind === 'Secret');
}

function checkPath({ source, siblings }: SourceContext): Finding[] {
  const { path, chart, repoURL } = source;
  if (path === undefined && chart === undefined && !(siblings && source.ref !== undefined)) {
    const problem = `has no path${siblings ? ', chart or ref' : ' or chart'}`;
    return [
      finding(LOCATION_RULES.noPath, [], undefined, problem, 'give one; the root of a repository is the path "."'),
    ];
  }
  if (typeof path !== 'string') return [];
  if (chart === undefined || isOci(source)) return findingIf(SHARED_RULES.outside, ['path'], path, pathMistake(path));
  if (typeof chart !== 'string' || typeof repoURL !== 'string') return [];
  return [
    finding(
      LOCATION_RULES.both,
      ['path'],
      path,
      'is ignored beside chart',
      'keep chart for a Helm repository, or path for Git',
    ),
  ];
}

function pathMistake(path: string): Mistake | undefined {
  if (path.startsWith('/')) return ['must not start with "/"', 'drop the slash; the root is "."'];
  return leavesRepository('', path)
    ? ['leaves the repository', 'give a path from the root of the repository']
    : undefined;
}

function checkRevision(source: Tree): Finding[] {
  const { targetRevision: revision, chart, repoURL, tagPrefix } = source;
  const packaged = typeof chart === 'string' || isOci(source);
  const isName = typeof revision === 'string' && !VERSION_OR_RANGE.test(revision);
  const findings: Finding[] = [];
  if (packaged && revision === undefined) {
    const fix = 'give a version such as "1.2.3", or a range such as "1.x"';
    findings.push(
      finding(
        LOCATION_RULES.noRevision,
        ['targetRevision'],
        undefined,
        'is required for a chart or an OCI artifact',
        fix,
      ),
    );
  }
  // A registry may have any tag, but a Helm repository's index has only versions.
  if (
    typeof chart === 'string' &&
    isName &&
    typeof repoURL === 'string' &&
    (/^https?:/.test(repoURL) || (revision === 'HEAD' && !isOci(source)))
  ) {
    const fix = 'give a version such as "1.2.3", or "*" for the newest';
    findings.push(
      finding(LOCATION_RULES.chartVersion, ['targetRevision'], revision, 'is not a version of a chart', fix),
    );
  }
  if (typeof tagPrefix === 'string' && (packaged || isName || revision === undefined)) {
    const problem = 'counts only in Git, with a version or a range as targetRevision';
    findings.push(
      finding(LOCATION_RULES.tagPrefix, ['tagPrefix'], tagPrefix, problem, 'remove it, or give a range such as "1.x"'),
    );
  }
  return findings;
}
