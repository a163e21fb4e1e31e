// Seeded pairs of programs, deployed one after the other: what disappears must be what `diff` has named with a "!".
// DELETION_CASES and DELETION_SEED give a larger or another run.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { App, LocalBackend, TerraformStack } from 'cdktf';
import fc from 'fast-check';
import { Case, CASES, declareCase, filesOf, hasNamespace, Side, STACKS } from './deletion-cases';
import { SEED } from '../support/awkward';
import { describeLive } from '../support/live';
import { PreviewFolder } from '../support/preview';
import { run, sleep, until } from '../support/run';
import { addProvider } from '../support/workspace';

const COUNT = Number(process.env.DELETION_CASES ?? 2);
const seed = Number(process.env.DELETION_SEED ?? SEED);

const REFRESH = 'argocd.argoproj.io/refresh';
const APPLICATIONS = '/apis/argoproj.io/v1alpha1/applications';
const SETS = '/apis/argoproj.io/v1alpha1/applicationsets';
const LISTS: Record<string, string> = {
  Application: APPLICATIONS,
  ApplicationSet: SETS,
  ConfigMap: '/api/v1/configmaps',
  Namespace: '/api/v1/namespaces',
  CustomResourceDefinition: '/apis/apiextensions.k8s.io/v1/customresourcedefinitions',
};

