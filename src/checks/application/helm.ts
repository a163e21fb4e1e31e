// A source's Helm options.
import { checkParameters } from './helm-parameters';
import { checkKubeVersion, SourceContext } from './shared';
import { checkValueFiles } from './value-files';
import { isTree, Tree, Value } from '../../values/value';
import { finding, findingIf } from '../helpers';
import { isValidName } from '../metadata';
import { Finding, Rule, Subject } from '../rule';
import { checkVersion } from '../versions';
import { readYamlMap } from '../yaml-text';

export const HELM_RULES = {
  release: {
    id: 'invalid-release-name',
    level: 'error',
    summary: "The Helm release's name, by default the application's, is over 53 characters or not a DNS name.",
  },
  version: { id: 'invalid-helm-version', level: 'error', summary: "Helm's `version` is not `v3` or `v4`." },
  values: {
    id: 'invalid-helm-values',
    level: 'error',
    summary: 'Helm values given as text are not YAML, or not a map.',
  },
  bothValues: {
    id: 'values-and-values-object',
    level: 'warning',
    summary: '`values` is ignored beside `valuesObject`.',
  },
} satisfies Record<string, Rule>;

const MAX_RELEASE_NAME = 53;

export function checkHelm(helm: Tree, context: SourceContext): Finding[] {
  const { subject } = context;
  return [
    ...checkReleaseName(helm.releaseName, subject.manifest.metadata?.name),
    ...checkHelmVersion(helm.version, subject),
    ...checkKubeVersion(helm.kubeVersion),
    ...checkValues(helm, subject),
    ...checkValueFiles(helm, context),
    ...checkParameters(helm, subject),
  ];
}

function checkReleaseName(releaseName: Value | undefined, applicationName: Value | undefined): Finding[] {
  if (typeof releaseName === 'string' && (releaseName.length > MAX_RELEASE_NAME || !isValidName(releaseName))) {
    const problem = `must be at most ${MAX_RELEASE_NAME} lowercase letters, digits, dashes and dots, with a letter or digit at each end`;
    return [finding(HELM_RULES.release, ['releaseName'], releaseName, problem, 'give a name such as "my-app"')];
  }
  if (releaseName !== undefined || typeof applicationName !== 'string' || applicationName.length <= MAX_RELEASE_NAME) {
    return [];
  }
  const problem = `defaults to the application's name, which is longer than Helm's ${MAX_RELEASE_NAME} characters`;
  return [finding(HELM_RULES.release, ['releaseName'], applicationName, problem, 'give a shorter releaseName')];
}

function checkHelmVersion(version: Value | undefined, subject: Subject): Finding[] {
  if (version === 'v4') return checkVersion(subject, '3.5', ['version'], version);
  if (typeof version !== 'string' || version === 'v3') return [];
  return [
    finding(
      HELM_RULES.version,
      ['version'],
      version,
      'must be "v3" or "v4"',
      "remove it; a chart's version is the targetRevision",
    ),
  ];
}

/** No finding quotes the values, since they hold secrets. */
function checkValues({ values, valuesObject }: Tree, { writtenValues }: Subject): Finding[] {
  if (values !== undefined && isTree(valuesObject)) {
    return [
      finding(
        HELM_RULES.bothValues,
        ['values'],
        undefined,
        'is ignored whole beside valuesObject',
        'merge them into one',
      ),
    ];
  }
  if (typeof values !== 'string' || valuesObject !== undefined || writtenValues?.has(values)) return [];
  const { mistake } = readYamlMap(
    values,
    'write "key: value" lines, with a space after each colon; a file goes in valueFiles',
  );
  return findingIf(HELM_RULES.values, ['values'], undefined, mistake);
}
