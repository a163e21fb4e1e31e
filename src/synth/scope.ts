import { TerraformProvider } from 'cdktf';
import { IConstruct } from 'constructs';
import { IRule } from './rule';
import { InstalledSettings } from '../argocd/settings';
import { Version } from '../argocd/version';
import { Marker } from '../values/marker';

/** What an `ArgoManifests` says about its folder. */
export interface OutputFolder {
  readonly construct: IConstruct;
  /** An absolute path, or nothing if the prop cannot be used. */
  readonly outdir?: string;
  readonly allowEmpty: boolean;
}

/** What the enclosing `ArgoCd` and `ArgoManifests` say about the objects below them. */
export interface ScopeSettings {
  /** The namespace that Argo CD runs in. It is missing only where there is no `ArgoCd`. */
  readonly namespace?: string;
  readonly version?: Version;
  readonly provider?: TerraformProvider;
  readonly skipChecks: string[];
  readonly rules: IRule[];
  readonly warningsAsErrors?: boolean;
  readonly logicalIdPrefix?: string;
  /** What the `ArgoSettings` say, if the `ArgoCd` was given any. */
  readonly settings?: InstalledSettings;
  /** Where the objects are written, if Terraform does not deploy them. */
  readonly folder?: OutputFolder;
}

export const NO_SCOPE: ScopeSettings = { skipChecks: [], rules: [] };

export const SCOPE = new Marker<ScopeSettings>('ScopeSettings');

/** The settings at a construct, which may be a scope itself. */
export function scopeOf(construct: IConstruct | undefined): ScopeSettings {
  let scope = construct;
  while (scope && !SCOPE.get(scope)) scope = scope.node.scope;
  return SCOPE.get(scope) ?? NO_SCOPE;
}

/** The folder of a construct that is an `ArgoManifests`. */
export function folderOf(construct: IConstruct): OutputFolder | undefined {
  const folder = SCOPE.get(construct)?.folder;
  return folder?.construct === construct ? folder : undefined;
}
