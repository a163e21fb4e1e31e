import { TerraformProvider } from 'cdktf';
import { IConstruct } from 'constructs';
import { Marker } from '../manifest/marker';
import { Version } from '../manifest/version';

/** What an `ArgoCd` says about the objects below it. */
export interface ScopeSettings {
  /** The namespace that Argo CD runs in. It is missing only where there is no `ArgoCd`. */
  readonly namespace?: string;
  readonly version?: Version;
  readonly provider?: TerraformProvider;
  readonly skipChecks: string[];
  readonly logicalIdPrefix?: string;
}

export const SCOPE = new Marker<ScopeSettings>('ScopeSettings');

/** The settings of the nearest `ArgoCd` at or above a construct. */
export function scopeOf(construct: IConstruct | undefined): ScopeSettings {
  return construct ? SCOPE.get(construct) ?? scopeOf(construct.node.scope) : { skipChecks: [] };
}
