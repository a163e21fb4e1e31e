// A real Argo CD with the ConfigMaps and Secrets that the chart makes of an `ArgoSettings`.
import { generateKeyPairSync } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { ArgoApplication, ArgoCd, ArgoProject, ArgoSettings, PolicyResource, RolePolicy, Source, Sso } from '../../src';
import { UNREADABLE } from '../checks/settings/settings.cases';
import { renderSettings } from '../support/argo-cd-chart';
import { liveCrd, trim } from '../support/crds';
import { describeLive } from '../support/live';
import { LiveArgoCd } from '../support/live-argo-cd';
import { configMap, PreviewFolder } from '../support/preview';
import { Receiver } from '../support/receiver';
import { errorsOf, newStack } from '../support/synth';
import { CERTIFICATE, HOST_KEY } from '../support/trust';
import { Workspace } from '../support/workspace';

const URL = 'https://argocd.example.com';
const { APPLICATIONS, ALL } = PolicyResource;

const receiver = new Receiver();
const stack = newStack();
let scope: ArgoCd;

function declareSettings() {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return new ArgoSettings(stack, 'settings', {
    url: URL,
    sso: Sso.oidc({ name: 'Acme', issuer: `${receiver.url}/sso`, clientId: '0123', clientSecret: 'oidc-secret' }),
    rbac: {
      defaultRole: 'guest',
      roles: [
        { name: 'admin', groups: ['cn=ops,dc=acme'] },
        { name: 'guest', policies: [RolePolicy.allow({ resource: ALL, action: 'get', object: 'default/*' })] },
        {
          name: 'dev',
          groups: ['acme:dev'],
          inherits: ['readonly'],
          policies: [
            RolePolicy.allow({ resource: APPLICATIONS, action: 'sync' }),
            RolePolicy.deny({ resource: APPLICATIONS, action: 'sync', object: 'bank/*' }),
          ],
        },
      ],
    },
    notifications: {
      slack: { token: 'slack-secret', apiUrl: `${receiver.url}/slack/` },
      teams: { recipientUrls: { ops: `${receiver.url}/powerautomate/ops` } },
      email: { host: '127.0.0.1', port: receiver.smtpPort, fromAddress: 'argocd@example.com' },
      github: {
        appId: 1234567,
        installationId: 7654321,
        privateKey: privateKey.export({ type: 'pkcs1', format: 'pem' }).toString(),
        enterpriseBaseUrl: `${receiver.url}/github`,
      },
      webhooks: {
        ci: { url: `${receiver.url}/ci`, headers: { Authorization: 'Bearer $ci-token' } },
        own: { url: `${receiver.url}/own`, method: 'PUT', body: '{{ printf "%s" (index .secrets "ci-token") }} ${X}' },
      },
      defaultTriggers: ['created', 'deleted', 'deployed', 'health-degraded']
        .concat(['failed', 'running', 'status-unknown', 'succeeded'].map((event) => `sync-${event}`))
        .map((event) => `on-${event}`),
      subscriptions: [{ recipients: ['ci'] }],
    },
    healthChecks: [
      { kind: 'ConfigMap', lua: 'return { status = obj.data.health or "Healthy" }' },
      {
        group: '*.acme.io',
        kind: '*',
        useOpenLibs: true,
        lua: 'return { status = "Suspended", message = string.upper(obj.kind) }',
      },
    ],
    resourceExclusions: [{ apiGroups: [''], kinds: ['LimitRange'] }],
    knownHosts: [HOST_KEY],
    tlsCertificates: { 'git.example.com': CERTIFICATE },
    kustomizeBuildOptions: '--enable-helm',
    extra: { notifications: { secret: { items: { 'ci-token': 'ci-secret' } } } },
  });
}

async function install({ plane }: LiveArgoCd) {
  await receiver.start();
  const settings = declareSettings();
  scope = new ArgoCd(stack, 'argo', { settings });
  expect(errorsOf(stack)).toEqual([]);
  await plane.addNamespace('argocd');
  await plane.addNamespace('shop');
  for (const kind of ['Application', 'AppProject', 'ApplicationSet'] as const) {
    await plane.installCrd(trim(liveCrd(kind)));
  }
  const objects = await renderSettings(plane, JSON.stringify(settings.helmValues()));
  for (const object of Object.values(objects)) await plane.create(object);
}

