// From two rendered sides to the report. It runs no tool and reads no file.
import { isDeepStrictEqual } from 'node:util';
import { ConsequenceFinder } from './consequences';
import { differenceOf, withPlainData } from './difference';
import { Marked } from './random';
import { Difference, ObjectChange, Report, ResourceChange, toReport } from './report';
import { describeResource, pairResources } from './resource-changes';
import { either, Pair, RenderedObject, Side } from './sides';
import { Tree } from '../../values/value';
import { isChosen } from '../render/inventory';
import { SecretTracer } from '../render/secret-tracing';
import { Conceal, KnownSecrets, withParsedValues } from '../render/secrets';

/** The objects that differ, or that may differ. `apps` limits them as `--app` does. */
export function diff(before: Side, after: Side, apps: string[] = []): Report {
  const finder = new ConsequenceFinder(before, after);
  const pairs = [...new Set([...before.objects.keys(), ...after.objects.keys()])]
    .map((key): Pair<RenderedObject> => [before.objects.get(key), after.objects.get(key)])
    .filter((pair) => pair.some((object) => object && isChosen(object, apps)));
  const tracer = tracerOf([before, after]);
  const changes = pairs.flatMap((pair) => describeObject(pair, finder, tracer) ?? []);
  const isSet = ({ kind }: ObjectChange): boolean => kind === 'ApplicationSet';
  return toReport([...changes.filter(isSet), ...changes.filter((change) => !isSet(change))]);
}

/** Nothing, if the object is sure to stay as it is. */
function describeObject(
  pair: Pair<RenderedObject>,
  finder: ConsequenceFinder,
  tracer: SecretTracer,
): ObjectChange | undefined {
  const [before, after] = pair;
  const consequences = finder.ofObject(pair);

  const secrets = (): KnownSecrets => tracer.secretsOf(either(pair).key);
  const own = differenceOfManifests(pair, secrets);
  const resources = pairResources([before?.resources, after?.resources]).map(([old, current]): ResourceChange => {
    const change = describeResource([old, current], secrets());
    return current ? change : { ...change, ...finder.ofRemoved(old!, before!) };
  });
  const isChanged =
    !before || !after || own.diff !== '' || resources.length > 0 || Object.values(consequences).some(Boolean);
  const problem = after?.problem ?? before?.problem;
  if (!isChanged && !problem) return undefined;

  const { kind, label, parent } = either(pair);
  return {
    kind,
    name: label,
    parent: parent && `${parent.kind} ${parent.label}`,
    change: !before ? 'added' : !after ? 'removed' : isChanged ? 'changed' : 'unknown',
    ...consequences,
    problem: problem && { ...problem, reason: secrets().inMessage(problem.reason) },
    ...own,
    resources,
  };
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
