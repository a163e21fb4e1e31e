// The one pass over a stack: it builds every object, checks each against the others, puts them in order, and hands them
// to the back ends.
import { TerraformStack } from 'cdktf';
import { IConstruct } from 'constructs';
import { AppIndex } from './app-index';
import { runAspects } from './aspects';
import { build, Built } from './build';
import { checkObject, forUser } from './check';
import { Draft } from './draft';
import { Analysis, withOwnFindings } from './findings';
import { analyseFolder } from './folder/analysis';
import { withAddedValues } from './helm-values';
import { groupByInstallation } from './installations';
import { ManagedObject, OBJECT } from './managed-object';
import { StackContents } from './manifests-file';
import { orderObjects, otherStacksOf } from './order';
import { checkForgotten, checkPlacement } from './placement';
import { addressChanges } from './refactoring';
import { folderOf, scopeOf } from './scope';
import { analyseSettings, SETTINGS } from './settings';
import { enclosingStack } from './stack';
import { analyseReaders, READER } from './status-reader';
import { checkWriteOnly } from './write-only';
import { hasCredentials } from '../findings/secrets';
import { publishSensitivity, remoteSensitivity } from '../terraform/cross-stack';
import { codeIn, constructsOf, StackIndex } from '../terraform/stack-index';
import { bindTokens } from '../terraform/tokens';
import { writeValidatedResource } from '../terraform/validated';
import { isKnown, Value } from '../values/value';

export interface StackAnalysis {
  /** One for each construct that has findings or something to write, in the order of the tree. */
  readonly results: Analysis[];
  /** Gives the resources their blocks. It may only be called if no finding is fatal. */
  write(): StackContents;
}

export function analyseStack(stack: TerraformStack): StackAnalysis {
  const constructs = constructsOf(stack);
  const [index, app] = [new StackIndex(stack, constructs), AppIndex.of(stack)];
  const builds = constructs.flatMap((construct) => OBJECT.get(construct) ?? []).map(build);
  const readers = analyseReaders(
    constructs.flatMap((construct) => READER.get(construct) ?? []),
    builds,
    index,
  );
  const installations = groupByInstallation(builds, app);
  const misplaced = checkPlacement(builds, index);
  const order = orderObjects(builds, readers, installations, index);

  const objects = builds.map((built) => {
    const { construct, resources } = built.object;
    const provider = resources.settings.provider ?? index.defaultProvider;
    const hidden = isHidden(built, index);
    const { spec, findings } = resources.specFor(built.manifest, {
      provider,
      hidden,
      remoteSensitivity: remoteSensitivity(index, built.code),
      dependsOn: order.get(built)!,
    });
    const all = [
      ...built.findings,
      ...misplaced.get(built)!,
      ...app.checkOtherStacks(built.object),
      ...findings,
      ...checkWriteOnly(built, index),
      ...checkObject(built, installations.get(built)!),
    ];
    const writeBlocks = (): void => resources.write(spec, built.manifest, index.withLocals(built.code));
    return { construct, built, spec, findings: forUser(built, all, hidden), writeBlocks };
  });
  const folders = constructs.flatMap((construct) => folderOf(construct) ?? []).flatMap(analyseFolder);
  const results = withOwnFindings(constructs, [
    ...objects,
    ...readers,
    ...constructs.flatMap((construct) => SETTINGS.get(construct) ?? []).map((one) => analyseSettings(one, index)),
    ...checkForgotten(constructs, builds),
    ...folders,
  ]);
  return {
    results,
    write: () => {
      const resources = builds.map(({ object }) => object.resources);
      for (const protection of new Set(resources.map((each) => each.protection))) protection?.write();
      writeValidatedResource(stack, resources);
      for (const { writeBlocks } of results) writeBlocks?.();
      return { objects, results, ...addressChanges(constructs, index, app) };
    },
  };
}

/** The results at and below a scope, after its aspects, for work that is done without a synthesis. */
export function analyseNow(scope: IConstruct): Analysis[] {
  // Objects are checked against the others of their stack or folder, also those outside the scope.
  const whole = enclosingStack(scope) ?? scopeOf(scope).folder?.construct ?? scope;
  runAspects(whole);
  AppIndex.reset(whole);
  const all = whole.node.findAll();
  const outsideStacks = all.filter((construct) => !enclosingStack(construct));
  const results = [
    ...withOwnFindings(
      outsideStacks,
      outsideStacks.flatMap((construct) => folderOf(construct) ?? []).flatMap(analyseFolder),
    ),
    ...all.filter(TerraformStack.isStack).flatMap((stack) => analyseStack(stack).results),
  ];
  return results.filter(({ construct }) => construct.node.scopes.includes(scope));
}

/** Makes a stack depend on the stacks that its objects name in `dependsOn` or take tokens from. */
export function referToOtherStacks(stack: TerraformStack): void {
  const bound: Value[] = [];
  for (const construct of constructsOf(stack)) {
    const [object, reader] = [OBJECT.get(construct), READER.get(construct)];
    if (!object && !reader) continue;
    const values = object ? [...tokenHolders(object.draft), ...object.resources.settingsWithTokens] : [reader!.target];
    // Binding a token from another stack adds the output and the dependency that it needs.
    for (const value of values) if (!isKnown(value)) bound.push(bindTokens(stack, value));
    const dependent = object ? { dependsOn: object.dependsOn, element: object.resources.main } : reader!;
    for (const other of otherStacksOf(dependent, stack)) stack.addDependency(other);
  }
  if (bound.length) publishSensitivity(new StackIndex(stack), codeIn(bound));
}

function tokenHolders(draft: Draft): Value[] {
  return draft.hasTokens ? [withAddedValues(draft), ...draft.overrides.map(({ value }) => value)] : [];
}

function isHidden({ object, manifest, code }: Built<ManagedObject>, index: StackIndex): boolean {
  return (
    object.kind === 'Secret' ||
    (object.resources.settings.sensitive ?? (hasCredentials(manifest) || index.isSensitive(code)))
  );
}
