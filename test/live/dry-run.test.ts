// The dry run of `--live` and `validate`, beside what Argo CD's own sync does with the same resources.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { CASES, SECRET } from './dry-run-cases';
import { ArgoApplication, ArgoCd, Source } from '../../src';
import { describeLive } from '../support/live';
import { application, configMap, deployment, documents, PROGRAM } from '../support/preview';
import { ROOT } from '../support/programs';
import { attempt, until } from '../support/run';
import { startWebhook } from '../support/webhook';
import { BACKENDS, Declare, Workspace } from '../support/workspace';

const NAMES = Object.keys(CASES);
const RBAC = '/apis/rbac.authorization.k8s.io/v1';

const POLICY = Object.entries({
  ValidatingAdmissionPolicy: {
    matchConstraints: {
      objectSelector: { matchLabels: { policy: 'deny' } },
      resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations: ['CREATE'] }],
    },
    validations: [{ expression: 'false', message: 'it has no owner' }],
  },
  ValidatingAdmissionPolicyBinding: { policyName: 'deny', validationActions: ['Deny'] },
}).map(([kind, spec]) => ({ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata: { name: 'deny' }, spec }));

const refusalsIn = (report: string): any[] =>
  JSON.parse(report).findings.filter(({ ruleId }: any) => ruleId === 'resource-refused');

/** Refuses by an object's label `verdict`. */
function refusalOf({ object, oldObject }: any) {
  const { labels, annotations } = object.metadata;
  if (labels.verdict === 'deny') return 'no team owns it';
  if (labels.verdict === 'tracked' && !annotations?.['argocd.argoproj.io/tracking-id']) return 'it is not from Argo CD';
  if (labels.verdict !== 'quote') return undefined;
  const quoted = JSON.stringify([oldObject?.data, object.data]);
  // No masking could find the second form.
  return object.kind === 'Secret' ? `${quoted} ${[...SECRET.new].join('~')}` : quoted;
}

