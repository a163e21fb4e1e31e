import { Construct } from 'constructs';
import { renderEach } from './lists';
import {
  ClusterResourceRestriction,
  DestinationServiceAccount,
  GroupKind,
  OrphanedResourcesOptions,
  ProjectDestination,
} from './restrictions';
import { ProjectRole, renderRole } from './role';
import { SignatureKey, SourceIntegrity } from './source-integrity';
import { SyncWindow } from './sync-window';
import { RESOURCES_FINALIZER } from '../../argocd/application';
import { defaultName } from '../../synth/names';
import { ArgoObject } from '../object/argo-object';
import { Definition } from '../object/definition';
import { forgetObject } from '../object/forget';
import { PropNames } from '../object/prop-names';
import { ArgoObjectProps, ForgetOptions, RenderedObjectOptions } from '../object/props';
import { renderData, renderText } from '../object/render';

/** What a project is: the options that a construct and a rendered manifest have in common. */
export interface ProjectOptions {
  /**
   * What the project is for, in at most 255 characters.
   * @default - none
   */
  readonly description?: string;

  /**
   * The repositories that applications may use, as globs in which `*` stops at a `/` and `**` does not. A lone `*` is
   * any.
   *
   * An entry with a `!` in front denies what it matches, and allows everything else.
   * @default - only the repositories that are scoped to the project
   */
  readonly sourceRepos?: string[];

  /**
   * Where applications may deploy to.
   * @default - only the clusters that are scoped to the project
   */
  readonly destinations?: ProjectDestination[];

  /**
   * The namespaces, beside Argo CD's own, that may hold the project's applications: globs, or regular expressions
   * between slashes.
   * @default - only the namespace that Argo CD runs in
   */
  readonly sourceNamespaces?: string[];

  /**
   * Allow only the clusters whose `project` is this one.
   * @default false
   */
  readonly permitOnlyProjectScopedClusters?: boolean;

  /**
   * The cluster-scoped resources that applications may deploy. The sync option `createNamespace` needs `Namespace`
   * here.
   * @default - none
   */
  readonly clusterResourceWhitelist?: ClusterResourceRestriction[];

  /**
   * The cluster-scoped resources that applications may not deploy, whatever the whitelist says.
   * @default - none
   */
  readonly clusterResourceBlacklist?: ClusterResourceRestriction[];

  /**
   * The namespaced resources that applications may deploy. An empty list allows none.
   * @default - all
   */
  readonly namespaceResourceWhitelist?: GroupKind[];

  /**
   * The namespaced resources that applications may not deploy, whatever the whitelist says.
   * @default - none
   */
  readonly namespaceResourceBlacklist?: GroupKind[];

  /**
   * The service accounts that Argo CD acts as, if impersonation is on. The first match counts. Needs Argo CD 2.13.
   * @default - none
   */
  readonly destinationServiceAccounts?: DestinationServiceAccount[];

  /**
   * The project's roles.
   * @default - none
   */
  readonly roles?: ProjectRole[];

  /**
   * When applications may sync.
   * @default - at any time
   */
  readonly syncWindows?: SyncWindow[];

  /**
   * Report resources that are in an application's namespace and belong to no application. An empty object turns it on.
   * @default - they are not reported
   */
  readonly orphanedResources?: OrphanedResourcesOptions;

  /**
   * The keys, one of which must have signed each commit that is synced. From Argo CD 3.5 on, prefer `sourceIntegrity`.
   * @default - commits need no signature
   */
  readonly signatureKeys?: SignatureKey[];

  /**
   * What sources must prove before they are synced. Needs Argo CD 3.5.
   * @default - nothing
   */
  readonly sourceIntegrity?: SourceIntegrity;

  /**
   * Give the project Argo CD's finalizer, which holds up its deletion until no application uses it.
   *
   * It also sets Terraform's `create_before_destroy`, which spreads to the resources that the project depends on.
   * @default true
   */
  readonly finalizer?: boolean;
}

/** The props of `ArgoProject`. */
export interface ArgoProjectProps extends ArgoObjectProps, ProjectOptions {}

/** The options of `ArgoProject.render` and `ArgoProject.renderYaml`. */
export interface ProjectRenderOptions extends RenderedObjectOptions, ProjectOptions {}

