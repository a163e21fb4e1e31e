// An application against its project. Each denial is a warning: a global project, or a scoped repository or cluster
// that the stack does not show, may grant more.
import { Mistake } from './dead-patterns';
import { kindRefusal } from './resource-lists';
import { WindowCoverage } from './window-coverage';
import { LOCAL_CLUSTER, sourcesOf } from '../../argocd/application';
import {
  Denial,
  ProjectPermissions,
  ResolvedDestination,
  TextIfKnown,
  knownTextAt,
} from '../../argocd/project-permissions';
import { isEksArn, keyOf, normalServer } from '../../argocd/secret-values';
import { Finding, Rule } from '../../findings/finding';
import { identity, isTree, itemsOf, Manifest, Path, Tree, Value, valueAt } from '../../values/value';
import { Catalog } from '../catalog';
import { Subject, Suite } from '../rule';
import { checkClusterNamespace, checkCredentials, USE_RULES } from '../secrets/uses';
import { hasVersion } from '../versions';

const PERMISSION_RULES = {
  repository: {
    id: 'repository-not-permitted',
    level: 'warning',
    summary: "The project's `sourceRepos` do not permit one of the application's repositories.",
  },
  destination: {
    id: 'destination-not-permitted',
    level: 'warning',
    summary: "The project does not permit the application's cluster and namespace.",
  },
  namespace: {
    id: 'source-namespace-not-permitted',
    level: 'warning',
    summary: "The project's `sourceNamespaces` lack the namespace that holds the application.",
  },
  createNamespace: {
    id: 'create-namespace-not-permitted',
    level: 'warning',
    summary: 'An application has `createNamespace`, and its project does not allow that Namespace.',
  },
  window: {
    id: 'sync-window-misses-cluster',
    level: 'warning',
    summary:
      "A sync window has the application's cluster by name where the application has its URL, or the other way round.",
  },
} satisfies Record<string, Rule>;

export const PERMISSIONS: Suite = {
  title: 'Applications with their project, credentials and cluster',
  rules: [...Object.values(PERMISSION_RULES), ...Object.values(USE_RULES)],
  checks: [checkPermissions, checkCredentials, checkClusterNamespace],
};

/** A project with what is compiled from it. */
interface Project {
  readonly manifest: Manifest;
  readonly permissions: ProjectPermissions;
  readonly windows: WindowCoverage;
  /** Whether it belongs to Amazon's Argo CD, where `in-cluster` is a name like any other. */
  readonly isOnEks: boolean;
}

const SYNC_SOURCE_URL = ['sourceHydrator', 'syncSource', 'repoURL'];

function checkPermissions(subject: Subject): Finding[] {
  const {
    catalog,
    manifest: { spec },
  } = subject;
  const manifest = catalog.project(valueAt(spec, ['project']));
  if (!manifest) return [];
  const project = catalog.derived(compileProjects).get(manifest)!;
  return [checkRepositories, checkDestination, checkSourceNamespace, checkCreateNamespace].flatMap((check) =>
    check(subject, project),
  );
}

/** Why an application's project certainly refuses resources in a namespace of its cluster, if it does. */
export function namespaceDenial(subject: Subject, namespace: string): Denial | undefined {
  const { catalog } = subject;
  const spec = subject.manifest.spec;
  const project = catalog.derived(compileProjects).get(catalog.project(valueAt(spec, ['project']))!);
  const destination = valueAt(spec, ['destination']);
  if (!project || !isTree(destination)) return undefined;
  const target = targetOf(destination, catalog.cluster(destination), project);
  return destinationDenial(subject, project, destination, { ...target, namespace });
}

function destinationDenial(
  subject: Subject,
  { permissions }: Project,
  destination: Tree,
  target: ResolvedDestination,
): Denial | undefined {
  // Up to 2.12 Argo CD does not look up the name of a cluster that is given by its URL.
  const nameless = destination.server && !hasVersion(subject, '2.13');
  return permissions.destinationDenial(nameless ? { ...target, name: '' } : target, !hasVersion(subject, '2.14'));
}

function compileProjects(catalog: Catalog): Map<Manifest, Project> {
  const hasEksCluster = catalog.manifests.some((manifest) => isEksArn(keyOf(manifest, 'server')));
  return new Map(
    catalog.manifests
      .filter(({ kind }) => kind === 'AppProject')
      .map((manifest) => [
        manifest,
        {
          manifest,
          permissions: new ProjectPermissions(manifest, catalog.scopedTo(manifest.metadata.name)),
          windows: new WindowCoverage(valueAt(manifest.spec, ['syncWindows'])),
          isOnEks:
            hasEksCluster ||
            itemsOf(valueAt(manifest.spec, ['destinations'])).some((entry) => isEksArn(valueAt(entry, ['server']))),
        },
      ]),
  );
}

function checkRepositories({ manifest: { spec } }: Subject, project: Project): Finding[] {
  const paths: Path[] = [...sourcesOf(spec).map(({ path }) => [...path, 'repoURL']), SYNC_SOURCE_URL];
  return paths.flatMap((path) => {
    const url = valueAt(spec, path);
    const denial = url ? project.permissions.repositoryDenial(textIfKnown(url)) : undefined;
    if (denial === undefined) return [];
    const fix = 'add it there, where "*" stops at a "/" and "**" does not, or scope a repository to the project';
    return {
      rule: PERMISSION_RULES.repository,
      path: ['spec', ...path],
      value: url,
      ...explain(denial, project, 'sourceRepos', fix),
    };
  });
}

