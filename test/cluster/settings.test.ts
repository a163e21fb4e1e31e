// What you write in an `ArgoSettings` arrives: through real Terraform and Helm into the chart's ConfigMaps and Secrets.
import * as fs from 'node:fs';
import { TerraformOutput, TerraformResource, TerraformStack, TerraformVariable } from 'cdktf';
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
} from '../../src';
import { CHART_EXCLUSIONS } from '../../src/argocd/settings';
import { renderSettings } from '../support/argo-cd-chart';
import { sample, text, WHOLE } from '../support/awkward';
import { describeCluster } from '../support/cluster';
import { configMap, deployment, documents, LOCAL_URL, PreviewFolder } from '../support/preview';
import { CERTIFICATE, GPG_KEY, GPG_KEY_ID, HOST_KEY } from '../support/trust';
import { Workspace } from '../support/workspace';

const WORD = 'say "hi"\n\\ ${X} %{y} {{ .Release.Name }}: no';
const SECRET = 'hunter2: "${X}" {{ fail "run" }}\n';
const TEXTS = [WORD, ...WHOLE, ...sample(text, 100)].filter(Boolean);
const LUA = `-- \${X} %{y} {{ fail "run" }}\nreturn { status = "Healthy" }`;

const VARIABLES = {
  word: WORD,
  secret: SECRET,
  host: 'argocd.example.com',
  project: 'shop',
  group: 'cn=ops,dc=acme',
  port: 2525,
  names: ['team-a', 'team-b'],
  certificates: { 'git.example.com': CERTIFICATE },
};

const fromYaml = (yaml: string) => parse(yaml, { version: '1.1' });

function literalProps(): ArgoSettingsProps {
  return {
    healthChecks: [{ kind: 'ConfigMap', lua: LUA }],
    gpgKeys: { [GPG_KEY_ID]: GPG_KEY },
    notifications: {
      slack: { token: '$slack' },
      templates: Object.fromEntries(TEXTS.map((message, index) => [`text${index}`, { message }])),
    },
  };
}

function propsWithTokens(stack: TerraformStack): ArgoSettingsProps {
  const variable = (name: keyof typeof VARIABLES) => new TerraformVariable(stack, name, {});
  const [word, secret, host, project, group] = (['word', 'secret', 'host', 'project', 'group'] as const).map(
    (name) => variable(name).stringValue,
  );
  const names = variable('names').listValue;
  const literal = literalProps();
  const sync = RolePolicy.allow({ resource: PolicyResource.APPLICATIONS, action: 'sync', object: `${project}/*` });
  return {
    ...literal,
    url: `https://${host}`,
    sso: Sso.oidc({
      name: word,
      issuer: `https://${host}/sso`,
      clientId: '0123',
      clientSecret: secret,
      requestedScopes: names,
    }),
    rbac: {
      defaultRole: project,
      scopes: names,
      roles: [
        { name: project, groups: names, policies: [sync] },
        { name: 'admin', groups: [group, '${X}'] },
      ],
    },
    notifications: {
      ...literal.notifications,
      email: { host, port: variable('port').numberValue, fromAddress: 'argo@example.com', password: secret },
      triggers: { mine: { when: word, send: ['app-created'] } },
      subscriptions: [{ recipients: [`slack:${project}`], triggers: ['mine'] }],
    },
    resourceExclusions: [{ apiGroups: names }],
    knownHosts: [HOST_KEY, `# ${host}`],
    tlsCertificates: variable('certificates').value,
    kustomizeBuildOptions: `--helm-command ${project}`,
    applicationNamespaces: names,
  };
}

