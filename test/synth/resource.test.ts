import { Manifest } from '@cdktf/provider-kubernetes/lib/manifest';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import {
  App,
  Aspects,
  Lazy,
  TerraformHclModule,
  TerraformLocal,
  TerraformResource,
  TerraformStack,
  TerraformVariable,
  Testing,
} from 'cdktf';
import { Construct } from 'constructs';
import { ArgoApplication, ArgoCd, ArgoObject, Source } from '../../src';
import { KubectlProvider } from '../support/kubectl-provider';
import { bareStack, CHART, errorsOf, newStack, resourceOf, synth, warningsOf, WEB, withApp } from '../support/synth';

const addresses = (stack: TerraformStack) => Object.keys(synth(stack).resource.kubernetes_manifest);
const data = (scope: Construct, id: string) =>
  new TerraformResource(scope, id, { terraformResourceType: 'terraform_data' });

describe('names and addresses', () => {
  test.each([
    ['cert-manager', 'cert-manager', 'application_cert-manager'],
    ['example.com', 'example.com', 'application_example_com'],
    ['MyAPIServer', 'my-api-server', 'application_my-api-server'],
    ['a_b', 'a-b', 'application_a-b'],
    ['S3Sync v2!', 's3-sync-v2', 'application_s3-sync-v2'],
    ['1password', '1password', 'application_1password'],
  ])('the id %s gives the name %s and the address %s, wherever the construct is', (id, name, address) => {
    const stack = newStack();
    expect(new ArgoApplication(new Construct(stack, 'parent'), id, WEB).name).toBe(name);
    expect(addresses(stack)).toEqual([address]);
  });

  test('an id with letters that a name cannot have is refused, not mangled', () => {
    const stack = newStack();
    new ArgoApplication(stack, 'Café', WEB);
    expect(errorsOf(stack)).toEqual([expect.stringContaining('got "café"')]);
  });

  test('a prefix goes before the default address, and logicalId replaces all of it', () => {
    const stack = newStack();
    const under = (namespace: string, logicalIdPrefix: string) =>
      new ArgoCd(stack, namespace, { namespace, logicalIdPrefix });
    new ArgoApplication(under('a', 'eu'), 'web', WEB);
    new ArgoApplication(under('b', 'us-'), 'web', WEB);
    new ArgoApplication(under('c', 'unused'), 'web', { ...WEB, logicalId: 'mine' });
    expect(addresses(stack)).toEqual(['eu_application_web', 'mine', 'us-application_web']);
  });

  test('a name with a token needs a logicalId', () => {
    const named = (logicalId?: string) => {
      const stack = newStack();
      return withApp({ name: `web-${new TerraformVariable(stack, 'n', {}).numberValue}`, logicalId }, stack).stack;
    };
    expect(errorsOf(named())).toEqual([expect.stringMatching(/'name' holds a token.*give a logicalId/)]);
    expect(resourceOf(named('application_web')).manifest.metadata.name).toBe('web-${var.n}');
  });

  test('two objects with one address are an error that names both', () => {
    const { stack } = withApp();
    new ArgoApplication(stack, 'other', { ...WEB, name: 'web', argocdNamespace: 'team' });
    expect(errorsOf(stack)).toEqual([
      expect.stringMatching(/^\[stack\/other\] .* stack\/web, got "kubernetes_manifest.application_web".*logicalId/),
    ]);
  });

  test('so is the address of a resource that is not ours', () => {
    const { stack } = withApp();
    new Manifest(stack, 'raw', { manifest: {} }).overrideLogicalId('application_web');
    expect(errorsOf(stack)).toEqual([expect.stringContaining('same Terraform address as that of stack/raw')]);
  });

  test('one object under two addresses is an error, unless the clusters differ', () => {
    const twins = (alias?: string) => {
      const { stack } = withApp();
      const provider = alias ? new KubernetesProvider(stack, alias, { alias }) : undefined;
      new ArgoApplication(stack, 'twin', { ...WEB, name: 'web', logicalId: 'twin', provider });
      return errorsOf(stack);
    };
    expect(twins()).toEqual([expect.stringContaining('[duplicate-object]')]);
    expect(twins('eu')).toEqual([]);
  });
});

