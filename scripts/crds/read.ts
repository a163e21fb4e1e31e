import * as fs from 'node:fs';
import * as path from 'node:path';
import { parse } from 'yaml';

const KINDS = ['Application', 'AppProject', 'ApplicationSet'];

/** The part of OpenAPI that Argo CD's CRDs use. */
export interface Schema {
  readonly type?: string;
  readonly properties?: Record<string, Schema>;
  readonly required?: string[];
  readonly items?: Schema;
  readonly additionalProperties?: Schema;
  readonly enum?: string[];
  readonly maxLength?: number;
  readonly 'x-kubernetes-int-or-string'?: boolean;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
}

/** The schema of each kind, from a folder of Argo CD's CRDs. */
export function readSchemas(folder: string): Map<string, Schema> {
  return new Map(
    KINDS.map((kind) => {
      const { spec } = parse(fs.readFileSync(path.join(folder, `${kind.toLowerCase()}-crd.yaml`), 'utf8'));
      return [kind, spec.versions[0].schema.openAPIV3Schema];
    }),
  );
}
