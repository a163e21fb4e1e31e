// How the defaults of an `ArgoCd` go below the values of an application, of a set's template, or of an inner `ArgoCd`.
import { Token } from 'cdktf';
import { IConstruct } from 'constructs';
import { ApplicationDefaults, Subscription } from './defaults';
import { Destination } from './spec';
import { SyncOptions, SyncPolicy } from './sync-policy';
import { subscriptionKey } from '../../argocd/application';
import { scopeOf } from '../../synth/scope';
import { Marker } from '../../values/marker';
import { concat, merge } from '../../values/operations';
import { isTree } from '../../values/value';
import { DOCUMENT } from '../object/definition';
import { MetadataOptions } from '../object/props';

/** Marks every `ArgoCd`, with those of the scopes around it worked in. */
export const DEFAULTS = new Marker<ApplicationDefaults>('Defaults');

/** The defaults of the nearest `ArgoCd` above a construct, less those that it skips. */
export function inheritedDefaults(construct: IConstruct, skipped: string[] | undefined): ApplicationDefaults {
  const defaults =
    construct.node.scopes
      .slice(0, -1)
      .map((scope) => DEFAULTS.get(scope))
      .filter(Boolean)
      .at(-1) ?? {};
  return (Array.isArray(skipped) ? skipped : []).map(pathOfDefault).reduce(withoutDefault, defaults);
}

function withoutDefault(defaults: ApplicationDefaults, path: string[]): ApplicationDefaults {
  const { syncPolicy, subscriptions, ...rest } = without(defaults, path);
  // A sync option may also be text in `extra`, and a subscription is also an annotation.
  const extra = syncPolicy?.syncOptions?.extra?.filter(
    (option) => path[1] !== 'syncOptions' || nameOf(option) !== nameOf(path[2]),
  );
  return {
    ...rest,
    syncPolicy: extra ? { ...syncPolicy, syncOptions: { ...syncPolicy!.syncOptions, extra } } : syncPolicy,
    subscriptions: subscriptions?.filter(
      ({ trigger, service }) => path[0] !== 'annotations' || path[1] !== subscriptionKey(trigger, service),
    ),
  };
}

/** The defaults for an application or a set, with each subscription as the annotation that it is. */
export function defaultsFor(construct: IConstruct, props: { readonly skipDefaults?: string[] }): ApplicationDefaults {
  // A document is deployed as it is written, but is not left unprotected in silence.
  if (DOCUMENT.get(props)) return { deletionProtection: inheritedDefaults(construct, []).deletionProtection };
  const {
    subscriptions = [],
    wait,
    waitOptions,
    validate,
    ...defaults
  } = inheritedDefaults(construct, props.skipDefaults);
  return {
    ...defaults,
    annotations: subscriptions.length ? withSubscriptions(defaults.annotations, subscriptions) : defaults.annotations,
    ...(!scopeOf(construct).folder && { wait, waitOptions, validate }),
  };
}

/**
 * A name in `skipDefaults` as the keys that lead to it. The key of a label or an annotation may have dots of its own.
 */
export function pathOfDefault(name: string): string[] {
  const [first, ...rest] = String(name).split('.');
  return ['labels', 'annotations'].includes(first) && rest.length ? [first, rest.join('.')] : [first, ...rest];
}

/** The options of an application with the defaults filled in, other than labels, annotations and the wait. */
export function withDefaults<T extends ApplicationDefaults & { readonly destination?: Destination }>(
  defaults: ApplicationDefaults,
  own: T,
): T {
  const { destination } = own;
  const namesCluster = destination?.server != null || destination?.name != null;
  return {
    ...own,
    project: own.project || defaults.project,
    destination: namesCluster || !defaults.destination ? destination : { ...destination, ...defaults.destination },
    syncPolicy: both(defaults.syncPolicy, own.syncPolicy, mergeSyncPolicy),
    deletionPolicy: own.deletionPolicy ?? defaults.deletionPolicy,
  };
}

/** The defaults of an inner `ArgoCd` over those of an outer one. */
export function layerDefaults(outer: ApplicationDefaults, inner: ApplicationDefaults): ApplicationDefaults {
  return {
    ...outer,
    ...given(withDefaults(outer, inner)),
    labels: both(outer.labels, inner.labels, (below, above) => ({ ...below, ...above })),
    annotations: both(outer.annotations, inner.annotations, (below, above) => ({ ...below, ...above })),
    subscriptions: both(outer.subscriptions, inner.subscriptions, (below, above) => [...below, ...above]),
  };
}

/** Labels and annotations by key. Either side may hold tokens, so the result is only for `capture`. */
export function mergeMetadata(below: MetadataOptions, above: MetadataOptions): MetadataOptions {
  return {
    ...above,
    labels: both<any>(below.labels, above.labels, merge),
    annotations: both<any>(below.annotations, above.annotations, merge),
  };
}

function mergeSyncPolicy(below: SyncPolicy, above: SyncPolicy): SyncPolicy {
  return {
    ...below,
    ...given(above),
    syncOptions: both(below.syncOptions, above.syncOptions, mergeSyncOptions),
    managedNamespaceMetadata: both(below.managedNamespaceMetadata, above.managedNamespaceMetadata, mergeMetadata),
  };
}

/** An option wins over the same one below, whether either is a typed flag or text in `extra`. */
function mergeSyncOptions(below: SyncOptions, above: SyncOptions): SyncOptions {
  // A list in the place of the flags is reported when it is rendered.
  if (Array.isArray(above)) return above;
  const own = new Set([...Object.keys(given(above)), ...Array.from(above.extra ?? [])].map(nameOf));
  const flags = Object.entries(below).filter(([flag]) => !own.has(nameOf(flag)));
  const extra = below.extra?.filter((option) => !own.has(nameOf(option)));
  const join = (first: string[], second: string[]): any =>
    Token.isUnresolved(second) ? concat(first, second) : first.concat(second);
  return { ...Object.fromEntries(flags), ...given(above), extra: both(extra, above.extra, join) };
}

/** The name of a sync option, from its flag or from its text. */
function nameOf(option: string): string {
  return String(option).split('=', 1)[0].toLowerCase();
}

function withSubscriptions(
  annotations: Record<string, string> | undefined,
  subscriptions: Subscription[],
): Record<string, string> {
  const result = { ...annotations };
  for (const { trigger, service, recipients } of subscriptions) {
    const key = subscriptionKey(trigger, service);
    result[key] = [...new Set([...(result[key]?.split(';') ?? []), ...(recipients ?? [])])].filter(Boolean).join(';');
  }
  return result;
}

function both<T>(below: T | undefined, above: T | undefined, combine: (below: T, above: T) => T): T | undefined {
  return below == null || above == null ? (above ?? below) : combine(below, above);
}

/** Python and Go may pass a prop that is not set as an undefined one. */
function given<T extends object>(props: T): Partial<T> {
  return Object.fromEntries(Object.entries(props).filter(([, value]) => value != null)) as Partial<T>;
}

function without<T>(value: T, [key, ...rest]: string[]): T {
  if (!isTree(value) || !Object.hasOwn(value, key)) return value;
  const { [key]: inner, ...others } = value;
  return (rest.length ? { ...others, [key]: without(inner, rest) } : others) as T;
}
