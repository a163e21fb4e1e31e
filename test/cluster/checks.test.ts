// An error must be certain. Here the API server and Helm judge the cases of the rules that are theirs.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { HELM_CASES } from '../checks/application/tools.cases';
import { API_SERVER_CASES } from '../checks/common.cases';
import { Input } from '../checks/support';
import { describeCluster } from '../support/cluster';
import { ApiError, urlOf } from '../support/control-plane';
import { attempt } from '../support/run';

describeCluster('the checks', { kinds: ['Application', 'AppProject', 'ApplicationSet'] }, (plane) => {
  async function apiServerTakes({ manifest }: Input) {
    try {
      await plane.request(
        'POST',
        `${urlOf(manifest.kind, '', manifest.metadata.namespace)}?dryRun=All&fieldValidation=Strict`,
        manifest,
      );
      return true;
    } catch (error) {
      if (error instanceof ApiError && error.status < 500) return false;
      throw error;
    }
  }

  async function helmTakes({ manifest }: Input) {
    const chart = path.join(plane.folder, 'empty');
    fs.mkdirSync(chart, { recursive: true });
    fs.writeFileSync(path.join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: empty\nversion: 1.0.0\n');
    const { releaseName = 'web', values = '', parameters = [], kubeVersion = '1.30.0' } = manifest.spec.source.helm;
    // Argo CD escapes the commas of a value that is not a list.
    const sets = parameters.map(
      ({ name, value }: any) => `--set=${name}=${/^\{.*\}$/.test(value) ? value : value.replaceAll(',', '\\,')}`,
    );
    const args = ['template', releaseName, chart, '--kube-version', kubeVersion, '--values', '-', ...sets];
    return (await attempt('helm', args, { env: plane.env, input: values })).code === 0;
  }

  test.each(API_SERVER_CASES)('agree with the API server on %s: %s', async (_rule, _message, trips, passes) => {
    expect([await apiServerTakes(trips), await apiServerTakes(passes)]).toEqual([false, true]);
  });

  test.each(HELM_CASES)('agree with Helm on %s: %s', async (_rule, _message, trips, passes) => {
    expect([await helmTakes(trips), await helmTakes(passes)]).toEqual([false, true]);
  });
});
