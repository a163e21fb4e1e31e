// What the library writes keeps its meaning under a real Argo CD.
import {
  ArgoApplication,
  ArgoApplicationSet,
  ArgoProject,
  Generator,
  PolicyResource,
  RolePolicy,
  Source,
} from '../../src';
import { describeLive } from '../support/live';
import { until } from '../support/run';
import { BACKENDS, Declare, Workspace } from '../support/workspace';

const configMap = (name: string) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });
const ANYWHERE = { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] };

describeLive(
  'what is written keeps its meaning',
  (argo) => {
    const git = (path: string) => Source.git({ repoUrl: argo.repositories.gitUrl(), path });
    const cli = async (...args: string[]) => {
      const { code, stdout, output } = await argo.cli(args);
      if (code !== 0) throw new Error(output);
      return stdout;
    };

    beforeAll(() =>
      argo.repositories.publish('echo', '1.0.0', {
        'values.yaml': 'gone: default\n',
        'templates/seen.yaml':
          'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }} }\ndata: {seen: {{ toJson .Values | b64enc }} }\n',
      }),
    );

    describe.each(BACKENDS)('on %s', (backend) => {
      test('pruning can be turned off and on again', async () => {
        const name = `${backend}-prune`;
        await argo.plane.addNamespace(name);
        await argo.repositories.commit({ [`${name}/a.yaml`]: configMap('a'), [`${name}/b.yaml`]: configMap('b') });
        const declare =
          (prune: boolean): Declare =>
          (stack, provider) =>
            new ArgoApplication(stack, name, {
              provider,
              source: git(name),
              destination: { namespace: name },
              syncPolicy: { automated: { prune } },
            });
        const workspace = new Workspace(argo.plane, { backend });
        await workspace.deploy(declare(true));
        await argo.until(name, ({ status }) => status?.operationState?.phase === 'Succeeded');

        await workspace.deploy(declare(false));
        const revision = await argo.repositories.commit({
          [`${name}/b.yaml`]: null,
          [`${name}/c.yaml`]: configMap('c'),
        });
        await argo.refresh(name);
        await argo.until(
          name,
          ({ operation, status }) => !operation && status.operationState?.syncResult?.revision === revision,
        );
        expect(await argo.plane.get('b', 'ConfigMap', name)).toBeDefined();
        await workspace.assertEmptyPlan();

        await workspace.deploy(declare(true));
        await argo.repositories.commit({ [`${name}/d.yaml`]: configMap('d') });
        await argo.refresh(name);
        await until('the pruning', async () => !(await argo.plane.get('b', 'ConfigMap', name)));
      });

      test("a project that allows no kind still allows none after Argo CD's API has edited it", async () => {
        const name = `${backend}-none`;
        const workspace = new Workspace(argo.plane, { backend });
        await workspace.deploy((stack, provider) => {
          new ArgoProject(stack, name, {
            provider,
            ...ANYWHERE,
            namespaceResourceWhitelist: [],
            roles: [{ name: 'ci' }],
            orphanedResources: {},
          });
        });
        await cli('proj', 'role', 'create-token', name, 'ci');
        await workspace.assertEmptyPlan();

        await argo.repositories.commit({ [`${name}/a.yaml`]: configMap(name) });
        const syncPolicy = { automated: {}, retry: { limit: 0 } };
        await argo.plane.create(
          ArgoApplication.render({
            name,
            project: name,
            source: git(name),
            destination: { namespace: 'default' },
            syncPolicy,
          }),
        );
        const { status } = await argo.until(name, (app) => app.status?.operationState?.phase === 'Failed');
        expect(JSON.stringify(status.operationState)).toContain('ConfigMap is not permitted in project');
      });

      test('no deploy brings back a revoked token, or loses a valid one', async () => {
        const name = `${backend}-tokens`;
        const policies = [RolePolicy.allow({ resource: PolicyResource.APPLICATIONS, action: 'get' })];
        const workspace = new Workspace(argo.plane, { backend });
        const deploy = (...roles: string[]) =>
          workspace.deploy(
            (stack, provider) =>
              new ArgoProject(stack, name, {
                provider,
                ...ANYWHERE,
                roles: roles.map((role) => ({ name: role, policies })),
              }),
          );
        /** Argo CD takes a token that is in the spec or in the status. */
        const tokens = async () => {
          const { spec, status } = await argo.plane.get(name, 'AppProject');
          const all = spec.roles.flatMap((role: any) =>
            [...(role.jwtTokens ?? []), ...(status?.jwtTokensByRole?.[role.name]?.items ?? [])].map(
              ({ id }) => `${role.name}:${id}`,
            ),
          );
          return [...new Set(all)].sort();
        };

        await deploy('ci', 'dev');
        await cli('proj', 'role', 'create-token', name, 'ci', '--id', 'revoked');
        await deploy('first', 'ci', 'dev');
        expect(await tokens()).toEqual(['ci:revoked']);
        const [{ iat }] = (await argo.plane.get(name, 'AppProject')).status.jwtTokensByRole.ci.items;
        await cli('proj', 'role', 'delete-token', name, 'ci', String(iat));
        await deploy('ci', 'dev');
        await cli('proj', 'role', 'create-token', name, 'dev', '--id', 'valid');
        expect(await tokens()).toEqual(['dev:valid']);
        await workspace.assertEmptyPlan();
        await deploy('dev', 'ci');
        expect(await tokens()).toEqual(['dev:valid']);
      });

      test("Helm sees each row's text unchanged, while the set's values change shape in place", async () => {
        const name = `${backend}-rows`;
        const texts = ['C:\\new', 'say "hi", it\'s: #1', 'two\nlines', ' <é> & {x} ', 'no'];
        const declare =
          (goTemplate: boolean, values: object): Declare =>
          (stack, provider) =>
            new ArgoApplicationSet(stack, name, {
              provider,
              goTemplate,
              generators: [Generator.list({ elements: texts.map((msg, index) => ({ id: `${index}`, msg })) })],
              template: {
                name: `${name}-{{${goTemplate ? '.' : ''}id}}`,
                source: Source.helm({
                  repoUrl: argo.repositories.helmUrl(),
                  chart: 'echo',
                  targetRevision: '1.0.0',
                  values,
                }),
                destination: { namespace: 'default' },
                syncPolicy: { automated: {} },
              },
            });
        const seen = (step: number) =>
          Promise.all(
            texts.map((_, index) =>
              until(`the values of step ${step}`, async () => {
                const live = await argo.plane.get(`${name}-${index}`, 'ConfigMap', 'default');
                const values = live && JSON.parse(Buffer.from(live.data.seen, 'base64').toString());
                return values?.step === step && values;
              }),
            ),
          );
        const workspace = new Workspace(argo.plane, { backend });

        await workspace.deploy(declare(false, { step: 1, greeting: '{{msg}}', more: { list: ['"{{msg}}"', 1] } }));
        const { uid } = (await argo.plane.get(name, 'ApplicationSet')).metadata;
        expect(await seen(1)).toEqual(
          texts.map((text) => ({ step: 1, greeting: text, more: { list: [`"${text}"`, 1] }, gone: 'default' })),
        );

        await workspace.deploy(declare(true, { step: 2, more: '{{ .msg }}' }));
        expect(await seen(2)).toEqual(texts.map((text) => ({ step: 2, more: text, gone: 'default' })));

        // A null can only be written as text.
        const greeting = '"a\\\n  {{- if .msg }} {{ .msg | default "}}" -}}  \n{{ end }}!';
        await workspace.deploy(declare(true, { step: 3, greeting, gone: null }));
        expect(await seen(3)).toEqual(texts.map((text) => ({ step: 3, greeting: `"a\\ ${text}!` })));

        await workspace.deploy(declare(true, { step: 4, greeting: '{{ .msg }}' }));
        expect((await seen(4)).map((values) => values.greeting)).toEqual(texts);
        expect((await argo.plane.get(name, 'ApplicationSet')).metadata.uid).toBe(uid);
        await workspace.assertEmptyPlan();
      });
    });
  },
  { trimmed: true },
);
