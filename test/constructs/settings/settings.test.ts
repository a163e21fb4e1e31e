import { App, Lazy, TerraformOutput, TerraformVariable } from 'cdktf';
import { parse } from 'yaml';
import {
  ArgoApplication,
  ArgoCd,
  ArgoSettings,
  ArgoSettingsProps,
  PolicyResource,
  RolePolicy,
  Source,
  Sso,
} from '../../../src';
import { CHART_EXCLUSIONS } from '../../../src/argocd/settings';
import { resolveTokens } from '../../../src/terraform/tokens';
import { bareStack, CHART, errorsOf, newStack, synth, warningsOf } from '../../support/synth';
import { CERTIFICATE, GPG_KEY, GPG_KEY_ID, HOST_KEY } from '../../support/trust';

const url = 'https://argocd.example.com';
const OIDC = { name: 'Okta', issuer: 'https://sso.example.com', clientId: 'argocd' };
const SECRET = 'hunter2-0123456789abcdefghij';

/** The values of settings that no check has anything to say about. */
function valuesOf(props: ArgoSettingsProps) {
  const stack = bareStack();
  const settings = new ArgoSettings(stack, 'settings', props);
  expect([...errorsOf(stack), ...warningsOf(stack)]).toEqual([]);
  expect(parse(settings.helmValuesYaml(), { version: '1.1' })).toEqual(settings.helmValues());
  return settings.helmValues();
}

test('settings deploy nothing, need no provider, and leave the chart its defaults', () => {
  const stack = bareStack();
  expect(new ArgoSettings(stack, 'settings').helmValues()).toEqual({});
  expect(synth(stack).resource).toBeUndefined();
});

test("each plain prop goes to the chart's value for it", () => {
  const tlsCertificates = { 'git.example.com': CERTIFICATE };
  const gpgKeys = { [GPG_KEY_ID]: GPG_KEY };
  expect(
    valuesOf({
      url,
      kustomizeBuildOptions: '--enable-helm',
      applicationNamespaces: ['team-*', 'shop'],
      knownHosts: [HOST_KEY, `# a comment\n${HOST_KEY}`],
      tlsCertificates,
      gpgKeys,
      extra: { configs: { cm: { 'admin.enabled': false } }, dex: { enabled: false } },
    }),
  ).toEqual({
    configs: {
      cm: { url, 'kustomize.buildOptions': '--enable-helm', 'admin.enabled': false },
      params: { 'application.namespaces': 'team-*,shop' },
      ssh: { extraHosts: `${HOST_KEY}\n# a comment\n${HOST_KEY}` },
      tls: { certificates: tlsCertificates },
      gpg: { keys: gpgKeys },
    },
    dex: { enabled: false },
  });
});

test('files with a byte order mark and CRLF pass, and lose the mark', () => {
  const saved = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const { configs } = valuesOf({
    rbac: { policyCsv: saved('# ops\ng, ops, role:admin\n') },
    knownHosts: [saved(`${HOST_KEY}\n`)],
    tlsCertificates: { 'git.example.com': saved(CERTIFICATE) },
    gpgKeys: { [GPG_KEY_ID]: saved(GPG_KEY) },
  });
  expect(configs.rbac['policy.csv']).toBe('# ops\r\ng, ops, role:admin\r\n');
  expect(JSON.stringify(configs)).not.toContain('\ufeff');
});

test("OIDC has Argo CD's names", () => {
  const sso = Sso.oidc({
    ...OIDC,
    clientSecret: '$okta:secret',
    cliClientId: 'cli',
    requestedScopes: ['openid'],
    requestedIdTokenClaims: { groups: { essential: true } },
    enablePkceAuthentication: true,
    logoutUrl: 'https://sso.example.com/logout?id_token_hint={{token}}',
    rootCa: CERTIFICATE,
    extra: { refreshTokenThreshold: '2m' },
  });
  expect(parse(valuesOf({ url, sso }).configs.cm['oidc.config'])).toEqual({
    name: 'Okta',
    issuer: 'https://sso.example.com',
    clientID: 'argocd',
    clientSecret: '$okta:secret',
    cliClientID: 'cli',
    requestedScopes: ['openid'],
    requestedIDTokenClaims: { groups: { essential: true } },
    enablePKCEAuthentication: true,
    logoutURL: 'https://sso.example.com/logout?id_token_hint={{token}}',
    rootCA: CERTIFICATE,
    refreshTokenThreshold: '2m',
  });
});

test("Dex's connectors stay as they are", () => {
  const config = { clientSecret: '$dex.secret', userNameKey: 'login', tokenURL: 'https://sso.example.com/token' };
  const connectors = [{ type: 'oauth', id: 'acme', name: 'Acme', config }];
  expect(parse(valuesOf({ url, sso: Sso.dex(connectors) }).configs.cm['dex.config'])).toEqual({ connectors });
});

