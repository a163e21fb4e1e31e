// A gate is a resource beside an object that holds the deploy back. If it fails, Terraform taints the gate and not the
// object, so every later deploy tries it again.
import { TerraformAsset, TerraformProvider, TerraformResource, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import { parseDuration } from '../../values/duration';
import { GateRequest, MANIFEST_VARIABLE_PREFIX, REQUEST_VARIABLE, WaitRequest } from '../../values/gate-request';
import { evaluate, hash, json, merge } from '../../values/operations';
import { Expression, Manifest, Tree, Value, valueAt } from '../../values/value';
import { DEFAULT_TIMEOUT, ResourceSpec } from '../backends/backend';
import { isHiddenAtPlan } from '../backends/sensitivity';
import { Body } from '../block';
import { expression } from '../expression';
import { addressOf, generatedResource } from '../generated-resource';
import { PROGRAM_PATH } from '../program-path';
import { fromTerraform } from '../tokens';

const ASSET_ID = 'cdktf-argocd-program';

/** Linux takes at most 128 KB in one environment variable. */
const VARIABLE_SIZE = 100_000;

/** The fields that decide what an application renders to, and whether it may. */
const VALIDATED = ['project', 'source', 'sources', 'sourceHydrator', 'destination'];

export class Gate extends generatedResource(TerraformResource) {
  constructor(
    scope: Construct,
    id: string,
    protected readonly object: TerraformResource,
    type: string,
    provider?: TerraformProvider,
  ) {
    super(scope, id, {
      terraformResourceType: type,
      terraformGeneratorMetadata: provider?.terraformGeneratorMetadata,
      provider,
    });
  }

  /** Such as `wait_application_web`. It follows an `overrideLogicalId` on the object's resource. */
  public get friendlyUniqueId(): string {
    return `${this.node.id.toLowerCase()}_${this.object.friendlyUniqueId}`;
  }
}

/** A gate that runs the `cdktf-argocd` program. */
export class ProgramGate extends Gate {
  private readonly program: TerraformAsset;

  constructor(scope: Construct, id: 'Wait' | 'Validate', object: TerraformResource) {
    super(scope, id, object, 'terraform_data');
    const stack = TerraformStack.of(this);
    this.program =
      (stack.node.tryFindChild(ASSET_ID) as TerraformAsset | undefined) ??
      new TerraformAsset(stack, ASSET_ID, { path: PROGRAM_PATH });
  }

  /** Runs `wait` after each change to the object, or to what counts as rolled out. */
  public waitFor(spec: ResourceSpec): { body: Body; localExec: Body[] } {
    const { health, grace = '30s', sync = false, children = false, requireOperation = null } = spec.settings.wait!;
    const options: Record<Exclude<keyof WaitRequest, keyof GateRequest>, Value> = {
      health,
      grace,
      sync,
      children,
      requireOperation,
      ignoreChanges: spec.settings.ignoreChanges.map((keys) => [...keys]),
    };
    // The resource's own attribute also has what was overridden on the resource or the stack.
    const resource = new Expression(addressOf(this.object));
    const onKubectl = spec.provider?.terraformResourceType === 'kubectl';
    const written = onKubectl ? expression`${resource}.yaml_body` : expression`jsonencode(${resource}.manifest)`;
    const withoutNode = spec.manifest.kind === 'Application' ? 'set failFast: false in waitOptions' : 'turn it off';
    return {
      body: { triggers_replace: evaluate(hash([spec.manifest, health, sync, children, requireOperation])) },
      localExec: [
        // Without Node.js nothing of ours can print a message, but Terraform's error quotes this script.
        {
          interpreter: ['node', '-e'],
          command: `// The wait needs Node.js and kubectl. Without them, ${withoutNode}.`,
        },
        this.run('wait', this.request(spec, options), written),
      ],
    };
  }

  /** Runs `validate` before each change to what the application renders to. */
  public validate(spec: ResourceSpec, manifest: Manifest): { body: Body; localExec: Body } {
    const validated = [
      manifest.metadata.name,
      manifest.metadata.namespace,
      ...VALIDATED.map((field) => valueAt(manifest.spec, [field]) ?? null),
    ];
    const { skipChecks = [], warningsAsErrors } = spec.settings;
    const options = { ...(skipChecks.length > 0 && { skipChecks }), ...(warningsAsErrors && { warningsAsErrors }) };
    return {
      body: { triggers_replace: evaluate(hash(validated)) },
      localExec: this.run('validate', this.request(spec, options), evaluate(json(manifest))),
    };
  }

  /** With an interpreter of its own, `local-exec` uses no shell. */
  private run(command: string, request: Tree, manifestText: Value): Body {
    const packed = unmarked(expression`base64gzip(${manifestText})`);
    const pieces = expression`[for all in [${packed}] : [for at in range(0, length(all), ${VARIABLE_SIZE}) : substr(all, at, ${VARIABLE_SIZE})]][0]`;
    const variables = expression`{for index, piece in ${pieces} : format("%s%d", ${MANIFEST_VARIABLE_PREFIX}, index) => piece}`;
    const environment = evaluate(merge(request, variables));
    return { interpreter: ['node', this.program.path], command, environment };
  }

  private request(spec: ResourceSpec, options: Tree): Tree {
    const { manifest, settings, provider } = spec;
    const { kind, metadata } = manifest;
    const type = provider?.terraformResourceType ?? 'kubernetes';
    const request: Record<keyof GateRequest, Value> = {
      kind,
      name: metadata.name,
      namespace: metadata.namespace,
      controlPlaneNamespace: settings.controlPlaneNamespace ?? metadata.namespace,
      provider: { type, config: provider ? fromTerraform(this, provider.toTerraform().provider[type][0]) : {} },
      sensitive: isHiddenAtPlan(spec),
      timeout: longer(settings.timeouts.create, settings.timeouts.update) ?? DEFAULT_TIMEOUT,
    };
    return { [REQUEST_VARIABLE]: unmarked(evaluate(json({ ...request, ...options }))) };
  }
}

/**
 * Terraform hides all output of a provisioner that has a sensitive value. It never prints the environment, so this
 * shows nothing.
 */
function unmarked(value: Value): Value {
  return expression`nonsensitive(sensitive(${value}))`;
}

/** A gate is always created, so it cannot tell whether the object was created or updated. */
function longer(create: Value | undefined, update: Value | undefined): Value | undefined {
  const updateIsLonger =
    typeof create === 'string' && typeof update === 'string' && parseDuration(update)! > parseDuration(create)!;
  return updateIsLonger ? update : (create ?? update);
}
