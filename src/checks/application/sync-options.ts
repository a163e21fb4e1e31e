// Sync options. Argo CD compares them as exact strings, and silently ignores any other.
import { SHARED_RULES } from './shared';
import { Version } from '../../argocd/version';
import { isKnown, isTree, itemsOf, Tree, Value } from '../../values/value';
import { below, checkEachText, finding } from '../helpers';
import { Finding, Rule, Subject } from '../rule';
import { closest, didYouMean } from '../suggest';
import { checkVersion } from '../versions';

export const SYNC_OPTION_RULES = {
  unknown: {
    id: 'unknown-sync-option',
    level: 'warning',
    summary:
      'A sync option is misspelled or has no effect on an application. One that only restates a default is fine.',
  },
  conflict: {
    id: 'conflicting-sync-options',
    level: 'warning',
    summary: 'One sync option overrides another, as `Replace=true` does `ServerSideApply=true`.',
  },
} satisfies Record<string, Rule>;

interface Option {
  /** The values that do something. */
  readonly values: string[];
  /** The value that only restates Argo CD's default. */
  readonly defaultValue?: string;
  readonly since?: Version;
}

const ON: Option = { values: ['true'], defaultValue: 'false' };
const OFF: Option = { values: ['false'], defaultValue: 'true' };
const GUARD: Option = { values: ['false', 'confirm'], defaultValue: 'true', since: '3.4' };

const OPTIONS = new Map<string, Option>(
  Object.entries({
    CreateNamespace: ON,
    Validate: OFF,
    PruneLast: ON,
    PrunePropagationPolicy: { values: ['foreground', 'background', 'orphan'] },
    ApplyOutOfSyncOnly: ON,
    FailOnSharedResource: ON,
    RespectIgnoreDifferences: ON,
    Replace: ON,
    ServerSideApply: ON,
    ClientSideApplyMigration: { ...OFF, since: '3.1' },
    SkipDryRunOnMissingResource: { ...ON, since: '3.1' },
    Prune: GUARD,
    Delete: GUARD,
    Force: { values: [], defaultValue: 'false' },
  }),
);

const IN_COMPARE_OPTIONS = 'put it in the annotation argocd.argoproj.io/compare-options';

/** The fix for each setting that people write as a sync option, but that belongs in another field. */
const MISPLACED_OPTIONS = new Map(
  Object.entries({
    Force: 'put it in the annotation argocd.argoproj.io/sync-options of a resource',
    ServerSideDiff: IN_COMPARE_OPTIONS,
    IncludeMutationWebhook: IN_COMPARE_OPTIONS,
    SelfHeal: 'set automated.selfHeal',
    AllowEmpty: 'set automated.allowEmpty',
    Retry: 'set retry',
  }),
);

function optionsOf({ syncPolicy }: Tree): Value | undefined {
  return isTree(syncPolicy) ? syncPolicy.syncOptions : syncPolicy;
}

/** Whether the spec certainly has this option. */
export function hasSyncOption(spec: Tree, option: string): boolean {
  return itemsOf(optionsOf(spec)).includes(option);
}

/** Whether the spec certainly does not have this option. */
export function lacksSyncOption(spec: Tree, option: string): boolean {
  return !hasSyncOption(spec, option) && isKnown(optionsOf(spec));
}

export function checkSyncOptions(subject: Subject): Finding[] {
  const { spec } = subject.manifest;
  if (!isTree(spec) || !isTree(spec.syncPolicy) || spec.syncPolicy.syncOptions === undefined) return [];
  const seen = new Set<string>();
  const firstByName = new Map<string, string>();

  return below(
    ['spec', 'syncPolicy', 'syncOptions'],
    checkEachText(spec.syncPolicy.syncOptions, (text, index) => {
      const equals = text.indexOf('=');
      const [name, value] = [text.slice(0, Math.max(equals, 0)), text.slice(equals + 1)];
      const option = OPTIONS.get(name);
      if (!option || !(option.values.includes(value) || option.defaultValue === value)) {
        const problem = "is not one of an application's sync options, so Argo CD ignores it";
        return [finding(SYNC_OPTION_RULES.unknown, [index], text, problem, fixFor(text))];
      }
      const findings =
        option.since && value !== option.defaultValue ? checkVersion(subject, option.since, [index], text) : [];
      if (seen.has(text)) return findings;
      seen.add(text);
      const first = firstByName.get(name);
      if (first) {
        return [
          ...findings,
          finding(SYNC_OPTION_RULES.conflict, [index], text, `contradicts "${first}"`, 'keep one of them'),
        ];
      }
      firstByName.set(name, text);
      return [...findings, ...checkAgainstPolicy(text, index, spec)];
    }),
  );
}

/** Checks an option whose effect depends on the rest of the sync policy. */
function checkAgainstPolicy(text: string, index: number, spec: Tree): Finding[] {
  const { automated } = spec.syncPolicy as Tree;
  if (text === 'ServerSideApply=true' && hasSyncOption(spec, 'Replace=true')) {
    return [finding(SYNC_OPTION_RULES.conflict, [index], text, 'is overridden by "Replace=true"', 'keep one of them')];
  }
  if (text === 'Prune=true' && (automated === undefined || (isTree(automated) && automated.prune === undefined))) {
    return [finding(SYNC_OPTION_RULES.unknown, [index], text, 'does not turn pruning on', 'set automated.prune')];
  }
  if (text === 'ClientSideApplyMigration=false' && lacksSyncOption(spec, 'ServerSideApply=true')) {
    const fix = 'remove it, or add ServerSideApply=true (serverSideApply in props)';
    return [finding(SHARED_RULES.idle, [index], text, 'does nothing without server-side apply', fix)];
  }
  return [];
}

function fixFor(text: string): string {
  if (text.split('=', 3).length > 2) return 'give each option as an item of its own';
  const [written, writtenValue = ''] = text.split(/[=:]/, 2).map((part) => part.trim());
  const name = closest(written, [...MISPLACED_OPTIONS.keys(), ...OPTIONS.keys()]);
  if (name === undefined) {
    return `remove it; the options are ${[...OPTIONS.keys()].filter((known) => !MISPLACED_OPTIONS.has(known)).join(', ')}`;
  }
  if (MISPLACED_OPTIONS.has(name)) return MISPLACED_OPTIONS.get(name)!;
  const { values, defaultValue } = OPTIONS.get(name)!;
  const value =
    writtenValue === '' && values.length === 1
      ? values[0]
      : closest(writtenValue, defaultValue ? [...values, defaultValue] : values);
  return didYouMean(value && `${name}=${value}`, `write ${values.map((known) => `"${name}=${known}"`).join(' or ')}`);
}
