// Where the CRD has no schema, `kubernetes_manifest` drops nulls and reads Terraform's lists and maps back as other
// types. Either fails the apply after the set is made and taints it, so that the next deploy would delete it with all
// its applications.
import { isSameData, Workaround } from './workaround';
import {
  generatorsOf,
  isCombination,
  isTemplated,
  LocatedGenerator,
  MAX_NESTING,
} from '../../argocd/application-set/generators';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';
import { evaluate, json } from '../../values/operations';
import { withValue } from '../../values/pointer';
import {
  Call,
  contains,
  Expression,
  Fault,
  isTree,
  Manifest,
  mapChildren,
  mayBeCollection,
  Opaque,
  Path,
  Value,
  valueAt,
} from '../../values/value';

const USE_KUBECTL = 'or give the set a provider for alekc/kubectl';

export const freeFormData: Workaround = {
  apply: (original) => {
    let manifest = original;
    const untype = (path: Path): void => {
      const value = valueAt(manifest, path);
      if (contains(value, mayBeCollection)) manifest = withValue(manifest, path, untyped(value!));
    };
    const generators = generatorsOf(original.spec);
    for (const generator of generators) {
      const { fields, path, depth } = generator;
      const dataPath = freeFormPath(generator);
      if (isWrittenAsText(original, generator)) {
        const elementsYaml = evaluate(json(fields.elements));
        manifest = withValue(manifest, path, { ...fields, elements: [], elementsYaml });
      } else if (dataPath && depth < MAX_NESTING) {
        untype(dataPath);
      }
    }
    for (const { kind, path, depth } of generators) if (depth === 1 && isCombination(kind)) untype(path);
    return manifest;
  },

  // Terraform has evaluated what `untyped` adds, so only the text is left to undo.
  undo: (manifest) =>
    generatorsOf(manifest.spec).reduce((result, { kind, fields: { elementsYaml, ...fields }, path }) => {
      const mayBeOurs = kind === 'list' && usesGoTemplates(manifest) && isSameData(fields.elements, []);
      const elements = mayBeOurs ? parseJson(elementsYaml) : undefined;
      if (!Array.isArray(elements) || contains(elements, isTemplated)) return result;
      return withValue(result, path, { ...fields, elements });
    }, manifest),
};

/** The free-form data that has no form which the provider keeps. */
export function checkFreeForm(manifest: Manifest): Finding[] {
  return generatorsOf(manifest.spec).flatMap((generator) => {
    const path = freeFormPath(generator);
    if (!path || isWrittenAsText(manifest, generator)) return [];
    const data = valueAt(manifest, path);
    const isTypedByProvider = generator.kind === 'plugin' && generator.depth < MAX_NESTING;
    return [...checkNoNull(data, path), ...(isTypedByProvider ? checkOneType(data, path) : [])];
  });
}

function freeFormPath({ kind, path }: LocatedGenerator): Path | undefined {
  if (kind === 'list') return [...path, 'elements'];
  return kind === 'plugin' ? [...path, 'input', 'parameters'] : undefined;
}

function usesGoTemplates({ spec }: Manifest): boolean {
  return valueAt(spec, ['goTemplate']) === true;
}

/**
 * With Go templates, elements mean the same as JSON text, unless a placeholder is filled in before that text is parsed.
 */
function isWrittenAsText(manifest: Manifest, { kind, fields: { elements, elementsYaml } }: LocatedGenerator): boolean {
  return (
    kind === 'list' &&
    usesGoTemplates(manifest) &&
    elementsYaml === undefined &&
    contains(elements, (value) => value === null || mayBeCollection(value)) &&
    !contains(elements, isTemplated)
  );
}

function parseJson(text: Value | undefined): Value | undefined {
  try {
    return JSON.parse(String(text));
  } catch {
    return undefined;
  }
}

function checkNoNull(data: Value | undefined, path: Path): Finding[] {
  if (!contains(data, (value) => value === null)) return [];
  const problem = 'has a null, which kubernetes_manifest would lose';
  return [{ rule: CONSTRUCT_RULES.unsupported, path, problem, fix: `leave it out, ${USE_KUBECTL}` }];
}

/** Through JSON, a list becomes a tuple and a map an object, which is how the provider reads them back. */
function untyped(value: Value): Value {
  if (mayBeCollection(value)) return new Expression(`jsondecode(jsonencode(${(value as Expression).hcl}))`);
  return value instanceof Call ? new Call(value.operation, value.args.map(untyped)) : mapChildren(value, untyped);
}

/** The provider takes a plugin's parameters for a map of Terraform's, whose values have one type. */
function checkOneType(parameters: Value | undefined, path: Path): Finding[] {
  const known = Object.entries(isTree(parameters) ? parameters : {}).filter(
    ([, value]) => !contains(value, (inner) => inner === null || inner instanceof Fault || mayBeCollection(inner)),
  );
  const other = known.find(([, value]) => typeOf(value) !== typeOf(known[0][1]));
  if (!other) return [];
  return [
    {
      rule: CONSTRUCT_RULES.unsupported,
      path,
      problem: `has values of different types, ${JSON.stringify(known[0][0])} and ${JSON.stringify(other[0])}, which kubernetes_manifest cannot plan`,
      fix: `make them all strings, put them into one parameter, ${USE_KUBECTL}`,
    },
  ];
}

function typeOf(value: Value): string {
  if (value instanceof Opaque) return typeof value.original === 'number' ? 'number' : 'string';
  if (Array.isArray(value)) return `[${value.map(typeOf).join()}]`;
  return isTree(value)
    ? `{${Object.keys(value)
        .sort()
        .map((key) => JSON.stringify(key) + typeOf(value[key]))
        .join()}}`
    : typeof value;
}
