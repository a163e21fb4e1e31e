import { createInterface } from 'node:readline';
import { liveApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { urlOf } from '../support/control-plane';

describeCluster('the control plane', { trimmed: true }, (plane, controller) => {
  // The kubectl provider opens one watch for a wait, and never a second.
  test('serves a watch although the last write went to another kind', async () => {
    await plane.create(liveApp('watched'));
    await controller.idle();
    await plane.addNamespace('written-last');

    const watch = await plane.open('GET', `${urlOf('Application')}?watch=true`);
    const { value } = await createInterface({ input: watch })[Symbol.asyncIterator]().next();
    watch.destroy();
    expect(JSON.parse(value)).toMatchObject({ type: 'ADDED', object: { metadata: { name: 'watched' } } });
  });
});
