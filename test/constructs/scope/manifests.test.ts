import * as fs from 'node:fs';
import * as path from 'node:path';
import { Annotations, App, Aspects, Lazy, Testing } from 'cdktf';
import { Construct } from 'constructs';
import { contents, folderWith, inFolder, outdir, read } from './manifests.support';
import {
  ArgoApplication,
  ArgoApplicationSet,
  ArgoCd,
  ArgoInclude,
  ArgoManifests,
  ArgoObject,
  ArgoProject,
  ArgoTesting,
  Generator,
  Source,
} from '../../../src';
import { bareStack, CHART, errorsOf, newStack, synth, warningsOf, WEB } from '../../support/synth';

const WAVE = 'argocd.argoproj.io/sync-wave';
const ANYWHERE = { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] };
const SET = { generators: [Generator.list({ elements: [{ env: 'a' }] })], template: { ...WEB, name: 'web-{{env}}' } };

test('each object becomes a file after defaults, aspects and overrides, and gets no resource', () => {
  const stack = newStack();
  const argo = new ArgoCd(stack, 'argo', {
    namespace: 'cd',
    defaults: { project: 'shop', wait: true, validate: true },
  });
  const gitops = new ArgoManifests(argo, 'gitops', { outdir });
  const props = {
    source: Source.helm({ ...CHART, values: { text: '${HOME} %{x}', gone: null } }),
    syncPolicy: { automated: {} },
  };
  const web = new ArgoApplication(gitops, 'web', {
    ...props,
    annotations: { late: Lazy.stringValue({ produce: () => 'yes' }) },
  });
  web.addOverride('/spec/revisionHistoryLimit', 2);
  new ArgoProject(gitops, 'shop', ANYWHERE);
  new ArgoApplicationSet(new ArgoCd(gitops, 'inner'), 'envs', SET);
  new ArgoInclude(gitops, 'old', { yaml: ArgoApplication.renderYaml({ name: 'old', argocdNamespace: 'cd', ...WEB }) });
  Aspects.of(stack).add({ visit: (node) => ArgoObject.isArgoObject(node) && node.addLabel('team', 'shop') });

  expect([synth(stack).resource, warningsOf(stack)]).toEqual([undefined, []]);
  expect(Object.keys(contents())).toEqual([
    'application-old.yaml',
    'application-web.yaml',
    'applicationset-envs.yaml',
    'appproject-shop.yaml',
  ]);
  const metadata = { argocdNamespace: 'cd', labels: { team: 'shop' }, annotations: { late: 'yes' } };
  expect(read('application-web.yaml')).toEqual(
    ArgoApplication.render({ name: 'web', ...props, ...metadata, project: 'shop', revisionHistoryLimit: 2 }),
  );
  expect(read('application-web.yaml')).toEqual(web.toManifest());
  expect(read('application-web.yaml').spec.syncPolicy).toEqual({ automated: {} });
  expect(read('applicationset-envs.yaml').spec.generators).toEqual([{ list: { elements: [{ env: 'a' }] } }]);
  expect(() => web.fqn).toThrow('[stack/argo/gitops/web] is written to a file and has no Terraform resource');
});

test('the same input gives the same bytes, in any order, and an unchanged file is not touched', () => {
  const write = (labels: Record<string, string>) => {
    const { stack, gitops } = folderWith([]);
    new ArgoApplication(gitops, 'web', { ...WEB, labels });
    synth(stack);
    return [contents(), fs.statSync(inFolder('application-web.yaml')).ino];
  };
  expect(write({ a: '1', b: '2' })).toEqual(write({ b: '2', a: '1' }));
});

