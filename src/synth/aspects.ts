import { AnnotationMetadataEntryType, Aspects, IAspect, TerraformStack } from 'cdktf';
import { IConstruct } from 'constructs';
import { Marker } from '../values/marker';

/** The aspects that `runAspects` has called for a construct. */
const VISITED_BY = new Marker<IAspect[]>('VisitedBy');

/** Marks a stack whose aspects have run. */
export const ASPECTS_RAN = new Marker<true>('AspectsRan');

/**
 * Visits a construct and all below it with each aspect that has not had its turn, for work that is done without a
 * synthesis.
 */
export function runAspects(construct: IConstruct): void {
  const visited = VISITED_BY.get(construct) ?? [];
  const aspects = aspectsOf(construct);
  VISITED_BY.set(construct, aspects);
  for (const aspect of aspects) if (!visited.includes(aspect)) aspect.visit(construct);
  construct.node.children.forEach(runAspects);
}

/** The aspects that reach a construct. A synthesis starts at each stack, so those above a stack do not. */
export function aspectsOf(construct: IConstruct): IAspect[] {
  const { scope } = construct.node;
  const inherited = scope && !TerraformStack.isStack(construct) ? aspectsOf(scope) : [];
  return [...new Set([...inherited, ...Aspects.of(construct).all])];
}

/** The errors that aspects or other code have added at and below a scope, each after its construct's path. */
export function errorAnnotations(scope: IConstruct): string[] {
  return scope.node
    .findAll()
    .flatMap(({ node }) =>
      node.metadata
        .filter(({ type }) => type === AnnotationMetadataEntryType.ERROR)
        .map(({ data }) => `[${node.path}] ${data}`),
    );
}
