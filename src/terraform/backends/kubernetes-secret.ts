// Secrets on the default back end: `kubernetes_secret_v1`, which unlike `kubernetes_manifest` keeps their data out of a
// plan.
import { Backend, DEFAULT_TIMEOUT, unsupported } from './backend';
import { SecretV1 } from './provider-classes';
import { dataBlocks, sendsWriteOnly } from './secret-data';
import { evaluate, text } from '../../values/operations';
import { formatPointer } from '../../values/pointer';
import { Path, Value } from '../../values/value';
import { Bare, Block } from '../block';
import { expression, hcl } from '../expression';
import { generatedResource } from '../generated-resource';
import { CREATION_ANNOTATION, creationTime } from '../workarounds/creation-time';

const TOP_FIELDS = ['apiVersion', 'kind', 'metadata', 'stringData', 'type', 'immutable'];
const METADATA_FIELDS = ['name', 'namespace', 'labels', 'annotations'];

export const kubernetesSecret: Backend = {
  resourceType: 'kubernetes_secret_v1',
  upserts: false,
  resourceClass: generatedResource(SecretV1),

  resourceConfig: (provider) => ({ provider, metadata: {} }),

  check: ({ manifest, settings }) => [
    ...(['update', 'delete'] as const)
      .filter((step) => settings.timeouts[step] !== undefined)
      .map((step) =>
        unsupported(
          `timeouts.${step}`,
          settings.timeouts[step],
          'cannot be set, since kubernetes_secret_v1 has only a timeout for create',
          'leave it out; a Secret has nothing to wait for',
        ),
      ),
    ...settings.ignoreChanges
      .filter((path) => !attributePath(path))
      .map((path) =>
        unsupported(
          'ignoreChanges',
          formatPointer(path),
          'names nothing that kubernetes_secret_v1 can ignore',
          'point at /stringData, /metadata/labels or /metadata/annotations, or at one key below them',
        ),
      ),
    ...settings.ignoreChanges
      .filter(([field]) => field === 'stringData' && settings.writeOnlyRevision !== undefined)
      .map((path) =>
        unsupported(
          'ignoreChanges',
          formatPointer(path),
          'cannot be kept with writeOnly, which writes all keys at once',
          'leave one of the two out',
        ),
      ),
    ...[
      ...Object.keys(manifest).filter((key) => !TOP_FIELDS.includes(key)),
      ...Object.keys(manifest.metadata)
        .filter((key) => !METADATA_FIELDS.includes(key))
        .map((key) => `metadata.${key}`),
    ].map((field) =>
      unsupported(
        field,
        undefined,
        'cannot be written by kubernetes_secret_v1',
        'remove the override; keys go under /stringData',
      ),
    ),
  ],

  importId: ({ metadata }) => evaluate(text(metadata.namespace, '/', metadata.name)),

  blocks: ({ manifest, behavior, settings }, logicalId) => {
    const isStamped = sendsWriteOnly(settings);
    const { metadata, stringData, type, immutable } = isStamped ? creationTime.apply(manifest) : manifest;
    const mark = (value: Value | undefined): Value | undefined =>
      value && settings.sensitive ? expression`sensitive(${value})` : value;
    const ignored = [
      ...(behavior.writtenByOthers ?? []),
      ...settings.ignoreChanges,
      ...(isStamped ? [['metadata', 'annotations', CREATION_ANNOTATION]] : []),
    ].map((path) => attributePath(path)!);
    const data = dataBlocks(stringData, settings, logicalId);
    ignored.push(...data.ignored);
    return {
      body: {
        metadata: new Block({ ...metadata, labels: mark(metadata.labels), annotations: mark(metadata.annotations) }),
        ...data.body,
        type,
        immutable,
        timeouts: new Block({ create: settings.timeouts.create ?? DEFAULT_TIMEOUT }),
      },
      lifecycle: {
        ignore_changes: ignored.length ? new Bare(ignored) : undefined,
        postcondition: new Block(...data.conditions),
      },
    };
  },
};

/** Where the resource keeps what the manifest has at `path`. */
function attributePath(path: Path): string | undefined {
  const inMetadata = path[0] === 'metadata' && (path[1] === 'labels' || path[1] === 'annotations');
  const keys = path.slice(inMetadata ? 2 : 1);
  if ((!inMetadata && path[0] !== 'stringData') || keys.length > 1) return undefined;
  return (inMetadata ? `metadata[0].${path[1]}` : 'data') + keys.map((key) => `[${hcl(String(key))}]`).join('');
}
