// Specs of the project `team`, for the checks' own tests and for those against a real Argo CD.
import { ACCESS_CASES, gpg, KEY, NIGHT, role } from './access.cases';
import { token } from './support';

export const account = (fields: object) => ({
  destinationServiceAccounts: [{ server: '*', namespace: '*', defaultServiceAccount: 'deployer', ...fields }],
});
export const destinations = (...entries: object[]) => ({
  destinations: entries.map((entry) => ({ namespace: 'web', ...entry })),
});
const namespaced = (group: any, kind: any) => ({ namespaceResourceBlacklist: [{ group, kind }] });
const clusterScoped = (group: any, kind: any, name?: string) => ({
  clusterResourceBlacklist: [{ group, kind, ...(name && { name }) }],
});
const NOT_DB = { name: 'prod', namespace: '!db' };

/** The rule, a part of its message, a spec that trips it, and one that just does not. */
export const CASES: [string, string, object, object][] = [
  ['project-deny-all', "'spec.sourceRepos[0]' allows every URL", { sourceRepos: ['!*'] }, { sourceRepos: ['!*x'] }],
  ['project-deny-all', "'spec.destinations[0].server'", destinations({ server: '!*' }), destinations({ server: '*' })],
  ['project-deny-all', "'spec.destinations[0].name'", destinations({ name: '!*' }), destinations({ name: '!prod' })],
  [
    'project-deny-all',
    "'spec.destinations[0].namespace'",
    destinations({ name: 'a', namespace: '!*' }),
    destinations({ name: 'a', namespace: '!a*' }),
  ],
  [
    'project-dead-pattern',
    'has braces',
    { sourceRepos: ['https://example.com/{a,b}'] },
    { sourceRepos: ['https://example.com/[ab]'] },
  ],
  [
    'project-dead-pattern',
    'is not a URL to Argo CD',
    { sourceRepos: ['https://example.com:*/a'] },
    { sourceRepos: ['https://*.example.com:8443/a'] },
  ],
  [
    'project-dead-pattern',
    'is a malformed glob',
    { sourceRepos: ['https://example.com/[a'] },
    { sourceRepos: ['git@example.com:a/*'] },
  ],
  ['project-dead-pattern', 'is a malformed glob', destinations({ name: '[a-z0-9]' }), destinations({ name: '[a-z]' })],
  ['project-dead-pattern', 'has neither server nor name', destinations({}), destinations({ server: token() })],
  [
    'project-dead-pattern',
    'ends in "/"',
    destinations({ server: 'https://a/' }),
    destinations({ server: 'https://a' }),
  ],
  [
    'project-dead-pattern',
    'ends in "/"',
    destinations({ server: '!https://a/' }),
    destinations({ server: '!https://a' }),
  ],
  [
    'project-dead-pattern',
    'an item of its own',
    destinations({ name: 'a', namespace: '!a,b' }),
    destinations({ name: 'a', namespace: '!{a,b}' }),
  ],
  [
    'project-dead-pattern',
    'has the character "W"',
    destinations({ name: 'a', namespace: 'Web' }),
    destinations({ name: 'Prod (EU)' }),
  ],
  [
    'project-dead-pattern',
    'inverts nothing here',
    { sourceNamespaces: ['!a'] },
    { sourceNamespaces: ['/^(?!A)/', '[!a]*'] },
  ],
  [
    'project-dead-pattern',
    'denies nothing, since destinations[0]',
    destinations({ server: '*', namespace: '*' }, NOT_DB),
    destinations({ server: '*' }, NOT_DB),
  ],
  [
    'project-dead-pattern',
    'denies nothing',
    destinations({ name: 'p*', namespace: '*' }, NOT_DB),
    destinations({ name: 'p*', namespace: '*' }, NOT_DB, { server: '*', namespace: '!db' }),
  ],
  ['project-dead-pattern', 'has only exclusions', gpg('none', KEY, ['!a']), gpg('none', KEY, ['!a', '*'])],
  ['project-dead-pattern', 'repos[0].url', gpg('none', KEY, ['[a']), gpg('none', KEY, ['[a]'])],
  [
    'project-dead-resource',
    'did you mean the group "apps" and the kind "Deployment"?',
    namespaced('', 'Deployment'),
    namespaced('apps', 'Deployment'),
  ],
  ['project-dead-resource', 'the group "apps"', namespaced('apps/v1', 'Deployment'), namespaced('*', 'Deployment')],
  [
    'project-dead-resource',
    'the group "" and the kind "Secret"',
    namespaced('core', 'Secret'),
    namespaced('', 'Secret'),
  ],
  ['project-dead-resource', 'the kind "Secret"', namespaced('*', 'secrets'), namespaced('*', 'Secret*')],
  ['project-dead-resource', 'the kind "ConfigMap"', namespaced('', 'Configmap'), namespaced('', 'Config[Mm]ap')],
  [
    'project-dead-resource',
    'the kind "NetworkPolicy"',
    namespaced('networking.k8s.io', 'NetworkPolicies'),
    namespaced('crd.example.com', 'NetworkPolicy'),
  ],
  [
    'project-dead-resource',
    'the group "networking.k8s.io"',
    namespaced('extensions', 'Ingress'),
    namespaced('*.k8s.io', 'Ingress'),
  ],
  [
    'project-dead-resource',
    'the group ""',
    namespaced('networking.k8s.io', 'Service'),
    namespaced('networking.k8s.io', 'NewerKind'),
  ],
  [
    'project-dead-resource',
    'matches no kind of Kubernetes',
    namespaced('', 'Certificate'),
    namespaced('cert-manager.io', 'Certificate'),
  ],
  ['project-dead-resource', 'matches no kind of Kubernetes', namespaced('v1', '*'), namespaced('', '*')],
  ['project-dead-resource', 'has a "/" in its group', namespaced('cert-manager.io/v1', '*'), namespaced(token(), '*')],
  [
    'project-dead-resource',
    'a capital letter in its group',
    namespaced('Example.com', 'Widget'),
    namespaced('example.com', token()),
  ],
  [
    'project-dead-resource',
    'does not start with a capital letter',
    namespaced('example.com', ''),
    namespaced('none.invalid', 'None'),
  ],
  ['project-dead-resource', 'has alternatives in its kind', namespaced('', '{Secret,Pod}'), namespaced('', '[SP]*')],
  ['project-dead-resource', 'has a "!" before its kind', namespaced('', '!Secret'), namespaced('', '[^S]*')],
  ['project-dead-resource', 'a malformed glob as its group', namespaced('[a', 'Pod'), namespaced('[a-c0-9]*', 'Pod')],
  ['project-dead-resource', 'white space in its kind', namespaced('', 'Pod '), namespaced('', 'Po?')],
  [
    'project-dead-resource',
    'move it to clusterResourceBlacklist',
    namespaced('', 'Namespace'),
    clusterScoped('', 'Namespace'),
  ],
  [
    'project-dead-resource',
    'move it to namespaceResourceBlacklist',
    clusterScoped('*', 'Role'),
    clusterScoped('*', '*Role'),
  ],
  [
    'project-dead-resource',
    'alternatives in its name',
    clusterScoped('', 'Namespace', '{a,b}'),
    clusterScoped('', 'Namespace', 'kube-*'),
  ],
  [
    'project-dead-resource',
    'clusterResourceWhitelist[0]',
    { clusterResourceWhitelist: [{ group: '', kind: 'ClusterRole' }] },
    { clusterResourceWhitelist: [{ group: '*', kind: '*' }] },
  ],
  [
    'project-dead-resource',
    'namespaceResourceWhitelist[0]',
    { namespaceResourceWhitelist: [{ group: 'apps', kind: 'Job' }] },
    { namespaceResourceWhitelist: [] },
  ],
  [
    'project-duplicate',
    "'spec.sourceRepos[2]' repeats item 0",
    { sourceRepos: ['a', 'b', 'a'] },
    { sourceRepos: ['a', 'a.git'] },
  ],
  [
    'project-duplicate',
    'sourceNamespaces[1]',
    { sourceNamespaces: [token(), token()] },
    { sourceNamespaces: [token('a'), token('b')] },
  ],
  [
    'project-duplicate',
    'destinations[1]',
    destinations({ server: '*', name: 'a' }, { server: '*', name: 'b' }),
    destinations({ name: 'a' }, { name: 'b' }),
  ],
  [
    'project-duplicate',
    'roles[1]',
    { roles: [{ name: 'a' }, { name: 'a', groups: ['g'] }] },
    { roles: [{ name: 'a' }, { name: 'A' }] },
  ],
  [
    'project-duplicate',
    'groups[1]',
    role({ groups: ['g', 'g'] }),
    {
      roles: [
        { name: 'a', groups: ['g'] },
        { name: 'b', groups: ['g'] },
      ],
    },
  ],
  [
    'project-duplicate',
    'policies[1]',
    role({ policies: [token(), token()] }),
    role({ policies: [token('a'), token('b')] }),
  ],
  [
    'project-duplicate',
    'syncWindows[1]',
    { syncWindows: [NIGHT, { ...NIGHT, manualSync: true }] },
    { syncWindows: [NIGHT, { ...NIGHT, duration: '9h' }] },
  ],
  [
    'project-duplicate',
    'destinationServiceAccounts[1]',
    {
      destinationServiceAccounts: [
        { server: '*', defaultServiceAccount: 'a' },
        { server: '*', defaultServiceAccount: 'b' },
      ],
    },
    {
      destinationServiceAccounts: [
        { server: '*', defaultServiceAccount: 'a' },
        { server: '*', namespace: 'web', defaultServiceAccount: 'a' },
      ],
    },
  ],
  ['invalid-service-account', 'has a "!"', account({ namespace: '!a' }), account({ namespace: 'a*' })],
  ['invalid-service-account', 'is a malformed glob', account({ server: '[[ech*' }), account({ server: '[ech]*' })],
  [
    'invalid-service-account',
    'is blank',
    account({ defaultServiceAccount: ' ' }),
    account({ defaultServiceAccount: 'ns:name' }),
  ],
  [
    'invalid-service-account',
    'has one of',
    account({ defaultServiceAccount: 'ns/name' }),
    account({ defaultServiceAccount: token() }),
  ],
  ...ACCESS_CASES,
];
