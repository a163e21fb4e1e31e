// Reads the status of one live application, after whatever in the stack manages it.
import { ITerraformDependable, TerraformProvider } from 'cdktf';
import { Construct } from 'constructs';
import { Built } from './build';
import { applySkipsAndLevels } from './check';
import { Analysis } from './findings';
import { clusterOf } from './installations';
import { ManagedObject } from './managed-object';
import { declaredDependencies, Dependent } from './order';
import { scopeOf } from './scope';
import { API_VERSION } from '../argocd/application';
import { CONSTRUCT_RULES } from '../findings/construct-rules';
import { Finding } from '../findings/finding';
import { unsupported } from '../terraform/backends/backend';
import { addressOf } from '../terraform/generated-resource';
import { canLookUp, LiveObject } from '../terraform/look-up';
import { StackIndex } from '../terraform/stack-index';
import { bindTokens } from '../terraform/tokens';
import { capture } from '../values/capture';
import { Marker } from '../values/marker';
import { identity, Manifest } from '../values/value';

interface StatusReader extends Dependent {
  readonly element: LiveObject;
  /** The application's kind, name and namespace. */
  readonly target: Manifest;
  /** What is wrong with its props. */
  readonly findings: Finding[];
}

interface ReaderOptions {
  readonly name: string;
  readonly argocdNamespace?: string;
  readonly provider?: TerraformProvider;
  readonly dependsOn?: ITerraformDependable[];
}

export const READER = new Marker<StatusReader>('StatusReader');

/** Gives a construct the data source that reads an application. */
export function addReader(construct: Construct, options: ReaderOptions, findings: Finding[]): LiveObject {
  const scope = scopeOf(construct);
  const shared = scope.provider?.terraformResourceType === 'kubernetes' ? scope.provider : undefined;
  const element = new LiveObject(construct, options.provider ?? shared);
  const metadata = { name: options.name, namespace: options.argocdNamespace ?? scope.namespace ?? 'argocd' };
  const target = capture({ apiVersion: API_VERSION, kind: 'Application', metadata }) as Manifest;
  READER.set(construct, {
    element,
    target,
    findings: applySkipsAndLevels(findings, scope),
    dependsOn: [...(options.dependsOn ?? [])],
  });
  return element;
}

export interface ReaderAnalysis extends Analysis {
  readonly address: string;
  readonly dependsOn: string[];
}

export function analyseReaders(
  readers: StatusReader[],
  builds: Built<ManagedObject>[],
  index: StackIndex,
): ReaderAnalysis[] {
  if (readers.length === 0) return [];
  const keyOf = (cluster: string, { kind, metadata }: Manifest): string =>
    identity([cluster, kind, metadata.namespace, metadata.name]);
  const managed = new Map(
    builds.map((built) => [
      keyOf(clusterOf(built.object.scope, built.object.resources.settings.provider), built.manifest),
      built,
    ]),
  );
  const declaredBy = declaredDependencies(index.stack);

  return readers.map((reader) => {
    const {
      element,
      element: { provider },
    } = reader;
    const target = bindTokens(element, reader.target) as Manifest;
    const built = managed.get(keyOf(clusterOf(scopeOf(element), provider), target));
    const dependsOn = [...new Set([...declaredBy(reader), ...(built ? [addressOf(built.object.resources.last)] : [])])];
    const findings = [...reader.findings];
    if (built && !canLookUp(built.manifest)) {
      findings.push(
        unsupported(
          'name',
          target.metadata.name,
          "names an application with several sources, on which the Kubernetes provider's data sources crash after the first sync",
          'use wait: true on the application to hold the deploy until it is healthy, or read its status with kubectl',
        ),
      );
    }
    if ((provider ?? index.defaultProvider)?.terraformResourceType !== 'kubernetes') {
      findings.push({
        rule: CONSTRUCT_RULES.provider,
        path: ['provider'],
        problem: 'must be a KubernetesProvider, since alekc/kubectl has no data source that reads an object',
        fix: 'add a KubernetesProvider for the same cluster, and pass it if it has an alias',
      });
    }
    const writeBlocks = (): void => element.write(target, dependsOn);
    return { construct: element.node.scope!, address: `data.${addressOf(element)}`, dependsOn, findings, writeBlocks };
  });
}
