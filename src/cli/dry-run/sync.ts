// What a sync of Argo CD sends to the API server for one resource, and by which of kubectl's commands.
import { isDeepStrictEqual } from 'node:util';
import { isDefinition, isHook, syncOptionsIn } from '../../argocd/deletion';
import { compileGlob } from '../../argocd/glob';
import { INSTALLATION_ID, TRACKING_ID } from '../../argocd/server-fields';
import { ResourceIgnoreDifferences } from '../../argocd/types.generated';
import { parsePointer, withValue } from '../../values/pointer';
import { isTree, Tree, Value, valueAt } from '../../values/value';
import { applicationSpecOf } from '../input/spec';
import { LiveArgoCd } from '../live/argo-cd';
import { listAt, textAt, treeAt } from '../render/data';
import { Entry } from '../render/inventory';
import { idOf } from '../render/resources';

/** `create` also stands for a resource that is deleted first, so it is no refusal that the resource exists. */
export type Method = 'apply' | 'server-side' | 'replace' | 'create';

export interface Write {
  /** As Argo CD sends it. */
  readonly resource: Tree;
  /** What the cluster has under that name. */
  readonly live?: Tree;
  readonly method: Method;
  /** What Argo CD does instead if the first method finds the resource invalid. */
  readonly fallback?: Method;
}

const MAX_LABEL_LENGTH = 63;

/** The sync of one application. */
export class Sync {
  private readonly options: string[];
  private readonly ignored: ResourceIgnoreDifferences[];

  constructor(
    private readonly application: Entry,
    private readonly argoCd: LiveArgoCd,
  ) {
    const { syncPolicy, ignoreDifferences } = applicationSpecOf(application.manifest);
    this.options = syncPolicy?.syncOptions ?? [];
    this.ignored = ignoreDifferences ?? [];
  }

  public writeOf(rendered: Tree, live: Tree | undefined): Write {
    const resource = this.withTracking(live ? this.withIgnoredFields(rendered, live) : rendered);
    return { resource, live, ...this.methodsOf(rendered, live) };
  }

  /** Whether the application or the resource has a sync option. */
  public has(option: string, resource: Tree): boolean {
    return this.options.includes(option) || syncOptionsIn(resource).includes(option);
  }

  /** Why Argo CD may send something else for a resource that exists, or nothing. */
  public doubtAbout({ resource, live }: Write): string | undefined {
    if (!live) return undefined;
    if (this.options.includes('ApplyOutOfSyncOnly=true') && !isHook(resource) && hasAllOf(live, resource)) {
      return 'ApplyOutOfSyncOnly may keep Argo CD from applying it';
    }
    const { group, kind } = idOf(resource);
    const keys = ['all', group ? `${group}_${kind}` : kind].map(
      (name) => `resource.customizations.ignoreDifferences.${name}`,
    );
    const keepsUnknownFields =
      keys.some((key) => this.argoCd.settings?.[key]) ||
      this.respectedRules(resource).some(
        (rule) => rule.jqPathExpressions?.length || rule.managedFieldsManagers?.length,
      );
    return this.respectsIgnored() && keepsUnknownFields
      ? 'RespectIgnoreDifferences may keep the field as it is'
      : undefined;
  }

