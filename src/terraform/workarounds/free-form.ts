// Where the CRD has no schema, `kubernetes_manifest` drops nulls and reads Terraform's lists and maps back as other
// types. Either fails the apply after the set is made and taints it, so that the next deploy would delete it with all
// its applications.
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

/** The manifest with its free-form data in a form that the provider keeps. What has no such form is a finding. */
export function adaptFreeForm(checked: Manifest): { manifest: Manifest; findings: Finding[] } {
  const findings: Finding[] = [];
  let manifest = checked;
  const generators = generatorsOf(checked.spec);
  const untype = (path: Path): void => {
    const value = valueAt(manifest, path);
    if (value !== undefined && contains(value, mayBeCollection)) manifest = withValue(manifest, path, untyped(value));
  };
  const refuseNulls = (path: Path): void => {
    if (!contains(valueAt(manifest, path), (value) => value === null)) return;
    const problem = 'has a null, which kubernetes_manifest would lose';
    findings.push({ rule: CONSTRUCT_RULES.unsupported, path, problem, fix: `leave it out, ${USE_KUBECTL}` });
  };

  for (const generator of generators) {
    const { kind, fields, path, depth } = generator;
    if (kind === 'list' && valueAt(checked.spec, ['goTemplate']) === true && goesAsText(generator)) {
      manifest = withValue(manifest, path, { ...fields, elements: [], elementsYaml: evaluate(json(fields.elements)) });
    } else if (kind === 'list' || kind === 'plugin') {
      const at = kind === 'list' ? [...path, 'elements'] : [...path, 'input', 'parameters'];
      refuseNulls(at);
      if (kind === 'plugin' && depth < MAX_NESTING) findings.push(...checkOneType(valueAt(checked, at), at));
      if (depth < MAX_NESTING) untype(at);
    }
  }
  for (const { kind, path, depth } of generators) if (depth === 1 && isCombination(kind)) untype(path);
  return { manifest, findings };
}

/**
 * With Go templates, elements mean the same as JSON text, unless a placeholder is filled in before that text is parsed.
 */
function goesAsText({ fields: { elements, elementsYaml } }: LocatedGenerator): boolean {
  return (
    elementsYaml === undefined &&
    contains(elements, (value) => value === null || mayBeCollection(value)) &&
    !contains(elements, isTemplated)
  );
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
