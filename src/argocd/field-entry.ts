/**
 * A field as the generated table stores it. `type` is a scalar's or a struct's name, after `[]` for a list or `{}` for
 * a map.
 */
export interface FieldEntry {
  readonly type: string;
  readonly required?: boolean;
  /** The first Argo CD version with this field, if that is later than its parent's. */
  readonly since?: string;
  readonly oneOf?: string[];
  readonly maxLength?: number;
}
