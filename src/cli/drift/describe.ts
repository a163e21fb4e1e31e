// Differences as they may be printed: without secrets.
import { Difference } from './differences';
import { TERRAFORM } from './managers';
import { OnDeploy, OwnedDifference } from './on-deploy';
import { isSecretInDocument } from '../../findings/secrets';
import { formatPath } from '../../values/pointer';
import { isTree, Path, Tree, Value } from '../../values/value';
import { Declared } from '../input/declared';
import { mapLeaves } from '../render/data';
import { SecretTracer } from '../render/secret-tracing';
import { HIDDEN, KnownSecrets } from '../render/secrets';
import { fieldName } from '../wait/messages';

export interface DriftedField {
  /** Such as `spec.source.helm.parameters[0].value`, or `spec.source.helm.values.image.tag` for a key in the text. */
  readonly field: string;
  /** The `name` of the list item that the field is, or is in. */
  readonly item?: string;
  /** `added` is only in the cluster, and `missing` only in the code. */
  readonly change: 'changed' | 'added' | 'missing';
  readonly declared?: Value;
  readonly live?: Value;
  /** Who wrote the live value. For a field in a list, that is whoever last changed any of the list. */
  readonly managers: string[];
  readonly onDeploy: OnDeploy;
}

export function describeDifferences(
  declared: Declared,
  live: Tree,
  found: (OwnedDifference & { onDeploy: OnDeploy })[],
  unknown: Difference[],
): { fields: DriftedField[]; unknown: string[] } {
  if (found.length + unknown.length === 0) return { fields: [], unknown: [] };
  const { sensitive = false } = declared;
  const secrets = secretsOf(declared, live);
  const nameOf = (path: Path): string => secrets.inMessage(fieldName(path, sensitive));
  const fields = found.map((difference): DriftedField => {
    const { path, item, managers } = difference;
    const shown = [
      conceal(difference.declared, declared.manifest, path, secrets),
      conceal(difference.live, live, path, secrets),
    ];
    // What is secret on one side is hidden on both, and a value would give away the keys that the name leaves out.
    const isHidden = shown.includes(HIDDEN) || fieldName(path, sensitive) !== formatPath(path);
    const [ours, theirs] = shown.map((value) => (value !== undefined && isHidden ? HIDDEN : value));
    return {
      field: nameOf(path),
      item: item && !sensitive ? secrets.inMessage(item) : undefined,
      change: difference.change as DriftedField['change'],
      declared: ours,
      live: theirs,
      // `kubernetes_manifest` sends back what others wrote, and then owns it with them.
      managers: managers.length > 1 ? managers.filter((manager) => manager !== TERRAFORM) : managers,
      onDeploy: difference.onDeploy,
    };
  });
  return { fields, unknown: [...new Set(unknown.map(({ path }) => nameOf(path)))] };
}

/** Nothing has been rendered, so each value that a chart may put into a Secret counts as secret. */
function secretsOf({ manifest, sensitive, secrets }: Declared, live: Tree): KnownSecrets {
  const versions = [manifest, live].map((one) => ({ key: '', manifest: one, sensitive, secrets }));
  return new SecretTracer(versions).secretsOf('');
}

function conceal(value: Value | undefined, manifest: Tree, path: Path, secrets: KnownSecrets): Value | undefined {
  if (value === undefined) return undefined;
  // The policy reads the keys that lead to a value, so the value must stand at its path, also inside Helm's text.
  const document = withValueAt(manifest, path, value) as Tree;
  const inManifest = secrets.inManifest(document);
  return mapLeaves(value, (leaf, at) => (isSecretInDocument(document, at) ? HIDDEN : inManifest(leaf, at)), path);
}

function withValueAt(parent: Value | undefined, [key, ...rest]: Path, value: Value): Value {
  if (key === undefined) return value;
  if (typeof key === 'string') {
    const map = isTree(parent) ? parent : {};
    return { ...map, [key]: withValueAt(map[key], rest, value) };
  }
  const list = Array.isArray(parent) ? [...parent] : [];
  list[key] = withValueAt(list[key], rest, value);
  return list;
}
