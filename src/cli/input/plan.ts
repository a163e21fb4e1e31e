// The two sides of a Terraform plan.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Declared, Input, joinInputs, originOf } from './declared';
import { findStacks, otherChecksOf, readJson, readRecorded } from './stack';
import { objectOf, RESOURCE_TYPES } from './terraform';
import { setValue } from '../../values/pointer';
import { unknown } from '../../values/unknown';
import { isTree, mapChildren, Path, put, Tree, Value, valueAt } from '../../values/value';
import { note } from '../io/terminal';
import { initTerraform } from '../io/terraform';
import { factsOfSettings } from '../render/argo-settings';
import { mapLeaves, stringsIn, treeAt } from '../render/data';
import { isFile } from '../render/files';
import { Session } from '../render/session';

/** What comes before an object's logical id in the addresses of its gates. These never change. */
const GATE_PREFIXES = [
  'terraform_data.validate_',
  'terraform_data.wait_',
  'kubectl_manifest.wait_',
  'terraform_data.write_',
  'terraform_data.written_',
];

/** A sensitive mark on one of these fields means `sensitive: true`, and not that each text below it is a secret. */
const WHOLE_PARTS = /^manifest(\.spec|\.metadata\.(labels|annotations))?$/;

/** `source` is a stack's folder, a `cdktf.out`, a file with the plan as JSON, or `-` for standard input. */
export async function loadPlan(source: string, session: Session): Promise<[before: Input, after: Input]> {
  if (source !== '-' && !fs.existsSync(source)) throw new Error(`there is no file or folder ${JSON.stringify(source)}`);
  const plans: Input[][] = [];
  const stacks = source === '-' ? [] : findStacks(source);
  for (const folder of stacks) {
    const plan = await runPlan(folder, session);
    const [before, after] = sidesOf(plan, path.basename(path.resolve(folder)));
    plans.push([before, withProviders(after, folder, dataSourcesOf(plan))]);
  }
  if (stacks.length === 0) plans.push(sidesOf(readPlan(source), 'plan'));
  const [before, after] = [0, 1].map((side) => joinInputs(plans.map((sides) => sides[side])));
  return [before, { ...after, otherChanges: plans.reduce((sum, sides) => sum + sides[1].otherChanges!, 0) }];
}

/** Adds what it takes to reach, compare and check each object. A module may have its own provider. */
function withProviders(input: Input, folder: string, dataSources: Tree): Input {
  const file = readRecorded(folder);
  const recorded = new Map(file?.objects.map((object) => [object.address, object]));
  const facts = file?.settings?.map(factsOfSettings) ?? [];
  const objects = input.objects.map((object): Declared => {
    const resource = object.resource!;
    if (resource.address.startsWith('module.')) return object;
    const { cluster, lifecycle, settings, checks, argoCdVersion } = recorded.get(resource.address) ?? {};
    return {
      ...object,
      checks,
      argoCdVersion,
      argoCd: facts[settings ?? -1],
      resource: { ...resource, folder, cluster, dataSources, ignoreChanges: lifecycle?.ignoreChanges },
    };
  });
  return { ...input, objects, otherChecks: otherChecksOf(file) };
}

function dataSourcesOf(plan: Plan): Tree {
  const sources: Tree = {};
  for (const { mode, type, name, index, values } of plan.prior_state?.values?.root_module?.resources ?? []) {
    if (mode === 'data') setValue(sources, index === undefined ? [type, name] : [type, name, index], values);
  }
  return sources;
}

function readPlan(source: string): Plan {
  const fix = 'pass a stack\'s folder, or what "terraform show -json PLANFILE" prints';
  if (source !== '-' && !isFile(source)) throw new Error(`${source} has no cdk.tf.json; ${fix}`);
  let plan: Value;
  try {
    plan = readJson(source === '-' ? 0 : source, source === '-' ? 'standard input' : source);
  } catch (error) {
    throw new Error(`${(error as Error).message}; ${fix}`);
  }
  if (!isTree(plan) || !plan.planned_values) throw new Error(`${source} is no plan; ${fix}`);
  if (plan.errored) {
    throw new Error(`the plan in ${source} failed, so it is incomplete; mend what "terraform plan" reports`);
  }
  return plan as Plan;
}

function runPlan(folder: string, { tools, cache }: Session): Promise<Plan> {
  return cache.withScratch(async (scratch) => {
    note(`planning ${folder}`);
    const file = path.join(scratch, 'plan');
    const terraform = await initTerraform(folder, tools);
    // The plan is never applied, and without a lock an interrupted run leaves none behind.
    await terraform(['plan', '-input=false', '-no-color', '-lock=false', `-out=${file}`]);
    return JSON.parse(await terraform(['show', '-json', file]));
  });
}

/** The fields of Terraform's JSON plan that are read here. */
interface Plan {
  readonly variables?: Record<string, { readonly value?: Value }>;
  readonly resource_changes?: PlannedResource[];
  readonly resource_drift?: PlannedResource[];
  readonly prior_state?: { readonly values?: { readonly root_module?: { readonly resources?: StoredResource[] } } };
  readonly configuration?: {
    readonly root_module?: {
      readonly variables?: Record<string, { readonly sensitive?: boolean }>;
      readonly resources?: { readonly address: string; readonly provider_config_key?: string }[];
    };
  };
}

