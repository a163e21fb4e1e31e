import { Schema } from './read';

/**
 * Names for structs, by the parent type and the field at which each is first met. Most are those of Argo CD's API
 * reference. A struct that is not listed is named after its parent and its field, as `ApplicationSourceHelm` is.
 */
const NAMES: Record<string, string> = {
  'Application.operation': 'Operation',
  'ApplicationSpec.destination': 'ApplicationDestination',
  'ApplicationSpec.ignoreDifferences': 'ResourceIgnoreDifferences',
  'ApplicationSpec.info': 'NameValue',
  'ApplicationSpec.source': 'ApplicationSource',
  'ApplicationSpec.sourceHydrator': 'SourceHydrator',
  'ApplicationSpec.syncPolicy': 'SyncPolicy',
  'ApplicationSourceDirectory.jsonnet': 'ApplicationSourceJsonnet',
  'ApplicationSourceJsonnet.extVars': 'JsonnetVar',
  'ApplicationSourceHelm.fileParameters': 'HelmFileParameter',
  'ApplicationSourceHelm.parameters': 'HelmParameter',
  'ApplicationSourceKustomize.patches': 'KustomizePatch',
  'ApplicationSourceKustomize.replicas': 'KustomizeReplica',
  'ApplicationSourcePlugin.parameters': 'PluginParameter',
  'SyncPolicy.managedNamespaceMetadata': 'ManagedNamespaceMetadata',
  'SyncPolicy.retry': 'RetryStrategy',
  'Operation.initiatedBy': 'OperationInitiator',
  'Operation.sync': 'SyncOperation',
  'SyncOperation.resources': 'SyncOperationResource',
  'SyncOperation.syncStrategy': 'SyncStrategy',
  'SyncStrategy.apply': 'SyncStrategyOptions',
  'ApplicationStatus.conditions': 'ApplicationCondition',
  'ApplicationStatus.health': 'HealthStatus',
  'ApplicationStatus.history': 'RevisionHistory',
  'ApplicationStatus.operationState': 'OperationState',
  'ApplicationStatus.resources': 'ResourceStatus',
  'ApplicationStatus.sourceHydrator': 'SourceHydratorStatus',
  'ApplicationStatus.summary': 'ApplicationSummary',
  'ApplicationStatus.sync': 'SyncStatus',
  'OperationState.syncResult': 'SyncOperationResult',
  'SyncOperationResult.resources': 'ResourceResult',
  'SourceHydratorStatus.currentOperation': 'HydrateOperation',
  'SourceHydratorStatus.lastSuccessfulOperation': 'SuccessfulHydrateOperation',
  'SyncStatus.comparedTo': 'ComparedTo',

  'AppProjectSpec.clusterResourceBlacklist': 'ClusterResourceRestriction',
  'AppProjectSpec.destinationServiceAccounts': 'DestinationServiceAccount',
  'AppProjectSpec.namespaceResourceBlacklist': 'GroupKind',
  'AppProjectSpec.orphanedResources': 'OrphanedResources',
  'AppProjectSpec.roles': 'ProjectRole',
  'AppProjectSpec.signatureKeys': 'SignatureKey',
  'AppProjectSpec.sourceIntegrity': 'SourceIntegrity',
  'AppProjectSpec.syncWindows': 'SyncWindow',
  'OrphanedResources.ignore': 'OrphanedResourceKey',
  'ProjectRole.jwtTokens': 'JwtToken',
  'SourceIntegrityGit.policies': 'SourceIntegrityPolicy',
  'SourceIntegrityPolicy.repos': 'SourceIntegrityPolicyRepo',
  'AppProjectStatus.jwtTokensByRole': 'JwtTokens',

  'ApplicationSetSpec.generators': 'ApplicationSetGenerator',
  'ApplicationSetSpec.ignoreApplicationDifferences': 'ApplicationSetIgnoreDifferences',
  'ApplicationSetSpec.preservedFields': 'PreservedFields',
  'ApplicationSetSpec.strategy': 'ApplicationSetStrategy',
  'ApplicationSetSpec.syncPolicy': 'ApplicationSetSyncPolicy',
  'ApplicationSetGenerator.clusterDecisionResource': 'ClusterDecisionResourceGenerator',
  'ApplicationSetGenerator.clusters': 'ClusterGenerator',
  'ApplicationSetGenerator.git': 'GitGenerator',
  'ApplicationSetGenerator.list': 'ListGenerator',
  'ApplicationSetGenerator.matrix': 'MatrixGenerator',
  'ApplicationSetGenerator.merge': 'MergeGenerator',
  'ClusterDecisionResourceGenerator.labelSelector': 'LabelSelector',
  'ClusterDecisionResourceGenerator.template': 'ApplicationSetTemplate',
  'LabelSelector.matchExpressions': 'LabelSelectorRequirement',
  'GitGenerator.directories': 'GitGeneratorItem',
  'MatrixGenerator.generators': 'NestedGenerator',
  'NestedGenerator.plugin': 'PluginGenerator',
  'NestedGenerator.pullRequest': 'PullRequestGenerator',
  'NestedGenerator.scmProvider': 'ScmProviderGenerator',
  'PullRequestGenerator.filters': 'PullRequestFilter',
  'PullRequestGeneratorAzuredevops.tokenRef': 'SecretRef',
  'PullRequestGeneratorBitbucket.basicAuth': 'BasicAuth',
  'PullRequestGeneratorBitbucket.bearerToken': 'BearerToken',
  'PullRequestGeneratorBitbucketServer.caRef': 'ConfigMapKeyRef',
  'ScmProviderGenerator.filters': 'ScmProviderFilter',
  'ScmProviderGeneratorAwsCodeCommit.tagFilters': 'TagFilter',
  'ApplicationSetStrategy.rollingSync': 'RollingSync',
  'RollingSync.steps': 'RollingSyncStep',
  'RollingSyncStep.matchExpressions': 'ApplicationMatchExpression',
  'ApplicationSetStatus.applicationStatus': 'ApplicationSetApplicationStatus',
  'ApplicationSetStatus.conditions': 'ApplicationSetCondition',
};

