import { messagesOf, objectOf, secretOf } from './support';
import { PERMISSIONS } from '../../../src/checks/project/permissions';
import { Manifest } from '../../../src/values/value';

export const HOST = 'https://code.example.org';
export const [EAST, WEST] = ['https://east.example.org', 'https://west.example.org'];
export const LOCAL = 'https://kubernetes.default.svc';
export const ANYWHERE = { server: '*', namespace: '*' };
export const NAMESPACE = { group: '', kind: 'Namespace' };
export const CREATES_NAMESPACE = { syncPolicy: { syncOptions: ['Validate=false', 'CreateNamespace=true'] } };
export const FREEZE = { kind: 'deny', schedule: '0 22 * * *', duration: '8h' };
export const east = (keys = {}) => secretOf('cluster', { name: 'east', server: EAST, ...keys });

export interface Setting {
  others?: Manifest[];
  version?: string;
  namespace?: any;
}

/** The messages about an application, in a project that permits all that `project` does not restrict. */
export function judge(project: object, spec: object, { others = [east()], version, namespace }: Setting = {}) {
  const app = {
    project: 'shop',
    source: { repoURL: `${HOST}/shop/cart` },
    destination: { server: EAST, namespace: 'cart' },
    ...spec,
  };
  const restrictions = objectOf('AppProject', 'shop', { sourceRepos: ['*'], destinations: [ANYWHERE], ...project });
  return messagesOf(PERMISSIONS, objectOf('Application', 'cart', app, namespace), [restrictions, ...others], {
    version,
  });
}

export const verdict = (messages: string[], rule: string) =>
  messages.length === 0 ? 'permits' : messages.every((text) => text.endsWith(`[${rule}]`)) && 'refuses';
