import * as fs from 'node:fs';
import * as path from 'node:path';
import { TerraformResource } from 'cdktf';
import { ArgoApplicationSet, ArgoInclude, DeletionPolicy, Generator, Source } from '../../src';
import { AUTOMATED, CASCADE, chart, GIT, liveApp, oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { ControlPlane } from '../support/control-plane';
import { ROOT } from '../support/programs';
import { run } from '../support/run';
import { BACKENDS, flat, Workspace } from '../support/workspace';

/** Plans, expecting a stop, and runs the command that the plan gives, as a user would paste it. */
async function planAndFix(plane: ControlPlane, workspace: Workspace) {
  const { code, output } = await workspace.attempt('plan');
  expect(code).toBe(1);
  const commands = output.split('\n').filter((line) => /^\s+kubectl patch/.test(line));
  expect(commands).not.toEqual([]);
  await run('sh', ['-ec', commands.join('\n')], { env: plane.env });
  return flat(output.slice(output.indexOf('Error: ')));
}

describeCluster('importExisting', { trimmed: true, kinds: ['Application', 'ApplicationSet'] }, (plane, controller) => {
  const makers = {
    kubectl: (object: object) => plane.kubectl(['apply', '-f', '-'], JSON.stringify(object)),
    ui: (object: object) => plane.create(object),
  };

  describe.each(BACKENDS)('on %s', (backend) => {
    test.each(['kubectl', 'ui'] as const)('takes over an application made by %s, in place', async (maker) => {
      const name = `${backend}-${maker}`;
      const { source } = liveApp(name).spec;
      await makers[maker](liveApp(name, { source: { ...source, helm: { skipCrds: false } }, syncPolicy: AUTOMATED }));
      await controller.idle();
      const before = await plane.get(name);

      const workspace = new Workspace(plane, { backend, hcl: maker === 'ui' });
      await workspace.deploy(oneApp(name, { importExisting: true, source: chart('2.0.0'), syncPolicy: AUTOMATED }));
      await controller.idle();
      const after = await plane.get(name);
      expect(after.metadata.uid).toBe(before.metadata.uid);
      expect(after.spec).toEqual({ ...before.spec, source: { ...source, targetRevision: '2.0.0' } });
      expect(after.metadata.finalizers).toContain(CASCADE);
      await workspace.assertEmptyPlan();
    });

    test('says that a missing application is not there', async () => {
      const output = await new Workspace(plane, { backend })
        .synth(oneApp('absent', { importExisting: true }))
        .fail('plan');
      expect(output).toContain('applications.argoproj.io "absent" not found');
    });
  });

  test("a leftover that only spells out Argo CD's default stops nothing, as the Argo CD provider writes them", async () => {
    const source = { ...liveApp('').spec.source, path: '.', helm: { releaseName: 'defaults', skipCrds: true } };
    const syncPolicy = { retry: { limit: 2, backoff: { duration: '5s', factor: 2, maxDuration: '3m' } } };
    await plane.create(liveApp('defaults', { source, revisionHistoryLimit: 10, syncPolicy }));
    const props = {
      movedFrom: 'argocd_application.web',
      source: chart('1.0.0', { skipCrds: true }),
      syncPolicy: { retry: { limit: 2 } },
    };
    const workspace = new Workspace(plane);
    await workspace.deploy(oneApp('defaults', props));
    await workspace.assertEmptyPlan();

    await plane.patch('defaults', { spec: { revisionHistoryLimit: 3 } });
    expect(await workspace.fail('plan')).toContain('without showing them: /spec/revisionHistoryLimit.');
  });

  test('names each field that the code lacks, with a fix that pauses automated sync until the deploy', async () => {
    const helm = {
      valuesObject: { debug: false },
      parameters: [{ name: 'a', value: '1', forceString: true }],
      releaseName: 'old',
    };
    await plane.create(
      liveApp('leftovers', {
        source: { ...liveApp('').spec.source, helm },
        syncPolicy: { automated: { prune: true, selfHeal: true }, syncOptions: ['Replace=true'] },
        revisionHistoryLimit: 0,
        info: [{ name: 'owner', value: 'ui' }],
      }),
    );
    await controller.idle();
    const workspace = new Workspace(plane).synth(
      oneApp('leftovers', {
        importExisting: true,
        source: chart('1.0.0', { values: { replicas: 2 }, parameters: { a: '1' } }),
        syncPolicy: AUTOMATED,
        ignoreChanges: ['/spec/info'],
        sensitive: true,
      }),
    );

    const named = /without showing them: (.*?)\. Add/.exec(await planAndFix(plane, workspace))![1].split(', ');
    expect(named.sort()).toEqual([
      '/spec/revisionHistoryLimit',
      '/spec/source/helm/parameters/0/forceString',
      '/spec/source/helm/releaseName',
      '/spec/source/helm/valuesObject',
      '/spec/syncPolicy/automated/selfHeal',
      '/spec/syncPolicy/syncOptions',
    ]);
    await controller.idle();
    // The values are gone and the new ones are not there yet, so no sync may have happened.
    expect((await plane.get('leftovers')).status.history).toHaveLength(1);

    await workspace.run('apply');
    await controller.idle();
    const { spec } = await plane.get('leftovers');
    expect(spec.source.helm).toEqual({ values: 'replicas: 2\n', parameters: [{ name: 'a', value: '1' }] });
    expect(spec.syncPolicy).toEqual(AUTOMATED);
    expect(spec.info).toHaveLength(1);
    await workspace.assertEmptyPlan();
  });

  test('names an empty automated block, and a cascade finalizer that contradicts ORPHAN', async () => {
    await plane.create(liveApp('orphan', { syncPolicy: { automated: {} } }, { finalizers: [CASCADE] }));
    await controller.idle();
    const workspace = new Workspace(plane, { hcl: true }).synth(
      oneApp('orphan', { importExisting: true, deletionPolicy: DeletionPolicy.ORPHAN }),
    );

    const output = await planAndFix(plane, workspace);
    expect(output).toContain('without showing them: /spec/syncPolicy/automated.');
    expect(output).not.toContain("-p '[]'");
    expect(output).toContain(`has the finalizer ${CASCADE}`);

    await controller.idle();
    await workspace.run('apply');
    expect((await plane.get('orphan')).spec.syncPolicy).toBeUndefined();
    await workspace.run('destroy');
    expect(controller.cascaded).not.toContain('orphan');
  });

  test('a valuesObject that outlives its document is named, also once importExisting is gone', async () => {
    const object = liveApp('typed', {
      source: { ...liveApp('').spec.source, helm: { valuesObject: { replicas: 1 } } },
    });
    await makers.kubectl(object);
    await controller.idle();
    const workspace = new Workspace(plane);
    await workspace.deploy(
      (stack) => new ArgoInclude(stack, 'files', { yaml: JSON.stringify(object), importExisting: true }),
    );

    const source = chart('1.0.0', { values: { replicas: 2 } });
    expect(await workspace.synth(oneApp('typed', { source })).fail('apply')).toContain(
      'helm.valuesObject, which overrides the values in the code. Set importExisting',
    );
    await planAndFix(plane, workspace.synth(oneApp('typed', { source, importExisting: true })));
    await workspace.deploy(oneApp('typed', { source }));
    expect((await plane.get('typed')).spec.source.helm).toEqual({ values: 'replicas: 2\n' });
  });

  const withValues = (valuesObject: object) => ({ source: { ...liveApp('').spec.source, helm: { valuesObject } } });
  const helmOf = async (name: string) => (await plane.get(name)).spec.source.helm;

  test.each(['terraform', 'tofu'] as const)('the plan of %s stops, whatever is computed or unknown', async (binary) => {
    const name = `unknown-${binary}`;
    const syncPolicy = { ...AUTOMATED, retry: { limit: 1, backoff: { duration: '9s' } } };
    await plane.create(liveApp(name, { ...withValues({ replicas: 1 }), syncPolicy, revisionHistoryLimit: 3 }));
    const workspace = new Workspace(plane, { binary }).synth((stack, provider) => {
      const later = new TerraformResource(stack, 'later', { terraformResourceType: 'terraform_data' });
      oneApp(name, {
        importExisting: true,
        source: chart('1.0.0', { values: { id: later.getStringAttribute('id') } }),
        syncPolicy: { automated: { prune: false } },
        ignoreChanges: ['/spec/syncPolicy/retry/limit'],
      })(stack, provider);
    });
    const named = /without showing them: (.*?)\. Add/.exec(await workspace.fail('plan'))![1].split(', ');
    expect(named.sort()).toEqual([
      '/spec/revisionHistoryLimit',
      '/spec/source/helm/valuesObject',
      '/spec/syncPolicy/retry/backoff/duration',
    ]);
  });

  test('an empty block of the code is adopted, and a field that others then set in it is named', async () => {
    await plane.create(liveApp('filled', { syncPolicy: AUTOMATED }));
    const syncPolicy = { automated: {}, managedNamespaceMetadata: {} };
    const workspace = new Workspace(plane);
    await workspace.deploy(oneApp('filled', { importExisting: true, syncPolicy }));
    expect((await plane.get('filled')).spec.syncPolicy.automated.prune).not.toBe(true);
    await plane.patch('filled', { spec: { syncPolicy: { automated: { prune: true } } } });
    expect(await workspace.fail('plan')).toContain('without showing them: /spec/syncPolicy/automated/prune.');
  });

  test('names the keys of a live valuesObject that the code lacks, and then edits arrive', async () => {
    await plane.create(liveApp('keys', withValues({ gone: null, image: { tag: 'a', "it's/~": 1 }, empty: {} })));
    const declare = (tag: string) =>
      oneApp('keys', { importExisting: true, source: chart('1.0.0', { valuesObject: { image: { tag }, empty: {} } }) });
    const workspace = new Workspace(plane, { hcl: true }).synth(declare('a'));
    expect(await planAndFix(plane, workspace)).toContain(
      "them: /spec/source/helm/valuesObject/gone, /spec/source/helm/valuesObject/image/it's~1~0.",
    );
    await workspace.deploy(declare('b'));
    expect(await helmOf('keys')).toEqual({ valuesObject: { image: { tag: 'b' }, empty: {} } });

    // Without a stop, the keys that the UI co-owns would stay as a valuesObject that overrides the text.
    workspace.synth(oneApp('keys', { importExisting: true, source: chart('1.0.0', { valuesObject: { a: null } }) }));
    expect(await workspace.fail('plan')).toContain('without showing them: /spec/source/helm/valuesObject.');
  });

  test.each(['Application', 'ApplicationSet'])('the plan stops before an %s empties a map of values', async (kind) => {
    const name = `emptied-${kind.toLowerCase()}`;
    const workspace = new Workspace(plane);
    const synth = (limits: object) =>
      workspace.synth((stack, provider) => {
        const source = chart('1.0.0', { valuesObject: { limits, other: {}, replicas: 1 } });
        if (kind === 'Application') return oneApp(name, { source })(stack, provider);
        new ArgoApplicationSet(stack, name, {
          generators: [Generator.list({ elements: [{ env: 'a' }, { env: 'b' }] })],
          template: { name: 'web-{{env}}', source, destination: { namespace: 'web' } },
        });
      });
    await synth({ cpu: 1 }).run('apply');
    expect(await planAndFix(plane, synth({}))).toMatch(/or remove \S+\/valuesObject\/limits\/cpu with this command/);
    await workspace.run('apply');
    const { spec } = await plane.get(name, kind);
    expect((spec.template?.spec ?? spec).source.helm).toEqual({ valuesObject: { limits: {}, other: {}, replicas: 1 } });
  });

  test.each([false, true])(
    'on kubectl, a null and an emptied map arrive in an adopted valuesObject (HCL: %s)',
    async (hcl) => {
      const name = `arrives-${hcl}`;
      await plane.create(liveApp(name, withValues({ gone: null, tag: 'a' })));
      const workspace = new Workspace(plane, { backend: 'kubectl', hcl, binary: hcl ? 'tofu' : 'terraform' });
      const { uid } = (await plane.get(name)).metadata;
      for (const valuesObject of [
        { gone: null, tag: 'b', limits: { cpu: 1 }, requests: { cpu: 1 } },
        { gone: null, tag: 'c', limits: {}, requests: { cpu: 1 } },
        { gone: null, tag: 'c', limits: {}, requests: {} },
        { gone: null, tag: 'd', limits: null },
      ]) {
        await workspace.deploy(oneApp(name, { source: chart('1.0.0', { valuesObject }) }));
        expect(await helmOf(name)).toEqual({ valuesObject });
        await workspace.assertEmptyPlan();
      }
      expect((await plane.get(name)).metadata).toMatchObject({ uid });
      expect((await plane.get(name)).metadata.deletionTimestamp).toBeUndefined();
    },
  );

  test('a field that the UI co-owns is named when it leaves the code, and leaves the cluster after the command in the docs', async () => {
    await plane.create(liveApp('web', { revisionHistoryLimit: 3, syncPolicy: AUTOMATED }));
    await controller.idle();
    const workspace = new Workspace(plane);
    await workspace.deploy(oneApp('web', { importExisting: true, revisionHistoryLimit: 3, syncPolicy: AUTOMATED }));
    const dropped = await workspace.synth(oneApp('web', { importExisting: true, syncPolicy: AUTOMATED })).fail('apply');
    expect(dropped).toContain('without showing them: /spec/revisionHistoryLimit.');

    const [, command] = /```sh\n(owner=[^]*?)```/.exec(fs.readFileSync(path.join(ROOT, 'docs/lifecycle.md'), 'utf8'))!;
    await run('sh', ['-ec', command], { env: plane.env });
    await workspace.deploy(oneApp('web'));
    expect((await plane.get('web')).spec.syncPolicy).toBeUndefined();
  });
});

// The provider's data sources crash on the real schema of such an application's status.
describeCluster('importExisting of several sources', {}, (plane, controller) => {
  test('looks into each', async () => {
    const source = { repoURL: GIT.repoUrl, path: GIT.path };
    await plane.create(
      liveApp('several', {
        source: undefined,
        sources: [source, { ...source, kustomize: { namePrefix: 'x-' } }],
        syncPolicy: AUTOMATED,
      }),
    );
    await controller.idle();
    const sources = [Source.git(GIT), Source.git(GIT)];
    const workspace = new Workspace(plane).synth(
      oneApp('several', { importExisting: true, sources, syncPolicy: AUTOMATED }),
    );

    expect(await planAndFix(plane, workspace)).toContain('without showing them: /spec/sources/1/kustomize.');
    await controller.idle();
    await workspace.run('apply');
    expect((await plane.get('several')).spec.sources).toEqual([source, source]);
  });
});
