// Argo CD rewrites an object from Go structs whenever a sync starts, which drops every optional `false`, `0`, `""`,
// `[]` and `{}`. Terraform would put them back at each deploy, so they are never written.
import { GENERATOR_KINDS, generatorType, isCombination } from './application-set/generators';
import { childType, specType, Type } from './field-table';
import { isTree, Manifest, put, Tree, Value } from '../values/value';

/** Fields whose zero value differs from their absence, as `field` or `parent.field`. Argo CD keeps these. */
const MEANINGFUL = new Set([
  // Application
  'automated',
  'automated.enabled',
  'retry',
  'backoff.factor',
  'managedNamespaceMetadata',
  'revisionHistoryLimit',
  'valuesObject',
  'plugin',
  'parameters.string',
  'parameters.array',
  'parameters.map',
  'patches.target',
  // AppProject
  'namespaceResourceWhitelist',
  'orphanedResources',
  'orphanedResources.warn',
  // ApplicationSet
  ...GENERATOR_KINDS.map((kind) => `generators.${kind}`),
  'list.elements',
  'requeueAfterSeconds',
  'scmProvider.awsCodeCommit',
  'gitlab.includeSharedProjects',
  'filters.repositoryMatch',
  'filters.labelMatch',
  'filters.branchMatch',
  'filters.targetBranchMatch',
  'filters.titleMatch',
  'strategy.rollingSync',
  'steps.maxUpdate',
  // In `sources`, unlike in `source`, Argo CD keeps an empty block, and it turns the detection of the tool off.
  'sources.directory',
  'sources.kustomize',
]);

/** Whether the field's zero value means something else than leaving the field out. */
export function keepsZero(parent: string, field: string): boolean {
  return MEANINGFUL.has(field) || MEANINGFUL.has(`${parent}.${field}`);
}

/** The manifest without nulls, and without the zero values that mean the same as their absence. */
export function prune(manifest: Manifest): Manifest {
  const result = withoutNulls(manifest) as Manifest;
  if (isTree(result.metadata)) removeZeros(result.metadata);
  const type = specType(manifest.kind);
  if (type && manifest.spec != null) result.spec = pruneValue(manifest.spec, type, 'spec');
  return result;
}

/** A source as it would be pruned in `spec.source`, where an empty block of a tool has no meaning. */
export function pruneSource(source: Tree): Value {
  return pruneValue(source, childType(specType('Application')!, 'source')!, 'source');
}

function withoutNulls(manifest: Manifest): Tree {
  const result: Tree = {};
  for (const key of Object.keys(manifest)) {
    if (manifest[key] !== null) put(result, key, key === 'spec' ? manifest[key] : dropNullKeys(manifest[key]));
  }
  return result;
}

function removeZeros(metadata: Tree): void {
  for (const key of Object.keys(metadata)) if (key !== 'name' && isZero(metadata[key])) delete metadata[key];
}

function dropNullKeys(value: Value): Value {
  if (!isTree(value)) return value;
  const result: Tree = {};
  for (const key of Object.keys(value)) if (value[key] !== null) put(result, key, dropNullKeys(value[key]));
  return result;
}

function pruneValue(value: Value, type: Type, name: string): Value {
  if (type.kind === 'list' && Array.isArray(value)) {
    return Array.from(value, (item) => pruneValue(item, type.item, name));
  }
  if (type.kind === 'map') return type.item.kind === 'any' ? value : dropNullKeys(value);
  if (type.kind !== 'struct' || !isTree(value)) return value;

  const result: Tree = {};
  for (const key of Object.keys(value)) {
    if (value[key] === null) continue;
    const field = type.fields.get(key);
    // The CRD has no schema for a matrix or a merge inside another, but Argo CD reads it as it does the outer one.
    const child = field
      ? pruneValue(value[key], isCombination(key) ? generatorType(key) : field.type, key)
      : value[key];
    if (!field || field.required || !isZeroOf(child, field.type) || keepsZero(name, key)) put(result, key, child);
  }
  return result;
}

function isZero(value: Value): boolean {
  return value === '' || (Array.isArray(value) ? value.length === 0 : isTree(value) && Object.keys(value).length === 0);
}

/** A zero of another type stays, for the checks to report. */
function isZeroOf(value: Value, type: Type): boolean {
  switch (type.kind) {
    case 'string':
      return value === '';
    case 'boolean':
      return value === false;
    case 'integer':
      return value === 0;
    case 'list':
      return Array.isArray(value) && isZero(value);
    case 'map':
    case 'struct':
      return isTree(value) && isZero(value);
    default:
      return false;
  }
}
