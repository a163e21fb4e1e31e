// One policy of a project's role.
import { Mistake } from './dead-patterns';
import { notEditable } from './not-editable';
import { DROPS_ALL_POLICIES, isReadable } from '../../argocd/policy-csv';
import { Version } from '../../argocd/version';
import { Finding, Rule } from '../../findings/finding';
import { Call, identity, Opaque, Path, Value } from '../../values/value';
import { Subject } from '../rule';
import { closest, didYouMean } from '../suggest';
import { hasVersion } from '../versions';

export const POLICY_RULES = {
  unreadable: {
    id: 'invalid-role-policy',
    level: 'error',
    summary:
      'A policy lacks its six parts, or has a stray quote or line break, so Argo CD ignores every role of the project.',
  },
  doubtful: {
    id: 'doubtful-role-policy',
    level: 'warning',
    summary: 'A policy is for another role or project, or has an unknown resource, action or effect.',
  },
} satisfies Record<string, Rule>;

const RESOURCES = ['applications', 'applicationsets', 'repositories', 'clusters', 'logs', 'exec'];
const ACTIONS = ['get', 'create', 'update', 'delete', 'sync', 'rollback', 'override', '*'];
const FORM_FIX = 'write one line, as "p, proj:<project>:<role>, <resource>, <action>, <object>, <allow or deny>"';

/** Stands for a token in a policy. A part that holds one is not judged. */
export const TOKEN = '\0';

export function checkPolicy(policy: Value, role: Value | undefined, path: Path, subject: Subject): Finding[] {
  const line = lineOf(policy);
  if (line === undefined) return [];
  const parts = line.split(',').map((part) => (part.includes(TOKEN) ? undefined : part.replace(/^ +|(?<! ) +$/g, '')));
  // A token may hold commas.
  if (parts.length < 6 && line.includes(TOKEN)) return [];
  if (!isReadable(parts[0] === undefined ? line.replace(/^[^,]*/, 'p') : line)) {
    const cause = /["\n]/.test(line)
      ? 'has a double quote or a line break out of place'
      : 'must be six parts with commas between them';
    return [
      { rule: POLICY_RULES.unreadable, path, value: policy, problem: `${cause}, ${DROPS_ALL_POLICIES}`, fix: FORM_FIX },
    ];
  }
  return policyMistakes(parts, role, subject).flatMap((mistake) =>
    mistake
      ? { rule: POLICY_RULES.doubtful, path, value: policy, problem: notEditable(mistake.problem), fix: mistake.fix }
      : [],
  );
}

/** A policy's text, with `TOKEN` for each token in it. A token that is the whole of it gives nothing. */
export function lineOf(policy: Value): string | undefined {
  if (typeof policy === 'string') return policy;
  if (!(policy instanceof Call && policy.operation === 'text')) return undefined;
  return policy.args.map((part) => (part instanceof Opaque ? TOKEN : part)).join('');
}

function policyMistakes(parts: (string | undefined)[], role: Value | undefined, subject: Subject): (Mistake | false)[] {
  const [marker = 'p', holder, resource, action, object, effect] = parts;
  if (parts.length !== 6 || marker !== 'p') return [{ problem: 'is not one policy of six parts', fix: FORM_FIX }];
  const { name: project } = subject.manifest.metadata;
  return [
    holder !== undefined &&
      typeof project === 'string' &&
      typeof role === 'string' &&
      subjectMistake(holder, `proj:${project}:${role}`),
    resource !== undefined && resourceMistake(resource, subject),
    action !== undefined && actionMistake(action, subject),
    object !== undefined && typeof project === 'string' && objectMistake(object, resource, project, subject),
    effect !== undefined &&
      effect !== 'allow' &&
      effect !== 'deny' && { problem: 'has an unknown effect', fix: 'end it with "allow" or "deny"' },
  ];
}

function subjectMistake(holder: string, expected: string): Mistake | false {
  return (
    holder !== expected && {
      problem: 'is for another role than the one that has it',
      fix: `make its second part ${identity(expected)}`,
    }
  );
}

function resourceMistake(resource: string, subject: Subject): Mistake | false {
  if (resource === 'applicationsets') return tooNewPolicy('2.14', subject, 'remove the policy');
  return (
    !RESOURCES.includes(resource) && { problem: 'has an unknown resource', fix: suggestOneOf(resource, RESOURCES) }
  );
}

function actionMistake(action: string, subject: Subject): Mistake | false {
  // No release up to 3.5 has this action.
  if (action === 'rollback') return tooNewPolicy('3.6', subject, 'use the action sync');
  if (ACTIONS.includes(action) || action.includes('action/')) return false;
  if (/(update|delete)\//.test(action)) return tooNewPolicy('2.12', subject, 'use the plain action');
  return {
    problem: 'has an unknown action',
    fix: suggestOneOf(action, [...ACTIONS, 'action/...', 'update/...', 'delete/...']),
  };
}

function objectMistake(
  object: string,
  resource: string | undefined,
  project: string,
  subject: Subject,
): Mistake | false {
  const inProject = object.startsWith(`${project}/`) ? object.slice(project.length + 1) : '';
  // Argo CD's own documentation shows these two forms, and it enforces them.
  if (
    object === '*' ||
    (inProject !== '' && (resource === undefined || resource === 'repositories' || resource === 'clusters'))
  ) {
    return false;
  }
  if (/^[-*\w.]+(\/[-*\w.]+)?$/.test(inProject)) {
    return inProject.includes('/') && tooNewPolicy('2.12', subject, "leave the object's namespace out");
  }
  return {
    problem: 'has an object that is not one of this project',
    fix: `write "${project}/<name>" or "${project}/<namespace>/<name>", with letters, digits and _ - . * only`,
  };
}

/** Unlike a field that is too new, a policy that is too new stops no sync. */
function tooNewPolicy(first: Version, subject: Subject, instead: string): Mistake | false {
  return (
    !hasVersion(subject, first) && {
      problem: `is too new for Argo CD ${subject.version}`,
      fix: `${instead}, or upgrade Argo CD`,
    }
  );
}

function suggestOneOf(word: string, choices: string[]): string {
  return didYouMean(closest(word, choices), `give one of ${choices.join(', ')}`);
}
