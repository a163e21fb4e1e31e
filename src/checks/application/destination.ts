// The cluster and the namespace that an application deploys to.
import { checkWhitespace } from './shared';
import { hasSyncOption } from './sync-options';
import { LOCAL_CLUSTER } from '../../argocd/application';
import { isTree, Tree } from '../../values/value';
import { below, finding, findingIf, Mistake } from '../helpers';
import { isValidNamespace, METADATA_RULES, NAMESPACE_PROBLEM } from '../metadata';
import { Finding, Rule, Subject } from '../rule';
import { closest } from '../suggest';

export const DESTINATION_RULES = {
  cluster: {
    id: 'invalid-destination',
    level: 'error',
    summary: 'The destination has both `server` and `name`, or neither.',
  },
  doubtful: {
    id: 'doubtful-destination',
    level: 'warning',
    summary:
      'A destination has a name as `server` or a URL as `name`, misspells the local cluster, or has an impossible namespace.',
  },
  noNamespace: {
    id: 'no-namespace-to-create',
    level: 'warning',
    summary: '`CreateNamespace=true` is set, but the destination has no namespace.',
  },
} satisfies Record<string, Rule>;

export function checkDestination({ manifest: { spec } }: Subject): Finding[] {
  if (!isTree(spec) || !isTree(spec.destination)) return [];
  const creates = hasSyncOption(spec, 'CreateNamespace=true');
  return below(
    ['spec', 'destination'],
    [...checkCluster(spec.destination), ...checkNamespace(spec.destination, creates)],
  );
}

function checkCluster(destination: Tree): Finding[] {
  const { server, name } = destination;
  if (typeof server === 'string' && typeof name === 'string') {
    return [finding(DESTINATION_RULES.cluster, [], { server, name }, 'has both server and name', 'keep one of them')];
  }
  if (server === undefined && name === undefined) {
    return [
      finding(
        DESTINATION_RULES.cluster,
        [],
        undefined,
        'names no cluster',
        `give a server, such as "${LOCAL_CLUSTER.server}", or a name`,
      ),
    ];
  }
  const stray = checkWhitespace(destination, ['server', 'name']);
  if (stray.length) return stray;
  if (typeof server === 'string') {
    return findingIf(DESTINATION_RULES.doubtful, ['server'], server, serverMistake(server));
  }
  return typeof name === 'string' ? findingIf(DESTINATION_RULES.doubtful, ['name'], name, nameMistake(name)) : [];
}

function serverMistake(server: string): Mistake | undefined {
  if (server === LOCAL_CLUSTER.server || server === `${LOCAL_CLUSTER.server}/`) return undefined;
  if (!/[.:]/.test(server)) {
    return ['is not a URL', "give the URL of the cluster's API server, or its registered name as name"];
  }
  const isLikeLocal =
    closest(server.replace(/^(?!\w+:\/\/)/, 'https://'), [LOCAL_CLUSTER.server], 2) ||
    server === 'https://kubernetes.default';
  return isLikeLocal
    ? ['is not how Argo CD spells its own cluster', `did you mean "${LOCAL_CLUSTER.server}"?`]
    : undefined;
}

function nameMistake(name: string): Mistake | undefined {
  if (/^https?:\/\//.test(name)) return ["is a URL, but is looked up among the clusters' names", 'give it as server'];
  const isLikeLocal = name !== LOCAL_CLUSTER.name && closest(name, [LOCAL_CLUSTER.name], 0);
  return isLikeLocal
    ? ['is not how Argo CD spells its own cluster', `did you mean "${LOCAL_CLUSTER.name}"?`]
    : undefined;
}

function checkNamespace({ namespace }: Tree, creates: boolean): Finding[] {
  if (namespace === undefined && creates) {
    const problem = 'is missing, so the sync option CreateNamespace has nothing to create';
    return [finding(DESTINATION_RULES.noNamespace, ['namespace'], undefined, problem, 'give it, or drop the option')];
  }
  if (typeof namespace !== 'string' || isValidNamespace(namespace)) return [];
  // An invalid namespace only fails if Argo CD creates it, or if a resource has none of its own.
  const rule = creates ? METADATA_RULES.namespace : DESTINATION_RULES.doubtful;
  return [finding(rule, ['namespace'], namespace, NAMESPACE_PROBLEM, 'give a namespace such as "team-a"')];
}
