// The one pass over a stack: it builds every object, checks each against the others, puts them in order, and hands them to the back ends.
import { TerraformStack } from 'cdktf';
import { IConstruct } from 'constructs';
import { build, Built, hasTokens } from './build';
import { checkObject, forUser } from './check';
import { OWN_FINDINGS } from './findings';
import { groupByInstallation, Installation } from './installations';
import { ManagedObject, OBJECT } from './managed-object';
import { orderObjects, otherStacksOf } from './order';
import { checkPlacement } from './placement';
import { analyseReaders, READER } from './status-reader';
import { Finding } from '../manifest/finding';
import { hasCredentials } from '../manifest/mask';
import { codeIn, constructsOf, StackIndex } from '../terraform/stack-index';
import { bindTokens } from '../terraform/tokens';

export interface StackAnalysis {
  /** The constructs that have findings, in the order of the tree. */
  readonly findings: Map<IConstruct, Finding[]>;
  /** Gives each resource its blocks. It may only be called if no finding is fatal. */
  write(): void;
}

export function analyseStack(stack: TerraformStack): StackAnalysis {
  const constructs = constructsOf(stack);
  const index = new StackIndex(stack);
  const builds = constructs.flatMap((construct) => OBJECT.get(construct) ?? []).map(build);
  const readers = analyseReaders(constructs.flatMap((construct) => READER.get(construct) ?? []), builds, index);
  const installations = groupByInstallation(builds);
  const misplaced = checkPlacement(builds, index);
  const order = orderObjects(builds, readers, installations, index);
  const stackHasKubectl = index.providers.some((provider) => provider.terraformResourceType === 'kubectl');

  const results = builds.map((built) => {
    const { construct, resources } = built.object;
    const hidden = isHidden(built, index);
    const provider = resources.settings.provider ?? index.defaultProvider;
    const { spec, findings } = resources.specFor(built.manifest, { provider, hidden, stackHasKubectl, dependsOn: order.get(built)! });
    const { catalog } = installations.get(built) as Installation;
    const all = [...built.findings, ...misplaced.get(built)!, ...findings, ...checkObject(built, catalog)];
    return { construct, findings: forUser(built, all, hidden), write: () => resources.write(spec, built.manifest) };
  });

  const found = new Map([...results, ...readers].map(({ construct, findings }) => [construct, findings]));
  const findingsOf = (construct: IConstruct): Finding[] => [...(OWN_FINDINGS.get(construct) ?? []), ...(found.get(construct) ?? [])];
  return {
    findings: new Map(constructs.map((construct) => [construct, findingsOf(construct)] as const).filter(([, findings]) => findings.length)),
    write: () => [...results, ...readers].forEach((result) => result.write()),
  };
}

/** Makes a stack depend on the stacks that its objects name in `dependsOn` or take tokens from. */
export function referToOtherStacks(stack: TerraformStack): void {
  for (const construct of constructsOf(stack)) {
    const [object, reader] = [OBJECT.get(construct), READER.get(construct)];
    const values = object
      ? [object.draft.manifest, ...object.draft.overrides.map(({ value }) => value), ...object.resources.settingsWithTokens]
      : [reader?.target ?? null];
    // Binding a token from another stack adds the output and the dependency that it needs.
    for (const value of values.filter(hasTokens)) bindTokens(stack, value);
    const dependent = object ? { dependsOn: object.dependsOn, element: object.resources.main } : reader;
    for (const other of dependent ? otherStacksOf(dependent, stack) : []) stack.addDependency(other);
  }
}

function isHidden({ object, manifest }: Built<ManagedObject>, index: StackIndex): boolean {
  return object.kind === 'Secret' || (object.resources.settings.sensitive ?? (hasCredentials(manifest) || index.isSensitive(codeIn(manifest))));
}
