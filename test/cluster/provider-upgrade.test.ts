// State that version 2 of the Kubernetes provider wrote, taken on by version 3. CONTRIBUTING.md tells how to run every
// suite like this.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { TerraformOutput, TerraformVariable } from 'cdktf';
import { parse } from 'yaml';
import {
  ArgoApplication,
  ArgoApplicationSet,
  ArgoApplicationStatus,
  ArgoProject,
  ArgoRepository,
  Generator,
  RepositoryAuth,
  RepositoryType,
  Source,
} from '../../src';
import { AUTOMATED, chart, CHART, GIT } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { PROVIDER_2, PROVIDER_3 } from '../support/versions';
import { Declare, Workspace } from '../support/workspace';

const OBJECTS = [
  ['team', 'AppProject'],
  ['charts', 'Secret'],
  ['watched', 'Application'],
  ['several', 'Application'],
  ['fleet', 'ApplicationSet'],
];

/** An object of each kind, both kinds of wait, and what each workaround for the provider is needed for. */
const declare =
  (version: string): Declare =>
  (stack) => {
    const password = new TerraformVariable(stack, 'password', { default: `hunter-${version}`, sensitive: true });
    // The stand-in controller would never remove a project's finalizer.
    new ArgoProject(stack, 'team', {
      sourceRepos: ['*'],
      destinations: [{ server: '*', namespace: '*' }],
      finalizer: false,
    });
    new ArgoRepository(stack, 'charts', {
      url: CHART.repoUrl,
      type: RepositoryType.HELM,
      auth: RepositoryAuth.password({ username: 'deploy', password: password.stringValue }),
    });
    const spec = { project: 'team', destination: { namespace: 'web' }, syncPolicy: AUTOMATED };
    const watched = new ArgoApplication(stack, 'watched', {
      ...spec,
      source: chart(version, { values: { password: password.stringValue, text: '${HOME}', gone: null } }),
      wait: true,
    });
    new ArgoApplication(stack, 'several', {
      ...spec,
      sources: [chart(version), Source.git(GIT)],
      wait: true,
      waitOptions: { failFast: false },
    });
    new ArgoApplicationSet(stack, 'fleet', {
      generators: [Generator.list({ elements: [{ name: 'east' }, { name: 'west' }] })],
      template: { ...spec, name: '{{name}}', source: chart(version) },
    });
    const status = new ArgoApplicationStatus(stack, 'status', { name: watched.name, dependsOn: [watched] });
    new TerraformOutput(stack, 'health', { value: status.health });
  };

describeCluster(
  'version 3 of the Kubernetes provider',
  { kinds: ['Application', 'AppProject', 'ApplicationSet'], trimmed: true, shared: true },
  (plane, controller) => {
    test('has an empty plan on the state of version 2, updates in place, and destroys', async () => {
      const workspace = new Workspace(plane, { kubernetesProviders: [PROVIDER_2, PROVIDER_3] });
      const lockFile = () => fs.readFileSync(path.join(workspace.stackFolder, '.terraform.lock.hcl'), 'utf8');
      const objects = () => Promise.all(OBJECTS.map(([name, kind]) => plane.get(name, kind)));
      const uids = async () => (await objects()).map(({ metadata }) => metadata.uid);

      await workspace.deploy(declare('1.0.0'));
      await controller.idle();
      expect(lockFile()).toContain(PROVIDER_2);
      const before = await uids();

      await workspace.assertEmptyPlan();
      expect(lockFile()).toContain(PROVIDER_3);

      expect(await workspace.deploy(declare('2.0.0'))).not.toContain('hunter');
      await controller.idle();
      expect(await uids()).toEqual(before);
      const [, secret, watched, several, fleet] = await objects();
      expect(Buffer.from(secret.data.password, 'base64').toString()).toBe('hunter-2.0.0');
      expect(parse(watched.spec.source.helm.values)).toEqual({ password: 'hunter-2.0.0', text: '${HOME}', gone: null });
      expect(several.spec.sources[0].targetRevision).toBe('2.0.0');
      expect(fleet.spec.template.spec.source.targetRevision).toBe('2.0.0');
      expect(workspace.outputs()).toEqual({ health: 'Healthy' });
      await workspace.assertEmptyPlan();

      await workspace.run('destroy');
      expect((await objects()).filter(Boolean)).toEqual([]);
    });
  },
);
