// The props that are not part of a manifest: their checks, and the form in which the back ends take them.
import { Definition } from './definition';
import { MANIFEST_PROPS, OBJECT_PROPS, PropNames, unknownProps } from './prop-names';
import { ArgoObjectProps, ArgoTimeouts } from './props';
import { childType, specType } from '../../argocd/field-table';
import { atLeast, OLDEST, parseVersion, Version } from '../../argocd/version';
import { allRules, RETIRED_RULES } from '../../checks';
import { closest, didYouMean } from '../../checks/suggest';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';
import { invalid } from '../../findings/invalid-prop';
import { DeclaredObject } from '../../synth/managed-object';
import { defaultLogicalId } from '../../synth/names';
import { IRule } from '../../synth/rule';
import { ScopeSettings } from '../../synth/scope';
import { resourceTypeIn } from '../../terraform/addresses';
import { Settings, unsupported } from '../../terraform/backends/backend';
import { withTokens } from '../../terraform/tokens';
import { capture } from '../../values/capture';
import { parseDuration } from '../../values/duration';
import { formatPointer, parsePointer } from '../../values/pointer';
import { Opaque, Path, Tree } from '../../values/value';

const TIMEOUT_PROPS: PropNames<ArgoTimeouts> = { create: true, update: true, delete: true };
const TERRAFORM_PROPS = [...Object.keys(OBJECT_PROPS), 'wait', 'waitOptions', 'validate', 'writeOnly'].filter(
  (name) => name !== 'name' && !(name in MANIFEST_PROPS),
);

export function readSettings(
  { kind, name, scope }: DeclaredObject,
  props: ArgoObjectProps,
  { wait, validate, writeOnlyRevision }: Definition,
): Settings {
  const { preventDestroy, importExisting, movedFrom, sensitive } = props;
  return {
    logicalId: props.logicalId ?? defaultLogicalId(scope.logicalIdPrefix, kind, String(name)),
    provider: props.provider ?? scope.provider,
    version: scope.version,
    controlPlaneNamespace: capture(scope.namespace ?? null),
    skipChecks: [...scope.skipChecks, ...(props.skipChecks ?? [])],
    warningsAsErrors: scope.warningsAsErrors,
    timeouts: capture(props.timeouts ?? {}) as Tree,
    ignoreChanges: (props.ignoreChanges ?? [])
      .filter((pointer) => checkPointer(kind, pointer).length === 0)
      .map((pointer) => parsePointer(pointer)!),
    preventDestroy,
    importExisting,
    movedFrom,
    sensitive,
    wait,
    validate,
    writeOnlyRevision,
  };
}

/** What is wrong with the props that `readSettings` reads. */
export function checkSettings(
  { kind, draft }: DeclaredObject,
  { movedFrom, timeouts, ignoreChanges, logicalId }: ArgoObjectProps,
): Finding[] {
  const lacksAddress = logicalId === undefined && draft.get(['metadata', 'name']) instanceof Opaque;
  return [
    movedFrom === undefined || resourceTypeIn(movedFrom)
      ? []
      : invalid(['movedFrom'], movedFrom, 'is not the address of a resource', 'copy it from "terraform state list"'),
    timeouts == null ? [] : checkTimeouts(capture(timeouts) as Tree),
    (ignoreChanges ?? []).flatMap((pointer) => checkPointer(kind, pointer)),
    checkLogicalId('logicalId', logicalId),
    lacksAddress
      ? invalid(
          ['name'],
          undefined,
          'holds a token, so the Terraform address cannot be made from it',
          'give a logicalId as well',
        )
      : [],
  ].flat();
}

function checkTimeouts(timeouts: Tree): Finding[] {
  const durations = Object.entries(timeouts).flatMap(([step, value]) => checkDuration(['timeouts', step], value));
  return [...unknownProps(timeouts, [TIMEOUT_PROPS], ['timeouts']), ...durations];
}

/** A deep copy with the same tokens, so that later changes to the user's objects have no effect. */
export function copyOfProps<T extends object>(props: T): T {
  return withTokens(capture(props));
}

/** For an object that is written to a file. */
export function checkNoTerraformProps(props: object): Finding[] {
  const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  return Object.entries(props)
    .filter(([name, value]) => TERRAFORM_PROPS.includes(name) && isSet(value))
    .map(([name]) =>
      unsupported(
        name,
        undefined,
        'needs Terraform, but this object is written to a file',
        'remove it, or move the object out of the ArgoManifests',
      ),
    );
}

