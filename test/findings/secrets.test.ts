import { describeFinding, show } from '../../src/findings/message';
import { carriesCredentials, hasCredentials, isSecretName, maskCredentials } from '../../src/findings/secrets';
import { Call, Expression } from '../../src/values/value';

test.each([
  ['https://u:word@git.example.com/a.git', 'https://***@git.example.com/a.git'],
  ['https://word@git.example.com/a.git', 'https://***@git.example.com/a.git'],
  ['https://:word@git.example.com', 'https://***@git.example.com'],
  ['https://u:a/b@c d#e?f"g@git.example.com/a.git', 'https://***@git.example.com/a.git'],
  ['https://u:123/ab@git.example.com/a.git', 'https://***@git.example.com/a.git'],
  ['https://me@example.com:word@git.example.com/a.git', 'https://***@git.example.com/a.git'],
  ['https://ab/cd+e=@git.example.com/a.git', 'https://***@git.example.com/a.git'],
  ['https://u:ab://cd@git.example.com/a.git', 'https://******@git.example.com/a.git'],
  ['https://u%3Aword@git.example.com/a.git', 'https://***@git.example.com/a.git'],
  ['/x?to=https%3A%2F%2Fu%3Aword%40git.example.com', '/x?to=https%3A%2F%2F***%40git.example.com'],
  ['ssh://git:word@git.example.com/a.git', 'ssh://***@git.example.com/a.git'],
  ['word@git.example.com:team/a.git', '***@git.example.com:team/a.git'],
  ['"u:word@registry.example.com/charts"', '"***@registry.example.com/charts"'],
  [
    'https://example.com/v.yaml?ref=main&private_token=word&x=1',
    'https://example.com/v.yaml?ref=main&private_token=***&x=1',
  ],
  ['GET "https://example.com/v.yaml?sig=a%2Fb": 403', 'GET "https://example.com/v.yaml?sig=***": 403'],
  [
    'from https://a:b@one.example.com to\nhttps://c@two.example.com',
    'from https://***@one.example.com to\nhttps://***@two.example.com',
  ],
])('masks %s', (text, expected) => {
  expect(maskCredentials(text)).toBe(expected);
});

test.each([
  'git@git.example.com:team/a.git',
  'ssh://git@git.example.com:22/a.git',
  'oci://registry.example.com:5000/web@sha256:0123',
  'nginx:1.27@sha256:0123',
  'https://example.com/@scope/a.yaml?ref=main',
  'http://127.0.0.1:8080/a.git is not git@example.com:a.git',
  'someone@example.com',
  'write "name:tag", "name@digest" or "name=new-name:tag"',
])('leaves %s alone', (text) => {
  expect(maskCredentials(text)).toBe(text);
  expect(carriesCredentials(text)).toBe(false);
});

test.each([
  ['https://u:word@git.example.com/a.git', true],
  ['https://u:a/b@git.example.com/a.git', true],
  ['https://word@git.example.com/a.git', true],
  ['u:word@registry.example.com/charts', true],
  ['db:\n  url: postgres://app:word@db:5432/app\n', true],
  ['https://example.com/v.yaml?token=word', true],
  ['https://team@dev.azure.com/team/shop/_git/web', false],
  ['ssh://deploy@git.example.com/a.git', false],
  ['deploy@git.example.com:a.git', false],
  ['oidc:someone@example.com', false],
  ['https://*:*@git.example.com/*', false],
  ['postgres://app:$(PASSWORD)@db/app', false],
  ['https://{{ .user }}:{{.password}}@git.example.com/a.git', false],
  ['mongodb://db/app?authSource=admin', false],
])('whether %j carries credentials is %s', (text, expected) => {
  expect(carriesCredentials(text)).toBe(expected);
});

test('an object has credentials also if they come from a token', () => {
  const withUrl = (...parts: any[]) => ({
    apiVersion: 'v1',
    kind: 'Application',
    metadata: {},
    spec: { sources: [{ repoURL: new Call('text', parts) }] },
  });
  expect(hasCredentials(withUrl('https://u:', new Expression('var.word'), '@git.example.com/a.git'))).toBe(true);
  expect(hasCredentials(withUrl('https://', new Expression('var.host'), '/a.git'))).toBe(false);
});

test('tells secret names from others', () => {
  expect(['db.pwd', 'PGPASSWORD', 'apiKey', 'auth.token', 'image.tag', 'replicas'].filter(isSecretName)).toEqual([
    'db.pwd',
    'PGPASSWORD',
    'apiKey',
    'auth.token',
  ]);
});

test('a quoted value keeps its shape, and loses its secrets before it is cut short', () => {
  expect(
    show([
      { name: 'db.pwd', value: 'word' },
      { token: 1, tag: 'v1' },
    ]),
  ).toBe('[{"name":"db.pwd","value":"***"},{"token":"***","tag":"v1"}]');
  expect(show('db.password=word')).toBe('"db.password=***"');
  expect(show(`https://u:${'w'.repeat(3000)}@example.com`)).toBe('"https://***@example.com"');
});

test('a message is masked in each of its parts, and has no value from below a secret key', () => {
  const url = 'https://u:word@example.com';
  const rule = { id: 'some-rule', level: 'warning', summary: '' } as const;
  expect(
    describeFinding({
      rule,
      path: ['a', url],
      value: url,
      problem: `is not ${url}`,
      fix: `allow ${url}`,
      location: 'a.yaml:3',
    }),
  ).toBe(
    'a.yaml:3: \'a["https://***@example.com"]\' is not https://***@example.com, got "https://***@example.com"; ' +
      'allow https://***@example.com [some-rule]',
  );
  expect(describeFinding({ rule, path: ['secrets', 'db'], value: 'word', problem: 'is odd', fix: 'mend it' })).toBe(
    "'secrets.db' is odd; mend it [some-rule]",
  );
});
