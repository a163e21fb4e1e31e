import { Aspects, TerraformVariable, Token } from 'cdktf';
import { Construct } from 'constructs';
import { parse } from 'yaml';
import {
  ArgoApplication,
  ArgoApplicationSet,
  ArgoCd,
  ArgoCdProps,
  ArgoInclude,
  ArgoObject,
  ArgoProject,
  ArgoRepository,
  ArgoTesting,
  FindingLevel,
  Generator,
  IRule,
  RuleSubject,
  Source,
} from '../../../src';
import { bareStack, CHART, errorsOf, newStack, REPO, synth, warningsOf, WEB } from '../../support/synth';

const pinned = (level?: FindingLevel): IRule => ({
  id: 'acme/pinned',
  check: ({ manifest }) =>
    manifest.kind === 'Application' && !manifest.spec.source.targetRevision
      ? [{ field: 'spec.source.targetRevision', problem: 'is missing', fix: 'give a tag', level }]
      : [],
});
const MESSAGE = "'spec.source.targetRevision' is missing; give a tag [acme/pinned]";

function scope(props: ArgoCdProps, app = {}) {
  const stack = newStack();
  const argo = new ArgoCd(stack, 'argo', props);
  return { stack, argo, web: new ArgoApplication(argo, 'web', { ...WEB, ...app }) };
}

