import * as fs from 'node:fs';
import * as path from 'node:path';
import { describeCluster } from '../support/cluster';
import { crd } from '../support/crds';
import { Example } from '../support/example';

describeCluster('examples/bootstrap', { kinds: [] }, (plane) => {
  test("one deploy makes the CRDs, a project and an application, with the cluster's address unknown at plan", async () => {
    for (const kind of ['Application', 'AppProject'] as const) {
      fs.writeFileSync(path.join(plane.folder, `${kind.toLowerCase()}-crd.yaml`), JSON.stringify(crd(kind)));
    }
    const example = new Example('bootstrap', plane.folder, {
      ...plane.env,
      TF_VAR_host: plane.server,
      TF_VAR_ca: fs.readFileSync(plane.caFile, 'utf8'),
      TF_VAR_token: plane.token,
      TF_VAR_crds: plane.folder,
    });
    expect(await plane.get('root')).toBeUndefined();

    await example.cdktf('deploy', '--auto-approve');
    expect(Object.keys(JSON.parse(example.read('cdk.tf.json')).provider)).toEqual(['kubectl']);
    expect((await plane.get('platform', 'AppProject')).spec.sourceRepos).toEqual([
      'https://git.example.com/platform.git',
    ]);
    expect((await plane.get('root')).spec).toMatchObject({
      project: 'platform',
      source: { path: 'apps', directory: { recurse: true } },
    });
  });
});
