import * as fs from 'node:fs';
import * as path from 'node:path';
import * as ts from 'typescript';
import * as library from '../src';
import { ROOT } from './support/programs';

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...fs.readdirSync(path.join(ROOT, 'docs')).map((name) => `docs/${name}`),
];
const read = (page: string) => fs.readFileSync(path.join(ROOT, page), 'utf8');

/** What an example may use without importing it. One that imports anything must import all but the `stack`. */
const IMPORTS = `
  import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
  import { App, Fn, TerraformOutput, TerraformStack, TerraformVariable, Token } from 'cdktf';
  import { ${Object.keys(library).join(', ')} } from 'cdktf-argocd';
`;

test('the TypeScript in the docs and in the examples compiles', () => {
  const files = new Map([
    [path.join(ROOT, 'docs/globals.d.ts'), "declare const stack: import('cdktf').TerraformStack;"],
  ]);
  for (const page of PAGES) {
    for (const [index, [, code]] of [...read(page).matchAll(/^```ts\n([^]*?)^```/gm)].entries()) {
      files.set(path.join(ROOT, `${page}.${index + 1}.ts`), /^import /m.test(code) ? code : IMPORTS + code);
    }
  }
  const examples = ts.sys.readDirectory(path.join(ROOT, 'examples'), ['.ts'], undefined, ['*/*.ts']);

  const options = {
    strict: true,
    skipLibCheck: true,
    noEmit: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Node16,
    types: ['node', 'jest'],
    paths: { 'cdktf-argocd': [path.join(ROOT, 'src/index.ts')] },
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (file) => files.get(file) ?? ts.sys.readFile(file);
  const program = ts.createProgram([...files.keys(), ...examples], options, host);
  const diagnostics = program
    .getRootFileNames()
    .map((file) => program.getSourceFile(file)!)
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);

  expect(files.size).toBeGreaterThan(10);
  expect(ts.formatDiagnostics(diagnostics, host)).toBe('');
});

test.each(PAGES)('the links in %s lead somewhere', (page) => {
  const anchorsOf = (text: string) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replace(/ /g, '-'),
    );
  const prose = read(page).replace(/^```[^]*?^```|`[^`\n]*`/gm, '');
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
    const target = file ? path.join(path.dirname(page), file) : page;
    return !fs.existsSync(path.join(ROOT, target)) || (anchor && !anchorsOf(read(target)).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the README lists every page', () => {
  expect(PAGES.filter((page) => page !== 'README.md' && !read('README.md').includes(`](${page})`))).toEqual([]);
});

test('every public member has a doc comment, and every optional prop a default', () => {
  const lacking = Object.values<any>(JSON.parse(read('.jsii')).types).flatMap((type) =>
    [type, ...(type.properties ?? []), ...(type.methods ?? []), ...(type.members ?? [])]
      .filter(({ docs, optional }) => !docs?.summary || (type.datatype && optional && !docs.default))
      .map(({ name }) => `${type.name}.${name}`),
  );
  expect(lacking).toEqual([]);
});