describe("a team's rule", () => {
  test('is an error unless it says otherwise', () => {
    expect(errorsOf(scope({ rules: [pinned()] }).stack)).toEqual([`[stack/argo/web] ${MESSAGE}`]);
    const { stack } = scope({ rules: [pinned(FindingLevel.WARNING)] });
    expect([errorsOf(stack), warningsOf(stack)]).toEqual([[], [`[stack/argo/web] ${MESSAGE}`]]);
  });

  test('is skipped by its id, on the object or on a scope, and a misspelled id is named', () => {
    expect(errorsOf(scope({ rules: [pinned()] }, { skipChecks: ['acme/pinned'] }).stack)).toEqual([]);
    const { stack, argo } = scope({ rules: [pinned()] }, { skipChecks: ['acme/pined'] });
    new ArgoApplication(new ArgoCd(argo, 'inner', { skipChecks: ['acme/pinned'] }), 'other', WEB);
    expect(errorsOf(stack)).toEqual([
      expect.stringContaining('did you mean "acme/pinned"'),
      `[stack/argo/web] ${MESSAGE}`,
    ]);
  });

  test('reaches inner scopes and included documents, with their place', () => {
    const { stack, argo } = scope({ rules: [pinned()] }, { source: Source.helm(CHART) });
    new ArgoInclude(new ArgoCd(argo, 'inner'), 'old', { yaml: ArgoApplication.renderYaml({ name: 'old', ...WEB }) });
    expect(errorsOf(stack)).toEqual([
      expect.stringMatching(/Application-old\] yaml:\d+: 'spec.source.targetRevision' is missing/),
    ]);
  });

  test('sees each object once, as it is written, and cannot change it', () => {
    const seen: RuleSubject[] = [];
    const spy = { id: 'acme/spy', check: (subject: RuleSubject) => (seen.push(subject), []) };
    const vandal = { id: 'acme/vandal', check: ({ manifest }: RuleSubject) => (delete manifest.metadata.labels, []) };
    const { stack, argo, web } = scope(
      { rules: [vandal, spy], defaults: { labels: { a: 'b' } } },
      { source: undefined },
    );
    const tag = new TerraformVariable(stack, 'tag', {}).stringValue;
    web.addSource(Source.ref({ repoUrl: REPO, ref: 'config' }));
    web.addSource(Source.helm({ ...CHART, valueLayers: [{ a: 1 }], values: { tag } }));
    web.addSource(Source.helm({ ...CHART, chart: 'db', valuesYaml: 'on: off' }));
    web.addOverride('/spec/revisionHistoryLimit', 2);
    new ArgoProject(argo, 'shop');
    new ArgoRepository(argo, 'git', { url: REPO });

    expect(synth(stack).resource.kubernetes_manifest.application_web.manifest.metadata.labels).toEqual({ a: 'b' });
    expect(seen.map(({ path, manifest }) => `${path} ${manifest.kind}`)).toEqual([
      'stack/argo/web Application',
      'stack/argo/shop AppProject',
      'stack/argo/git Secret',
    ]);
    expect(seen[0]).toMatchObject({
      manifest: { metadata: { labels: { a: 'b' } }, spec: { revisionHistoryLimit: 2 } },
    });
    expect([seen[0].helmValues, seen[0].helmValuesBySource]).toEqual([
      { a: 1, tag },
      [{}, { a: 1, tag }, { true: false }],
    ]);
    expect(Token.isUnresolved(seen[0].helmValues.tag)).toBe(true);
  });

  test("sees the same sources for source, sources and a set's templates", () => {
    const seen: RuleSubject[] = [];
    const { stack, argo } = scope({ rules: [{ id: 'acme/spy', check: (subject) => (seen.push(subject), []) }] });
    const chart = Source.helm({ ...CHART, values: { a: 1 } });
    const { destination } = WEB;
    new ArgoApplication(argo, 'both', { destination, sources: [WEB.source, chart] });
    new ArgoApplicationSet(argo, 'set', {
      generators: ['a', 'b', 'c'].map((n) => Generator.list({ elements: [{ n }] })),
      template: { name: 'set-{{n}}', destination, source: chart },
    }).addOverride('/spec/generators/1/list/template', {
      metadata: {},
      spec: { project: '', destination: {}, source: { repoURL: '', targetRevision: '9.0.0' } },
    });
    new ArgoProject(argo, 'shop');
    ArgoTesting.findings(stack);

    const git = { source: seen[0].manifest.spec.source, helmValues: {} };
    const helm = (targetRevision: string) => ({
      source: expect.objectContaining({ repoURL: CHART.repoUrl, chart: CHART.chart, targetRevision }),
      helmValues: { a: 1 },
    });
    expect(seen.map(({ sources }) => sources)).toEqual([
      [{ field: 'spec.source', ...git }],
      [
        { field: 'spec.sources[0]', ...git },
        { field: 'spec.sources[1]', ...helm(CHART.targetRevision) },
      ],
      [
        { field: 'spec.template.spec.source', ...helm(CHART.targetRevision) },
        { field: 'spec.generators[1].list.template.spec.source', ...helm('9.0.0') },
      ],
      [],
    ]);
  });

  test.each<[string, any, string]>([
    [
      'throws',
      ({ manifest }: any) => manifest.spec.sources[0],
      'the rule has thrown on this object: Cannot read properties of undefined',
    ],
    ['returns nothing', () => undefined, 'the rule has returned something other than findings'],
    ['returns text', () => ['bad'], 'the rule has returned something other than findings'],
    [
      'gives another level',
      () => [{ field: 'a', problem: 'b', fix: 'c', level: 'info' }],
      'the rule has returned something other',
    ],
  ])('that %s is reported with its id and the path', (_, check, problem) => {
    expect(errorsOf(scope({ rules: [{ id: 'acme/broken', check }] }).stack)).toEqual([
      expect.stringMatching(new RegExp(`^\\[stack/argo/web\\] ${problem}.*\\[acme/broken\\]$`)),
    ]);
  });

  test.each<[any, string]>([
    [
      { id: 'unknown-field', check: () => [] },
      '\'rules[0].id\' is the id of a rule of this library, got "unknown-field"',
    ],
    [{ check: () => [] }, "'rules[0]' is no rule"],
    [class Pinned {}, "'rules[0]' is no rule"],
  ])('such as %p is refused', (rule, message) => {
    expect(errorsOf(scope({ rules: [rule] }).stack)).toEqual([expect.stringContaining(`[stack/argo] ${message}`)]);
  });
});

describe('warningsAsErrors', () => {
  const WARNED = { wait: true, colour: 'red' };
  const ids = (lines: string[]) => lines.map((line) => /\[([\w/-]+)\]$/.exec(line)![1]).sort();

  test("fails the synth for our warnings, a team's and the scope's own", () => {
    const { stack } = scope(
      { warningsAsErrors: true, rules: [pinned(FindingLevel.WARNING)], colour: 'red' } as ArgoCdProps,
      { wait: true },
    );
    expect([ids(errorsOf(stack)), warningsOf(stack)]).toEqual([
      ['acme/pinned', 'unknown-prop', 'wait-manual-sync'],
      [],
    ]);
  });

  test('respects skipChecks, and an inner scope can turn it off', () => {
    const { stack, argo } = scope(
      { warningsAsErrors: true, skipChecks: ['unknown-prop'] },
      { ...WARNED, skipChecks: ['wait-manual-sync'] },
    );
    new ArgoApplication(new ArgoCd(argo, 'lenient', { warningsAsErrors: false }), 'other', { ...WEB, ...WARNED });
    expect([errorsOf(stack), ids(warningsOf(stack))]).toEqual([[], ['wait-manual-sync']]);
  });
});