function checkDestination(subject: Subject, project: Project): Finding[] {
  const destination = valueAt(subject.manifest.spec, ['destination']);
  // With both or neither Argo CD refuses the destination before it asks the project.
  if (!isTree(destination) || Boolean(destination.server) === Boolean(destination.name)) return [];
  const secret = subject.catalog.cluster(destination);
  const target = targetOf(destination, secret, project);
  const place = { rule: PERMISSION_RULES.destination, path: ['spec', 'destination'], value: destination };

  const denial = destinationDenial(subject, project, destination, target);
  if (denial !== undefined) {
    const fix = 'add an entry there for this cluster and namespace, or scope the cluster to the project';
    return [{ ...place, ...explain(denial, project, 'destinations', fix) }];
  }
  if (
    valueAt(project.manifest.spec, ['permitOnlyProjectScopedClusters']) === true &&
    isUnscoped(target, secret, project)
  ) {
    const problem = `is a cluster that is not scoped to ${nameOf(project)}, which has permitOnlyProjectScopedClusters`;
    return [{ ...place, problem, fix: "set the cluster's project, or turn that option off" }];
  }
  return checkWindows(subject, project, destination, target);
}

function checkWindows(
  { manifest }: Subject,
  project: Project,
  destination: Tree,
  target: ResolvedDestination,
): Finding[] {
  const key = destination.server ? 'server' : 'name';
  const [given, other] = key === 'server' ? ['URL', 'name'] : ['name', 'URL'];
  return project.windows
    .missing(textIfKnown(manifest.metadata.name), { ...target, [key]: textIfKnown(destination[key]) }, key)
    .map((index) => ({
      rule: PERMISSION_RULES.window,
      path: ['spec', 'destination', key],
      value: destination[key],
      problem: `is the cluster's ${given}, but syncWindows[${index}] of ${nameOf(project)} has its ${other}, so the window does not apply`,
      fix: "list both the name and the URL in the window's clusters",
    }));
}

function checkSourceNamespace(subject: Subject, project: Project): Finding[] {
  const { namespace } = subject.manifest.metadata;
  // A project lives where Argo CD runs.
  const home = project.manifest.metadata.namespace;
  if (
    typeof namespace !== 'string' ||
    typeof home !== 'string' ||
    namespace === home ||
    namespace === subject.controlPlaneNamespace
  ) {
    return [];
  }
  if (!project.permissions.refusesNamespace(namespace, hasVersion(subject, '2.12'))) return [];
  return [
    {
      rule: PERMISSION_RULES.namespace,
      path: ['metadata', 'namespace'],
      value: namespace,
      ...explain(
        'unlisted',
        project,
        'sourceNamespaces',
        `add it there, or keep the application in the namespace ${identity(home)}`,
      ),
    },
  ];
}

function checkCreateNamespace({ manifest: { spec } }: Subject, project: Project): Finding[] {
  const path = ['syncPolicy', 'syncOptions'];
  const index = itemsOf(valueAt(spec, path)).indexOf('CreateNamespace=true');
  const namespace = valueAt(spec, ['destination', 'namespace']);
  if (index < 0 || !namespace || !isTree(project.manifest.spec)) return [];

  const refusal = kindRefusal(project.manifest.spec, { group: '', kind: 'Namespace', name: namespace }, 'cluster');
  if (!refusal) return [];
  const { problem, fix } = explain(
    refusal.denial,
    project,
    refusal.list,
    'add { group: "", kind: "Namespace" } there, or create the namespace another way',
  );
  return [
    {
      rule: PERMISSION_RULES.createNamespace,
      path: ['spec', ...path, index],
      problem: `creates a Namespace, which ${problem}`,
      fix,
    },
  ];
}

/** The cluster by both its URL and its name, as far as the stack knows them. */
function targetOf(destination: Value, secret: Manifest | undefined, { isOnEks }: Project): ResolvedDestination {
  const namespace = knownTextAt(destination, 'namespace');
  const holder = secret ? secret.stringData : destination;
  const [server, name] = [textIfKnown(normalServer(valueAt(holder, ['server']) ?? '')), knownTextAt(holder, 'name')];
  if (secret) return { server, name, namespace };
  if (server === LOCAL_CLUSTER.server || (name === LOCAL_CLUSTER.name && !isOnEks)) {
    return { ...LOCAL_CLUSTER, namespace };
  }
  return { server: server || undefined, name: name || undefined, namespace };
}

/**
 * A remote cluster that the stack does not have may be scoped to the project elsewhere, which is what the option is
 * for.
 */
function isUnscoped({ server, name }: ResolvedDestination, secret: Manifest | undefined, project: Project): boolean {
  const { scopedClusters } = project.permissions;
  if (secret && scopedClusters.includes(secret)) return false;
  const differs = (a: TextIfKnown, b: TextIfKnown): boolean => a !== undefined && b !== undefined && a !== b;
  return (
    (secret !== undefined || server === LOCAL_CLUSTER.server) &&
    scopedClusters.every((cluster) => {
      const scoped = targetOf({}, cluster, project);
      return differs(scoped.server, server) && differs(scoped.name, name);
    })
  );
}

function explain(denial: Denial, project: Project, field: string, fixIfUnlisted: string): Mistake {
  return denial === 'unlisted'
    ? { problem: `is not permitted by the ${field} of ${nameOf(project)}`, fix: fixIfUnlisted }
    : {
        problem: `is denied by ${field}[${denial}] of ${nameOf(project)}`,
        fix: 'change that entry, or use another project',
      };
}

function nameOf({
  manifest: {
    metadata: { name },
  },
}: Project): string {
  return typeof name === 'string' ? `the project ${identity(name)}` : 'its project';
}

function textIfKnown(value: Value): TextIfKnown {
  return typeof value === 'string' ? value : undefined;
}
