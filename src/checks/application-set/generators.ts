// What each generator needs, apart from those that combine others.
import { RE2JS, RE2JSSyntaxException } from 're2js';
import { checkGitPaths } from './git-paths';
import { ignored, SET_RULES } from './rules';
import { checkSelector } from './selectors';
import { generatorsOf, isTemplated } from '../../argocd/application-set/generators';
import { isTree, itemsOf, Opaque, Path, Tree, Value, valueAt } from '../../values/value';
import { checkWhitespace } from '../application/shared';
import { below, checkEachTree, finding, findingIf, Mistake } from '../helpers';
import { Finding, Subject } from '../rule';

/** In the order in which Argo CD looks for them. */
const PROVIDERS: Record<string, string[]> = {
  scmProvider: ['github', 'gitlab', 'gitea', 'bitbucketServer', 'azureDevOps', 'bitbucket', 'awsCodeCommit'],
  pullRequest: ['github', 'gitlab', 'gitea', 'bitbucketServer', 'bitbucket', 'azuredevops'],
};

/** The providers that refuse any protocol but these two. */
const SSH_OR_HTTPS = ['github', 'gitlab', 'gitea', 'bitbucketServer', 'bitbucket'];

const FILTER_PATTERNS = ['repositoryMatch', 'labelMatch', 'branchMatch', 'targetBranchMatch', 'titleMatch'];

export function checkGenerators({ manifest: { spec } }: Subject): Finding[] {
  const goTemplate = Boolean(valueAt(spec, ['goTemplate']));
  return generatorsOf(spec).flatMap(({ kind, fields, path }) => below(path, checkGenerator(kind, fields, goTemplate)));
}

function checkGenerator(kind: string, fields: Tree, goTemplate: boolean): Finding[] {
  switch (kind) {
    case 'list':
      return itemsOf(fields.elements).flatMap((element, index) =>
        below(['elements', index], checkElement(element, goTemplate)),
      );
    case 'clusters':
      return checkSelector(fields.selector, ['selector'], true);
    case 'git':
      return checkGit(fields);
    case 'clusterDecisionResource':
      return checkDecision(fields);
    case 'plugin':
      return checkNotEmpty(fields, ['configMapRef', 'name']);
    case 'scmProvider':
    case 'pullRequest':
      return checkProvider(PROVIDERS[kind], fields);
    default:
      return [];
  }
}

function checkNotEmpty(fields: Tree, path: Path): Finding[] {
  return valueAt(fields, path) === ''
    ? [finding(SET_RULES.incomplete, path, undefined, 'is empty', 'give a value')]
    : [];
}

function checkElement(element: Value, goTemplate: boolean): Finding[] {
  if (element instanceof Opaque) return [];
  if (!isTree(element)) {
    const shown = Array.isArray(element) ? undefined : element;
    return [finding(SET_RULES.element, [], shown, 'must be a map of parameters', 'write it as { name: "..." }')];
  }
  return Object.entries(goTemplate ? {} : element).flatMap(([key, value]) => {
    if (key !== 'values') return checkString(value, [key]);
    if (isTree(value)) return Object.entries(value).flatMap(([inner, text]) => checkString(text, [key, inner]));
    if (value instanceof Opaque) return [];
    return [
      finding(
        SET_RULES.element,
        [key],
        undefined,
        'must be a map of strings, since goTemplate is off',
        'rename it, or set goTemplate',
      ),
    ];
  });
}

function checkString(value: Value, path: Path): Finding[] {
  if (typeof value === 'string' || value instanceof Opaque) return [];
  const shown = typeof value === 'object' && value !== null ? undefined : value;
  return [
    finding(
      SET_RULES.element,
      path,
      shown,
      'must be a string, since goTemplate is off',
      'write it as a string, or set goTemplate',
    ),
  ];
}

function checkGit(fields: Tree): Finding[] {
  const { directories, files } = fields;
  const findings = [...checkNotEmpty(fields, ['repoURL']), ...checkWhitespace(fields, ['repoURL', 'revision'])];
  if (!directories && !files) {
    findings.push(
      finding(SET_RULES.incomplete, [], undefined, 'has neither directories nor files', 'give one of them'),
    );
  }
  if (Array.isArray(directories) && files) {
    findings.push(ignored(['files'], 'beside directories', 'give it to a generator of its own'));
  }
  return [...findings, ...checkGitPaths(fields)];
}

function checkDecision(fields: Tree): Finding[] {
  const { name, labelSelector } = fields;
  const findings = [
    ...checkNotEmpty(fields, ['configMapRef']),
    ...checkSelector(labelSelector, ['labelSelector'], true),
  ];
  if (!name !== !labelSelector || name instanceof Opaque) return findings;
  const problem = `has ${name ? 'both a name and' : 'neither a name nor'} a labelSelector`;
  return [...findings, finding(SET_RULES.incomplete, [], undefined, problem, 'give one of them')];
}

function checkProvider(providers: string[], fields: Tree): Finding[] {
  const [used, ...others] = providers.filter((name) => fields[name] !== undefined);
  const findings = others.map((other) => ignored([other], `beside ${used}`, 'give it to a generator of its own'));
  if (!used) {
    findings.push(
      finding(SET_RULES.incomplete, [], undefined, 'has no provider', `give one of ${providers.join(', ')}`),
    );
  }
  if (valueAt(fields, [used, 'basicAuth']) && valueAt(fields, [used, 'bearerToken'])) {
    findings.push(ignored([used, 'basicAuth'], 'beside bearerToken'));
  }
  const { cloneProtocol: protocol } = fields;
  if (
    typeof protocol === 'string' &&
    !isTemplated(protocol) &&
    SSH_OR_HTTPS.includes(used) &&
    !['ssh', 'https'].includes(protocol)
  ) {
    findings.push(
      finding(SET_RULES.option, ['cloneProtocol'], protocol, `must be ssh or https for ${used}`, 'give one of them'),
    );
  }
  return [
    ...findings,
    ...checkEachTree(fields.filters, (filter, index) => below(['filters', index], checkFilter(filter))),
  ];
}

function checkFilter(filter: Tree): Finding[] {
  if (Object.keys(filter).length === 0) return [ignored([], 'or lets everything pass, since it has no condition')];
  return FILTER_PATTERNS.flatMap((key) => {
    const pattern = filter[key];
    return typeof pattern === 'string' && !isTemplated(pattern)
      ? findingIf(SET_RULES.filter, [key], pattern, patternMistake(pattern))
      : [];
  });
}

function patternMistake(pattern: string): Mistake | undefined {
  try {
    RE2JS.compile(pattern);
    return undefined;
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    return [
      `is not one of Go's regular expressions (${error.getDescription()})`,
      'write .* for any text, put a backslash before a literal bracket, and do not look ahead or behind',
    ];
  }
}
