// What `diff` hides and what it leaves readable, on sides that are given as data.
import { diff } from '../../../src/cli/diff/diff';
import { RenderedObject, Side } from '../../../src/cli/diff/sides';
import { application, configMap } from '../../support/preview';

function side(values: object, resources: object[] | undefined, fields: Partial<RenderedObject> = {}): Side {
  const web: RenderedObject = {
    ...{ key: 'web', kind: 'Application', name: 'web', label: 'web', namespace: 'argocd' },
    ...{ qualifier: '', origin: 'prod', depth: 0 },
    manifest: application('web', { path: 'web', helm: { valuesObject: values } }) as any,
    resources: resources?.map((resource: any) => ({ plain: resource, marked: resource })),
    ...fields,
  };
  return { objects: new Map([['web', web]]), stacks: [] };
}

const secret = (data: object) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'login' }, data });
const pod = (container: object) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'web-postgres' },
  spec: { containers: [{ name: 'web', ...container }] },
});

function added(before: Side, after: Side) {
  const [object] = diff(before, after).objects;
  return [object, ...object.resources].flatMap((one) => one.diff.match(/(?<=^\+ +(- )?)[^\s-].*/gm) ?? []);
}

test.each<object>([
  { keycloak: { hostname: 'VALUE' } },
  { auth: { username: 'VALUE' } },
  { auth: { existingSecret: 'VALUE' } },
  { auth: { secretKeys: { adminPasswordKey: 'VALUE' } } },
  { oauth: { tokenUrl: 'VALUE' } },
  { tls: [{ secretName: 'VALUE' }] },
  { secret: { name: 'VALUE' } },
  { 'external-secrets': { region: 'VALUE' } },
  { imagePullSecrets: ['VALUE'] },
  { env: [{ name: 'DB_PASSWORD', valueFrom: { secretKeyRef: { name: 'a', key: 'VALUE' } } }] },
  { db: { existingSecret: 'a', key: 'VALUE' } },
  { tolerations: [{ key: 'VALUE' }] },
  { topologyKey: 'VALUE' },
  { passwordSecret: { name: 'a', key: 'VALUE' } },
  { tokenFile: '/run/VALUE' },
  { bypass: 'VALUE' },
])('shows %j', (values) => {
  expect(diff(side({}, []), side(values, [])).objects[0].diff).toContain('VALUE');
});

test.each<object>([
  { keycloak: { adminPassword: 'VALUE' } },
  { auth: 'VALUE' },
  { license: { key: 'VALUE' } },
  { apiKeys: [{ name: 'a', key: 'VALUE' }] },
  { secrets: { stripe: 'VALUE' } },
  { token: { value: 'VALUE' } },
  { AWS_SECRET_ACCESS_KEY: 'VALUE' },
  { secret: { key: 'VALUE' } },
  { SECRET_KEYS: 'VALUE' },
  { slack: { webhookUrl: 'https://example.com/VALUE' } },
  { extraObjects: [{ kind: 'Secret', stringData: { a: 'VALUE' } }] },
  { smtppass: 'VALUE' },
  { env: [{ name: 'DB_PASSWORD', value: 'VALUE' }] },
  { args: ['--password', 'VALUE'] },
  { args: ['--db-password=VALUE'] },
  { config: 'user = a\npassword = VALUE\n' },
  { config: '{"clientSecret": "VALUE"}' },
])('hides %j', (values) => {
  const report = diff(side({}, []), side(values, []));
  expect(report.objects[0].diff).toContain('(hidden)');
  expect(JSON.stringify(report)).not.toContain('VALUE');
});

test('hides only the secret in a file, and names the field only if the secret has changed', () => {
  const at = (password: string, size: number) =>
    side({ password }, [configMap('a', { file: `login ${password}\nsize ${size}\n` })]);
  expect(diff(at('hunter22', 1), at('hunter22', 2)).objects[0].resources).toMatchObject([
    { diff: expect.stringContaining('     login (hidden)\n-    size 1\n+    size 2'), hiddenFields: [] },
  ]);
  for (const size of [1, 2]) {
    expect(diff(at('hunter22', 1), at('hunter23', size)).objects[0].resources[0].hiddenFields).toEqual(['data.file']);
  }
});

test('takes a secret variable that has moved in its list for no change of it', () => {
  const password = { name: 'DB_PASSWORD', value: 'hunter22' };
  const sides = [[password], [{ name: 'LEVEL', value: 'debug' }, password]].map((env) => side({}, [pod({ env })]));
  expect(added(sides[0], sides[1])).toEqual(['name: LEVEL', 'value: debug']);
  expect(diff(sides[0], sides[1]).objects[0].resources[0].hiddenFields).toEqual([]);
});

test('does not hide a word of a name because it is also a password', () => {
  const at = (tag: number) => side({}, [pod({ image: `postgres:${tag}` }), secret({ password: 'postgres' })]);
  expect(added(at(15), at(16))).toEqual(['image: postgres:16']);
});

test.each<[string | number, string]>([
  [123456789, 'pin 1.23456789e+08'],
  ['first line\nsecond-line', 'file:\n  second-line'],
  ['only letters', Buffer.from('only letters').toString('hex')],
  [btoa('only letters'), 'decoded: only letters'],
  ['pa$$ word', 'pa$ word'],
  ['a&b c/d', 'https://example.com/?q=a%26b+c%2Fd'],
])('finds the password %j in %j', (password, text) => {
  const lines = added(side({ password }, []), side({ password }, [configMap('a', { text })]));
  expect(lines.join('\n')).toContain('(hidden)');
  expect(lines.join('\n')).not.toContain(text.slice(-5));
});

test('shows a port that a Secret holds too', () => {
  const at = (port: number) => side({}, [pod({ ports: [{ containerPort: port }] }), secret({ port: String(port) })]);
  expect(added(at(5432), at(5433))).toEqual(['containerPort: 5433', 'port: (hidden) new']);
});

test('with no rendering, shows only the values that name or size something', () => {
  const problem = { status: 'not-rendered', reason: 'offline' } as const;
  const values = { enabled: true, existingSecret: 'main', login: 'hunter', replicas: 2, tag: 'v2.0.0' };
  expect(added(side({ a: 1 }, undefined, { problem }), side(values, undefined, { problem }))).toEqual([
    'enabled: true',
    'existingSecret: main',
    'login: (hidden)',
    'replicas: 2',
    'tag: v2.0.0',
  ]);
});

test('hides what a chart has made of a sensitive value beyond recognition', () => {
  const at = (login: string, tag: number) =>
    side({ login }, [pod({ args: [[...login].reverse().join('')], image: `web:${tag}` })], { sensitive: tag === 2 });
  expect(added(at('hunter22', 1), at('hunter23', 2))).toEqual(['login: (hidden) new', '(hidden) new', 'image: web:2']);
  expect(JSON.stringify(diff(at('hunter22', 1), at('hunter23', 2)))).not.toMatch(/hunter|retnuh/);
});

test.each([
  ['it needs a service', 'it needs a service'],
  ['helm failed: no service', 'helm failed: no (hidden)'],
  ['the name "service" is taken', 'the name "(hidden)" is taken'],
])("hides a value in the reason %j only where it is not the program's own word", (reason, shown) => {
  const at = (login: string) => side({ login }, undefined, { problem: { status: 'failed', reason } });
  expect(diff(at('a'), at('service')).objects[0].problem!.reason).toBe(shown);
});
