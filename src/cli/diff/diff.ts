// From two rendered sides to the report. It runs no tool and reads no file.
import { isDeepStrictEqual } from 'node:util';
import { differenceOf, withPlainData } from './difference';
import { cascades, Fates } from './fates';
import { Marked } from './random';
import { Difference, ObjectChange, Report, ResourceChange, toReport } from './report';
import { describeResource, pairResources } from './resource-changes';
import { either, Pair, RenderedObject, Side } from './sides';
import { LOCAL_CLUSTER } from '../../argocd/application';
import { isUnknown } from '../../values/unknown';
import { Tree } from '../../values/value';
import { applicationSpecOf } from '../input/spec';
import { isChosen } from '../render/inventory';
import { SecretTracer } from '../render/secret-tracing';
import { Conceal, KnownSecrets, withParsedValues } from '../render/secrets';

/** The objects that differ, or that may differ. `apps` limits them as `--app` does. */
export function diff(before: Side, after: Side, apps: string[] = []): Report {
  const fates = new Fates(before, after);
  const pairs = [...new Set([...before.objects.keys(), ...after.objects.keys()])]
    .map((key): Pair<RenderedObject> => [before.objects.get(key), after.objects.get(key)])
    .filter((pair) => pair.some((object) => object && isChosen(object, apps)));
  const tracer = tracerOf([before, after]);
  const changes = pairs.flatMap((pair) => describeObject(pair, fates, tracer) ?? []);
  const isSet = ({ kind }: ObjectChange): boolean => kind === 'ApplicationSet';
  return toReport([...changes.filter(isSet), ...changes.filter((change) => !isSet(change))]);
}

/** Nothing, if the object is sure to stay as it is. */
function describeObject(pair: Pair<RenderedObject>, fates: Fates, tracer: SecretTracer): ObjectChange | undefined {
  const [before, after] = pair;
  const action = before && fates.actionOn(before);
  const replaced = Boolean(after) && action === 'destroy';
  const forgotten = action === 'forget' && !isOnOtherBackend(pair) ? before!.resource!.address : undefined;
  const [from, to] = pair.map((object) => object && clusterOf(object.manifest));
  const moved = Boolean(from && to && from !== to);

  const secrets = (): KnownSecrets => tracer.secretsOf(either(pair).key);
  const own = differenceOfManifests(pair, secrets);
  const resources = pairResources([before?.resources, after?.resources]).map(([old, current]): ResourceChange => {
    const change = describeResource([old, current], secrets());
    return current ? change : { ...change, fate: moved ? 'kept' : fates.ofResource(old!, before!) };
  });
  const isChanged = !before || !after || own.diff !== '' || resources.length > 0 || replaced || Boolean(forgotten);
  const problem = after?.problem ?? before?.problem;
  if (!isChanged && !problem) return undefined;

  const { kind, label, parent } = either(pair);
  const [oldAddress, newAddress] = pair.map((object) => object?.resource?.address);
  const hasNewAddress = replaced && oldAddress && newAddress && oldAddress !== newAddress;
  return {
    kind,
    name: label,
    parent: parent && `${parent.kind} ${parent.label}`,
    change: !before ? 'added' : !after ? 'removed' : isChanged ? 'changed' : 'unknown',
    fate: after ? undefined : fates.ofObject(before!),
    forgotten,
    replaced: replaced || undefined,
    addresses: hasNewAddress ? { before: oldAddress, after: newAddress } : undefined,
    moved: moved || undefined,
    cascades: before?.kind === 'Application' && (replaced || !after) ? cascades(before.manifest) : undefined,
    problem: problem && { ...problem, reason: secrets().inMessage(problem.reason) },
    ...own,
    resources,
  };
}

/** Whether the stack that forgets the object also takes it over, with a resource of another type. */
function isOnOtherBackend(pair: Pair<RenderedObject>): boolean {
  const [before, after] = pair.map((object) => object?.resource);
  if (!before || before.stack !== after?.stack) return false;
  return before.address.split('.').at(-2) !== after.address.split('.').at(-2);
}

function differenceOfManifests(pair: Pair<RenderedObject>, secrets: () => KnownSecrets): Difference {
  if (isDeepStrictEqual(pair[0]?.manifest, pair[1]?.manifest)) return { diff: '', hiddenFields: [] };
  const shown = pair.map((object) => object && withPlainData(withParsedValues(object.manifest))) as Pair<Tree>;
  return differenceOf(shown, shown.map((manifest) => manifest && secrets().inManifest(manifest)) as Pair<Conceal>);
}

/** What is secret on one side is hidden on both. A change that marks an object as sensitive shows no old value. */
function tracerOf(sides: Side[]): SecretTracer {
  const objects = sides.flatMap((side) => [...side.objects.values()]);
  // The data of these Secrets is decoded already.
  const asRendered = ({ plain }: Marked): Tree =>
    plain.kind === 'Secret' ? { ...plain, data: {}, stringData: plain.data } : plain;
  return new SecretTracer(objects.map((object) => ({ ...object, resources: object.resources?.map(asRendered) })));
}

/** The cluster that an application deploys to. Nothing, if that is not known until apply. */
function clusterOf(manifest: Tree): string | undefined {
  const { server, name } = applicationSpecOf(manifest).destination ?? {};
  const cluster = server === LOCAL_CLUSTER.server ? LOCAL_CLUSTER.name : server || name;
  return isUnknown(cluster) ? undefined : cluster;
}