  private methodsOf(resource: Tree, live: Tree | undefined): Pick<Write, 'method' | 'fallback'> {
    // These two also count on the live resource. Argo CD does not read Force from the application.
    const annotated = [resource, live ?? {}].flatMap(syncOptionsIn);
    const replaces = this.options.includes('Replace=true') || annotated.includes('Replace=true');
    const forces = annotated.includes('Force=true');
    if (isHook(resource) && (live || !textAt(resource, 'metadata', 'name'))) return { method: 'create' };
    if (replaces) {
      const isRecreated = forces && !isDefinition(resource) && resource.kind !== 'Namespace';
      return { method: live && !isRecreated ? 'replace' : 'create' };
    }
    if (this.has('ServerSideApply=true', resource) && !syncOptionsIn(resource).includes('ServerSideApply=false')) {
      // Argo CD first takes over kubectl's fields, and so removes those that a client-side apply would remove.
      const migrates =
        !this.options.includes('ClientSideApplyMigration=false') &&
        listAt(live, 'metadata', 'managedFields').some((one) => textAt(one, 'manager') === 'kubectl-client-side-apply');
      return { method: 'server-side', fallback: migrates ? 'apply' : undefined };
    }
    // Argo CD runs "kubectl auth reconcile" first, which makes a binding anew if its role has changed.
    const isBinding = resource.apiVersion === 'rbac.authorization.k8s.io/v1' && 'roleRef' in resource;
    return { method: 'apply', fallback: live && (forces || isBinding) ? 'create' : undefined };
  }

  /** With Argo CD's mark, a resource that is in sync needs no patch, and a policy that asks for the mark is met. */
  private withTracking(resource: Tree): Tree {
    if (isDefinition(resource)) return resource;
    const { application, argoCd } = this;
    const setting = (key: string): string => textAt(argoCd.settings, key);
    const method = setting('application.resourceTrackingMethod');
    const instance =
      application.namespace === argoCd.namespace ? application.name : `${application.namespace}_${application.name}`;
    const { group, kind, namespace, name } = idOf(resource);
    const place = namespace || textAt(application.manifest, 'spec', 'destination', 'namespace');
    const label = setting('application.instanceLabelKey') || 'app.kubernetes.io/instance';
    const installation = setting('installationID');
    const annotations = {
      ...treeAt(resource, 'metadata', 'annotations'),
      ...(method !== 'label' && { [TRACKING_ID]: `${instance}:${group}/${kind}:${place}/${name}` }),
      ...(method !== 'label' && installation && { [INSTALLATION_ID]: installation }),
    };
    const labels = {
      ...treeAt(resource, 'metadata', 'labels'),
      [label]: method === 'label' ? instance : instance.slice(0, MAX_LABEL_LENGTH).replace(/[^a-z\d]+$/, ''),
    };
    const metadata = { ...treeAt(resource, 'metadata'), annotations, ...(method.endsWith('label') && { labels }) };
    return { ...resource, metadata };
  }

  /** An ignored field keeps its live value. */
  private withIgnoredFields(resource: Tree, live: Tree): Tree {
    return this.respectedRules(resource)
      .flatMap(({ jsonPointers }) => jsonPointers ?? [])
      .map((pointer) => parsePointer(pointer) ?? [])
      .reduce((result, path) => {
        const parent = valueAt(result, path.slice(0, -1));
        const fits = path.length > 0 && (isTree(parent) || valueAt(result, path) !== undefined);
        return fits ? withValue(result, path, valueAt(live, path)) : result;
      }, resource);
  }

  private respectedRules(resource: Tree): ResourceIgnoreDifferences[] {
    const id = idOf(resource);
    return this.ignored.filter(
      ({ group, kind, namespace, name }) =>
        this.respectsIgnored() &&
        compileGlob(group ?? '')?.(id.group) &&
        compileGlob(kind ?? '')?.(id.kind) &&
        (!namespace || namespace === id.namespace) &&
        (!name || name === id.name),
    );
  }

  private respectsIgnored(): boolean {
    return this.options.includes('RespectIgnoreDifferences=true');
  }
}

/** Whether the live value has every field of the wanted one. */
function hasAllOf(live: Value | undefined, wanted: Value): boolean {
  if (isTree(wanted)) return Object.entries(wanted).every(([key, child]) => hasAllOf(treeAt(live)[key], child));
  if (!Array.isArray(wanted)) return wanted === null || isDeepStrictEqual(live, wanted);
  return listAt(live).length === wanted.length && wanted.every((item, index) => hasAllOf(listAt(live)[index], item));
}
