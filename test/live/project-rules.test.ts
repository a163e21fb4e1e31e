// The rules about projects, against a real Argo CD: an error must fail there, and what a warning says must be so.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { FILES, LOCAL, objectOf, sourceOf, SYNCED, trySync } from './project-rules.support';
import { ArgoInclude, ArgoProject, RolePolicy } from '../../src';
import { BUILT_IN_KINDS } from '../../src/argocd/built-in-kinds';
import { PROJECT } from '../../src/checks/project';
import { PERMISSIONS } from '../../src/checks/project/permissions';
import { isKnown, Tree } from '../../src/values/value';
import { policy } from '../checks/project/access.cases';
import { CASES } from '../checks/project/project.cases';
import { messagesOf } from '../checks/project/support';
import { describeLive } from '../support/live';
import { argocdProgram } from '../support/programs';
import { attempt } from '../support/run';
import { Workspace } from '../support/workspace';

const ALLOW_ALL = { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] };
const ALWAYS = { schedule: '* * * * *', duration: '1h' };
const BLOCKED = /blocked by sync window/;

/** The errors, and the warnings for what Argo CD's API server refuses. */
const TRIED = /^(invalid-(?!gpg-key)|doubtful-role|project-deny-all|project-duplicate)|window$/;

/** The inputs of the checks' own tests, each as a project of its own. */
const INPUTS = CASES.filter(([rule, , bad]) => TRIED.test(rule) && isKnown(bad as Tree)).map(([rule, , bad], index) => {
  const name = `case-${index}`;
  const spec = JSON.parse(JSON.stringify(bad).replaceAll('team', name));
  const [message] = messagesOf(PROJECT, objectOf('AppProject', name, spec));
  return { rule, name, spec, message };
});

