// Every object that a program declares, wherever it does: in a stack, below an `ArgoManifests`, or as a row of a set.
import { TerraformProvider, TerraformStack } from 'cdktf';
import { IConstruct } from 'constructs';
import { build } from './build';
import { FILE_OBJECT, OBJECT, PlacedObject } from './managed-object';
import { defaultLogicalId } from './names';
import { SCOPE } from './scope';
import { enclosingStack } from './stack';
import { knownApplications } from '../argocd/application-set/known-applications';
import { Kind } from '../argocd/kinds';
import { TerraformResources } from '../terraform/resources';
import { capture } from '../values/capture';

export interface Declaration {
  readonly kind: Kind;
  readonly name: string;
  readonly namespace: string;
  /** The stack that the construct is in, whether or not Terraform manages the object. */
  readonly stack?: TerraformStack;
  /** Missing for an object in a file, and for a row of a set. */
  readonly resources?: TerraformResources;
  /** The provider that the code gives for its cluster. */
  readonly provider?: TerraformProvider;
  /** Whether it goes to the cluster of its stack's default provider, if it has no provider of its own. */
  readonly usesDefaultProvider: boolean;
  readonly isProtected: boolean;
  /** The logical ids that it would have with no prefix, and below each prefix around it, from the outermost. */
  readonly defaultIds: string[];
}

export function isManagedIn(
  object: Declaration,
  stack: TerraformStack,
): object is Declaration & { resources: TerraformResources } {
  return object.stack === stack && object.resources !== undefined;
}

export function declarationsIn(constructs: IConstruct[]): Declaration[] {
  return constructs
    .flatMap((construct) => OBJECT.get(construct) ?? FILE_OBJECT.get(construct) ?? [])
    .flatMap((object) => {
      const rows = object.kind === 'ApplicationSet' ? knownApplications(build(object).manifest) : [];
      const own = { ...declaration(object, object.kind, object.name), resources: object.resources };
      return [own, ...rows.map((name) => declaration(object, 'Application', name))];
    });
}

function declaration(
  { construct, namespace, scope, resources, isProtected }: PlacedObject,
  kind: Kind,
  name: string,
): Declaration {
  const prefixes = new Set([undefined, ...construct.node.scopes.map((outer) => SCOPE.get(outer)?.logicalIdPrefix)]);
  return {
    kind,
    name,
    namespace,
    stack: enclosingStack(construct),
    provider: resources?.settings.provider ?? scope.provider,
    usesDefaultProvider: resources !== undefined,
    isProtected,
    defaultIds: isLiteral(name) ? [...prefixes].map((prefix) => defaultLogicalId(prefix, kind, name)) : [],
  };
}

/** A name with a token gives no address. */
function isLiteral(name: string): boolean {
  return typeof capture(name) === 'string';
}
