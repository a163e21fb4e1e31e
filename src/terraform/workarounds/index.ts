// The program imports this file, so nothing that it imports may load cdktf.
import { blankTemplates } from './blank-templates';
import { creationTime } from './creation-time';
import { emptyBlockFillers } from './empty-blocks';
import { freeFormData } from './free-form';
import { paddingGenerator } from './padding-generator';
import { retryHash } from './retry-hash';
import { emptyRoleTokens } from './role-tokens';
import { encodedSecretData } from './secret-data';
import { awaitedHash, metadataHash, sourceNameHash } from './wait-hashes';
import { Manifest, Tree } from '../../values/value';

/** In the order in which the back ends apply them. */
const WORKAROUNDS = [
  sourceNameHash,
  freeFormData,
  paddingGenerator,
  blankTemplates,
  metadataHash,
  retryHash,
  emptyRoleTokens,
  emptyBlockFillers,
  encodedSecretData,
  awaitedHash,
  creationTime,
];

/** A manifest from a Terraform plan or state, on either back end, without what only the provider needed. */
export function undoWorkarounds(manifest: Tree): Tree {
  return WORKAROUNDS.reduceRight((result, workaround) => workaround.undo(result), manifest as Manifest);
}
