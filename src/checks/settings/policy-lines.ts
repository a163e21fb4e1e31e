// The lines of the global policy, from wherever the props give them, and what is wrong with one by itself.
import { SETTINGS_RULES } from './rules';
import { compileGlob } from '../../argocd/glob';
import { fieldsOf, globalSubject, isReadable } from '../../argocd/policy-csv';
import { Finding, Rule } from '../../findings/finding';
import { itemsOf, Path, Tree, Value, valueAt } from '../../values/value';
import { entriesOf, Mistake } from '../helpers';
import { lineOf, TOKEN } from '../project/policies';
import { closest, didYouMean } from '../suggest';

/** Their objects are `<project>/<name>`. */
const IN_PROJECTS = ['applications', 'applicationsets', 'logs', 'exec'];
const RESOURCES = [
  ...IN_PROJECTS,
  ...[
    'clusters',
    'repositories',
    'write-repositories',
    'projects',
    'accounts',
    'certificates',
    'gpgkeys',
    'extensions',
  ],
];
const ACTIONS = ['get', 'create', 'update', 'delete', 'sync', 'rollback', 'override', 'invoke'];
const GLOB = /[*?[{\\]/;

export interface PolicyLine {
  readonly path: Path;
  /** Its number, in a text of several lines. */
  readonly number?: number;
  readonly text: string;
  /** A field that holds a token is missing. So are all, if the line cannot be read. */
  readonly fields?: (string | undefined)[];
  /** The role that has it among its `policies`. */
  readonly role?: Value;
}

export function policyLines(props: Tree): PolicyLine[] {
  const ofRoles = itemsOf(valueAt(props, ['rbac', 'roles'])).flatMap((role, index) =>
    itemsOf(valueAt(role, ['policies'])).flatMap((policy, at) =>
      linesIn(policy, ['rbac', 'roles', index, 'policies', at], globalSubject(valueAt(role, ['name']) ?? null)),
    ),
  );
  const extra = ['extra', 'configs', 'rbac'];
  const texts = entriesOf(valueAt(props, extra))
    .filter(([key]) => /^policy\.(.*\.)?csv$/.test(String(key)))
    .map(([key]) => [...extra, key]);
  return [...ofRoles, ...[['rbac', 'policyCsv'], ...texts].flatMap((path) => linesIn(valueAt(props, path), path))];
}

function linesIn(value: Value | undefined, path: Path, role?: Value): PolicyLine[] {
  const lines = value == null ? [] : (lineOf(value) ?? TOKEN).split('\n');
  return lines.flatMap((line, index) => {
    const text = line.trim();
    if (text === '' || text.startsWith('#')) return [];
    const fields = isReadable(text)
      ? fieldsOf(text)!.map((field) => (field.includes(TOKEN) ? undefined : field))
      : undefined;
    return { path, number: lines.length > 1 ? index + 1 : undefined, text, fields, role };
  });
}

export function findingInLine(rule: Rule, { path, number, text }: PolicyLine, [problem, fix]: Mistake): Finding {
  const value = text.includes(TOKEN) ? undefined : text;
  return { rule, path, value, problem: number ? `in line ${number} ${problem}` : problem, fix };
}

/** With `usesGlobs` false the fields are regular expressions, which are not judged. */
export function checkLine(line: PolicyLine, usesGlobs: boolean): Finding[] {
  if (line.fields) {
    return mistakesIn(line.fields, line.role, usesGlobs).flatMap((mistake) =>
      mistake ? findingInLine(SETTINGS_RULES.doubtfulPolicy, line, mistake) : [],
    );
  }
  // A token may hold commas, or whole lines.
  if (line.text.includes(TOKEN)) return [];
  return [
    findingInLine(SETTINGS_RULES.unreadablePolicy, line, [
      'is neither a policy of six parts nor a group of three, so argocd-server stops',
      'write "p, <subject>, <resource>, <action>, <object>, <allow or deny>" or "g, <group>, <role>"',
    ]),
  ];
}

function mistakesIn(fields: (string | undefined)[], role: Value | undefined, usesGlobs: boolean): (Mistake | false)[] {
  const [type, subject, resource, action, object, effect] = fields;
  if (fields.some((field) => field?.endsWith(' '))) {
    return [['has a space before a comma, which Argo CD takes for part of the name', 'remove that space']];
  }
  if (subject === '') return [['has an empty subject, which stands for every user', 'name a group or a role']];
  if (type === 'g') return [];
  return [
    typeof role === 'string' &&
      subject !== undefined &&
      subject !== role && ['is for another role than the one that has it', `make its second part "${role}"`],
    usesGlobs && unknownWord('resource', resource, RESOURCES),
    usesGlobs && !/^(action|update|delete)\//.test(action ?? '') && unknownWord('action', action, ACTIONS),
    usesGlobs &&
      IN_PROJECTS.includes(resource!) &&
      object !== undefined &&
      !object.includes('/') &&
      !GLOB.test(object) && [
        'has an object with no project, which matches nothing',
        'write it as "<project>/<name>", or as "<project>/*"',
      ],
    effect !== undefined &&
      effect !== 'allow' &&
      effect !== 'deny' && ['has an unknown effect', 'end it with "allow" or "deny"'],
  ];
}

function unknownWord(what: string, word: string | undefined, known: string[]): Mistake | false {
  if (word === undefined) return false;
  const matches = compileGlob(word);
  if (matches && (known.some(matches) || (what === 'action' && GLOB.test(word)))) return false;
  return [`has an unknown ${what}`, didYouMean(closest(word, known), `give one of ${known.join(', ')}`)];
}

/** The one project that a policy is about, if it names one. */
export function projectOf([type, , resource, , object]: (string | undefined)[]): string | undefined {
  if (type !== 'p' || object === undefined) return undefined;
  const isBelow = IN_PROJECTS.includes(resource!) && object.includes('/');
  const project = resource === 'projects' ? object : isBelow ? object.split('/')[0] : undefined;
  return project && !GLOB.test(project) ? project : undefined;
}