describe('ArgoTesting.findings', () => {
  test('gives what a synth reports, fatal errors too, and only below the scope', () => {
    const { stack, argo, web } = scope({ rules: [pinned()], version: '1.0' }, { wait: true });
    new ArgoApplication(argo, 'nan', { source: Source.helm({ ...CHART, values: { a: NaN } }) });
    expect(ArgoTesting.findings(web)).toEqual([
      {
        path: 'stack/argo/web',
        ruleId: 'wait-manual-sync',
        level: FindingLevel.WARNING,
        field: 'wait',
        message: expect.any(String),
      },
      {
        path: 'stack/argo/web',
        ruleId: 'acme/pinned',
        level: FindingLevel.ERROR,
        field: 'spec.source.targetRevision',
        message: MESSAGE,
      },
    ]);
    const errors = ArgoTesting.findings(stack.node.root).filter(({ level }) => level === FindingLevel.ERROR);
    expect(errors.map(({ field }) => field)).toEqual([
      'version',
      'spec.source.targetRevision',
      'spec.source.helm.values.a',
    ]);
    expect(errors.map(({ path, message }) => `[${path}] ${message}`)).toEqual(errorsOf(stack));
  });

  test('runs the aspects first', () => {
    const { stack, argo, web } = scope({ rules: [pinned()] });
    const visit = (node: any) =>
      ArgoObject.isArgoObject(node) &&
      ArgoCd.of(node) === argo &&
      node.addOverride('/spec/source/targetRevision', 'v1');
    expect(ArgoTesting.findings(web)).toHaveLength(1);
    Aspects.of(stack).add({ visit });
    expect(ArgoTesting.findings(web)).toEqual([]);
  });

  test('runs no aspect twice', () => {
    const { stack, web } = scope({});
    Aspects.of(stack).add({
      visit: (node) => node === web && web.addIgnoreDifferences({ kind: 'Service', jsonPointers: ['/spec'] }),
    });
    expect([
      ArgoTesting.findings(stack),
      ArgoTesting.findings(web),
      web.toManifest().spec.ignoreDifferences.length,
    ]).toEqual([[], [], 1]);
  });
});

test('ArgoCd.of gives the nearest scope, and isArgoObject knows only objects', () => {
  const { stack, argo, web } = scope({});
  const inner = new ArgoCd(argo, 'inner');
  expect([stack, argo, web, new Construct(inner, 'child')].map((node) => ArgoCd.of(node)?.node.id)).toEqual([
    undefined,
    'argo',
    'argo',
    'inner',
  ]);
  expect([web, argo, web.resource, null, 'web'].map(ArgoObject.isArgoObject)).toEqual([
    true,
    false,
    false,
    false,
    false,
  ]);
});

test('projects and sets render as their constructs do, with the same checks', () => {
  const project = { sourceRepos: [REPO], roles: [{ name: 'ci' }] };
  const set = { generators: [Generator.list({ elements: [{ env: 'a' }] })], template: { ...WEB, name: 'web-{{env}}' } };
  const stack = bareStack();
  expect(new ArgoProject(stack, 'shop', project).toManifest()).toMatchObject(
    ArgoProject.render({ name: 'shop', ...project }),
  );
  expect(new ArgoApplicationSet(stack, 'web', set).toManifest()).toMatchObject(
    ArgoApplicationSet.render({ name: 'web', ...set }),
  );
  expect(parse(ArgoProject.renderYaml({ name: 'shop', ...project })).spec).toEqual(project);
  expect(parse(ArgoApplicationSet.renderYaml({ name: 'web', ...set }))).toEqual(
    ArgoApplicationSet.render({ name: 'web', ...set }),
  );
  expect(() => ArgoProject.render({ name: 'My Shop' })).toThrow("[AppProject My Shop] 'metadata.name'");
  const token = new TerraformVariable(stack, 'name', {}).stringValue;
  expect(() => ArgoApplicationSet.renderYaml({ name: 'web', ...set, labels: { token } })).toThrow('holds a token');
});
