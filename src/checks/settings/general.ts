// The URL, single sign-on, health checks, exclusions, namespaces and `extra`.
import { SETTINGS_RULES } from './rules';
import { SettingsSubject } from './subject';
import { settingAt } from '../../argocd/settings';
import { Finding } from '../../findings/finding';
import { invalid } from '../../findings/invalid-prop';
import { isTree, Tree, Value, valueAt } from '../../values/value';
import { checkEachText, checkEachTree, entriesOf, finding, repeatsIn } from '../helpers';

const { ineffective } = SETTINGS_RULES;

/** The values from which the chart also takes Argo CD's URL. */
const OTHER_URLS = [
  ['global', 'domain'],
  ['configs', 'cm', 'url'],
];

export function checkGeneralSettings({ props }: SettingsSubject): Finding[] {
  return [
    ...checkUrl(props.url),
    ...checkSso(props),
    ...checkHealthChecks(props.healthChecks),
    ...checkEachTree(props.resourceExclusions, checkExclusion),
    ...checkEachText(props.applicationNamespaces, (pattern, index) =>
      pattern === '' || pattern.includes(',')
        ? invalid(
            ['applicationNamespaces', index],
            pattern,
            'is empty or has a comma, at which Argo CD splits the list',
            'give each name as an item of its own',
          )
        : [],
    ),
    ...checkExtra(props.extra),
  ];
}

function checkUrl(url: Value | undefined): Finding[] {
  return typeof url === 'string' && !/^https?:\/\/[^\s/@]+(\/\S*)?$/.test(url)
    ? invalid(['url'], url, 'must be an HTTP URL with no user', 'write it as "https://argocd.example.com"')
    : [];
}

function checkSso({ url, sso, extra }: Tree): Finding[] {
  const lacksUrl = isTree(sso) && !url && !OTHER_URLS.some((path) => settingAt(extra, path));
  const problem = "is missing, so a user who signs in is sent to the chart's global.domain";
  return [
    ...(lacksUrl
      ? [finding(ineffective, ['url'], undefined, problem, 'give the address at which users reach Argo CD')]
      : []),
    ...repeatsIn(valueAt(sso, ['dex']), 'id').flatMap(([id, index]) =>
      invalid(['sso', 'dex', index, 'id'], id, 'is that of an earlier connector', 'give each an id of its own'),
    ),
    ...checkOidcExtra(valueAt(sso, ['oidc'])),
  ];
}

/** Argo CD's names differ from those of the props only in case, as `clientID` does. */
function checkOidcExtra(oidc: Value | undefined): Finding[] {
  const props = entriesOf(oidc).map(([name]) => String(name).toLowerCase());
  return entriesOf(valueAt(oidc, ['extra']))
    .filter(([key]) => props.includes(String(key).toLowerCase()))
    .flatMap(([key]) =>
      invalid(
        ['sso', 'oidc', 'extra', key],
        undefined,
        'would replace what another prop has set',
        'set it in one place',
      ),
    );
}

function checkHealthChecks(checks: Value | undefined): Finding[] {
  const seen = new Set<string>();
  return checkEachTree(checks, ({ group = '', kind }, index) => {
    if (typeof group !== 'string' || !kind || typeof kind !== 'string') return [];
    const [path, name] = [['healthChecks', index], `${group}/${kind}`];
    if (!/^[a-z\d.*-]*\/[A-Za-z\d*]+$/.test(name)) {
      return invalid(
        path,
        name,
        'does not name a group and a kind',
        'write them as "cert-manager.io", with no version, and "Certificate"',
      );
    }
    if (!group && kind.includes('*')) {
      return invalid(
        path,
        kind,
        'has a * and no group, so it would match kinds of every group',
        'give a group, or "*" for all',
      );
    }
    if (seen.has(name)) return invalid(path, name, 'is for the kind of an earlier check', 'keep one of them');
    seen.add(name);
    return [];
  });
}

function checkExclusion(exclusion: Tree, index: number): Finding[] {
  const path = ['resourceExclusions', index];
  const isEmpty = (list: Value): boolean => Array.isArray(list) && list.length === 0;
  if (Object.values(exclusion).every(isEmpty)) {
    return invalid(path, undefined, 'would exclude every resource', 'give it apiGroups, kinds or clusters');
  }
  return [
    ...entriesOf(exclusion)
      .filter(([, list]) => isEmpty(list))
      .flatMap(([name]) =>
        invalid([...path, name], undefined, 'is empty, which Argo CD reads as all', 'fill it, or leave it out'),
      ),
    ...checkEachText(exclusion.kinds, (kind, at) =>
      /^(\*|[A-Z][A-Za-z\d]*)$/.test(kind)
        ? []
        : [
            finding(
              ineffective,
              [...path, 'kinds', at],
              kind,
              'matches no kind',
              'write the whole name, such as "Lease", or "*"',
            ),
          ],
    ),
  ];
}

function checkExtra(extra: Value | undefined): Finding[] {
  const misplaced = entriesOf(extra).filter(([key]) => String(key).includes('.'));
  // The chart prints each value as Go does: a map as "map[a:b]", and a million as "1e+06".
  const isGarbled = (value: Value): boolean =>
    isTree(value) || Array.isArray(value) || (typeof value === 'number' && Math.abs(value) >= 1e6);
  const notText = ['cm', 'params'].flatMap((section) =>
    entriesOf(valueAt(extra, ['configs', section]))
      .filter(([key, value]) => key !== 'annotations' && isGarbled(value))
      .map(([key]) => ['extra', 'configs', section, key]),
  );
  return [
    ...misplaced.flatMap(([key]) =>
      invalid(
        ['extra', key],
        undefined,
        'is not a value of the chart',
        `write a key of argocd-cm as { configs: { cm: { "${key}": ... } } }`,
      ),
    ),
    ...notText.flatMap((path) =>
      invalid(
        path,
        undefined,
        'is a list, a map or a large number, which the chart would garble',
        'give it as text, and keep the dots in a key such as "admin.enabled"',
      ),
    ),
  ];
}
