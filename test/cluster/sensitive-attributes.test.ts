import * as path from 'node:path';
import { DataKubernetesSecretV1 } from '@cdktf/provider-kubernetes/lib/data-kubernetes-secret-v1';
import { SecretV1 } from '@cdktf/provider-kubernetes/lib/secret-v1';
import { App, LocalBackend, TerraformLocal, TerraformStack, TerraformVariable } from 'cdktf';
import { AUTOMATED, chart, liveApp, oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { run } from '../support/run';
import { addProvider, BackendName, Declare, Workspace } from '../support/workspace';

describeCluster('a sensitive value that synth cannot see', { trimmed: true }, (plane, controller) => {
  const kubernetesOf = (stack: TerraformStack, backend: BackendName) =>
    backend === 'kubectl' && addProvider(stack, plane, 'kubernetes');
  const secretIn = (stack: TerraformStack, name: string) => {
    const password = new TerraformVariable(stack, 'password', { type: 'string' }).stringValue;
    return new SecretV1(stack, 'secret', { metadata: { name, namespace: 'default' }, data: { password } });
  };
  const valuesOf = async (name: string) => (await plane.get(name)).spec.source.helm.values;

  test.each([
    ['kubernetes', 'terraform', false],
    ['kubernetes', 'tofu', true],
    ['kubectl', 'terraform', true],
    ['kubectl', 'tofu', false],
  ] as const)('stays out of the output on %s with %s, and other tokens do not', async (backend, binary, hcl) => {
    const id = `${backend}-${binary}`;
    const workspace = new Workspace(plane, { backend, binary, hcl }).synth((stack, provider) => {
      kubernetesOf(stack, backend);
      const secret = secretIn(stack, id);
      const read = new DataKubernetesSecretV1(stack, 'read', {
        metadata: { name: id, namespace: 'default' },
        dependsOn: [secret],
      });
      const declare = (name: string, values: object) =>
        oneApp(`${id}-${name}`, { source: chart('1.0.0', { values }) })(stack, provider);
      declare('resource', { password: `\${x} ${secret.getStringAttribute('data.password')}` });
      declare('data', { password: read.data.lookup('password') });
      declare('public', { uid: secret.metadata.uid, note: 'visible' });
    });

    const outputs: string[] = [];
    for (const password of ['hunter-1', 'hunter-2']) {
      workspace.variables = { password };
      outputs.push(await workspace.run('apply'));
      expect(await valuesOf(`${id}-resource`)).toContain(password);
      expect(await valuesOf(`${id}-data`)).toContain(password);
    }
    await workspace.assertEmptyPlan();
    outputs.push(await workspace.run('destroy'));
    for (const output of outputs) expect(output).not.toContain('hunter');
    expect(outputs.at(-1)).toContain('visible');
  });

  test.each([
    ['kubernetes', 'terraform', true],
    ['kubectl', 'tofu', false],
  ] as const)('stays out of the output on %s with %s if it is from another stack', async (backend, binary, hcl) => {
    const id = `remote-${backend}`;
    const workspace = new Workspace(plane, { backend, binary, hcl }).synth((stack, provider) => {
      const other = new TerraformStack(App.of(stack), 'other');
      new LocalBackend(other, { path: path.join(plane.folder, `${id}.state`) });
      addProvider(other, plane, 'kubernetes');
      const secret = secretIn(other, id);
      const token = new TerraformVariable(other, 'token', { default: 'hunter-2', sensitive: true }).stringValue;
      const password = secret.getStringAttribute('data.password');
      const declare = (name: string, value: string) =>
        oneApp(`${id}-${name}`, { source: chart('1.0.0', { values: { value } }) })(stack, provider);
      declare('attribute', password);
      declare('local', new TerraformLocal(stack, 'login', `me:${password}`).asString);
      declare('variable', token);
      declare('public', `visible-${secret.id}`);
    });
    const options = { cwd: path.join(workspace.stackFolder, '../other'), env: plane.env };
    await run(binary, ['init'], options);
    await run(binary, ['apply', '-auto-approve', '-var=password=hunter-1'], options);

    const outputs = [await workspace.run('apply')];
    expect(await valuesOf(`${id}-local`)).toContain('me:hunter-1');
    await workspace.assertEmptyPlan();
    outputs.push(await workspace.run('destroy'));
    for (const output of outputs) {
      expect(output).not.toContain('hunter');
      expect(output).toContain('visible-default/');
    }
  });

  test("hides Argo CD's messages in the output of a wait, and other tokens do not", async () => {
    const workspace = new Workspace(plane, { backend: 'kubectl' }).synth((stack, provider) => {
      kubernetesOf(stack, 'kubectl');
      const secret = secretIn(stack, 'waited');
      for (const [name, value] of [
        ['waited-secret', secret.getStringAttribute('data.password')],
        ['waited-public', secret.id],
      ]) {
        controller.set(name, { failSync: true });
        const props = { source: chart('1.0.0', { values: { value } }), syncPolicy: AUTOMATED, wait: true };
        oneApp(name, { ...props, waitOptions: { grace: '1s' } })(stack, provider);
      }
    });
    workspace.variables = { password: 'hunter-1' };
    const { code, output } = await workspace.attempt('apply');
    const failureOf = (name: string) =>
      output.split('\n').find((line) => line.includes(name) && /sync failed/.test(line));
    expect(code).toBe(1);
    expect(failureOf('waited-secret')).toContain('message hidden');
    expect(failureOf('waited-public')).not.toContain('message hidden');
    expect(output).not.toContain('hunter');
  });

  test('stays out of the output of an import, which kubectl_manifest must refuse for that', async () => {
    const source = { ...liveApp('').spec.source, helm: { values: 'password: hunter-0\n' } };
    await plane.create(liveApp('imported', { source, syncPolicy: AUTOMATED }));
    const attempt = (backend: BackendName) => {
      const declare: Declare = (stack, provider) => {
        kubernetesOf(stack, backend);
        const values = { password: secretIn(stack, 'imported').getStringAttribute('data.password') };
        const props = { importExisting: true, source: chart('1.0.0', { values }), syncPolicy: AUTOMATED };
        oneApp('imported', props)(stack, provider);
      };
      const workspace = new Workspace(plane, { backend }).synth(declare);
      workspace.variables = { password: 'hunter-1' };
      return workspace.attempt('plan');
    };

    const [imported, refused] = [await attempt('kubernetes'), await attempt('kubectl')];
    expect(imported).toMatchObject({ code: 0, output: expect.stringContaining('1 to import') });
    expect(refused).toMatchObject({ code: 1, output: expect.stringContaining('importExisting would make') });
    expect(imported.output + refused.output).not.toContain('hunter');
  });
});
