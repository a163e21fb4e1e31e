// The two resources around a Secret that has `writeOnly`. `write_` comes before it, and the Secret's keys are sent
// whenever that is replaced. `written_` comes after it. Each keeps the time of the plan that created it. The provider
// saves an update as done even if the API server refuses it, but then `written_` is left to a later plan, and stops it.
import { TerraformResource } from 'cdktf';
import { Gate } from './gate';
import { evaluate, hash } from '../../values/operations';
import { formatPath } from '../../values/pointer';
import { Expression, Path, Value } from '../../values/value';
import { ResourceSpec } from '../backends/backend';
import { Bare, Block, Body } from '../block';
import { expression } from '../expression';
import { addressOf } from '../generated-resource';
import { secretParts } from '../secret-parts';
import { CREATION_ANNOTATION } from '../workarounds/creation-time';

export class SecretWrite {
  public readonly gates: [before: Gate, after: Gate];

  constructor(private readonly secret: TerraformResource) {
    const gate = (id: string): Gate => new Gate(secret.node.scope!, id, secret, 'terraform_data');
    this.gates = [gate('Write'), gate('Written')];
  }

  /** Gives the resources their blocks. */
  public write({ manifest, settings, dependsOn }: ResourceSpec): void {
    const [before, after] = this.gates;
    const [secret, started] = [this.secret, before].map((resource) => new Expression(addressOf(resource)));
    const { secrets, rest } = secretParts(manifest);
    const input = expression`plantimestamp()`;
    const keepInput = { ignore_changes: new Bare(['input']) };

    const required = secrets.filter(
      ({ path, value }) => value instanceof Expression && path[1] !== 'execProviderConfig',
    );
    const preconditions = required.map(({ path, value }) => isNotEmpty(secret, path, value));
    before.blocks = {
      body: { input, triggers_replace: evaluate(hash([settings.writeOnlyRevision, rest])) },
      dependsOn,
      lifecycle: { ...keepInput, precondition: preconditions.length > 0 ? new Block(...preconditions) : undefined },
    };
    after.blocks = {
      body: { input, triggers_replace: [expression`${started}.id`, expression`${secret}.metadata[0].uid`] },
      dependsOn: [],
      lifecycle: { ...keepInput, postcondition: new Block(wasWritten(secret, started)) },
    };
  }
}

/** A variable with an empty default would replace the live secret when some other key changes. */
function isNotEmpty(secret: Expression, path: Path, value: Value): Body {
  return {
    condition: expression`try(length(${value}), 0) > 0`,
    error_message: `The value of ${formatPath(['stringData', ...path])} in ${secret.hcl} is empty. With writeOnly, give it to every plan and deploy.`,
  };
}

/** The keys are sent by the plan that replaces `write_`, and by one that creates the Secret. */
function wasWritten(secret: Expression, started: Expression): Body {
  const created = expression`try(${secret}.metadata[0].annotations[${CREATION_ANNOTATION}], "")`;
  return {
    condition: expression`contains([${started}.input, ${created}], self.input)`,
    error_message:
      `The live Secret of ${secret.hcl} may have old values: the last deploy that changed it did not finish, ` +
      'or something else has replaced it. Raise writeOnly.revision to send them again.',
  };
}