/** A protection that is asked for is never left out in silence, not even if it comes from the defaults. */
export function checkDeletionProtection(value: unknown, { folder }: ScopeSettings): Finding[] {
  if (value != null && typeof value !== 'boolean') {
    return invalid(['deletionProtection'], value, 'must be known at synth', 'give true or false');
  }
  const problem = 'needs Terraform, but this object is written to a file';
  const fix = 'set it to false here, or move the object out of the ArgoManifests';
  return value && folder ? [unsupported('deletionProtection', undefined, problem, fix)] : [];
}

export function checkDuration(path: Path, value: unknown): Finding[] {
  const isValid = capture(value) instanceof Opaque || (typeof value === 'string' && (parseDuration(value) ?? -1) >= 0);
  return isValid ? [] : invalid(path, value, 'is not a duration', 'write it as "90s", "10m" or "1h30m"');
}

/** The version in the text, if the library supports it. */
export function versionOf(text: string | undefined): Version | undefined {
  const version = typeof text === 'string' ? parseVersion(text) : undefined;
  return version && atLeast(version, OLDEST) ? version : undefined;
}

export function checkVersion(prop: string, text: string | undefined): Finding[] {
  if (text === undefined || versionOf(text)) return [];
  return invalid(
    [prop],
    text,
    `must be a version of Argo CD from ${OLDEST} on, known at synth`,
    'write it as "2.14" or "v3.1.2", or leave it out',
  );
}

export function checkLogicalId(prop: string, id: string | undefined): Finding[] {
  if (id === undefined || /^[A-Za-z_][\w-]*$/.test(id)) return [];
  return invalid(
    [prop],
    id,
    'must be a Terraform identifier',
    'use letters, digits, "_" and "-", and start with a letter',
  );
}

export function checkSkipChecks(ids: string[] | undefined, ownRules: IRule[]): Finding[] {
  if (ids != null && !Array.isArray(ids)) {
    return invalid(['skipChecks'], ids, 'must be a list', 'write it as ["generic-name"]');
  }
  return (ids ?? []).flatMap((id) => {
    const isFatal = allRules().some((rule) => rule.id === id && rule.fatal);
    if (isFatal) {
      return invalid(
        ['skipChecks'],
        id,
        'names a rule that cannot be skipped',
        'remove it, and mend what the rule reports',
      );
    }
    const known = [...allRules(), ...ownRules].map((rule) => rule.id);
    const exists = known.includes(id) || RETIRED_RULES.includes(id);
    return exists ? [] : unknownName('skipChecks', id, 'rule', known, 'use the id in brackets at the end of a message');
  });
}

/** The finding for a prop that names a `what` that does not exist. */
export function unknownName(prop: string, name: string, what: string, known: string[], fix: string): Finding[] {
  return invalid([prop], name, `names no ${what}`, didYouMean(closest(name, known), fix));
}

/** A warning for a name that is not known, if it is close to one that is. */
export function nearMiss(prop: string, name: string, what: string, known: string[]): Finding[] {
  const guess = known.includes(name) ? undefined : closest(name, known, 2);
  return guess
    ? [
        {
          rule: CONSTRUCT_RULES.unknownProp,
          path: [prop],
          value: name,
          problem: `names no ${what}`,
          fix: didYouMean(guess, ''),
        },
      ]
    : [];
}

/** A pointer that leads nowhere would ignore nothing, in silence. */
function checkPointer(kind: string, pointer: string): Finding[] {
  const refuse = (problem: string, fix: string): Finding[] => invalid(['ignoreChanges'], pointer, problem, fix);
  const path = typeof capture(pointer) === 'string' ? parsePointer(pointer) : undefined;
  if (!path) {
    return refuse(
      'must hold JSON pointers that are known at synth',
      'write it as "/spec/source/targetRevision", with "~1" for a "/" in a key',
    );
  }
  let type = specType(kind);
  if (!type || (path[0] === 'metadata' && ['labels', 'annotations', 'finalizers'].includes(path[1]))) return [];
  if (path[0] !== 'spec') {
    return refuse(
      'points outside what others can change',
      'point into /spec, /metadata/labels, /metadata/annotations or /metadata/finalizers',
    );
  }
  for (let depth = 1; depth < path.length && type.kind !== 'object' && type.kind !== 'any'; depth++) {
    const parent = formatPointer(path.slice(0, depth));
    if (type.kind === 'list' && !/^\d+$/.test(path[depth])) {
      return refuse(`has no index after the list ${parent}`, 'give the index of one item, or point at the whole list');
    }
    const child = childType(type, path[depth]);
    if (!child) {
      const guess = type.kind === 'struct' ? closest(path[depth], type.fields.keys()) : undefined;
      const fix = guess ? `did you mean "${guess}"?` : `point at ${parent} or at one of its fields`;
      return refuse(`points at nothing, since ${parent} has no field "${path[depth]}"`, fix);
    }
    type = child;
  }
  return [];
}
