// One object as the cluster holds it, and as the deploy leaves it.
import { isDeepStrictEqual } from 'node:util';
import { withoutLiveProject } from './cluster-secrets';
import { withValue } from '../../values/pointer';
import { isUnknown } from '../../values/unknown';
import { Path, Tree, valueAt } from '../../values/value';
import { comparable } from '../drift/comparable';
import { DriftedField, findDrift } from '../drift/drift';
import { APPLIERS, TERRAFORM } from '../drift/managers';
import { Declared } from '../input/declared';
import { mapLeaves, stringsIn } from '../render/data';

/** What these have written came from the code. */
const DEPLOYERS = [TERRAFORM, ...APPLIERS, 'kubectl-client-side-apply'];

export interface ObjectSides {
  readonly before: Declared;
  readonly after: Declared;
  /** The names of the fields that have not been compared, since only a plan has their values. */
  readonly unknown: string[];
}

/** `deployed` is what Terraform's state has of it. In a plan, a value that is unknown is one that may change. */
export function sidesOfObject(
  code: Declared,
  deployed: Declared | undefined,
  live: Tree,
  isPlan: boolean,
): ObjectSides {
  const declared = withSecretsOfBoth(withoutChangedIgnores(code, deployed), deployed, live, isPlan);
  const drift = findDrift(declared, live, deployed?.manifest);
  const edited = deployed && findDrift({ ...declared, manifest: deployed.manifest }, live).fields;
  const isEdit = ({ field, managers, onDeploy }: DriftedField): boolean =>
    onDeploy !== 'reverted' ||
    (edited ? edited.some((one) => one.field === field) : managers.some((manager) => !DEPLOYERS.includes(manager)));
  // An object that Terraform makes anew keeps nothing.
  const isReplaced = deployed?.resource?.action === 'destroy';
  const planned = isPlan ? withNewUnknowns(drift.after, comparable(code.manifest), deployed?.manifest) : drift.after;
  const versions = [code.manifest, deployed?.manifest ?? {}];
  const [before, after] = [drift.before, planned].map((manifest) => withoutLiveProject(manifest, versions));
  const { sensitive, secrets } = declared;
  // What a file or synth says of the code's object is not true of the cluster's.
  const { document: _document, renderedMetadata: _metadata, checks: _checks, ...written } = deployed ?? code;
  return {
    before: { ...written, sensitive, secrets, manifest: before },
    after: isReplaced ? code : { ...declared, manifest: after, edits: drift.fields.filter(isEdit) },
    unknown: isPlan ? [] : drift.unknown,
  };
}

/** Terraform does write a field of `ignoreChanges` when its value in the code changes. */
function withoutChangedIgnores(declared: Declared, deployed: Declared | undefined): Declared {
  const { resource, manifest } = declared;
  if (!deployed || !resource?.ignoreChanges) return declared;
  const isChanged = (path: Path): boolean =>
    !stringsIn(valueAt(manifest, path)).some(isUnknown) &&
    !isDeepStrictEqual(valueAt(comparable(deployed.manifest), path), valueAt(comparable(manifest), path));
  return {
    ...declared,
    resource: { ...resource, ignoreChanges: resource.ignoreChanges.filter((one) => !isChanged(one)) },
  };
}

/** The cluster has the value of each token. Unless the state says otherwise, that may be a sensitive one. */
function withSecretsOfBoth(declared: Declared, deployed: Declared | undefined, live: Tree, isPlan: boolean): Declared {
  const tokens = isPlan ? [] : unknownPaths(declared.manifest);
  const sensitive = Boolean(declared.sensitive || (deployed ? deployed.sensitive : tokens.length > 0));
  const values = tokens.flatMap((path) => stringsIn(valueAt(live, path)));
  return { ...declared, sensitive, secrets: [...(declared.secrets ?? []), ...(deployed?.secrets ?? []), ...values] };
}

/** `manifest` with each field or list that is unknown in `declared`. A write-only key was unknown before too. */
function withNewUnknowns(manifest: Tree, declared: Tree, deployed: Tree | undefined): Tree {
  return unknownPaths(declared)
    .filter((path) => valueAt(declared, path) !== valueAt(deployed, path))
    .reduce((result, path) => {
      const index = path.findIndex((key) => typeof key === 'number');
      const whole = index < 0 ? path : path.slice(0, index);
      return withValue(result, whole, valueAt(declared, whole));
    }, manifest);
}

function unknownPaths(manifest: Tree): Path[] {
  const paths: Path[] = [];
  mapLeaves(manifest, (leaf, path) => isUnknown(leaf) && paths.push(path));
  return paths;
}
