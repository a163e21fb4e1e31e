import { TerraformVariable, Token } from 'cdktf';
import { ArgoProject, ArgoProjectProps, GpgMode, PolicyResource, RolePolicy, SyncWindow } from '../../../src';
import { propsWithDocument } from '../../../src/constructs/object/definition';
import { renderedPaths, tablePaths } from '../../support/coverage';
import { errorsOf, newStack, REPO, synth, warningsOf } from '../../support/synth';

const FINALIZER = 'resources-finalizer.argocd.argoproj.io';
const KEY = '4AEE18F83AFDEB23';
const NIGHT = { schedule: '0 22 * * *', duration: '8h', applications: ['*'] };
const GET = { resource: PolicyResource.APPLICATIONS, action: 'get' };

const specOf = (props: ArgoProjectProps) => new ArgoProject(newStack(), 'team', props).toManifest().spec;

function resourceOf(props: ArgoProjectProps) {
  const stack = newStack();
  new ArgoProject(stack, 'team', props);
  return synth(stack).resource.kubernetes_manifest.appproject_team;
}

test('a project without props is its name, the finalizer and a spec that says nothing', () => {
  expect(resourceOf({}).manifest).toEqual({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'AppProject',
    metadata: { name: 'team', namespace: 'argocd', finalizers: [FINALIZER] },
    spec: { description: '' },
  });
});

test('the props reach every field of the CRD but the tokens that Argo CD issues', () => {
  const stack = newStack();
  const kind = { group: 'apps', kind: 'Deployment' };
  const project = new ArgoProject(stack, 'team', {
    description: 'A team',
    sourceRepos: [REPO],
    destinations: [{ server: 'https://prod.example.com', name: 'prod', namespace: 'web' }],
    sourceNamespaces: ['team-*'],
    permitOnlyProjectScopedClusters: true,
    clusterResourceWhitelist: [{ group: '', kind: 'Namespace', name: 'team-*' }],
    clusterResourceBlacklist: [{ group: '', kind: 'Namespace', name: 'team-x' }],
    namespaceResourceWhitelist: [kind],
    namespaceResourceBlacklist: [kind],
    destinationServiceAccounts: [{ server: '*', namespace: 'web', defaultServiceAccount: 'deployer' }],
    roles: [{ name: 'ci', description: 'Pipelines', groups: ['bots'], policies: [RolePolicy.allow(GET)] }],
    syncWindows: [
      SyncWindow.deny({
        ...NIGHT,
        timeZone: 'Asia/Tokyo',
        namespaces: ['web'],
        clusters: ['prod'],
        andOperator: true,
        manualSync: true,
        syncOverrun: true,
        description: 'Night',
      }),
    ],
    orphanedResources: { warn: true, ignore: [{ ...kind, name: 'old' }] },
    signatureKeys: [{ keyId: KEY }],
    sourceIntegrity: { git: { policies: [{ repos: [{ url: '*' }], gpg: { mode: GpgMode.STRICT, keys: [KEY] } }] } },
  });
  expect(renderedPaths('AppProject', project.toManifest().spec)).toEqual(
    tablePaths('AppProject').filter((path) => !path.includes('.jwtTokens[]')),
  );
  expect(errorsOf(stack)).toEqual([]);
});

test('zero values go, but for those that mean something', () => {
  expect(
    specOf({
      sourceRepos: [],
      permitOnlyProjectScopedClusters: false,
      clusterResourceWhitelist: [{ group: '', kind: 'Namespace' }],
      namespaceResourceWhitelist: [],
      orphanedResources: {},
      roles: [{ name: 'guest', policies: [], groups: [] }],
    }),
  ).toEqual({
    clusterResourceWhitelist: [{ group: '', kind: 'Namespace' }],
    namespaceResourceWhitelist: [{ group: 'none.invalid', kind: 'None' }],
    orphanedResources: {},
    roles: [{ name: 'guest' }],
  });
});

