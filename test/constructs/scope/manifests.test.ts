import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { Annotations, App, Aspects, Lazy, TerraformStack, TerraformVariable, Testing } from 'cdktf';
import { Construct } from 'constructs';
import { parse } from 'yaml';
import {
  ArgoApplication,
  ArgoApplicationSet,
  ArgoCd,
  ArgoInclude,
  ArgoManifests,
  ArgoObject,
  ArgoProject,
  ArgoRepository,
  ArgoTesting,
  Generator,
  Source,
} from '../../../src';
import { bareStack, CHART, errorsOf, newStack, REPO, synth, warningsOf, WEB } from '../../support/synth';

const WAVE = 'argocd.argoproj.io/sync-wave';
const ANYWHERE = { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] };
const SET = { generators: [Generator.list({ elements: [{ env: 'a' }] })], template: { ...WEB, name: 'web-{{env}}' } };

let outdir: string;
beforeEach(() => (outdir = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-folder-')), 'apps')));
afterEach(() => {
  jest.restoreAllMocks();
  fs.rmSync(path.dirname(outdir), { recursive: true });
});

const inFolder = (name: string) => path.join(outdir, name);
const contents = () =>
  Object.fromEntries(fs.readdirSync(outdir).map((name) => [name, fs.readFileSync(inFolder(name), 'utf8')]));
const read = (name: string) => parse(contents()[name]);

/** A stack with no provider, and a folder with applications of these names. */
function folderWith(names: string[], props = {}) {
  const stack = bareStack();
  const gitops = new ArgoManifests(stack, 'gitops', { outdir, ...props });
  for (const name of names) new ArgoApplication(gitops, name, WEB);
  return { stack, gitops };
}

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

describe('files that are there', () => {
  beforeEach(() => synth(folderWith(['kept', 'stale']).stack));

  test('are removed only if they are ours, also as an editor saves them', () => {
    fs.writeFileSync(
      inFolder('application-stale.yaml'),
      `\ufeff${contents()['application-stale.yaml'].replaceAll('\n', '\r\n')}`,
    );
    fs.writeFileSync(inFolder('application-theirs.yaml'), 'kind: Application\n');
    fs.writeFileSync(inFolder('README.md'), contents()['application-kept.yaml']);
    synth(folderWith(['kept']).stack);
    expect(Object.keys(contents())).toEqual(['README.md', 'application-kept.yaml', 'application-theirs.yaml']);
  });

  test('are all removed only with allowEmpty', () => {
    expect(errorsOf(folderWith([]).stack)).toEqual([
      expect.stringMatching(/^\[stack\/gitops\] 'outdir' would lose all its manifests \(2\)/),
    ]);
    expect(Object.keys(contents())).toHaveLength(2);
    synth(folderWith([], { allowEmpty: true }).stack);
    expect(contents()).toEqual({});
  });

  test.each<[string, (gitops: ArgoManifests, token: string) => unknown, RegExp]>([
    [
      'a token',
      (gitops, tag) => new ArgoApplication(gitops, 'bad', { source: Source.helm({ ...CHART, values: { tag } }) }),
      /helm.values' holds a token/,
    ],
    ['a token as a name', (gitops, name) => new ArgoProject(gitops, 'bad', { name }), /'metadata.name' holds a token/],
    [
      'a token from a Lazy',
      (gitops, token) => new ArgoProject(gitops, 'bad', { description: Lazy.stringValue({ produce: () => token }) }),
      /'spec.description' holds a token/,
    ],
    [
      'a Secret',
      (gitops) => new ArgoRepository(gitops, 'bad', { url: REPO }),
      /'kind' is never written to a file for Git/,
    ],
    ...Object.entries({
      wait: true,
      validate: true,
      importExisting: true,
      preventDestroy: true,
      ignoreChanges: ['/spec/project'],
      logicalId: 'a',
    }).map(([prop, value]): [string, any, RegExp] => [
      prop,
      (gitops: any) => new ArgoApplication(gitops, 'bad', { ...WEB, [prop]: value }),
      new RegExp(`'${prop}' needs Terraform`),
    ]),
    [
      'a mistake',
      (gitops) => new ArgoApplication(gitops, 'bad', { ...WEB, labels: { a: 'b c' } }),
      /'metadata.labels.a'/,
    ],
    [
      'a name that leaves the folder',
      (gitops) => new ArgoApplication(gitops, 'bad', { ...WEB, name: '/../../a', skipChecks: ['invalid-name'] }),
      /cannot be part of a file's name/,
    ],
    [
      'one name twice',
      (gitops) => new ArgoApplication(gitops, 'bad', { ...WEB, name: 'new', argocdNamespace: 'b' }),
      /gives the same file as/,
    ],
    [
      "someone else's file",
      () => fs.writeFileSync(inFolder('application-new.yaml'), 'mine'),
      /has a file application-new.yaml that this library/,
    ],
    [
      'a link',
      () => fs.symlinkSync('application-kept.yaml', inFolder('application-new.yaml')),
      /has a file application-new.yaml/,
    ],
    [
      'a second writer',
      (gitops) => new ArgoProject(new ArgoManifests(gitops, 'twin', { outdir: `${outdir}/.` }), 'a'),
      /is also that of/,
    ],
    [
      'an error in the stack',
      (gitops) => new ArgoApplication(gitops.node.scope!, 'root', WEB),
      /'provider' is not set/,
    ],
    [
      'a second writer behind a link',
      (gitops) => {
        fs.symlinkSync(outdir, `${outdir}-link`);
        new ArgoProject(new ArgoManifests(gitops, 'twin', { outdir: `${outdir}-link` }), 'a');
      },
      /is also that of/,
    ],
    [
      'an error in a later stack',
      (gitops) => new ArgoProject(new TerraformStack(gitops.node.root, 'later'), 'a'),
      /'provider' is not set/,
    ],
    [
      'an error while the stack is written',
      (gitops) => {
        const produce = () => {
          throw new Error('too late');
        };
        TerraformStack.of(gitops).addOverride('locals.a', Lazy.stringValue({ produce }));
      },
      /too late/,
    ],
    ["an aspect's error", (gitops) => Annotations.of(gitops).addError('not today'), /not today/],
  ])('stay as they were after %s', (_, add, message) => {
    const { stack, gitops } = folderWith(['kept', 'new']);
    add(gitops, new TerraformVariable(stack, 'v', {}).stringValue);
    const before = contents();
    expect(() => synth(stack)).toThrow(message);
    expect(contents()).toEqual(before);
  });

  test.each([1, 2, 3])('stay as they were if the disk fails at move %i', (failing) => {
    const before = contents();
    const real = jest.requireActual('node:fs');
    const { renameSync } = real;
    let count = 0;
    jest.spyOn(real, 'renameSync').mockImplementation((...args) => {
      if (++count === failing) throw new Error('EIO');
      renameSync(...args);
    });
    expect(() => synth(folderWith(['kept', 'new', 'newer']).stack)).toThrow(/^\[stack\/gitops\] cannot write to .*EIO/);
    expect(contents()).toEqual(before);
  });

  test.each([1, 2, 3, 4])('are whole if the process is killed at move %i, and the next synth finishes', (fatal) => {
    const write = (namespace: string) => {
      const { stack, gitops } = folderWith(['new', 'newer']);
      new ArgoApplication(gitops, 'kept', { ...WEB, destination: { namespace } });
      synth(stack);
    };
    const [before, atKill] = [contents(), `${outdir}-killed`];
    const real = jest.requireActual('node:fs');
    const { renameSync } = real;
    let count = 0;
    jest.spyOn(real, 'renameSync').mockImplementation((...args) => {
      if (++count === fatal) fs.cpSync(outdir, atKill, { recursive: true });
      renameSync(...args);
    });
    write('changed');
    const after = contents();

    const left = fs.readdirSync(atKill, { recursive: true, encoding: 'utf8' });
    const readByArgoCd = left.filter((name) => /\.(ya?ml|json|jsonnet)$/.test(name));
    expect(readByArgoCd).toEqual(expect.arrayContaining(Object.keys(before)));
    for (const name of readByArgoCd) {
      expect([before[name], after[name]]).toContain(fs.readFileSync(path.join(atKill, name), 'utf8'));
    }
    fs.rmSync(outdir, { recursive: true });
    renameSync(atKill, outdir);
    write('changed');
    expect(contents()).toEqual(after);
  });
});

describe('two programs with one folder', () => {
  interface Program {
    id?: string;
    /** The files in its working directory. */
    files?: Record<string, string>;
  }
  const named = (name: string): Program => ({ files: { 'package.json': `\ufeff${JSON.stringify({ name })}` } });

  /** Runs a program from a working directory that is new each time, as on another machine. */
  function write(names: string[], { id = 'gitops', files = {} }: Program = {}) {
    const [home, directory] = [process.cwd(), fs.mkdtempSync(`${outdir}-program-`)];
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(directory, name), text);
    process.chdir(directory);
    try {
      const gitops = new ArgoManifests(new App({ outdir: directory }), id, { outdir });
      for (const name of names) new ArgoApplication(gitops, name, WEB);
      gitops.write();
    } finally {
      process.chdir(home);
    }
    return Object.keys(contents()).map((name) => read(name).metadata.name);
  }

  test.each<[string, Program, Program]>([
    ['ids', { id: 'shop' }, { id: 'bank\n\u2028a: [' }],
    ['packages', named('shop'), named('bank')],
    [
      'cdktf projects',
      { files: { 'cdktf.json': '{"projectId":"1"}' } },
      { files: { 'cdktf.json': '{"projectId":"2"}' } },
    ],
  ])('each remove only their own files, if their %s differ', (_, shop, bank) => {
    write(['cart', 'web'], shop);
    expect(write(['ledger', 'vault'], bank)).toEqual(['cart', 'ledger', 'vault', 'web']);
    const before = contents();
    write(['cart', 'web'], shop);
    expect(contents()).toEqual(before);
    expect(write(['web'], shop)).toEqual(['ledger', 'vault', 'web']);
    expect(write(['vault'], bank)).toEqual(['vault', 'web']);
  });

  test('stop the second, if nothing tells them apart', () => {
    write(['cart', 'web']);
    expect(() => write(['ledger'])).toThrow(/would lose all its manifests \(2\).*an id of its own/);
  });

  test('cannot both declare one object', () => {
    write(['cart', 'web'], named('shop'));
    expect(() => write(['ledger', 'web'], named('bank'))).toThrow(
      /application-web.yaml whose owner is "gitops in shop", and this is "gitops in bank".*: application-cart.yaml/,
    );
  });

  test('keep their files through a rename', () => {
    write(['ledger'], named('bank'));
    write(['cart', 'web'], named('shop'));
    const renamed = { ...named('store'), id: 'apps' };
    expect(write(['cart', 'search', 'web'], renamed)).toEqual(['cart', 'ledger', 'search', 'web']);
    expect(write(['web'], renamed)).toEqual(['ledger', 'web']);
  });

  test('take over the files of a release that wrote no owner, unless they declare none of them', () => {
    write(['cart', 'web']);
    for (const [name, text] of Object.entries(contents())) {
      fs.writeFileSync(inFolder(name), text.replace('# Owner: gitops\n', ''));
    }
    expect(() => write(['ledger'], named('bank'))).toThrow('upgrade and synthesize that first');
    expect(write(['web'], named('shop'))).toEqual(['web']);
    expect(write(['ledger'], named('bank'))).toEqual(['ledger', 'web']);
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
