import { TerraformVariable } from 'cdktf';
import {
  ArgoApplication,
  ArgoApplicationSet,
  ArgoCd,
  ArgoInclude,
  ArgoManifests,
  Generator,
  KubectlProvider,
} from '../../src';
import { errorsOf, newStack, resourceOf, synth, warningsOf, WEB, withApp } from '../support/synth';

const LABEL = { 'cdktf-argocd/deletion-protection': 'true' };
const SET = { generators: [Generator.list({ elements: [{ name: 'row' }] })], template: { ...WEB, name: '{{name}}' } };

test('without it, nothing is written', () => {
  const { resource, data } = synth(withApp({ deletionProtection: false }).stack);
  expect([Object.keys(resource), Object.keys(resource.kubernetes_manifest), data]).toEqual([
    ['kubernetes_manifest'],
    ['application_web'],
    undefined,
  ]);
});

test('all the objects of a provider share one policy, and depend on it', () => {
  const stack = newStack();
  const argo = new ArgoCd(stack, 'argo', { defaults: { deletionProtection: true } });
  const provider = new KubectlProvider(stack, 'kubectl');
  for (const name of ['a', 'b']) new ArgoApplication(argo, name, WEB);
  new ArgoApplication(argo, 'c', { ...WEB, provider });
  new ArgoApplication(argo, 'free', { ...WEB, deletionProtection: false });
  const { kubernetes_manifest: kubernetes, kubectl_manifest: kubectl } = synth(stack).resource;
  const shared = ['deletion_protection_binding', 'deletion_protection_policy'];
  expect(Object.keys(kubernetes)).toEqual(['application_a', 'application_b', 'application_free', ...shared]);
  expect(Object.keys(kubectl)).toEqual(['application_c', ...shared]);
  expect(
    [kubernetes.application_b, kubectl.application_c, kubernetes.application_free].map((each) => each.depends_on),
  ).toEqual([
    ['kubernetes_manifest.deletion_protection_binding'],
    ['kubectl_manifest.deletion_protection_binding'],
    undefined,
  ]);
});

test('no override takes the label away, and a set gives it to its applications', () => {
  const stack = newStack();
  const set = new ArgoApplicationSet(stack, 'set', { ...SET, deletionProtection: true });
  set.addOverride('/metadata/labels', { team: 'shop' });
  const { metadata, spec } = set.toManifest();
  expect([metadata.labels, spec.template.metadata.labels]).toEqual([{ team: 'shop', ...LABEL }, LABEL]);
});

test('the default reaches an included application', () => {
  const stack = newStack();
  const yaml = ArgoApplication.renderYaml({ ...WEB, name: 'web' });
  new ArgoInclude(new ArgoCd(stack, 'argo', { defaults: { deletionProtection: true } }), 'files', { yaml });
  expect(resourceOf(stack)).toMatchObject({
    manifest: { metadata: { labels: LABEL } },
    depends_on: ['kubernetes_manifest.deletion_protection_binding'],
  });
});

test('a set that does not update its applications gets a warning', () => {
  const stack = newStack();
  new ArgoApplicationSet(stack, 'set', { ...SET, deletionProtection: true }).addOverride('/spec/syncPolicy', {
    applicationsSync: 'create-only',
  });
  expect(warningsOf(stack)).toEqual([
    expect.stringMatching(/reaches only those that it creates from now on.*\[protection-incomplete\]/),
  ]);
});

test('it is refused in a file, also from the defaults, and as a token', () => {
  const stack = newStack();
  const files = new ArgoManifests(new ArgoCd(stack, 'argo', { defaults: { deletionProtection: true } }), 'files', {
    outdir: 'never-written',
  });
  new ArgoApplication(files, 'file', WEB);
  withApp({ deletionProtection: new TerraformVariable(stack, 'on', {}).booleanValue as any }, stack);
  expect(errorsOf(stack)).toEqual([
    expect.stringContaining(
      "[stack/argo/files/file] 'deletionProtection' needs Terraform, but this object is written to a file",
    ),
    expect.stringContaining("[stack/web] 'deletionProtection' must be known at synth"),
  ]);
});