test('roles become lines of policy.csv', () => {
  const rbac = {
    defaultRole: 'readonly',
    scopes: ['groups', 'email'],
    roles: [
      { name: 'admin', groups: ['cn=ops,dc=acme', 'say "hi"'] },
      {
        name: 'dev',
        groups: ['acme:dev'],
        inherits: ['readonly'],
        policies: [
          RolePolicy.allow({ resource: PolicyResource.APPLICATIONS, action: 'sync', object: 'shop/*' }),
          RolePolicy.deny({ resource: PolicyResource.GPG_KEYS, action: '*' }),
          RolePolicy.raw('p, role:dev, logs, get, */*, allow'),
        ],
      },
    ],
    policyCsv: 'g, ci, role:dev',
  };
  expect(valuesOf({ rbac }).configs.rbac).toEqual({
    'policy.default': 'role:readonly',
    scopes: '["groups","email"]',
    'policy.csv': [
      'g, "cn=ops,dc=acme", role:admin',
      'g, "say ""hi""", role:admin',
      'p, role:dev, applications, sync, shop/*, allow',
      'p, role:dev, gpgkeys, *, *, deny',
      'p, role:dev, logs, get, */*, allow',
      'g, role:dev, role:readonly',
      'g, acme:dev, role:dev',
      'g, ci, role:dev',
    ].join('\n'),
  });
});

test('a health check has a key of its own, unless it has a star', () => {
  const healthChecks = [
    { group: 'acme.io', kind: 'Queue', lua: 'a', useOpenLibs: true },
    { kind: 'ConfigMap', lua: 'b' },
    { group: '*.acme.io', kind: '*', lua: 'c' },
  ];
  const { 'resource.customizations': wildcards, ...others } = valuesOf({ healthChecks }).configs.cm;
  expect(others).toEqual({
    'resource.customizations.health.acme.io_Queue': 'a',
    'resource.customizations.useOpenLibs.acme.io_Queue': 'true',
    'resource.customizations.health.ConfigMap': 'b',
  });
  expect(parse(wildcards)).toEqual({ '*.acme.io/*': { 'health.lua': 'c' } });
});

test("exclusions are added to the chart's, unless those are turned off", () => {
  const resourceExclusions = [{ apiGroups: ['velero.io'], kinds: ['Backup'] }];
  const excluded = (props: ArgoSettingsProps) => parse(valuesOf(props).configs.cm['resource.exclusions']);
  expect(excluded({ resourceExclusions })).toEqual([...CHART_EXCLUSIONS, ...resourceExclusions]);
  expect(excluded({ resourceExclusions, keepDefaultExclusions: false })).toEqual(resourceExclusions);
  expect(excluded({ keepDefaultExclusions: false })).toEqual([]);
});

describe('notifications', () => {
  const parsed = (texts: object) => Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, parse(text)]));

  test("each service has Argo CD's names", () => {
    const { notifiers } = valuesOf({
      notifications: {
        slack: { token: '$slack', username: 'Argo' },
        teams: { recipientUrls: { ops: '$teams' } },
        email: { host: 'smtp.example.com', fromAddress: 'argo@example.com', username: 'argo', password: '$smtp' },
        github: { appId: 1234567, installationId: 7654321, privateKey: '$github' },
        webhooks: { ci: { url: 'https://ci.example.com/$path', headers: { Authorization: 'Bearer $ci' } } },
        extra: { 'mattermost.chat': { apiURL: 'https://chat.example.com', token: '$chat' } },
      },
    }).notifications;
    expect(parsed(notifiers)).toEqual({
      'service.slack': { token: '$slack', username: 'Argo' },
      'service.teams-workflows.teams': { recipientUrls: { ops: '$teams' } },
      'service.email': {
        host: 'smtp.example.com',
        port: 587,
        from: 'argo@example.com',
        username: 'argo',
        password: '$smtp',
      },
      'service.github': { appID: 1234567, installationID: 7654321, privateKey: '$github' },
      'service.webhook.ci': {
        url: 'https://ci.example.com/$path',
        headers: [
          { name: 'Authorization', value: 'Bearer $ci' },
          { name: 'Content-Type', value: 'application/json' },
        ],
      },
      'service.mattermost.chat': { apiURL: 'https://chat.example.com', token: '$chat' },
    });
  });

  test('a team adds to the built-in triggers and templates, and replaces them', () => {
    const { triggers, templates } = valuesOf({
      notifications: {
        triggers: { 'on-missing': { when: 'true', send: ['gone'] }, 'on-created': { when: 'false', send: ['gone'] } },
        templates: { gone: { message: 'Gone.' }, 'app-deployed': { message: 'Done.' } },
      },
      extra: { notifications: { templates: { 'template.app-deleted': 'message: Bye.' } } },
    }).notifications;
    const events =
      'created deleted deployed health-degraded sync-failed sync-running sync-status-unknown sync-succeeded';
    expect(Object.keys(triggers)).toEqual([...events.split(' '), 'missing'].map((event) => `trigger.on-${event}`));
    expect(parse(triggers['trigger.on-created'])).toEqual([{ when: 'false', send: ['gone'] }]);
    expect(parsed(templates)).toMatchObject({
      'template.gone': { message: 'Gone.' },
      'template.app-deployed': { message: 'Done.' },
      'template.app-deleted': { message: 'Bye.' },
      'template.app-created': { message: '{{ .app.metadata.name }} was created.' },
    });
  });
});

