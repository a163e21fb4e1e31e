import { InstalledSettings } from '../../argocd/settings';
import { Version } from '../../argocd/version';
import { Path, Tree, Value } from '../../values/value';

/** An `ArgoSettings` that is checked. Its props may have any type, since a wrong one is only a finding. */
export interface SettingsSubject {
  /** With a line of text for each policy. */
  readonly props: Tree;
  /** The props whose values go to a Secret. */
  readonly secretPaths: Path[];
  /** What its values amount to. It is missing if a prop cannot be used. */
  readonly settings?: InstalledSettings;
  readonly version?: Version;
  /** The app's projects by name, each with the names of its roles if they are known. Empty, if nothing is known. */
  readonly projects: ReadonlyMap<string, string[] | undefined>;
  /** Whether a token takes from a sensitive variable. */
  isSensitive(token: Value): boolean;
}
