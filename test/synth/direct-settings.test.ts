// What is set on a construct's `resource` directly never costs something that the library wrote there.
import { Manifest } from '@cdktf/provider-kubernetes/lib/manifest';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { SecretV1 } from '@cdktf/provider-kubernetes/lib/secret-v1';
import {
  TerraformCount,
  TerraformIterator,
  TerraformResource,
  TerraformStack,
  TerraformVariable,
  Testing,
  Token,
} from 'cdktf';
import { ArgoRepository, DeletionPolicy } from '../../src';
import { KubectlProvider } from '../support/kubectl-provider';
import { bareStack, errorsOf, newStack, REPO, resourceOf, synth, withApp } from '../support/synth';
import { withHcl } from '../support/workspace';

const WAIT = { wait: true, waitOptions: { failFast: false }, syncPolicy: { automated: {} } };

function withSecret(props = {}) {
  const stack = newStack();
  const secret = new ArgoRepository(stack, 'git', { url: REPO, ...props }).resource as SecretV1;
  return { stack, secret, written: () => synth(stack).resource.kubernetes_secret_v1.secret_git };
}

test('attributes are merged, as an aspect that labels every Secret needs', () => {
  const { secret, written } = withSecret();
  secret.metadata.labels = { ...secret.metadata.labelsInput, team: 'shop' };
  secret.data = { ...secret.dataInput, insecure: 'true' };
  expect(written().metadata).toEqual({
    name: 'git',
    namespace: 'argocd',
    labels: { 'argocd.argoproj.io/secret-type': 'repository', team: 'shop' },
  });
  expect(written().data).toEqual({ url: REPO, insecure: 'true' });

  const { stack, app } = withApp();
  (app.resource as Manifest).putFieldManager({ name: 'mine' });
  (app.resource as Manifest).computedFields = ['spec.info'];
  expect(resourceOf(stack).field_manager).toEqual({ name: 'mine', force_conflicts: true });
  expect(resourceOf(stack).computed_fields).toEqual([
    'metadata.labels',
    'metadata.annotations',
    'metadata.finalizers',
    'spec.info',
  ]);
});

test('conditions and ignored paths add up', () => {
  const { secret, written } = withSecret({ ignoreChanges: ['/stringData/password'] });
  secret.lifecycle = { ignoreChanges: ['type'] };
  expect(written().lifecycle.ignore_changes).toEqual([
    'data["password"]',
    'data_wo_revision',
    'metadata[0].annotations["cdktf-argocd/revision"]',
    'type',
  ]);

  const { stack, app } = withApp({ deletionPolicy: DeletionPolicy.ORPHAN });
  app.resource.lifecycle = { postcondition: [{ condition: '${self.object != null}', errorMessage: 'mine' }] };
  const [ours, theirs] = resourceOf(stack).lifecycle.postcondition;
  expect(ours.error_message).toContain('has the finalizer');
  expect(theirs).toEqual({ condition: '${self.object != null}', error_message: 'mine' });
  expect(Testing.synthHcl(stack)).toMatch(
    /has the finalizer[^]*condition += self\.object != null\s+error_message += "mine"/,
  );
});

