import { markClass } from '../../values/marker';
import { text } from '../../values/operations';
import { Call, Fault } from '../../values/value';

/** What a policy is about. In a role of `ArgoSettings`, it is not limited to one project. */
export enum PolicyResource {
  /** The project's applications. */
  APPLICATIONS = 'applications',
  /** The project's application sets. Needs Argo CD 2.14. */
  APPLICATION_SETS = 'applicationsets',
  /** The repositories that are scoped to the project. */
  REPOSITORIES = 'repositories',
  /** The clusters that are scoped to the project. */
  CLUSTERS = 'clusters',
  /** The logs of the applications' pods. */
  LOGS = 'logs',
  /** A shell in the applications' pods. */
  EXEC = 'exec',
  /** The projects. Only for a role of `ArgoSettings`. */
  PROJECTS = 'projects',
  /** The local accounts. Only for a role of `ArgoSettings`. */
  ACCOUNTS = 'accounts',
  /** The certificates and the host keys of repositories. Only for a role of `ArgoSettings`. */
  CERTIFICATES = 'certificates',
  /** The keys that may sign commits. Only for a role of `ArgoSettings`. */
  GPG_KEYS = 'gpgkeys',
  /** The proxy extensions, whose action is `invoke`. Only for a role of `ArgoSettings`. */
  EXTENSIONS = 'extensions',
  /** The repositories that the source hydrator pushes to. Only for a role of `ArgoSettings`. */
  WRITE_REPOSITORIES = 'write-repositories',
  /** Every resource. Only for a role of `ArgoSettings`. */
  ALL = '*',
}

/** What a policy allows or denies. */
export interface RolePolicyOptions {
  /** What the policy is about. */
  readonly resource: PolicyResource;

  /**
   * `get`, `create`, `update`, `delete`, `sync`, `override`, `*`, or a finer action such as
   * `action/apps/Deployment/restart`.
   */
  readonly action: string;

  /**
   * The objects, as `<project>/<name>`, `<project>/<namespace>/<name>` or `<project>/<URL>`. A `*` stands for any text.
   * @default - all of the project's objects, or in a role of `ArgoSettings` all objects
   */
  readonly object?: string;
}

/** One permission of a project's role, or of a role of `ArgoSettings`. */
export class RolePolicy {
  /** Allows an action. */
  public static allow(options: RolePolicyOptions): RolePolicy {
    return RolePolicy.withEffect(options, 'allow');
  }

  /** Denies an action, also where another policy allows it. */
  public static deny(options: RolePolicyOptions): RolePolicy {
    return RolePolicy.withEffect(options, 'deny');
  }

  /**
   * A policy as a line of text. It is checked like the others, and written with the spacing that Argo CD gives it.
   * @param line - `p, proj:<project>:<role>, <resource>, <action>, <object>, <allow or deny>`, with `role:<name>` as
   * the second part for a role of `ArgoSettings`
   */
  public static raw(line: string): RolePolicy {
    return new RolePolicy(() => line);
  }

  /**
   * The line for this policy, with `allObjects` if it names none. Anything but a policy gives an error at synth.
   * @internal
   */
  public static _render(policy: RolePolicy, subject: unknown, allObjects: unknown): unknown {
    return policy instanceof RolePolicy
      ? policy.line(subject, allObjects)
      : new Fault('is not a RolePolicy', 'make it with RolePolicy.allow, RolePolicy.deny or RolePolicy.raw');
  }

  private static withEffect(options: RolePolicyOptions, effect: string): RolePolicy {
    const { resource, action, object } = options;
    const fault = checkOptions(options);
    return new RolePolicy(
      (subject, allObjects) =>
        fault ??
        text(
          'p, ',
          ...partsOf(subject),
          ', ',
          resource,
          ', ',
          action,
          ', ',
          ...partsOf(object ?? allObjects),
          ', ',
          effect,
        ),
    );
  }

  private constructor(private readonly line: (subject: unknown, allObjects: unknown) => unknown) {}
}

markClass(RolePolicy, 'RolePolicy');

/** The checks read the literal parts of a line, so a text is not nested in it. */
function partsOf(value: unknown): readonly unknown[] {
  return value instanceof Call && value.operation === 'text' ? value.args : [value];
}

function checkOptions({ resource, action, object, ...others }: RolePolicyOptions): Fault | undefined {
  // A misspelled `object` would otherwise widen the policy to the whole project.
  const [unknown] = Object.keys(others);
  if (unknown) {
    return new Fault(`has the unknown option ${JSON.stringify(unknown)}`, 'give only resource, action and object');
  }
  for (const [name, value] of Object.entries({ resource, action, object: object ?? '*' })) {
    if (!value) return new Fault(`has an empty or missing ${name}`, 'give it a value');
    // A policy is a line of CSV, and Argo CD splits it at line breaks and at commas also between quotes.
    if (typeof value === 'string' && /[",\r\n]/.test(value)) {
      return new Fault(
        `has a comma, a double quote or a line break in its ${name}`,
        'remove that character, and write one policy for each value',
      );
    }
  }
  return undefined;
}

/** A set of permissions within a project, for SSO groups and for the tokens that Argo CD issues. */
export interface ProjectRole {
  /** The role's name: letters, digits, `-` and `_`. */
  readonly name: string;

  /**
   * What the role is for.
   * @default - none
   */
  readonly description?: string;

  /**
   * What the role may do.
   * @default - it may only see the project
   */
  readonly policies?: RolePolicy[];

  /**
   * The SSO groups that have the role. A name with a comma needs double quotes around it.
   * @default - only the role's tokens have it
   */
  readonly groups?: string[];
}

export function renderRole(role: ProjectRole, project: string): unknown {
  const render = (policy: RolePolicy): unknown =>
    RolePolicy._render(policy, text('proj:', project, ':', role.name ?? ''), text(project, '/*'));
  return { ...role, policies: Array.isArray(role.policies) ? role.policies.map(render) : role.policies };
}
