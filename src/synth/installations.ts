// Which objects of a stack or a folder belong to the same installation of Argo CD: one namespace of one cluster.
import { TerraformProvider } from 'cdktf';
import { AppIndex } from './app-index';
import { Built } from './build';
import { Catalogs } from './check';
import { PlacedObject } from './managed-object';
import { ScopeSettings } from './scope';
import { KINDS } from '../argocd/kinds';
import { Catalog } from '../checks/catalog';
import { bindLazies, bindTokens } from '../terraform/tokens';
import { identity, Manifest, Value } from '../values/value';

export interface Installation<T> extends Catalogs {
  readonly objects: Map<Manifest, T>;
}

/**
 * A key for the cluster within a stack. The two back ends' providers reach the same one if they have the same alias, or
 * share an `ArgoCd`.
 */
export function clusterOf({ provider: shared }: ScopeSettings, provider: TerraformProvider | undefined): string {
  return (shared && shared.terraformResourceType !== provider?.terraformResourceType ? shared : provider)?.alias ?? '';
}

export function groupByInstallation<T extends PlacedObject>(
  builds: Built<T>[],
  app: AppIndex,
): Map<Built, Installation<T>> {
  const keyFor = ({ scope, resources }: T, namespace: Value): string =>
    `${clusterOf(scope, resources?.settings.provider)} ${identity(namespace)}`;
  const configured = new Set(
    builds
      .filter(({ object }) => KINDS[object.kind].isConfiguration)
      .map(({ object, manifest }) => keyFor(object, manifest.metadata.namespace)),
  );

  const groups = new Map<string, { namespace: Value; members: Built<T>[] }>();
  for (const built of builds) {
    const {
      object,
      object: { kind, scope, construct },
      manifest: { metadata },
    } = built;
    // An application may live outside Argo CD's namespace. Without an `ArgoCd`, projects or credentials beside it show
    // that it does not.
    const isInOwn =
      configured.has(keyFor(object, metadata.namespace)) &&
      (KINDS[kind].isConfiguration || scope.namespace === undefined);
    const namespace = isInOwn
      ? metadata.namespace
      : (object.resources ? bindTokens : bindLazies)(construct, scope.namespace ?? 'argocd');
    const key = keyFor(object, namespace);
    if (!groups.has(key)) groups.set(key, { namespace, members: [] });
    groups.get(key)!.members.push(built);
  }
  return new Map(
    [...groups.values()].flatMap(({ namespace, members }) => {
      const objects = new Map(members.map(({ manifest, object }) => [manifest, object]));
      const own = { catalog: new Catalog([...objects.keys()]), objects };
      const elsewhere = app.projectsAndSecretsElsewhere(members[0].object, namespace);
      const wide = elsewhere.length ? { ...own, wideCatalog: new Catalog([...objects.keys(), ...elsewhere]) } : own;
      return members.map((built) => [built, KINDS[built.object.kind].isConfiguration ? own : wide] as const);
    }),
  );
}
