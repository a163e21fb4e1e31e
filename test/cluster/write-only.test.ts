// `writeOnly`, and each way in which the provider's write-only argument loses or keeps a value in silence.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { TerraformResource, TerraformStack, TerraformVariable } from 'cdktf';
import {
  ArgoCd,
  ArgoCluster,
  ArgoRepository,
  ArgoRepositoryCredentials,
  ArgoRepositoryProps,
  ClusterAuth,
  RepositoryAuth,
} from '../../src';
import { describeCluster } from '../support/cluster';
import { PreviewFolder } from '../support/preview';
import { Declare, Workspace, WorkspaceOptions } from '../support/workspace';

const URL = 'https://git.example.com/apps.git';
const [FIRST, SECOND] = ['first-s3cret', 'second-s3cret'];
/** The API server refuses a Secret of more than 1 MiB. */
const TOO_LARGE = 'x'.repeat(1_100_000);

/** The forms of a secret that a text has: itself, in base64, or the start of a hash. */
function tracesOf(secret: string, text: string) {
  const forms = [secret, JSON.stringify(secret)];
  const hashes = ['md5', 'sha1', 'sha256', 'sha512'].flatMap((algorithm) =>
    forms.flatMap((form) =>
      (['hex', 'base64'] as const).map((encoding) => createHash(algorithm).update(form).digest(encoding).slice(0, 12)),
    ),
  );
  return [secret, Buffer.from(secret).toString('base64'), ...hashes].filter((trace) => text.includes(trace));
}

/** The content of all the files in a saved plan, which is a ZIP archive. */
function unzipped(file: string) {
  const zip = fs.readFileSync(file);
  return [...zip.toString('latin1').matchAll(/PK\x03\x04/g)]
    .map(({ index }) => index + 30 + zip.readUInt16LE(index + 26) + zip.readUInt16LE(index + 28))
    .map((start) => inflateRawSync(zip.subarray(start)).toString())
    .join('\n');
}

function variable(stack: TerraformStack, id: string, ephemeral: boolean) {
  const declared = new TerraformVariable(stack, id, { type: 'string', sensitive: true });
  if (ephemeral) declared.addOverride('ephemeral', true);
  return declared.stringValue;
}

