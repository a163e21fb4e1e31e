// The Helm provider prints a release's values in later plans, unless the release has a `set_wo_revision`.
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { Release, ReleaseConfig } from '@cdktf/provider-helm/lib/release';
import { App, Fn, TerraformLocal, TerraformResource, TerraformStack, TerraformVariable } from 'cdktf';
import { ArgoSettings, ArgoSettingsProps } from '../../../src';
import { bareStack, synth } from '../../support/synth';

const variable = (stack: TerraformStack, sensitive = true) =>
  new TerraformVariable(stack, 'input', { type: 'string', sensitive }).stringValue;
const slack = (token: string) => ({ notifications: { slack: { token } } });

function addRelease(stack: TerraformStack, id: string, config: Partial<ReleaseConfig>) {
  if (!stack.node.tryFindChild('helm')) new HelmProvider(stack, 'helm');
  new Release(stack, id, { name: id, chart: id, ...config });
}

const revisionOf = (stack: TerraformStack, id = 'argocd') => synth(stack).resource.helm_release[id].set_wo_revision;

test.each<[string, (stack: TerraformStack) => ArgoSettingsProps, number | undefined]>([
  ['a secret from a variable', (stack) => slack(variable(stack, false)), 1],
  ['a literal secret', () => slack('xoxb-"${1}"'), 1],
  ['a sensitive variable in extra', (stack) => ({ extra: { externalRedis: { password: variable(stack) } } }), 1],
  [
    "a resource's attribute in a Secret of extra",
    (stack) => {
      const random = new TerraformResource(stack, 'hook', { terraformResourceType: 'terraform_data' });
      return { extra: { configs: { secret: { githubSecret: random.getStringAttribute('output') } } } };
    },
    1,
  ],
  ['a reference to a key', () => slack('$slack-token'), undefined],
  ['a token that is no secret', (stack) => ({ url: variable(stack, false) }), undefined],
])('the revision of a release with %s', (_, props, revision) => {
  const stack = bareStack();
  addRelease(stack, 'argocd', { values: [new ArgoSettings(stack, 'settings', props(stack)).helmValuesYaml()] });
  expect(revisionOf(stack)).toBe(revision);
});

test('only the releases that take the values get one, and keep their own', () => {
  const stack = bareStack();
  const secret = variable(stack);
  const values = new ArgoSettings(stack, 'settings', slack(secret)).helmValuesYaml();
  addRelease(stack, 'local', { values: [new TerraformLocal(stack, 'values', values).asString] });
  addRelease(stack, 'function', { values: Fn.compact([values, '']) });
  addRelease(stack, 'own', { values: [values], setWoRevision: 7 });
  addRelease(stack, 'other', { values: [secret] });
  addRelease(stack, 'bare', {});
  expect(['local', 'function', 'own', 'other', 'bare'].map((id) => revisionOf(stack, id))).toEqual([
    1,
    1,
    7,
    undefined,
    undefined,
  ]);
});

test('a release in another stack gets one, and a third stack depends on neither', () => {
  const stack = bareStack();
  const [first, third] = ['first', 'third'].map((id) => new TerraformStack(App.of(stack), id));
  addRelease(third, 'other', { values: ['a: 1'] });
  addRelease(stack, 'argocd', { values: [new ArgoSettings(first, 's', slack(variable(first))).helmValuesYaml()] });
  expect([revisionOf(stack), third.dependencies]).toEqual([1, []]);
});

test('it is written as HCL too', () => {
  const stack = bareStack({ hclOutput: true });
  addRelease(stack, 'argocd', { values: [new ArgoSettings(stack, 's', slack(variable(stack))).helmValuesYaml()] });
  App.of(stack).synth();
  expect(stack.toHclTerraform().hcl).toMatch(/^ *set_wo_revision += 1$/m);
});
