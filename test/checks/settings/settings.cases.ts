import { ArgoSettingsProps, GlobalRole, NotificationOptions, PolicyResource, RolePolicy, Sso } from '../../../src';
import { CERTIFICATE, GPG_KEY, GPG_KEY_ID, HOST_KEY } from '../../support/trust';

/** A rule, a part of its message, props that trip it and a near miss. The project `shop` has the role `ci`. */
export type Case = [rule: string, message: string, trips: ArgoSettingsProps, passes: ArgoSettingsProps];

export const SECRET = 'hunter2hunter2';
const PRIVATE_KEY = `-----BEGIN EC PRIVATE KEY-----\n${SECRET}\n-----END EC PRIVATE KEY-----\n`;

const url = 'https://argocd.example.com';
const OIDC = { name: 'Okta', issuer: 'https://sso.example.com', clientId: 'argocd' };
const CONNECTOR = { type: 'github', id: 'github', name: 'GitHub', config: { clientID: 'argocd' } };
const SYNC = RolePolicy.allow({ resource: PolicyResource.APPLICATIONS, action: 'sync' });

const csv = (policyCsv: string) => ({ rbac: { policyCsv } });
const role = (more: Partial<GlobalRole>) => ({
  rbac: { roles: [{ name: 'dev', groups: ['dev'], policies: [SYNC], ...more }] },
});
const notify = (more: NotificationOptions) => ({ notifications: { slack: { token: '$slack' }, ...more } });
const hook = (more: object) => notify({ webhooks: { ci: { url: 'https://ci.example.com', ...more } } });
const configs = (more: object) => ({ extra: { configs: more } });
const tls = (text: string, host = 'git.example.com') => ({ tlsCertificates: { [host]: text } });
const gpg = (text: string, id = GPG_KEY_ID) => ({ gpgKeys: { [id]: text } });
const health = (...kinds: object[]) => ({
  healthChecks: kinds.map((kind) => ({ kind: 'Queue', lua: 'return {}', ...kind })),
});

/** A case whose two props differ in one value. */
function row<T>(rule: string, message: string, props: (value: T) => object, trips: T, passes: T): Case {
  return [rule, message, props(trips), props(passes)];
}

const SOUND = 'p, dev, applications, sync, shop/*, allow';

/** Policies that Argo CD cannot load. */
export const UNREADABLE = [
  'p, dev, applications, sync, shop/*',
  `${SOUND},`,
  'g, cn=dev,dc=acme, role:admin',
  'g, "dev" , role:admin',
  'g, de"v, role:admin',
  'P, dev, applications, sync, shop/*, allow',
];

