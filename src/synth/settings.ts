// An `ArgoSettings` as its constructor leaves it, and its checks.
import { IConstruct } from 'constructs';
import { applySkipsAndLevels } from './check';
import { Analysis } from './findings';
import { FILE_OBJECT, OBJECT } from './managed-object';
import { scopeOf, ScopeSettings } from './scope';
import { InstalledSettings } from '../argocd/settings';
import { checkSettings } from '../checks/settings';
import { SettingsSubject } from '../checks/settings/subject';
import { Finding } from '../findings/finding';
import { codeIn, StackIndex } from '../terraform/stack-index';
import { bindLazies, bindTokens } from '../terraform/tokens';
import { capture } from '../values/capture';
import { Marker } from '../values/marker';
import { isKnown, itemsOf, Path, Tree, valueAt } from '../values/value';

export interface DeclaredSettings {
  readonly construct: IConstruct;
  /** With a line of text for each policy, and with their secrets. */
  readonly props: Tree;
  /** The props whose values go to a Secret. */
  readonly secretPaths: Path[];
  /** It is missing if a prop cannot be used. */
  readonly installed?: InstalledSettings;
  readonly skipChecks: string[];
  /** The scope of each `ArgoCd` that was given these settings. */
  readonly users: ScopeSettings[];
}

export const SETTINGS = new Marker<DeclaredSettings>('DeclaredSettings');

/** For settings in a stack. The first `ArgoCd` that was given them says what is skipped, and what is an error. */
export function analyseSettings(declared: DeclaredSettings, index: StackIndex): Analysis {
  const { construct, props, secretPaths, installed, skipChecks, users } = declared;
  const scope = users[0] ?? scopeOf(construct);
  const findings = checkSettings({
    props: bindLazies(construct, props) as Tree,
    secretPaths,
    settings: installed,
    version: scope.version,
    projects: projectsIn(construct.node.root),
    isSensitive: (token) => index.isSensitive(codeIn(bindTokens(construct, token))),
  });
  return { construct, findings: applySkipsAndLevels(findings, scope, skipChecks) };
}

/** For settings outside any stack, which no synthesis visits. The rest of the app does not exist yet. */
export function checkSettingsAlone({ props, secretPaths, installed }: DeclaredSettings): Finding[] {
  return checkSettings({ props, secretPaths, settings: installed, projects: new Map(), isSensitive: () => false });
}

function projectsIn(root: IConstruct): SettingsSubject['projects'] {
  const projects = root.node
    .findAll()
    .flatMap((construct) => OBJECT.get(construct) ?? FILE_OBJECT.get(construct) ?? [])
    .filter(({ kind }) => kind === 'AppProject');
  if (!projects.every(({ name }) => isKnown(capture(name)))) return new Map();
  return new Map(
    projects.map(({ name, draft }) => {
      const roles = draft.get(['spec', 'roles']) ?? [];
      const names = itemsOf(roles).map((role) => valueAt(role, ['name']) ?? role);
      const areKnown = Array.isArray(roles) && isKnown(names) && draft.overrides.length === 0;
      return [name, areKnown ? names.map(String) : undefined];
    }),
  );
}
