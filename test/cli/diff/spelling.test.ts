// What counts as two spellings of one meaning.
import fc from 'fast-check';
import { meansTheSame, respell } from '../../../src/cli/diff/spelling';
import { SEED } from '../../support/awkward';
import { application } from '../../support/preview';
import { arbitraryObject } from '../convert/samples';

const app = (source: object, spec: object = {}): any => application('web', { path: 'web', ...source }, spec);
const options = (...syncOptions: string[]) => app({}, { syncPolicy: { syncOptions } });
const parameters = (...names: string[]) => app({ helm: { parameters: names.map((name) => ({ name, value: 'a' })) } });
const project = (spec: object): any => ({ ...app({}), kind: 'AppProject', spec });

test.each([
  ['the order of sync options', options('A=true', 'B=true'), options('B=true', 'A=true')],
  ['a default sync option', options('CreateNamespace=false', 'Validate=true'), app({})],
  [
    'an empty group',
    app({}, { ignoreDifferences: [{ group: '', kind: 'A' }] }),
    app({}, { ignoreDifferences: [{ kind: 'A' }] }),
  ],
  ['zero values', app({ directory: { recurse: false }, helm: { values: '{}' } }, { info: [] }), app({})],
  ['the order of parameters', parameters('b', 'a'), parameters('a', 'b')],
  ['HEAD', app({ targetRevision: 'HEAD', path: './web/' }), app({})],
  [
    "the order of a project's lists",
    project({ sourceRepos: ['a', 'b'], clusterResourceWhitelist: [{ group: '', kind: 'Namespace' }] }),
    project({ sourceRepos: ['b', 'a'], clusterResourceWhitelist: [{ kind: 'Namespace' }] }),
  ],
])('%s is no change', (_, before, after) => {
  expect([meansTheSame(before, after), meansTheSame(after, before)]).toEqual([true, true]);
});

test.each([
  ['an empty automated block', app({}, { syncPolicy: { automated: {} } }), app({})],
  ['Prune=false', options('Prune=false'), app({})],
  [
    'the order of options of one name',
    options('Prune=false', 'Prune=confirm'),
    options('Prune=confirm', 'Prune=false'),
  ],
  ['the order of overlapping parameters', parameters('a', 'a.b'), parameters('a.b', 'a')],
  ['the order of values files', app({ helm: { valueFiles: ['a', 'b'] } }), app({ helm: { valueFiles: ['b', 'a'] } })],
  ['an empty Helm value', app({ helm: { valuesObject: { a: '' } } }), app({ helm: { valuesObject: {} } })],
  ['a null Helm value', app({ helm: { values: 'a: null\nb: 1' } }), app({ helm: { values: 'b: 1' } })],
  ['an empty list of allowed resources', project({ namespaceResourceWhitelist: [] }), project({})],
])('%s is a change', (_, before, after) => {
  expect([meansTheSame(before, after), meansTheSame(after, before)]).toEqual([false, false]);
});

test('a real change is all that is left beside another spelling', () => {
  const after = app({ path: 'new' }, { syncPolicy: { syncOptions: ['B=true', 'A=true'] } });
  expect(respell(options('A=true', 'B=true'), after)).toEqual({
    ...after,
    spec: { ...after.spec, source: app({}).spec.source },
  });
});

test.each(['Application', 'AppProject', 'ApplicationSet'])('respelling a random %s keeps its meaning', (kind) => {
  const objects: any[] = fc.sample(arbitraryObject(kind, true), { seed: SEED, numRuns: 60 });
  objects.slice(1).forEach((after, index) => {
    expect(meansTheSame(objects[index], respell(objects[index], after))).toBe(true);
  });
});
