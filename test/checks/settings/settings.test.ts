import { Fn, TerraformStack, TerraformVariable } from 'cdktf';
import { CASES, SECRET } from './settings.cases';
import {
  ArgoApplication,
  ArgoApplicationProps,
  ArgoApplicationSet,
  ArgoCd,
  ArgoCdProps,
  ArgoProject,
  ArgoSettings,
  ArgoSettingsProps,
  Generator,
  Sso,
} from '../../../src';
import { SETTINGS_RULES } from '../../../src/checks/settings/rules';
import { errorsOf, newStack, warningsOf, WEB } from '../../support/synth';

const messagesIn = (stack: TerraformStack) => [...errorsOf(stack), ...warningsOf(stack)];
const ANYWHERE = { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] };

function messagesOf(props: ArgoSettingsProps, stack = newStack()) {
  new ArgoSettings(stack, 'settings', props);
  new ArgoProject(stack, 'shop', { ...ANYWHERE, roles: [{ name: 'ci' }] });
  return messagesIn(stack);
}

test.each(CASES)('%s: %s', (rule, message, trips, passes) => {
  const messages = messagesOf(trips);
  expect(messages).toContainEqual(expect.stringMatching(new RegExp(`^\\[stack/settings\\] '.+; .+ \\[${rule}\\]$`)));
  expect(messages[0]).toContain(message);
  expect(messages.join()).not.toContain(SECRET);
  expect(messagesOf(passes)).toEqual([]);
});

test('every rule has a case, or a test below', () => {
  const tested = [...CASES.map(([rule]) => rule), 'namespace-not-watched', 'sensitive-in-config-map'];
  expect(tested).toEqual(expect.arrayContaining(Object.values(SETTINGS_RULES).map(({ id }) => id)));
});

/** Each copy of the props that has `replace(part)` in the place of one part. */
function* variants(value: any, replace: (part: unknown) => unknown[]): Iterable<any> {
  if (!Array.isArray(value) && value?.constructor !== Object) return;
  for (const key of Object.keys(value)) {
    for (const part of [...replace(value[key]), ...variants(value[key], replace)]) {
      yield Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: part });
    }
  }
}

test('a token in the place of any text raises nothing, but for the group and the kind of a health check', () => {
  const token = Fn.upper('a');
  const raised = CASES.filter(([, , , passes]) => !passes.healthChecks)
    .flatMap(([, , , passes]) => [...variants(passes, (part) => (typeof part === 'string' ? [token] : []))])
    .flatMap((props) => messagesOf(props));
  expect(raised).toEqual([]);
  expect(messagesOf({ healthChecks: [{ kind: token, lua: token }] })).toEqual([
    expect.stringContaining("'healthChecks[0].kind' must be a string that is known at synth"),
  ]);
});

test('a prop of the wrong type gives findings, and no exception', () => {
  const odd = [null, 1, true, '', [], [null], {}, Fn.jsondecode('{}')];
  const all = CASES.flatMap(([, , , passes]) => [...variants(passes, () => odd)]);
  const distinct = [...new Map(all.map((props) => [JSON.stringify(props), props])).values()];
  const stack = newStack();
  distinct.forEach((props, index) => new ArgoSettings(stack, `settings${index}`, props));
  const errors = errorsOf(stack);
  expect(errors.length).toBeGreaterThan(300);
  expect(errors.filter((message) => !/^\[stack\/settings\d+\] .+; .+ \[[a-z-]+\]$/.test(message))).toEqual([]);
});

test('a misspelled prop is an error', () => {
  expect(messagesOf({ rbac: { defaultRoles: 'readonly' } } as object)).toEqual([
    expect.stringContaining('did you mean "defaultRole"'),
  ]);
});

test('a sensitive variable for a setting that is no secret is a warning', () => {
  const stack = newStack();
  const hidden = new TerraformVariable(stack, 'hidden', { sensitive: true });
  const oidc = { name: 'Okta', issuer: 'https://sso.example.com', clientSecret: hidden.stringValue };
  const sso = Sso.oidc({ ...oidc, clientId: hidden.stringValue, requestedIdTokenClaims: Fn.jsondecode('{}') });
  expect(messagesOf({ url: 'https://argocd.example.com', sso }, stack)).toEqual([
    expect.stringMatching(/'sso.oidc.clientId' takes from a sensitive variable.*\[sensitive-in-config-map\]$/),
  ]);
});

