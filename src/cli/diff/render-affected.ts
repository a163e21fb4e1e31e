// A deletion can reach applications that the change does not touch. This renders them, so that what goes can be named.
import pMap from 'p-map';
import { Fates, resourcesOf } from './fates';
import { RenderedObject, Side } from './sides';
import { isBuiltInGroup } from '../../argocd/built-in-kinds';
import { cascades } from '../../argocd/deletion';
import { Tree } from '../../values/value';
import { prepareApplication } from '../render/application';
import { textAt } from '../render/data';
import { Inventory } from '../render/inventory';
import { clusterScopedKinds, idOf, keyOf, withScope } from '../render/resources';

/** The sides with all that the model of deletions needs. */
export async function renderAffected(sides: Side[], inventories: Inventory[], jobs: number): Promise<Side[]> {
  const [before, after] = sides.map((side) => ({ ...side, objects: new Map(side.objects) }));
  for (const set of setsInDoubt(before, after)) {
    const generated = (await inventories[1].expand(set)).map((one) => textAt(one, 'metadata', 'name'));
    after.objects.set(set.key, { ...set, generated });
  }
  // What cannot be rendered is not named. The "!" line of the application or the Namespace that goes still covers it.
  const render = (object: RenderedObject): Promise<Tree[]> =>
    prepareApplication(object.manifest, inventories[0].contextOf(object))
      .then((application) => application.render())
      .catch(() => []);

  for (let affected = affectedIn(before, after); affected.length > 0; affected = affectedIn(before, after)) {
    (await pMap(affected, render, { concurrency: jobs })).forEach((unchanged, index) => {
      before.objects.set(affected[index].key, { ...affected[index], unchanged });
    });
  }
  return withScopes([before, after]);
}

/** The sets that may still give an application, although the inventory lists it below something else now. */
function setsInDoubt(before: Side, after: Side): Set<RenderedObject> {
  return new Set(
    [...before.objects.values()].flatMap(({ key, parent }) => {
      const current = after.objects.get(key);
      if (parent?.kind !== 'ApplicationSet' || !current || current.parent?.key === parent.key) return [];
      return after.objects.get(parent.key) ?? [];
    }),
  );
}

function affectedIn(before: Side, after: Side): RenderedObject[] {
  const fates = new Fates(before, after);
  const applications = [...before.objects.values()].filter(({ kind }) => kind === 'Application');
  // Any application of the cluster may deploy into a Namespace, or have the CRD that says whether a kind has one.
  const causes = [
    ...fates.deletedNamespaces.map(({ owner }) => owner),
    ...applications.filter((application) => movesCustomResource(application, fates.successorOf(application))),
  ];
  return applications
    .filter(({ resources, unchanged, problem }) => !resources && !unchanged && !problem)
    .filter(
      (application) =>
        (fates.ofObject(application) === 'deleted' && cascades(application.manifest) !== false) ||
        causes.some((cause) => fates.shareCluster(cause, application)),
    );
}

function movesCustomResource(old: RenderedObject, current: RenderedObject | undefined): boolean {
  if (!old.resources || !current?.resources) return false;
  const nameOf = (resource: Tree): string => JSON.stringify({ ...idOf(resource), namespace: '' });
  const [keys, names] = [keyOf, nameOf].map((toText) => new Set(resourcesOf(current).map(toText)));
  return resourcesOf(old).some(
    (resource) => !isBuiltInGroup(idOf(resource).group) && !keys.has(keyOf(resource)) && names.has(nameOf(resource)),
  );
}

/** Takes the namespace from each resource whose CRD, in any application, says that it has none. */
function withScopes(sides: Side[]): Side[] {
  const kinds = clusterScopedKinds(sides.flatMap(({ objects }) => [...objects.values()].flatMap(resourcesOf)));
  if (kinds.size === 0) return sides;
  const scoped = (object: RenderedObject): RenderedObject => ({
    ...object,
    resources: object.resources?.map((one) => ({
      ...one,
      plain: withScope(one.plain, kinds),
      marked: withScope(one.marked, kinds),
    })),
    unchanged: object.unchanged?.map((resource) => withScope(resource, kinds)),
  });
  return sides.map((side) => ({
    ...side,
    objects: new Map([...side.objects].map(([key, object]) => [key, scoped(object)])),
  }));
}
