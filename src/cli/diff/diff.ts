// From two rendered sides to the report. It runs no tool and reads no file.
import { isDeepStrictEqual } from 'node:util';
import { warnings } from './alerts';
import { ConsequenceFinder } from './consequences';
import { differenceOf } from './difference';
import { Filters, IgnoredField, isSelected, withIgnoredFields } from './filters';
import { Marked } from './random';
import { Difference, EditedObject, ObjectChange, Report, ResourceChange, toReport } from './report';
import { describeResource, pairResources } from './resource-changes';
import { either, Pair, RenderedObject, Side } from './sides';
import { comparableManifests } from './spelling';
import { Tree } from '../../values/value';
import { renderedSources } from '../render/application';
import { textAt, treeAt } from '../render/data';
import { identityOf } from '../render/names';
import { SecretTracer } from '../render/secret-tracing';
import { Conceal, KnownSecrets } from '../render/secrets';

/** The objects that differ, or that may differ. Of those that are filtered out, it counts the `!` and `?` lines. */
export function diff(before: Side, after: Side, filters: Filters = {}): Report {
  const finder = new ConsequenceFinder(before, after);
  const pairs = [...new Set([...before.objects.keys(), ...after.objects.keys()])].map((key): Pair<RenderedObject> => [
    before.objects.get(key),
    after.objects.get(key),
  ]);
  const isShown = (pair: Pair<RenderedObject>): boolean => pair.some((object) => object && isSelected(object, filters));
  if (filters.selector && !pairs.some(isShown)) {
    throw new Error('no object on either side has labels that match --selector');
  }
  const tracer = tracerOf([before, after]);
  const [changes, others] = [true, false].map((shown) =>
    pairs
      .filter((pair) => isShown(pair) === shown)
      .flatMap((pair) => describeObject(pair, finder, tracer, filters.ignore) ?? []),
  );
  const isSet = ({ kind }: ObjectChange): boolean => kind === 'ApplicationSet';
  const edits = pairs.filter(isShown).flatMap(([, object]) => editsOf(object));
  const report = {
    ...toReport([...changes.filter(isSet), ...changes.filter((change) => !isSet(change))]),
    ...(edits.length > 0 && { edits }),
  };
  if (others.length === 0) return report;
  const { notRendered, failed } = toReport(others).summary;
  const hidden = {
    deletions: warnings({ objects: others }, String).length,
    notRendered,
    failed,
  };
  return { ...report, summary: { ...report.summary, hidden } };
}

function editsOf(object: RenderedObject | undefined): EditedObject[] {
  if (!object?.edits?.length) return [];
  return [{ kind: object.kind, name: object.label, identity: identityOf(object), fields: object.edits }];
}

/** Nothing, if the object is sure to stay as it is. */
function describeObject(
  pair: Pair<RenderedObject>,
  finder: ConsequenceFinder,
  tracer: SecretTracer,
  ignored: IgnoredField[] = [],
): ObjectChange | undefined {
  const [before, after] = pair;
  const consequences = finder.ofObject(pair);

  const secrets = (): KnownSecrets => tracer.secretsOf(either(pair).key);
  const own = differenceOfManifests(pair, secrets, ignored);
  const resources = pairResources([before?.resources, after?.resources], ignored).map((forms): ResourceChange => {
    const [old, current] = forms;
    const change = describeResource(forms, secrets());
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
    identity: identityOf(either(pair)),
    revisions: own.diff ? revisionsOf(pair, secrets()) : undefined,
    parent: parent && `${parent.kind} ${parent.label}`,
    change: !before ? 'added' : !after ? 'removed' : isChanged ? 'changed' : 'unknown',
    ...consequences,
    problem: problem && { ...problem, reason: secrets().inMessage(problem.reason) },
    ...own,
    resources,
  };
}

function differenceOfManifests(
  pair: Pair<RenderedObject>,
  secrets: () => KnownSecrets,
  ignored: IgnoredField[],
): Difference {
  if (isDeepStrictEqual(pair[0]?.manifest, pair[1]?.manifest)) return { diff: '', hiddenFields: [] };
  const [before, after] = comparableManifests(pair);
  const shown: Pair<Tree> = [before && after ? withIgnoredFields(before, after, ignored) : before, after];
  return differenceOf(shown, shown.map((manifest) => manifest && secrets().inManifest(manifest)) as Pair<Conceal>);
}

/** Those of an application, or of a set's template. */
function revisionsOf(pair: Pair<RenderedObject>, secrets: KnownSecrets): ObjectChange['revisions'] {
  const [before, after] = pair.map((object) => {
    const spec = treeAt(object?.manifest, 'spec', ...(object?.kind === 'ApplicationSet' ? ['template', 'spec'] : []));
    return renderedSources(spec)
      .map((source) => textAt(source, 'targetRevision') || 'HEAD')
      .join(' and ');
  });
  return before && after && before !== after
    ? { before: secrets.inMessage(before), after: secrets.inMessage(after) }
    : undefined;
}

/** What is secret on one side is hidden on both. A change that marks an object as sensitive shows no old value. */
function tracerOf(sides: Side[]): SecretTracer {
  const objects = sides.flatMap((side) => [...side.objects.values()]);
  // The data of these Secrets is decoded already.
  const asRendered = ({ plain }: Marked): Tree =>
    plain.kind === 'Secret' ? { ...plain, data: {}, stringData: plain.data } : plain;
  return new SecretTracer(objects.map((object) => ({ ...object, resources: object.resources?.map(asRendered) })));
}
