// The fields around `spec`, which are Kubernetes' and not in the field table.
import { Field, specType, structType, Type } from '../argocd/field-table';
import { SERVER_METADATA } from '../argocd/server-fields';

/** Top-level fields that the cluster writes. Only an Application has an `operation`. */
export const SERVER_FIELDS = ['status', 'operation'];

const TEXT: Type = { kind: 'string' };
const BOOLEAN: Type = { kind: 'boolean' };
const ANY: Type = { kind: 'any' };
const TEXT_MAP: Type = { kind: 'map', item: TEXT };

function struct(required: Record<string, Type>, optional: Record<string, Type>): Type {
  const fields = (types: Record<string, Type>, flags: object): [string, Field][] =>
    Object.entries(types).map(([key, type]) => [key, { type, ...flags }]);
  return structType([...fields(required, { required: true }), ...fields(optional, {})]);
}

const OWNER = struct(
  { apiVersion: TEXT, kind: TEXT, name: TEXT, uid: TEXT },
  { controller: BOOLEAN, blockOwnerDeletion: BOOLEAN },
);

const METADATA = struct(
  { name: TEXT },
  {
    namespace: TEXT,
    labels: TEXT_MAP,
    annotations: TEXT_MAP,
    finalizers: { kind: 'list', item: TEXT },
    generateName: TEXT,
    ownerReferences: { kind: 'list', item: OWNER },
    ...Object.fromEntries(SERVER_METADATA.map((key) => [key, ANY])),
  },
);

const HEADER = { apiVersion: TEXT, kind: TEXT, metadata: METADATA };

const OBJECT_TYPES: Record<string, Type> = {
  Application: struct({ ...HEADER, spec: specType('Application')! }, { status: ANY, operation: ANY }),
  ApplicationSet: struct({ ...HEADER, spec: specType('ApplicationSet')! }, { status: ANY }),
  AppProject: struct({ ...HEADER, spec: specType('AppProject')! }, { status: ANY }),
  Secret: struct(HEADER, { type: TEXT, immutable: BOOLEAN, data: TEXT_MAP, stringData: TEXT_MAP }),
};

/** The type of a whole object: one of Argo CD's kinds, or a Secret. */
export function objectType(kind: string): Type {
  return OBJECT_TYPES[kind];
}
