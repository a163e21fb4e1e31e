// Plays Argo CD's ApplicationSet controller for plain list generators, and Kubernetes' garbage collector for what it
// made.
import { urlOf } from './control-plane';
import { PollingController } from './polling-controller';

const MANAGER = 'argocd-applicationset-controller';
const RESOURCES_FINALIZER = 'resources-finalizer.argocd.argoproj.io';

/** `{{key}}` and `{{ .key }}` in every string. An unknown key stays as it is. */
function fill(template: object, row: Record<string, unknown>) {
  const replace = (text: string) =>
    text.replace(/\{\{\s*\.?([\w-]+)\s*\}\}/g, (whole, key) => String(row[key] ?? whole));
  return JSON.parse(JSON.stringify(template), (_, value) => (typeof value === 'string' ? replace(value) : value));
}

function applicationsOf({ metadata: { name, namespace, uid }, spec }: any) {
  return spec.generators
    .flatMap((generator: any) => generator.list?.elements ?? [])
    .map((row: any) => {
      const { metadata, spec: applicationSpec } = fill(spec.template, row);
      const finalizers =
        metadata.finalizers ?? (spec.syncPolicy?.preserveResourcesOnDeletion ? undefined : [RESOURCES_FINALIZER]);
      const owner = {
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'ApplicationSet',
        name,
        uid,
        controller: true,
        blockOwnerDeletion: true,
      };
      return {
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'Application',
        metadata: { ...metadata, namespace, finalizers, ownerReferences: [owner] },
        spec: applicationSpec,
      };
    });
}

/** Generators as Go writes them back: a struct that is no pointer is there even when it is empty. */
function marshalled(generators: any[], outermost = true): any[] {
  const template = { metadata: {}, spec: { destination: {}, project: '' } };
  const blanks: Record<string, object> = {
    clusters: { selector: {} },
    clusterDecisionResource: { labelSelector: {} },
    plugin: { input: {} },
  };
  return generators.map((entry) =>
    Object.fromEntries(
      Object.entries<any>(entry).map(([kind, fields]) => {
        if (kind === 'selector' || (fields.generators && !outermost)) return [kind, fields];
        return [
          kind,
          {
            template,
            ...blanks[kind],
            ...fields,
            ...(fields.generators && { generators: marshalled(fields.generators, false) }),
          },
        ];
      }),
    ),
  );
}

/**
 * A pass creates the applications that the sets lack, and deletes those that no set has. Needs the CRDs of Application
 * and ApplicationSet.
 */
export class SetController extends PollingController {
  /** Writes a set back from Go's structs, as Argo CD does after a webhook. */
  async rewrite(name: string) {
    const set = await this.plane.get(name, 'ApplicationSet');
    const spec = { ...set.spec, generators: marshalled(set.spec.generators) };
    await this.plane.request('PUT', `${urlOf('ApplicationSet', name)}?fieldManager=${MANAGER}`, { ...set, spec });
  }

  protected async pass() {
    const [live, sets] = [await this.list('Application'), await this.list('ApplicationSet')];
    const url = ({ metadata }: any) => urlOf('Application', metadata.name, metadata.namespace);
    const wanted = new Map<string, object>(sets.flatMap(applicationsOf).map((app) => [url(app), app]));

    for (const [at, app] of wanted) {
      if (!live.some((other) => url(other) === at)) await this.plane.create(app, MANAGER);
    }
    for (const app of live) {
      const isGenerated = app.metadata.ownerReferences?.some(({ kind }: any) => kind === 'ApplicationSet');
      if (isGenerated && !wanted.has(url(app)) && !app.metadata.deletionTimestamp) {
        await this.plane.request('DELETE', url(app));
      }
    }
  }
}
