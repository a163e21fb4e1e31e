// `diff` on sides that are given as data.
import { diff } from '../../../src/cli/diff/diff';
import { RenderedObject, Side } from '../../../src/cli/diff/sides';
import { countLines } from '../../../src/cli/diff/wording';
import { application, configMap } from '../../support/preview';

const CASCADE = { finalizers: ['resources-finalizer.argocd.argoproj.io'] };

function side(fields: Partial<RenderedObject> | undefined, moved: string[][] = [], forgotten: string[] = []): Side {
  const web: RenderedObject = {
    ...{ key: 'web', kind: 'Application', name: 'web', label: 'web', namespace: 'argocd' },
    ...{ qualifier: '', origin: 'prod', depth: 0, manifest: application('web', { path: 'web' }, {}, CASCADE) as any },
    ...fields,
  };
  const stack = { name: 'prod', moved: new Map(moved as [string, string][]), forgotten: new Set(forgotten) };
  return { objects: new Map(fields ? [['web', web]] : []), stacks: [stack] };
}

const at = (address: string) => ({ resource: { stack: 'prod', address } });
const rendering = (text: string) => {
  const resource = configMap('a', { text }) as any;
  return { resources: [{ plain: resource, marked: resource }] };
};

test('gives the same report each time, and leaves the sides as they were', () => {
  const sides = () => [side(rendering('old')), side(rendering('new'))] as const;
  const given = sides();
  const report = diff(...given);
  expect(report.objects).toMatchObject([
    { resources: [{ diff: expect.stringContaining('-  text: old\n+  text: new') }] },
  ]);
  expect([diff(...given), given]).toEqual([report, sides()]);
});

test.each([
  ['kept', 'The cluster differs from the code, and the deploy does not change that.'],
  ['reverted', 'The cluster differs from the code.'],
])('with no change to show, heads an edit that is %s', (onDeploy, headline) => {
  const edits = [{ field: 'spec.project', onDeploy }] as any;
  expect(countLines(diff(side({}), side({ edits })))).toEqual([headline]);
});

test.each<[string, Side, object[]]>([
  [
    'a chain of moves',
    side(at('t.c'), [
      ['t.a', 't.b'],
      ['t.b', 't.c'],
    ]),
    [],
  ],
  ['a move to another address', side(at('t.c'), [['t.a', 't.b']]), [{ replaced: true, cascades: true }]],
  [
    'a cycle of moves',
    side(at('t.c'), [
      ['t.a', 't.b'],
      ['t.b', 't.a'],
    ]),
    [{ replaced: true }],
  ],
  ['a removed block at the end of a move', side(undefined, [['t.a', 't.b']], ['t.b']), [{ fate: 'kept' }]],
  ['a removed block beside a new address', side(at('t.c'), [], ['t.a']), [{ forgotten: 't.a', replaced: undefined }]],
  ['a switch to another resource type', side(at('other.a'), [], ['t.a']), []],
  ['YAML, which has no addresses', { ...side({}), stacks: [] }, []],
])('follows an address through %s', (_, after, objects) => {
  expect(diff(side(at('t.a')), after).objects).toMatchObject(objects);
});