describe('the resource', () => {
  test('is a Manifest with the settings that let Argo CD share the object', () => {
    const { stack, app } = withApp();
    expect(app.resource).toBeInstanceOf(Manifest);
    expect(app.node.defaultChild).toBe(app.resource);
    const { '//': _, ...attributes } = resourceOf(stack);
    expect(attributes).toEqual({
      manifest: app.toManifest(),
      computed_fields: ['metadata.labels', 'metadata.annotations', 'metadata.finalizers'],
      field_manager: { force_conflicts: true },
      timeouts: { create: '10m', update: '10m', delete: '10m' },
    });
  });

  test('gets provider, preventDestroy and timeouts', () => {
    const stack = newStack();
    const provider = new KubernetesProvider(stack, 'eu', { alias: 'eu' });
    withApp(
      {
        provider,
        preventDestroy: true,
        timeouts: { update: '1h30m', delete: new TerraformVariable(stack, 't', {}).stringValue },
      },
      stack,
    );
    expect(resourceOf(stack)).toMatchObject({
      provider: 'kubernetes.eu',
      lifecycle: { prevent_destroy: true },
      timeouts: { create: '10m', update: '1h30m', delete: '${var.t}' },
    });
  });

  test('keeps what is set on it directly', () => {
    const { stack, app } = withApp({ preventDestroy: true });
    (app.resource as Manifest).putFieldManager({ name: 'mine' });
    app.resource.lifecycle = { createBeforeDestroy: true };
    app.resource.addOverride('manifest.spec.project', 'team');
    expect(resourceOf(stack)).toMatchObject({
      field_manager: { name: 'mine' },
      lifecycle: { prevent_destroy: true, create_before_destroy: true },
      manifest: { spec: { project: 'team', source: { path: 'web' } } },
    });
  });

  test("takes the stack's overrides, also into the manifest", () => {
    const { stack } = withApp();
    stack.addOverride('resource.kubernetes_manifest.application_web.timeouts.delete', '1h');
    expect(resourceOf(stack).timeouts).toEqual({ create: '10m', update: '10m', delete: '1h' });
    stack.addOverride('resource.kubernetes_manifest.application_web.manifest.spec.project', 'team');
    expect(resourceOf(stack).manifest.spec).toMatchObject({ project: 'team', source: { path: 'web' } });
  });

  test.each<[string, (resource: Manifest, token: string) => void]>([
    ['an override', (resource, token) => resource.addOverride('timeouts.delete', token)],
    ['an attribute', (resource, token) => resource.putTimeouts({ delete: token })],
    ['a provisioner', (resource, token) => (resource.provisioners = [{ type: 'local-exec', command: token }])],
    ['an import', (resource, token) => resource.importFrom(token)],
  ])('refers to another stack from %s that is set on it directly', (_, set) => {
    // The other stack is written first, so it needs its output by then.
    const other = bareStack({ skipValidation: true });
    const stack = new TerraformStack(App.of(other), 'second');
    new KubernetesProvider(stack, 'kubernetes');
    set(withApp({}, stack).app.resource as Manifest, new TerraformVariable(other, 'far', {}).stringValue);
    expect(Object.keys(synth(other).output)).toEqual(['cross-stack-output-varfar']);
    expect(JSON.stringify(synth(stack))).toContain('outputs.cross-stack-output-varfar');
  });

  test('shows its manifest to aspects, and sees what they and lazy values add', () => {
    let project = 'early';
    const { stack } = withApp({ project: Lazy.stringValue({ produce: () => project }) });
    const seen: string[] = [];
    Aspects.of(stack).add({
      visit: (node) => {
        if (node instanceof Manifest) seen.push(node.manifestInput!.kind);
        if (node instanceof ArgoObject) node.addLabel('team', 'a');
        project = 'late';
      },
    });
    expect(resourceOf(stack).manifest).toMatchObject({
      metadata: { labels: { team: 'a' } },
      spec: { project: 'late' },
    });
    expect(seen).toEqual(['Application']);
  });

  test('works with the matchers of Testing', () => {
    const output = Testing.synth(withApp().stack);
    expect(
      Testing.toHaveResourceWithProperties(output, 'kubernetes_manifest', {
        manifest: { spec: { source: { path: 'web' } } },
      }),
    ).toBe(true);
  });
});

