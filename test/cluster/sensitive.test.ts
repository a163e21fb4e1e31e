import { TerraformLocal, TerraformVariable } from 'cdktf';
import { Source } from '../../src';
import { AUTOMATED, chart, oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { BACKENDS, Workspace } from '../support/workspace';

describeCluster('sensitive', { trimmed: true }, (plane, controller) => {
  test.each(BACKENDS)('on %s, values stay out of the output of create, update, drift and destroy', async (backend) => {
    const workspace = new Workspace(plane, { backend, hcl: backend === 'kubectl' });
    const [asked, found] = [`${backend}-asked`, `${backend}-found`];
    const deploy = async (secret: string) => {
      workspace.variables = { password: `variable-${secret}` };
      const output = await workspace.deploy((stack, provider) => {
        const password = new TerraformVariable(stack, 'password', { type: 'string', sensitive: true });
        const viaLocal = new TerraformLocal(stack, 'local', password.stringValue).asString;
        oneApp(asked, {
          sensitive: true,
          annotations: { note: secret },
          source: chart('1.0.0', { values: { secret } }),
        })(stack, provider);
        oneApp(`${backend}-url`, {
          source: Source.git({ repoUrl: `https://me:${secret}@git.example.com/a.git`, path: '.' }),
        })(stack, provider);
        oneApp(found, {
          source: chart('1.0.0', { values: { viaLocal }, parameters: { viaLocal } }),
          syncPolicy: AUTOMATED,
          wait: true,
          waitOptions: { failFast: backend === 'kubectl' },
        })(stack, provider);
      });
      await controller.idle();
      return output;
    };

    const outputs = [await deploy('hunter-1')];
    await plane.patch(found, { spec: { project: 'drifted' } });
    outputs.push(await deploy('hunter-2'));
    expect((await plane.get(asked)).spec.source.helm.values).toBe('secret: hunter-2\n');
    expect((await plane.get(found)).spec.source.helm.parameters).toEqual([
      { name: 'viaLocal', value: 'variable-hunter-2' },
    ]);
    await workspace.assertEmptyPlan();
    outputs.push(await workspace.run('destroy'));

    for (const output of outputs) {
      expect(output).toContain('(sensitive value)');
      expect(output).not.toContain('hunter');
    }
  });
});
