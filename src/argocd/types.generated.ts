// Generated from the CRDs of Argo CD by `npm run field-table`. Do not edit.
// These are aliases because TypeScript does not let an interface be passed where a `JsonObject` is expected.
import { Json, JsonObject, ObjectMeta } from './object-meta';

export type AppProject = {
  spec: AppProjectSpec;
  apiVersion?: string;
  kind?: string;
  metadata: ObjectMeta;
  status?: AppProjectStatus;
};

export type AppProjectSpec = {
  clusterResourceBlacklist?: Array<ClusterResourceRestriction>;
  clusterResourceWhitelist?: Array<ClusterResourceRestriction>;
  description?: string;
  destinationServiceAccounts?: Array<DestinationServiceAccount>;
  destinations?: Array<ApplicationDestination>;
  namespaceResourceBlacklist?: Array<GroupKind>;
  namespaceResourceWhitelist?: Array<GroupKind>;
  orphanedResources?: OrphanedResources;
  permitOnlyProjectScopedClusters?: boolean;
  roles?: Array<ProjectRole>;
  signatureKeys?: Array<SignatureKey>;
  sourceIntegrity?: SourceIntegrity;
  sourceNamespaces?: Array<string>;
  sourceRepos?: Array<string>;
  syncWindows?: Array<SyncWindow>;
};

export type AppProjectStatus = {
  jwtTokensByRole?: Record<string, JwtTokens>;
};

export type Application = {
  spec: ApplicationSpec;
  apiVersion?: string;
  kind?: string;
  metadata: ObjectMeta;
  operation?: Operation;
  status?: ApplicationStatus;
};

export type ApplicationCondition = {
  lastTransitionTime?: string;
  message: string;
  type: string;
};

export type ApplicationDestination = {
  name?: string;
  namespace?: string;
  server?: string;
};

export type ApplicationMatchExpression = {
  key?: string;
  operator?: string;
  values?: Array<string>;
};

export type ApplicationSet = {
  spec: ApplicationSetSpec;
  apiVersion?: string;
  kind?: string;
  metadata: ObjectMeta;
  status?: ApplicationSetStatus;
};

export type ApplicationSetApplicationStatus = {
  application: string;
  lastTransitionTime?: string;
  message: string;
  status: string;
  step: string;
  targetRevisions: Array<string>;
};

export type ApplicationSetCondition = {
  lastTransitionTime?: string;
  message: string;
  reason: string;
  status: string;
  type: string;
};

export type ApplicationSetGenerator = {
  clusterDecisionResource?: ClusterDecisionResourceGenerator;
  clusters?: ClusterGenerator;
  git?: GitGenerator;
  list?: ListGenerator;
  matrix?: MatrixGenerator;
  merge?: MergeGenerator;
  plugin?: PluginGenerator;
  pullRequest?: PullRequestGenerator;
  scmProvider?: ScmProviderGenerator;
  selector?: LabelSelector;
};

export type ApplicationSetIgnoreDifferences = {
  jqPathExpressions?: Array<string>;
  jsonPointers?: Array<string>;
  name?: string;
};

export type ApplicationSetSpec = {
  applyNestedSelectors?: boolean;
  generators: Array<ApplicationSetGenerator>;
  goTemplate?: boolean;
  goTemplateOptions?: Array<string>;
  ignoreApplicationDifferences?: Array<ApplicationSetIgnoreDifferences>;
  preservedFields?: PreservedFields;
  strategy?: ApplicationSetStrategy;
  syncPolicy?: ApplicationSetSyncPolicy;
  template: ApplicationSetTemplate;
  templatePatch?: string;
};

export type ApplicationSetStatus = {
  applicationStatus?: Array<ApplicationSetApplicationStatus>;
  conditions?: Array<ApplicationSetCondition>;
  health?: HealthStatus;
  resources?: Array<ResourceStatus>;
  resourcesCount?: number;
};

export type ApplicationSetStrategy = {
  deletionOrder?: string;
  rollingSync?: RollingSync;
  type?: string;
};

export type ApplicationSetSyncPolicy = {
  applicationsSync?: "create-only" | "create-update" | "create-delete" | "sync";
  preserveResourcesOnDeletion?: boolean;
};

export type ApplicationSetTemplate = {
  spec: ApplicationSpec;
  metadata: ApplicationSetTemplateMetadata;
};

export type ApplicationSetTemplateMetadata = {
  annotations?: Record<string, string>;
  finalizers?: Array<string>;
  labels?: Record<string, string>;
  name?: string;
  namespace?: string;
};

