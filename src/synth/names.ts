// Default names and Terraform addresses. Users' state depends on both, so their results must never change.
import { isValidName } from '../checks/metadata';
import { CONSTRUCT_RULES } from '../findings/construct-rules';
import { Finding } from '../findings/finding';

/**
 * The id if it is a valid name, else the id in kebab case. Letters outside ASCII stay, for the name check to refuse.
 */
export function defaultName(id: string): string {
  if (isValidName(id)) return id;
  return id
    .replace(/([a-z0-9])([A-Z])/g, '$1-$2')
    .replace(/([A-Z])([A-Z][a-z])/g, '$1-$2')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');
}

/** The construct's path has no part in this, so that moving a construct does not replace its object. */
export function defaultLogicalId(prefix: string | undefined, kind: string, name: string): string {
  const start = !prefix ? '' : /[-_]$/.test(prefix) ? prefix : `${prefix}_`;
  return `${start}${kind.toLowerCase()}_${name.replace(/[^\w-]/g, '_')}`;
}

/** Such an id names the main child of a reusable construct. Every use of that construct would give the same name. */
export function checkGenericId(id: string): Finding[] {
  if (!['Resource', 'Default', 'App', 'Application'].includes(id)) return [];
  const fix = 'give a name, such as the id of the construct around it; if the object is deployed, the name that it has';
  return [
    {
      rule: CONSTRUCT_RULES.genericName,
      path: ['name'],
      value: defaultName(id),
      problem: 'comes from the construct id',
      fix,
    },
  ];
}
