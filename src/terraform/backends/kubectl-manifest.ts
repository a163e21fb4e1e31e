// The second back end: `kubectl_manifest` of alekc/kubectl.
import { TerraformResource } from 'cdktf';
import { Backend, DEFAULT_TIMEOUT, ResourceSpec, unsupported } from './backend';
import { isHiddenAtPlan } from './sensitivity';
import { isEmptyMap, valuesObjectMaps } from './values-object';
import { Finding } from '../../findings/finding';
import { hasCredentials } from '../../findings/secrets';
import { evaluate, text, yaml } from '../../values/operations';
import { formatPointer } from '../../values/pointer';
import { Expression, isKnown, isTree, Manifest, Path, Tree, Value, valueAt } from '../../values/value';
import { writeYaml } from '../../yaml/writer';
import { Block, Body, providerArgument } from '../block';
import { expression } from '../expression';
import { generatedResource, ResourceBlocks } from '../generated-resource';
import { droppableFillers, emptyBlockFillers } from '../workarounds/empty-blocks';
import { retryHash } from '../workarounds/retry-hash';
import { encodedSecretData } from '../workarounds/secret-data';
import { awaitedHash } from '../workarounds/wait-hashes';

/** Client-side apply drops the controller's finalizers, fails on large values, and prints values in its errors. */
const SERVER_SIDE = { server_side_apply: true, force_conflicts: true };

/**
 * Before version 2.3 the provider has no timeout for delete, so that of Terraform's SDK applies. From 2.3 on it waits
 * 10m.
 */
const DELETE_TIMEOUT = '20m';

const HIDDEN_FIELDS = ['spec', 'data', 'stringData', 'metadata.annotations', 'metadata.labels'];

const PRINTS_LIVE = 'would make kubectl_manifest print the live object, secrets included';
const LEAVE_OUT_IMPORT = 'leave it out: this back end takes over an existing object by itself';

export const kubectlManifest: Backend = {
  resourceType: 'kubectl_manifest',
  upserts: true,
  resourceClass: generatedResource(TerraformResource),

  resourceConfig: (provider) => ({
    terraformResourceType: 'kubectl_manifest',
    terraformGeneratorMetadata: provider?.terraformGeneratorMetadata,
    provider,
  }),

  adapt: (manifest) => ({ manifest: retryHash.apply(manifest), findings: [] }),

  check,

  importId: ({ apiVersion, kind, metadata }) =>
    evaluate(text(`${apiVersion}//${kind}//`, metadata.name, '//', metadata.namespace)),

  blocks: (spec, logicalId) => {
    const { manifest, settings } = spec;
    const hidden = isHiddenAtPlan(spec);
    const mayBeDropped = droppableFillers(manifest, settings.ignoreChanges);
    const body = {
      yaml_body: yamlText(encodedSecretData.apply(emptyBlockFillers.apply(manifest, settings.ignoreChanges))),
      ...SERVER_SIDE,
      // The name that `kubernetes_manifest` uses, so that after a switch either can remove what the other wrote.
      field_manager: 'Terraform',
      // This waits for deletion only. Its default of foreground deletion would add a finalizer of Kubernetes' own.
      wait: true,
      delete_cascade: 'Background',
      ignore_fields: mayBeDropped.length ? mayBeDropped.map((path) => path.join('.')) : undefined,
      sensitive_fields:
        hidden instanceof Expression
          ? expression`${hidden} ? ${HIDDEN_FIELDS} : null`
          : hidden
            ? HIDDEN_FIELDS
            : undefined,
      timeouts: new Block({ create: settings.timeouts.create ?? DEFAULT_TIMEOUT }),
    };
    // Where synth knows that the object is hidden, `check` refuses the import.
    const precondition =
      settings.importExisting && hidden instanceof Expression
        ? new Block({
            condition: expression`!${hidden}`,
            error_message: `importExisting ${PRINTS_LIVE}; ${LEAVE_OUT_IMPORT}.`,
          })
        : undefined;
    return { body, lifecycle: { precondition }, companion: secondApply(spec, logicalId, body) };
  },

  // A wait on the object's own resource would taint it on create, and never end on update. So a second resource waits:
  // it applies one annotation, never deletes, and is replaced with every change.
  waitGate: ({ manifest: { apiVersion, kind, metadata }, waitFor, settings }) => {
    const fields = waitFor!.map(({ path, pattern }) => ({ key: queryPath(path), value: pattern, value_type: 'regex' }));
    const target = { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace } };
    return {
      yaml_body: yamlText(awaitedHash.apply(target, fields)),
      ...SERVER_SIDE,
      field_manager: 'cdktf-argocd-wait',
      apply_only: true,
      force_new: true,
      wait_for: new Block({ field: new Block(...fields) }),
      timeouts: new Block({ create: settings.timeouts.create ?? DEFAULT_TIMEOUT }),
    };
  },
};