export type ApplicationSource = {
  chart?: string;
  directory?: ApplicationSourceDirectory;
  helm?: ApplicationSourceHelm;
  kustomize?: ApplicationSourceKustomize;
  name?: string;
  path?: string;
  plugin?: ApplicationSourcePlugin;
  ref?: string;
  repoURL: string;
  tagPrefix?: string;
  targetRevision?: string;
};

export type ApplicationSourceDirectory = {
  disableExtensionFilter?: boolean;
  exclude?: string;
  include?: string;
  jsonnet?: ApplicationSourceJsonnet;
  recurse?: boolean;
};

export type ApplicationSourceHelm = {
  apiVersions?: Array<string>;
  fileParameters?: Array<HelmFileParameter>;
  ignoreMissingValueFiles?: boolean;
  kubeVersion?: string;
  namespace?: string;
  parameters?: Array<HelmParameter>;
  passCredentials?: boolean;
  releaseName?: string;
  skipCrds?: boolean;
  skipSchemaValidation?: boolean;
  skipTests?: boolean;
  valueFiles?: Array<string>;
  values?: string;
  valuesObject?: JsonObject;
  version?: string;
};

export type ApplicationSourceJsonnet = {
  extVars?: Array<JsonnetVar>;
  libs?: Array<string>;
  tlas?: Array<JsonnetVar>;
};

export type ApplicationSourceKustomize = {
  apiVersions?: Array<string>;
  commonAnnotations?: Record<string, string>;
  commonAnnotationsEnvsubst?: boolean;
  commonLabels?: Record<string, string>;
  components?: Array<string>;
  forceCommonAnnotations?: boolean;
  forceCommonLabels?: boolean;
  ignoreMissingComponents?: boolean;
  images?: Array<string>;
  kubeVersion?: string;
  labelIncludeTemplates?: boolean;
  labelWithoutSelector?: boolean;
  namePrefix?: string;
  nameSuffix?: string;
  namespace?: string;
  patches?: Array<KustomizePatch>;
  replicas?: Array<KustomizeReplica>;
  version?: string;
};

export type ApplicationSourcePlugin = {
  env?: Array<NameValue>;
  name?: string;
  parameters?: Array<PluginParameter>;
};

export type ApplicationSpec = {
  destination: ApplicationDestination;
  ignoreDifferences?: Array<ResourceIgnoreDifferences>;
  info?: Array<NameValue>;
  project: string;
  revisionHistoryLimit?: number;
  source?: ApplicationSource;
  sourceHydrator?: SourceHydrator;
  sources?: Array<ApplicationSource>;
  syncPolicy?: SyncPolicy;
};

export type ApplicationStatus = {
  conditions?: Array<ApplicationCondition>;
  controllerNamespace?: string;
  health?: HealthStatus;
  history?: Array<RevisionHistory>;
  observedAt?: string;
  operationState?: OperationState;
  reconciledAt?: string;
  resourceHealthSource?: string;
  resources?: Array<ResourceStatus>;
  sourceHydrator?: SourceHydratorStatus;
  sourceType?: string;
  sourceTypes?: Array<string>;
  summary?: ApplicationSummary;
  sync?: SyncStatus;
};

export type ApplicationSummary = {
  externalURLs?: Array<string>;
  images?: Array<string>;
  isAppOfApps?: boolean;
};

export type BasicAuth = {
  passwordRef: SecretRef;
  username: string;
};

export type BearerToken = {
  tokenRef: SecretRef;
};

export type ClusterDecisionResourceGenerator = {
  configMapRef: string;
  labelSelector?: LabelSelector;
  name?: string;
  requeueAfterSeconds?: number;
  template?: ApplicationSetTemplate;
  values?: Record<string, string>;
};

export type ClusterGenerator = {
  flatList?: boolean;
  selector?: LabelSelector;
  template?: ApplicationSetTemplate;
  values?: Record<string, string>;
};

export type ClusterResourceRestriction = {
  group: string;
  kind: string;
  name?: string;
};

export type ComparedTo = {
  destination: ApplicationDestination;
  ignoreDifferences?: Array<ResourceIgnoreDifferences>;
  source?: ApplicationSource;
  sources?: Array<ApplicationSource>;
};

export type ConfigMapKeyRef = {
  configMapName: string;
  key: string;
};

export type DestinationServiceAccount = {
  defaultServiceAccount: string;
  namespace?: string;
  server: string;
};

export type GitGenerator = {
  directories?: Array<GitGeneratorItem>;
  files?: Array<GitGeneratorItem>;
  pathParamPrefix?: string;
  repoURL: string;
  requeueAfterSeconds?: number;
  revision: string;
  template?: ApplicationSetTemplate;
  values?: Record<string, string>;
};

