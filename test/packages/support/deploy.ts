import { parse } from 'yaml';
import { Project } from './project';
import { describeCluster } from '../../support/cluster';

/**
 * Takes the stack `helm` of a project through the cdktf CLI. It has a token, a null and text that Terraform must not
 * read.
 */
export function describeDeploy(project: Project) {
  describeCluster('with the cdktf CLI', {}, (plane, controller) => {
    test('the Helm example deploys, has an empty second plan, and is destroyed', async () => {
      await project.cdktf(plane, 'deploy', 'helm', '--auto-approve');
      await controller.idle();
      const { spec } = await plane.get('podinfo');
      expect(parse(spec.source.helm.values)).toEqual({
        replicaCount: 2,
        ui: { message: 'Say "hello" to ${USER}' },
        resources: null,
      });
      expect(spec.syncPolicy).toEqual({ automated: { prune: true }, syncOptions: ['CreateNamespace=true'] });

      expect(await project.cdktf(plane, 'diff', 'helm', '--skip-synth')).toContain('No changes.');
      await project.cdktf(plane, 'destroy', 'helm', '--auto-approve', '--skip-synth');
      expect(await plane.get('podinfo')).toBeUndefined();
    });
  });
}