const PROPS: PropNames<ProjectOptions> = {
  description: true,
  sourceRepos: true,
  destinations: true,
  sourceNamespaces: true,
  permitOnlyProjectScopedClusters: true,
  clusterResourceWhitelist: true,
  clusterResourceBlacklist: true,
  namespaceResourceWhitelist: true,
  namespaceResourceBlacklist: true,
  destinationServiceAccounts: true,
  roles: true,
  syncWindows: true,
  orphanedResources: true,
  signatureKeys: true,
  sourceIntegrity: true,
  finalizer: true,
};

/**
 * An Argo CD AppProject: what a group of applications may deploy, from where, where to, when, and who may act on them.
 */
export class ArgoProject extends ArgoObject {
  /**
   * Takes a project out of this stack's state and leaves it in the cluster, so that another stack can take it over.
   * @param scope - where it was: the stack, or the `ArgoCd` that gave it a `logicalIdPrefix`
   * @param name - its name
   * @param options - needed only if it had a `logicalId`
   */
  public static forget(scope: Construct, name: string, options?: ForgetOptions): void {
    forgetObject(scope, 'AppProject', name, options);
  }

  /**
   * The checked manifest of a project, without a resource. Tokens stay tokens.
   *
   * Errors are thrown at once, and warnings are printed.
   */
  public static render(options: ProjectRenderOptions): Record<string, any> {
    return renderData(define(options, options.name), options);
  }

  /**
   * The checked manifest of a project as YAML text, without a resource. Tokens are refused.
   *
   * Errors are thrown at once, and warnings are printed.
   */
  public static renderYaml(options: ProjectRenderOptions): string {
    return renderText(define(options, options.name), options);
  }

  constructor(scope: Construct, id: string, props: ArgoProjectProps = {}) {
    super(scope, id, props);
  }

  /**
   * Adds an entry to `sourceRepos`.
   * @param pattern - a repository's URL, or a glob
   */
  public addSourceRepo(pattern: string): void {
    this.append('sourceRepos', [pattern]);
  }

  /**
   * Adds an entry to `destinations`.
   * @param destination - the clusters and namespaces
   */
  public addDestination(destination: ProjectDestination): void {
    this.append('destinations', [destination]);
  }

  /**
   * Adds a role after the others.
   * @param role - the role to add
   */
  public addRole(role: ProjectRole): void {
    this.append(
      'roles',
      renderEach([role], (item) => renderRole(item, this.name)),
    );
  }

  /**
   * Adds a sync window.
   * @param window - the window to add
   */
  public addSyncWindow(window: SyncWindow): void {
    this.append('syncWindows', [SyncWindow._render(window)]);
  }

  /** @internal */
  protected _define(props: ArgoProjectProps): Definition {
    return define(props, props.name ?? defaultName(this.node.id));
  }

  private append(field: string, items: unknown): void {
    this._edit().append(['spec', field], items);
  }
}

function define(options: ProjectOptions, name: string): Definition {
  return {
    kind: 'AppProject',
    props: PROPS,
    content: () => ({
      metadata: { finalizers: options.finalizer === false ? undefined : [RESOURCES_FINALIZER] },
      spec: renderSpec(options, name),
    }),
  };
}

function renderSpec(props: ProjectOptions, name: string): object {
  return {
    description: props.description,
    sourceRepos: props.sourceRepos,
    destinations: props.destinations,
    sourceNamespaces: props.sourceNamespaces,
    permitOnlyProjectScopedClusters: props.permitOnlyProjectScopedClusters,
    clusterResourceWhitelist: props.clusterResourceWhitelist,
    clusterResourceBlacklist: props.clusterResourceBlacklist,
    namespaceResourceWhitelist: props.namespaceResourceWhitelist,
    namespaceResourceBlacklist: props.namespaceResourceBlacklist,
    destinationServiceAccounts: props.destinationServiceAccounts,
    roles: renderEach(props.roles, (role) => renderRole(role, name)),
    syncWindows: renderEach(props.syncWindows, SyncWindow._render),
    orphanedResources: props.orphanedResources,
    signatureKeys: renderEach(props.signatureKeys, ({ keyId, ...same }) => ({ keyID: keyId, ...same })),
    sourceIntegrity: props.sourceIntegrity,
  };
}
