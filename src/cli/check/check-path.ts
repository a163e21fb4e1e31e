// All that `check` finds in one PATH.
import pMap from 'p-map';
import { Checker, CheckerOptions, fromRecord } from './checker';
import { RenderedApplication } from './judge';
import { inputsOf, parseLocation } from './places';
import { CheckReport, named, ReportedFinding, toCheckReport, Unchecked } from './report';
import { undeclaredApplications } from './undeclared';
import { fieldOf, messageOf } from '../../findings/message';
import { Unread } from '../input/declared';
import { isForAnotherTool } from '../input/load';
import { Progress } from '../io/terminal';
import { Problem, problemOf } from '../render/errors';
import { Entry, Inventory, isChosen } from '../render/inventory';
import { renderEntries, Rendering } from '../render/render-all';

export interface PathOptions extends Pick<CheckerOptions, 'skip' | 'assumptions' | 'liveOf'> {
  readonly apps: string[];
  readonly jobs: number;
  readonly render: boolean;
  /** What could not be read from a cluster. */
  readonly notChecked: string[];
}

export async function checkPath(
  inventory: Inventory,
  { apps, jobs, render, notChecked, ...options }: PathOptions,
): Promise<{ report: CheckReport; notes: string[] }> {
  const { otherChecks = [], unread = [] } = inventory.input;
  const renderings = render ? await renderEntries(inventory, { apps, jobs }) : new Map<Entry, Rendering>();
  const missing = apps.find((name) => !inventory.has(name));
  if (missing) throw new Error(`there is no application ${JSON.stringify(missing)}`);
  const applications = [...renderings].flatMap(([entry, { prepared, resources }]): RenderedApplication[] =>
    prepared && resources ? [{ entry, prepared, resources, context: inventory.contextOf(entry) }] : [],
  );
  const entries = [...inventory.entries.values()];
  const { undeclared, failures } = await undeclaredApplications(render ? entries : [], options.liveOf);
  const checker = new Checker({ ...options, entries, applications, undeclared, otherChecks });

  const chosen = checker.entries.filter((entry) => isChosen(entry, apps));
  const byRules = new Map(chosen.map((entry) => [entry, checker.ofRules(entry)]));
  const problems = new Map(chosen.map((entry) => [entry, entry.problem ?? renderings.get(entry)?.problem]));
  const judged = applications.filter(({ entry }) => isChosen(entry, apps));
  const progress = new Progress();
  const judge = (application: RenderedApplication): Promise<ReportedFinding[]> =>
    checker
      .ofJudges(application)
      .catch((error) => {
        problems.set(application.entry, problemOf(error));
        return [];
      })
      .finally(() => progress.step(application.entry.label, judged.length));
  const byJudges = await pMap(judged, judge, { concurrency: jobs });
  progress.end();

  const unchecked = [...problems].flatMap(([entry, problem]) =>
    problem ? [uncheckedOf(entry, problem, byRules.get(entry)!, checker)] : [],
  );
  const others = otherChecks
    .filter(({ name }) => apps.length === 0 || apps.includes(name))
    .flatMap(({ kind, name, namespace, stack, findings = [] }) =>
      findings
        .filter(({ ruleId }) => !options.skip?.includes(ruleId))
        .map((finding) => fromRecord(finding, { kind, name, namespace, stack, label: name })),
    );
  const findings = [
    ...unread.flatMap((part) => findingsInFile(part, options.skip)),
    ...[...byRules.values()].flat(),
    ...others,
    ...byJudges.flat(),
  ];
  const built = new Set(applications.flatMap(({ prepared }) => inputsOf(prepared)).map(({ path }) => path));
  const parts = unread
    .filter((part) => !part.findings && !(part.chart && built.has(part.chart)))
    .map(({ kind, origin: name, problem }) => ({ kind, name, label: name, ...problem }));
  const counts = { objects: chosen.length, rendered: judged.length };
  return {
    report: toCheckReport(counts, findings, [...parts, ...unchecked], [...notChecked, ...failures]),
    notes: [...checker.notes],
  };
}

/** An object with an error is expected not to render, so that is no further trouble. */
function uncheckedOf(entry: Entry, problem: Problem, findings: ReportedFinding[], checker: Checker): Unchecked {
  const hasError = findings.some(({ level }) => level === 'error');
  const isUnread = Boolean(entry.document && entry.problem);
  return {
    ...named(entry),
    status: hasError || isUnread ? 'not-rendered' : problem.status,
    reason: hasError && isUnread ? 'it has an error' : checker.conceal(entry, problem.reason),
    ...checker.placeOf(entry),
  };
}

/** A template or a patch may be meant as one, so it gets only a warning. */
function findingsInFile({ kind, origin: name, findings = [] }: Unread, skip: string[] = []): ReportedFinding[] {
  return findings
    .filter(({ rule }) => !skip.includes(rule.id))
    .map((finding) => ({
      ruleId: finding.rule.id,
      level: isForAnotherTool(finding.rule) ? 'warning' : 'error',
      kind,
      name,
      label: name,
      field: fieldOf(finding),
      message: messageOf(finding),
      ...parseLocation(finding.location),
    }));
}
