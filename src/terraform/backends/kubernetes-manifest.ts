// The default back end: `kubernetes_manifest` of hashicorp/kubernetes.
import { Backend, DEFAULT_TIMEOUT, ResourceSpec, Settings, unsupported } from './backend';
import { generatedResource } from '../generated-resource';
import { ownersSource } from './field-owners';
import { checkBlindSpot, leftoverConditions } from './leftovers';
import { ManifestResource } from './provider-classes';
import { nullThatHides, withSensitiveMarks } from './sensitivity';
import { childType, specType } from '../../argocd/field-table';
import { Finding } from '../../findings/finding';
import { evaluate, text } from '../../values/operations';
import { formatPath, formatPointer } from '../../values/pointer';
import { Manifest, Path } from '../../values/value';
import { Block, Body } from '../block';
import { blankTemplates, isRewrittenByArgoCd } from '../workarounds/blank-templates';
import { droppableFillers, emptyBlockFillers } from '../workarounds/empty-blocks';
import { checkFreeForm, freeFormData } from '../workarounds/free-form';
import { checkImportOfSet, paddingGenerator } from '../workarounds/padding-generator';
import { emptyRoleTokens } from '../workarounds/role-tokens';
import { metadataHash } from '../workarounds/wait-hashes';

/** Controllers write these on any object. The list replaces the provider's default, which is the first two. */
const SHARED_METADATA = ['metadata.labels', 'metadata.annotations', 'metadata.finalizers'];

export const kubernetesManifest: Backend = {
  resourceType: 'kubernetes_manifest',
  upserts: false,
  resourceClass: generatedResource(ManifestResource),

  resourceConfig: (provider) => ({ provider, manifest: {} }),

  adapt: (manifest, settings) => {
    if (manifest.kind === 'ApplicationSet') return adaptSet(manifest, settings);
    const providerWaits = settings.wait && !settings.wait.failFast;
    return { manifest: providerWaits ? metadataHash.apply(manifest) : manifest, findings: [] };
  },

  check: (spec) => [
    ...checkBlindSpot(spec),
    ...spec.settings.ignoreChanges.flatMap((path) => checkIgnored(spec.manifest.kind, path)),
  ],

  importId: ({ apiVersion, kind, metadata }) =>
    evaluate(text(`apiVersion=${apiVersion},kind=${kind},namespace=`, metadata.namespace, ',name=', metadata.name)),

  blocks: (spec, logicalId) => {
    const conditions = leftoverConditions(spec, logicalId);
    return {
      body: body(spec),
      data: ownersSource(spec, logicalId),
      lifecycle: {
        // The provider's wait taints the resource if it times out on create. Terraform replaces a tainted resource,
        // which would delete the workloads. Creating first makes the next deploy stop at "already exists" instead, also
        // if it turns failFast on.
        create_before_destroy: spec.settings.wait && spec.manifest.kind === 'Application' ? true : undefined,
        postcondition: conditions.length ? new Block(...conditions) : undefined,
      },
    };
  },
};

function adaptSet(set: Manifest, { importExisting, wait }: Settings): { manifest: Manifest; findings: Finding[] } {
  const padded = paddingGenerator.apply(freeFormData.apply(set));
  // The wait asks for a refresh, which Argo CD ends by writing the whole set back.
  const isRewritten = importExisting || wait || isRewrittenByArgoCd(set.spec);
  return {
    manifest: isRewritten ? blankTemplates.apply(padded) : padded,
    findings: [...checkFreeForm(set), ...(importExisting ? checkImportOfSet(set) : [])],
  };
}

function body(spec: ResourceSpec): Body {
  const { manifest: adapted, behavior, settings, waitFor } = spec;
  const manifest = emptyBlockFillers.apply(emptyRoleTokens.apply(adapted), settings.ignoreChanges);
  const mayBeDropped = droppableFillers(adapted, settings.ignoreChanges);
  const shared = [...(behavior.writtenByOthers ?? []), ...settings.ignoreChanges, ...mayBeDropped].filter(
    ([root]) => root !== 'metadata',
  );
  return {
    manifest: withSensitiveMarks(manifest, spec),
    // `object` is the provider's copy of the manifest, and it prints even what is sensitive there.
    object: nullThatHides(spec),
    computed_fields: [...new Set([...SHARED_METADATA, ...(waitFor ? ['metadata'] : []), ...shared.map(fieldPath)])],
    // Without this, an edit made in Argo CD's UI fails the next deploy instead of being reverted.
    field_manager: new Block({ force_conflicts: true }),
    timeouts: new Block({
      create: settings.timeouts.create ?? DEFAULT_TIMEOUT,
      update: settings.timeouts.update ?? DEFAULT_TIMEOUT,
      delete: settings.timeouts.delete ?? DEFAULT_TIMEOUT,
    }),
    wait:
      waitFor &&
      new Block({ fields: Object.fromEntries(waitFor.map(({ path, pattern }) => [fieldPath(path), pattern])) }),
  };
}

/** A path as the provider reads it. */
function fieldPath(path: Path): string {
  return formatPath(path.map((key) => (/^\d+$/.test(String(key)) ? Number(key) : key)));
}

/** The provider drops a computed key of a map from the object, and cannot name a key that is no identifier. */
function checkIgnored(kind: string, path: Path): Finding[] {
  let type = path[0] === 'spec' ? specType(kind) : undefined;
  for (let depth = 1; type && depth < path.length; depth++) {
    if (type.kind === 'map' || !/^([A-Za-z_][\w-]*|\d+)$/.test(String(path[depth]))) {
      return [
        unsupported(
          'ignoreChanges',
          formatPointer(path),
          'points at one key of a map, which kubernetes_manifest would then drop',
          `point at the whole map, ${formatPointer(path.slice(0, depth))}`,
        ),
      ];
    }
    type = childType(type, path[depth]) ?? type;
  }
  return [];
}