export type GitGeneratorItem = {
  exclude?: boolean;
  path: string;
};

export type GroupKind = {
  group: string;
  kind: string;
};

export type HealthStatus = {
  lastTransitionTime?: string;
  message?: string;
  status?: string;
};

export type HelmFileParameter = {
  name?: string;
  path?: string;
};

export type HelmParameter = {
  forceString?: boolean;
  name?: string;
  value?: string;
};

export type HydrateOperation = {
  drySHA?: string;
  finishedAt?: string;
  hydratedSHA?: string;
  message: string;
  phase: "Hydrating" | "Failed" | "Hydrated";
  sourceHydrator?: SourceHydrator;
  startedAt?: string;
};

export type JsonnetVar = {
  code?: boolean;
  name: string;
  value: string;
};

export type JwtToken = {
  exp?: number;
  iat: number;
  id?: string;
};

export type JwtTokens = {
  items?: Array<JwtToken>;
};

export type KustomizePatch = {
  options?: Record<string, boolean>;
  patch?: string;
  path?: string;
  target?: KustomizePatchTarget;
};

export type KustomizePatchTarget = {
  annotationSelector?: string;
  group?: string;
  kind?: string;
  labelSelector?: string;
  name?: string;
  namespace?: string;
  version?: string;
};

export type KustomizeReplica = {
  count: number | string;
  name: string;
};

export type LabelSelector = {
  matchExpressions?: Array<LabelSelectorRequirement>;
  matchLabels?: Record<string, string>;
};

export type LabelSelectorRequirement = {
  key: string;
  operator: string;
  values?: Array<string>;
};

export type ListGenerator = {
  elements?: Array<Json>;
  elementsYaml?: string;
  template?: ApplicationSetTemplate;
};

export type ManagedNamespaceMetadata = {
  annotations?: Record<string, string>;
  labels?: Record<string, string>;
};

export type MatrixGenerator = {
  generators: Array<NestedGenerator>;
  template?: ApplicationSetTemplate;
};

export type MergeGenerator = {
  generators: Array<NestedGenerator>;
  mergeKeys: Array<string>;
  template?: ApplicationSetTemplate;
};

export type NameValue = {
  name: string;
  value: string;
};

export type NestedGenerator = {
  clusterDecisionResource?: ClusterDecisionResourceGenerator;
  clusters?: ClusterGenerator;
  git?: GitGenerator;
  list?: ListGenerator;
  matrix?: Json;
  merge?: Json;
  plugin?: PluginGenerator;
  pullRequest?: PullRequestGenerator;
  scmProvider?: ScmProviderGenerator;
  selector?: LabelSelector;
};

export type Operation = {
  info?: Array<NameValue>;
  initiatedBy?: OperationInitiator;
  retry?: RetryStrategy;
  sync?: SyncOperation;
};

export type OperationInitiator = {
  automated?: boolean;
  username?: string;
};

export type OperationState = {
  finishedAt?: string;
  message?: string;
  operation: Operation;
  phase: string;
  retryCount?: number;
  startedAt: string;
  syncResult?: SyncOperationResult;
};

export type OrphanedResourceKey = {
  group?: string;
  kind?: string;
  name?: string;
};

export type OrphanedResources = {
  ignore?: Array<OrphanedResourceKey>;
  warn?: boolean;
};

export type PluginGenerator = {
  configMapRef: PluginGeneratorConfigMapRef;
  input?: PluginGeneratorInput;
  requeueAfterSeconds?: number;
  template?: ApplicationSetTemplate;
  values?: Record<string, string>;
};

export type PluginGeneratorConfigMapRef = {
  name: string;
};

export type PluginGeneratorInput = {
  parameters?: Record<string, Json>;
};

export type PluginParameter = {
  array?: Array<string>;
  map?: Record<string, string>;
  name?: string;
  string?: string;
};

export type PreservedFields = {
  annotations?: Array<string>;
  labels?: Array<string>;
};

export type ProjectRole = {
  description?: string;
  groups?: Array<string>;
  jwtTokens?: Array<JwtToken>;
  name: string;
  policies?: Array<string>;
};

export type PullRequestFilter = {
  branchMatch?: string;
  targetBranchMatch?: string;
  titleMatch?: string;
};

export type PullRequestGenerator = {
  azuredevops?: PullRequestGeneratorAzuredevops;
  bitbucket?: PullRequestGeneratorBitbucket;
  bitbucketServer?: PullRequestGeneratorBitbucketServer;
  continueOnRepoNotFoundError?: boolean;
  filters?: Array<PullRequestFilter>;
  gitea?: PullRequestGeneratorGitea;
  github?: PullRequestGeneratorGithub;
  gitlab?: PullRequestGeneratorGitlab;
  requeueAfterSeconds?: number;
  template?: ApplicationSetTemplate;
  values?: Record<string, string>;
};