describeLive(
  "Argo CD's own settings",
  (argo) => {
    const { plane, repositories } = argo;
    afterAll(() => receiver.stop());

    const admin = async (...args: string[]) => (await argo.cli(['admin', 'settings', ...args])).stdout;
    function fileWith(content: string) {
      const file = path.join(fs.mkdtempSync(path.join(plane.folder, 'file-')), 'file');
      fs.writeFileSync(file, content);
      return file;
    }

    test('Argo CD finds them valid, and serves them', async () => {
      const report = await admin('validate', '--load-cluster-settings');
      expect(report).toMatch(/✅ general\nOIDC is configured\n[^]*✅ kustomize\n--enable-helm\n/);
      expect(report).not.toContain('❌');
      expect((await argo.api('settings')).body).toMatchObject({
        url: URL,
        oidcConfig: { name: 'Acme', clientID: '0123' },
      });
      const { items } = (await argo.api('certificates?hostNamePattern=git.example.com')).body;
      expect(items.map(({ certType }: any) => certType).sort()).toEqual(['https', 'ssh']);
    });

    test.each([
      ['cn=ops,dc=acme', 'delete', 'bank/web', 'Yes'],
      ['acme:dev', 'sync', 'shop/web', 'Yes'],
      ['acme:dev', 'sync', 'bank/web', 'No'],
      ['acme:dev', 'get', 'bank/web', 'Yes'],
      ['anyone', 'get', 'default/web', 'Yes'],
      ['anyone', 'get', 'shop/web', 'No'],
    ])('may %s %s %s: %s', async (subject, action, object, answer) => {
      expect(await admin('rbac', 'can', subject, action, 'applications', object, '--namespace=argocd')).toBe(
        `${answer}\n`,
      );
    });

    test.each(UNREADABLE)('Argo CD cannot load %s', async (line) => {
      expect(await admin('rbac', 'validate', `--policy-file=${fileWith(line)}`)).toContain('Policy is invalid');
    });

    test.each([
      [configMap('a', { health: 'Progressing' }), 'STATUS: Progressing'],
      [{ apiVersion: 'mq.acme.io/v1', kind: 'Queue', metadata: { name: 'a' } }, 'STATUS: Suspended\nMESSAGE: QUEUE'],
    ])('a health check judges %j', async (object, health) => {
      const file = fileWith(JSON.stringify(object));
      expect(await admin('resource-overrides', 'health', file, '--load-cluster-settings')).toContain(health);
    });

    test('a live diff says when the code has other settings than the cluster', async () => {
      const preview = new PreviewFolder();
      const diff = async (kustomizeBuildOptions: string) => {
        const { stackFolder } = new Workspace(plane).synth((inStack) => {
          const settings = new ArgoSettings(inStack, 'settings', { kustomizeBuildOptions });
          new ArgoProject(new ArgoCd(inStack, 'argo', { settings }), 'shop');
        });
        return (await preview.run(['diff', '--live', stackFolder], plane.env)).output;
      };
      const [same, other] = [await diff('--enable-helm'), await diff('--load-restrictor=LoadRestrictionsNone')];
      fs.rmSync(preview.folder, { recursive: true });
      expect(other).toContain('not the other ones of the ArgoSettings');
      expect(same).toContain('AppProject shop');
      expect(same).not.toContain('ArgoSettings');
    });

    describe('the notifications controller', () => {
      let revision: string;
      const event = async (name: string, application: string) =>
        JSON.parse((await receiver.until('/ci', `"app-${name}"`, `"application": "${application}"`)).body);

      beforeAll(async () => {
        const metadata = { name: 'web' };
        revision = await repositories.commit({
          'failing/service.yaml': { apiVersion: 'v1', kind: 'Service', metadata, spec: { ports: [{ port: 99999 }] } },
          // With no node, this hook never ends.
          'waiting/config.yaml': configMap('waiting'),
          'waiting/hook.yaml': {
            apiVersion: 'batch/v1',
            kind: 'Job',
            metadata: { name: 'hook', annotations: { 'argocd.argoproj.io/hook': 'PreSync' } },
            spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'hook', image: 'hook' }] } } },
          },
          'sound/config.yaml': configMap('sound', { a: 'b' }),
          'sound/limits.yaml': { apiVersion: 'v1', kind: 'LimitRange', metadata, spec: { limits: [] } },
          'degraded/config.yaml': configMap('degraded', { health: 'Degraded' }),
        });
        await argo.startNotifications();
        const source = (name: string) => Source.git({ repoUrl: repositories.gitUrl(), path: name });
        const [failing, sound, ...others] = ['failing', 'sound', 'degraded', 'missing', 'waiting'].map(
          (name) =>
            new ArgoApplication(scope, name, {
              ...(name === 'sound' ? { sources: [source(name)] } : { source: source(name) }),
              destination: { namespace: 'shop' },
              syncPolicy: { automated: {}, retry: { limit: 1, backoff: { duration: '1s' } } },
            }),
        );
        failing.subscribe('on-sync-failed', 'slack', 'alerts');
        failing.subscribe('on-sync-failed', 'teams', 'ops');
        failing.subscribe('on-sync-failed', 'email', 'ops@example.com');
        failing.subscribe('on-sync-failed', 'github');
        failing.subscribe('on-sync-failed', 'own');
        sound.subscribe('on-deployed', 'github');
        expect(errorsOf(stack)).toEqual([]);
        for (const app of [failing, sound, ...others]) await plane.create(app.toManifest());
      });

      test('sends a failed sync to a webhook, with the secret of its header', async () => {
        const { method, headers, body } = await receiver.until('/ci', '"app-sync-failed"');
        expect([method, headers]).toMatchObject([
          'POST',
          { authorization: 'Bearer ci-secret', 'content-type': 'application/json' },
        ]);
        expect(JSON.parse(body)).toMatchObject({
          application: 'failing',
          project: 'default',
          phase: 'Failed',
          message: expect.stringContaining('Service "web" is invalid'),
          revisions: [revision],
          url: `${URL}/applications/argocd/failing`,
        });
        expect(await receiver.until('/own')).toMatchObject({ method: 'PUT', body: 'ci-secret ${X}' });
      });

      test('sends it to Slack, Teams, email and GitHub', async () => {
        const slack = new URLSearchParams((await receiver.until('/slack/chat.postMessage')).body);
        expect(Object.fromEntries(slack)).toMatchObject({ token: 'slack-secret', channel: 'alerts' });
        expect(slack.get('text')!.split('\n')).toEqual([
          'failing failed to sync.',
          expect.stringContaining('99999'),
          `Revision: ${revision}`,
          `${URL}/applications/argocd/failing`,
        ]);
        expect((await receiver.until('/powerautomate/ops')).body).toMatch(/"failing failed to sync".*99999/);
        expect((await receiver.until('smtp')).body).toContain('Subject: failing failed to sync');
        const status = await receiver.until('/github/api/v3/repos/', 'argocd/failing');
        expect(status.path).toContain(`/git/apps/statuses/${revision}`);
        expect(JSON.parse(status.body).state).toBe('failure');
      });

      test('tells of a deployment from several sources, which lacks the excluded kind', async () => {
        expect(await event('deployed', 'sound')).toMatchObject({
          sync: 'Synced',
          health: 'Healthy',
          revisions: [revision],
        });
        const status = await receiver.until('/github/api/v3/repos/', 'argocd/sound', '"success"');
        expect(status.path).toContain(`/git/apps/statuses/${revision}`);
        expect((await plane.get('sound')).status.resources.map(({ kind }: any) => kind)).toEqual(['ConfigMap']);
      });

      test('sends each other built-in event, and no trigger or template fails', async () => {
        await event('created', 'missing');
        await event('sync-running', 'waiting');
        await event('sync-succeeded', 'sound');
        expect(await event('health-degraded', 'degraded')).toMatchObject({ health: 'Degraded' });
        expect(await event('sync-status-unknown', 'missing')).toMatchObject({ sync: 'Unknown', phase: null });
        await plane.patch('missing', { metadata: { finalizers: ['example.com/keep'] } });
        await plane.delete('missing');
        await event('deleted', 'missing');
        // With default triggers, Argo CD takes any other annotation for a subscription to a service with no name.
        const failures = /.*(failed to execute|Failed to notify(?!.*service '' is not supported)).*/g;
        expect(argo.log('argocd-notifications').match(failures)).toBeNull();
        expect(
          receiver.received.filter(({ body }) => /app-deployed[^]*(failing|degraded|missing)|<no value>/.test(body)),
        ).toEqual([]);
      });
    });
  },
  { install },
);
