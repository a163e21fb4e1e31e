// An object that takes another application's revision is a promotion, and must not promote a broken release.
import { evaluate, text } from '../../values/operations';
import { Expression, Value } from '../../values/value';
import { Body } from '../block';
import { expression } from '../expression';

/** What `ArgoApplicationStatus.revision` resolves to. The objects are a data source's, or another stack's output. */
const REVISION = /\bcoalesce\(([\w.-]+)\[0\]\.status\.sync\.revision\)/g;

/** A precondition for each application whose revision some HCL reads. Unlike an error, it lets a destroy go on. */
export function promotionConditions(code: string): Body[] {
  const lists = new Set([...code.matchAll(REVISION)].map(([, objects]) => objects));
  return [...lists].map(isSyncedAndHealthy);
}

function isSyncedAndHealthy(objects: string): Body {
  // cdktf marks every output for another stack as sensitive, and Terraform prints no message that has such a value.
  const field = (path: string): Value =>
    expression`nonsensitive(sensitive(try(coalesce(${new Expression(`${objects}[0].${path}`)}), "Unknown")))`;
  const [name, sync, health] = ['metadata.name', 'status.sync.status', 'status.health.status'].map(field);
  return {
    condition: expression`${sync} == "Synced" && ${health} == "Healthy"`,
    error_message: evaluate(
      text(
        'The revision of the application ',
        name,
        ' is not promoted, since it is ',
        sync,
        ' and ',
        health,
        '. Deploy again once it is Synced and Healthy.',
      ),
    ),
  };
}
