// The findings that a change brings in: those of its new side that the old side lacks.
import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import { Checker, CheckerOptions } from './checker';
import { RenderedApplication } from './judge';
import { mayRefuseMore, neighboursOf } from './reach';
import { byPlace, ReportedFinding } from './report';
import { RenderedObject, Side } from '../diff/sides';
import { asWritten } from '../input/declared';
import { prepareApplication } from '../render/application';
import { textAt, treeAt } from '../render/data';
import { Entry, Inventory } from '../render/inventory';

export interface ChangeOptions extends Pick<CheckerOptions, 'liveOf' | 'skip'> {
  readonly jobs: number;
  /** Whether the filters let an object through. */
  isShown(entry: Entry): boolean;
}

export async function checkChange(
  [before, after]: Side[],
  inventories: Inventory[],
  { jobs, isShown, ...options }: ChangeOptions,
): Promise<{ findings: ReportedFinding[]; notes: string[] }> {
  const [old, current] = [before, after].map((side, index) => applicationsOf(side, inventories[index]));
  const touched = [...after.objects.values()].filter(isShown).filter(touchedIn(before, after));
  const renderUnchanged = (entry: RenderedObject): Promise<void> =>
    render(entry, inventories[1]).then((application) => {
      if (!application) return;
      current.set(entry.key, application);
      if (before.objects.has(entry.key)) old.set(entry.key, { ...application, entry: before.objects.get(entry.key)! });
    });
  const isMissing = ({ key, kind, problem, untouched }: RenderedObject): boolean =>
    kind === 'Application' && !problem && !untouched && !current.has(key);
  await pMap(touched.filter(isMissing), renderUnchanged, { concurrency: jobs });

  const judged = touched.flatMap(({ key }): RenderedApplication[] => {
    const [was, is] = [old.get(key), current.get(key)];
    return is ? [{ ...is, resourcesBefore: was?.resources, preparedBefore: was?.prepared }] : [];
  });
  for (const application of judged) current.set(application.entry.key, application);
  const neighbours = neighboursOf(judged, [...after.objects.values()], isMissing);
  await pMap(neighbours, renderUnchanged, { concurrency: jobs });

  const checkerOf = ({ objects }: Side, rendered: Map<string, RenderedApplication>, { input }: Inventory): Checker =>
    new Checker({
      ...options,
      entries: [...objects.values()],
      applications: [...rendered.values()],
      otherChecks: input.otherChecks,
    });
  const [oldChecker, checker] = [checkerOf(before, old, inventories[0]), checkerOf(after, current, inventories[1])];
  const judge = async (application: RenderedApplication): Promise<ReportedFinding[]> => {
    const { entry } = application;
    const found = await checker.ofJudges(application).catch((error): ReportedFinding[] => {
      checker.notes.add(`Application ${entry.label} is not checked: ${checker.conceal(entry, error.message)}`);
      return [];
    });
    const was = found.length > 0 && old.get(entry.key);
    return was ? without(found, await oldChecker.ofJudges(was).catch(() => [])) : found;
  };
  const byJudges = await pMap(judged, judge, { concurrency: jobs });
  const findings = [...newByRules(oldChecker, checker, isShown), ...byJudges.flat()];
  return { findings: byPlace(findings), notes: [...checker.notes] };
}

function applicationsOf({ objects }: Side, inventory: Inventory): Map<string, RenderedApplication> {
  return new Map(
    [...objects.values()].flatMap((entry) => {
      const { key, rendering } = entry;
      return rendering ? [[key, { entry, context: inventory.contextOf(entry), ...rendering }] as const] : [];
    }),
  );
}

/** Nothing, if that fails. The change has not touched its sources. */
async function render(entry: Entry, inventory: Inventory): Promise<RenderedApplication | undefined> {
  try {
    const context = inventory.contextOf(entry);
    const prepared = await prepareApplication(entry.manifest, context);
    return { entry, context, prepared, resources: await prepared.render() };
  } catch {
    return undefined;
  }
}

/** Whether the change may give an application's resources a new finding. */
function touchedIn(before: Side, after: Side): (object: RenderedObject) => boolean {
  const narrowed = new Set(
    [...after.objects.values()]
      .filter(
        ({ kind, key, manifest }) =>
          kind === 'AppProject' && mayRefuseMore(before.objects.get(key)?.manifest, manifest),
      )
      .map(({ name }) => name),
  );
  return ({ key, kind, manifest, rendering, hasSameInputs }) => {
    const destinations = [before.objects.get(key)?.manifest, manifest].map((one) => treeAt(one, 'spec', 'destination'));
    return (
      kind === 'Application' &&
      ((rendering && !hasSameInputs) ||
        !isDeepStrictEqual(destinations[0], destinations[1]) ||
        narrowed.has(textAt(manifest, 'spec', 'project') || 'default'))
    );
  };
}

function newByRules(old: Checker, current: Checker, isShown: (entry: Entry) => boolean): ReportedFinding[] {
  const oldEntries = new Map(old.entries.map((entry) => [entry.key, entry]));
  const isChanged = (entry: Entry): boolean => {
    const was = oldEntries.get(entry.key);
    if (!was || !isDeepStrictEqual(was.manifest, entry.manifest)) return true;
    // A file may have a misspelled field that its `manifest` lacks. An object from a cluster has none.
    return Boolean(was.document ?? was.renderedMetadata) && !isDeepStrictEqual(asWritten(was), asWritten(entry));
  };
  // An application is checked against its project, its credentials and its cluster.
  const affectsAll = current.entries.some(
    ({ key, kind, manifest }) => kind !== 'Application' && !isDeepStrictEqual(oldEntries.get(key)?.manifest, manifest),
  );
  return current.entries
    .filter((entry) => isShown(entry) && (affectsAll || isChanged(entry)))
    .flatMap((entry) => {
      const was = oldEntries.get(entry.key);
      // Synth has more rules than the program, so its record compares only with another one.
      const areRecorded = (!was || old.policy.recordOf(was)) && current.policy.recordOf(entry);
      const found = areRecorded ? current.ofRules(entry) : current.ofRulesAnew(entry);
      if (!was || found.length === 0) return found;
      return without(found, areRecorded ? old.ofRules(was) : old.ofRulesAnew(was));
    });
}

/** A finding is not new if it has only moved, to another line or another spelling of its field, or has another fix. */
function without(findings: ReportedFinding[], known: ReportedFinding[]): ReportedFinding[] {
  const keyOf = ({ ruleId, message }: ReportedFinding): string =>
    `${ruleId} ${message}`
      .replace(/\[\d+\]|\bline \d+|(?<=\.ya?ml):\d+|;[^;]*$/g, '')
      .replaceAll('spec.sources', 'spec.source')
      .replaceAll('helm.valuesObject', 'helm.values');
  const keys = new Set(known.map(keyOf));
  return findings.filter((finding) => !keys.has(keyOf(finding)));
}