describe('policies', () => {
  test('become lines for their project and role, and one policy may serve several roles', () => {
    const shared = RolePolicy.allow(GET);
    const raw = 'p, proj:my-team:ci, logs, get, my-team/*, allow';
    const { spec } = new ArgoProject(newStack(), 'MyTeam', {
      roles: [
        {
          name: 'ci',
          policies: [
            shared,
            RolePolicy.deny({ resource: PolicyResource.EXEC, action: 'create', object: 'my-team/db' }),
            RolePolicy.raw(raw),
          ],
        },
        { name: 'guest', policies: [shared] },
      ],
    }).toManifest();
    expect(spec.roles.map(({ policies }: any) => policies)).toEqual([
      [
        'p, proj:my-team:ci, applications, get, my-team/*, allow',
        'p, proj:my-team:ci, exec, create, my-team/db, deny',
        raw,
      ],
      ['p, proj:my-team:guest, applications, get, my-team/*, allow'],
    ]);
  });

  test('take tokens, also for the name of the project', () => {
    const stack = newStack();
    const [name, action] = ['name', 'action'].map((id) => new TerraformVariable(stack, id, {}).stringValue);
    const groups = new TerraformVariable(stack, 'groups', {}).listValue;
    new ArgoProject(stack, 'team', {
      name,
      logicalId: 'team',
      roles: [{ name: 'ci', groups, policies: [RolePolicy.allow({ ...GET, action })] }],
    });
    expect(synth(stack).resource.kubernetes_manifest.team.manifest.spec.roles).toMatchObject([
      {
        name: 'ci',
        groups: '${var.groups}',
        policies: ['p, proj:${var.name}:ci, applications, ${var.action}, ${var.name}/*, allow'],
      },
    ]);
    expect(warningsOf(stack)).toEqual([]);
  });
});

test('the add methods append, to props and to tokens', () => {
  const stack = newStack();
  const project = new ArgoProject(stack, 'team', {
    sourceRepos: new TerraformVariable(stack, 'repos', {}).listValue,
    roles: [{ name: 'guest' }],
  });
  project.addSourceRepo(REPO);
  project.addDestination({ name: 'prod', namespace: 'web' });
  project.addRole({ name: 'ci', policies: [RolePolicy.allow(GET)] });
  project.addSyncWindow(SyncWindow.allow(NIGHT));
  expect(synth(stack).resource.kubernetes_manifest.appproject_team.manifest.spec).toMatchObject({
    sourceRepos: `\${concat(var.repos, ["${REPO}"])}`,
    destinations: [{ name: 'prod', namespace: 'web' }],
    roles: [{ name: 'guest' }, { name: 'ci', policies: ['p, proj:team:ci, applications, get, team/*, allow'] }],
    syncWindows: [{ kind: 'allow', ...NIGHT }],
  });
});

describe('the finalizer', () => {
  const fromDocument = (finalizers: string[]) =>
    propsWithDocument(
      {},
      {
        manifest: {
          apiVersion: 'argoproj.io/v1alpha1',
          kind: 'AppProject',
          metadata: { name: 'team', finalizers },
          spec: {},
        },
        locate: () => 'team.yaml:1',
      },
    );

  test.each([
    ['by default', {}, true],
    ['not when it is turned off', { finalizer: false }, false],
    ['in a document that has it', fromDocument([FINALIZER]), true],
    ['not in a document that lacks it', fromDocument([]), false],
  ])('comes with create_before_destroy %s', (_, props, expected) => {
    const { manifest, lifecycle } = resourceOf(props);
    expect(manifest.metadata.finalizers).toEqual(expected ? [FINALIZER] : undefined);
    expect(lifecycle?.create_before_destroy).toBe(expected || undefined);
  });
});

test.each<[any, string]>([
  [
    { roles: [{ name: 'ci', policies: ['p, a, b'] }] },
    "'spec.roles[0].policies[0]' is not a RolePolicy; make it with RolePolicy.allow",
  ],
  [
    { roles: [{ name: 'ci', policies: [RolePolicy.allow({ ...GET, objects: 'team/a' } as any)] }] },
    'has the unknown option "objects"',
  ],
  [{ roles: [{ name: 'ci', policies: [RolePolicy.allow({ ...GET, object: '' })] }] }, 'has an empty or missing object'],
  [
    { roles: [{ name: 'ci', policies: [RolePolicy.allow({ action: 'get' } as any)] }] },
    'has an empty or missing resource',
  ],
  [{ roles: Token.asAny([]) }, "'spec.roles' must be a list that is known at synth"],
  [{ roles: [null] }, "'spec.roles[0]' must be an object that is known at synth"],
  [{ syncWindows: [{ kind: 'deny', ...NIGHT }] }, "'spec.syncWindows[0]' is not a SyncWindow"],
  [
    { syncWindows: [SyncWindow.allow({ ...NIGHT, kind: 'deny' } as any)] },
    "'spec.syncWindows[0].kind' contradicts SyncWindow.allow",
  ],
  [
    { syncWindows: [SyncWindow.allow({ ...NIGHT, timezone: 'UTC' } as any)] },
    "'spec.syncWindows[0].timezone' is not a known field",
  ],
  [{ signatureKeys: [{}] }, "'spec.signatureKeys[0].keyID' is required"],
])('bad props are an error: %#', (props, message) => {
  const stack = newStack();
  new ArgoProject(stack, 'team', props);
  expect(errorsOf(stack)).toEqual([expect.stringContaining(message)]);
});
