// Plays Argo CD's application controller, for tests that must hold it at one step or run without Argo CD. Its writes
// follow test/cli/wait/recordings. It renders nothing, so every new source is out of sync, and it never retries.
import { IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { isDeepStrictEqual } from 'node:util';
import { ControlPlane, urlOf } from './control-plane';
import { TESTED } from './crds';
import { sleep, until } from './run';
import { atLeast } from '../../src/argocd/version';

const MANAGER = 'argocd-application-controller';
export const HOOK_FINALIZER = 'post-delete-finalizer.argocd.argoproj.io';
export const NOTIFIED = 'notified.notifications.argoproj.io';
const REFRESH = 'argocd.argoproj.io/refresh';
export const REVISION = '0123456789abcdef0123456789abcdef01234567';

const BLANK_STATUS = { health: {}, sync: { status: '', comparedTo: { source: { repoURL: '' }, destination: {} } } };

export interface Behaviour {
  /** Milliseconds before each step. */
  slow?: number;
  /** Does nothing at all with the application, so that its status stays as it is and its finalizers never clear. */
  stalled?: boolean;
  /** Leaves the operation running. */
  stuckInSync?: boolean;
  failSync?: boolean;
  /** The health after a sync. */
  health?: string;
  /** The resources already match, so that no operation is ever started. */
  inSync?: boolean;
  /** Whether the rendered manifests have a post-delete hook. They do unless this is false. */
  hooks?: boolean;
}

/** Go's `omitempty`, written here from Argo CD's types and not taken from the library, whose pruning this tests. */
function omitEmpty(value: any, version: string, key = ''): any {
  if (Array.isArray(value)) return value.map((item) => omitEmpty(item, version, key));
  const freeForm = ['valuesObject', 'commonLabels', 'commonAnnotations', 'labels', 'annotations', 'options', 'map'];
  if (typeof value !== 'object' || freeForm.includes(key)) return value;
  const kept = [
    'enabled',
    'revisionHistoryLimit',
    'factor',
    'repoURL',
    'count',
    'string',
    'array',
    'map',
    'valuesObject',
  ];
  if (['info', 'env', 'extVars', 'tlas'].includes(key)) kept.push('value');
  if (atLeast(version, '3.4')) kept.push('prune', 'selfHeal', 'allowEmpty');
  const isEmpty = (name: string, item: any) =>
    !item || item.length === 0 || (/labels|annotations|options/i.test(name) && isDeepStrictEqual(item, {}));
  const entries = Object.entries(value).filter(([name, item]) => kept.includes(name) || !isEmpty(name, item));
  const result = Object.fromEntries(entries.map(([name, item]) => [name, omitEmpty(item, version, name)]));
  return key === 'directory' && !atLeast(version, '3.4') ? { jsonnet: {}, ...result } : result;
}

/** The merge patch with which Argo CD normalises a spec, if there is anything to do. */
function normalisation(spec: any) {
  const isBlank = (block: any): boolean =>
    Object.values<any>(block).every((item) => !item || (typeof item === 'object' && isBlank(item)));
  const blankTools = ['helm', 'kustomize', 'directory'].filter(
    (tool) => spec.source?.[tool] && isBlank(spec.source[tool]),
  );
  const patch = {
    ...(!spec.project && { project: 'default' }),
    ...(isDeepStrictEqual(spec.syncPolicy, {}) && { syncPolicy: null }),
    ...(blankTools.length > 0 && { source: Object.fromEntries(blankTools.map((tool) => [tool, null])) }),
  };
  return Object.keys(patch).length ? patch : undefined;
}

export class Controller {
  /** The applications whose workloads it has deleted. */
  readonly cascaded: string[] = [];
  private readonly behaviours = new Map<string, Behaviour>();
  private readonly busy = new Map<string, Promise<void>>();
  private readonly dirty = new Set<string>();
  private readonly failures: Error[] = [];
  private watch?: IncomingMessage;
  private stopped = false;

  constructor(
    private readonly plane: ControlPlane,
    public version = TESTED,
  ) {}

  async start() {
    this.watch = await this.plane.open('GET', `${urlOf('Application', '', '')}?watch=true`);
    createInterface({ input: this.watch })
      .on('error', () => {})
      .on('line', (line) => {
        const metadata = JSON.parse(line).object?.metadata;
        if (metadata?.name) this.enqueue(`${metadata.namespace}/${metadata.name}`);
      });
    // The API server ends a watch when the CRD changes, and refuses one while its cache is not ready.
    this.watch.on('end', () =>
      sleep(200)
        .then<unknown>(() => this.stopped || this.start())
        .catch((error) => this.failures.push(error)),
    );
    return this;
  }

  async stop() {
    this.stopped = true;
    this.watch?.destroy();
    await Promise.all(this.busy.values());
    if (this.failures.length) throw this.failures[0];
  }

  /** Replaces how it treats one application. */
  set(name: string, behaviour: Behaviour) {
    this.behaviours.set(name, behaviour);
    this.enqueue(`argocd/${name}`);
  }

  /** Waits until it has nothing left to do for any application. */
  async idle() {
    const { items } = await this.plane.request('GET', urlOf('Application', '', ''));
    for (const { metadata } of items) this.enqueue(`${metadata.namespace}/${metadata.name}`);
    await until('the controller to be idle', () => this.busy.size === 0);
    if (this.failures.length) throw this.failures[0];
  }

  private enqueue(key: string) {
    this.dirty.add(key);
    if (!this.busy.has(key) && !this.stopped) {
      this.busy.set(
        key,
        this.work(key).finally(() => this.busy.delete(key)),
      );
    }
  }

  private async work(key: string) {
    const [namespace, name] = key.split('/');
    while (this.dirty.delete(key) && !this.stopped) {
      try {
        await sleep(this.behaviours.get(name)?.slow ?? 0);
        const app = await this.plane.get(name, 'Application', namespace);
        const behaviour = this.behaviours.get(name) ?? {};
        if (app && !behaviour.stalled && (await this.step(app, behaviour))) this.dirty.add(key);
      } catch (error: any) {
        if (error.status === 409) this.dirty.add(key);
        else if (error.status !== 404) this.failures.push(error);
      }
    }
  }

  /** Makes the next write, and says whether there was one. */
  private async step(app: any, behaviour: Behaviour): Promise<unknown> {
    const { metadata, status = {} } = app;
    const url = `${urlOf('Application', metadata.name, metadata.namespace)}?fieldManager=${MANAGER}`;
    const update = (changes: object) => this.plane.request('PUT', url, { ...app, ...changes });
    const finalizers: string[] = metadata.finalizers ?? [];
    const now = new Date().toISOString().replace(/\.\d+/, '');

    if (metadata.deletionTimestamp) {
      const others = finalizers.filter((name) => !name.includes('.argocd.argoproj.io'));
      if (others.length === finalizers.length) return false;
      await update({ metadata: { ...metadata, finalizers: others } });
      if (finalizers.some((name) => name.startsWith('resources-finalizer'))) this.cascaded.push(metadata.name);
      return true;
    }

    const normalised = normalisation(app.spec);
    if (normalised) return this.plane.request('PATCH', url, { spec: normalised }, 'application/merge-patch+json');

    const spec = omitEmpty(app.spec, this.version);
    const { source, sources, destination, ignoreDifferences } = spec;
    const comparedTo = JSON.parse(
      JSON.stringify({ source: source ?? { repoURL: '' }, sources, destination, ignoreDifferences }),
    );
    const revision = sources ? { revisions: sources.map(() => REVISION) } : { revision: REVISION };
    const synced = { ...revision, ...(sources ? { sources } : { source }) };
    // The CRD requires a revision here, even beside several sources.
    const syncResult = { revision: '', ...synced };
    const compared = isDeepStrictEqual(status.sync?.comparedTo, comparedTo);
    const automated = spec.syncPolicy?.automated && spec.syncPolicy.automated.enabled !== false;
    const isOutOfSync = !behaviour.inSync && (!compared || status.sync.status === 'OutOfSync');
    const last = status.operationState;
    // The same sources are synced again only with selfHeal, even to a new destination, and never after a failure.
    const isAttempted =
      isDeepStrictEqual(last?.syncResult, syncResult) &&
      !(spec.syncPolicy?.automated?.selfHeal && last.phase === 'Succeeded');

    // A sync starts with a rewrite of the whole object, while the status is blank or still describes the spec before.
    if (automated && !app.operation && isOutOfSync && !isAttempted) {
      const operation = {
        initiatedBy: { automated: true },
        retry: spec.syncPolicy.retry ?? { limit: 5 },
        sync: synced,
      };
      return update({ spec, operation, status: { ...BLANK_STATUS, ...status, operationState: undefined } });
    }
    if (behaviour.hooks !== false && !finalizers.includes(HOOK_FINALIZER)) {
      return update({ metadata: { ...metadata, finalizers: [...finalizers, HOOK_FINALIZER] } });
    }
    if (!compared) {
      const sync = { status: behaviour.inSync ? 'Synced' : 'OutOfSync', comparedTo, ...revision };
      const health = {
        status: behaviour.inSync ? (behaviour.health ?? 'Healthy') : (status.health?.status ?? 'Missing'),
      };
      return update({ status: { ...status, sync, health, reconciledAt: now } });
    }
    if (metadata.annotations?.[REFRESH]) {
      return this.plane.request(
        'PATCH',
        url,
        { metadata: { annotations: { [REFRESH]: null } } },
        'application/merge-patch+json',
      );
    }
    if (!app.operation) return false;

    const operationState = (phase: string) => ({ phase, startedAt: now, operation: app.operation, syncResult });
    if (status.operationState?.phase !== 'Running') {
      return update({ status: { ...status, operationState: operationState('Running') } });
    }
    if (behaviour.failSync) {
      return update({ operation: undefined, status: { ...status, operationState: operationState('Failed') } });
    }
    // Synced and Healthy show while hooks still run, and the notifications controller writes as soon as they do.
    if (status.sync.status !== 'Synced') {
      const notified = JSON.stringify({ 'on-deployed': metadata.resourceVersion });
      return update({
        metadata: { ...metadata, annotations: { ...metadata.annotations, [NOTIFIED]: notified } },
        status: {
          ...status,
          sync: { ...status.sync, status: 'Synced' },
          health: { status: behaviour.health ?? 'Healthy' },
        },
      });
    }
    if (behaviour.stuckInSync) return false;
    const history = [...(status.history ?? []), { id: status.history?.length ?? 0, deployedAt: now, ...synced }];
    return update({
      operation: undefined,
      status: { ...status, history, operationState: operationState('Succeeded'), reconciledAt: now },
    });
  }
}
