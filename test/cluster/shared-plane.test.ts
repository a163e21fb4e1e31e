import { CASCADE, liveApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { CRDS } from '../support/control-plane';

const servers: string[] = [];

describeCluster(
  'a suite',
  { shared: true, kinds: ['Application', 'AppProject'], trimmed: true },
  (plane, controller) => {
    test('leaves objects behind, some with finalizers', async () => {
      servers.push(plane.server);
      await plane.addNamespace('left-behind');
      await plane.create(liveApp('web', {}, { finalizers: [CASCADE] }));
      await plane.create(liveApp('web', {}, { namespace: 'left-behind', finalizers: ['example.com/never'] }));
      await plane.delete('web', 'Application', 'left-behind');
      await plane.create({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'web', namespace: 'argocd' } });
      await controller.idle();
      expect(await plane.get('web', 'Application', 'left-behind')).toBeDefined();
    });
  },
);

describeCluster('the next suite', { shared: true, trimmed: true }, (plane) => {
  test('has the same API server, with only its own CRDs and none of those objects', async () => {
    expect(servers.filter((server) => server !== plane.server)).toEqual([]);
    expect((await plane.request('GET', CRDS)).items.map(({ spec }: any) => spec.names.kind)).toEqual(['Application']);
    const { stdout } = await plane.kubectl(['get', 'applications,secrets', '--all-namespaces', '--output=name']);
    expect(stdout).toBe('');
  });
});
