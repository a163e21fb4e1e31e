import { Finding } from '../../findings/finding';
import { invalid } from '../../findings/invalid-prop';
import { capture } from '../../values/capture';
import { text } from '../../values/operations';
import { isTree, Opaque } from '../../values/value';
import { REVISION_ANNOTATION } from '../../values/write-only';
import { Definition } from '../object/definition';
import { PropNames, unknownProps } from '../object/prop-names';

/** How a Secret is written without its values going through Terraform's state. */
export interface WriteOnlyOptions {
  /**
   * Raise this number to send a new password, token or key. Terraform keeps nothing to compare those with, so it does
   * not see that they have changed.
   *
   * Start a new Secret at 1. Revision 0 still keeps the values in state: deploy with it once on the way to or from
   * `writeOnly` for a Secret that exists.
   */
  readonly revision: number;
}

const OPTIONS: PropNames<WriteOnlyOptions> = { revision: true };

/** What the prop `writeOnly` adds to the definition of a Secret. */
export function defineWriteOnly(
  options: WriteOnlyOptions | undefined,
): Pick<Definition, 'writeOnlyRevision' | 'defaultMetadata' | 'findings'> {
  if (options == null) return {};
  const captured = capture(options);
  if (!isTree(captured)) {
    return { findings: invalid(['writeOnly'], captured, 'must be an object', 'write it as { revision: 1 }') };
  }
  const { revision } = captured;
  const findings: Finding[] = unknownProps(captured, [OPTIONS], ['writeOnly']);
  if (!(revision instanceof Opaque) && !(Number.isSafeInteger(revision) && (revision as number) >= 0)) {
    const problem = 'must be a whole number from 0 on';
    return { findings: [...findings, ...invalid(['writeOnly', 'revision'], revision, problem, 'start with 1')] };
  }
  const annotations = { [REVISION_ANNOTATION]: text(options.revision) as unknown as string };
  return { writeOnlyRevision: revision, defaultMetadata: { annotations }, findings };
}
