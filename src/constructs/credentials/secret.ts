// How props become the keys of one of Argo CD's Secrets.
import { join, text } from '../../values/operations';
import { Fault } from '../../values/value';
import { Content } from '../object/definition';

export type Keys = Record<string, unknown>;

/** Argo CD reads a missing key as empty or false, so those are not written. */
export function secretContent(type: string, keys: Keys): Content {
  const written = Object.entries(keys).filter(([, value]) => value != null && value !== '' && value !== false);
  return {
    metadata: { labels: { 'argocd.argoproj.io/secret-type': type } },
    stringData: Object.fromEntries(
      written.map(([key, value]) => [key, typeof value === 'number' || value === true ? text(value) : value]),
    ),
  };
}

/** Reports a missing value, which usually comes from an unset environment variable. */
export function required(value: unknown, option: string): unknown {
  if (value != null && value !== '') return value;
  return new Fault(
    `needs ${option}, which is empty or missing`,
    'give it a value; if it comes from the environment, set that variable',
  );
}

export function commaList(list: string[] | undefined): unknown {
  return list?.length === 0 ? undefined : join(list, ',');
}
