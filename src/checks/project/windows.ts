// A project's sync windows.
import { unmatchableNameGlob, malformedGlob, Mistake } from './dead-patterns';
import { duplicatesIn } from './duplicates';
import { notEditable } from './not-editable';
import { parseSchedule } from '../../argocd/cron';
import { Finding, Rule } from '../../findings/finding';
import { parseDuration } from '../../values/duration';
import { isTree, itemsOf, Tree, Value, valueAt } from '../../values/value';
import { Subject } from '../rule';
import { hasVersion } from '../versions';

export const WINDOW_RULES = {
  invalid: {
    id: 'invalid-sync-window',
    level: 'error',
    summary:
      'Argo CD cannot read the schedule or the duration of a sync window, so the applications that it covers never sync.',
  },
  doubtful: {
    id: 'doubtful-sync-window',
    level: 'warning',
    summary:
      'A sync window has an unknown kind or too long a description, can cover no application, or never opens or closes.',
  },
  zone: { id: 'unknown-time-zone', level: 'warning', summary: "A sync window's time zone is unknown." },
} satisfies Record<string, Rule>;

const SELECTORS = ['applications', 'namespaces', 'clusters'];

/** The fields by which Argo CD tells windows apart. */
const IDENTITY = ['kind', 'schedule', 'duration', ...SELECTORS, 'timeZone', 'andOperator'];

const ZONE_FIX = 'give a name from the tz database in its own case, such as "Europe/Berlin"';

/** Node's names of zones that the tz database, which Go reads, does not have. */
const ONLY_IN_NODE = /^([-+].*|(?!CET|EET|EST|GMT|HST|MET|MST|PRC|ROC|ROK|UCT|WET)[A-Z]{3})$/;

export function checkWindows(subject: Subject): Finding[] {
  const path = ['spec', 'syncWindows'];
  const windows = valueAt(subject.manifest, path);
  const findings = itemsOf(windows).flatMap((window, index) =>
    (isTree(window) ? checkWindow(window) : []).map((finding) => ({
      ...finding,
      path: [...path, index, ...finding.path],
    })),
  );
  return [...(hasVersion(subject, '3.2') ? duplicatesIn(windows, path, identityOf) : []), ...findings];
}

function identityOf(window: Value): Value | undefined {
  return isTree(window)
    ? Object.fromEntries(IDENTITY.filter((key) => key in window).map((key) => [key, window[key]]))
    : undefined;
}

/** The paths of the findings start at the window. */
function checkWindow(window: Tree): Finding[] {
  const findings: Finding[] = [];
  const add = (rule: Rule, key: string, problem: string, fix: string): void => {
    findings.push({ rule, path: [key], value: window[key], problem, fix });
  };
  const { kind = '', schedule = '', duration = '', description, timeZone } = window;

  if (typeof kind === 'string' && kind !== 'allow' && kind !== 'deny') {
    add(
      WINDOW_RULES.doubtful,
      'kind',
      notEditable('is neither "allow" nor "deny", so the window has no effect'),
      'give one of them',
    );
  }
  const parsed = typeof schedule === 'string' ? parseSchedule(schedule) : undefined;
  if (parsed && 'problem' in parsed) {
    const fix = 'write when the window opens, such as "0 22 * * mon-fri", and let duration say how long it lasts';
    add(WINDOW_RULES.invalid, 'schedule', parsed.problem, fix);
  } else if (parsed && !parsed.everOccurs) {
    // For a schedule that never occurs the cron library returns the year 1, so Argo CD thinks that the window has
    // opened.
    add(
      WINDOW_RULES.doubtful,
      'schedule',
      'never comes, and Argo CD takes such a window to be always open',
      'give a day that the month has',
    );
  } else if (parsed?.timeZone && !isTimeZone(parsed.timeZone)) {
    add(
      WINDOW_RULES.zone,
      'schedule',
      'starts with an unknown time zone, so the applications that the window covers never sync',
      ZONE_FIX,
    );
  }
  if (typeof duration === 'string') {
    const length = parseDuration(duration);
    if (length === undefined) {
      add(
        WINDOW_RULES.invalid,
        'duration',
        'must be a duration in h, m and s',
        'write it as "90m", or "48h" for two days',
      );
    } else if (length <= 0) {
      add(
        WINDOW_RULES.doubtful,
        'duration',
        'is not above zero, so the window never opens',
        'give a length such as "90m"',
      );
    }
  }
  if (typeof description === 'string' && Buffer.byteLength(description) > 255) {
    add(WINDOW_RULES.doubtful, 'description', notEditable('has more than 255 bytes'), 'shorten it');
  }
  if (typeof timeZone === 'string' && !isTimeZone(timeZone)) {
    add(WINDOW_RULES.zone, 'timeZone', 'is not a known time zone, so Argo CD will read the schedule as UTC', ZONE_FIX);
  }
  return [...findings, ...checkSelectors(window)];
}

function checkSelectors(window: Tree): Finding[] {
  const rule = WINDOW_RULES.doubtful;
  if (!SELECTORS.some((key) => window[key])) {
    return [
      {
        rule,
        path: [],
        problem: notEditable('covers nothing'),
        fix: 'give applications, namespaces or clusters, with "*" for all',
      },
    ];
  }
  return SELECTORS.flatMap((key) =>
    itemsOf(window[key]).flatMap((value, index) => {
      const mistake = typeof value === 'string' && unmatchableSelector(key, value);
      return mistake ? { rule, path: [key, index], value, ...mistake } : [];
    }),
  );
}

function unmatchableSelector(key: string, glob: string): Mistake | undefined {
  // The empty namespace is that of an application whose destination has none.
  if (glob === '' && key !== 'namespaces') {
    return { problem: 'is empty, so it matches nothing', fix: 'give a name, or "*" for all' };
  }
  if (key !== 'clusters') return unmatchableNameGlob(glob);
  return glob.startsWith('!')
    ? { problem: 'starts with a "!", which inverts nothing here', fix: 'list the clusters to cover' }
    : malformedGlob(glob);
}

function isTimeZone(name: string): boolean {
  if (name === 'UTC' || name === 'Local') return true;
  const canonical = canonicalZone(name);
  if (canonical === undefined || ONLY_IN_NODE.test(name)) return false;
  // Node ignores case and Go does not. An alias has another name, so only its first letters can be judged.
  return canonical.toLowerCase() === name.toLowerCase() ? canonical === name : !/(^|\/)[a-z]/.test(name);
}

function canonicalZone(timeZone: string): string | undefined {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}