describeCluster("Argo CD's settings", { shared: true, trimmed: true }, (plane) => {
  test('the diff of a plan takes their exclusions, where the cluster has none to read', async () => {
    const preview = new PreviewFolder();
    const repository = preview.write({ 'web/all.yaml': documents(deployment('web'), configMap('excluded')) });
    const { stackFolder } = new Workspace(plane).synth((stack) => {
      const settings = new ArgoSettings(stack, 'settings', { resourceExclusions: [{ kinds: ['ConfigMap'] }] });
      new ArgoApplication(new ArgoCd(stack, 'argo', { settings }), 'web', {
        source: Source.git({ repoUrl: LOCAL_URL, path: 'web' }),
        destination: { namespace: 'shop' },
      });
    });
    const { output } = await preview.run(
      ['diff', '--plan', stackFolder, `--repo=${LOCAL_URL}=${repository}`],
      plane.env,
    );
    fs.rmSync(preview.folder, { recursive: true });
    expect(output).toContain('Deployment shop/web: added');
    expect(output).not.toContain('ConfigMap shop/excluded');
  });

  describe.each([false, true])('with HCL output %s', (hcl) => {
    let workspace: Workspace;
    let printed: string;
    let literal: Record<string, any>;
    let computed: Record<string, any>;

    beforeAll(async () => {
      workspace = new Workspace(plane, { backend: 'none', hcl });
      workspace.variables = VARIABLES;
      printed = await workspace.deploy((stack) => {
        for (const [name, props] of Object.entries({ literal: literalProps(), computed: propsWithTokens(stack) })) {
          const value = new ArgoSettings(stack, `settings-${name}`, props).helmValuesYaml();
          // It stands for a Helm release, whose values are a list of texts too.
          const release = new TerraformResource(stack, `release-${name}`, { terraformResourceType: 'terraform_data' });
          release.addOverride('triggers_replace', [value]);
          new TerraformOutput(stack, name, { value: release.getListAttribute('triggers_replace'), sensitive: true });
        }
      });
      const outputs = workspace.outputs();
      [literal, computed] = await Promise.all(
        ['literal', 'computed'].map((name) => renderSettings(plane, outputs[name][0])),
      );
    });

    test('text stays text, beside tokens and without any', () => {
      for (const objects of [literal, computed]) {
        const { data } = objects['argocd-notifications-cm'];
        expect(TEXTS.map((_, index) => fromYaml(data[`template.text${index}`]).message)).toEqual(TEXTS);
        expect(objects['argocd-cm'].data['resource.customizations.health.ConfigMap']).toBe(LUA);
        expect(objects['argocd-gpg-keys-cm'].data).toEqual({ [GPG_KEY_ID]: GPG_KEY });
      }
    });

    test('each token gets its value', () => {
      const [cm, notifications] = [computed['argocd-cm'].data, computed['argocd-notifications-cm'].data];
      expect(cm).toMatchObject({ url: 'https://argocd.example.com', 'kustomize.buildOptions': '--helm-command shop' });
      expect(fromYaml(cm['oidc.config'])).toEqual({
        name: WORD,
        issuer: 'https://argocd.example.com/sso',
        clientID: '0123',
        clientSecret: '$oidc.clientSecret',
        requestedScopes: VARIABLES.names,
      });
      expect(fromYaml(cm['resource.exclusions'])).toEqual([...CHART_EXCLUSIONS, { apiGroups: VARIABLES.names }]);
      expect(computed['argocd-rbac-cm'].data).toMatchObject({
        'policy.default': 'role:shop',
        scopes: '["team-a","team-b"]',
        'policy.csv': [
          'p, role:shop, applications, sync, shop/*, allow',
          'g, "team-a", role:shop',
          'g, "team-b", role:shop',
          'g, "cn=ops,dc=acme", role:admin',
          'g, ${X}, role:admin\n',
        ].join('\n'),
      });
      expect(fromYaml(notifications['service.email'])).toMatchObject({ host: VARIABLES.host, port: 2525 });
      expect(fromYaml(notifications['trigger.mine'])).toEqual([{ when: WORD, send: ['app-created'] }]);
      expect(fromYaml(notifications.subscriptions)).toEqual([{ recipients: ['slack:shop'], triggers: ['mine'] }]);
      expect(computed['argocd-cmd-params-cm'].data['application.namespaces']).toBe('team-a,team-b');
      expect(computed['argocd-ssh-known-hosts-cm'].data.ssh_known_hosts).toContain(`${HOST_KEY}\n# ${VARIABLES.host}`);
      expect(computed['argocd-tls-certs-cm'].data).toEqual(VARIABLES.certificates);
    });

    test('a secret is in the Secrets, and in no ConfigMap or plan, though its variable is not sensitive', () => {
      expect(computed['argocd-secret'].data).toEqual({ 'oidc.clientSecret': btoa(SECRET) });
      expect(computed['argocd-notifications-secret'].stringData).toEqual({ 'email-password': SECRET });
      const configMaps = Object.values(computed).filter(({ kind }) => kind === 'ConfigMap');
      expect(JSON.stringify(configMaps) + printed).not.toContain('hunter2');
    });

    test('the second plan is empty', () => workspace.assertEmptyPlan());

    test.each([{ project: 'shop, get' }, { group: '' }, { names: ['a"b'] }])(
      '%j in the policy fails the plan',
      async (wrong) => {
        workspace.variables = { ...VARIABLES, ...wrong };
        expect(await workspace.fail('plan')).toContain('Call to function "regex" failed');
      },
    );
  });
});