export type PullRequestGeneratorAzuredevops = {
  api?: string;
  labels?: Array<string>;
  organization: string;
  project: string;
  repo: string;
  tokenRef?: SecretRef;
};

export type PullRequestGeneratorBitbucket = {
  api?: string;
  basicAuth?: BasicAuth;
  bearerToken?: BearerToken;
  owner: string;
  repo: string;
};

export type PullRequestGeneratorBitbucketServer = {
  api: string;
  basicAuth?: BasicAuth;
  bearerToken?: BearerToken;
  caRef?: ConfigMapKeyRef;
  insecure?: boolean;
  project: string;
  repo: string;
};

export type PullRequestGeneratorGitea = {
  api: string;
  insecure?: boolean;
  labels?: Array<string>;
  owner: string;
  repo: string;
  tokenRef?: SecretRef;
};

export type PullRequestGeneratorGithub = {
  api?: string;
  appSecretName?: string;
  labels?: Array<string>;
  owner: string;
  repo: string;
  tokenRef?: SecretRef;
};

export type PullRequestGeneratorGitlab = {
  api?: string;
  caRef?: ConfigMapKeyRef;
  insecure?: boolean;
  labels?: Array<string>;
  project: string;
  pullRequestState?: string;
  tokenRef?: SecretRef;
};

export type ResourceIgnoreDifferences = {
  group?: string;
  jqPathExpressions?: Array<string>;
  jsonPointers?: Array<string>;
  kind: string;
  managedFieldsManagers?: Array<string>;
  name?: string;
  namespace?: string;
};

export type ResourceResult = {
  group: string;
  hookPhase?: string;
  hookType?: string;
  images?: Array<string>;
  kind: string;
  message?: string;
  name: string;
  namespace: string;
  status?: string;
  syncPhase?: string;
  version: string;
};

export type ResourceStatus = {
  group?: string;
  health?: HealthStatus;
  hook?: boolean;
  kind?: string;
  name?: string;
  namespace?: string;
  requiresDeletionConfirmation?: boolean;
  requiresPruning?: boolean;
  status?: string;
  syncWave?: number;
  version?: string;
};

export type RetryStrategy = {
  backoff?: RetryStrategyBackoff;
  limit?: number;
  refresh?: boolean;
};

export type RetryStrategyBackoff = {
  duration?: string;
  factor?: number;
  maxDuration?: string;
};

export type RevisionHistory = {
  deployStartedAt?: string;
  deployedAt: string;
  id: number;
  initiatedBy?: OperationInitiator;
  revision?: string;
  revisions?: Array<string>;
  source?: ApplicationSource;
  sources?: Array<ApplicationSource>;
};

export type RollingSync = {
  steps?: Array<RollingSyncStep>;
};

export type RollingSyncStep = {
  matchExpressions?: Array<ApplicationMatchExpression>;
  maxUpdate?: number | string;
};

export type ScmProviderFilter = {
  branchMatch?: string;
  labelMatch?: string;
  pathsDoNotExist?: Array<string>;
  pathsExist?: Array<string>;
  repositoryMatch?: string;
};

export type ScmProviderGenerator = {
  awsCodeCommit?: ScmProviderGeneratorAwsCodeCommit;
  azureDevOps?: ScmProviderGeneratorAzureDevOps;
  bitbucket?: ScmProviderGeneratorBitbucket;
  bitbucketServer?: ScmProviderGeneratorBitbucketServer;
  cloneProtocol?: string;
  filters?: Array<ScmProviderFilter>;
  gitea?: ScmProviderGeneratorGitea;
  github?: ScmProviderGeneratorGithub;
  gitlab?: ScmProviderGeneratorGitlab;
  requeueAfterSeconds?: number;
  template?: ApplicationSetTemplate;
  values?: Record<string, string>;
};

export type ScmProviderGeneratorAwsCodeCommit = {
  allBranches?: boolean;
  region?: string;
  role?: string;
  tagFilters?: Array<TagFilter>;
};

export type ScmProviderGeneratorAzureDevOps = {
  accessTokenRef: SecretRef;
  allBranches?: boolean;
  api?: string;
  organization: string;
  teamProject: string;
};

export type ScmProviderGeneratorBitbucket = {
  allBranches?: boolean;
  appPasswordRef: SecretRef;
  owner: string;
  user: string;
};