export const CASES: Case[] = [
  ...UNREADABLE.map((line) => row('invalid-rbac-policy', 'so argocd-server stops', csv, line, SOUND)),
  row('invalid-rbac-policy', "'rbac.policyCsv' in line 3", csv, `# a, b\n${SOUND}\ng, dev`, `# a, b\n${SOUND}\n`),
  row(
    'invalid-rbac-policy',
    'policy.team.csv',
    (text) => configs({ rbac: { 'policy.team.csv': text } }),
    'g, dev',
    SOUND,
  ),
  row(
    'invalid-rbac-policy',
    "'rbac.roles[0].policies[0]'",
    (line: string) => role({ policies: [RolePolicy.raw(line)] }),
    'p, role:dev, logs, get, */*',
    'p, role:dev, logs, get, */*, allow',
  ),
  row(
    'doubtful-rbac-policy',
    'did you mean "applications"',
    csv,
    SOUND.replace('applications', 'aplications'),
    SOUND.replace('applications', 'app*'),
  ),
  row(
    'doubtful-rbac-policy',
    'has an unknown action',
    csv,
    SOUND.replace('sync', 'synk'),
    SOUND.replace('sync', 'action/apps/Deployment/restart'),
  ),
  row(
    'doubtful-rbac-policy',
    'has an unknown effect',
    csv,
    SOUND.replace('allow', 'Deny'),
    SOUND.replace('allow', 'deny'),
  ),
  row(
    'doubtful-rbac-policy',
    'has an object with no project',
    csv,
    SOUND.replace('shop/*', 'shop'),
    SOUND.replace('shop/*', '*'),
  ),
  row('doubtful-rbac-policy', 'has a space before a comma', csv, 'g, dev , role:admin', 'g,dev,role:admin'),
  row('doubtful-rbac-policy', 'has an empty subject', csv, 'g, , role:admin', 'g, "a, b", role:admin'),
  row(
    'doubtful-rbac-policy',
    'is for another role',
    (name) => role({ policies: [RolePolicy.raw(`p, ${name}, logs, get, */*, allow`)] }),
    'dev',
    'role:dev',
  ),
  row('role-not-granted', 'is about "role:dev", which nobody has', (groups: string[]) => role({ groups }), [], ['dev']),
  row(
    'unknown-rbac-role',
    'did you mean "role:readonly"',
    (defaultRole) => ({ rbac: { defaultRole } }),
    'read-only',
    'role:readonly',
  ),
  row('unknown-rbac-role', 'grants "role:amdin"', (name: string) => role({ inherits: [name] }), 'amdin', 'admin'),
  row('unknown-rbac-role', 'did you mean "role:admin"', csv, 'g, ops, admin', 'g, ops, role:admin'),
  row(
    'unknown-rbac-role',
    'which the project "shop" does not have',
    csv,
    'g, ops, proj:shop:cd',
    'g, ops, proj:shop:ci',
  ),
  row(
    'unknown-rbac-project',
    'did you mean "shop"',
    csv,
    SOUND.replace('shop', 'shpo'),
    SOUND.replace('shop', 'default'),
  ),
  row('invalid-prop', 'would give the role to every user', (group: string) => role({ groups: [group] }), '', 'a'),
  row('invalid-prop', 'has a line break', (group: string) => role({ groups: [group] }), 'a\nb', 'a,b'),
  row('invalid-prop', 'give the name of one role', (name: string) => role({ name }), 'a,b', 'a-b'),
  row('invalid-prop', 'is not a RolePolicy', (policy: any) => role({ policies: [policy] }), SOUND, SYNC),

  row(
    'notification-not-sent',
    'did you mean "slack"',
    (to: string) => notify({ subscriptions: [{ recipients: [to], triggers: ['on-deployed'] }] }),
    'slakc:ops',
    'slack:ops',
  ),
  row(
    'notification-not-sent',
    'names no trigger',
    (defaultTriggers?: string[]) => notify({ defaultTriggers, subscriptions: [{ recipients: ['slack:ops'] }] }),
    undefined,
    ['on-deployed'],
  ),
  row(
    'notification-not-sent',
    'did you mean "on-deployed"',
    (name: string) => notify({ defaultTriggers: [name] }),
    'on-deploy',
    'on-deployed',
  ),
  row(
    'notification-not-sent',
    'names the template "gone"',
    (name: string) => notify({ triggers: { mine: { when: 'true', send: [name] } } }),
    'gone',
    'app-deleted',
  ),
  row(
    'notification-not-sent',
    'is refused by GitHub',
    (commitStatus: string) => notify({ templates: { mine: { message: 'a', commitStatus } } }),
    'ok',
    'success',
  ),
  row(
    'doubtful-notification-service',
    'did you mean "mattermost"',
    (type: string) => notify({ extra: { [type]: { token: '$a' } } }),
    'matermost',
    'mattermost.chat',
  ),
  row(
    'invalid-prop',
    'is a second service',
    (name: string) => notify({ webhooks: { [name]: { url } } }),
    'slack',
    'email',
  ),
  row(
    'invalid-prop',
    'is not a name that Argo CD can use',
    (name: string) => notify({ webhooks: { [name]: { url } } }),
    'my.ci',
    'my-ci',
  ),

  row('invalid-certificate', 'is not a certificate in PEM', tls, 'certs/ca.pem', `A comment\n${CERTIFICATE}`),
  row(
    'invalid-certificate',
    'number 2',
    tls,
    CERTIFICATE + CERTIFICATE.replace('MII', 'AAA'),
    CERTIFICATE + CERTIFICATE,
  ),
  row(
    'invalid-certificate',
    "'sso.oidc.rootCa'",
    (rootCa: string) => ({ url, sso: Sso.oidc({ ...OIDC, rootCa }) }),
    btoa(CERTIFICATE),
    CERTIFICATE,
  ),
  row('invalid-prop', 'is not a host name', (host: string) => tls(CERTIFICATE, host), 'git.example.com:443', 'git'),
  row(
    'invalid-host-key',
    'is not a host and its key',
    (line) => ({ knownHosts: [line] }),
    HOST_KEY.replace(/\S+ /, ''),
    `@cert-authority ${HOST_KEY}`,
  ),
  row(
    'invalid-host-key',
    'in line 2',
    (line) => ({ knownHosts: [`# git\n${line}`] }),
    HOST_KEY.slice(0, -4),
    `${HOST_KEY} a comment`,
  ),
  row('invalid-gpg-public-key', 'is not a public key', gpg, GPG_KEY.replace(/^F4AA.*\n/m, ''), GPG_KEY),
  row('invalid-gpg-public-key', 'has 2 keys', gpg, GPG_KEY + GPG_KEY, GPG_KEY),
  row(
    'invalid-gpg-public-key',
    `write the id as "${GPG_KEY_ID}"`,
    (id: string) => gpg(GPG_KEY, id),
    'release',
    GPG_KEY_ID,
  ),

  row('secret-in-config-map', 'has a private key', tls, CERTIFICATE + PRIVATE_KEY, CERTIFICATE),
  row(
    'secret-in-config-map',
    'oidc.config',
    (secret) => configs({ cm: { 'oidc.config': `userNameKey: login\nclientSecret: ${secret}` } }),
    SECRET,
    '$oidc.secret',
  ),
  row(
    'secret-in-config-map',
    'webhook.github.secret',
    (secret) => configs({ cm: { 'webhook.github.secret': secret } }),
    SECRET,
    '$hook',
  ),
  row(
    'secret-in-config-map',
    'service.slack',
    (secret) => ({ extra: { notifications: { notifiers: { 'service.slack': `token: ${secret}` } } } }),
    SECRET,
    '$slack',
  ),
  row(
    'secret-in-config-map',
    "'notifications.webhooks.ci.url'",
    (secret) => hook({ url: `https://ci:${secret}@ci.example.com/$path` }),
    SECRET,
    '$password',
  ),
  row(
    'secret-in-config-map',
    'index .secrets',
    (secret) => hook({ body: `{"dedup_key": "argocd", "routing_key": "${secret}"}` }),
    SECRET,
    '{{ printf "%s" .secrets.key }}',
  ),
  row(
    'literal-secret',
    "'extra.configs.secret.githubSecret'",
    (key: string) => configs({ secret: { [key]: SECRET } }),
    'githubSecret',
    'argocdServerAdminPasswordMtime',
  ),
  row(
    'literal-secret',
    "'extra.notifications.secret.items.slack'",
    (slack) => ({ extra: { notifications: { secret: { items: { slack } } } } }),
    SECRET,
    '',
  ),

  row(
    'ineffective-setting',
    "'url' is missing",
    (extra) => ({ sso: Sso.oidc(OIDC), extra }),
    {},
    { global: { domain: 'argocd.example.com' } },
  ),
  row(
    'ineffective-setting',
    'matches no kind',
    (kind) => ({ resourceExclusions: [{ kinds: [kind] }] }),
    'Cilium*',
    '*',
  ),
  row(
    'invalid-prop',
    'would exclude every resource',
    (one) => ({ resourceExclusions: [one] }),
    {},
    { apiGroups: [''] },
  ),
  row(
    'invalid-prop',
    'which Argo CD reads as all',
    (kinds) => ({ resourceExclusions: [{ apiGroups: ['apps'], kinds }] }),
    [],
    ['ReplicaSet'],
  ),
  row('invalid-prop', 'must be an HTTP URL', (text) => ({ url: text }), 'argocd.example.com', `${url}/argocd`),
  row(
    'invalid-prop',
    'is that of an earlier connector',
    (id: string) => ({ url, sso: Sso.dex([CONNECTOR, { ...CONNECTOR, id }]) }),
    'github',
    'other',
  ),
  row(
    'invalid-prop',
    'would replace what another prop has set',
    (key: string) => ({ url, sso: Sso.oidc({ ...OIDC, extra: { [key]: 'other' } }) }),
    'clientID',
    'cliClientID',
  ),
  row('invalid-prop', 'is not an Sso', (sso: object) => ({ url, sso }), OIDC, Sso.oidc(OIDC)),
  row(
    'invalid-prop',
    "'sso.oidc.issuer' is missing or empty",
    (issuer: string) => ({ url, sso: Sso.oidc({ ...OIDC, issuer }) }),
    '',
    url,
  ),
  row('invalid-prop', 'does not name a group and a kind', (group) => health({ group }), 'acme.io/v1', 'acme.io'),
  row('invalid-prop', 'is for the kind of an earlier check', (kind) => health({}, { kind }), 'Queue', 'Topic'),
  row(
    'invalid-prop',
    'would match kinds of every group',
    (group) => health({ group, kind: '*' }),
    undefined,
    'acme.io',
  ),
  row('invalid-prop', 'has a comma', (name) => ({ applicationNamespaces: [name] }), 'a,b', '/^team-.*$/'),
  row<unknown>('invalid-prop', "'knownHosts' must be a list", (knownHosts) => ({ knownHosts }), HOST_KEY, [HOST_KEY]),
  row(
    'invalid-prop',
    'would replace what another prop has set',
    (key: string) => ({ url, ...configs({ cm: { [key]: url } }) }),
    'url',
    'help.chatUrl',
  ),
  row(
    'invalid-prop',
    'is not a value of the chart',
    (extra: object) => ({ extra }),
    { 'admin.enabled': false },
    { dex: { enabled: false } },
  ),
  row(
    'invalid-prop',
    'which the chart would garble',
    (cm: object) => configs({ cm }),
    { admin: { enabled: false } },
    { 'admin.enabled': false },
  ),
  row<unknown>('invalid-prop', 'a large number', (limit) => configs({ params: { limit } }), 1000000, '1000000'),
];
