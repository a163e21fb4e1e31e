// `forget`: an object leaves a stack's state and stays in the cluster.
import { Token } from 'cdktf';
import { Construct } from 'constructs';
import { PropNames, unknownProps } from './prop-names';
import { ForgetOptions } from './props';
import { checkLogicalId } from './settings';
import { Kind } from '../../argocd/kinds';
import { invalid } from '../../findings/invalid-prop';
import { FORGOTTEN } from '../../synth/earlier-ids';
import { defaultLogicalId, defaultName } from '../../synth/names';
import { scopeOf } from '../../synth/scope';
import { stackOf } from '../../synth/stack';
import { addFindings, Synthesis } from '../../synth/synthesis';

const PROPS: PropNames<ForgetOptions> = { logicalId: true };

export function forgetObject(scope: Construct, kind: Kind, name: string, given: ForgetOptions | undefined): void {
  const options = given ?? {};
  const isUsable =
    options.logicalId !== undefined || (typeof name === 'string' && name !== '' && !Token.isUnresolved(name));
  // This also accepts the old construct's id.
  const logicalId =
    options.logicalId ?? defaultLogicalId(scopeOf(scope).logicalIdPrefix, kind, defaultName(String(name)));
  const removal = new Construct(scope, `forget-${logicalId}`);
  FORGOTTEN.set(removal, { kind, id: logicalId });
  Synthesis.include(removal, stackOf(scope));
  addFindings(removal, [
    ...unknownProps(options, [PROPS]),
    ...checkLogicalId('logicalId', options.logicalId),
    ...(isUsable
      ? []
      : invalid(['name'], undefined, 'must be text that is known at synth', 'give the logicalId that the object had')),
  ]);
}