describeLive(
  'the dry run',
  (argo) => {
    const { plane, repositories } = argo;
    let webhook: Awaited<ReturnType<typeof startWebhook>>;
    let guestKubeconfig: string;

    const source = (folder: string) => ({ repoURL: repositories.gitUrl(), path: folder });
    const applicationOf = (name: string, side: string) => {
      const { options, spec } = CASES[name];
      const destination = { name: 'in-cluster', namespace: name };
      return application(name, source(`${side}/${name}`), {
        destination,
        syncPolicy: { syncOptions: options },
        ...spec,
      });
    };
    const write = (name: string, text: string) => {
      fs.writeFileSync(path.join(plane.folder, name), text);
      return path.join(plane.folder, name);
    };
    const run = (args: string[], KUBECONFIG = plane.kubeconfig) =>
      attempt(process.execPath, [PROGRAM, ...args], { cwd: plane.folder, env: { ...plane.env, KUBECONFIG } });
    const checkAsGuest = (...objects: object[]) =>
      run(['check', '--live', write('objects.yaml', documents(...objects)), '--format=json'], guestKubeconfig);
    const kubectlAsGuest = (...args: string[]) =>
      attempt('kubectl', args, { env: { ...plane.env, KUBECONFIG: guestKubeconfig } });

    /** Gives the guest these rights and no others. */
    async function grant(...rules: object[]) {
      const role = {
        apiVersion: 'rbac.authorization.k8s.io/v1',
        kind: 'ClusterRole',
        metadata: { name: 'guest' },
        rules,
      };
      await plane.request('PUT', `${RBAC}/clusterroles/guest`, role);
    }

    /** Has Argo CD sync one side of a case, and gives the operation's state. */
    async function sync(name: string, side: string) {
      await plane.apply(applicationOf(name, side));
      return operate(name, side, CASES[name].options);
    }

    async function operate(name: string, side: string, syncOptions?: string[]) {
      await plane.patch(name, { operation: { info: [{ name: 'side', value: side }], sync: { syncOptions } } });
      const { status } = await argo.until(name, ({ operation, status: now }) => {
        const state = now?.operationState;
        return !operation && state?.finishedAt && state.operation.info[0].value === side;
      });
      return status.operationState;
    }

    beforeAll(async () => {
      webhook = await startWebhook(plane, refusalOf);
      await webhook.register('guard');
      await webhook.register('down');
      await plane.kubectl(['apply', '--filename=-'], documents(...POLICY));
      await plane.request('POST', `${RBAC}/clusterrolebindings`, {
        metadata: { name: 'guest' },
        roleRef: { kind: 'ClusterRole', name: 'guest' },
        subjects: [{ kind: 'User', name: 'guest' }],
      });
      guestKubeconfig = write(
        'guest',
        fs.readFileSync(plane.kubeconfig, 'utf8').replace(plane.token, plane.guestToken),
      );

      const files = NAMES.flatMap((name) =>
        (['before', 'after'] as const).map((side) => [
          `${side}/${name}/all.yaml`,
          documents(...(CASES[name][side] ?? [])),
        ]),
      );
      await repositories.commit(Object.fromEntries(files));
      for (const name of NAMES.filter((one) => !CASES[one].isNew)) await plane.addNamespace(name);
      await Promise.all(
        NAMES.filter((name) => CASES[name].before).map(async (name) => {
          expect([name, await sync(name, 'before')]).toMatchObject([name, { phase: 'Succeeded' }]);
        }),
      );
    });
    afterAll(() => webhook?.stop());

    describe('of check', () => {
      let result: Awaited<ReturnType<typeof run>>;
      let states: Record<string, any>;

      beforeAll(async () => {
        await grant({ apiGroups: ['*'], resources: ['*'], verbs: ['*'] });
        result = await checkAsGuest(...NAMES.map((name) => applicationOf(name, 'after')));
        states = Object.fromEntries(await Promise.all(NAMES.map(async (name) => [name, await sync(name, 'after')])));
      });

      test.each(NAMES)('agrees with the sync: %s', (name) => {
        const { refusal, note } = CASES[name];
        const findings = refusalsIn(result.stdout)
          .filter((finding) => finding.name === name)
          .map(({ level, message }: any) => `${level} ${message}`);
        const notes = result.output.split('\n').filter((line) => line.includes(` of ${name}: `));

        expect(states[name]).toMatchObject({ phase: refusal ? 'Failed' : 'Succeeded' });
        if (refusal) {
          expect(findings).toContainEqual(expect.stringMatching(refusal));
          expect(findings[0]).toMatch(refusal.source.startsWith('^warning') ? /^warning/ : /^error/);
        } else {
          expect(findings).toEqual([]);
        }
        expect(notes).toEqual(note ? [expect.stringMatching(note)] : []);
      });

      test('exits with 1, and names no resource that passes', () => {
        expect(result.code).toBe(1);
        expect(result.output).not.toMatch(/ConfigMap immutable\//);
      });

      test('shows neither a new secret nor a live one', () => {
        const texts = Object.values(SECRET).flatMap((text) => [text, btoa(text), [...text].join('~')]);
        expect(texts.filter((text) => result.output.includes(text))).toEqual([]);
        expect(result.output).toMatch(/ConfigMap webhook-secret\/copy: .*denied the request: .*\(hidden\)/);
      });

      test('only reads, and makes dry runs', () => {
        const writes = plane.guestRequests().filter(({ verb }) => !['get', 'list'].includes(verb));
        expect(new Set(writes.map(({ verb }) => verb))).toEqual(new Set(['create', 'patch', 'update']));
        expect(writes.filter(({ requestURI }) => !requestURI.includes('dryRun=All'))).toEqual([]);
      });
    });

    test('diff sends only the resources that change', async () => {
      await grant({ apiGroups: ['*'], resources: ['*'], verbs: ['*'] });
      await repositories.commit({
        'few/before/all.yaml': documents(configMap('same'), configMap('changed')),
        'few/after/all.yaml': documents(configMap('same'), configMap('changed', { a: 'b' }), configMap('added')),
      });
      // Unlike a client-side apply, this one makes a request for an unchanged resource too.
      const spec = {
        destination: { name: 'in-cluster', namespace: 'default' },
        syncPolicy: { syncOptions: ['ServerSideApply=true'] },
      };
      await plane.apply(application('few', source('few/before'), spec));
      await operate('few', 'before', spec.syncPolicy.syncOptions);

      const { length } = plane.guestRequests();
      await run(
        ['diff', '--live', write('few.yaml', documents(application('few', source('few/after'), spec)))],
        guestKubeconfig,
      );
      const writes = plane
        .guestRequests()
        .slice(length)
        .filter(({ verb }) => !['get', 'list'].includes(verb));
      expect(writes.map(({ requestURI }) => /(\w+)\?dryRun=All/.exec(requestURI)?.[1]).sort()).toEqual([
        'added',
        'changed',
      ]);
    });

    test('what cannot be asked is named, and fails nothing', async () => {
      const down = configMap('down', {}, { labels: { webhook: 'down' } });
      const invalid = ['a', 'b'].map((name) => deployment(name, ''));
      await repositories.commit({ 'unasked/all.yaml': documents(down, ...invalid) });
      await grant(
        { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] },
        { apiGroups: [''], resources: ['configmaps'], verbs: ['create'] },
      );
      await until(
        'the rights',
        async () => (await kubectlAsGuest('auth', 'can-i', 'create', 'deployments')).code !== 0,
      );

      const { code, output, stdout } = await checkAsGuest(
        application('unasked', source('unasked'), { destination: { name: 'in-cluster', namespace: 'sound' } }),
        application('remote', source('unasked'), {
          destination: { server: `${webhook.url}/down`, namespace: 'sound' },
        }),
      );
      expect(refusalsIn(stdout)).toEqual([]);
      expect(output).toMatch(
        /not checked.*Deployment sound\/a, Deployment sound\/b of unasked: .*"guest" cannot create/,
      );
      expect(output).toMatch(/not checked.*ConfigMap sound\/down of unasked: .*failed calling webhook/);
      expect(output).toMatch(/not checked.*other clusters/);
      expect(code).toBe(0);
    });

    test('the rights in the manual allow a dry run, and no write', async () => {
      await grant({ apiGroups: ['argoproj.io'], resources: ['*'], verbs: ['list'] });
      const section = fs.readFileSync(path.join(ROOT, 'docs/live.md'), 'utf8').split('## Rights for the dry run')[1];
      const yaml = /^```yaml\n([^]*?)^```/m.exec(section)![1].replaceAll('preview-ci', 'guest');
      await plane.kubectl(['apply', '--filename=-'], yaml);
      const create = () => kubectlAsGuest('create', 'configmap', '--namespace=sound', `try-${Date.now()}`);
      await until('the policy', async () => (await create()).output.includes('may only make dry runs'));

      const changed = [deployment('web', 'web:3'), deployment('broken', '')];
      await repositories.commit({ 'allowed/all.yaml': documents(...changed) });
      const destination = { name: 'in-cluster', namespace: 'sound' };
      const { output, stdout } = await checkAsGuest(application('sound', source('allowed'), { destination }));
      expect(refusalsIn(stdout)).toMatchObject([
        { message: expect.stringMatching(/sound\/broken: .*image: Required/) },
      ]);
      expect(output).not.toContain('not checked by a dry run');
    });

    test.each(BACKENDS)('on %s, diff and validate show a refusal before the write', async (backend) => {
      const name = `on-${backend}`;
      const kept = configMap('kept', {}, { labels: { webhook: 'down' } });
      await repositories.commit({
        [`${name}/first/all.yaml`]: documents(deployment('web'), configMap('kept')),
        [`${name}/refused/all.yaml`]: documents(deployment('web', 'web:2', { app: 'other' }), configMap('kept')),
        [`${name}/unasked/all.yaml`]: documents(deployment('web', 'web:2'), kept),
      });
      const declare =
        (folder: string, skipChecks?: string[]): Declare =>
        (stack, provider) =>
          new ArgoApplication(new ArgoCd(stack, 'argo', { provider }), name, {
            source: Source.git({ repoUrl: repositories.gitUrl(), path: `${name}/${folder}` }),
            destination: { namespace: name },
            syncPolicy: { syncOptions: { createNamespace: true } },
            validate: true,
            skipChecks,
          });
      const workspace = new Workspace(plane, { backend });
      const refusal = /Deployment [\w-]+\/web: .*field is immutable.*\[resource-refused\]/;

      expect(await workspace.deploy(declare('first'))).toContain('does not exist yet');
      expect(await operate(name, 'first', ['CreateNamespace=true'])).toMatchObject({ phase: 'Succeeded' });

      workspace.synth(declare('refused'));
      expect(await run(['diff', '--live', workspace.folder])).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(refusal),
      });
      expect(await workspace.fail('apply')).toMatch(refusal);
      expect((await plane.get(name)).spec.source.path).toBe(`${name}/first`);

      await workspace.deploy(declare('refused', ['resource-refused']));
      expect(await operate(name, 'refused')).toMatchObject({
        phase: 'Failed',
        message: expect.stringContaining('immutable'),
      });

      expect(await workspace.deploy(declare('unasked'))).toMatch(/not checked by a dry run: .*failed calling webhook/);
    });
  },
  { trimmed: true, rbac: true },
);