export type ScmProviderGeneratorBitbucketServer = {
  allBranches?: boolean;
  api: string;
  basicAuth?: BasicAuth;
  bearerToken?: BearerToken;
  caRef?: ConfigMapKeyRef;
  insecure?: boolean;
  project: string;
};

export type ScmProviderGeneratorGitea = {
  allBranches?: boolean;
  api: string;
  excludeArchivedRepos?: boolean;
  insecure?: boolean;
  owner: string;
  tokenRef?: SecretRef;
};

export type ScmProviderGeneratorGithub = {
  allBranches?: boolean;
  api?: string;
  appSecretName?: string;
  excludeArchivedRepos?: boolean;
  organization: string;
  tokenRef?: SecretRef;
};

export type ScmProviderGeneratorGitlab = {
  allBranches?: boolean;
  api?: string;
  caRef?: ConfigMapKeyRef;
  group: string;
  includeArchivedRepos?: boolean;
  includeSharedProjects?: boolean;
  includeSubgroups?: boolean;
  insecure?: boolean;
  tokenRef?: SecretRef;
  topic?: string;
};

export type SecretRef = {
  key: string;
  secretName: string;
};

export type SignatureKey = {
  keyID: string;
};

export type SourceHydrator = {
  drySource: SourceHydratorDrySource;
  hydrateTo?: SourceHydratorHydrateTo;
  syncSource: SourceHydratorSyncSource;
};

export type SourceHydratorDrySource = {
  directory?: ApplicationSourceDirectory;
  helm?: ApplicationSourceHelm;
  kustomize?: ApplicationSourceKustomize;
  path: string;
  plugin?: ApplicationSourcePlugin;
  repoURL: string;
  targetRevision: string;
};

export type SourceHydratorHydrateTo = {
  targetBranch: string;
};

export type SourceHydratorStatus = {
  currentOperation?: HydrateOperation;
  lastComparedDryRevision?: string;
  lastSuccessfulOperation?: SuccessfulHydrateOperation;
};

export type SourceHydratorSyncSource = {
  path: string;
  repoURL?: string;
  targetBranch: string;
};

export type SourceIntegrity = {
  git: SourceIntegrityGit;
};

export type SourceIntegrityGit = {
  policies: Array<SourceIntegrityPolicy>;
};

export type SourceIntegrityPolicy = {
  gpg: SourceIntegrityPolicyGpg;
  repos: Array<SourceIntegrityPolicyRepo>;
};

export type SourceIntegrityPolicyGpg = {
  keys: Array<string>;
  mode: string;
};

export type SourceIntegrityPolicyRepo = {
  url: string;
};

export type SuccessfulHydrateOperation = {
  drySHA?: string;
  hydratedSHA?: string;
  sourceHydrator?: SourceHydrator;
};

export type SyncOperation = {
  autoHealAttemptsCount?: number;
  dryRun?: boolean;
  manifests?: Array<string>;
  prune?: boolean;
  resources?: Array<SyncOperationResource>;
  revision?: string;
  revisions?: Array<string>;
  source?: ApplicationSource;
  sources?: Array<ApplicationSource>;
  syncOptions?: Array<string>;
  syncStrategy?: SyncStrategy;
};

export type SyncOperationResource = {
  group?: string;
  kind: string;
  name: string;
  namespace?: string;
};

export type SyncOperationResult = {
  managedNamespaceMetadata?: ManagedNamespaceMetadata;
  resources?: Array<ResourceResult>;
  revision: string;
  revisions?: Array<string>;
  source?: ApplicationSource;
  sources?: Array<ApplicationSource>;
};

export type SyncPolicy = {
  automated?: SyncPolicyAutomated;
  managedNamespaceMetadata?: ManagedNamespaceMetadata;
  retry?: RetryStrategy;
  syncOptions?: Array<string>;
};

export type SyncPolicyAutomated = {
  allowEmpty?: boolean;
  enabled?: boolean;
  prune?: boolean;
  selfHeal?: boolean;
};

export type SyncStatus = {
  comparedTo?: ComparedTo;
  revision?: string;
  revisions?: Array<string>;
  status: string;
};

export type SyncStrategy = {
  apply?: SyncStrategyOptions;
  hook?: SyncStrategyOptions;
};

export type SyncStrategyOptions = {
  force?: boolean;
};

export type SyncWindow = {
  andOperator?: boolean;
  applications?: Array<string>;
  clusters?: Array<string>;
  description?: string;
  duration?: string;
  kind?: string;
  manualSync?: boolean;
  namespaces?: Array<string>;
  schedule?: string;
  syncOverrun?: boolean;
  timeZone?: string;
};

export type TagFilter = {
  key: string;
  value?: string;
};
