// What the API looks like from Python and Go, read from the jsii assembly.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { Assembly, elementOf, fieldsOf, Slot } from '../../scripts/package-assembly';
import { ROOT } from '../support/programs';

const assembly: Assembly = JSON.parse(fs.readFileSync(path.join(ROOT, '.jsii'), 'utf8'));
const types = Object.values(assembly.types);

/** What really is free-form. */
const FREE_FORM = [
  'ArgoApplication.addHelmValues(values)',
  'ArgoObject.addOverride(value)',
  'ArgoObject.isArgoObject(x)',
  'ArgoSettingsProps.extra',
  'ClusterExecOptions.config',
  'DexConnector.config',
  'HelmSourceOptions.valueLayers',
  'HelmSourceOptions.values',
  'HelmSourceOptions.valuesObject',
  'ListGeneratorOptions.elements',
  'NotificationOptions.extra',
  'NotificationTemplate.extra',
  'OidcOptions.extra',
  'OidcOptions.requestedIdTokenClaims',
  'PluginGeneratorOptions.parameters',
  'RuleSource.helmValues',
  'RuleSource.source',
  'RuleSubject.helmValues',
  'RuleSubject.helmValuesBySource',
  'RuleSubject.manifest',
];

const PYTHON_RESERVED = (
  'and as assert async await break class continue def del elif else except finally for from global if import in is ' +
  'lambda nonlocal not or pass raise return try while with yield self cls'
).split(' ');
// Go exports fields and methods with a capital, so these clash only as the names of parameters.
const GO_RESERVED = (
  'break case chan const continue default defer else fallthrough for func go goto if import interface map package range ' +
  'return select struct switch type var'
).split(' ');

const labelled = <T extends { name?: string }>(items: T[] | undefined, label: (name: string) => string) =>
  (items ?? []).map((item) => ({ ...item, label: label(item.name ?? 'constructor') }));

const properties = types.flatMap((type) => labelled(type.properties, (name) => `${type.name}.${name}`));
const callables = types.flatMap((type) =>
  labelled([...(type.methods ?? []), type.initializer ?? {}], (name) => `${type.name}.${name}`),
);
const parameters = callables.flatMap((callable) =>
  labelled(callable.parameters, (name) => `${callable.label}(${name})`),
);
const labels = (items: { label: string }[]) => items.map(({ label }) => label).sort();

test('no name is one that Python or Go must change', () => {
  expect(
    labels([...properties, ...callables, ...parameters].filter(({ name }) => PYTHON_RESERVED.includes(name!))),
  ).toEqual([]);
  expect(labels(parameters.filter(({ name }) => GO_RESERVED.includes(name)))).toEqual([]);
});

test('no option has the name of a parameter before it, which Python would rename', () => {
  const fields = (slot?: Slot) =>
    assembly.types[slot?.type.fqn ?? '']?.datatype ? fieldsOf(assembly.types[slot!.type.fqn!], assembly) : [];
  const spread = callables.filter((callable) => fields(callable.parameters?.at(-1)).length);
  expect(labels(spread)).toContain('ArgoApplication.constructor');
  const clashes = spread.filter(({ parameters: all = [] }) =>
    fields(all.at(-1)).some((field) => all.slice(0, -1).some(({ name }) => name === field.name)),
  );
  expect(labels(clashes)).toEqual([]);
});

test('no name has capitals in a row, which would read badly in snake case', () => {
  expect(
    labels(
      [...properties, ...callables, ...parameters].filter(
        ({ name = '' }) => /[a-z]/.test(name) && /[A-Z]{2}/.test(name),
      ),
    ),
  ).toEqual([]);
});

test('only what is free-form is untyped', () => {
  expect(
    labels([...properties, ...parameters].filter(({ type }) => ['any', 'json'].includes(elementOf(type).primitive!))),
  ).toEqual(FREE_FORM);
});

test('nothing is a union', () => {
  expect(labels([...properties, ...parameters].filter(({ type }) => elementOf(type).union))).toEqual([]);
});
