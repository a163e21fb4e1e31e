import { TerraformStack, TerraformVariable } from 'cdktf';
import { KubectlProvider, KubectlProviderProps } from '../../../src/constructs/scope/kubectl-provider';
import { bareStack, errorsOf, synth, withApp } from '../../support/synth';

const EXEC = { apiVersion: 'client.authentication.k8s.io/v1', command: 'login' };

function stackWith(...all: KubectlProviderProps[]) {
  const stack = bareStack();
  all.forEach((props, index) => new KubectlProvider(stack, `kubectl-${index}`, props));
  return stack;
}

test('one line selects the kubectl back end, and writes no setting', () => {
  const stack = bareStack();
  withApp({ provider: new KubectlProvider(stack, 'kubectl') }, stack);
  const { provider, resource } = synth(stack);
  expect(provider).toEqual({ kubectl: [{}, { alias: 'cdktf-argocd' }] });
  expect(Object.keys(resource)).toEqual(['kubectl_manifest']);
});

test.each<[KubectlProviderProps, string]>([
  [{}, '>= 2.1.3, < 2.3.0'],
  [{ lazyLoad: true }, '~> 2.4'],
  [{ lazyLoad: false }, '~> 2.4'],
  [{ lazyLoad: true, versionConstraint: '2.4.1' }, '2.4.1'],
])('%j asks for the versions %s', (props, version) => {
  const { terraform, provider } = synth(stackWith(props));
  expect(terraform.required_providers.kubectl).toEqual({ source: 'alekc/kubectl', version });
  expect(provider.kubectl).toEqual([
    { lazy_load: props.lazyLoad },
    { lazy_load: props.lazyLoad, alias: 'cdktf-argocd' },
  ]);
});

test('an alias and an override are written, and a false stays', () => {
  const stack = bareStack();
  const provider = new KubectlProvider(stack, 'kubectl', { alias: 'dev', loadConfigFile: false, exec: EXEC });
  provider.alias = 'prod';
  provider.addOverride('exec.command', 'other');
  expect(synth(stack).provider.kubectl).toEqual([
    { alias: 'prod', load_config_file: false, exec: { api_version: EXEC.apiVersion, command: 'other' } },
  ]);
  expect(provider.fqn).toBe('kubectl.prod');
});

test('a setting may come from another stack', () => {
  const stack = bareStack();
  const host = new TerraformVariable(new TerraformStack(stack.node.scope!, 'cluster'), 'host', {}).stringValue;
  new KubectlProvider(stack, 'kubectl', { host });
  expect(synth(stack).provider.kubectl[0].host).toMatch(/^\$\{data\.terraform_remote_state\./);
});

test.each<[any[], string]>([
  [[{ config_path: 'swordfish' }], "'config_path' is not a prop of KubectlProvider"],
  [[{ configPath: 'a', configPaths: ['b'] }], "'configPaths' would be ignored beside configPath"],
  [[{ exec: [EXEC] }], "'exec' must be one object"],
  [[{ exec: { command: 'swordfish' } }], "'exec.apiVersion' is required"],
  [[{ exec: { ...EXEC, environment: {} } }], "'exec.environment' is not a prop"],
  [[{ exec: { ...EXEC, args: ['swordfish', undefined] } }], "'exec.args' is undefined"],
  [[{ applyRetryCount: NaN }], "'applyRetryCount' is NaN"],
  [
    [{}, { alias: 'new', lazyLoad: true }],
    'needs alekc/kubectl "~> 2.4", but stack/kubectl-0 needs ">= 2.1.3, < 2.3.0"',
  ],
])('%j is an error', (all, message) => {
  const errors = errorsOf(stackWith(...all));
  expect(errors).toEqual([expect.stringContaining(message)]);
  expect(errors[0]).not.toContain('swordfish');
});
