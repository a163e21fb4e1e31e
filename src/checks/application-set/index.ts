import { checkGeneratedApplications } from './generated';
import { checkGenerators } from './generators';
import { checkNames } from './names';
import { checkNesting } from './nesting';
import { checkPatch } from './patch';
import { checkPlaceholders } from './placeholders';
import { SET_RULES } from './rules';
import { checkStrategy } from './strategy';
import { checkIgnoredDifferences, checkTemplates } from './template';
import { identity } from '../../values/value';
import { Finding, Subject, Suite } from '../rule';

export const APPLICATION_SET: Suite = {
  title: 'Application sets',
  rules: Object.values(SET_RULES),
  checks: [checkNesting, checkGenerators, checkTemplatesAndRows, checkStrategy, checkIgnoredDifferences],
};

function checkTemplatesAndRows(subject: Subject): Finding[] {
  const reported = [
    ...checkPlaceholders(subject),
    ...checkNames(subject),
    ...checkTemplates(subject),
    ...checkPatch(subject),
  ];
  // Generators with templates of their own share the rest of the set's, whose mistakes would show once for each.
  const distinct = new Map(
    reported.map((found) => [identity([found.rule.id, [...found.path], found.problem, found.value ?? null]), found]),
  );
  return [...distinct.values(), ...checkGeneratedApplications(subject, reported)];
}
