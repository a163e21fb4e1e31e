// The rules about Secrets, against a real Argo CD: an error must fail there, and what a warning says must be so.
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as net from 'node:net';
import { FILES, objectOf, sourceOf, SYNCED, trySync } from './project-rules.support';
import { PERMISSIONS } from '../../src/checks/project/permissions';
import { SECRETS } from '../../src/checks/secrets';
import { Call, Manifest, Opaque } from '../../src/values/value';
import { messagesOf, secretOf } from '../checks/project/support';
import { CASES, EXEC, SERVER } from '../checks/secrets/secrets.cases';
import { describeLive } from '../support/live';

const isError = (rule: string) => SECRETS.rules.find(({ id }) => id === rule)!.level === 'error';

/** The inputs of the checks' own tests for each error, and for what looks like one and is none. */
const INPUTS = CASES.filter(
  ([rule, message]) => isError(rule) || rule === 'secret-missing-key' || /must be "git"|is no namespace/.test(message),
).map(([rule, message, secret], index) => ({ rule, message, secret, name: `case-${index}` }));

const NO_CREDENTIALS = /authentication required/;

describeLive(
  'the rules about Secrets',
  (argo) => {
    const forwarders: net.Server[] = [];
    const ca = () => fs.readFileSync(argo.plane.caFile).toString('base64');
    beforeAll(() => argo.repositories.commit(FILES));
    afterAll(() => forwarders.forEach((server) => server.close().unref()));

    /** Another address of the one API server, since Argo CD tells clusters apart by their URLs. */
    async function newServer() {
      const server = net.createServer((client) => {
        const upstream = net.connect(Number(new URL(argo.plane.server).port), '127.0.0.1');
        client
          .on('error', () => upstream.destroy())
          .pipe(upstream)
          .on('error', () => client.destroy())
          .pipe(client);
      });
      forwarders.push(server);
      await once(server.listen(0, '127.0.0.1'), 'listening');
      return `https://127.0.0.1:${(server.address() as net.AddressInfo).port}`;
    }

    async function newRepository(name: string) {
      await argo.repositories.commit(FILES, name);
      return argo.repositories.gitUrl(name);
    }

    /** A cluster's config with all that a login needs, where `fields` does not have it. */
    function workingConfig(fields: any = {}) {
      const credential = JSON.stringify({
        apiVersion: EXEC.apiVersion,
        kind: 'ExecCredential',
        status: { token: argo.plane.token },
      });
      const execProviderConfig = fields.execProviderConfig && {
        args: [credential],
        ...fields.execProviderConfig,
        command: 'echo',
      };
      return JSON.stringify({
        bearerToken: argo.plane.token,
        tlsClientConfig: { caData: ca() },
        ...fields,
        execProviderConfig,
      });
    }

    /** Creates a Secret with this Argo CD's addresses in it, and gives the spec of an application that uses it. */
    async function deploy(name: string, { metadata, stringData }: Manifest) {
      const textOf = (value: any): string => {
        if (value instanceof Call) {
          return value.operation === 'json' ? JSON.stringify(ca()) : value.args.map(textOf).join('');
        }
        return value instanceof Opaque ? 'token' : value;
      };
      const keys = Object.fromEntries(Object.entries(stringData as object).map(([key, value]) => [key, textOf(value)]));
      const create = (changes: object) =>
        argo.plane.create({
          apiVersion: 'v1',
          kind: 'Secret',
          metadata: { ...metadata, name },
          stringData: { ...keys, ...changes },
        });
      if (!('server' in keys)) {
        const url = await newRepository(name);
        await create(keys.url ? { url } : {});
        return { source: sourceOf(url) };
      }
      const config =
        keys.config && !keys.config.endsWith('}') ? keys.config : workingConfig(JSON.parse(keys.config ?? '{}'));
      await create({
        name,
        config,
        server: keys.server && (await newServer()),
        namespaces: `${keys.namespaces ?? ''},default`,
      });
      return { source: sourceOf(argo.repositories.gitUrl()), destination: { name, namespace: 'default' } };
    }

    describe('with the inputs of their tests', () => {
      const CONTROLS = [
        { name: 'repository', secret: secretOf('repository', { url: 'url', insecure: 'T', depth: '15' }) },
        { name: 'cluster', secret: secretOf('cluster', { server: SERVER }) },
        {
          name: 'exec',
          secret: secretOf('cluster', { server: SERVER, config: JSON.stringify({ execProviderConfig: EXEC }) }),
        },
      ];
      const outcomes = new Map<string, string>();
      beforeAll(async () => {
        const specs = await Promise.all(
          [...CONTROLS, ...INPUTS].map(async ({ name, secret }) => [name, await deploy(name, secret)] as const),
        );
        await Promise.all(specs.map(async ([name, spec]) => outcomes.set(name, await trySync(argo, name, spec))));
      });

      test.each(CONTROLS)('a good $name syncs', ({ name }) => expect(outcomes.get(name)).toBe(SYNCED));

      test.each(INPUTS)('$rule: $message', ({ rule, message, name }) => {
        if (isError(rule)) {
          expect(outcomes.get(name)).toMatch(
            /strconv|no clusters with this name|insecure flag|invalid apiVersion|proxy url/,
          );
        } else {
          expect(outcomes.get(name)).toMatch(message.includes('stringData.server') ? /allowed destinations/ : SYNCED);
        }
      });
    });

    describe('what the warnings say', () => {
      const login = (url: string, keys = {}, type = 'repository') =>
        secretOf(type, { url, username: argo.repositories.username, password: argo.repositories.password, ...keys });

      async function judge(name: string, secret: Manifest, fields: object) {
        const spec = { project: 'default', ...fields };
        await argo.plane.create({ ...secret, metadata: { ...secret.metadata, name } });
        return {
          messages: messagesOf(PERMISSIONS, objectOf('Application', name, spec), [secret]),
          outcome: await trySync(argo, name, spec),
        };
      }

      test.each<[string, (url: string) => Manifest, boolean]>([
        ['own-project', (url) => login(url, { project: 'default' }), true],
        ['template', (url) => login(url.slice(0, -6), {}, 'repo-creds'), true],
        ['other-project', (url) => login(url, { project: 'other' }), false],
        ['last-slash', (url) => login(`${url}/`), false],
        ['slash-in-template', (url) => login(url.replace(/\.git$/, '/'), {}, 'repo-creds'), false],
        ['other-scheme', (url) => login(url.replace('http:', 'https:')), false],
      ])('credentials: %s', async (name, secretFor, areSent) => {
        const url = await newRepository(`private-${name}`);
        expect(await judge(name, secretFor(url), { source: sourceOf(url) })).toEqual(
          areSent
            ? { messages: [], outcome: SYNCED }
            : {
                messages: [expect.stringContaining('[credentials-not-used]')],
                outcome: expect.stringMatching(NO_CREDENTIALS),
              },
        );
      });

      test('a cluster that is limited to other namespaces', async () => {
        const secret = secretOf('cluster', {
          name: 'limited',
          server: await newServer(),
          namespaces: 'kube-public',
          config: workingConfig(),
        });
        const spec = {
          source: sourceOf(argo.repositories.gitUrl()),
          destination: { name: 'limited', namespace: 'default' },
        };
        expect(await judge('limited', secret, spec)).toEqual({
          messages: [expect.stringContaining('[namespace-not-managed]')],
          outcome: expect.stringMatching(/is not managed/),
        });
      });
    });
  },
  { trimmed: true },
);