/**
 * The update that empties a map in a `valuesObject` stores a null, and this provider can neither foresee nor see that.
 * The same manifest, applied again, stores the empty map.
 */
function secondApply({ manifest, settings }: ResourceSpec, logicalId: string, body: Body): ResourceBlocks['companion'] {
  if (!valuesObjectMaps(manifest).some(({ map }) => isEmptyMap(map))) return undefined;
  return {
    name: `reapply_${logicalId}`,
    body: {
      ...body,
      yaml_body: new Expression(`kubectl_manifest.${logicalId}.yaml_body`),
      apply_only: true,
      sensitive_fields: HIDDEN_FIELDS,
      provider: providerArgument(settings.provider),
    },
  };
}

function check({ manifest, settings, hidden }: ResourceSpec): Finding[] {
  const { timeouts, provider } = settings;
  const findings = settings.ignoreChanges
    .filter((path) => isWritten(manifest, path))
    .map((path) =>
      unsupported(
        'ignoreChanges',
        formatPointer(path),
        'cannot be honoured by kubectl_manifest, whose next update would overwrite the field',
        'leave the field out of the code, since this back end keeps fields that it never wrote, or use a KubernetesProvider',
      ),
    );
  if (provider?.terraformProviderSource && !/(^|\/)alekc\/kubectl$/.test(provider.terraformProviderSource)) {
    findings.push(
      unsupported(
        'provider',
        provider.terraformProviderSource,
        'is another provider named kubectl',
        'use alekc/kubectl',
      ),
    );
  }
  if (timeouts.update !== undefined && timeouts.update !== (timeouts.create ?? DEFAULT_TIMEOUT)) {
    findings.push(
      unsupported(
        'timeouts.update',
        timeouts.update,
        'cannot differ from timeouts.create on kubectl_manifest',
        'set timeouts.create, which bounds every wait on this back end',
      ),
    );
  }
  if (timeouts.delete !== undefined && timeouts.delete !== DELETE_TIMEOUT) {
    findings.push(
      unsupported(
        'timeouts.delete',
        timeouts.delete,
        'cannot be set on kubectl_manifest',
        `leave it out, and a delete waits up to ${DELETE_TIMEOUT} (10m from provider 2.3 on); or use a KubernetesProvider`,
      ),
    );
  }
  if (holdsMergeKey(manifest.spec)) {
    findings.push(
      unsupported(
        'spec',
        undefined,
        'has the key "<<", which kubectl_manifest would take for a YAML merge',
        'rename the key, or use a KubernetesProvider',
      ),
    );
  }
  // Credentials in a URL are only a warning, so they do not make an import an error.
  if (settings.importExisting && hidden && (settings.sensitive || !hasCredentials(manifest))) {
    findings.push(unsupported('importExisting', undefined, PRINTS_LIVE, LEAVE_OUT_IMPORT));
  }
  return findings;
}

/** Whether an update writes the field at a path. It writes a list as a whole, and a token may hold any field. */
function isWritten(manifest: Manifest, path: Path): boolean {
  const parents = path.map((_, depth) => valueAt(manifest, path.slice(0, depth)));
  return valueAt(manifest, path) !== undefined || parents.some((parent) => parent !== undefined && !isTree(parent));
}

function yamlText(object: Tree): Value {
  return isKnown(object) ? writeYaml(object) : yaml(object);
}

/** Calls are not entered: what they give is text. */
function holdsMergeKey(value: Value | undefined): boolean {
  if (Array.isArray(value)) return value.some(holdsMergeKey);
  return isTree(value) && ('<<' in value || Object.values(value).some(holdsMergeKey));
}

function queryPath(path: Path): string {
  return path.map((key) => (typeof key === 'number' ? `[${key}]` : key)).join('.');
}
