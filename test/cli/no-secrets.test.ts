// Plants secrets in every kind of source, and looks for them in all that `render`, `diff` and `validate` print.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { MANIFEST_VARIABLE_PREFIX, REQUEST_VARIABLE } from '../../src/values/gate-request';
import { SEED } from '../support/awkward';
import {
  application,
  applicationSet,
  chart,
  configMap,
  describePreview,
  documents,
  LOCAL_URL,
} from '../support/preview';
import { Files } from '../support/repository-server';

const ROUNDS = Number(process.env.SECRET_ROUNDS ?? 1);

interface Case {
  readonly name: string;
  /** A key that looks secret, or `login`, whose value is then put into a Secret. */
  readonly key: string;
  readonly secret: string;
  /** What a chart does to the value on its way into a Secret, and into the other resources. */
  readonly pipes: string[];
  readonly fails: boolean;
}

const PIPES = [
  'trim',
  'b64enc',
  'upper',
  'urlquery',
  'toJson',
  'trunc 14',
  'printf "postgres://me:%s@db/shop"',
  'printf "me:%s" | b64enc',
  'b64enc | b64enc',
];

const secretOf = (name: string, text: string) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name },
  stringData: { entry: text },
});

function template({ key, pipes, fails }: Case) {
  const value = (index: number) => `{{ .Values.${key} | ${pipes[index]} | quote }}`;
  const container = { name: 'web', args: ['ARGUMENT'], env: [{ name: 'SETTING', value: 'VARIABLE' }] };
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web' }, spec: { containers: [container] } };
  const text = documents(pod, ...(key === 'login' ? [secretOf('web', 'ENTRY')] : []))
    .replace('ENTRY', value(0))
    .replace('ARGUMENT', value(1))
    .replace('VARIABLE', value(2));
  return fails ? `${text}{{ fail (print "refused " (.Values.${key} | ${pipes[1]})) }}` : text;
}

const helm = (one: Case, settings: object, files: Files = {}) => ({
  object: application(one.name, { path: one.name, helm: settings }),
  files: { ...chart(one.name, template(one)), ...files },
});

/** For tools that copy nothing: the secret in a Secret, or at its key in a ConfigMap. */
const holder = ({ key, secret }: Case) => (key === 'login' ? secretOf('a', secret) : configMap('a', { [key]: secret }));
const escaped = (text: string) => text.replaceAll('$', '$$$$');

const SOURCES: Record<string, (one: Case) => { object: object; files: Files }> = {
  object: (one) => helm(one, { valuesObject: { [one.key]: one.secret } }),
  text: (one) => helm(one, { values: stringify({ [one.key]: one.secret }) }),
  parameter: (one) => helm(one, { parameters: [{ name: one.key, value: escaped(one.secret) }] }),
  file: (one) => helm(one, { valueFiles: ['more.yaml'] }, { [`${one.name}/more.yaml`]: { [one.key]: one.secret } }),
  template: (one) => {
    const source = { path: one.name, helm: { valuesObject: { [one.key]: one.secret } } };
    const generators = [{ list: { elements: [{ row: 'a' }] } }];
    return { ...helm(one, {}), object: applicationSet(one.name, generators, `${one.name}-{{row}}`, source) };
  },
  element: (one) => {
    const source = { path: one.name, helm: { valuesObject: { [one.key]: '{{cell}}' } } };
    const generators = [{ list: { elements: [{ cell: one.secret }] } }];
    return { ...helm(one, {}), object: applicationSet(one.name, generators, `${one.name}-a`, source) };
  },
  child: (one) => {
    const { object, files } = helm(one, { valuesObject: { [one.key]: 'HANDED' } });
    const parent = `${one.name}-parent`;
    return {
      object: application(parent, { path: parent, helm: { valuesObject: { handed: one.secret } } }),
      files: { ...files, ...chart(parent, documents(object).replace('HANDED', '{{ .Values.handed | quote }}')) },
    };
  },
  patch: (one) => {
    const patch = stringify({ ...holder(one), metadata: { name: one.fails ? undefined : 'a' } });
    return {
      object: application(one.name, { path: one.name, kustomize: { patches: [{ patch }] } }),
      files: {
        [`${one.name}/kustomization.yaml`]: { resources: ['a.yaml'] },
        [`${one.name}/a.yaml`]: holder({ ...one, secret: '' }),
      },
    };
  },
  operation: ({ name, secret, fails }) => {
    const operation = { op: fails ? 'test' : 'replace', path: '/stringData/entry', value: secret };
    const patches = [{ target: { kind: 'Secret' }, patch: JSON.stringify([operation]) + (fails ? ']' : '') }];
    return {
      object: application(name, { path: name, kustomize: { patches } }),
      files: { [`${name}/kustomization.yaml`]: { resources: ['a.yaml'] }, [`${name}/a.yaml`]: secretOf('a', '') },
    };
  },
  generator: ({ name, key, secret, fails }) => {
    const generator = { name: 'a', literals: [`${key}=${secret}`, ...(fails ? ['no pair'] : [])] };
    return {
      object: application(name, { path: name }),
      files: { [`${name}/kustomization.yaml`]: { secretGenerator: [generator] } },
    };
  },
  directory: (one) => ({
    object: application(one.name, { path: one.name }),
    files: { [`${one.name}/a.yaml`]: documents(holder(one)) + (one.fails ? `  ${one.key}: [${one.secret}` : '') },
  }),
  jsonnet: (one) => {
    const variable = `std.extVar("${one.key}")`;
    const code = JSON.stringify(holder({ ...one, secret: 'HERE' })).replace('"HERE"', variable);
    const directory = { jsonnet: { extVars: [{ name: one.key, value: escaped(one.secret) }] } };
    return {
      object: application(one.name, { path: one.name, directory }),
      files: { [`${one.name}/a.jsonnet`]: one.fails ? `error ${variable}` : code },
    };
  },
  plugin: ({ name, key, secret }) => ({
    object: application(name, { path: name, plugin: { env: [{ name: key, value: secret }] } }),
    files: {},
  }),
};

