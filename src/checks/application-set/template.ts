// A set's templates, checked as the applications that they become, whatever the rows are.
import { PATCH_PATH } from './patch';
import { ignored, SET_RULES } from './rules';
import { CASCADE_FINALIZERS, RESOURCES_FINALIZER } from '../../argocd/application';
import { LocatedGenerator, isNonEmpty, templatesOf } from '../../argocd/application-set/generators';
import { fieldsPatchMaySet } from '../../argocd/application-set/patch';
import { Unknown, withoutPlaceholders } from '../../argocd/application-set/unknown';
import { isSecretName } from '../../findings/secrets';
import { parsePointer } from '../../values/pointer';
import {
  contains,
  isKnown,
  isTree,
  Manifest,
  mapChildren,
  Opaque,
  Path,
  Tree,
  Value,
  valueAt,
} from '../../values/value';
import { APPLICATION } from '../application';
import { checkFinalizers } from '../finalizers';
import { below, checkEachText, checkEachTree, finding } from '../helpers';
import { checkMetadata } from '../metadata';
import { PERMISSIONS } from '../project/permissions';
import { Finding, Subject } from '../rule';
import { checkSubscriptions } from '../settings/subscriptions';

/** A template whose two parts are known to be maps. */
export interface Template extends Tree {
  metadata: Tree;
  spec: Tree;
}

const PATCHABLE = {
  metadata: ['name', 'labels', 'annotations', 'finalizers'],
  spec: ['source', 'sources', 'sourceHydrator', 'destination', 'syncPolicy', 'ignoreDifferences'],
};

export function isTemplate(value: Value | undefined): value is Template {
  return isTree(value) && isTree(value.metadata) && isTree(value.spec);
}

/** Where a field of a template was written: in the generator's own template, or else in the set's. */
export function originOf(path: Path, generator: LocatedGenerator | undefined): Path {
  const own = generator?.fields.template;
  // A list is taken whole from one of the two.
  const listAt = path.findIndex((key) => typeof key === 'number');
  const inOwn = own instanceof Opaque || isNonEmpty(valueAt(own, listAt < 0 ? path : path.slice(0, listAt)));
  return inOwn ? [...generator!.path, 'template', ...path] : ['spec', 'template', ...path];
}

/** Where a field of a generated application was written. Its namespace is always the set's. */
export function originInSet(path: Path, generator: LocatedGenerator | undefined): Path {
  return path[0] === 'metadata' && path[1] === 'namespace' ? path : originOf(path, generator);
}

/**
 * Whether a part of a template is filled with a parameter that may be a secret, so that no message may show the result.
 */
