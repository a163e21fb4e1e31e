import { ENTRIES, include, isAccepted, load } from './corpus';
import { describeCluster } from '../support/cluster';
import { Workspace } from '../support/workspace';

describeCluster('real application sets', { kinds: ['ApplicationSet'] }, (plane) => {
  test('are all planned by kubernetes_manifest', async () => {
    const entries = ENTRIES.filter(
      (entry) => isAccepted(entry) && entry.documents.some(({ kind }) => kind === 'ApplicationSet'),
    );
    expect(entries.flatMap((entry) => load(entry).errors)).toEqual([]);
    const sets = entries.flatMap(({ documents }) => documents).filter(({ kind }) => kind === 'ApplicationSet');
    for (const { object } of sets) await plane.addNamespace(object.metadata.namespace ?? 'argocd');

    // Files from different repositories share names, which a plan does not mind.
    const workspace = new Workspace(plane).synth((stack) =>
      entries.forEach((entry) => include(stack, entry, { skipChecks: ['duplicate-object'] })),
    );
    expect(sets).not.toEqual([]);
    expect(await workspace.run('plan')).toContain(`Plan: ${sets.length} to add`);
  }, 1_500_000);
});