describe('dependencies', () => {
  test('come from dependsOn and from node.addDependency, also on a parent', () => {
    const stack = newStack();
    const argo = new ArgoCd(stack, 'argo');
    const first = new ArgoApplication(argo, 'first', WEB);
    const group = new Construct(stack, 'group');
    data(group, 'inner').overrideLogicalId('inner');
    new TerraformHclModule(group, 'module', { source: 'example/module/any' }).overrideLogicalId('module');
    const app = new ArgoApplication(argo, 'web', { ...WEB, dependsOn: [first, data(stack, 'plain')] });
    app.node.addDependency(first, app);
    argo.node.addDependency(group);
    expect(resourceOf(stack).depends_on).toEqual([
      'kubernetes_manifest.application_first',
      'terraform_data.plain',
      'terraform_data.inner',
      'module.module',
    ]);
  });

  test('other resources can depend on an application', () => {
    const { stack, app } = withApp();
    new TerraformResource(stack, 'after', { terraformResourceType: 'terraform_data', dependsOn: [app] });
    expect(synth(stack).resource.terraform_data.after.depends_on).toEqual(['kubernetes_manifest.application_web']);
  });

  test('a local of another stack is sensitive if what it holds is', () => {
    const objectWith = (sensitive: boolean) => {
      const stack = newStack();
      const other = new TerraformStack(App.of(stack), 'other');
      const local = new TerraformLocal(
        other,
        'login',
        `me:${new TerraformVariable(other, 'password', { sensitive }).stringValue}`,
      );
      return resourceOf(withApp({ source: Source.helm({ ...CHART, values: { login: local.asString } }) }, stack).stack)
        .object;
    };
    expect([objectWith(true), objectWith(false)]).toEqual([
      '${sensitive(null)}',
      expect.stringContaining('cross-stack-output-locallogin-is-sensitive'),
    ]);
  });

  test('the tokens of toManifest work in another stack', () => {
    const stack = newStack();
    const { app } = withApp(
      { source: Source.helm({ ...CHART, values: { tag: `v${new TerraformVariable(stack, 'tag', {}).stringValue}` } }) },
      stack,
    );
    const other = new TerraformStack(App.of(stack), 'other');
    new TerraformLocal(other, 'values', app.toManifest().spec.source.helm.values);
    expect(synth(other).locals.values).toMatch(
      /^\$\{yamlencode\(\{"tag" = "v\$\{data\.terraform_remote_state\.[\w.-]+vartag\}"\}\)\}$/,
    );
  });

  test('a token from another stack goes through its state, and stays sensitive', () => {
    const stack = newStack();
    const other = new TerraformStack(App.of(stack), 'other');
    const password = new TerraformVariable(other, 'password', { sensitive: true }).stringValue;
    withApp({ source: Source.helm({ ...CHART, values: { password } }) }, stack);
    const { manifest, object } = resourceOf(stack);
    const remote =
      'data.terraform_remote_state.cross-stack-reference-input-other.outputs.cross-stack-output-varpassword';
    const marked = `[${remote}, sensitive(${remote})][anytrue([try(${remote}-is-sensitive, true)]) ? 1 : 0]`;
    expect(manifest.spec.source.helm.values).toBe(`\${yamlencode({"password" = ${marked}})}`);
    expect(object).toBe('${sensitive(null)}');
    expect(synth(other).output['cross-stack-output-varpassword'].value).toBe('${var.password}');
  });

  test('a dependency in another stack orders the stacks', () => {
    const stack = newStack();
    const [a, b] = ['a', 'b'].map((id) => new TerraformStack(App.of(stack), id));
    withApp({ dependsOn: [data(a, 'one')] }, stack).app.node.addDependency(data(b, 'two'));
    expect(resourceOf(stack).depends_on).toBeUndefined();
    expect(stack.dependencies).toEqual([a, b]);
  });
});