describe('given to an ArgoCd', () => {
  const SLACK = { notifications: { slack: { token: '$slack' } } };

  function install(props: ArgoSettingsProps, declare: (argo: ArgoCd) => void, scope: ArgoCdProps = {}) {
    const stack = newStack();
    declare(new ArgoCd(stack, 'argo', { settings: new ArgoSettings(stack, 'settings', props), ...scope }));
    return messagesIn(stack);
  }
  const web = (argo: ArgoCd, props?: ArgoApplicationProps) => new ArgoApplication(argo, 'web', { ...WEB, ...props });
  const subscribed = (props: ArgoSettingsProps, trigger: string, service: string) =>
    install(props, (argo) => web(argo).subscribe(trigger, service, 'ops'));
  const unsent = (text: string) => [expect.stringMatching(new RegExp(`${text}.*\\[notification-not-sent\\]$`))];

  test('a subscription must name one of their services and triggers', () => {
    expect(subscribed(SLACK, 'on-sync-failed', 'slack')).toEqual([]);
    expect(subscribed(SLACK, 'on-sync-failed', 'slakc')).toEqual(unsent('did you mean "slack"'));
    expect(subscribed(SLACK, 'on-sync-faild', 'slack')).toEqual(unsent('did you mean "on-sync-failed"'));
    expect(subscribed({}, 'on-sync-failed', 'slack')).toEqual(unsent('names the service "slack"'));
  });

  test('a service or a trigger in extra counts, and a token may hold any', () => {
    const notifications = { notifiers: { 'service.slack.chat': 'token: $a' }, triggers: { 'trigger.on-deploy': '[]' } };
    expect(subscribed({ extra: { notifications } }, 'on-deploy', 'chat')).toEqual([]);
    expect(subscribed({ extra: { notifications: Fn.jsondecode('{}') } }, 'on-any', 'any')).toEqual([]);
  });

  test('the subscriptions of a project, a set, a nested scope and a list are checked too', () => {
    const annotations = { 'notifications.argoproj.io/subscribe.on-deployed.slakc': 'ops' };
    const template = { name: '{{env}}', ...WEB, annotations };
    const list = '[{ trigger: [on-deployed], destinations: [{ service: slakc, recipients: [ops] }] }]';
    const declarations: ((argo: ArgoCd) => void)[] = [
      (argo) => new ArgoProject(argo, 'shop', { ...ANYWHERE, annotations }),
      (argo) =>
        new ArgoApplicationSet(argo, 'set', { generators: [Generator.list({ elements: [{ env: 'a' }] })], template }),
      (argo) => web(new ArgoCd(argo, 'inner'), { annotations }),
      (argo) => web(argo, { annotations: { 'notifications.argoproj.io/subscriptions': list } }),
    ];
    for (const declare of declarations) expect(install(SLACK, declare)).toEqual(unsent('"slakc"'));
  });

  test("an application outside Argo CD's namespace must be in applicationNamespaces", () => {
    const placed = (argocdNamespace: string, project = 'shop') =>
      install({ applicationNamespaces: ['team-*', '/^ops-\\d$/'] }, (argo) => web(argo, { argocdNamespace, project }));
    expect(['argocd', 'team-a', 'ops-1'].flatMap((namespace) => placed(namespace))).toEqual([]);
    expect(placed('shop')).toEqual([expect.stringMatching(/got "shop".*\[namespace-not-watched\]$/)]);
    expect(placed('team-a', 'default')).toEqual([expect.stringContaining('sourceNamespaces')]);
  });

  test('its version, skips and warningsAsErrors hold for the settings', () => {
    const teams = { notifications: { teams: { recipientUrls: { ops: '$teams' } } } };
    const found = (scope: ArgoCdProps, props?: ArgoSettingsProps) => install({ ...teams, ...props }, () => {}, scope);
    const skipChecks = ['doubtful-notification-service'];
    expect(found({ version: '3.2' })).toEqual([expect.stringContaining('needs Argo CD 3.3')]);
    expect([
      ...found({ version: '3.3' }),
      ...found({ version: '3.2', skipChecks }),
      ...found({ version: '3.2' }, { skipChecks }),
    ]).toEqual([]);

    const stack = newStack();
    new ArgoCd(stack, 'argo', {
      settings: new ArgoSettings(stack, 's', teams),
      version: '3.2',
      warningsAsErrors: true,
    });
    expect(errorsOf(stack)).toHaveLength(1);
  });
});