test('a program with no stack calls write, which runs the aspects and prints the warnings', () => {
  const app = new App({ outdir: path.join(outdir, '../out') });
  const gitops = new ArgoManifests(app, 'gitops', { outdir });
  new ArgoApplication(gitops, 'App', WEB);
  Aspects.of(app).add({ visit: (node) => ArgoObject.isArgoObject(node) && node.addLabel('team', 'shop') });
  expect(() => app.synth()).toThrow('[gitops] is in no stack, so a synth does not write it');
  expect(ArgoTesting.findings(app).map(({ ruleId }) => ruleId)).toEqual(['generic-name']);

  const warn = jest.spyOn(console, 'warn').mockImplementation();
  gitops.write();
  app.synth();
  expect(read('application-app.yaml').metadata.labels).toEqual({ team: 'shop' });
  expect(warn.mock.calls).toEqual([[expect.stringContaining('[gitops/App]')]]);
  new ArgoApplication(gitops, 'late', WEB);
  expect(() => app.synth()).toThrow('call its write() after the last object');
});

test('write throws all errors at once, and a test writes nothing', () => {
  const gitops = new ArgoManifests(new Construct(undefined as never, ''), 'gitops', { outdir });
  new ArgoInclude(gitops, 'old', { yaml: 'a: [' });
  new ArgoApplication(gitops, 'web', { ...WEB, wait: true });
  expect(() => gitops.write()).toThrow(
    /found 2 errors:\n {2}\[gitops\/old\].*\n {2}\[gitops\/web\] 'wait' needs Terraform/,
  );
  Testing.synth(folderWith(['web']).stack);
  expect(fs.existsSync(outdir)).toBe(false);
});

test("write stops at an aspect's error, and leaves a folder in a stack to the synth", () => {
  const gitops = new ArgoManifests(new Construct(undefined as never, ''), 'gitops', { outdir });
  new ArgoApplication(gitops, 'web', WEB);
  Aspects.of(gitops).add({
    visit: (node) => ArgoObject.isArgoObject(node) && Annotations.of(node).addError('not today'),
  });
  expect(() => gitops.write()).toThrow('[gitops/web] not today');
  expect(() => folderWith(['web']).gitops.write()).toThrow('[stack/gitops] is in a stack, whose synth writes it');
  expect(fs.existsSync(outdir)).toBe(false);
});

test('a synth that skips validation writes the folder too', () => {
  const stack = bareStack({ skipValidation: true });
  new ArgoApplication(new ArgoManifests(stack, 'gitops', { outdir }), 'web', WEB);
  synth(stack);
  expect(Object.keys(contents())).toEqual(['application-web.yaml']);
});

describe("a project's sync wave", () => {
  function waveWith(project: object, ...users: object[]) {
    const { stack, gitops } = folderWith([]);
    new ArgoProject(gitops, 'shop', { ...ANYWHERE, ...project });
    users.forEach((props, index) => new ArgoApplication(gitops, `web-${index}`, { ...WEB, project: 'shop', ...props }));
    return [
      warningsOf(stack).map((line) => line.split(' ').at(-1)),
      read('appproject-shop.yaml').metadata.annotations[WAVE],
    ];
  }
  const inWave = (wave: number) => ({ annotations: { [WAVE]: String(wave) } });

  test('comes before the first of its users', () => {
    expect([
      waveWith({}),
      waveWith({}, inWave(3)),
      waveWith({}, {}, inWave(-4), { ...inWave(-9), project: 'other' }),
    ]).toEqual([
      [[], '-1'],
      [[], '-1'],
      [[], '-5'],
    ]);
  });

  test('stays as it is given, with a warning if it is too late', () => {
    expect([waveWith(inWave(2), inWave(3)), waveWith(inWave(0), {})]).toEqual([
      [[], '2'],
      [['[project-wave-too-late]'], '0'],
    ]);
  });
});

test.each([
  ['', 'must be a path that is known at synth'],
  [__filename, 'cannot be read as a folder (ENOTDIR)'],
])('the outdir "%s" is refused', (bad, problem) => {
  expect(errorsOf(folderWith(['web'], { outdir: bad }).stack)).toEqual([
    expect.stringContaining(`[stack/gitops] 'outdir' ${problem}`),
  ]);
});
