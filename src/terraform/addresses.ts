// The Terraform addresses of an object and of its gates. Users' state holds them, so they must never change.
import { Kind } from '../argocd/kinds';

const INSTANCE_KEY = /\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g;
const RESOURCE_ADDRESS = /^(?:module\.[\w-]+\.)*(?!module\.|data\.)([A-Za-z][\w-]*)\.[A-Za-z_][\w-]*$/;

/** The address of a resource as a whole, from that of one of its instances. */
export function withoutInstanceKeys(address: string): string {
  return address.replace(INSTANCE_KEY, '');
}

/** The resource type in a Terraform address, or nothing if the text is no address of a resource. */
export function resourceTypeIn(address: string): string | undefined {
  return RESOURCE_ADDRESS.exec(withoutInstanceKeys(address))?.[1];
}

/** What comes before an object's logical id in its address, on each back end. */
export function objectPrefixes(kind: Kind): string[] {
  return [kind === 'Secret' ? 'kubernetes_secret_v1.' : 'kubernetes_manifest.', 'kubectl_manifest.'];
}

/** The same for each gate that an object may have. */
export function gatePrefixes(kind: Kind): string[] {
  if (kind === 'ApplicationSet') return ['terraform_data.wait_'];
  return kind === 'Application' ? ['terraform_data.validate_', 'terraform_data.wait_', 'kubectl_manifest.wait_'] : [];
}