describe('providers', () => {
  test.each<[string, (stack: TerraformStack) => any, string]>([
    ['none', () => undefined, 'the stack has no Kubernetes provider; add new KubernetesProvider('],
    [
      'only one with an alias',
      (stack) => void new KubernetesProvider(stack, 'eu', { alias: 'eu' }),
      'pass stack/eu as provider',
    ],
    [
      'one of another stack',
      (stack) => new KubernetesProvider(new TerraformStack(App.of(stack), 'other'), 'k8s'),
      'is in another stack',
    ],
    [
      'another kubectl',
      (stack) => new KubectlProvider(stack, 'kubectl', {}, 'example/kubectl'),
      'got "example/kubectl"; use alekc/kubectl',
    ],
  ])('%s is an error', (_, provider, message) => {
    const stack = bareStack();
    expect(errorsOf(withApp({ provider: provider(stack) }, stack).stack)).toContainEqual(
      expect.stringContaining(message),
    );
  });

  test('an inner ArgoCd takes from the outer what it does not set', () => {
    const stack = bareStack();
    const outer = new ArgoCd(stack, 'outer', { namespace: 'argo', provider: new KubectlProvider(stack, 'kubectl') });
    const app = new ArgoApplication(new ArgoCd(outer, 'inner', { logicalIdPrefix: 'eu' }), 'web', WEB);
    expect(app.toManifest().metadata.namespace).toBe('argo');
    expect(Object.keys(synth(stack).resource.kubectl_manifest)).toEqual(['eu_application_web']);
  });

  test('while a stack has a kubectl provider, the address on the other back end is forgotten and never destroyed', () => {
    const { stack } = withApp();
    expect(synth(stack).removed).toBeUndefined();
    new ArgoApplication(stack, 'other', { ...WEB, provider: new KubectlProvider(stack, 'kubectl') });
    expect(synth(stack).removed).toEqual(
      ['kubectl_manifest.application_web', 'kubernetes_manifest.application_other'].map((from) => ({
        from,
        lifecycle: { destroy: false },
      })),
    );
  });

  const onKubectl = (props: object) => {
    const stack = bareStack();
    return withApp({ provider: new KubectlProvider(stack, 'kubectl'), ...props }, stack).stack;
  };

  test.each([
    [{ ignoreChanges: ['/spec/project'] }, /'ignoreChanges' cannot be honoured.*leave the field out of the code/],
    [{ timeouts: { update: '1m' } }, /'timeouts.update' cannot differ.*set timeouts.create/],
    [{ timeouts: { delete: '1m' } }, /'timeouts.delete' cannot be set/],
    [{ importExisting: true, sensitive: true }, /'importExisting' would make kubectl_manifest print the live object/],
    [{ source: Source.plugin({ ...CHART, parameters: [{ name: 'a', map: { '<<': 'b' } }] }) }, /has the key "<<"/],
  ])('kubectl refuses %j', (props, message) => {
    expect(errorsOf(onKubectl(props))).toEqual([expect.stringMatching(message)]);
  });

  test('kubectl takes an object over with or without importExisting, so the prop gives no warning', () => {
    expect(warningsOf(onKubectl({ importExisting: true }))).toEqual([]);
  });
});

test("no resource takes away another's import, moved or removed block, or the stack's other resources", () => {
  const stack = newStack();
  const props = { ...WEB, syncPolicy: { automated: {} }, wait: true, waitOptions: { failFast: true } };
  new ArgoApplication(stack, 'imported', { ...props, importExisting: true });
  new ArgoApplication(stack, 'moved', { ...props, movedFrom: 'kubernetes_manifest.old' });
  new ArgoApplication(stack, 'retyped', { ...props, movedFrom: 'kubectl_manifest.old' });
  new ArgoApplication(stack, 'away', WEB).resource.moveToId('kubernetes_manifest.elsewhere');
  new ArgoApplication(stack, 'plain', WEB);
  const written = synth(stack);
  expect([
    written.import.map(({ to }: any) => to),
    written.moved.map(({ from }: any) => from),
    written.removed.map(({ from }: any) => from),
  ]).toEqual([
    ['kubernetes_manifest.application_imported', 'kubernetes_manifest.application_retyped'],
    ['kubernetes_manifest.old', 'kubernetes_manifest.application_away'],
    ['kubectl_manifest.old'],
  ]);
  expect(Object.keys(written.resource.kubernetes_manifest)).toEqual(
    ['imported', 'moved', 'plain', 'retyped'].map((name) => `application_${name}`),
  );
});
