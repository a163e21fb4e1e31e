// Whether each object of a stack has a provider, a Terraform address of its own, and a name of its own in its cluster.
import { TerraformProvider, TerraformStack } from 'cdktf';
import { IConstruct } from 'constructs';
import { Built } from './build';
import { FORGOTTEN } from './earlier-ids';
import { Analysis } from './findings';
import { clusterOf } from './installations';
import { ManagedObject } from './managed-object';
import { defaultName } from './names';
import { CONSTRUCT_RULES } from '../findings/construct-rules';
import { Finding } from '../findings/finding';
import { invalid } from '../findings/invalid-prop';
import { stackOverridesAt } from '../terraform/direct-settings';
import { addressOf } from '../terraform/generated-resource';
import { needsCopy } from '../terraform/provider-alias';
import { StackIndex } from '../terraform/stack-index';
import { identity } from '../values/value';

export function checkPlacement(builds: Built<ManagedObject>[], index: StackIndex): Map<Built, Finding[]> {
  const byAddress = new Map<string, ManagedObject>();
  const byName = new Map<string, ManagedObject>();

  function checkUnique({ object, manifest: { kind, metadata } }: Built<ManagedObject>): Finding[] {
    const { main, settings } = object.resources;
    const address = addressKey(kind, main.friendlyUniqueId);
    const rival = byAddress.get(address)?.construct ?? index.resourceAt(addressOf(main));
    if (rival) {
      const { id } = object.construct.node;
      const fix =
        rival.node.id === id && object.name === defaultName(id)
          ? `remove one if they are the same object; else both are named after their construct id "${id}", so pass each its own name, ` +
            'as in { name: id } with the id of the construct around it'
          : 'remove one if they are the same object; else give one another name or a logicalId, or put each under an ArgoCd with a logicalIdPrefix';
      const problem = `gives the same Terraform address as that of ${rival.node.path}`;
      return [{ rule: CONSTRUCT_RULES.duplicateAddress, path: ['logicalId'], value: addressOf(main), problem, fix }];
    }
    byAddress.set(address, object);

    const nameKey = `${clusterOf(object.scope, settings.provider)} ${kind} ${identity(metadata.namespace)} ${identity(metadata.name)}`;
    const twin = byName.get(nameKey);
    byName.set(nameKey, object);
    return !twin
      ? []
      : [
          {
            rule: CONSTRUCT_RULES.duplicateObject,
            path: ['metadata', 'name'],
            value: metadata.name,
            problem: `names the ${kind} that ${twin.construct.node.path} manages`,
            fix: 'give one of them another name, namespace or provider',
          },
        ];
  }
  return new Map(
    builds.map((built) => [
      built,
      [...checkProvider(built.object.resources.settings.provider, index), ...checkUnique(built)],
    ]),
  );
}

/** An object that is forgotten must have left the stack's code. */
export function checkForgotten(constructs: IConstruct[], builds: Built<ManagedObject>[]): Analysis[] {
  const declared = new Map(
    builds.map(({ object }) => [addressKey(object.kind, object.resources.main.friendlyUniqueId), object.construct]),
  );
  return constructs.flatMap((construct) => {
    const forgotten = FORGOTTEN.get(construct);
    const twin = forgotten && declared.get(addressKey(forgotten.kind, forgotten.id));
    if (!twin) return [];
    const problem = `is still the address of ${twin.node.path}`;
    return { construct, findings: invalid(['forget'], forgotten.id, problem, 'remove that from this stack') };
  });
}

/** Without the resource type, since each object's address on the other back end is taken by its `removed` block. */
function addressKey(kind: string, logicalId: string): string {
  return `${kind === 'Secret'} ${logicalId}`;
}

function checkProvider(
  provider: TerraformProvider | undefined,
  { stack, clusterProviders, defaultProvider }: StackIndex,
): Finding[] {
  const refuse = (problem: string, fix: string): Finding[] => [
    { rule: CONSTRUCT_RULES.provider, path: ['provider'], value: provider?.node.path, problem, fix },
  ];
  if (provider) {
    const type = provider.terraformResourceType;
    if (TerraformStack.of(provider) !== stack) {
      return refuse('is in another stack', `create a provider in the stack ${stack.node.id}`);
    }
    if (!clusterProviders.includes(provider)) {
      return refuse(`is a provider for ${type}`, 'pass a KubernetesProvider or a provider for alekc/kubectl');
    }
    return needsCopy(provider) && Object.keys(stackOverridesAt(stack, ['provider', type])).length > 0
      ? refuse(
          'is overridden on the stack, which does not reach the copy of it that objects use',
          'call addOverride on the provider instead',
        )
      : [];
  }
  if (defaultProvider) return [];
  const [usable] = clusterProviders;
  return usable
    ? refuse(
        'is not set, and the stack has no KubernetesProvider without an alias',
        `pass ${usable.node.path} as provider, here or to an ArgoCd`,
      )
    : refuse(
        'is not set, and the stack has no Kubernetes provider',
        'add new KubernetesProvider(stack, "kubernetes", { configPath: "~/.kube/config" })',
      );
}
