// Which objects of a stack belong to the same installation of Argo CD: one namespace of one cluster.
import { TerraformProvider } from 'cdktf';
import { Built } from './build';
import { ManagedObject } from './managed-object';
import { ScopeSettings } from './scope';
import { Catalog } from '../checks/catalog';
import { KINDS } from '../manifest/kinds';
import { identity, Manifest, Value } from '../manifest/value';
import { bindTokens } from '../terraform/tokens';

export interface Installation {
  readonly catalog: Catalog;
  readonly objects: Map<Manifest, ManagedObject>;
}

/** A key for the cluster. The two back ends' providers reach the same one if they have the same alias, or share an `ArgoCd`. */
export function clusterOf({ provider: shared }: ScopeSettings, provider: TerraformProvider | undefined): string {
  return (shared && shared.terraformResourceType !== provider?.terraformResourceType ? shared : provider)?.alias ?? '';
}

export function groupByInstallation(builds: Built<ManagedObject>[]): Map<Built, Installation> {
  const keyFor = ({ scope, resources }: ManagedObject, namespace: Value): string => `${clusterOf(scope, resources.settings.provider)} ${identity(namespace)}`;
  const ownKey = ({ object, manifest }: Built<ManagedObject>): string => keyFor(object, manifest.metadata.namespace);
  const configured = new Set(builds.filter(({ object }) => KINDS[object.kind].isConfiguration).map(ownKey));

  const groups = new Map<string, Built<ManagedObject>[]>();
  for (const built of builds) {
    const { kind, scope, construct } = built.object;
    // An application may live outside Argo CD's namespace. Without an `ArgoCd`, projects or credentials beside it show that it does not.
    const isInOwn = configured.has(ownKey(built)) && (KINDS[kind].isConfiguration || scope.namespace === undefined);
    const key = isInOwn ? ownKey(built) : keyFor(built.object, bindTokens(construct, scope.namespace ?? 'argocd'));
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(built);
  }
  return new Map([...groups.values()].flatMap((group) => {
    const objects = new Map(group.map(({ manifest, object }) => [manifest, object]));
    const installation = { catalog: new Catalog([...objects.keys()]), objects };
    return group.map((built) => [built, installation] as const);
  }));
}
