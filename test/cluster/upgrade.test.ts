// State that each release wrote, deployed with this one.
import * as fs from 'node:fs';
import * as path from 'node:path';
import * as library from '../../src';
import { declareUpgraded, OBJECTS } from '../compatibility/upgraded';
import { describeCluster } from '../support/cluster';
import { RepositoryServer } from '../support/repository-server';
import { publishWebChart } from '../support/web-chart';
import { BACKENDS, Workspace } from '../support/workspace';

const FORMATS = [1, 2];

describeCluster(
  'an upgrade',
  { kinds: ['Application', 'AppProject', 'ApplicationSet'], trimmed: true },
  (plane, controller) => {
    const repositories = new RepositoryServer();
    beforeAll(async () => publishWebChart({ repositories: await repositories.start(plane.folder, plane.env) }));
    afterAll(() => repositories.stop());

    /**
     * Puts the release's Terraform into the workspace. What its gates ran leaves no trace in the state, so they run
     * nothing.
     */
    function useRelease(workspace: Workspace, name: string) {
      const text = fs.readFileSync(path.join(__dirname, `../compatibility/releases/${name}.json`), 'utf8');
      const config = JSON.parse(text);
      config.terraform.backend = { local: { path: path.join(workspace.folder, 'state') } };
      const write = (file: string, content: string) => {
        fs.mkdirSync(path.dirname(path.join(workspace.stackFolder, file)), { recursive: true });
        fs.writeFileSync(path.join(workspace.stackFolder, file), content);
      };
      write('cdk.tf.json', JSON.stringify(config));
      for (const program of text.match(/assets\/[^"]+/g) ?? []) write(program, '');
    }

    describe.each(BACKENDS)('on %s', (backend) => {
      test.each(FORMATS)('from format %d keeps every object, and the second plan is empty', async (format) => {
        const namespace = `format-${format}-${backend}`;
        await plane.addNamespace(namespace);
        const identities = () =>
          Promise.all(
            Object.entries(OBJECTS).flatMap(([kind, names]) =>
              names.map(async (name) => {
                const { uid, deletionTimestamp } = (await plane.get(name, kind, namespace)).metadata;
                return { name, uid, deletionTimestamp };
              }),
            ),
          );
        const workspace = new Workspace(plane, { backend: 'none' });
        workspace.variables = { kubeconfig: plane.kubeconfig, charts: repositories.helmUrl() };
        useRelease(workspace, namespace);
        await workspace.run('apply');
        await controller.idle();
        const before = await identities();

        await workspace.deploy((stack) => declareUpgraded(library, stack, backend, format));
        await controller.idle();
        expect(await identities()).toEqual(before);
        expect(controller.cascaded).toEqual([]);
        await workspace.assertEmptyPlan();
      });
    });
  },
);
