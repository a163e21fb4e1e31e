// Which argument of `kubernetes_secret_v1` carries a Secret's keys. The provider cannot go straight between `data` and
// `data_wo`: one way it leaves the values in state, and the other way it empties the live Secret. It can go between
// either and `binary_data`, so that is revision 0, and conditions stop a plan that skips it.
import { Settings } from './backend';
import { base64, evaluate } from '../../values/operations';
import { Expression, isTree, mapChildren, Value } from '../../values/value';
import { REVISION_ANNOTATION } from '../../values/write-only';
import { Body } from '../block';
import { expression } from '../expression';

export interface DataBlocks {
  readonly body: Body;
  /** For `ignore_changes`. */
  readonly ignored: string[];
  readonly conditions: Body[];
}

/** Whether a Secret has `writeOnly`, and is past revision 0. */
export function sendsWriteOnly({ writeOnlyRevision }: Settings): boolean {
  return writeOnlyRevision !== undefined && writeOnlyRevision !== 0;
}

export function dataBlocks(keys: Value, settings: Settings, logicalId: string): DataBlocks {
  if (sendsWriteOnly(settings)) return writeOnlyData(keys, logicalId);
  return settings.writeOnlyRevision === 0 ? binaryData(keys) : plainData(keys, settings);
}

/** An ignored argument keeps the value that it has in state, which is how a condition can see that. */
function plainData(keys: Value, { ignoreChanges }: Settings): DataBlocks {
  const wasNotWriteOnly = {
    condition: expression`coalesce(self.data_wo_revision, 0) == 0`,
    error_message:
      'This Secret was deployed with writeOnly, and dropping that in one step would empty it. ' +
      'Deploy once with writeOnly: { revision: 0 }, and then remove writeOnly.',
  };
  const blocks = { body: { data: keys }, ignored: ['data_wo_revision'], conditions: [wasNotWriteOnly] };
  if (!ignoreChanges.some(([field]) => field === 'stringData')) return blocks;

  const revision = expression`metadata[0].annotations[${REVISION_ANNOTATION}]`;
  const wasNotRevisionZero = {
    condition: expression`try(self.${revision}, "") != "0"`,
    error_message:
      'This Secret was deployed with writeOnly, and would lose the keys in ignoreChanges. ' +
      'Deploy once with neither, and then add ignoreChanges.',
  };
  return { ...blocks, ignored: [...blocks.ignored, revision.hcl], conditions: [wasNotWriteOnly, wasNotRevisionZero] };
}

function binaryData(keys: Value): DataBlocks {
  const encoded = isTree(keys)
    ? mapChildren(keys, (value) => evaluate(base64(value)!))
    : expression`{for key, value in (${keys}) : key => base64encode(value)}`;
  return { body: { data: {}, binary_data: encoded }, ignored: [], conditions: [] };
}

/** The provider sends `data_wo` when its revision changes, so that is a number from the random id of the gate. */
function writeOnlyData(keys: Value, logicalId: string): DataBlocks {
  const gate = new Expression(`terraform_data.write_${logicalId}`);
  const isNotInState = {
    condition: expression`try(length(self.data), 0) == 0`,
    error_message:
      "This Secret's values are in the state, or would be imported into it, and writeOnly would leave them there. " +
      'Deploy once with writeOnly: { revision: 0 }, and then with revision 1.',
  };
  return {
    body: { data_wo: keys, data_wo_revision: expression`parseint(substr(${gate}.id, 0, 7), 16) + 1` },
    ignored: [],
    conditions: [isNotInState],
  };
}
