// Both providers print their own copy of a manifest, without Terraform's marks for sensitive values. Synth can tell
// that a variable is sensitive, but not that an attribute of a resource is. For those, Terraform decides at plan.
import { ResourceSpec } from './backend';
import { hasCredentials } from '../../findings/secrets';
import { Call, contains, Expression, Manifest, mapChildren, Value } from '../../values/value';
import { expression } from '../expression';

/** A reference to anything but a variable or a fact about the configuration. */
const MAY_BE_SENSITIVE = /(?<![\w.-])(?!(?:var|path|terraform|count)\.)[A-Za-z_][\w-]*\.[A-Za-z_]/;

/** A reference that may lead to another stack. */
const MAY_BE_REMOTE = /(?<![\w.-])(?:local|data\.terraform_remote_state)\./;

/** Whether an object's values must stay out of the output: a boolean, or an expression where only Terraform knows. */
export function isHiddenAtPlan(spec: ResourceSpec): boolean | Expression {
  const tokens = undecidedTokens(spec);
  return spec.hidden || (tokens.length > 0 && isSensitiveExpression(tokens));
}

/** A null that is sensitive just if the object must be hidden. Nothing, if it never must. */
export function nullThatHides(spec: ResourceSpec): Expression | undefined {
  if (spec.hidden) return expression`sensitive(null)`;
  const tokens = undecidedTokens(spec);
  return tokens.length ? expression`${withMarksOf(tokens, null)}[0]` : undefined;
}

/**
 * Whether any of these values is sensitive. `issensitive` came with Terraform 1.8. Before 1.7, `nonsensitive` fails on
 * any other value; in 1.7 it never does, so there the answer is always yes.
 */
export function isSensitiveExpression(values: Value[]): Expression {
  const marked = withMarksOf(values, 0);
  return expression`[for marked in [${marked}] : try(issensitive(marked), can(nonsensitive(marked)))][0]`;
}

/** The manifest with each value marked as sensitive that must be, and that Terraform would not mark by itself. */
export function withSensitiveMarks(manifest: Manifest, spec: ResourceSpec): Value {
  if (spec.settings.sensitive) return markAllButIdentity(manifest);
  return markRemoteTokens(spec.hidden ? markCredentials(manifest) : manifest, spec);
}

/** The tokens that may turn out to be sensitive at plan. There are none if the user has decided. */
function undecidedTokens(spec: ResourceSpec): Value[] {
  if (spec.hidden || spec.settings.sensitive === false) return [];
  const tokens = new Map<string, Value>();
  contains(spec.manifest, (value) => {
    if (value instanceof Expression && MAY_BE_SENSITIVE.test(value.hcl)) tokens.set(value.hcl, value);
    return false;
  });
  const isRemoteSensitive = anyRemoteIsSensitive(spec);
  return [...tokens.values(), ...(isRemoteSensitive ? [sensitiveIf(isRemoteSensitive, 0)] : [])];
}

/** A list of `item` alone, with the marks of all the values. It is known at plan even if they are not. */
function withMarksOf(values: Value[], item: Value): Expression {
  return expression`coalescelist([${item}], ${values})`;
}

function anyRemoteIsSensitive({ remoteSensitivity = [], settings }: ResourceSpec): Expression | undefined {
  return remoteSensitivity.length && settings.sensitive !== false
    ? expression`anytrue(${remoteSensitivity})`
    : undefined;
}

/** A conditional expression would take the marks of both its results. */
function sensitiveIf(condition: Expression, value: Value): Expression {
  return expression`[${value}, sensitive(${value})][${condition} ? 1 : 0]`;
}

function markRemoteTokens(root: Value, spec: ResourceSpec): Value {
  const condition = anyRemoteIsSensitive(spec);
  if (!condition) return root;
  const mark = (value: Value): Value => {
    if (value instanceof Expression) return MAY_BE_REMOTE.test(value.hcl) ? sensitiveIf(condition, value) : value;
    return value instanceof Call ? new Call(value.operation, value.args.map(mark)) : mapChildren(value, mark);
  };
  return mark(root);
}

function markAllButIdentity({ metadata, spec, ...rest }: Manifest): Value {
  const marked = mapChildren(metadata, (value, key) =>
    key === 'labels' || key === 'annotations' ? expression`sensitive(${value})` : value,
  );
  return { ...rest, metadata: marked, spec: expression`sensitive(${spec})` };
}

/** Marks each text that holds a URL with credentials. */
function markCredentials(value: Value): Value {
  if (typeof value !== 'string' && !(value instanceof Call)) return mapChildren(value, markCredentials);
  return hasCredentials(value) ? expression`sensitive(${value})` : value;
}