describeLive(
  'the rules about projects',
  (argo) => {
    let source: ReturnType<typeof sourceOf>;
    beforeAll(async () => {
      source = sourceOf(argo.repositories.gitUrl(), await argo.repositories.commit(FILES));
    });

    const canEdit = async (name: string) =>
      (await argo.cli(['proj', 'set', name, '--description', 'edited'])).code === 0;

    /** With GnuPG turned off, as it is here, Argo CD skips its first check of a policy, and caches the result. */
    async function conditionsAfterHardRefresh(name: string) {
      const annotation = 'argocd.argoproj.io/refresh';
      await argo.plane.patch(name, { metadata: { annotations: { [annotation]: 'hard' } } });
      return JSON.stringify(
        (await argo.until(name, ({ metadata }) => !metadata.annotations?.[annotation])).status.conditions,
      );
    }

    /** Whether Argo CD's own reader takes the CSV that it makes of a project's roles. */
    async function readsRoles(name: string) {
      const {
        spec: { roles },
      } = await argo.plane.get(name, 'AppProject');
      const lines = roles.flatMap((role: any) => [
        `p, proj:${name}:${role.name}, projects, get, ${name}, allow`,
        ...(role.policies ?? []),
        ...(role.groups ?? []).map((group: string) => `g, ${group}, proj:${name}:${role.name}`),
      ]);
      return (await rbac(name, lines, 'validate')).code === 0;
    }

    function rbac(name: string, lines: string[], ...args: string[]) {
      const file = path.join(argo.plane.folder, `${name}.csv`);
      fs.writeFileSync(file, lines.join('\n'));
      return attempt(argocdProgram()!, ['admin', 'settings', 'rbac', ...args, '--policy-file', file], {
        env: argo.plane.env,
      });
    }

    describe('with the inputs of their tests', () => {
      const outcomes = new Map<string, string>();
      beforeAll(async () => {
        for (const { name, spec } of [
          ...INPUTS,
          { name: 'control', spec: policy('applications, get, control/*, allow', 'proj:control:ci') as any },
        ]) {
          await argo.plane.create(
            objectOf('AppProject', name, {
              ...spec,
              sourceRepos: [...(spec.sourceRepos ?? []), `${argo.repositories.url}/**`],
              destinations: [...(spec.destinations ?? []), { server: LOCAL, namespace: 'default' }],
              // Allow windows, of which one is always open, so that the time of day does not count.
              syncWindows: spec.syncWindows && [
                ...spec.syncWindows.map((window: any) =>
                  window.kind === 'deny' ? { ...window, kind: 'allow' } : window,
                ),
                { kind: 'allow', ...ALWAYS, applications: ['*'] },
              ],
            }),
          );
        }
        const names = ['control', ...INPUTS.map(({ name }) => name)];
        await Promise.all(
          names.map(async (name) => outcomes.set(name, await trySync(argo, name, { project: name, source }))),
        );
      });

      test('a good project syncs, can be edited, and has its roles read', async () => {
        expect([outcomes.get('control'), await canEdit('control'), await readsRoles('control')]).toEqual([
          SYNCED,
          true,
          true,
        ]);
      });

      test('every error is among them', () => {
        expect(
          PROJECT.rules.filter(({ id, level }) => level === 'error' && !INPUTS.some(({ rule }) => rule === id)),
        ).toEqual([]);
      });

      test.each(INPUTS)('$message', async ({ rule, name, spec, message }) => {
        const isError = PROJECT.rules.find(({ id }) => id === rule)!.level === 'error';
        const dropsRoles = message.includes('ignores every role');
        if (rule === 'invalid-sync-window') {
          expect(outcomes.get(name)).toMatch(/cannot parse (schedule|duration)/);
        } else if (rule === 'invalid-gpg-mode') {
          expect(await conditionsAfterHardRefresh(name)).toMatch(/unknown GPG mode/);
        } else if (message.includes(".name' denies everything")) {
          expect(outcomes.get(name)).toMatch(/do not match any of the allowed destinations/);
        } else {
          expect(outcomes.get(name)).toBe(SYNCED);
        }

        if (isError && outcomes.get(name) === SYNCED && rule !== 'invalid-gpg-mode') expect(dropsRoles).toBe(true);
        if (spec.roles) expect(await readsRoles(name)).toBe(!dropsRoles);
        if (!isError) expect(await canEdit(name)).toBe(!message.includes('cannot then edit'));
      });
    });

    describe('what the warnings say', () => {
      const deny = (window: object) => ({ syncWindows: [{ kind: 'deny', ...ALWAYS, applications: ['*'], ...window }] });
      const denyOn = (cluster: string) => deny({ applications: undefined, clusters: [cluster] });
      const blacklist = (group: string, kind: string) => ({ namespaceResourceBlacklist: [{ group, kind }] });
      const byName = { destination: { name: 'in-cluster', namespace: 'default' } };
      const creating = (namespace: string) => ({
        destination: { server: LOCAL, namespace },
        syncPolicy: { syncOptions: ['CreateNamespace=true'] },
      });
      const namespaces = (name?: string) => [{ group: '', kind: 'Namespace', ...(name && { name }) }];
      const denying = (entry: object) => ({
        destinations: [...ALLOW_ALL.destinations, { ...entry, namespace: '!default' }],
      });

      /** A title, the rule that warns or none for a control, what Argo CD does, the project, and the application. */
      const CLAIMS: [string, string, string | RegExp, object, object?][] = [
        ['a deny window', '', BLOCKED, deny({})],
        ['a window by the URL that the application has', '', BLOCKED, denyOn(LOCAL)],
        ['a window by name, for an application by URL', 'sync-window-misses-cluster', SYNCED, denyOn('in-cluster')],
        ['a window by URL, for an application by name', 'sync-window-misses-cluster', SYNCED, denyOn(LOCAL), byName],
        ['a window with a "!"', 'doubtful-sync-window', SYNCED, deny({ applications: ['!other'] })],
        ['a window for namespace/name', 'doubtful-sync-window', SYNCED, deny({ applications: ['argocd/*'] })],
        ['a window of an unknown kind', 'doubtful-sync-window', SYNCED, deny({ kind: 'Deny' })],
        ['a deny window without length', 'doubtful-sync-window', SYNCED, deny({ duration: '0s' })],
        ['an allow window without length', 'doubtful-sync-window', BLOCKED, deny({ kind: 'allow', duration: '0s' })],
        ['a deny window on 30 February', 'doubtful-sync-window', BLOCKED, deny({ schedule: '0 0 30 2 *' })],
        [
          'a schedule in an unknown zone',
          'unknown-time-zone',
          /cannot parse schedule/,
          deny({ schedule: 'TZ=Atlantis 0 0 * * *' }),
        ],
        ['a blacklist', '', /ConfigMap is not permitted/, blacklist('', 'ConfigMap')],
        ['a blacklist with another group', 'project-dead-resource', SYNCED, blacklist('apps', 'ConfigMap')],
        ['a blacklist with the group "core"', 'project-dead-resource', SYNCED, blacklist('core', '*')],
        ['a blacklist with a plural', 'project-dead-resource', SYNCED, blacklist('*', 'configmaps')],
        ['a blacklist with braces', 'project-dead-resource', SYNCED, blacklist('', '{ConfigMap,Secret}')],
        [
          'a blacklist of the other scope',
          'project-dead-resource',
          SYNCED,
          { clusterResourceBlacklist: [{ group: '', kind: 'ConfigMap' }] },
        ],
        [
          'a namespace denied by server',
          'destination-not-permitted',
          /allowed destinations/,
          denying({ server: LOCAL }),
        ],
        ['a namespace denied by cluster name', 'project-dead-pattern', SYNCED, denying({ name: 'in-cluster' })],
        ['"!*" as the only repository', 'project-deny-all', SYNCED, { sourceRepos: ['!*'] }],
        [
          'createNamespace where it is allowed',
          '',
          SYNCED,
          { clusterResourceWhitelist: namespaces('new-*') },
          creating('new-a'),
        ],
        [
          'createNamespace without a whitelist',
          'create-namespace-not-permitted',
          /Namespace is not permitted/,
          {},
          creating('new-b'),
        ],
        [
          'createNamespace against a blacklist',
          'create-namespace-not-permitted',
          /Namespace is not permitted/,
          { clusterResourceWhitelist: namespaces(), clusterResourceBlacklist: namespaces('new-*') },
          creating('new-c'),
        ],
      ];

      const results = new Map<string, { outcome: string; messages: string[] }>();
      beforeAll(() =>
        Promise.all(
          CLAIMS.map(async ([title, , , restrictions, fields], index) => {
            const name = `claim-${index}`;
            const project = objectOf('AppProject', name, JSON.parse(JSON.stringify({ ...ALLOW_ALL, ...restrictions })));
            const spec = { project: name, source, destination: { server: LOCAL, namespace: 'default' }, ...fields };
            const messages = [
              ...messagesOf(PROJECT, project),
              ...messagesOf(PERMISSIONS, objectOf('Application', name, spec), [project]),
            ];
            await argo.plane.create(project);
            results.set(title, { messages, outcome: await trySync(argo, name, spec) });
          }),
        ),
      );

      test.each(CLAIMS.map(([title, rule, outcome]) => ({ title, rule, outcome })))(
        '$title',
        ({ title, rule, outcome }) => {
          expect(results.get(title)).toEqual({
            messages: rule ? [expect.stringContaining(`[${rule}]`)] : [],
            outcome: expect.stringMatching(outcome),
          });
        },
      );
    });

    test.each([
      ['star', 'applications', '*', 'star/web'],
      ['url', 'repositories', 'url/https://git.example.com/*', 'url/https://git.example.com/web.git'],
    ])(
      "the policy object of the project %s is enforced, though Argo CD's CLI cannot edit the project",
      async (name, resource, object, target) => {
        const spec = policy(`${resource}, get, ${object}, allow`, `proj:${name}:ci`) as any;
        await argo.plane.create(objectOf('AppProject', name, spec));
        expect(messagesOf(PROJECT, objectOf('AppProject', name, spec))).toEqual([]);
        expect(
          (await rbac(name, spec.roles[0].policies, 'can', `proj:${name}:ci`, 'get', resource, target)).stdout.trim(),
        ).toBe('Yes');
        expect(await canEdit(name)).toBe(false);
      },
    );

    test('the plan is empty after the CLI has rewritten raw and included policies', async () => {
      const line = (name: string) => `p,proj:${name}:ci,applications,  get ,${name}/*,allow`;
      const workspace = new Workspace(argo.plane, { backend: 'kubectl' });
      await workspace.deploy((stack, provider) => {
        new ArgoProject(stack, 'raw', { provider, roles: [{ name: 'ci', policies: [RolePolicy.raw(line('raw'))] }] });
        const included = objectOf('AppProject', 'included', { roles: [{ name: 'ci', policies: [line('included')] }] });
        new ArgoInclude(stack, 'files', { provider, yaml: JSON.stringify(included) });
      });
      expect([await canEdit('raw'), await canEdit('included')]).toEqual([true, true]);
      await workspace.assertEmptyPlan();
    });

    test('the built-in kinds are those that the API server stores', async () => {
      const { groups } = await argo.plane.request('GET', '/apis');
      const versions = groups
        .filter(({ name }: any) => name !== 'argoproj.io')
        .map(({ name, preferredVersion }: any) => [name, preferredVersion]);
      const served = await Promise.all(
        [['', undefined], ...versions].map(async ([group, version]) => {
          const { resources } = await argo.plane.request('GET', version ? `/apis/${version.groupVersion}` : '/api/v1');
          return resources
            .filter(({ verbs }: any) => verbs.includes('list'))
            .map(({ kind, namespaced }: any) => ({ group, kind, namespaced }));
        }),
      );
      expect(new Set(BUILT_IN_KINDS)).toEqual(new Set(served.flat()));
    });
  },
  { trimmed: true },
);
