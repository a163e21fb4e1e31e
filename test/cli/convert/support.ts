import * as fs from 'node:fs';
import * as path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as constructs from 'constructs';
import * as ts from 'typescript';
import { parse } from 'yaml';
import * as library from '../../../src';
import { Loaded, loadText } from '../../../src/argocd/documents/load';
import { convert, Language } from '../../../src/cli/convert/convert';
import { KubectlProvider } from '../../support/kubectl-provider';
import { ROOT } from '../../support/programs';
import { attempt } from '../../support/run';
import { bareStack } from '../../support/synth';

export const ASSEMBLY = JSON.parse(fs.readFileSync(path.join(ROOT, '.jsii'), 'utf8'));

export const toText = (objects: object[]) => objects.map((object) => JSON.stringify(object)).join('\n');

export const codeOf = (input: string | Loaded, language: Language = 'typescript') =>
  convert(typeof input === 'string' ? loadText(input) : input, language, ASSEMBLY).code!;

/** Runs the built program. */
export const runConvert = (args: string[], input?: string) =>
  attempt(process.execPath, [path.join(ROOT, 'lib/bin/cdktf-argocd.cjs'), 'convert', ...args], { input });

/** The class that converted TypeScript exports. */
export function importedClass(code: string): new (scope: constructs.Construct, id: string) => constructs.Construct {
  const { outputText } = ts.transpileModule(code, {
    compilerOptions: { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 },
  });
  const exports: any = {};
  new Function('exports', 'require', outputText)(
    exports,
    (name: string) => ({ 'cdktf-argocd': library, constructs })[name],
  );
  return exports.Imported;
}

/** What a strict compiler says about these source files, against the built package. */
export function typeErrors(codes: string[]) {
  const files = new Map(codes.map((code, index) => [path.join(ROOT, `imported-${index}.ts`), code]));
  const options = {
    strict: true,
    noUnusedLocals: true,
    skipLibCheck: true,
    noEmit: true,
    types: [],
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Node16,
    paths: { 'cdktf-argocd': [path.join(ROOT, 'lib/index.d.ts')] },
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (file) => files.get(file) ?? ts.sys.readFile(file);
  const diagnostics = ts.getPreEmitDiagnostics(ts.createProgram([...files.keys()], options, host));
  return diagnostics.map((diagnostic) => ts.formatDiagnostic(diagnostic, host));
}

/** The manifests of the objects that `declare` makes, on the back end that changes nothing in them. */
function manifestsOf(declare: (scope: constructs.Construct) => constructs.Construct) {
  const stack = bareStack();
  const scope = new library.ArgoCd(stack, 'argocd', { provider: new KubectlProvider(stack, 'kubectl', {}) });
  return declare(scope).node.children.map((object) => meaningOf((object as library.ArgoObject).toManifest()));
}

export const meaningOfCode = (code: string) => manifestsOf((scope) => new (importedClass(code))(scope, 'imported'));

export const meaningOfInclude = (props: library.ArgoIncludeProps) =>
  manifestsOf((scope) => new library.ArgoInclude(scope, 'include', props));

/** The kubectl back end's hash of the whole manifest. */
const STAMP = /^cdktf-argocd\/hash-/;
const DEFAULT_OPTIONS =
  /^(?:(?:Validate|ClientSideApplyMigration)=true|(?!Validate=|ClientSideApplyMigration=|Prune=|Delete=)\w+=false)$/;
const isBlank = (template: unknown) =>
  isDeepStrictEqual(
    JSON.parse(JSON.stringify(template)),
    JSON.parse('{"metadata": {}, "spec": {"destination": {}, "project": ""}}'),
  );
const keyOf = (option: string) => option.split('=')[0];

/**
 * A manifest without the differences that Argo CD cannot see. It shares no code with convert, so that it can judge
 * that.
 */
export function meaningOf(value: any, key = '', parent = ''): any {
  if (key === 'values' && parent === 'helm' && typeof value === 'string') return valuesIn(value);
  if (typeof value !== 'object' || value === null || key === 'valuesObject' || key === 'elements') return value;
  if (!Array.isArray(value)) {
    // A list generator without elements has none.
    const entries = Object.entries(key === 'list' ? { elements: [], ...value } : value);
    const meant = entries.filter(
      ([name, child]) => !(name === 'template' && key !== 'spec' && isBlank(child)) && !STAMP.test(name),
    );
    return Object.fromEntries(meant.map(([name, child]) => [name, meaningOf(child, name, key)]));
  }
  // The sorts are stable, so the order among items of one name still counts.
  if (key === 'syncOptions' && value.every((option) => typeof option === 'string')) {
    const isAlone = (option: string) => value.filter((other) => keyOf(other) === keyOf(option)).length === 1;
    return value
      .filter((option) => !(DEFAULT_OPTIONS.test(option) && isAlone(option)))
      .sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
  }
  if (['helm.parameters', 'helm.fileParameters', 'plugin.env', 'kustomize.replicas'].includes(`${parent}.${key}`)) {
    const nameOf = (item: any) => String(JSON.stringify(item?.name));
    return [...value].sort((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)));
  }
  return value.map((item) => meaningOf(item, '', key));
}

function valuesIn(text: string) {
  try {
    const values = parse(text, { logLevel: 'error' });
    return values?.constructor === Object && !/^\s*#/m.test(text) ? values : text;
  } catch {
    return text;
  }
}