/** The text of types.generated.ts. */
export function typesFile(schemas: Map<string, Schema>): string {
  const nameByBody = new Map<string, string>();

  function typeOf(schema: Schema, name: string): string {
    if (schema['x-kubernetes-int-or-string']) return 'number | string';
    if (schema['x-kubernetes-preserve-unknown-fields']) return schema.type === 'object' ? 'JsonObject' : 'Json';
    if (schema.items) return `Array<${typeOf(schema.items, name)}>`;
    if (schema.additionalProperties) return `Record<string, ${typeOf(schema.additionalProperties, name)}>`;
    if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
    if (schema.type === 'integer') return 'number';
    // A CRD leaves only the object's own metadata without properties.
    if (schema.type === 'object') return schema.properties ? structOf(schema, name) : 'ObjectMeta';
    return schema.type!;
  }

  function structOf({ properties = {}, required = [] }: Schema, name: string): string {
    // `spec` comes first, so that a struct which `operation` and `status` repeat is named after its place there.
    const fields = Object.keys(properties).sort((a, b) => Number(b === 'spec') - Number(a === 'spec'));
    const body = fields
      .map((field) => {
        const fieldTypeName = NAMES[`${name}.${field}`] ?? name + field[0].toUpperCase() + field.slice(1);
        return `  ${field}${required.includes(field) ? '' : '?'}: ${typeOf(properties[field], fieldTypeName)};\n`;
      })
      .join('');
    if (!nameByBody.has(body)) nameByBody.set(body, name);
    return nameByBody.get(body)!;
  }

  for (const [kind, schema] of schemas) structOf(schema, kind);

  return [
    '// Generated from the CRDs of Argo CD by `npm run field-table`. Do not edit.',
    '// These are aliases because TypeScript does not let an interface be passed where a `JsonObject` is expected.',
    "import { Json, JsonObject, ObjectMeta } from './object-meta';",
    '',
    ...[...nameByBody]
      .sort(([, a], [, b]) => (a < b ? -1 : 1))
      .map(([body, name]) => `export type ${name} = {\n${body}};\n`),
  ].join('\n');
}
