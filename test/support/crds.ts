// Argo CD's CRDs for the control plane: the real ones if ARGOCD_CRD_DIR names them, else stand-ins made from the field
// table.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parse } from 'yaml';
import { workerCache } from './worker-cache';
import { specType, Type } from '../../src/argocd/field-table';
import { atLeast } from '../../src/argocd/version';

export type Kind = 'Application' | 'AppProject' | 'ApplicationSet';

/** The version of Argo CD that the tests run, and of the CRDs in ARGOCD_CRD_DIR. The field table may be newer. */
export const TESTED = '3.5';

const OPEN = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

export function crd(kind: Kind, version = TESTED) {
  const folder = realFolder(version);
  if (!folder) return standInCrd(kind, version);
  // Parsing one takes up to two seconds.
  const file = path.join(folder, `${kind.toLowerCase()}-crd.yaml`);
  if (!workerCache.has(file)) workerCache.set(file, parse(fs.readFileSync(file, 'utf8')));
  return workerCache.get(file);
}

/** A CRD that takes all that a real Argo CD writes. */
export function liveCrd(kind: Kind) {
  const definition = crd(kind);
  if (realFolder(TESTED)) return definition;
  const [version] = definition.spec.versions;
  Object.assign(
    version.schema.openAPIV3Schema.properties,
    { status: OPEN },
    kind === 'Application' && { operation: OPEN },
  );
  if (kind === 'ApplicationSet') version.subresources = { status: {} };
  return definition;
}

const SELDOM_USED: Record<Kind, string[]> = {
  Application: ['sourceHydrator'],
  AppProject: [],
  ApplicationSet: ['sourceHydrator', 'kustomize', 'directory', 'scmProvider', 'pullRequest', 'clusterDecisionResource'],
};

/** A copy of a schema without the fields of these names, at any depth. */
const without = (schema: object, names: string[]) =>
  JSON.parse(JSON.stringify(schema), (key, value) => (names.includes(key) ? undefined : value));

/**
 * The Kubernetes provider walks the whole schema for each call. This leaves `status` open, and drops large parts that
 * few tests use.
 */
export function trim(definition: any) {
  const result = without(definition, SELDOM_USED[definition.spec.names.kind as Kind]);
  const { properties } = result.spec.versions[0].schema.openAPIV3Schema;
  properties.status = OPEN;
  // Each generator has a template of its own, and the sources in those are most of what is left of a set.
  const spec = properties.spec.properties;
  spec.generators &&= without(spec.generators, ['source', 'sources']);
  return result;
}

/** Older versions are looked for beside ARGOCD_CRD_DIR, in folders named like v2.14.21. */
export function realFolder(version: string) {
  const tested = process.env.ARGOCD_CRD_DIR;
  if (!tested || version === TESTED) return tested;
  const name = fs.readdirSync(path.dirname(tested)).find((sibling) => sibling.startsWith(`v${version}.`));
  return name && path.join(path.dirname(tested), name);
}

function schemaOf(type: Type, version: string): any {
  switch (type.kind) {
    case 'list':
      return { type: 'array', items: schemaOf(type.item, version) };
    case 'map':
      return { type: 'object', additionalProperties: schemaOf(type.item, version) };
    case 'object':
      return OPEN;
    case 'any':
      return { 'x-kubernetes-preserve-unknown-fields': true };
    case 'int-or-string':
      return { anyOf: [{ type: 'integer' }, { type: 'string' }], 'x-kubernetes-int-or-string': true };
    case 'struct': {
      const fields = [...type.fields].filter(([, field]) => !field.since || atLeast(version, field.since));
      const properties = fields.map(([name, field]) => [
        name,
        { ...schemaOf(field.type, version), enum: field.oneOf, maxLength: field.maxLength },
      ]);
      return {
        ...struct(Object.fromEntries(properties)),
        required: fields.filter(([, field]) => field.required).map(([name]) => name),
      };
    }
    default:
      return { type: type.kind };
  }
}

const struct = (properties: object) => ({ type: 'object', properties });
const string = { type: 'string' };

/** The parts of `operation` and `status` that the stand-in controller writes. */
function controllerFields({ source, sources, destination, ignoreDifferences }: any) {
  const revisions = { revision: string, revisions: { type: 'array', items: string } };
  const synced = struct({ ...revisions, source, sources });
  const operation = struct({ initiatedBy: struct({ automated: { type: 'boolean' } }), sync: synced });
  return {
    operation,
    status: struct({
      health: struct({ status: string }),
      history: {
        type: 'array',
        items: struct({ id: { type: 'integer' }, deployedAt: string, ...revisions, source, sources }),
      },
      operationState: struct({ phase: string, startedAt: string, operation, syncResult: synced }),
      reconciledAt: string,
      sync: struct({
        status: string,
        ...revisions,
        comparedTo: struct({ source, sources, destination, ignoreDifferences }),
      }),
    }),
  };
}

export function standInCrd(kind: Kind, version: string) {
  const spec = schemaOf(specType(kind)!, version);
  const plural = `${kind.toLowerCase()}s`;
  const rest = kind === 'Application' ? controllerFields(spec.properties) : { status: OPEN };
  const openAPIV3Schema = {
    ...struct({ apiVersion: string, kind: string, metadata: { type: 'object' }, spec, ...rest }),
    required: ['metadata', 'spec'],
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.argoproj.io` },
    spec: {
      group: 'argoproj.io',
      scope: 'Namespaced',
      names: { kind, plural, singular: kind.toLowerCase() },
      versions: [{ name: 'v1alpha1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}
