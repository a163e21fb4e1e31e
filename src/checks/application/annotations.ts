// The annotations that Argo CD and its Image Updater read on an application.
import { lacksSyncOption } from './sync-options';
import { sourcesOf, SYNC_WAVE } from '../../argocd/application';
import { formatPointer, startsWith } from '../../values/pointer';
import { isTree, Manifest, Path, Value, valueAt } from '../../values/value';
import { Catalog } from '../catalog';
import { finding, findingIf, Mistake } from '../helpers';
import { Finding, Rule, Subject } from '../rule';
import { closest, didYouMean } from '../suggest';

export const ANNOTATION_RULES = {
  unknown: {
    id: 'misspelled-annotation',
    level: 'warning',
    summary: "An annotation's key is nearly one of Argo CD's or Image Updater's.",
  },
  ignored: {
    id: 'ignored-annotation',
    level: 'warning',
    summary:
      'Argo CD cannot use the value of `compare-options`, `sync-options`, `manifest-generate-paths` or `managed-by-url`.',
  },
  controller: {
    id: 'controller-annotation',
    level: 'warning',
    summary: 'An annotation that Argo CD writes or deletes is declared, such as `refresh`.',
  },
  skipReconcile: {
    id: 'skip-reconcile',
    level: 'warning',
    summary: '`skip-reconcile` is on, so waits and cascading deletions hang.',
  },
  syncWave: {
    id: 'sync-wave-between-applications',
    level: 'warning',
    summary: 'Applications have different sync waves, which do not order what Terraform creates. Reported once.',
  },
  imageUpdater: {
    id: 'image-updater-conflict',
    level: 'warning',
    summary: 'Image Updater rewrites a field that the application declares, and `ignoreChanges` lacks it.',
  },
} satisfies Record<string, Rule>;

const ARGO_CD = 'argocd.argoproj.io/';
const IMAGE_UPDATER = 'argocd-image-updater.argoproj.io/';

const KEYS = new Set([
  ...[
    'refresh',
    'hydrate',
    'compare-options',
    'manifest-generate-paths',
    'skip-reconcile',
    'deletion-approved',
    'client-side-apply-migration-manager',
    'managed-by-url',
    'ignore-default-links',
    'sync-wave',
    'sync-options',
    'hook',
    'hook-delete-policy',
    'tracking-id',
    'installation-id',
    'ignore-healthcheck',
    'ignore-resource-updates',
    'ignore-restart-policy',
    'refresh-timestamp',
    'hydrate-timestamp',
  ].map((name) => ARGO_CD + name),
  ...['image-list', 'write-back-method', 'write-back-target', 'git-branch', 'git-repository'].map(
    (name) => IMAGE_UPDATER + name,
  ),
]);

/** What Image Updater reads after an image's alias. */
const IMAGE_OPTIONS = [
  'update-strategy',
  'allow-tags',
  'ignore-tags',
  'force-update',
  'pull-secret',
  'platforms',
  'image-name',
  'image-tag',
  'image-spec',
];

const WRITTEN_BY_ARGO_CD = [`${ARGO_CD}refresh`, `${ARGO_CD}hydrate`, 'notified.notifications.argoproj.io'];

const COMPARE_OPTIONS = [
  'ServerSideDiff=true',
  'ServerSideDiff=false',
  'IncludeMutationWebhook=true',
  'IncludeMutationWebhook=false',
  'IgnoreExtraneous',
];

/** These mean nothing on a resource, so not even a parent application reads them. */
const APPLICATION_OPTIONS = [
  'CreateNamespace=true',
  'ApplyOutOfSyncOnly=true',
  'FailOnSharedResource=true',
  'RespectIgnoreDifferences=true',
];

export function checkArgoAnnotations(subject: Subject): Finding[] {
  const annotations = subject.manifest.metadata?.annotations;
  if (!isTree(annotations)) return [];
  return Object.keys(annotations)
    .filter((key) => key.includes('argo'))
    .flatMap((key) => checkAnnotation(key, annotations[key], subject));
}

