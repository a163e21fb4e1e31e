// With --offline, git, Helm and Jsonnet reach no host. confinement.test.ts has Kustomize and Helm's schemas.
import { once } from 'node:events';
import * as fs from 'node:fs';
import { AddressInfo, createServer } from 'node:net';
import * as path from 'node:path';
import {
  application,
  applicationSet,
  chart,
  configMap,
  describePreview,
  documents,
  LOCAL_URL,
} from '../../support/preview';
import { run } from '../../support/run';

const MAP = documents(configMap('a'));

describePreview('with --offline', (preview, server) => {
  // It counts connections and not requests, so that it also sees TLS, SSH and Git's own protocol.
  let connections = 0;
  const listener = createServer((socket) => {
    connections++;
    socket.destroy();
  });
  let host: string;
  beforeAll(async () => {
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    host = `127.0.0.1:${(listener.address() as AddressInfo).port}`;
  });
  beforeEach(() => (connections = 0));
  afterAll(() => listener.close());

  test('no source reaches a host', async () => {
    const url = `http://${host}/a`;
    const dependent = (name: string, repository: string) =>
      chart(name, MAP, {}, { dependencies: [{ name: 'a', version: '1.x', repository }] });
    const repository = preview.write({
      ...chart('web', MAP),
      ...dependent('dependency', url),
      ...dependent('oci-dependency', `oci://${host}/a`),
      'jsonnet/a.jsonnet': `import '${url}'`,
      'base/kustomization.yaml': { resources: [`ssh://git@${host}/a.git//base`] },
    });
    const values = { repoURL: LOCAL_URL, path: 'web', helm: { valueFiles: ['$values/a.yaml'] } };
    const sources = {
      ...Object.fromEntries(
        ['http', 'https', 'ssh', 'git'].map((scheme) => [scheme, { repoURL: `${scheme}://${host}/a.git`, path: 'a' }]),
      ),
      commit: { repoURL: url, path: 'a', targetRevision: 'a'.repeat(40) },
      chart: { repoURL: url, chart: 'a', targetRevision: '1.0.0' },
      range: { repoURL: url, chart: 'a', targetRevision: '1.x' },
      registry: { repoURL: `${host}/a`, chart: 'a', targetRevision: '1.0.0' },
      oci: { repoURL: `oci://${host}/a`, path: '.', targetRevision: '1.0.0' },
      dependency: { path: 'dependency' },
      'oci-dependency': { path: 'oci-dependency' },
      values: { path: 'web', helm: { valueFiles: [url] } },
      parameter: { path: 'web', helm: { fileParameters: [{ name: 'a', path: url }] } },
      ref: [values, { repoURL: url, ref: 'values' }],
      jsonnet: { path: 'jsonnet' },
      base: { path: 'base' },
    };
    const generator = { git: { repoURL: url, revision: 'HEAD', directories: [{ path: '*' }] } };
    const input = preview.objects(
      ...Object.entries(sources).map(([name, source]) => application(name, source)),
      applicationSet('set', [generator], '{{path}}', { path: 'web' }),
    );
    const args = [`--repo=${LOCAL_URL}=${repository}`];

    const { apps } = await preview.render(input, [...args, '--offline']);
    expect(connections).toBe(0);
    const others = Object.values(apps).filter(({ reason }) => !reason.includes('--offline forbids fetching'));
    expect(others.map(({ name }) => name)).toEqual(['jsonnet']);
    expect(Object.keys(apps)).toHaveLength(Object.keys(sources).length + 1);

    await preview.render(input, [...args, '--app=http']);
    expect(connections).toBeGreaterThan(0);
  });

  test('git fetches neither the submodules of a clone nor the files that a partial clone lacks', async () => {
    const git = (cwd: string, ...args: string[]) => run('git', args, { cwd, env: preview.env });
    const submodule = `[submodule "a"]\n\tpath = a\n\turl = http://${host}/a.git\n`;
    const partial = await server.commit({ 'web/a.yaml': MAP }, 'offline');
    const nested = await server.commit({ 'web/a.yaml': configMap('b'), '.gitmodules': submodule }, 'offline');
    await server.commit({ 'web/b.yaml': MAP.replace('name: a', 'name: c') }, 'offline');
    await server.git(['config', 'uploadpack.allowFilter', 'true'], 'offline');
    const clone = path.join(fs.mkdtempSync(preview.path('clone-')), 'apps');
    await git(preview.folder, 'clone', '--quiet', '--filter=blob:none', server.gitUrl('offline'), clone);
    await git(clone, 'remote', 'set-url', 'origin', `http://${host}/a.git`);

    const input = preview.objects(
      ...Object.entries({ partial, nested }).map(([name, commit]) =>
        application(name, { path: 'web', targetRevision: commit }),
      ),
    );
    const { apps } = await preview.render(input, [`--repo=${LOCAL_URL}=${clone}`, '--offline']);
    expect(connections).toBe(0);
    expect([apps.partial.status, apps.nested.reason]).toEqual([
      'failed',
      `--offline forbids fetching the submodules of ${LOCAL_URL}`,
    ]);
  });
});
