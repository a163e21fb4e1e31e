import { Aspects, IAspect, TerraformStack } from 'cdktf';
import { IConstruct } from 'constructs';

/** Visits a construct and all below it with their aspects and those from above, for work that is done without a synthesis. */
export function runAspects(scope: IConstruct): void {
  const visit = (construct: IConstruct, inherited: IAspect[]): void => {
    const aspects = [...new Set([...inherited, ...Aspects.of(construct).all])];
    for (const aspect of aspects) aspect.visit(construct);
    for (const child of construct.node.children) visit(child, TerraformStack.isStack(child) ? [] : aspects);
  };
  // A synthesis starts at each stack, and so never runs the aspects of the app.
  visit(scope, TerraformStack.isStack(scope) ? [] : scope.node.scopes.flatMap((construct) => Aspects.of(construct).all));
}
