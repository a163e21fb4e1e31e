// Users load the library as one file, and the other unit tests load its source.
import * as fs from 'node:fs';
import { isBuiltin } from 'node:module';
import * as source from '../src';

const bundle = jest.requireActual('..');
const classes = Object.keys(source).filter((name) => typeof (source as any)[name] === 'function');

test('the package exports what the source does', () => {
  expect(Object.keys(bundle).sort()).toEqual(Object.keys(source).sort());
});

test("each class keeps its name, and jsii's type information", () => {
  expect(classes).toContain('Source');
  expect(classes.map((name) => [bundle[name].name, bundle[name][Symbol.for('jsii.rtti')].fqn])).toEqual(
    classes.map((name) => [name, `cdktf-argocd.${name}`]),
  );
});

describe("the library's file", () => {
  const text = fs.readFileSync(require.resolve('../lib/bundle/index.cjs'), 'utf8');

  test('needs no package but the peers', () => {
    const required = [...text.matchAll(/\brequire\("((?:@[^/"]+\/)?[^/"]+)/g)]
      .map(([, name]) => name)
      .filter((name) => !isBuiltin(name));
    expect([...new Set(required)].sort()).toEqual(
      Object.keys(jest.requireActual('../package.json').peerDependencies).sort(),
    );
  });

  test('carries the licence of yaml, whose code it holds', () => {
    expect(text).toContain(fs.readFileSync(require.resolve('../node_modules/yaml/LICENSE'), 'utf8'));
  });
});