interface StoredResource {
  readonly mode: string;
  readonly type: string;
  readonly name: string;
  readonly index?: string | number;
  readonly values: Tree;
}

interface PlannedResource {
  readonly address: string;
  readonly mode: string;
  readonly type: string;
  readonly change: Tree;
}

function sidesOf(plan: Plan, stack: string): Input[] {
  const { variables = {}, resources = [] } = plan.configuration?.root_module ?? {};
  const secrets = Object.keys(variables)
    .filter((name) => variables[name].sensitive)
    .flatMap((name) => stringsIn(plan.variables?.[name]?.value));
  const aliases = new Map(resources.map(({ address, provider_config_key: key }) => [address, key?.split('.')[1]]));
  const gone = (plan.resource_drift ?? []).filter(({ change }) => stringsIn(change.actions).includes('delete'));
  const missing = new Set(gone.map(({ address }) => address));
  const [before, after]: Declared[][] = [[], []];

  for (const planned of plan.resource_changes ?? []) {
    const { address, mode, type, change } = planned;
    if (mode !== 'managed' || !RESOURCE_TYPES.includes(type)) continue;
    const actions = stringsIn(change.actions);
    const providerAlias = aliases.get(address.replace(/\[.*\]$/, ''));
    const place = {
      origin: originOf(stack, providerAlias),
      resource: { stack, address, providerAlias, missing: missing.has(address), updated: actions.includes('update') },
    };
    const [old, current] = (['before', 'after'] as const).map((side) => {
      const found = objectOnSide(planned, side, secrets);
      return found && { ...found, ...place };
    });
    const action = actions.includes('delete') ? 'destroy' : actions.includes('forget') ? 'forget' : undefined;
    if (old) before.push({ ...old, resource: { ...place.resource, action } });
    if (change.before && hasUnknownBody(change)) {
      // An update that is all unknown is still about the same object.
      if (old) after.push({ ...old, manifest: { ...old.manifest, ...blankBody(old.manifest) } });
    } else if (current) {
      after.push(current);
    }
  }
  const otherChanges = countOtherChanges(plan, [...before, ...after]);
  return [before, after].map((objects) => ({ objects, stacks: [], notes: [], otherChanges }));
}

/** An object's gates are part of it. */
function countOtherChanges({ resource_changes: changes = [] }: Plan, objects: Declared[]): number {
  const own = new Set(
    objects.flatMap(({ resource }) => {
      const { address } = resource!;
      return [address, ...GATE_PREFIXES.map((prefix) => prefix + address.split('.')[1])];
    }),
  );
  return changes.filter(
    ({ address, mode, change }) =>
      mode === 'managed' && !own.has(address) && (change.importing || stringsIn(change.actions).join() !== 'no-op'),
  ).length;
}

/** `secrets` has the values of the sensitive variables. */
function objectOnSide(
  { type, address, change }: PlannedResource,
  side: 'before' | 'after',
  secrets: string[],
): Omit<Declared, 'origin'> | undefined {
  const values = withUnknowns(change[side], side === 'after' ? change.after_unknown : false);
  if (!isTree(values)) return undefined;
  // An object that is being imported has no manifest yet, only the provider's copy of the live one.
  const found = objectOf(type, address, { ...values, manifest: values.manifest ?? withoutNulls(values.object) });
  if (!found) return undefined;
  const marked = markedPaths(change[`${side}_sensitive`]).filter(
    ([field]) => field === 'manifest' || field === 'object',
  );
  const own = marked
    .filter((at) => at[0] === 'manifest' && !WHOLE_PARTS.test(at.join('.')))
    .flatMap((at) => stringsIn(valueAt(values, at)));
  return { ...found, sensitive: found.sensitive || marked.length > 0, secrets: [...own, ...secrets].filter(Boolean) };
}

function hasUnknownBody({ after_unknown: marks }: Tree): boolean {
  return treeAt(marks).yaml_body === true || treeAt(marks).manifest === true;
}

function blankBody({ kind }: Tree): Tree {
  return kind === 'Secret' ? { data: {}, stringData: { [unknown()]: unknown() } } : { spec: unknown() };
}

/** A plan leaves unknown values out, and marks their places in a tree of the same shape. */
function withUnknowns(value: Value | undefined, marks: Value | undefined): Value | undefined {
  if (marks === true) return unknown();
  if (Array.isArray(value)) return value.map((item, index) => withUnknowns(item, valueAt(marks, [index])) ?? null);
  if (!isTree(value) || !isTree(marks)) return value;
  const result = { ...value };
  for (const key of Object.keys(marks)) {
    const child = withUnknowns(valueAt(value, [key]), marks[key]);
    if (child !== undefined) put(result, key, child);
  }
  return result;
}

function markedPaths(marks: Value | undefined): Path[] {
  const paths: Path[] = [];
  mapLeaves(marks ?? false, (mark, at) => mark === true && paths.push(at));
  return paths;
}

/** The provider gives every field of the schema, with null for those that are not set. */
function withoutNulls(value: Value = null, key?: string | number): Value {
  if (!isTree(value) || key === 'valuesObject') {
    return Array.isArray(value) ? value.map((item) => withoutNulls(item)) : value;
  }
  const isSet = ([name, child]: [string, Value]): boolean =>
    child !== null && (name === 'automated' || !isTree(child) || Object.keys(child).length > 0);
  return Object.fromEntries(Object.entries(mapChildren(value, withoutNulls) as Tree).filter(isSet));
}
