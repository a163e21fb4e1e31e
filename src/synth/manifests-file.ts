// Writes the file beside a stack's Terraform from which the program reads the stack's objects.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { App, TerraformProvider, TerraformStack } from 'cdktf';
import { Built } from './build';
import { Analysis } from './findings';
import { ManagedObject } from './managed-object';
import { otherChecksOf, recordChecks } from './recorded-checks';
import { Finding } from '../findings/finding';
import { ResourceSpec } from '../terraform/backends/backend';
import { jsonBody } from '../terraform/block';
import { hcl } from '../terraform/expression';
import { addressOf, GeneratedResource } from '../terraform/generated-resource';
import { AddressChanges } from '../terraform/stack-blocks';
import { resolveTokens } from '../terraform/tokens';
import {
  digestOf,
  isJsonSyntax,
  MANIFESTS_FILE,
  MANIFESTS_FORMAT,
  ManifestsFile,
  RecordedObject,
} from '../values/manifests-file';
import { evaluate } from '../values/operations';
import { unknown } from '../values/unknown';
import { Call, isTree, mapChildren, Opaque, Tree, Value, valueAt } from '../values/value';
import { writeYaml } from '../yaml/writer';

/** The arguments of the back ends' resources that decide which objects exist, and what is in them. */
const CONTENT_ARGUMENTS = ['manifest', 'yaml_body', 'override_namespace', 'metadata', 'data', 'count', 'for_each'];

const CLUSTER_ARGUMENTS = ['host', 'config_path', 'config_paths', 'config_context', 'config_context_cluster'];

export interface StackContents extends AddressChanges {
  readonly objects: {
    readonly built: Built<ManagedObject>;
    readonly spec: ResourceSpec;
    readonly findings: Finding[];
  }[];
  /** Of all constructs. */
  readonly results: Analysis[];
}

/** `folder` holds the stack's Terraform, which has just been written. */
export function writeManifestsFile(stack: TerraformStack, folder: string, contents: StackContents): void {
  const file = path.basename(App.of(stack).manifest.forStack(stack).synthesizedStackPath);
  // A synthesizer of the user's own may write the stack elsewhere.
  if (!fs.existsSync(path.join(folder, file))) return;
  const terraform = fs.readFileSync(path.join(folder, file), 'utf8');
  const config: Value | undefined = isJsonSyntax(terraform) ? JSON.parse(terraform) : undefined;
  const providers = new Set(contents.objects.map(({ spec }) => spec.provider));
  const clusters = new Map([...providers].map((provider) => [provider, provider ? clusterOf(provider) : {}]));

  const settings = [...new Set(contents.objects.flatMap(({ built }) => built.object.scope.settings ?? []))];

  const objects = contents.objects.map(({ built: { object, manifest }, spec, findings }): RecordedObject => {
    const { main } = object.resources;
    const overridden = config ? isOverriddenInJson(main, config) : isOverriddenInHcl(main, terraform);
    const { apiVersion, kind, metadata } = manifest;
    // An override may have taken a secret out of the Terraform file, and this one must not bring it back.
    const identity = { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace } };
    const { preventDestroy = false, importExisting = false, ignoreChanges } = spec.settings;
    return {
      address: addressOf(main),
      providerAlias: spec.provider?.alias,
      cluster: clusters.get(spec.provider)!,
      argoCdVersion: object.scope.version,
      settings: object.scope.settings && settings.indexOf(object.scope.settings),
      // Every Secret is `hidden`, but the program hides its data anyway.
      sensitive: kind === 'Secret' ? Boolean(spec.settings.sensitive) : spec.hidden,
      checks: recordChecks(findings, object),
      lifecycle: { preventDestroy, importExisting, ignoreChanges },
      overridden,
      manifest: withUnknowns(overridden ? identity : manifest) as Tree,
    };
  });
  const record: ManifestsFile = {
    format: MANIFESTS_FORMAT,
    stack: stack.node.id,
    terraform: { file, digest: digestOf(terraform) },
    objects,
    forgotten: contents.forgotten,
    moved: contents.moved,
    settings: settings.length ? settings.map(({ renderKeys }) => renderKeys ?? {}) : undefined,
    otherChecks: otherChecksOf(contents.results),
  };
  fs.writeFileSync(path.join(folder, MANIFESTS_FILE), `${JSON.stringify(record, null, 2)}\n`);
}

/** Whether the configuration deploys something other than what the library has put into a resource. */
function isOverriddenInJson(resource: GeneratedResource, config: Value): boolean {
  const written = valueAt(config, ['resource', resource.terraformResourceType, resource.friendlyUniqueId]);
  const ours = jsonBody(resource.blocks!.body);
  const asJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));
  return CONTENT_ARGUMENTS.some((name) => !isDeepStrictEqual(valueAt(written, [name]) ?? null, asJson(ours[name])));
}

/** cdktf ignores a stack's overrides of a resource in HCL, and leaves out a resource that `moveTo` has moved away. */
function isOverriddenInHcl(resource: GeneratedResource, terraform: string): boolean {
  const own = resource.metaArguments();
  const header = `resource "${resource.terraformResourceType}" "${resource.friendlyUniqueId}"`;
  const isGone = resource.hasResourceMove() && !terraform.includes(header);
  return isGone || CONTENT_ARGUMENTS.some((name) => own[name] !== undefined);
}

function clusterOf(provider: TerraformProvider): Tree {
  const [settings] = resolveTokens(provider, provider.toTerraform()).provider[provider.terraformResourceType] as Tree[];
  return Object.fromEntries(Object.entries(settings).filter(([name]) => CLUSTER_ARGUMENTS.includes(name)));
}

/** Plain data, with a text for each part that Terraform computes, so that the rest can still be compared. */
function withUnknowns(value: Value): Value {
  if (!(value instanceof Opaque)) return mapChildren(value, withUnknowns);
  const known = value instanceof Call ? withUnknownArguments(value) : undefined;
  return known === undefined || known instanceof Opaque ? unknown(hcl(value)) : known;
}

/** Nothing, or a fault, if no part of the result can be known. */
function withUnknownArguments({ operation, args: given }: Call): Value | undefined {
  const args = given.map(withUnknowns);
  switch (operation) {
    case 'yaml':
      return isTree(args[0]) ? writeYaml(args[0]) : undefined;
    case 'merge':
      return evaluate(
        new Call(
          operation,
          args.map((map) => (typeof map === 'string' ? { [map]: unknown() } : map)),
        ),
      );
    case 'concat':
      return args.flat();
    case 'base64':
    case 'hash':
    case 'layers':
      return undefined;
    default:
      return evaluate(new Call(operation, args));
  }
}
