import * as fs from 'node:fs';
import * as path from 'node:path';
import { DataResource, TerraformHclModule, TerraformVariable } from 'cdktf';
import { parse, stringify } from 'yaml';
import { app, folderWith, load, manifest, manifestsOf, withValues } from './support';
import { ArgoApplication, ArgoCd, ArgoInclude } from '../../../src';
import { newStack, resourceOf, synth, WEB } from '../../support/synth';

const PROJECT = `apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: team}
spec: {sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}]}
`;
const SET = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: fleet}
spec:
  generators: [{clusters: {}}]
  template:
    metadata: {name: 'web-{{name}}'}
    spec: {project: team, source: {repoURL: 'https://git.example.com/apps.git', path: web}, destination: {server: '{{server}}', namespace: web}}
`;
const names = (props: Parameters<typeof load>[0]) => manifestsOf(props).map(({ metadata }) => metadata.name);

test('a document is kept as written, with no finalizer added, and at the address of a typed application', () => {
  const { stack, warnings } = load(app());
  expect(resourceOf(stack).manifest).toEqual(manifest());
  expect(warnings).toEqual([]);
});

test('each kind has its constructs, which depend on each other in any order', () => {
  const { stack, include, warnings } = load(
    [app().replace('project: default', 'project: team'), SET, PROJECT].join('---\n'),
  );
  expect([include.applications, include.projects, include.applicationSets]).toEqual([
    [include.application('web')],
    [include.project('team')],
    [include.applicationSet('fleet')],
  ]);
  expect(include.application('web')).toBeInstanceOf(ArgoApplication);
  const resources = synth(stack).resource.kubernetes_manifest;
  expect([resources.application_web.depends_on, resources.applicationset_fleet.depends_on]).toEqual(
    Array(2).fill(['kubernetes_manifest.appproject_team']),
  );
  expect(warnings).toEqual([]);
  expect(() => include.application('wbe')).toThrow(
    '[stack/files] the include has no Application named "wbe"; it has web',
  );
});

test('a folder is read in the order of its names, without hidden folders and other files, and a link only once', () => {
  const folder = folderWith({
    'b.yml': app('b'),
    'a.json': JSON.stringify(manifest('a')),
    'c/d.YAML': app('d'),
    '.git/e.yaml': app('e'),
    'f.md': '# f',
  });
  fs.symlinkSync(folder, path.join(folder, 'loop'));
  expect(names({ path: folder })).toEqual(['a', 'b', 'd']);
  expect(names({ path: folder, recurse: false })).toEqual(['a', 'b']);
  expect(names({ path: path.join(folder, 'b.yml') })).toEqual(['b']);
});

test('props and the ArgoCd reach each object, and a namespace in a document wins', () => {
  const stack = newStack();
  const yaml = `${app()}---\n${app('other').replace('metadata:', 'metadata:\n  namespace: tools')}---\n${PROJECT}`;
  const ignoreChanges = ['/spec/source/targetRevision'];
  new ArgoInclude(new ArgoCd(stack, 'argo', { namespace: 'gitops' }), 'files', {
    yaml,
    ignoreChanges,
    labels: { a: 'b' },
    importExisting: true,
  });
  const config = synth(stack);
  const resources = Object.values<any>(config.resource.kubernetes_manifest);
  expect(
    resources.map(({ manifest: { metadata }, computed_fields: shared }) => [
      metadata.name,
      metadata.namespace,
      metadata.labels,
      shared.includes('spec.source.targetRevision'),
    ]),
  ).toEqual([
    ['other', 'tools', { a: 'b' }, true],
    ['web', 'gitops', { a: 'b' }, true],
    ['team', 'gitops', { a: 'b' }, false],
  ]);
  expect(config.import).toHaveLength(3);
});

test('an included application takes add methods, overrides and tokens', () => {
  const stack = newStack();
  const revision = new TerraformVariable(stack, 'revision', {}).stringValue;
  const web = new ArgoInclude(stack, 'files', { yaml: `${app()}    targetRevision: v${revision}\n` }).application(
    'web',
  );
  web.addLabel('team', 'shop');
  web.addOverride('/spec/source/path', 'other');
  expect(resourceOf(stack).manifest).toMatchObject({
    metadata: { labels: { team: 'shop' } },
    spec: { source: { path: 'other', targetRevision: 'v${var.revision}' } },
  });
});

describe('dependsOn with an include waits for every included object', () => {
  const yaml = [app('old'), SET, PROJECT].join('---\n');
  const addresses = ['application_old', 'applicationset_fleet', 'appproject_team'].map(
    (id) => `kubernetes_manifest.${id}`,
  );

  test('on an application, directly', () => {
    const stack = newStack();
    new ArgoApplication(stack, 'after', { ...WEB, dependsOn: [new ArgoInclude(stack, 'files', { yaml })] });
    const { resource } = synth(stack);
    expect(resource.kubernetes_manifest.application_after.depends_on).toEqual(addresses);
    expect(resource.terraform_data).toBeUndefined();
  });

  test('on any other resource or a module, through one terraform_data', () => {
    const stack = newStack();
    const dependsOn = [new ArgoInclude(stack, 'files', { yaml })];
    new DataResource(stack, 'after', { dependsOn });
    new TerraformHclModule(stack, 'later', { source: './later', skipAssetCreationFromLocalModules: true, dependsOn });
    const config = synth(stack);
    const { after, ...others } = config.resource.terraform_data;
    const [[id, gate], ...more] = Object.entries<any>(others);
    expect(more).toEqual([]);
    expect(gate.depends_on).toEqual(addresses);
    expect([after.depends_on, config.module.later.depends_on]).toEqual(Array(2).fill([`terraform_data.${id}`]));
  });
});

test('a document and a typed application of one name are an error', () => {
  const { stack } = load(app());
  new ArgoApplication(stack, 'web', WEB);
  expect(() => synth(stack)).toThrow('[duplicate-address]');
});

test('an export loses what the server and the controller wrote, and keeps the rest', () => {
  const cascade = 'resources-finalizer.argocd.argoproj.io';
  const { metadata, spec, ...type } = manifest();
  const item = {
    ...type,
    metadata: {
      ...metadata,
      uid: 'u',
      resourceVersion: '7',
      generation: 3,
      creationTimestamp: '2025-01-01T00:00:00Z',
      managedFields: [{ manager: 'kubectl' }],
      finalizers: [cascade, 'post-delete-finalizer.argocd.argoproj.io/cleanup'],
      annotations: {
        'kubectl.kubernetes.io/last-applied-configuration': '{}',
        'notified.notifications.argoproj.io': '{}',
        owner: 'shop',
      },
    },
    spec: { ...spec, source: { ...spec.source, directory: { recurse: false, jsonnet: {} } } },
    operation: { sync: {} },
    status: { health: { status: 'Healthy' } },
  };
  const { include, warnings } = load(JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [item] }));
  expect(include.application('web').toManifest()).toEqual({
    ...type,
    metadata: { ...metadata, finalizers: [cascade], annotations: { owner: 'shop' } },
    spec,
  });
  expect(warnings).toEqual([]);
});

describe('the output of the argocd CLI, which has no apiVersion and no kind,', () => {
  const exported = (yaml: string) => {
    const { metadata, spec } = parse(yaml);
    return { metadata: { ...metadata, uid: 'u', resourceVersion: '7' }, spec, status: {} };
  };
  const loaded = (yaml: string) => {
    const { include, errors, warnings } = load(yaml);
    expect([...errors, ...warnings]).toEqual([]);
    return [...include.applications, ...include.projects, ...include.applicationSets].map((object) =>
      object.toManifest(),
    );
  };

  test.each([
    ['app', app()],
    ['proj', PROJECT],
    ['appset', SET],
  ])('loads from "%s get" and "list"', (_, yaml) => {
    const expected = loaded(yaml);
    expect(expected).toHaveLength(1);
    expect(loaded(stringify(exported(yaml)))).toEqual(expected);
    expect(loaded(stringify([exported(yaml)]))).toEqual(expected);
  });

  test('is told from a written document that has lost its header', () => {
    expect(load(app().replace(/^apiVersion.*\nkind.*\n/, '')).errors).toEqual([
      expect.stringContaining("'kind' is missing"),
    ]);
  });
});

test('valuesObject stays, unless it holds a null, which only text can carry', () => {
  expect(manifestsOf(withValues('a: {b: false, c: ""}'))[0].spec.source.helm).toEqual({
    valuesObject: { a: { b: false, c: '' } },
  });
  const { helm } = manifestsOf(withValues('a: {b: ~, c: "no"}\nd:'))[0].spec.source;
  expect(Object.keys(helm)).toEqual(['values']);
  expect(parse(helm.values, { version: '1.1' })).toEqual({ a: { b: null, c: 'no' }, d: null });
});

test('keys such as __proto__ stay data', () => {
  const [{ spec }] = manifestsOf(
    withValues('__proto__: {polluted: 1}\nconstructor: {prototype: {polluted: 2}}\nm: {<<: {__proto__: 3}}'),
  );
  expect(JSON.stringify(spec.source.helm.valuesObject)).toBe(
    '{"__proto__":{"polluted":1},"constructor":{"prototype":{"polluted":2}},"m":{"__proto__":3}}',
  );
  expect({}).not.toHaveProperty('polluted');
});

describe('a file gives the same result when it is saved', () => {
  const clean = `# für alle\n${withValues('script: |\n  é\n  two\nlist: [a, "b"]')}---\n${app('other')}`;
  const expected = [
    manifest('web', { helm: { valuesObject: { script: 'é\ntwo\n', list: ['a', 'b'] } } }),
    manifest('other'),
  ];
  const json = expected.map((object) => JSON.stringify(object));
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');

  test.each<[string, string | Buffer]>([
    ['as it is', clean],
    ['with CRLF', clean.replaceAll('\n', '\r\n')],
    ['with CR', clean.replaceAll('\n', '\r')],
    ['with a byte-order mark', `\ufeff${clean}`],
    ['as UTF-16 by PowerShell', utf16(clean.replaceAll('\n', '\r\n'))],
    ['as big-endian UTF-16', utf16(clean).swap16()],
    ['with a comment in Latin-1', Buffer.concat([Buffer.from('# für\n', 'latin1'), Buffer.from(clean)])],
    ['without its last line break', clean.trimEnd()],
    ['with empty documents and comments on separators', `---\n# a\n--- # b\n${clean}---\n\n---\n`],
    ['with a directive and an end mark', `%YAML 1.1\n---\n${clean}...\n`],
    ['joined from files with byte-order marks', clean.replace('---\n', '---\n\ufeff')],
    ['with spaces at the ends of lines', clean.replace(/(:.*)\n/g, '$1  \n')],
    ['as JSON Lines', json.join('\n')],
    ['as a JSON list with tabs', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: expected }, null, '\t')],
    ['as a YAML list', `apiVersion: v1\nitems:\n${json.map((item) => `- ${item}\n`).join('')}kind: List\n`],
  ])('%s', (_, content) => {
    expect(manifestsOf({ path: folderWith({ 'apps.yaml': content }) })).toEqual(expected);
  });
});

test('5,000 documents load and synthesize', () => {
  const stack = newStack();
  new ArgoInclude(stack, 'files', {
    yaml: Array.from({ length: 5000 }, (_, index) => app(`web-${index}`)).join('---\n'),
  });
  const resources = synth(stack).resource.kubernetes_manifest;
  expect(Object.keys(resources)).toHaveLength(5000);
  expect(resources['application_web-4999'].manifest).toEqual(manifest('web-4999'));
});