describe('a secret', () => {
  const dex = (config: object) => ({ sso: Sso.dex([{ type: 'ldap', id: 'ldap', name: 'LDAP', config }]) });
  const webhook = (more: object) => ({
    notifications: { webhooks: { ci: { url: 'https://ci.example.com', ...more } } },
  });
  const PLACES: Record<string, (secret: string) => ArgoSettingsProps> = {
    'sso.oidc.clientSecret': (clientSecret) => ({ sso: Sso.oidc({ ...OIDC, clientSecret }) }),
    'sso.dex[0].config.bindPW': (bindPW) => dex({ bindPW }),
    'sso.dex[0].config.clientSecret': (clientSecret) => dex({ clientSecret }),
    'notifications.slack.token': (token) => ({ notifications: { slack: { token } } }),
    'notifications.teams.recipientUrls.ops': (ops) => ({ notifications: { teams: { recipientUrls: { ops } } } }),
    'notifications.email.password': (password) => ({
      notifications: { email: { host: 'smtp', fromAddress: 'a@example.com', password } },
    }),
    'notifications.github.privateKey': (privateKey) => ({
      notifications: { github: { appId: 1, installationId: 2, privateKey } },
    }),
    'notifications.webhooks.ci.password': (password) => webhook({ username: 'ci', password }),
    'notifications.webhooks.ci.headers.Authorization': (secret) =>
      webhook({ headers: { Authorization: `Bearer ${secret}` } }),
    'notifications.webhooks.ci.url': (secret) => webhook({ url: `https://ci.example.com/hooks/${secret}` }),
    'notifications.extra.opsgenie.apiKeys.ops': (ops) => ({
      notifications: { extra: { opsgenie: { apiKeys: { ops } } } },
    }),
  };

  /** The one entry of the chart's Secrets, and all its other values as text. */
  function split({ configs: { secret: sso, ...configs }, notifications = {} }: any) {
    const { secret, ...others } = notifications;
    const entries = Object.entries<string>({ ...sso?.extra, ...secret?.items });
    expect(entries).toHaveLength(1);
    return { key: entries[0][0], value: entries[0][1], rest: JSON.stringify([configs, others]) };
  }

  test.each(Object.keys(PLACES))(
    'written out at %s goes to a Secret, with a warning that does not show it',
    (field) => {
      const stack = bareStack();
      const { key, value, rest } = split(new ArgoSettings(stack, 's', { url, ...PLACES[field](SECRET) }).helmValues());
      expect(value).toContain(SECRET);
      expect(rest).toContain(`$${key}`);
      expect(errorsOf(stack)).toEqual([]);
      expect(warningsOf(stack)).toEqual([expect.stringContaining(`'${field}' is written in the code`)]);
      expect(rest + warningsOf(stack)).not.toContain('hunter2');
    },
  );

  test.each(Object.keys(PLACES))('from a variable at %s goes to a Secret, and is hidden in a plan', (field) => {
    const stack = bareStack();
    const secret = new TerraformVariable(stack, 'hidden', { type: 'string' }).stringValue;
    const settings = new ArgoSettings(stack, 's', { url, ...PLACES[field](secret) });
    new TerraformOutput(stack, 'yaml', { value: settings.helmValuesYaml() });
    const { value, rest } = split(resolveTokens(stack, settings.helmValues()));
    expect(value).toMatch(/^\$\{sensitive\(.*var\.hidden/);
    expect(rest).not.toContain('var.hidden');
    expect(synth(stack).output.yaml.value).toMatch(/^\$\{sensitive\(/);
    expect(warningsOf(stack)).toEqual([]);
  });

  test('from a Lazy is as good as written out', () => {
    const stack = bareStack();
    new ArgoSettings(stack, 's', { notifications: { slack: { token: Lazy.stringValue({ produce: () => SECRET }) } } });
    expect(warningsOf(stack)).toEqual([expect.stringContaining('is written in the code')]);
  });
});

test("the values are an application's, for an Argo CD that manages its own chart", () => {
  const stack = newStack();
  const settings = new ArgoSettings(stack, 'settings', { url, notifications: { slack: { token: '$slack' } } });
  const app = new ArgoApplication(new ArgoCd(stack, 'argo', { settings }), 'argocd', {
    source: Source.helm({ ...CHART, values: settings.helmValues() }),
    destination: { namespace: 'argocd' },
  });
  expect(parse(app.toManifest().spec.source.helm.values)).toEqual(settings.helmValues());
  expect([...errorsOf(stack), ...warningsOf(stack)]).toEqual([]);
});

test('settings outside a stack throw their errors at once', () => {
  expect(() => new ArgoSettings(new App(), 's', { rbac: { policyCsv: 'g, ops' } })).toThrow('[invalid-rbac-policy]');
});
