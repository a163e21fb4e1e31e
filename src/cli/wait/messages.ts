// Turns Argo CD's messages into one short line that starts with the cause.
import { stripVTControlCharacters } from 'node:util';
import { OperationState } from '../../argocd/types.generated';
import { maskCredentials } from '../../findings/secrets';
import { formatPath } from '../../values/pointer';
import { Path } from '../../values/value';

type ResourceName = { kind?: string; namespace?: string; name?: string; hookType?: string };

const FREE_FORM_FIELDS = ['values', 'valuesObject', 'elements'];

const MAX_LENGTH = 1000;
/** How many resources or applications a message names. */
export const MAX_LISTED = 3;

/** The prefixes and suffixes that Argo CD wraps an error in, each with its replacement. */
const WRAPPERS: [RegExp, string][] = [
  [/rpc error: code = \w+ desc = /g, ''],
  [/(ComparisonError|InvalidSpecError): /g, ''],
  [/Failed to load target state: /g, ''],
  [/failed to generate manifests? for source 1 of 1: /g, ''],
  [/failed to generate manifests? for (source \d+) of \d+: /g, '$1: '],
  [/Manifest generation error \(cached\): /g, ''],
  [
    /(failed to (execute helm template command|get command args to log|fetch chart)|failed running helm|error (fetching|pulling OCI) chart): /g,
    '',
  ],
  [/error when (patching|creating|replacing) "[^"]*": /g, ''],
  // The command line has the values of parameters, and hundreds of API versions.
  [/`(helm \w+|kustomize \w+|git [\w-]+)[^]*?` failed:? exit status \d+: (Error: )?/g, '$1: '],
  [/\s*Use --debug flag to render out invalid YAML/g, ''],
  [/\.? Retrying attempt #\d+ at \S+$| \(retried \d+ times\)\.$/, ''],
];

/** A message of Argo CD's or of a resource's. For a sensitive object it is left out, since it may quote a value. */
export function shortMessage(message: string | undefined, sensitive: boolean): string {
  if (sensitive) return '(message hidden, since the object is sensitive)';
  const cause = WRAPPERS.reduce(
    (text, [wrapper, replacement]) => text.replace(wrapper, replacement),
    message || 'no message',
  );
  const line = maskCredentials(stripVTControlCharacters(cause))
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return line.length > MAX_LENGTH ? `${line.slice(0, MAX_LENGTH / 2)} ... ${line.slice(-MAX_LENGTH / 2)}` : line;
}

/**
 * Names a resource of an application's status. A chart can make names from values, so a sensitive object shows only the
 * kind.
 */
export function nameOf({ kind = '', namespace, name, hookType }: ResourceName, sensitive: boolean): string {
  const what = hookType ? `${hookType} hook ${kind}` : kind;
  return sensitive ? what : `${what} ${namespace ? `${namespace}/` : ''}${name}`;
}

/** Names a field. The keys in Helm values and in a generator's rows are hidden for a sensitive object. */
export function fieldName(path: Path, sensitive: boolean): string {
  const freeForm = sensitive ? path.findIndex((key) => FREE_FORM_FIELDS.includes(String(key))) : -1;
  return formatPath(freeForm < 0 ? path : path.slice(0, freeForm + 1));
}

/** The first few of a list, and a count of the rest. */
export function summarize(items: string[], separator = ', '): string {
  const rest = items.length - MAX_LISTED;
  return [...items.slice(0, MAX_LISTED), ...(rest > 0 ? [`and ${rest} more`] : [])].join(separator);
}

/** Why a sync attempt failed: the resources and hooks that did, or else the operation's own message. */
export function failureOf(operationState: OperationState, sensitive: boolean): string {
  const results = operationState.syncResult?.resources ?? [];
  const failed = results.filter(
    ({ status, hookPhase }) => status === 'SyncFailed' || hookPhase === 'Failed' || hookPhase === 'Error',
  );
  if (failed.length === 0) return shortMessage(operationState.message, sensitive);
  return summarize(
    failed.map((result) => `${nameOf(result, sensitive)}: ${shortMessage(result.message, sensitive)}`),
    '; ',
  );
}