export function mayBeSecret(written: Value | undefined): boolean {
  return contains(
    written,
    (value) => typeof value === 'string' && (value.match(/\{\{[^{}]*/g) ?? []).some(isSecretName),
  );
}

export function checkTemplates(subject: Subject): Finding[] {
  const { manifest } = subject;
  const preserves = valueAt(manifest.spec, ['syncPolicy', 'preserveResourcesOnDeletion']) === true;
  const maskPatched = maskPatchedFields(manifest.spec);
  const findings = templatesOf(manifest.spec).flatMap(({ template, generator }) => {
    if (!isTemplate(template)) return [];
    const [metadata, spec] = [template.metadata, template.spec].map(
      (part) => mapChildren(part, withoutPlaceholders) as Tree,
    );
    return [
      ...checkTemplateFields(template, manifest, preserves).map((found) => ({
        ...found,
        path: originOf(found.path, generator),
      })),
      ...checkAsApplication(applicationOf(maskPatched({ metadata, spec }), manifest), subject).map((found) => ({
        ...found,
        path: originInSet(found.path, generator),
      })),
    ];
  });
  const patch = valueAt(manifest, PATCH_PATH);
  return preserves && typeof patch === 'string' && patch.includes(RESOURCES_FINALIZER)
    ? [...findings, finalizerDespitePreserve(PATCH_PATH)]
    : findings;
}

function checkTemplateFields(
  { metadata: { namespace, finalizers }, spec }: Template,
  set: Manifest,
  preserves: boolean,
): Finding[] {
  const findings = checkEachText(preserves ? finalizers : [], (name, index) =>
    CASCADE_FINALIZERS.includes(name) ? [finalizerDespitePreserve(['metadata', 'finalizers', index])] : [],
  );
  if (spec.project === '') findings.push(emptyProject(['spec', 'project']));
  if (
    typeof namespace === 'string' &&
    typeof set.metadata.namespace === 'string' &&
    namespace !== set.metadata.namespace
  ) {
    const fix = 'remove it; the workloads go to destination.namespace';
    findings.push(
      ignored(['metadata', 'namespace'], "since the applications live in the set's namespace", fix, namespace),
    );
  }
  return findings;
}

/** An application would get the default project, but a set refuses to make one that names none. */
export function emptyProject(path: Path): Finding {
  return finding(SET_RULES.template, path, undefined, 'is empty', 'name a project, such as "default"');
}

function finalizerDespitePreserve(path: Path): Finding {
  const problem =
    'gives applications the finalizer that deletes their workloads, although preserveResourcesOnDeletion is set';
  return finding(
    SET_RULES.preserve,
    path,
    undefined,
    problem,
    'remove the finalizer to keep the workloads, or else the flag',
  );
}

/** A function that makes each field of a template unknown that the set's `templatePatch` may set. */
export function maskPatchedFields(spec: Value | undefined): (template: Template) => Template {
  const patches = fieldsPatchMaySet(spec);
  const [inMetadata, inSpec] = (['metadata', 'spec'] as const).map((part) =>
    Object.fromEntries(PATCHABLE[part].filter((field) => patches(part, field)).map((field) => [field, new Unknown()])),
  );
  return (template) => ({ metadata: { ...template.metadata, ...inMetadata }, spec: { ...template.spec, ...inSpec } });
}

/** The Application that a set makes of a template. A name or a project that it lacks is reported elsewhere. */
export function applicationOf({ metadata, spec }: Template, set: Manifest): Manifest {
  return {
    apiVersion: set.apiVersion,
    kind: 'Application',
    metadata: { name: new Unknown(), ...metadata, namespace: set.metadata.namespace ?? new Unknown() },
    spec: { ...spec, project: spec.project || new Unknown() },
  };
}

/** Runs an application's own checks, and those against its project. */
export function checkAsApplication(manifest: Manifest, set: Subject): Finding[] {
  const subject = { ...set, manifest, ignoreChanges: undefined };
  return [checkMetadata, checkFinalizers, checkSubscriptions, ...APPLICATION.checks, ...PERMISSIONS.checks]
    .flatMap((check) => check(subject))
    .map((found) =>
      isKnown(found.value) ? found : { ...found, value: found.value instanceof Unknown ? found.value.text : undefined },
    );
}

export function checkIgnoredDifferences({ manifest: { spec } }: Subject): Finding[] {
  return checkEachTree(valueAt(spec, ['ignoreApplicationDifferences']), (entry, index) =>
    below(['spec', 'ignoreApplicationDifferences', index], checkIgnoredDifference(entry)),
  );
}

function checkIgnoredDifference({ jsonPointers, jqPathExpressions }: Tree): Finding[] {
  if (!jsonPointers && !jqPathExpressions) {
    return [ignored([], 'since it names no field', 'give jsonPointers or jqPathExpressions')];
  }
  const fix = 'write it as "/spec/syncPolicy", with "~1" for a "/" in a key';
  return checkEachText(jsonPointers, (pointer, index) =>
    parsePointer(pointer) ? [] : [ignored(['jsonPointers', index], 'since it is no JSON pointer', fix, pointer)],
  );
}