describe('is refused with the way out', () => {
  const FIX = 'use the props of the construct, or its addLabel, addAnnotation or addOverride with a JSON pointer';

  test('an override into an expression', () => {
    const { stack, app } = withApp({ sensitive: true });
    app.resource.addOverride('manifest.spec.revisionHistoryLimit', 3);
    const problem = 'is set on the Terraform resource, but is an expression there, which the override would replace';
    expect(() => synth(stack)).toThrow(`[stack/web] 'manifest.spec' ${problem}; ${FIX}`);
  });

  test("the stack's override into an expression", () => {
    const { stack } = withApp({ sensitive: true });
    stack.addOverride('resource.kubernetes_manifest.application_web.manifest.spec.revisionHistoryLimit', 3);
    expect(() => synth(stack)).toThrow(/\[stack\/web\] 'manifest.spec' .* is an expression there/);
  });

  test('a computed map in the place of ours', () => {
    const { stack, secret } = withSecret();
    secret.data = Token.asStringMap(new TerraformVariable(stack, 'keys', {}).value);
    expect(() => synth(stack)).toThrow(/\[stack\/git\] 'data' .* one of the two values is computed/);
  });

  test('a computed list in the place of ours', () => {
    const { stack, app } = withApp();
    (app.resource as Manifest).computedFields = new TerraformVariable(stack, 'fields', {}).listValue;
    expect(() => synth(stack)).toThrow(/\[stack\/web\] 'computed_fields' .* one of the two values is computed/);
  });

  test('an override that the stamp of a wait would miss', () => {
    const { stack, app } = withApp(WAIT);
    app.resource.addOverride('manifest.spec.source.targetRevision', 'v2');
    expect(() => synth(stack)).toThrow('the wait would end on the last rollout');
  });

  test('another manifest, or a change to the one that aspects read', () => {
    const { stack, app } = withApp();
    const resource = app.resource as Manifest;
    expect(() => (resource.manifestInput!.spec.project = 'team')).toThrow('read only');
    resource.manifest = { ...resource.manifestInput };
    expect(() => synth(stack)).toThrow(/'manifest' .* without its checks and its escaping/);
  });

  test('a block of ours in HCL output', () => {
    const { stack, app } = withHcl(true, () => withApp());
    (app.resource as Manifest).putFieldManager({ name: 'mine' });
    expect(() => synth(stack)).toThrow(/'field_manager' .* HCL output cannot merge it/);
  });

  test('count or forEach, where the object has further blocks', () => {
    const stack = newStack();
    withApp({ ...WAIT, provider: new KubectlProvider(stack, 'kubectl') }, stack).app.resource.forEach =
      TerraformIterator.fromList(['a']);
    expect(errorsOf(stack)).toEqual([expect.stringMatching(/'wait' needs a block of its own, which count or forEach/)]);

    const { stack: counted, app } = withApp({ importExisting: true });
    app.resource.count = 0;
    expect(errorsOf(counted)).toEqual([expect.stringContaining("'importExisting' needs a block of its own")]);
  });
});

describe('a token from another stack, set on the resource itself', () => {
  test.each<[string, (resource: Manifest, other: TerraformResource) => void]>([
    ['an attribute', (resource, other) => resource.putTimeouts({ create: other.getStringAttribute('id') })],
    [
      'a list',
      (resource, other) => {
        resource.computedFields = [other.getStringAttribute('id')];
      },
    ],
    [
      'count',
      (resource, other) => {
        resource.count = other.getNumberAttribute('id');
      },
    ],
    [
      'count from TerraformCount',
      (resource, other) => {
        resource.count = TerraformCount.of(other.getNumberAttribute('id'));
      },
    ],
    [
      'forEach',
      (resource, other) => {
        resource.forEach = TerraformIterator.fromList(other.getListAttribute('id'));
      },
    ],
    [
      'a condition',
      (resource, other) => {
        resource.lifecycle = { precondition: [{ condition: other.getStringAttribute('id'), errorMessage: 'No.' }] };
      },
    ],
    [
      'a provisioner',
      (resource, other) => {
        resource.provisioners = [{ type: 'local-exec', command: other.getStringAttribute('id') }];
      },
    ],
    [
      'a connection',
      (resource, other) => {
        resource.connection = { type: 'ssh', host: other.getStringAttribute('id') };
      },
    ],
    [
      'an override',
      (resource, other) => resource.addOverride('timeouts.create', other.interpolationForAttribute('id')),
    ],
    ['an import', (resource, other) => resource.importFrom(other.getStringAttribute('id'))],
  ])('is an output there and remote state here: %s', (_, set) => {
    // The other stack is written first, so its output must be there before either is written.
    const first = bareStack();
    const other = new TerraformResource(first, 'other', { terraformResourceType: 'terraform_data' });
    const second = new TerraformStack(first.node.root, 'second');
    new KubernetesProvider(second, 'kubernetes');
    set(withApp({}, second).app.resource as Manifest, other);
    const [output] = Object.keys(synth(first).output);
    expect(JSON.stringify(synth(second))).toContain(
      `data.terraform_remote_state.cross-stack-reference-input-stack.outputs.${output}`,
    );
    expect(second.dependencies).toEqual([first]);
  });
});
