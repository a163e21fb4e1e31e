import { findDrift } from '../../../src/cli/drift/drift';
import { withTokensOf } from '../../../src/cli/status/tokens';
import { unknown } from '../../../src/values/unknown';
import { application } from '../../support/preview';

const TOKEN = unknown('var.x');
const declaring = (source: object, more = {}): any => ({ manifest: application('web', source), origin: '', ...more });
const helm = (settings: object) => ({ helm: settings });
const parameters = (values: object) =>
  helm({ parameters: Object.entries(values).map(([name, value]) => ({ name, value })) });

function drift(code: object, deployed: object | undefined, live: object, more = {}) {
  const declared = withTokensOf(declaring(code), deployed && declaring(deployed, more));
  return findDrift(declared, declaring(live).manifest);
}
const names = ({ fields }: { fields: { field: string }[] }) => fields.map(({ field }) => field.slice(12));

test.each<[string, object, object, object, string]>([
  ['a field', { targetRevision: TOKEN }, { targetRevision: '1' }, { targetRevision: '2' }, 'targetRevision'],
  ['a part of a text', { path: `a/${TOKEN}` }, { path: 'a/b' }, { path: 'a/c' }, 'path'],
  [
    'a Helm value',
    helm({ values: `tag: ${TOKEN}\n` }),
    helm({ values: '"tag": "1"\n' }),
    helm({ values: 'tag: "2"\n' }),
    'helm.values.tag',
  ],
  ['all Helm values', helm({ values: TOKEN }), helm({ values: 'a: 1' }), helm({ values: 'a: 2' }), 'helm.values.a'],
  ['a parameter', parameters({ a: TOKEN }), parameters({ a: '1' }), parameters({ a: '2' }), 'helm.parameters[0].value'],
  [
    'a list',
    helm({ valueFiles: [TOKEN] }),
    helm({ valueFiles: ['a', 'b'] }),
    helm({ valueFiles: ['a'] }),
    'helm.valueFiles[1]',
  ],
  [
    'a map',
    helm({ valuesObject: { a: 1, [TOKEN]: TOKEN } }),
    helm({ valuesObject: { a: 1, b: 1 } }),
    helm({ valuesObject: { a: 1, b: 2 } }),
    'helm.valuesObject.b',
  ],
])('a token for %s is compared with its value at the last deploy', (_, code, deployed, edited, field) => {
  expect(drift(code, deployed, deployed)).toMatchObject({ fields: [], unknown: [] });
  expect(names(drift(code, deployed, edited))).toEqual([field]);
});

test.each<[object, object, string]>([
  [helm({ values: `tag: ${TOKEN}\n` }), helm({ values: 'tag: a\nold: 1\n' }), 'helm.values.old'],
  [{ path: `new/${TOKEN}` }, { path: 'old/a' }, 'path'],
  [parameters({ a: TOKEN, b: '2' }), parameters({ a: '1', b: '1' }), 'helm.parameters[1].value'],
  [parameters({ a: TOKEN }), parameters({ b: '1', a: '1' }), 'helm.parameters[0]'],
])('a change to the code around a token differs: %j', (code, deployed, field) => {
  expect(names(drift(code, deployed, deployed))).toEqual([field]);
});

test('the value of a token is hidden if the state says that it is sensitive, or there is no state', () => {
  const [code, deployed, live] = [`new-${TOKEN}`, 'new-hunter2', 'old-hunter2'].map((version) => helm({ version }));
  expect(JSON.stringify(drift(code, deployed, live).fields)).toContain('new-hunter2');
  for (const { fields } of [drift(code, deployed, live, { sensitive: true }), drift(code, undefined, live)]) {
    expect(fields).toHaveLength(1);
    expect(JSON.stringify(fields)).not.toContain('hunter2');
  }
});
