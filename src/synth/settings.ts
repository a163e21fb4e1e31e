// An `ArgoSettings` as its constructor leaves it, and its checks.
import { IConstruct } from 'constructs';
import { ScopeSettings } from './scope';
import { Finding } from '../findings/finding';
import { Marker } from '../values/marker';
import { Path, Tree } from '../values/value';

export interface DeclaredSettings {
  readonly construct: IConstruct;
  /** With a line of text for each policy, and with their secrets. */
  readonly props: Tree;
  /** The props whose values go to a Secret. */
  readonly secretPaths: Path[];
  /** The chart's values. They are missing if a prop cannot be used. */
  readonly values?: Tree;
  readonly skipChecks: string[];
  /** The scope of each `ArgoCd` that was given these settings. */
  readonly users: ScopeSettings[];
}

export const SETTINGS = new Marker<DeclaredSettings>('DeclaredSettings');

export function checkDeclaredSettings(_: DeclaredSettings): Finding[] {
  return [];
}