const choices = fc.record({
  key: fc.oneof(fc.constant('login'), fc.constantFrom('password', 'apiKey', 'DB_PASS', 'clientSecret', 'token')),
  pipes: fc.array(fc.constantFrom(...PIPES), { minLength: 3, maxLength: 3 }),
  around: fc.constantFrom(['', ''], [' ', ' '], ['a$', '&<'], ["'", '"'], ['é/', '+=']),
});

/** Every marker starts with this. */
const MARKER = 'zq7xv9';

/** Whether the text has a marker, plain or in base64 at any offset. */
function holdsMarker(text: string, decodings = 2): boolean {
  if (text.toLowerCase().includes(MARKER)) return true;
  const words = decodings ? (text.match(/[\w+/]{8,}/g) ?? []) : [];
  return words.some((word) =>
    [0, 1, 2, 3].some((start) => holdsMarker(Buffer.from(word.slice(start), 'base64').toString(), decodings - 1)),
  );
}

describePreview('a planted secret', (preview, server) => {
  describe.each(Array.from({ length: ROUNDS }, (_, round) => SEED + round))('with the seed %i', (seed) => {
    const kinds = Object.keys(SOURCES).flatMap((kind) => [false, true].map((fails) => ({ kind, fails })));
    const chosen = fc.sample(fc.noBias(choices), { seed, numRuns: kinds.length });
    const nameOf = ({ kind, fails }: (typeof kinds)[0]) => `${kind}-${fails ? 'bad' : 'good'}`;

    const sourcesAt = (version: string) =>
      kinds.map((one, index) => {
        const { around, ...rest } = chosen[index];
        const secret = around.join(`${MARKER}${version}${index}k4w`);
        return SOURCES[one.kind]({ ...rest, ...one, name: nameOf(one), secret });
      });

    function side(version: string) {
      const sources = sourcesAt(version);
      const folder = preview.write(Object.assign({}, ...sources.map(({ files }) => files)));
      return { input: preview.objects(...sources.map(({ object }) => object)), repo: `${LOCAL_URL}=${folder}` };
    }
    const leaksIn = (output: string) => output.split('\n').filter((line) => holdsMarker(line));

    test.each(['text', 'markdown', 'json'])('is not in what render prints as %s', async (format) => {
      const { input, repo } = side('n');
      const { code, output } = await preview.run(['render', input, `--repo=${repo}`, `--format=${format}`]);
      expect(leaksIn(output)).toEqual([]);
      expect([code, output]).toEqual([2, expect.stringContaining('refused ')]);
    });

    test('is in what render prints with --show-secrets', async () => {
      const { input, repo } = side('n');
      const { apps } = await preview.render(input, [`--repo=${repo}`, '--show-secrets']);
      const rendered = Object.values(apps).filter(({ status }) => status === 'rendered');
      expect(rendered.filter((app) => !holdsMarker(JSON.stringify(app)))).toEqual([]);
      expect(Object.values(apps).filter(({ name, status }) => status === 'failed' && /good/.test(name))).toEqual([]);
    });

    test.each(['text', 'markdown', 'json'])('is not in what diff prints as %s, yet is a change', async (format) => {
      const [old, current] = [side('o'), side('n')];
      const args = [old.input, current.input, `--old-repo=${old.repo}`, `--repo=${current.repo}`];
      const { output, stdout } = await preview.run(['diff', ...args, `--format=${format}`]);
      expect(leaksIn(output)).toEqual([]);
      expect(kinds.map(nameOf).filter((name) => !(stdout || output).includes(name))).toEqual([]);
    });

    test('is not in the reason that validate gives', async () => {
      const failing = sourcesAt('n').filter(
        (_, index) => kinds[index].fails && /object|text|parameter|file|patch|generator/.test(kinds[index].kind),
      );
      const repoURL = server.gitUrl(`seed-${seed}`);
      const targetRevision = await server.commit(
        Object.assign({}, ...failing.map(({ files }) => files)),
        `seed-${seed}`,
      );
      // A cluster that lets its user read nothing, so that only the sources are checked.
      const cluster = createServer((_, response) => response.writeHead(403).end('forbidden'));
      await once(cluster.listen(0, '127.0.0.1'), 'listening');
      const host = `http://127.0.0.1:${(cluster.address() as AddressInfo).port}`;
      const request = {
        ...{ kind: 'Application', name: 'web', namespace: 'argocd', controlPlaneNamespace: 'argocd' },
        ...{ provider: { type: 'kubernetes', config: { host } }, sensitive: false, timeout: '1m' },
      };
      try {
        for (const { object } of failing) {
          const manifest = application('web', { ...(object as any).spec.source, repoURL, targetRevision });
          const { code, output } = await preview.run(['validate'], {
            [REQUEST_VARIABLE]: JSON.stringify(request),
            [`${MANIFEST_VARIABLE_PREFIX}0`]: gzipSync(JSON.stringify(manifest)).toString('base64'),
          });
          expect(leaksIn(output)).toEqual([]);
          expect([code, output]).toEqual([1, expect.stringMatching(/was not written: (helm|kustomize) failed/)]);
        }
      } finally {
        cluster.close().closeAllConnections();
      }
    });
  });
});