describeCluster('writeOnly', { kinds: [] }, (plane) => {
  const stateOf = ({ folder }: Workspace) => fs.readFileSync(path.join(folder, 'state'), 'utf8');

  async function keysOf(name: string, namespace: string) {
    const { data = {} } = await plane.get(name, 'Secret', namespace);
    return Object.fromEntries(Object.entries<string>(data).map(([key, value]) => [key, atob(value)]));
  }

  /** A stack with one repository, whose password is the variable `secret`. */
  const repository =
    (argocdNamespace: string, props: Partial<ArgoRepositoryProps>, ephemeral = false): Declare =>
    (stack) => {
      const auth = RepositoryAuth.password({ username: 'git', password: variable(stack, 'secret', ephemeral) });
      new ArgoRepository(stack, 'apps', { url: URL, auth, argocdNamespace, ...props });
    };

  async function workspaceIn(namespace: string, options?: WorkspaceOptions) {
    await plane.addNamespace(namespace);
    return Object.assign(new Workspace(plane, options), { variables: { secret: FIRST } as Record<string, unknown> });
  }

  describe.each([
    { binary: 'terraform', hcl: false },
    { binary: 'tofu', hcl: true },
  ] as const)('with $binary', (options) => {
    test('sends what changes, and keeps the secret out of the state and a saved plan', async () => {
      const namespace = `${options.binary}-life`;
      const workspace = await workspaceIn(namespace, options);
      const all =
        (revision: number): Declare =>
        (stack) => {
          const argo = new ArgoCd(stack, 'argo', { namespace });
          const [secret, username] = ['secret', 'user'].map((id) => variable(stack, id, true));
          // Its output is unknown in each plan that changes it.
          const server = new TerraformResource(stack, 'server', { terraformResourceType: 'terraform_data' });
          server.addOverride('input', new TerraformVariable(stack, 'host', { type: 'string' }).stringValue);
          const host = server.getStringAttribute('output');
          const writeOnly = { revision };
          const auth = RepositoryAuth.password({ username, password: secret });
          new ArgoRepository(argo, 'apps', { url: `https://${host}/apps.git`, auth, writeOnly });
          new ArgoRepositoryCredentials(argo, 'acme', {
            url: URL,
            proxy: `http://u:${secret}@${host}`,
            auth,
            writeOnly,
          });
          const bearer = ClusterAuth.bearerToken({ bearerToken: secret });
          new ArgoCluster(argo, 'prod', { server: `https://${host}`, auth: bearer, writeOnly });
        };
      const expectLive = async (secret: string, host: string) => {
        const login = { username: 'git', password: secret };
        expect(await keysOf('apps', namespace)).toEqual({ url: `https://${host}/apps.git`, ...login });
        expect(await keysOf('acme', namespace)).toMatchObject({ url: URL, ...login });
        expect(await keysOf('prod', namespace)).toEqual({
          name: 'prod',
          server: `https://${host}`,
          config: `{"bearerToken":"${secret}","tlsClientConfig":{"insecure":false}}`,
        });
      };
      const deployFromPlan = async () => {
        const output = (await workspace.run('plan', '-out=saved')) + (await workspace.run('apply', 'saved'));
        const saved = unzipped(path.join(workspace.stackFolder, 'saved'));
        expect(saved).toContain('a.example.com');
        for (const secret of [FIRST, SECOND]) expect(tracesOf(secret, output + saved + stateOf(workspace))).toEqual([]);
      };

      workspace.variables = { secret: FIRST, user: 'git', host: 'a.example.com' };
      workspace.synth(all(1));
      await deployFromPlan();
      await expectLive(FIRST, 'a.example.com');

      // If anything in the state were made from the secret, another secret would change it.
      workspace.variables.secret = SECOND;
      await workspace.assertEmptyPlan();

      workspace.synth(all(2));
      await deployFromPlan();
      await expectLive(SECOND, 'a.example.com');

      // The other keys need no new revision.
      workspace.variables.host = 'b.example.com';
      await workspace.run('apply');
      await expectLive(SECOND, 'b.example.com');
    });

    test('a rotation that the API server refuses stops each plan until the revision changes', async () => {
      const namespace = `${options.binary}-refused`;
      const workspace = await workspaceIn(namespace, options);
      const at = (revision: number) => repository(namespace, { writeOnly: { revision } }, true);

      // A creation that fails is simply tried again.
      workspace.variables.secret = TOO_LARGE;
      expect(await workspace.synth(at(1)).fail('apply')).toContain('Too long');
      workspace.variables.secret = FIRST;
      await workspace.run('apply');

      workspace.variables.secret = TOO_LARGE;
      expect(await workspace.synth(at(2)).fail('apply')).toContain('Too long');
      workspace.variables.secret = SECOND;
      expect(await workspace.fail('apply')).toContain('Raise writeOnly.revision');
      expect(await workspace.fail('plan')).toContain('Raise writeOnly.revision');
      expect((await keysOf('apps', namespace)).password).toBe(FIRST);

      await workspace.deploy(at(3));
      expect((await keysOf('apps', namespace)).password).toBe(SECOND);
    });

    test('goes on and off through revision 0, and stops a plan that skips it', async () => {
      const namespace = `${options.binary}-switch`;
      const workspace = await workspaceIn(namespace, options);
      const at = (revision?: number, props = {}) =>
        repository(namespace, { writeOnly: revision === undefined ? undefined : { revision }, ...props });
      const expectLive = async () =>
        expect(await keysOf('apps', namespace)).toEqual({ url: URL, username: 'git', password: FIRST });

      await workspace.deploy(at(undefined, { project: 'dropped' }));
      const { uid } = (await plane.get('apps', 'Secret', namespace)).metadata;
      const refusal = await workspace.synth(at(1)).fail('apply');
      expect(refusal).toContain('Deploy once with writeOnly: { revision: 0 }, and then with revision 1');
      expect(tracesOf(FIRST, refusal)).toEqual([]);

      await workspace.deploy(at(0));
      await expectLive();
      expect(tracesOf(FIRST, stateOf(workspace))).not.toEqual([]);
      await workspace.deploy(at(1));
      await expectLive();
      expect(tracesOf(FIRST, stateOf(workspace))).toEqual([]);

      expect(await workspace.synth(at()).fail('apply')).toContain('and then remove writeOnly');
      await expectLive();
      await workspace.deploy(at(0));
      await expectLive();
      await workspace.deploy(at());
      await expectLive();
      await workspace.assertEmptyPlan();
      const { metadata } = await plane.get('apps', 'Secret', namespace);
      expect([metadata.uid, metadata.annotations]).toEqual([uid, undefined]);
    });
  });

  test('an import goes through revision 0, and a failed step from there is not taken for done', async () => {
    const workspace = await workspaceIn('import');
    const metadata = { name: 'apps', namespace: 'import' };
    await plane.create({ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { password: SECOND, other: 'x' } });
    const at = (revision: number) => repository('import', { importExisting: true, writeOnly: { revision } });

    const refusal = await workspace.synth(at(1)).fail('apply');
    expect(refusal).toContain('would be imported into it');
    expect(tracesOf(SECOND, refusal)).toEqual([]);
    await workspace.deploy(at(0));
    await workspace.assertEmptyPlan();
    expect(await keysOf('apps', 'import')).toEqual({ url: URL, username: 'git', password: FIRST });
    workspace.synth(repository('import', { ignoreChanges: ['/stringData'] }));
    expect(await workspace.fail('apply')).toContain('would lose the keys in ignoreChanges');

    workspace.variables.secret = TOO_LARGE;
    expect(await workspace.synth(at(1)).fail('apply')).toContain('Too long');
    workspace.variables.secret = SECOND;
    expect(await workspace.fail('plan')).toContain('Raise writeOnly.revision');
    // The stop does not hold back a destroy.
    await workspace.run('destroy');
    expect(await plane.get('apps', 'Secret', 'import')).toBeUndefined();
  });

  test('status does not promise that a deploy reverts an edited key', async () => {
    const workspace = await workspaceIn('edited');
    const at = (url: string) => repository('edited', { url, writeOnly: { revision: 1 } }, true);
    const preview = new PreviewFolder();
    const answers = async () => {
      const { json } = await preview.run(['status', workspace.folder, '--format=json'], plane.env);
      return json().objects[0].fields.map(({ field, onDeploy }: any) => [field, onDeploy]);
    };
    await workspace.deploy(at(URL));
    workspace.synth(at(`${URL}/new`));
    expect(await answers()).toEqual([['stringData.url', 'reverted']]);

    const patch = JSON.stringify({ stringData: { url: `${URL}/edited` } });
    await plane.kubectl(['patch', 'secret', 'apps', '--namespace=edited', `--patch=${patch}`]);
    await workspace.synth(at(URL)).assertEmptyPlan();
    expect(await answers()).toEqual([['stringData.url', 'reverted-if-code-changed']]);
    fs.rmSync(preview.folder, { recursive: true });
  });

  test('refuses an empty secret, shows a rotation in a preview, and mends a Secret that was deleted', async () => {
    const workspace = await workspaceIn('rest');
    const at = (revision: number, props = {}) => repository('rest', { writeOnly: { revision }, ...props }, true);
    await workspace.deploy(at(1));
    await workspace.synth(at(1, { logicalId: 'moved' })).run('apply');
    expect(await workspace.run('plan')).toContain('No changes');

    workspace.variables.secret = '';
    workspace.synth(at(1, { logicalId: 'moved', url: `${URL}/other` }));
    expect(await workspace.fail('apply')).toContain('stringData.password in kubernetes_secret_v1.moved is empty');

    workspace.variables.secret = SECOND;
    await workspace.run('plan', '-out=saved');
    const preview = new PreviewFolder();
    const plan = await workspace.run('show', '-json', 'saved');
    const { output } = await preview.run(['diff', '--plan', '-'], plane.env, plan);
    fs.rmSync(preview.folder, { recursive: true });
    expect(output).toContain('=== Secret apps: changed');

    await plane.delete('apps', 'Secret', 'rest');
    await workspace.deploy(at(1, { logicalId: 'moved' }));
    expect((await keysOf('apps', 'rest')).password).toBe(SECOND);
    await workspace.assertEmptyPlan();
  });
});