function checkAnnotation(key: string, value: Value, subject: Subject): Finding[] {
  const path = ['metadata', 'annotations', key];
  if (WRITTEN_BY_ARGO_CD.includes(key)) {
    return [
      finding(
        ANNOTATION_RULES.controller,
        path,
        undefined,
        'is changed by Argo CD, so a deploy cannot keep it',
        'remove it',
      ),
    ];
  }
  if (!KEYS.has(key)) {
    const guess = likelyKey(key);
    return guess
      ? [finding(ANNOTATION_RULES.unknown, path, undefined, 'is read by nothing', `did you mean "${guess}"?`)]
      : [];
  }
  if (typeof value !== 'string') return [];
  if (key === `${ARGO_CD}skip-reconcile` && /^(1|t|T|true|True|TRUE)$/.test(value)) {
    const problem = 'stops all status and finalizers, so a wait or a cascading deletion never ends';
    return [
      finding(
        ANNOTATION_RULES.skipReconcile,
        path,
        value,
        problem,
        'remove it, or skip this rule if another controller takes over',
      ),
    ];
  }
  if (key === SYNC_WAVE && subject.ignoreChanges && subject.catalog.derived(firstWithWave) === subject.manifest) {
    const problem =
      'orders applications only when a parent application deploys them, here and on the others that have it';
    return [
      finding(
        ANNOTATION_RULES.syncWave,
        path,
        value,
        problem,
        'order them with dependsOn and wait, and remove the annotations',
      ),
    ];
  }
  if (key === `${IMAGE_UPDATER}image-list`) {
    const problem = 'makes Image Updater rewrite a field that each deploy puts back';
    return fieldsSharedWithImageUpdater(subject).map((field) =>
      finding(ANNOTATION_RULES.imageUpdater, path, value, problem, `add "${formatPointer(field)}" to ignoreChanges`),
    );
  }
  return findingIf(ANNOTATION_RULES.ignored, path, value, unusableValue(key, value, subject.manifest));
}

function likelyKey(key: string): string | undefined {
  const dot = key.lastIndexOf('.');
  if (!key.startsWith(IMAGE_UPDATER) || dot < IMAGE_UPDATER.length) return closest(key, KEYS, 2);
  const option = key.slice(dot + 1);
  const guess = IMAGE_OPTIONS.includes(option) ? undefined : closest(option, IMAGE_OPTIONS, 2);
  return guess && `${key.slice(0, dot)}.${guess}`;
}

function unusableValue(key: string, value: string, { spec }: Manifest): Mistake | undefined {
  switch (key) {
    case `${ARGO_CD}compare-options`: {
      const unknown = value
        .split(',')
        .map((item) => item.trim())
        .find((item) => item !== '' && !COMPARE_OPTIONS.includes(item));
      if (unknown === undefined) return undefined;
      const fix = 'give ServerSideDiff=true or IncludeMutationWebhook=true, with a comma between them';
      return ['has an option that Argo CD ignores', didYouMean(closest(unknown, COMPARE_OPTIONS), fix)];
    }
    case `${ARGO_CD}sync-options`: {
      const option = APPLICATION_OPTIONS.find(
        (known) => value.includes(known) && isTree(spec) && lacksSyncOption(spec, known),
      );
      return option ? [`does not set ${option} for this application`, 'give it in syncPolicy.syncOptions'] : undefined;
    }
    case `${ARGO_CD}manifest-generate-paths`:
      return value.includes(',') && !value.includes(';')
        ? ['is read as one path', 'separate paths with ";"']
        : undefined;
    case `${ARGO_CD}managed-by-url`:
      if (value === '' || /^https?:\/\/./i.test(value)) return undefined;
      return ["is not an HTTP URL, so Argo CD's UI and CLI refuse every edit", 'start it with "https://"'];
    default:
      return undefined;
  }
}

/** The first application with a sync wave, if there is an order to lose. */
function firstWithWave({ manifests }: Catalog): Manifest | undefined {
  const waveOf = (manifest: Manifest): Value | undefined => valueAt(manifest, ['metadata', 'annotations', SYNC_WAVE]);
  const waved = manifests.filter((manifest) => manifest.kind === 'Application' && typeof waveOf(manifest) === 'string');
  return new Set(waved.map(waveOf)).size > 1 ? waved[0] : undefined;
}

/** The fields that both Image Updater and each deploy write. */
function fieldsSharedWithImageUpdater({ manifest, ignoreChanges }: Subject): Path[] {
  const method = valueAt(manifest, ['metadata', 'annotations', `${IMAGE_UPDATER}write-back-method`]) ?? 'argocd';
  // Only an object with a resource has `ignoreChanges`. Terraform reverts nothing in a rendered manifest, or in what a
  // set generates.
  if (method !== 'argocd' || !ignoreChanges) return [];
  return sourcesOf(manifest.spec)
    .flatMap(({ path }) => [
      ['spec', ...path, 'helm', 'parameters'],
      ['spec', ...path, 'kustomize', 'images'],
    ])
    .filter((field) => valueAt(manifest, field) !== undefined)
    .filter((field) => !ignoreChanges.some((ignored) => startsWith(field, ignored) || startsWith(ignored, field)));
}
