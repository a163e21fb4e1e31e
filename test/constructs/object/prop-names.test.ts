// Props as a program without type checks can give them.
import { Token } from 'cdktf';
import { Construct } from 'constructs';
import * as argocd from '../../../src';
import { CHART, errorsOf, newStack, REPO, warningsOf, WEB, withApp } from '../../support/synth';

const { ArgoApplication, Source } = argocd;

test.each([
  [{ syncpolicy: { automated: {} } }, '\'syncpolicy\' is not a prop here; did you mean "syncPolicy"?'],
  [
    { namespace: 'web' },
    "'namespace' is not a prop here; write destination.namespace for the workloads, or argocdNamespace for the object itself",
  ],
  [
    { finalizers: [] },
    "'finalizers' is not a prop here; write deletionPolicy; DeletionPolicy.ORPHAN gives no finalizer",
  ],
  [{ timeouts: { creat: '5m' } }, '\'timeouts.creat\' is not a prop here; did you mean "create"?'],
  [
    { wait: false, waitOptions: { requiresOperation: false } },
    '\'waitOptions.requiresOperation\' is not a prop here; did you mean "requireOperation"?',
  ],
  [{ constructor: 1 }, "'constructor' is not a prop here; remove it"],
])('%j is named', (props: object, message) => {
  expect(warningsOf(withApp(props).stack)).toEqual([`[stack/web] ${message} [unknown-prop]`]);
  expect(warningsOf(withApp({ ...props, skipChecks: ['unknown-prop'] }).stack)).toEqual([]);
});

test.each([
  ['ArgoProject', {}],
  ['ArgoRepository', { url: REPO }],
  ['ArgoRepositoryCredentials', { url: REPO, auth: argocd.RepositoryAuth.azureWorkloadIdentity() }],
  ['ArgoCluster', { server: 'https://prod.example.com' }],
  ['ArgoApplicationSet', { generators: [argocd.Generator.clusters({})], template: { name: '{{name}}', ...WEB } }],
  ['ArgoApplicationStatus', { name: 'web' }],
  ['ArgoInclude', { yaml: ArgoApplication.renderYaml({ name: 'web', ...WEB }) }],
  ['ArgoCd', {}],
])('%s names a prop that it lacks, unless that is undefined', (name, props) => {
  const stack = newStack();
  new (argocd as any)[name](stack, 'it', { ...props, colour: 'red', size: undefined });
  expect(warningsOf(stack).filter((warning) => warning.endsWith('[unknown-prop]'))).toEqual([
    "[stack/it] 'colour' is not a prop here; remove it [unknown-prop]",
  ]);
});

test('render names a prop that only a resource has', () => {
  const warn = jest.spyOn(console, 'warn').mockImplementation();
  ArgoApplication.render({ name: 'web', ...WEB, wait: true } as never);
  expect(warn.mock.calls).toEqual([[expect.stringContaining("'wait' is not a prop here")]]);
  warn.mockRestore();
});

test.each([
  [
    { source: Source.helm({ chart: 'web', targetRevision: '1.0.0', repoURL: CHART.repoUrl } as never) },
    "'spec.source.repoURL' is spelled as in YAML; write repoUrl",
  ],
  [{ source: undefined, sources: { resolve: () => [] } }, "'spec.sources' must be a list that is known at synth"],
  [
    { wait: true, syncPolicy: { automated: {} }, waitOptions: { health: Token.asList(Token.asAny('${var.states}')) } },
    "'waitOptions.health' must be known at synth",
  ],
])('%#: a value of another shape gets one error', (props: object, message) => {
  expect(errorsOf(withApp(props).stack)).toEqual([expect.stringContaining(message)]);
});

test('the ids Resource and Default ask for a name', () => {
  const stack = newStack();
  new ArgoApplication(new Construct(stack, 'a'), 'Resource', WEB);
  new ArgoApplication(new Construct(stack, 'b'), 'Default', { ...WEB, name: 'b' });
  expect(warningsOf(stack)).toEqual([
    expect.stringMatching(
      /^\[stack\/a\/Resource\] 'name' comes from the construct id, got "resource".*\[generic-name\]$/,
    ),
  ]);
});
