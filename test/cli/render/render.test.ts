import * as fs from 'node:fs';
import * as path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { OciRegistry } from '../../support/oci-registry';
import {
  application,
  applicationSet,
  chart,
  configMap,
  deployment,
  describePreview,
  documents,
  ECHO,
  LOCAL_URL,
} from '../../support/preview';
import { which } from '../../support/programs';
import { run } from '../../support/run';

const SECRET =
  'apiVersion: v1\nkind: Secret\nmetadata: { name: login }\ndata: { password: {{ b64enc .Values.password }} }\n';

describePreview('render', (preview, server) => {
  const local = (folder: string) => [`--repo=${LOCAL_URL}=${folder}`];

  test('builds a source that asks for a version of Kustomize only with that version', async () => {
    const repository = preview.write({ 'kustomization.yaml': { resources: ['a.yaml'] }, 'a.yaml': configMap('a') });
    const versions = ['v5.10.1', '5.10', 'v5.1', 'custom'];
    const input = preview.objects(
      ...versions.map((version) => application(version, { path: '.', kustomize: { version } })),
    );
    const kustomize = `[ "$1" = version ] && exec echo v5.10.1\nexec '${which('kustomize')}' "$@"`;
    const { apps } = await preview.render(input, local(repository), preview.withTools({ kustomize }));
    expect(versions.map((name) => apps[name].status)).toEqual(['rendered', 'rendered', 'not-rendered', 'not-rendered']);
  });

  test('gives Helm a valuesObject in which every value is false, zero or empty', async () => {
    const template =
      'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata: { seen: {{ toJson .Values | quote }} }\n';
    const repository = preview.write(chart('web', template, { enabled: true, replicas: 1, tag: 'a' }));
    const valuesObject = { enabled: false, replicas: 0, tag: '' };
    const input = preview.objects(application('web', { path: 'web', helm: { valuesObject } }));
    const { apps } = await preview.render(input, local(repository));
    expect(JSON.parse(apps.web.resources[0].data.seen)).toEqual(valuesObject);
  });

  test('prints YAML with a comment for each application, and names what it cannot render', async () => {
    const repository = preview.write({
      'web/all.yaml': documents(configMap('a', { on: 'yes', escape: '\x1b[31m\u202e' }), deployment('web')),
    });
    const input = preview.objects(
      application('web', { path: 'web' }),
      application('plugin', { path: 'web', plugin: { name: 'sops' } }),
      applicationSet('pulls', [{ pullRequest: { github: { owner: 'a', repo: 'b' } } }], '{{number}}', { path: 'web' }),
      applicationSet('fleet', [{ clusters: {} }], '{{name}}', { path: 'web' }),
    );
    const { code, stdout } = await preview.run(['render', input, ...local(repository)]);
    expect(code).toBe(0);
    expect(stdout).not.toMatch(/[\x1b\u202e]/);
    expect(parseAllDocuments(stdout, { version: '1.1' }).map((document) => document.toJS())).toEqual([
      configMap('a', { on: 'yes', escape: '\x1b[31m\u202e' }, { namespace: 'shop' }),
      { ...deployment('web'), metadata: { name: 'web', namespace: 'shop' } },
    ]);
    expect(stdout.match(/^#.*/gm)).toEqual([
      '# Application web',
      '# Application plugin is not rendered',
      '#   it uses the plugin "sops", which only Argo CD has',
      '# ApplicationSet pulls is not rendered',
      '#   its pullRequest generator needs a service that only Argo CD can ask',
      '# ApplicationSet fleet is not rendered',
      '#   its clusters generator needs the clusters, and the input declares none',
    ]);
  });

  describe('an app of apps', () => {
    const files = {
      'root/all.yaml': documents(application('root', { path: 'root' }), application('middle', { path: 'middle' })),
      'middle/all.yaml': documents(
        application('root', { path: 'root' }),
        applicationSet('set', [{ list: { elements: [{ n: 'a' }] } }], '{{n}}', { path: 'a' }),
      ),
      'a/all.yaml': configMap('leaf'),
    };

    test('is followed down through sets, and a cycle ends', async () => {
      const { code, apps } = await preview.render(
        preview.objects(application('root', { path: 'root' })),
        local(preview.write(files)),
      );
      expect([code, ...Object.values(apps).map(({ name, parent }) => [name, parent])]).toEqual([
        0,
        ['root', undefined],
        ['middle', 'root'],
        ['a', 'set'],
      ]);
    });

    test('is searched for --app', async () => {
      const args = [
        'render',
        preview.objects(application('root', { path: 'root' }), application('bad', { path: 'none' })),
        ...local(preview.write(files)),
      ];
      expect(await preview.run([...args, '--app=a'])).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/^# Application a, from set\n[^#]*leaf[^#]*$/),
      });
      expect(await preview.run([...args, '--app=z'])).toMatchObject({
        code: 2,
        output: expect.stringContaining('there is no application "z"'),
      });
    });

    test('that never ends stops at a depth', async () => {
      const template = documents(application('NAME', { path: 'more' })).replace('NAME', '{{ .Release.Name }}x');
      const { code, apps } = await preview.render(
        preview.objects(application('x', { path: 'more' })),
        local(preview.write(chart('more', template))),
      );
      expect(code).toBe(2);
      expect(apps['x'.repeat(12)].reason).toBe('it is nested more than the limit of 10 applications deep');
    });
  });

  test('does not guess whether "?" in a glob matches a character outside ASCII', async () => {
    const repository = preview.write({ 'é.yaml': configMap('a') });
    const input = preview.objects(
      application('one', { path: '.', directory: { include: '?.yaml' } }),
      application('any', { path: '.', directory: { include: '*.yaml' } }),
    );
    const { apps } = await preview.render(input, local(repository));
    expect(apps).toMatchObject({ one: { status: 'not-rendered' }, any: { resources: [configMap('a')] } });
  });

  test('reads a file with another ending only with disableExtensionFilter', async () => {
    const repository = preview.write({ 'a.yaml.sealed': JSON.stringify(configMap('a')), 'b.yaml': configMap('b') });
    const input = preview.objects(
      application('plain', { path: '.', directory: { include: '*.yaml*' } }),
      application('all', { path: '.', directory: { include: '*.yaml*', disableExtensionFilter: true } }),
    );
    const { apps } = await preview.render(input, local(repository));
    expect(apps).toMatchObject({
      plain: { resources: [configMap('b')] },
      all: { resources: [configMap('a'), configMap('b')] },
    });
  });

  test('hides the values of Secrets unless asked', async () => {
    const args = [
      preview.objects(application('web', { path: 'web' })),
      local(preview.write(chart('web', SECRET, { password: 'hunter22' }))),
    ] as const;
    expect((await preview.render(...args)).apps.web.resources[0].data).toEqual({ password: '(hidden)' });
    expect((await preview.render(args[0], [...args[1], '--show-secrets'])).apps.web.resources[0].data).toEqual({
      password: btoa('hunter22'),
    });
  });

  test('edits a kustomization with kubectl alone, and leaves the repository as it was', async () => {
    const repository = preview.write({
      'web/kustomization.yaml': { resources: ['web.yaml'] },
      'web/web.yaml': deployment('web'),
    });
    const bin = preview.write({});
    fs.symlinkSync(which('kubectl')!, path.join(bin, 'kubectl'));
    const input = preview.objects(application('web', { path: 'web', kustomize: { images: ['web:2'] } }));
    const { apps } = await preview.render(input, local(repository), { PATH: bin });
    expect(apps.web.resources[0].spec.template.spec.containers[0].image).toBe('web:2');
    expect(fs.readFileSync(path.join(repository, 'web/kustomization.yaml'), 'utf8')).toBe('resources:\n  - web.yaml\n');
  });

  test('inflates a chart in a kustomization only with --enable-helm', async () => {
    const repository = preview.write({
      'web/kustomization.yaml': { helmCharts: [{ name: 'echo' }] },
      ...chart('web/charts/echo', ECHO, { a: 'b' }),
    });
    const input = preview.objects(application('web', { path: 'web' }));
    expect((await preview.render(input, local(repository))).apps.web.reason).toContain(
      'pass --kustomize-options=--enable-helm',
    );
    expect(
      (await preview.render(input, [...local(repository), '--kustomize-options=--enable-helm'])).apps.web.resources[0]
        .data,
    ).toEqual({ a: 'b' });
  });

  test('with --offline, lets Kustomize fetch nothing', async () => {
    const url = `${server.url}/file.yaml`;
    const remote = {
      base: { resources: [url] },
      patch: { patches: [{ path: url }] },
      map: { configMapGenerator: [{ name: 'a', envs: [url] }] },
    };
    const repository = preview.write(
      Object.fromEntries(Object.entries(remote).map(([name, fields]) => [`${name}/kustomization.yaml`, fields])),
    );
    const input = preview.objects(...Object.keys(remote).map((name) => application(name, { path: name })));
    const { apps } = await preview.render(input, [...local(repository), '--offline']);
    expect(Object.values(apps).map(({ reason }) => reason)).toEqual(Array(3).fill(`--offline forbids fetching ${url}`));
  });

  test('asks for a login without a prompt, and uses the one that git and helm have', async () => {
    await server.commit({ 'web/map.yaml': configMap('web') }, 'private');
    await server.publish('echo', '1.0.0', { 'templates/all.yaml': ECHO }, 'private');
    const input = preview.objects(
      application('git', { repoURL: server.gitUrl('private'), path: 'web' }),
      application('chart', { repoURL: server.helmUrl('private'), chart: 'echo', targetRevision: '1.0.0' }),
    );
    const refused = await preview.render(input);
    expect(refused.apps.git.reason).toMatch(/A login is needed: give git a credential helper/);
    expect(refused.apps.chart.reason).toMatch(/A login is needed: run "helm repo add"/);

    const { username, password } = server;
    const home = preview.write({
      '.gitconfig': '[credential]\nhelper = store\n',
      '.git-credentials': `${server.url.replace('//', `//${username}:${password}@`)}\n`,
      'repositories.yaml': { repositories: [{ name: 'mine', url: server.helmUrl('private'), username, password }] },
    });
    expect(
      (await preview.render(input, [], { HOME: home, HELM_REPOSITORY_CONFIG: path.join(home, 'repositories.yaml') }))
        .code,
    ).toBe(0);
  });

  test('reads a clone: its working files for the default branch, and its history for any other revision', async () => {
    await server.commit({ 'web/map.yaml': configMap('web', { from: 'tag' }), '.gitignore': 'ignored\n' }, 'clone');
    await server.git(['tag', 'v1'], 'clone');
    const clone = server.gitFolder('clone');
    fs.writeFileSync(path.join(clone, 'web/map.yaml'), documents(configMap('web', { from: 'working files' })));
    fs.cpSync(path.join(clone, 'web'), path.join(clone, 'ignored'), { recursive: true });
    const input = preview.objects(
      ...['HEAD', 'main', 'v1', 'other'].map((targetRevision) =>
        application(targetRevision.toLowerCase(), { path: 'web', targetRevision }),
      ),
      applicationSet(
        'set',
        [{ git: { repoURL: LOCAL_URL, revision: 'main', directories: [{ path: '*' }] } }],
        'set-{{path}}',
        { path: '{{path}}' },
      ),
    );
    const sources = async (...args: string[]) =>
      Object.values((await preview.render(input, [...local(clone), ...args])).apps).map(
        ({ name, resources, reason }) => `${name}: ${reason?.slice(0, 28) ?? resources[0].data.from}`,
      );
    expect(await sources()).toEqual([
      'head: working files',
      'main: working files',
      'v1: tag',
      'other: there is no revision "other"',
      'set-web: working files',
    ]);
    expect(await sources('--branch=other', '--app=other')).toEqual(['other: working files']);
  });

  test('reads the charts of a Helm repository from folders', async () => {
    const repository = preview.write({
      ...chart('echo', ECHO, { v: '1' }),
      ...chart('next', ECHO, { v: '2' }, { name: 'echo', version: '2.0.0' }),
    });
    const input = preview.objects(
      ...['1.0.0', '*', '3.0.0'].map((targetRevision, index) =>
        application(`a${index}`, { chart: 'echo', targetRevision }),
      ),
      application('nested', { chart: 'team/echo', targetRevision: '1.0.0' }),
    );
    const { apps } = await preview.render(input, local(repository));
    expect([apps.a0.resources[0].data, apps.a1.resources[0].data]).toEqual([{ v: '1' }, { v: '2' }]);
    expect(apps.nested.resources).toEqual(apps.a0.resources);
    expect(apps.a2.reason).toContain('holds the chart "echo" at version "3.0.0"');
  });

  test('takes the dependency that Chart.lock names, and refuses a lock that Helm would', async () => {
    const publish = (version: string) =>
      server.publish('inner', version, { 'templates/all.yaml': ECHO, 'values.yaml': { version } });
    const dependency = {
      name: 'inner',
      repository: server.helmUrl(),
      version: '>=1.0.0 <2',
      alias: 'other',
      tags: ['a'],
      enabled: true,
      'import-values': [{ parent: 'a', child: 'b' }],
    };
    const edits = { web: {}, range: { version: '1.x' }, condition: { condition: 'other.enabled' } };
    const repository = preview.write(
      Object.assign(
        {},
        ...Object.entries(edits).map(([name, edit]) =>
          chart(name, '', {}, { dependencies: [{ ...dependency, ...edit }] }),
        ),
      ),
    );
    await publish('1.0.0');
    await run('helm', ['dependency', 'update'], { cwd: path.join(repository, 'web'), env: preview.env });
    fs.rmSync(path.join(repository, 'web/charts'), { recursive: true });
    for (const name of ['range', 'condition']) {
      fs.cpSync(path.join(repository, 'web/Chart.lock'), path.join(repository, name, 'Chart.lock'));
    }
    await publish('1.1.0');

    const input = preview.objects(...Object.keys(edits).map((name) => application(name, { path: name })));
    const { apps } = await preview.render(input, local(repository));
    expect(apps.web.resources[0].data.version).toBe('1.0.0');
    expect(apps.range.reason).toContain('Chart.lock is out of sync');
    expect(apps.condition.reason).toContain('Chart.lock is out of sync');
  });

  test('tells a chart the built-in APIs of --kube-version, and that version without its suffix', async () => {
    const has = (api: string) => `"{{ .Capabilities.APIVersions.Has "${api}" }}"`;
    const data = `{ version: {{ .Capabilities.KubeVersion }}, old: ${has('policy/v1/PodDisruptionBudget')},
      new: ${has('networking.k8s.io/v1/ServiceCIDR')}, given: ${has('example.com/v1')} }`;
    const { apps } = await preview.render(preview.objects(application('web', { path: 'web' })), [
      ...local(preview.write(chart('web', ECHO.replace('{{ toJson .Values }}', data)))),
      '--kube-version=v1.30.2-eks-1552ad0',
      '--api-versions=example.com/v1',
    ]);
    expect(apps.web.resources[0].data).toEqual({ version: 'v1.30.2', old: 'true', new: 'false', given: 'true' });
  });

  test('names an OCI artifact that is no chart', async () => {
    const registry = new OciRegistry();
    await registry.start();
    registry.publish('manifests', '1.0.0', Buffer.from('files'), 'application/vnd.oci.image.layer.v1.tar+gzip');
    const input = preview.objects(
      application('web', { repoURL: `oci://${registry.host}/manifests`, path: '.', targetRevision: '1.0.0' }),
    );
    const { apps } = await preview.render(input).finally(() => registry.stop());
    expect(apps.web).toMatchObject({ status: 'not-rendered', reason: expect.stringContaining('is no Helm chart') });
  });

  test('reads a GitOps repository, with charts, values and one name in two clusters', async () => {
    const repository = preview.write({
      ...chart(
        'web',
        `${ECHO}---\n{{ if false }}${documents(application('templated', {}))}{{ end }}`,
        {},
        { description: 'Application' },
      ),
      'clusters/dev/web.yaml': `\ufeff# Managed by the platform team\r\n${documents(application('web', { path: 'web' })).replaceAll('\n', '\r\n')}`,
      'clusters/prod/web.yml': documents(application('web', { path: 'web', helm: { values: 'env: prod' } })),
      'clusters/notes.yaml': 'not: [yaml',
    });
    const { code, apps } = await preview.render(repository, local(repository));
    expect([code, ...Object.keys(apps)]).toEqual([0, 'web (clusters/dev/web.yaml)', 'web (clusters/prod/web.yml)']);
  });

  test.each([
    [[], 'a command is missing'],
    [['rendre'], 'Did you mean render?'],
    [['diff', '.'], 'diff needs OLD and NEW, or --live and one PATH, or --plan PLAN'],
    [['render'], "missing required argument 'PATH'"],
    [['render', 'none'], 'there is no file or folder "none"'],
    [['render', 'EMPTY'], 'there is no Application or ApplicationSet'],
    [['render', '.', '--format=yaml'], "'yaml' is invalid. Allowed choices are text, markdown, json"],
    [['render', '.', '--repo=web'], "'--repo <URL=DIR>' argument 'web' is invalid. It must be URL=DIR"],
    [['render', '.', '--repo=https://me:hunter22@example.com/a.git'], "'https://***@example.com/a.git' is invalid"],
    [['render', '.', '--timeout=5'], "'--timeout <DURATION>' argument '5' is invalid. It must be a duration"],
    [['render', '.', '--kustomize-options=--enable-alpha-plugins'], 'takes only --enable-helm and --load-restrictor'],
  ])('refuses %j', async (args, message) => {
    const withEmptyFolder = args.map((arg) => (arg === 'EMPTY' ? preview.write({}) : arg));
    expect(await preview.run(withEmptyFolder)).toMatchObject({ code: 2, output: expect.stringContaining(message) });
  });

  test('prints its version, and the options of a command', async () => {
    const { version } = JSON.parse(fs.readFileSync(path.join(__dirname, '../../../package.json'), 'utf8'));
    expect(await preview.run(['--version'])).toMatchObject({ code: 0, output: `${version}\n` });
    expect(await preview.run(['diff', '--help'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Usage: cdktf-argocd diff [^]*--old-repo <URL=DIR>/),
    });
  });
});
