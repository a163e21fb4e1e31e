// Users load the library as one file, and the other unit tests load its source.
import * as source from '../src';

const bundle = jest.requireActual('..');
const classes = Object.keys(source).filter((name) => typeof (source as any)[name] === 'function');

test('the package exports what the source does', () => {
  expect(Object.keys(bundle).sort()).toEqual(Object.keys(source).sort());
});

test("each class keeps its name, and jsii's type information", () => {
  expect(classes).toContain('Source');
  expect(classes.map((name) => [bundle[name].name, bundle[name][Symbol.for('jsii.rtti')].fqn]))
    .toEqual(classes.map((name) => [name, `cdktf-argocd.${name}`]));
});
