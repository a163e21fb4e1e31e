// The control plane of one jest worker. A worker runs one suite at a time, so each suite has it alone, the namespace
// `argocd` included. The first suite starts it, and it ends with the worker's process.
import * as fs from 'node:fs';
import { Socket } from 'node:net';
import * as path from 'node:path';
import { ControlPlane, CRDS, urlOf } from './control-plane';
import { until } from './run';
import { workerCache } from './worker-cache';

const KEY = 'shared control plane';

export class SharedPlane extends ControlPlane {
  protected async startServers() {
    if (!workerCache.has(KEY)) await this.startForWorker();
    const { folder, server, token, caFile } = workerCache.get(KEY);
    Object.assign(this, { server, token, caFile });
    this.useFolder(fs.mkdtempSync(path.join(folder, 'suite-')));
    await this.connect();
    await this.removeLeftovers();
  }

  private async startForWorker() {
    await super.startServers();
    // The servers are no longer this suite's to stop, and must not keep the process from ending.
    this.keeper!.unref();
    (this.keeper!.stdin as Socket).unref();
    this.keeper = undefined;
    await this.stop();
    workerCache.set(KEY, { folder: this.folder, server: this.server, token: this.token, caFile: this.caFile });
  }

  /** Removes what the suite before has left: its Secrets, and its CRDs with their objects. */
  private async removeLeftovers() {
    for (const { metadata } of await this.withoutFinalizers('Secret')) {
      await this.request('DELETE', urlOf('Secret', '', metadata.namespace));
    }
    for (const { metadata, spec } of (await this.request('GET', CRDS)).items) {
      await this.withoutFinalizers(spec.names.kind);
      await this.request('DELETE', `${CRDS}/${metadata.name}`);
    }
    await until(
      'the CRDs to be gone',
      async () => (await this.request('GET', CRDS)).items.length === 0 && !(await this.find('/apis/argoproj.io')),
    );
  }

  /** Takes the finalizers from all objects of a kind, and gives the objects. */
  private async withoutFinalizers(kind: string) {
    // Without a limit, the API server refuses a list until its cache of that kind is ready.
    const { items } = await this.request('GET', `${urlOf(kind, '', '')}?limit=100000`);
    for (const { metadata } of items.filter((item: any) => item.metadata.finalizers)) {
      await this.patch(metadata.name, { metadata: { finalizers: null } }, kind, 'test', metadata.namespace);
    }
    return items;
  }
}
