// The lists of generators: that of the spec, and those of each matrix and merge.
import { checkMatrix, checkMerge } from './combinations';
import { ignored, SET_RULES } from './rules';
import { checkSelector } from './selectors';
import { TemplateFiller } from '../../argocd/application-set/fill';
import {
  GENERATOR_KINDS,
  generatorsOf,
  generatorType,
  isCombination,
  LocatedGenerator,
  MAX_NESTING,
  isNonEmpty,
} from '../../argocd/application-set/generators';
import { knownRows } from '../../argocd/application-set/known-rows';
import { isTree, Path, Tree, Value, valueAt } from '../../values/value';
import { checkFields, FIELD_RULES } from '../fields';
import { checkEachTree, finding } from '../helpers';
import { Finding, Subject } from '../rule';
import { hasVersion } from '../versions';

const PATH = ['spec', 'generators'];

export function checkNesting(subject: Subject): Finding[] {
  const { spec } = subject.manifest;
  const entries = valueAt(spec, ['generators']);
  const filler = new TemplateFiller(spec);
  const findings = [
    ...checkEntries(entries, PATH, 0, subject),
    ...generatorsOf(spec).flatMap((generator) => [
      ...checkInnerTemplate(generator),
      ...checkCombination(generator, filler, subject),
    ]),
  ];
  if (
    !Array.isArray(entries) ||
    entries.some((entry, index) => knownRows(entry, [...PATH, index], filler).length > 0)
  ) {
    return findings;
  }
  const problem = 'give no row, so the set deletes any applications that it has';
  return [finding(SET_RULES.noRows, PATH, undefined, problem, 'add a row, or skip this rule'), ...findings];
}

function checkInnerTemplate({ fields: { template }, path, depth }: LocatedGenerator): Finding[] {
  if (depth === 0 || !isTree(template) || !isNonEmpty(template)) return [];
  return [ignored([...path, 'template'], 'inside a matrix or a merge', 'give it to the outermost generator')];
}

function checkCombination(generator: LocatedGenerator, filler: TemplateFiller, subject: Subject): Finding[] {
  const { kind, fields, path, depth } = generator;
  if (!isCombination(kind)) return [];
  if (depth === MAX_NESTING) {
    const problem = 'is a third level of matrix or merge, and Argo CD reads two';
    return [finding(SET_RULES.nesting, path, undefined, problem, 'flatten it, or split the set')];
  }
  return [
    ...checkEntries(fields.generators, [...path, 'generators'], depth + 1, subject),
    ...(kind === 'matrix' ? checkMatrix(generator, filler) : checkMerge(generator, filler.goTemplate)),
  ];
}

function checkEntries(entries: Value | undefined, path: Path, depth: number, subject: Subject): Finding[] {
  return checkEachTree(entries, (entry, index) => checkEntry(entry, [...path, index], depth, subject));
}

function checkEntry(entry: Tree, path: Path, depth: number, subject: Subject): Finding[] {
  const kinds = GENERATOR_KINDS.filter((kind) => entry[kind] !== undefined);
  const findings = checkSelector(entry.selector, [...path, 'selector'], false);
  if (depth > 0 && kinds.length !== 1) {
    const problem = `must be exactly one generator, and is ${kinds.join(' and ') || 'none'}`;
    findings.push(
      finding(
        SET_RULES.nesting,
        path,
        undefined,
        problem,
        'give each generator an item of its own, with its selector in the same item',
      ),
    );
  } else if (kinds.length === 0) {
    findings.push(
      ignored(path, 'since it names no generator', 'give one, or move its selector into the item of a generator'),
    );
  }
  if (
    entry.selector &&
    depth === MAX_NESTING &&
    !hasVersion(subject, '3.0') &&
    !valueAt(subject.manifest.spec, ['applyNestedSelectors'])
  ) {
    findings.push(
      ignored([...path, 'selector'], `this deep by Argo CD ${subject.version}`, 'set applyNestedSelectors'),
    );
  }
  // The CRD has no schema for a combination inside another, so Argo CD gets what is missing as empty: for a revision,
  // that is HEAD.
  const mayBeMissing = (found: Finding): boolean => found.path.at(-1) === 'revision' || found.path.includes('template');
  const fieldFindings = (depth === 1 ? kinds.filter(isCombination) : [])
    .flatMap((kind) => checkFields(entry[kind], generatorType(kind), [...path, kind], subject))
    .filter((found) => found.rule !== FIELD_RULES.missing || !mayBeMissing(found));
  return [...findings, ...fieldFindings.map(unknownAsIgnored)];
}

/** Nor does Kubernetes refuse an unknown field there. */
function unknownAsIgnored(found: Finding): Finding {
  return found.rule === FIELD_RULES.unknown ? ignored(found.path, `since it ${found.problem}`, found.fix) : found;
}
