// Tools read no file outside the repository, and with --offline reach no host. The file and the host are the test's.
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import * as path from 'node:path';
import { application, chart, configMap, describePreview, documents, LOCAL_URL } from '../../support/preview';
import { Files } from '../../support/repository-server';

const OUTSIDE = 'text from outside';
const MAP = documents(configMap('a'));

const plugin = (kind: string, fields: object) => ({ apiVersion: 'builtin', kind, metadata: { name: 'a' }, ...fields });
const withSchema = (schema: object | string) => ({
  ...chart('.', MAP, {}, { name: 'a' }),
  'values.schema.json': typeof schema === 'string' ? schema : JSON.stringify(schema),
});

describePreview('what tools read and fetch', (preview, server) => {
  /** Renders each set of files as an application of that name, and gives the reasons. */
  async function render(cases: Record<string, Files>, args: string[], prepare?: (folder: string) => void) {
    const repository = preview.write(
      Object.fromEntries(
        Object.entries(cases).flatMap(([name, files]) =>
          Object.entries(files).map(([file, content]) => [path.join(name, file), content]),
        ),
      ),
    );
    prepare?.(repository);
    const input = preview.objects(...Object.keys(cases).map((name) => application(name, { path: name })));
    const { apps, output } = await preview.render(input, [`--repo=${LOCAL_URL}=${repository}`, ...args]);
    const reasons = Object.entries(apps).map(([name, { status, reason }]) => [name, reason ?? status]);
    return { reasons: Object.fromEntries(reasons), output };
  }
  const each = (cases: object, reason: unknown) => Object.fromEntries(Object.keys(cases).map((name) => [name, reason]));

  test('with --offline, no tool reaches a host', async () => {
    const requests: string[] = [];
    const listener = createServer((request, response) => {
      requests.push(request.url!);
      response.writeHead(404).end();
    });
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/a`;
    const generator = plugin('HelmChartInflationGenerator', { name: 'a', repo: url });
    const inFile = (field: string, config: object) => ({
      'kustomization.yaml': { [field]: ['a.yaml'] },
      'a.yaml': config,
    });
    const cases = {
      generator: inFile('generators', generator),
      listed: inFile('generators', { apiVersion: 'v1', kind: 'List', items: [generator] }),
      inline: { 'kustomization.yaml': { generators: [JSON.stringify(generator)] } },
      folder: {
        'kustomization.yaml': { generators: ['in'] },
        'in/kustomization.yaml': { resources: ['a.yaml'] },
        'in/a.yaml': generator,
      },
      patch: inFile('transformers', plugin('PatchTransformer', { path: url })),
      capitals: { 'kustomization.yaml': { HelmCharts: [{ name: 'a', Repo: url }] } },
      legacy: { 'kustomization.yaml': { helmChartInflationGenerator: [{ chartName: 'a', chartRepoUrl: url }] } },
      values: { 'kustomization.yaml': { helmCharts: [{ name: 'a', additionalValuesFiles: [url] }] } },
      keyed: { 'kustomization.yaml': { configMapGenerator: [{ name: 'a', files: [`key=${url}`] }] } },
      schema: withSchema({ $ref: url }),
      relative: withSchema({ $id: `${url}/../b`, properties: { a: { $ref: 'a' } } }),
    };
    const others = {
      edited: {
        ...cases.folder,
        'in/kustomization.yaml': { resources: ['a.yaml'], namePrefix: 'a' },
        'in/a.yaml': MAP,
      },
      local: withSchema({ $schema: 'http://json-schema.org/draft-07/schema#', $id: url, items: { $ref: '#' } }),
    };
    const { reasons } = await render({ ...cases, ...others }, [
      '--offline',
      '--kustomize-options=--enable-helm',
    ]).finally(() => listener.close());
    expect(requests).toEqual([]);
    expect(reasons).toEqual({
      ...each(cases, `--offline forbids fetching ${url}`),
      edited: 'what the plugins from edited/in read and fetch cannot be checked before they run',
      local: 'rendered',
    });
  });

  test('with LoadRestrictionsNone, Kustomize still reads only the repository', async () => {
    const outside = path.join(preview.write({ 'a.yaml': configMap('a', { a: OUTSIDE }) }), 'a.yaml');
    const relative = path.join('../..', path.relative(preview.folder, outside));
    const cases = {
      absolute: { 'kustomization.yaml': { resources: [outside] } },
      keyed: { 'kustomization.yaml': { configMapGenerator: [{ name: 'a', files: [`key=${relative}`] }] } },
      generator: {
        'kustomization.yaml': { generators: ['a.yaml'] },
        'a.yaml': plugin('ConfigMapGenerator', { files: [relative] }),
      },
      charts: { 'kustomization.yaml': { helmGlobals: { chartHome: path.dirname(outside) } } },
    };
    const allowed = {
      literal: { 'kustomization.yaml': { configMapGenerator: [{ name: 'a', literals: ['ROOT=../..', 'B=/'] }] } },
      sibling: { 'kustomization.yaml': { resources: ['../shared.yaml'] }, '../shared.yaml': MAP },
    };
    const { reasons, output } = await render({ ...cases, ...allowed }, [
      '--kustomize-options=--load-restrictor=LoadRestrictionsNone',
    ]);
    expect(reasons).toEqual({
      ...each(cases, expect.stringContaining("is outside the repository's files")),
      ...each(allowed, 'rendered'),
    });
    expect(output).not.toContain(OUTSIDE);
  });

  test("a chart's schema refers to no file, also in a packed sub-chart", async () => {
    const outside = path.join(preview.write({ 'a.json': JSON.stringify({ required: [OUTSIDE] }) }), 'a.json');
    const schema = JSON.stringify({ $ref: `file://${outside}` });
    const long = 'x'.repeat(120);
    await server.publish('bad', '1.0.0', { 'values.schema.json': schema, 'templates/a.yaml': MAP });
    await server.publish('deep', '1.0.0', {
      ...chart(`charts/${long}`, MAP),
      [`charts/${long}/values.schema.json`]: schema,
    });
    await server.publish('good', '1.0.0', { 'values.schema.json': '{"type": "object"}', 'files/a.json': schema });
    const packed = new Map<string, Buffer>();
    for (const name of ['bad', 'deep', 'good']) {
      packed.set(name, Buffer.from(await (await fetch(`${server.helmUrl()}/${name}-1.0.0.tgz`)).arrayBuffer()));
    }
    const cases = {
      escaped: withSchema(schema.replace('$', '\\u0024')),
      relative: withSchema({ $ref: outside.slice(1) }),
      bad: withSchema({}),
      deep: withSchema({}),
      pulled: { 'kustomization.yaml': { helmCharts: [{ name: 'bad', repo: server.helmUrl(), version: '1.0.0' }] } },
    };
    const { reasons, output } = await render(
      { ...cases, good: withSchema({}) },
      ['--kustomize-options=--enable-helm'],
      (repository) =>
        packed.forEach((bytes, name) => {
          fs.mkdirSync(path.join(repository, name, 'charts'));
          fs.writeFileSync(path.join(repository, name, `charts/${name}-1.0.0.tgz`), bytes);
        }),
    );
    expect(reasons).toEqual({
      ...each(cases, expect.stringMatching(/values\.schema\.json refers to a file outside its chart$/)),
      good: 'rendered',
    });
    expect(output).not.toContain(OUTSIDE);
  });
});
