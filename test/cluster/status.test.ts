// `status` of YAML against an API server, whose objects get their status from the test. test/live has Argo CD's.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { TerraformVariable } from 'cdktf';
import { stringify } from 'yaml';
import { liveApp, oneApp } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { crd, trim } from '../support/crds';
import { attempt } from '../support/run';
import { deployment, withStatus } from '../support/status';
import { PROGRAM } from '../support/watcher';
import { Workspace } from '../support/workspace';

const PASSWORD = 'hunter2hunter2';
const repository = (password: string) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'charts', namespace: 'argocd', labels: { 'argocd.argoproj.io/secret-type': 'repository' } },
  stringData: { url: 'https://charts.example.com', password },
});

describeCluster('status', { kinds: [], rbac: true }, (plane) => {
  let guest: NodeJS.ProcessEnv;
  beforeAll(async () => {
    await plane.installCrd(trim(crd('Application')));
    guest = { ...plane.env, KUBECONFIG: plane.guestKubeconfig() };
    const resources = '--resource=applications.argoproj.io,deployments.apps';
    await plane.kubectl(['create', 'clusterrole', 'status', '--verb=list', resources]);
    await plane.kubectl(['create', 'clusterrolebinding', 'status', '--clusterrole=status', '--user=guest']);
  });

  function status(objects: (object | string)[], args: string[] = [], env = plane.env) {
    const folder = fs.mkdtempSync(path.join(plane.folder, 'yaml-'));
    objects.forEach((object, index) =>
      fs.writeFileSync(path.join(folder, `${index}.yaml`), typeof object === 'string' ? object : stringify(object)),
    );
    return attempt(process.execPath, [PROGRAM, 'status', folder, ...args], { env });
  }
  const rows = ({ stdout }: { stdout: string }) => JSON.parse(stdout).objects;
  const JSON_FORMAT = ['--format', 'json'];

  test('exits 0 when all is well, and 1 with a row for each kind of trouble', async () => {
    const [good, edited] = [liveApp('good'), liveApp('edited')];
    for (const app of [good, edited]) await plane.create(withStatus(app), 'kubectl');
    expect(await status([good, edited])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('2 objects: 2 ok.'),
    });

    await plane.patch('edited', { spec: { project: 'other' } });
    await plane.create(withStatus(liveApp('stuck'), 'Degraded'));
    await plane.addNamespace('stuck');
    await deployment(plane, 'stuck');
    expect(await status([good, edited, liveApp('stuck'), liveApp('gone')])).toEqual({
      code: 1,
      output: expect.any(String),
      stdout: `KIND         NAME    SYNC    HEALTH    REVISION  STATUS
Application  good    Synced  Healthy   1.0.0     ok
Application  edited  Synced  Healthy   1.0.0     differs in 1 field
Application  stuck   Synced  Degraded  1.0.0     Deployment stuck/stuck: ProgressDeadlineExceeded: timed out (Degraded)
Application  gone    -       -         -         it is not in the cluster

Application edited
  spec.project: "other" in the cluster, "default" in the code (by argocd-server; a deploy reverts it)

4 objects: 1 ok, 1 missing (gone), 1 unhealthy (stuck), 1 differing (edited).
`,
    });
    expect((await status([good, liveApp('gone')], ['--app', 'good'])).code).toBe(0);
  });

  test('shows the children of a healthy parent once, in any namespace', async () => {
    const child = (name: string, namespace = 'argocd') => ({
      group: 'argoproj.io',
      kind: 'Application',
      namespace,
      name,
    });
    const root = withStatus(liveApp('root'));
    root.status.resources = [child('root'), child('declared'), child('child', 'team')];
    await plane.addNamespace('team');
    const broken = withStatus(liveApp('child', {}, { namespace: 'team' }));
    broken.status.conditions = [{ type: 'ComparisonError', message: 'no such chart' }];
    for (const app of [root, broken, withStatus(liveApp('declared'))]) await plane.create(app);

    const result = await status([liveApp('root'), liveApp('declared')], JSON_FORMAT);
    expect(result.code).toBe(1);
    expect(rows(result)).toMatchObject([
      { name: 'root', state: 'ok' },
      { label: 'team/child', parent: { label: 'root' }, state: 'unhealthy', reason: 'no such chart (ComparisonError)' },
      { name: 'declared', state: 'ok' },
    ]);
  });

  test('shows no secret, of a Secret or in a message', async () => {
    await plane.create(repository(`${PASSWORD}-live`));
    const source = { ...liveApp('').spec.source, helm: { values: `db:\n  password: ${PASSWORD}\n` } };
    const app = withStatus(liveApp('quoting', { source }));
    app.status.conditions = [{ type: 'ComparisonError', message: `template: cannot use "${PASSWORD}" here` }];
    await plane.create(app);
    for (const args of [[], JSON_FORMAT]) {
      const { code, output } = await status([repository(PASSWORD), liveApp('quoting', { source })], args);
      expect([code, output]).toEqual([1, expect.stringMatching(/stringData\.password/)]);
      expect(output).toMatch(/cannot use .{1,2}\(hidden\)/);
      expect(output).not.toMatch(new RegExp(`${PASSWORD}|${btoa(PASSWORD).slice(0, 16)}`));
    }
  });

  test('exits 2 for what it may not read, and still reports the rest', async () => {
    await plane.create(withStatus(liveApp('readable')));
    const objects = [liveApp('readable'), repository(PASSWORD)];
    const denied = await status(objects, JSON_FORMAT, guest);
    expect([denied.code, denied.output]).toEqual([2, expect.stringContaining('cannot list resource')]);
    expect(rows(denied)).toMatchObject([{ state: 'ok' }, { kind: 'Secret', state: 'not-checked' }]);
    expect((await status(objects, ['--skip-secrets'], guest)).code).toBe(0);
  });

  test.each<[string, (object | string)[], string[], string]>([
    ['a PATH without objects', ['a: b'], [], "there is no object of Argo CD's to check"],
    ['a damaged file', [`${stringify(liveApp('web'))}  [`], [], '0.yaml is not checked'],
    ['an unknown --app', [liveApp('web')], ['--app', 'wbe'], 'declares no application or set named "wbe"'],
    ['an unknown --context', [liveApp('web')], ['--context', 'absent'], 'absent'],
  ])('exits 2 for %s', async (_, objects, args, message) => {
    expect(await status(objects, args)).toMatchObject({ code: 2, output: expect.stringContaining(message) });
  });

  test('exits 2 for an object whose name only a deploy can tell', async () => {
    await plane.create(withStatus(liveApp('known')));
    const workspace = new Workspace(plane).synth((stack, provider) => {
      const name = new TerraformVariable(stack, 'name', { type: 'string' }).stringValue;
      oneApp('known')(stack, provider);
      oneApp('open', { name, logicalId: 'open' })(stack, provider);
    });
    const { code, output } = await attempt(process.execPath, [PROGRAM, 'status', workspace.folder], { env: plane.env });
    expect([code, output]).toEqual([2, expect.stringMatching(/known +Synced[^]*not checked: its name is not known/)]);
    expect(output).toContain('the tokens of stack test are not compared: it has no state');
  });

  test('only reads, and makes no more requests for 40 degraded applications than for 2', async () => {
    const apps = Array.from({ length: 40 }, (_, index) => liveApp(`many-${index}`));
    for (const app of apps) {
      await plane.create(withStatus(app, 'Degraded'));
      await plane.addNamespace(app.metadata.name);
      await deployment(plane, app.metadata.name);
    }
    async function requestsFor(count: number) {
      const before = plane.guestRequests().length;
      const found = rows(await status(apps.slice(0, count), JSON_FORMAT, guest));
      expect(found.filter(({ reason }: any) => reason.includes('ProgressDeadlineExceeded'))).toHaveLength(count);
      return plane
        .guestRequests()
        .slice(before)
        .map(({ verb }) => verb);
    }
    const few = await requestsFor(2);
    expect(new Set(few.sort())).toEqual(new Set(['get', 'list']));
    expect((await requestsFor(40)).sort()).toEqual(few);
  });
});
