// Whether `writeOnly` can keep a Secret's values out of the state.
import { Built } from './build';
import { ManagedObject } from './managed-object';
import { CONSTRUCT_RULES } from '../findings/construct-rules';
import { Finding } from '../findings/finding';
import { unsupported } from '../terraform/backends/backend';
import { sendsWriteOnly } from '../terraform/backends/secret-data';
import { secretParts } from '../terraform/secret-parts';
import { addressesIn, codeIn, StackIndex } from '../terraform/stack-index';

export function checkWriteOnly({ object, manifest }: Built<ManagedObject>, index: StackIndex): Finding[] {
  const { settings } = object.resources;
  if (settings.writeOnlyRevision === undefined) return [];
  if (settings.provider?.terraformResourceType === 'kubectl') {
    const problem = 'cannot be set on the kubectl back end, which keeps every value in the state';
    return [unsupported('writeOnly', undefined, problem, 'give this object a KubernetesProvider as its provider')];
  }
  if (!sendsWriteOnly(settings)) return [];
  return secretParts(manifest).secrets.flatMap(({ path, value }) => {
    const source = addressesIn(index.withLocals(codeIn(value))).find(
      (address) => address.startsWith('data.') || index.resourceAt(address),
    );
    if (!source) return [];
    return {
      rule: CONSTRUCT_RULES.writeOnlyInState,
      path: ['stringData', ...path],
      problem: `comes from ${source}, so the state holds it despite writeOnly, and a new value would not be sent`,
      fix: 'take it from a variable of this stack or from an ephemeral resource, or remove writeOnly',
    };
  });
}
