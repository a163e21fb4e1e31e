// Who has written a field, going by the API server's record in `managedFields`.
import { Path, Tree, Value, valueAt } from '../../values/value';
import { listAt, textAt } from '../render/data';

/** The manager that both back ends apply Argo CD's objects with. */
export const TERRAFORM = 'Terraform';

/** These apply YAML. Each removes a field that it alone has written, once the YAML no longer has it. */
export const APPLIERS = ['kubectl', 'argocd-controller', 'helm'];

/** These also send back fields that others wrote, and then own them if they are inside a list. */
export const REWRITERS = [TERRAFORM, 'argocd-application-controller'];

/**
 * The managers of a field. Whoever owns one of Argo CD's lists owns all that is in it, but each finalizer has its own:
 * `finalizer` says which is meant.
 */
export function managersOf(live: Tree, path: Path, finalizer?: Value): string[] {
  const index = path.findIndex((key) => typeof key === 'number');
  const keys = (index < 0 ? path : path.slice(0, index)).map((key) => `f:${key}`);
  if (keys[0] === 'f:stringData') keys[0] = 'f:data';
  if (keys[1] === 'f:finalizers' && index >= 0) keys.push(`v:${JSON.stringify(finalizer)}`);
  const owners = listAt(live, 'metadata', 'managedFields').filter((owner) => valueAt(owner, ['fieldsV1', ...keys]));
  return [...new Set(owners.map((owner) => textAt(owner, 'manager')).filter(Boolean))];
}
