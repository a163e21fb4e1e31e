// A source's options for a config management plugin.
import { checkRepeatedNames, SHARED_RULES } from './shared';
import { checkNamedValues } from './variables';
import { Tree } from '../../values/value';
import { checkEachTree, finding, repeatsIn } from '../helpers';
import { Finding, Rule, Subject } from '../rule';

export const PLUGIN_RULES = {
  prefix: {
    id: 'plugin-env-prefix',
    level: 'warning',
    summary: "A plugin's variable starts with `ARGOCD_ENV_`, which Argo CD adds once more.",
  },
} satisfies Record<string, Rule>;

const PREFIX = 'ARGOCD_ENV_';

/** Argo CD expands these in a plugin's variables, and nowhere else. */
const PLUGIN_VARIABLES = ['KUBE_VERSION', 'KUBE_API_VERSIONS'];

export function checkPlugin({ env, parameters }: Tree, subject: Subject): Finding[] {
  const collisions = repeatsIn(parameters, 'name', (name) => name.toUpperCase().replace(/\W/g, '_'));
  return [
    ...checkEachTree(env, checkPrefix),
    ...checkNamedValues(env, ['env'], subject, PLUGIN_VARIABLES),
    ...checkRepeatedNames(env, ['env']),
    ...collisions.map(([name, index]) =>
      finding(
        SHARED_RULES.repeated,
        ['parameters', index, 'name'],
        name,
        'gives the same PARAM_ variable as an earlier name',
        'rename one of them',
      ),
    ),
  ];
}

function checkPrefix({ name }: Tree, index: number): Finding[] {
  if (typeof name !== 'string' || !name.startsWith(PREFIX)) return [];
  return [
    finding(
      PLUGIN_RULES.prefix,
      ['env', index, 'name'],
      name,
      `reaches the plugin with a second ${PREFIX} before it`,
      'drop the prefix',
    ),
  ];
}
