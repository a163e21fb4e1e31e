import { ArgoApplication, ArgoApplicationProps, KubectlProvider, Source } from '../../src';
import { bareStack, CHART, errorsOf, synth } from '../support/synth';

function stackWith(props: ArgoApplicationProps) {
  const stack = bareStack();
  const provider = new KubectlProvider(stack, 'kubectl', { configPath: 'kubeconfig' });
  new ArgoApplication(stack, 'web', { provider, destination: { namespace: 'web' }, ...props });
  return stack;
}

test('ignoreChanges is accepted only for a field that no update writes', () => {
  const source = Source.helm({ ...CHART, values: { replicas: 1 } });
  const errors = (props: ArgoApplicationProps, pointer: string) =>
    errorsOf(stackWith({ ...props, ignoreChanges: [pointer] }));
  const refused = [expect.stringContaining('cannot be honoured by kubectl_manifest')];
  expect(errors({ source }, '/spec/source/helm/parameters')).toEqual([]);
  expect(errors({ source }, '/spec/source/helm/values')).toEqual(refused);
  expect(errors({ sources: [source] }, '/spec/sources/0/helm/parameters')).toEqual(refused);
});

test('only an object with an empty map in its valuesObject is applied twice', () => {
  const resourcesWith = (limits: object) => {
    const stack = stackWith({ source: Source.helm({ ...CHART, valuesObject: { limits } }) });
    return Object.keys(synth(stack).resource.kubectl_manifest).sort();
  };
  expect(resourcesWith({ cpu: 1 })).toEqual(['application_web']);
  expect(resourcesWith({})).toEqual(['application_web', 'reapply_application_web']);
});
