// The names of a set's applications: each must be valid, and belong to one row of one set and to nothing else.
import { forRow } from './for-row';
import { SET_RULES } from './rules';
import { isTemplate, mayBeSecret, originOf } from './template';
import { TemplateFiller } from '../../argocd/application-set/fill';
import { EffectiveTemplate, isTemplated, templatesOf } from '../../argocd/application-set/generators';
import { templatesWithRows } from '../../argocd/application-set/known-rows';
import { fieldsPatchMaySet } from '../../argocd/application-set/patch';
import { Row } from '../../argocd/application-set/row';
import { identity, isTree, Manifest, Opaque, Path, Value, valueAt } from '../../values/value';
import { Catalog } from '../catalog';
import { finding } from '../helpers';
import { isValidName, METADATA_RULES } from '../metadata';
import { Finding, Subject } from '../rule';

const NAME = ['metadata', 'name'];

/** A placeholder that only names a parameter, with or without `goTemplate`. */
const BARE_PLACEHOLDER = /\{\{ *\.?([\w-]+) *\}\}/g;

interface GeneratedName {
  readonly name: string;
  /** The name for a message, unless it may hold a secret. */
  readonly shown?: string;
  readonly row: Row;
  /** Where the template has it. */
  readonly path: Path;
  /** Whether it is read straight from the text of lists. */
  readonly literal: boolean;
}

/** The applications and the sets of the stack that own each name. */
interface Owners {
  readonly applications: Set<string>;
  /** The first set that generates it. */
  readonly sets: Map<string, Manifest>;
  readonly namesBySet: Map<Manifest, GeneratedName[]>;
}

export function checkNames({ manifest, catalog }: Subject): Finding[] {
  if (fieldsPatchMaySet(manifest.spec)('metadata', 'name')) return [];
  const owners = catalog.derived(ownersOfNames);
  const names = owners.namesBySet.get(manifest) ?? generatedNames(manifest.spec);
  return [
    ...templatesOf(manifest.spec).flatMap(checkNameField),
    ...checkDistinct(names),
    ...names.flatMap(checkValid),
    ...[...new Map(names.map((generated) => [generated.name, generated])).values()].flatMap((generated) =>
      checkNameIsUnused(generated, manifest, owners),
    ),
  ];
}

function checkNameField({ template, generator, entries }: EffectiveTemplate): Finding[] {
  if (!isTemplate(template)) return [];
  const { name } = template.metadata;
  const path = originOf(NAME, generator);
  if (name === undefined) {
    return [
      finding(
        SET_RULES.template,
        path,
        undefined,
        'is missing',
        'give a name with a placeholder, so that it differs from row to row',
      ),
    ];
  }
  if (typeof name !== 'string' || isTemplated(name) || !entries.some(mayGiveManyRows)) return [];
  return [
    finding(
      SET_RULES.constant,
      path,
      name,
      'has no placeholder, so only one row can have an application',
      'put a parameter into it',
    ),
  ];
}

/** Whether an item of `generators` reads from outside the set, so that its rows cannot be counted. */
function mayGiveManyRows(entry: Value): boolean {
  if (!isTree(entry) || entry.list || valueAt(entry, ['clusters', 'flatList'])) return false;
  const children = valueAt(entry.matrix ?? entry.merge, ['generators']);
  return !Array.isArray(children) || (entry.matrix ? children : children.slice(0, 1)).some(mayGiveManyRows);
}

function checkDistinct(names: GeneratedName[]): Finding[] {
  const earlier = new Map<string, GeneratedName>();
  const reported = new Set<string>();
  return names
    .filter(({ row }) => row.certain)
    .flatMap((generated) => {
      const { name, shown, row, path, literal } = generated;
      const first = earlier.get(name);
      if (!first || (literal && !first.literal)) earlier.set(name, generated);
      const rule = literal && first?.literal ? SET_RULES.duplicate : SET_RULES.generated;
      if (!first || reported.has(`${rule.id} ${name}`)) return [];
      reported.add(`${rule.id} ${name}`);
      return [
        finding(
          rule,
          path,
          shown,
          `${forRow(row)}is the same for two rows`,
          'put a parameter into it that tells them apart',
        ),
      ];
    });
}

/** Other names are checked with the rest of their application. */
function checkValid({ name, shown, row, path, literal }: GeneratedName): Finding[] {
  if (!literal || isValidName(name)) return [];
  return [
    finding(
      METADATA_RULES.name,
      path,
      shown,
      `${forRow(row)}is no DNS subdomain`,
      'use lowercase letters, digits, dashes and dots',
    ),
  ];
}

function checkNameIsUnused(
  { name, shown, row, path }: GeneratedName,
  set: Manifest,
  { applications, sets }: Owners,
): Finding[] {
  const key = keyOf(set, name);
  if (applications.has(key)) {
    const problem = `${forRow(row)}is also an application that is declared by itself, which the set takes over, and deletes when the row goes`;
    return [
      finding(SET_RULES.nameTaken, path, shown, problem, 'rename one of them, or remove the row or the application'),
    ];
  }
  const first = sets.get(key) ?? set;
  if (first === set) return [];
  const other = typeof first.metadata.name === 'string' ? `the set "${first.metadata.name}"` : 'another set';
  const problem = `${forRow(row)}is also given by ${other}, and only the set that comes first gets the application`;
  return [finding(SET_RULES.nameTaken, path, shown, problem, 'put something into the name that tells the sets apart')];
}

function ownersOfNames({ manifests }: Catalog): Owners {
  const ofKind = (kind: string): Manifest[] =>
    manifests.filter((manifest) => manifest.kind === kind && isTree(manifest.metadata));
  const namesBySet = new Map(ofKind('ApplicationSet').map((set) => [set, generatedNames(set.spec)]));
  const generated = [...namesBySet].flatMap(([set, names]) =>
    names.map(({ name }) => [keyOf(set, name), set] as const),
  );
  return {
    applications: new Set(ofKind('Application').map((application) => keyOf(application, application.metadata.name))),
    sets: new Map(generated.reverse()),
    namesBySet,
  };
}

function keyOf({ metadata }: Manifest, name: Value): string {
  return `${identity(metadata.namespace)} ${identity(name)}`;
}

/** The names that are known at synth. */
function generatedNames(spec: Value | undefined): GeneratedName[] {
  if (fieldsPatchMaySet(spec)('metadata', 'name') || valueAt(spec, ['goTemplate']) instanceof Opaque) return [];
  const filler = new TemplateFiller(spec);
  return templatesWithRows(spec).flatMap(({ template, generator, rows }) => {
    const text = valueAt(template, NAME);
    if (typeof text !== 'string') return [];
    const path = originOf(NAME, generator);
    const isSecret = mayBeSecret(text);
    const isBare = !isTemplated(text.replace(BARE_PLACEHOLDER, ''));
    const parameters = [...text.matchAll(BARE_PLACEHOLDER)].map(([, parameter]) => parameter);
    return rows.flatMap((row) => {
      const name = filler.fill(text, row).value;
      if (typeof name !== 'string') return [];
      const literal =
        row.literal &&
        isBare &&
        !isTemplated(name) &&
        parameters.every((key) => typeof row.parameters[key] === 'string');
      return [{ name, shown: isSecret ? undefined : name, row, path, literal }];
    });
  });
}
