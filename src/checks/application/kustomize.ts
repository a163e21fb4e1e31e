// A source's Kustomize options.
import { checkKubeVersion, checkRepeatedNames, SHARED_RULES } from './shared';
import { checkVariables } from './variables';
import { isTree, Tree, Value } from '../../values/value';
import { checkEachText, checkEachTree, finding, findingIf, Mistake } from '../helpers';
import { checkAnnotationKey, checkLabelKey } from '../metadata';
import { Finding, Rule, Subject } from '../rule';
import { hasVersion } from '../versions';

export const KUSTOMIZE_RULES = {
  image: { id: 'invalid-image', level: 'error', summary: 'A Kustomize image has no tag, digest or new name.' },
  replicas: {
    id: 'invalid-replicas',
    level: 'error',
    summary: 'A Kustomize replica count is not a whole number of 0 or more.',
  },
  patch: {
    id: 'invalid-patch',
    level: 'error',
    summary: 'A Kustomize patch has both or neither of `patch` and `path`, or is a JSON patch without a `target`.',
  },
  labels: {
    id: 'label-templates-with-selector',
    level: 'error',
    summary: '`labelIncludeTemplates` is set without `labelWithoutSelector`.',
  },
} satisfies Record<string, Rule>;

/** Each flag with the option that it acts on. */
const FLAGS = Object.entries({
  forceCommonLabels: 'commonLabels',
  labelWithoutSelector: 'commonLabels',
  labelIncludeTemplates: 'commonLabels',
  forceCommonAnnotations: 'commonAnnotations',
  commonAnnotationsEnvsubst: 'commonAnnotations',
  ignoreMissingComponents: 'components',
});

/** The first version that parses the `kubeVersion` of a kustomization without Helm charts. */
const PARSES_KUBE_VERSION_SINCE = '3.1';

export function checkKustomize(kustomize: Tree, subject: Subject): Finding[] {
  const { images, replicas, patches, commonLabels, commonAnnotations } = kustomize;
  const [labels, annotations] = [commonLabels, commonAnnotations].map((map) => (isTree(map) ? map : {}));
  return [
    ...checkEachText(images, (image, index) => [
      ...checkVariables(image, ['images', index], image, subject),
      ...checkImage(image, index),
    ]),
    ...checkEachTree(replicas, ({ count }, index) => checkCount(count, index)),
    ...checkRepeatedNames(replicas, ['replicas']),
    ...checkEachTree(patches, (patch, index) =>
      findingIf(KUSTOMIZE_RULES.patch, ['patches', index], undefined, patchMistake(patch)),
    ),
    ...(hasVersion(subject, PARSES_KUBE_VERSION_SINCE) ? checkKubeVersion(kustomize.kubeVersion) : []),
    ...checkFlags(kustomize),
    ...Object.keys(labels).flatMap((key) => checkLabelKey(key, ['commonLabels'])),
    ...checkExpandedValues(labels, 'commonLabels', subject),
    ...Object.keys(annotations).flatMap((key) => checkAnnotationKey(key, ['commonAnnotations'])),
    ...(kustomize.commonAnnotationsEnvsubst === true
      ? checkExpandedValues(annotations, 'commonAnnotations', subject)
      : []),
  ];
}

function checkImage(image: string, index: number): Finding[] {
  if (/[=@$]/.test(image) || image.lastIndexOf(':') > image.lastIndexOf('/')) return [];
  const fix = 'write "name:tag", "name@digest" or "name=new-name:tag"';
  return [finding(KUSTOMIZE_RULES.image, ['images', index], image, 'changes nothing in the image', fix)];
}

function checkCount(count: Value | undefined, index: number): Finding[] {
  const isWrong = typeof count === 'string' ? !/^\+?\d+$/.test(count) : typeof count === 'number' && count < 0;
  if (!isWrong) return [];
  return [
    finding(
      KUSTOMIZE_RULES.replicas,
      ['replicas', index, 'count'],
      count,
      'must be a whole number of 0 or more',
      'give a number such as 2',
    ),
  ];
}

function checkFlags(kustomize: Tree): Finding[] {
  const findings = FLAGS.filter(([name, needed]) => kustomize[name] === true && kustomize[needed] === undefined).map(
    ([name, needed]) =>
      finding(SHARED_RULES.idle, [name], undefined, `does nothing without ${needed}`, `remove it, or give ${needed}`),
  );
  if (
    kustomize.labelIncludeTemplates === true &&
    isTree(kustomize.commonLabels) &&
    kustomize.labelWithoutSelector === undefined
  ) {
    const problem = 'is refused by Kustomize without labelWithoutSelector';
    findings.push(
      finding(KUSTOMIZE_RULES.labels, ['labelIncludeTemplates'], undefined, problem, 'set that too, or remove it'),
    );
  }
  return findings;
}

function patchMistake({ patch, path, target }: Tree): Mistake | undefined {
  if (patch === undefined && path === undefined) return ['has neither patch nor path', 'give one of them'];
  if (typeof patch !== 'string') return undefined;
  if (typeof path === 'string') return ['has both patch and path', 'keep one of them'];
  if (target !== undefined || !isJsonPatch(patch)) return undefined;
  return ['is a list of operations with no target', 'give a target, such as a kind and a name'];
}

function isJsonPatch(patch: string): boolean {
  const first = patch
    .split('\n')
    .map((line) => line.trim())
    .find((line) => line !== '' && line !== '---' && !line.startsWith('#'));
  return first !== undefined && /^(\[|-(\s|$))/.test(first) && /\bop["']?\s*:/.test(patch);
}

function checkExpandedValues(map: Tree, field: string, subject: Subject): Finding[] {
  return Object.entries(map).flatMap(([key, value]) =>
    typeof value === 'string' ? checkVariables(value, [field, key], value, subject) : [],
  );
}
