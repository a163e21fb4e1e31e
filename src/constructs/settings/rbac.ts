import { globalSubject } from '../../argocd/policy-csv';
import { expression } from '../../terraform/expression';
import { computedText } from '../../terraform/tokens';
import { capture } from '../../values/capture';
import { json, text } from '../../values/operations';
import { Call, isKnown, itemsOf, Opaque, Tree, Value } from '../../values/value';
import { RolePolicy } from '../project/role';

/** A set of permissions across all projects. */
export interface GlobalRole {
  /** The role's name, without `role:`. `admin` and `readonly` are Argo CD's own, and need only `groups`. */
  readonly name: string;

  /**
   * The SSO groups and the local accounts that have the role.
   * @default - none
   */
  readonly groups?: string[];

  /**
   * What the role may do. A policy with no `object` is about all objects of all projects.
   * @default - only what it inherits
   */
  readonly policies?: RolePolicy[];

  /**
   * The names of other roles whose permissions it has too, such as `readonly`.
   * @default - none
   */
  readonly inherits?: string[];
}

/** Who may do what, across all projects. */
export interface RbacOptions {
  /**
   * The role of everyone who has signed in, such as `readonly`. No `deny` of another role takes from it.
   * @default - none, so a user without a role sees nothing
   */
  readonly defaultRole?: string;

  /**
   * The roles, and who has them.
   * @default - none
   */
  readonly roles?: GlobalRole[];

  /**
   * The claims of a user's token that are matched against `groups`, such as `['groups', 'email']`.
   * @default ['groups']
   */
  readonly scopes?: string[];

  /**
   * Further lines of `policy.csv`, such as those of an existing file. They are checked like the roles.
   * @default - none
   */
  readonly policyCsv?: string;
}

/** The options with a line of text in the place of each `RolePolicy`. */
export function withPolicyLines(rbac: RbacOptions): unknown {
  if (!Array.isArray(rbac.roles)) return rbac;
  const roles = rbac.roles.map((role) => {
    if (!Array.isArray(role?.policies)) return role;
    const subject = globalSubject(capture(role.name ?? ''));
    return { ...role, policies: role.policies.map((policy) => RolePolicy._render(policy, subject, '*')) };
  });
  return { ...rbac, roles };
}

/** The keys of `argocd-rbac-cm`, from what `withPolicyLines` gave. */
export function rbacKeys({ defaultRole, scopes, roles = [], policyCsv = '' }: Tree): object {
  const policy = { roles, policyCsv };
  return {
    'policy.default': defaultRole && globalSubject(defaultRole),
    'policy.csv': (isKnown(policy) ? policyText(policy) : computedText(policy, policyText)) || undefined,
    scopes: scopes && json(scopes),
  };
}

// Terraform's `regex` fails the plan for a value that does not match. A stray comma, quote or line break would stop
// argocd-server, and an empty group would give its role to everyone.
const ONE_FIELD = '^[^",\\r\\n]*$';
const ONE_GROUP = '^[^"\\r\\n]+$';

function policyText(policy: Value): Value {
  const { roles, policyCsv } = policy as { roles: Tree[]; policyCsv: Value };
  const lines = roles.flatMap(({ name, policies, inherits, groups }) => {
    const subject = withCheckedTokens(globalSubject(name));
    return [
      ...itemsOf(policies).map((line) => text(hasSixFields(line) ? withCheckedTokens(line) : line, '\n')),
      ...itemsOf(inherits).map((other) => text('g, ', subject, ', ', withCheckedTokens(globalSubject(other)), '\n')),
      ...groupLines(groups, subject),
    ];
  });
  return capture(text('', ...lines, policyCsv));
}

function groupLines(groups: Value | undefined, subject: Value): Value[] {
  if (!(groups instanceof Opaque)) {
    return itemsOf(groups).map((group) => text('g, ', groupField(group), ', ', subject, '\n'));
  }
  const line = expression`format(${'g, "%s", %s\n'}, regex(${ONE_GROUP}, group), ${subject})`;
  return [expression`join("", [for group in ${groups} : ${line}])`];
}

/** A group as a field of CSV. The name of an LDAP group has commas, and a project's role takes it in quotes. */
function groupField(group: Value): Value {
  if (typeof group !== 'string') return text('"', expression`regex(${ONE_GROUP}, ${group})`, '"');
  return /^[^\s",][^",]*$|^"[^"]+"$/.test(group) ? group : `"${group.replaceAll('"', '""')}"`;
}

/** Whether the literal text of a line has all its commas, so that no token in it may have one. */
function hasSixFields(line: Value): boolean {
  const literal = line instanceof Call ? line.args.filter((part) => typeof part === 'string') : [];
  return literal.join('').split(',').length === 6;
}

function withCheckedTokens(value: Value): Value {
  if (value instanceof Call && value.operation === 'text') return text(...value.args.map(withCheckedTokens));
  return value instanceof Opaque ? expression`regex(${ONE_FIELD}, ${value})` : value;
}
