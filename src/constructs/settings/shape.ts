// What the props of `ArgoSettings` must look like. No schema of a CRD or of the chart would refuse a wrong one later.
import { EmailService, GitHubService, SlackService, TeamsService, WebhookService } from './notification-services';
import {
  NotificationOptions,
  NotificationSubscription,
  NotificationTemplate,
  NotificationTrigger,
} from './notifications';
import { ArgoSettingsProps } from './props';
import { GlobalRole, RbacOptions } from './rbac';
import { HealthCheck, ResourceExclusion } from './resources';
import { DexConnector, OidcOptions, SsoChoice } from './sso';
import { Finding } from '../../findings/finding';
import { invalid } from '../../findings/invalid-prop';
import { Fault, isTree, Opaque, Path, put, Tree, Value } from '../../values/value';
import { unknownProps } from '../object/prop-names';

/** Gives a value as the later steps may rely on it, and adds what is wrong with it to `findings`. */
type Shape = (value: Value, path: Path, findings: Finding[]) => Value;

/** A value that passes `test` and is then read by `read`. A token is refused, unless `orToken` allows it. */
function typed<T extends Value>(
  what: string,
  test: (value: Value) => boolean,
  read: (value: T, path: Path, findings: Finding[]) => Value = (value) => value,
): Shape {
  return (value, path, findings) => {
    if (test(value)) return read(value as T, path, findings);
    if (value instanceof Fault) return value;
    const [problem, fix] =
      value instanceof Opaque
        ? [`must be ${what} that is known at synth`, 'write it out; the texts inside a list or a map may be tokens']
        : [`must be ${what}`, `pass ${what}, as the prop's type says`];
    findings.push(...invalid(path, undefined, problem, fix));
    return null;
  };
}

function orToken(shape: Shape): Shape {
  return (value, path, findings) => (value instanceof Opaque ? value : shape(value, path, findings));
}

function list(item: Shape): Shape {
  return typed<Value[]>('a list', Array.isArray, (items, path, findings) =>
    items.map((value, index) => item(value, [...path, index], findings)),
  );
}

function map(item: Shape): Shape {
  // Sorted, since Go hands over the keys of a map in any order.
  return typed<Tree>('a map', isTree, (tree, path, findings) => {
    const result: Tree = {};
    for (const key of Object.keys(tree).sort()) put(result, key, item(tree[key], [...path, key], findings));
    return result;
  });
}

function struct<T>(fields: Record<keyof T, Shape>, ...required: (keyof T & string)[]): Shape {
  return typed<Tree>('an object', isTree, (tree, path, findings) => {
    findings.push(...unknownProps(tree, [fields], path));
    for (const name of required.filter((key) => tree[key] == null || tree[key] === '')) {
      findings.push(...invalid([...path, name], undefined, 'is missing or empty', 'give it a value'));
    }
    const given = Object.entries<Shape>(fields).filter(([name]) => tree[name] != null);
    return Object.fromEntries(given.map(([name, shape]) => [name, shape(tree[name], [...path, name], findings)]));
  });
}

// A file that is read into a prop may start with a byte order mark, which Argo CD would take for text.
const knownText = typed<string>(
  'a string',
  (value) => typeof value === 'string',
  (value) => value.replace(/^\ufeff/, ''),
);
const text = orToken(knownText);
const texts = orToken(list(text));
const number = orToken(typed('a number', (value) => typeof value === 'number'));
const boolean = typed('a boolean', (value) => typeof value === 'boolean');
const freeForm = typed('a map', isTree);

const SSO = struct<SsoChoice>({
  oidc: struct<OidcOptions>(
    {
      name: text,
      issuer: text,
      clientId: text,
      clientSecret: text,
      cliClientId: text,
      requestedScopes: texts,
      requestedIdTokenClaims: orToken(freeForm),
      enablePkceAuthentication: boolean,
      logoutUrl: text,
      rootCa: text,
      extra: freeForm,
    },
    'name',
    'issuer',
    'clientId',
  ),
  dex: list(
    struct<DexConnector>({ type: text, id: text, name: text, config: freeForm }, 'type', 'id', 'name', 'config'),
  ),
});

const RBAC = struct<RbacOptions>({
  defaultRole: text,
  roles: list(struct<GlobalRole>({ name: text, groups: texts, policies: list(text), inherits: list(text) }, 'name')),
  scopes: texts,
  policyCsv: text,
});

const NOTIFICATIONS = struct<NotificationOptions>({
  slack: struct<SlackService>({ token: text, username: text, icon: text, apiUrl: text }, 'token'),
  teams: struct<TeamsService>({ recipientUrls: map(text) }, 'recipientUrls'),
  email: struct<EmailService>(
    { host: text, port: number, fromAddress: text, username: text, password: text },
    'host',
    'fromAddress',
  ),
  github: struct<GitHubService>(
    { appId: number, installationId: number, privateKey: text, enterpriseBaseUrl: text },
    'appId',
    'installationId',
    'privateKey',
  ),
  webhooks: map(
    struct<WebhookService>(
      { url: text, method: text, headers: map(text), username: text, password: text, body: text },
      'url',
    ),
  ),
  extra: map(freeForm),
  triggers: map(struct<NotificationTrigger>({ when: text, send: texts, oncePer: text }, 'when', 'send')),
  templates: map(
    struct<NotificationTemplate>({ message: text, title: text, commitStatus: text, extra: freeForm }, 'message'),
  ),
  defaultTriggers: texts,
  subscriptions: list(
    struct<NotificationSubscription>({ recipients: texts, triggers: texts, selector: text }, 'recipients'),
  ),
});

const SETTINGS = struct<Omit<ArgoSettingsProps, 'skipChecks'>>({
  url: text,
  sso: SSO,
  rbac: RBAC,
  notifications: NOTIFICATIONS,
  healthChecks: list(
    struct<HealthCheck>({ group: knownText, kind: knownText, lua: text, useOpenLibs: boolean }, 'kind', 'lua'),
  ),
  resourceExclusions: list(struct<ResourceExclusion>({ apiGroups: texts, kinds: texts, clusters: texts })),
  keepDefaultExclusions: boolean,
  knownHosts: texts,
  tlsCertificates: orToken(map(text)),
  gpgKeys: orToken(map(text)),
  kustomizeBuildOptions: text,
  applicationNamespaces: texts,
  extra: freeForm,
});

/** The props without nulls and unknown names, and what is wrong with their types. */
export function readProps(captured: Value): { props: Tree; findings: Finding[] } {
  const findings: Finding[] = [];
  const props = SETTINGS(captured, [], findings);
  return { props: isTree(props) ? props : {}, findings };
}
