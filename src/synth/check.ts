// Runs the checks on one built object, and puts its findings into the form that the user sees.
import { Built } from './build';
import { isError } from './findings';
import { ScopeSettings } from './scope';
import { runTeamRules } from './team-rules';
import { check } from '../checks';
import { Catalog } from '../checks/catalog';
import { skippedByAnnotation } from '../checks/skips';
import { CONSTRUCT_RULES } from '../findings/construct-rules';
import { Finding, Level } from '../findings/finding';
import { isContentField } from '../findings/secrets';

/** The objects of the same installation of Argo CD. */
export interface Catalogs {
  /** Those of the object's own stack or folder. */
  readonly catalog: Catalog;
  /** Those, and the projects and Secrets that the rest of the app has, if it has any. */
  readonly wideCatalog?: Catalog;
}

export function checkObject(built: Built, catalogs: Catalogs): Finding[] {
  // An override is the way to write a field that is newer than this library.
  const ours = checkWithin(built, catalogs).map((finding) =>
    finding.rule.id !== 'unknown-field' || !built.isOverridden(finding.path)
      ? finding
      : {
          ...finding,
          rule: CONSTRUCT_RULES.overrideUnknown,
          problem: `${finding.problem}, and if your Argo CD lacks it too the provider may drop it without a word`,
          fix: `skip this rule if your Argo CD has the field, else: ${finding.fix}`,
        },
  );
  return [...ours, ...runTeamRules(built)];
}

function checkWithin(
  { object: { scope, resources }, manifest, writtenValues }: Built,
  { catalog, wideCatalog }: Catalogs,
): Finding[] {
  const { version, namespace: controlPlaneNamespace, settings } = scope;
  const checkWith = (others: Catalog): Finding[] =>
    check({
      manifest,
      version,
      controlPlaneNamespace,
      settings,
      ignoreChanges: resources?.settings.ignoreChanges,
      writtenValues,
      catalog: others,
    });
  const findings = checkWith(wideCatalog ?? catalog);
  if (!wideCatalog || !findings.some(isError)) return findings;
  // That another stack reaches the same cluster is likely but not certain, so what follows from it is a warning.
  const certain = checkWith(catalog).filter(isError);
  const isCertain = ({ rule, problem }: Finding): boolean =>
    certain.some((other) => other.rule === rule && other.problem === problem);
  return [
    ...certain,
    ...findings.filter((finding) => !isCertain(finding)).map((finding) => withLevel(finding, 'warning')),
  ];
}

/** The findings that count, each with its place in a file, and without its value if the object is hidden. */
export function forUser(
  { object: { scope, skipChecks, document }, manifest }: Built,
  findings: Finding[],
  hidden = false,
): Finding[] {
  return applySkipsAndLevels(findings, scope, [...skipChecks, ...skippedByAnnotation(manifest)]).map((finding) => {
    const isSecret = hidden && isContentField(finding.path);
    return {
      ...finding,
      value: isSecret ? undefined : finding.value,
      location: finding.location ?? document?.locate(finding.path),
    };
  });
}

/** The findings that are not skipped, at the level that the scope gives them. */
export function applySkipsAndLevels(findings: Finding[], scope: ScopeSettings, skipChecks: string[] = []): Finding[] {
  const kept = findings.filter(
    ({ rule }) => rule.fatal || !(scope.skipChecks.includes(rule.id) || skipChecks.includes(rule.id)),
  );
  return scope.warningsAsErrors ? kept.map((finding) => withLevel(finding, 'error')) : kept;
}

function withLevel(finding: Finding, level: Level): Finding {
  return { ...finding, rule: { ...finding.rule, level } };
}
