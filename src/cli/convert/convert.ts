// From loaded YAML to one source file, and to what the user should know about it.
import { Api, Assembly } from './api';
import { printGo } from './go';
import { declare } from './program';
import { printPython } from './python';
import { printTypeScript } from './typescript';
import { Loaded } from '../../argocd/documents/load';
import { withSpacedPolicies } from '../../argocd/policy';
import { prune } from '../../argocd/zero-values';
import { check } from '../../checks';
import { Catalog } from '../../checks/catalog';
import { Finding } from '../../findings/finding';
import { describeFinding } from '../../findings/message';
import { Call, isTree, Manifest, mapChildren, Value } from '../../values/value';
import { INCLUDE_RULES } from '../../yaml/rules';

export const PRINTERS = { typescript: printTypeScript, python: printPython, go: printGo };
export type Language = keyof typeof PRINTERS;

export interface Converted {
  /** Missing if the input has nothing to convert. */
  readonly code?: string;
  /** The mistakes in the input and what is left out, each with its file and line. */
  readonly findings: Finding[];
}

/** If one rule has more findings than this, a single comment sums them up. */
const MAX_COMMENTS = 3;

export function convert({ objects, findings: loaded }: Loaded, language: Language, assembly: Assembly): Converted {
  const fix = 'to apply it, run "kustomize build" and convert the output';
  const fileFindings = loaded.map((finding) =>
    finding.rule === INCLUDE_RULES.kustomization ? { ...finding, fix } : finding,
  );
  const manifests = objects.map(({ manifest }) =>
    withSpacedPolicies(
      prune({ ...manifest, metadata: { ...manifest.metadata, namespace: manifest.metadata.namespace || 'argocd' } }),
    ),
  );
  const catalog = new Catalog(manifests);
  const checked = objects.map(({ kind, name, findings: fromReading, locate }, index) => {
    const manifest = manifests[index];
    const fromChecks = check({ manifest, catalog }).map((finding) => ({ ...finding, location: locate(finding.path) }));
    // Synth repeats the checks' warnings, but cannot know what reading the YAML found.
    const comments = [...fromReading, ...fromChecks.filter(isError)].map(toComment);
    return {
      kind,
      name,
      manifest: withValuesObjects(manifest) as Manifest,
      comments,
      findings: [...fromReading, ...fromChecks],
    };
  });
  const findings = [...fileFindings, ...checked.flatMap((object) => object.findings)];
  if (objects.length === 0) return { findings };

  const comments = summarize(
    fileFindings.filter((finding) => isError(finding) || finding.rule === INCLUDE_RULES.skipped),
  );
  return {
    code: PRINTERS[language]({ comments, ...declare(checked, new Api(assembly)) }, assembly),
    findings,
  };
}

/**
 * Pruning marks a `valuesObject` with a null to be written as text. In the code it stays an object, since the library
 * does that again.
 */
function withValuesObjects(value: Value): Value {
  if (!isTree(value) || !(value.values instanceof Call)) return mapChildren(value, withValuesObjects);
  const { values, ...rest } = value;
  return { ...rest, valuesObject: values.args[0] };
}

export function isError({ rule }: Finding): boolean {
  return rule.level === 'error';
}

function summarize(findings: Finding[]): string[] {
  return [...new Set(findings.map(({ rule }) => rule))]
    .flatMap((rule) => {
      const same = findings.filter((finding) => finding.rule === rule);
      const problem = `documents are left out in ${same.length} places, such as ${same[0].location}`;
      return same.length <= MAX_COMMENTS
        ? same
        : [{ rule, path: [], problem, fix: 'convert has named each on standard error' }];
    })
    .map(toComment);
}

function toComment(finding: Finding): string {
  return `${isError(finding) ? 'FIXME' : 'NOTE'} ${describeFinding(finding)}`;
}