describeLive(
  'deletions',
  (argo) => {
    const { plane, repositories } = argo;
    const preview = new PreviewFolder();
    afterAll(() => fs.rmSync(preview.folder, { recursive: true, force: true }));

    // Each kind of change comes up COUNT times, with other settings.
    const cases = CASES.flatMap((kind, index) => fc.sample(kind, { seed: seed + index, numRuns: COUNT })).map(
      (settings, index): Case => ({ ...settings, id: `c${index}` }),
    );
    const list = async (url: string): Promise<any[]> => (await plane.request('GET', url)).items;

    function synth(side: Side) {
      const app = new App({ outdir: fs.mkdtempSync(preview.path('out-')), stackTraces: false });
      const stacks = STACKS.map((name) => {
        const stack = new TerraformStack(app, name);
        new LocalBackend(stack, { path: preview.path(`${name}.state`) });
        return { stack, provider: addProvider(stack, plane, 'kubectl') };
      });
      for (const one of cases) declareCase(one, side, stacks, repositories.gitUrl());
      app.synth();
      return app.outdir;
    }

    async function deploy(outdir: string) {
      for (const name of STACKS) {
        const options = { cwd: path.join(outdir, 'stacks', name), env: plane.env };
        await run('terraform', ['init', '-no-color', '-input=false'], options);
        const apply = () =>
          run('terraform', ['apply', '-no-color', '-input=false', '-auto-approve', '-parallelism=30'], options);
        // An application that one deploy both deletes and declares can vanish while the provider writes it.
        await apply().catch((error) =>
          /present, but now absent/.test(error.message) ? apply() : Promise.reject(error),
        );
      }
    }

    async function refresh(applications: any[]) {
      const patch = { metadata: { annotations: { [REFRESH]: 'normal' } } };
      for (const { metadata } of applications) {
        await plane.patch(metadata.name, patch).catch((error) => error.status === 404 || Promise.reject(error));
      }
    }

    /** Waits until no application passes a test. Listing them all is slow, so it does not ask often. */
    async function untilNone(what: string, isPending: (app: any) => unknown) {
      let pending: any[] = [];
      await until(what, async () => {
        await sleep(1000);
        pending = (await list(APPLICATIONS)).filter(isPending);
        // A sync with hooks can miss the event that it waits for, and then rests until the next comparison.
        await refresh(pending.filter(({ status }) => /^waiting for/.test(status?.operationState?.message)));
        return pending.length === 0;
      }).catch((error) => {
        const states = pending.map(({ metadata, status }) => [metadata.name, status?.operationState?.message]);
        throw new Error(`${error.message}: ${JSON.stringify(states)}`);
      });
    }

    /** The uid of each object of the cases. One that is deleted and made again has another. */
    async function liveObjects() {
      const found = new Map<string, string>();
      for (const [kind, url] of Object.entries(LISTS)) {
        for (const { metadata } of await list(url)) {
          if (/^c\d+-/.test(metadata.name)) found.set(`${kind} ${metadata.name}`, metadata.uid);
        }
      }
      return found;
    }

    const waitsForPerson = ({ metadata, status }: any) =>
      metadata.deletionTimestamp
        ? status?.resources?.some((resource: any) => resource.requiresDeletionConfirmation)
        : /confirmation/.test(status?.operationState?.message);

    /** Waits until a fresh comparison of every application leaves Argo CD and Kubernetes with nothing to do. */
    async function settle() {
      const isBusy = (app: any) =>
        !waitsForPerson(app) &&
        (app.metadata.deletionTimestamp || app.operation || !app.status?.sync || app.metadata.annotations?.[REFRESH]);
      const snapshot = async () => {
        await untilNone('the applications to rest', isBusy);
        const isEnding = ({ metadata }: any) => metadata.deletionTimestamp;
        await until('the Namespaces to go', async () => !(await list(LISTS.Namespace)).some(isEnding));
        return JSON.stringify([...(await liveObjects())]);
      };
      await until('the cluster to settle', async () => {
        const first = await snapshot();
        await refresh((await list(APPLICATIONS)).filter((app) => !waitsForPerson(app)));
        return first === (await snapshot());
      });
    }

    test('are exactly what has a "!" line', async () => {
      await repositories.commit(Object.assign({}, ...cases.map((one) => filesOf(one, repositories.gitUrl()))));
      const [before, after] = [synth('before'), synth('after')];
      const repository = `--repo=${repositories.gitUrl()}=${repositories.gitFolder()}`;
      const { stdout, output, code } = await preview.run(['diff', before, after, repository, '--fail-on=deletion']);
      expect({ code, output }).toMatchObject({ code: 3 });
      const alerts = stdout.match(/^! .*/gm)!;

      // A tenant would fail until its Namespace exists. The application that has the Namespace takes it over.
      for (const { id } of cases.filter(hasNamespace)) await plane.addNamespace(`${id}-space`);
      await deploy(before);
      await until('the sets to make their applications', async () => {
        const live = await liveObjects();
        return cases.every(({ id }) => live.has(`Application ${id}-app`));
      });
      await untilNone('every application to sync', ({ status }) => status?.operationState?.phase !== 'Succeeded');
      await settle();
      const old = await liveObjects();
      await deploy(after);
      await settle();
      const current = await liveObjects();

      const gone = [...old.keys()].filter((name) => current.get(name) !== old.get(name));
      const outcomes = cases.map((one) => {
        const own = alerts.filter((line) => line.includes(` ${one.id}-`));
        // The subject of a line goes too, unless the line says what it prunes or loses.
        const named = own
          .map((line) => line.replace(/^! \w+ \S+ (prunes|loses) /, '').replace(/(no longer in|leaves) \w+ [^,]+/, ''))
          .flatMap((line) => [...line.matchAll(/\b([A-Z]\w+) (?:[\w-]+\/)?(c\d+-[\w.-]*\w)/g)])
          .map(([, kind, name]) => `${kind} ${name}`);
        // Removing an ORPHAN application from the code is a request for just that, and has no line.
        const orphan =
          /^remove($| with)/.test(one.change) && one.policy === 'ORPHAN' ? [`Application ${one.id}-app`] : [];
        return {
          case: one,
          lines: own,
          named: [...new Set([...named, ...orphan])].sort(),
          gone: gone.filter((name) => name.includes(` ${one.id}-`)).sort(),
        };
      });
      expect(outcomes.filter(({ named, gone: lost }) => named.join() !== lost.join())).toEqual([]);
      expect(new Set(outcomes.map(({ gone: lost }) => lost.length > 0))).toEqual(new Set([true, false]));
    });
  },
  { trimmed: true },
);
