// What an ArgoManifests does with the files that are in its folder already.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Annotations, App, Lazy, TerraformStack, TerraformVariable } from 'cdktf';
import { contents, folderWith, inFolder, outdir, read } from './manifests.support';
import { ArgoApplication, ArgoManifests, ArgoProject, ArgoRepository, Source } from '../../../src';
import { CHART, errorsOf, REPO, synth, WEB } from '../../support/synth';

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
