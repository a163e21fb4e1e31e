// How the Helm values that a construct was given as an object are written into its manifest, and read back.
import { Draft } from './draft';
import { sourcesOf } from '../argocd/application';
import { isTemplated } from '../argocd/application-set/generators';
import { quoteGoTemplate } from '../argocd/application-set/quote-go-template';
import { factsOf } from '../argocd/kinds';
import { readYamlMap } from '../checks/yaml-text';
import { CONSTRUCT_RULES } from '../findings/construct-rules';
import { Finding } from '../findings/finding';
import { withTokens } from '../terraform/tokens';
import { capture } from '../values/capture';
import { layers, objectBehind, yaml } from '../values/operations';
import { withValue } from '../values/pointer';
import {
  contains,
  Fault,
  isKnown,
  isTree,
  Manifest,
  mayBeCollection,
  Path,
  Tree,
  Value,
  valueAt,
} from '../values/value';
import { writeYaml } from '../yaml/writer';

interface HelmBlock {
  readonly helm: Tree;
  readonly path: Path;
  /** The values, if they were given as an object. */
  readonly object?: Value;
}

/** The manifest of a draft, with what `addHelmValues` has added merged into its sources. */
export function withAddedValues({ manifest, valueLayers }: Draft): Manifest {
  return [...valueLayers].reduce((result, [index, added]) => {
    const { source, path } = sourcesOf(manifest.spec)[index];
    const [values, valuesObject] = [valueAt(source, ['helm', 'values']), valueAt(source, ['helm', 'valuesObject'])];
    // Argo CD ignores `values` beside a `valuesObject`.
    const [field, merged] =
      valuesObject === undefined
        ? ['values', textWith(values, added)]
        : ['valuesObject', layers(valuesObject, ...added)];
    return withValue(result, ['spec', ...path, 'helm', field], capture(merged)) as Manifest;
  }, manifest);
}

function textWith(values: Value | undefined, added: Value[]): Value {
  if (values instanceof Fault) return values;
  const below = values === undefined ? {} : objectBehind(values);
  if (below !== undefined) return yaml(layers(below, ...added));
  return new Fault(
    'is text, to which addHelmValues cannot add',
    'give the values as an object, or add parameters with addOverride',
  );
}

/**
 * Changes the manifest in place, and gives each text that it wrote with the object behind it.
 * Values with tokens are left for Terraform to write.
 */
export function writeHelmValues(
  manifest: Manifest,
  isOnKubectl: boolean,
): { writtenValues: Map<string, Tree>; findings: Finding[] } {
  // On kubectl a null arrives as it is, and text would lose to a valuesObject that another manager owns.
  if (!isOnKubectl || manifest.kind !== 'Application') writeNullsAsText(manifest);
  const blocks = (factsOf(manifest).sources?.(manifest.spec) ?? []).flatMap(
    ({ source: { helm }, path }): HelmBlock[] =>
      isTree(helm) ? [{ helm, path, object: objectBehind(helm.values) }] : [],
  );
  const templated = blocks.filter(({ object }) => manifest.kind === 'ApplicationSet' && hasPlaceholder(object));
  // A set fills its rows into text as they are, so a quote or a backslash in a row would be read as YAML.
  // In a `valuesObject` it fills each string by itself.
  const obstacle = templated.length ? whyNotAsObjects(blocks, manifest.spec as Tree) : undefined;
  const isGoTemplate = valueAt(manifest.spec, ['goTemplate']) === true;
  const writtenValues = new Map<string, Tree>();
  const findings: Finding[] = [];

  for (const block of blocks) {
    const { helm, path, object } = block;
    if (object === undefined) continue;
    if (templated.length && !obstacle) {
      helm.valuesObject = object;
      delete helm.values;
      continue;
    }
    const isTemplate = templated.includes(block);
    if (isKnown(object)) {
      helm.values = writeYaml(object as Tree, isTemplate && isGoTemplate ? quoteGoTemplate : undefined);
      writtenValues.set(helm.values, object as Tree);
    }
    if (isTemplate && !(isGoTemplate && isKnown(object))) {
      findings.push({
        rule: CONSTRUCT_RULES.valuesAsText,
        path: ['spec', ...path, 'helm', 'values'],
        problem: `has placeholders and must be written as text, since ${obstacle}, so a quote, a backslash or a line break in a row would change it`,
        fix: isKnown(object)
          ? 'set goTemplate, or move the placeholders into stringParameters'
          : 'move the placeholders into stringParameters',
      });
    }
  }
  return { writtenValues, findings };
}

/**
 * The values that Argo CD gives Helm for a built source, beside its files and parameters, with cdktf tokens. Nothing,
 * if they are text that cannot be read at synth, or one token.
 */
export function readHelmValues(source: Tree, writtenValues: Map<string, Tree>): Record<string, any> | undefined {
  const values = valueAt(source, ['helm', 'valuesObject']) ?? valueAt(source, ['helm', 'values']) ?? {};
  const object =
    typeof values === 'string'
      ? (writtenValues.get(values) ?? readYamlMap(values, '').map)
      : (objectBehind(values) ?? values);
  return isTree(object) ? withTokens(object) : undefined;
}

/**
 * A null deletes a chart's default. Inside `valuesObject` the Kubernetes provider loses it, and so does a merge patch.
 * As text it arrives.
 */
function writeNullsAsText(manifest: Manifest): void {
  for (const { source } of factsOf(manifest).sources?.(manifest.spec) ?? []) {
    const { helm } = source;
    if (!isTree(helm) || !isTree(helm.valuesObject) || !contains(helm.valuesObject, (value) => value === null)) {
      continue;
    }
    // Argo CD ignores `values` beside a `valuesObject`, so none that counts is overwritten.
    helm.values = yaml(helm.valuesObject);
    delete helm.valuesObject;
  }
}

function hasPlaceholder(object: Value | undefined): boolean {
  return contains(object, (value) => isTemplated(value) || (isTree(value) && Object.keys(value).some(isTemplated)));
}

/**
 * Either all the templates of a set use `valuesObject` or none does, since it would win over the text of one that is
 * merged with it.
 */
function whyNotAsObjects(
  blocks: HelmBlock[],
  { templatePatch, ignoreApplicationDifferences }: Tree,
): string | undefined {
  // The Kubernetes provider loses a null, and server-side apply makes a null of a map that becomes empty.
  const isLost = (value: Value): boolean => value === null || (isTree(value) && Object.keys(value).length === 0);
  if (blocks.some(({ object }) => contains(object, isLost))) return 'the values hold a null or an empty map';
  if (blocks.some(({ object }) => contains(object, mayBeCollection))) {
    return 'a token in the values may be a list or a map';
  }
  if (
    blocks.some(
      ({ helm, object }) => helm.values !== undefined && (object === undefined || helm.valuesObject !== undefined),
    )
  ) {
    return 'a template of the set has valuesYaml or valuesObject';
  }
  const namesValues = (value: Value): boolean =>
    typeof value === 'string' && /\bvalues(Object)?\b/.test(value.replace(/\{\{[^{}]*\}\}/g, ''));
  if (!isKnown(templatePatch) || contains([templatePatch, ignoreApplicationDifferences], namesValues)) {
    return 'templatePatch or ignoreApplicationDifferences may refer to the values';
  }
  return undefined;
}
