// Reading a live object, status included, through the Kubernetes provider.
import { IResolveContext, TerraformDataSource, TerraformProvider, TerraformResource, Token } from 'cdktf';
import { Construct } from 'constructs';
import { Block, Body } from './block';
import { expression } from './expression';
import { generatedResource } from './generated-resource';
import { evaluate, text } from '../values/operations';
import { formatPath } from '../values/pointer';
import { itemsOf, Manifest, Path, valueAt } from '../values/value';

/** The plural data source, because the singular one answers a missing object with an error about the provider. */
export const LOOK_UP_TYPE = 'kubernetes_resources';

/** The provider's data sources crash on an application with several sources after its first sync. */
export function canLookUp(manifest: Manifest): boolean {
  return itemsOf(valueAt(manifest.spec, ['sources'])).length < 2;
}

/** The arguments that find the object of a manifest's kind, namespace and name. */
export function lookUpArguments({ apiVersion, kind, metadata }: Manifest): Body {
  return {
    api_version: apiVersion,
    kind,
    namespace: metadata.namespace,
    field_selector: evaluate(text('metadata.name=', metadata.name)),
  };
}

/**
 * A data source for one object, which must exist. The cast is safe: a data source has all that `generatedResource`
 * uses.
 */
export class LiveObject extends generatedResource(TerraformDataSource as unknown as typeof TerraformResource) {
  constructor(scope: Construct, provider: TerraformProvider | undefined) {
    super(scope, 'Resource', {
      terraformResourceType: LOOK_UP_TYPE,
      terraformGeneratorMetadata: { providerName: 'kubernetes' },
      provider,
    });
  }

  /** Sets its blocks, for cdktf to write. */
  public write(target: Manifest, dependsOn: string[]): void {
    const { kind, metadata } = target;
    const missing = evaluate(
      text(`There is no ${kind} named `, metadata.name, ' in the namespace ', metadata.namespace, '.'),
    );
    const postcondition = new Block({ condition: expression`length(self.objects) == 1`, error_message: missing });
    this.blocks = { body: lookUpArguments(target), dependsOn, lifecycle: { postcondition } };
  }

  /**
   * A token for the first of these text fields that the object has, else for `fallback`, which must be a plain word or
   * empty.
   */
  public textAt(paths: Path[], fallback: string): string {
    const objects = Token.asString(this.interpolationForAttribute('objects'));
    // `coalesce` fails on a null, which is how the provider gives a field that is not there.
    const attempts = paths.map((path) => `coalesce(${objects}[0].${formatPath(path)})`);
    return Token.asString({
      creationStack: [],
      resolve: (context: IResolveContext) => {
        const bare = context.suppressBraces;
        context.suppressBraces = true;
        const code = context.resolve(`try(${attempts.join(', ')}, "${fallback}")`);
        return bare ? code : `\${${code}}`;
      },
    });
  }
}
