// Takes a program with two stacks through random refactorings. Whatever a deploy does, no declared object is deleted.
import * as path from 'node:path';
import { App, TerraformProvider, TerraformStack } from 'cdktf';
import { Construct } from 'constructs';
import fc from 'fast-check';
import {
  ArgoApplication,
  ArgoApplicationSet,
  ArgoCd,
  ArgoManifests,
  ArgoProject,
  ArgoRepository,
  Generator,
} from '../../src';
import { AUTOMATED, chart } from '../support/apps';
import { describeCluster } from '../support/cluster';
import { addProvider, BackendName, flat, Workspace } from '../support/workspace';

const SEED = Number(process.env.TEST_SEED ?? 1);
const STEPS = 4;

interface Item {
  kind: 'Application' | 'ApplicationSet' | 'AppProject' | 'Secret';
  name: string;
  backend: BackendName;
  stack: number;
  place: 'terraform' | 'file' | 'row' | 'gone';
  wait?: boolean;
  prefixed?: boolean;
  logicalId?: string;
  importExisting?: boolean;
}

/** Each gives the change to an object, or nothing if it does not apply to that one. */
const REFACTORINGS: Record<string, (item: Item) => Partial<Item> | false> = {
  'add a prefix': (item) => !item.prefixed && { prefixed: true },
  'add a logical id': (item) => !item.logicalId && { logicalId: `mine_${item.name}` },
  'move to the other stack': (item) => ({ stack: 1 - item.stack }),
  'switch the back end': (item) => ({
    backend: item.backend === 'kubectl' ? 'kubernetes' : 'kubectl',
    importExisting: false,
  }),
  // Neither place has a logical id, and the library cannot know one that the code has dropped.
  'move to a file': (item) => item.kind !== 'Secret' && !item.logicalId && { place: 'file' },
  'move into a set': (item) => item.kind === 'Application' && !item.logicalId && { place: 'row' },
};

const APPLICATION = { source: chart('1.0.0'), destination: { namespace: 'web' }, syncPolicy: AUTOMATED };
const setOf = (names: string[]) => ({
  generators: [Generator.list({ elements: names.map((name) => ({ name })) })],
  template: { ...APPLICATION, name: '{{name}}' },
  skipChecks: ['import-may-crash'],
});

function declareItem(scope: Construct, item: Item, provider: TerraformProvider) {
  const { kind, name, place, logicalId, importExisting, wait } = item;
  const props = place === 'terraform' ? { provider, logicalId, importExisting } : {};
  if (place === 'row') {
    new ArgoApplicationSet(scope, `rows-${name}`, { ...setOf([name]), provider });
  } else if (kind === 'Application') {
    new ArgoApplication(scope, name, { ...APPLICATION, ...props, wait: wait && place === 'terraform' });
  } else if (kind === 'ApplicationSet') {
    new ArgoApplicationSet(scope, name, { ...setOf([`${name}-row`]), ...props });
  } else if (kind === 'AppProject') {
    new ArgoProject(scope, name, { description: name, finalizer: false, ...props });
  } else {
    new ArgoRepository(scope, name, { url: `https://git.example.com/${name}.git`, ...props });
  }
}

describeCluster(
  'random refactorings',
  { kinds: ['Application', 'AppProject', 'ApplicationSet'], trimmed: true },
  (plane) => {
    function declareStack(stack: TerraformStack, items: Item[]) {
      const providers = {
        kubernetes: addProvider(stack, plane, 'kubernetes'),
        kubectl: addProvider(stack, plane, 'kubectl'),
      };
      // With a provider class from `cdktf get`, the app needs one construct of the library to delete its last object.
      new ArgoCd(stack, 'argo');
      for (const item of items.filter(({ place }) => place !== 'gone')) {
        const { name, place, prefixed, backend } = item;
        const argo = new ArgoCd(stack, `argo-${name}`, { logicalIdPrefix: prefixed ? 'team' : undefined });
        const scope =
          place === 'file'
            ? new ArgoManifests(argo, 'files', { outdir: path.join(plane.folder, 'files', name) })
            : argo;
        declareItem(scope, item, providers[place === 'row' ? 'kubectl' : backend]);
      }
    }

    test.each(
      [
        ['kubernetes', 'terraform', 'JSON'],
        ['kubectl', 'terraform', 'HCL'],
        ['kubernetes', 'tofu', 'HCL'],
        ['kubectl', 'tofu', 'JSON'],
      ].map((row, index) => [...row, index] as [BackendName, 'terraform' | 'tofu', string, number]),
    )('from %s, with %s and %s', async (backend, binary, syntax, index) => {
      const numbers = fc.sample(fc.noBias(fc.nat()), { seed: SEED * 10 + index, numRuns: 500 });
      const pick = <T>(choices: T[]) => choices[numbers.pop()! % choices.length];
      const items = (['Application', 'Application', 'AppProject', 'ApplicationSet', 'Secret'] as const).map(
        (kind, at): Item => ({
          kind,
          name: `object-${index}-${at}`,
          backend,
          stack: 0,
          place: 'terraform',
          wait: at === 0,
        }),
      );
      const workspaces = [0, 1].map(() => new Workspace(plane, { backend: 'none', binary, hcl: syntax === 'HCL' }));
      const log = [`seed ${SEED}`];
      const uids = new Map<Item, string>();

      async function deploy(at: number) {
        const { code, output } = await workspaces[at]
          .synth((stack) => {
            declareStack(
              stack,
              items.filter((item) => item.stack === at),
            );
            declareStack(
              new TerraformStack(App.of(stack), 'other'),
              items.filter((item) => item.stack !== at),
            );
          })
          .attempt('apply');
        log.push(`deploy ${at} ${code === 0 ? 'passed' : 'stopped'}`);
        for (const item of items.filter(({ place }) => place !== 'gone')) {
          const { uid, deletionTimestamp } = (await plane.get(item.name, item.kind))?.metadata ?? {};
          if (!uids.has(item)) uids.set(item, uid ?? 'not created');
          expect({ uid, deletionTimestamp, log: log.join(', ') }).toEqual({ uid: uids.get(item), log: log.join(', ') });
        }
        return code === 0 ? undefined : flat(output);
      }

      expect(await deploy(0)).toBeUndefined();
      for (let step = 0; step < STEPS; step++) {
        const touched = new Set<number>();
        const arrived = new Set<Item>();
        for (const item of items.filter(({ place }) => place === 'terraform')) {
          // Leaving Terraform is final, so it is offered only late.
          const offered = Object.entries(REFACTORINGS).filter(([name]) => step >= STEPS - 2 || !/file|set/.test(name));
          const [name, refactor] = pick(offered);
          const change = refactor(item);
          if (!change) continue;
          touched.add(item.stack).add(Object.assign(item, change).stack);
          if (item.backend === 'kubernetes' && ('stack' in change || 'backend' in change)) arrived.add(item);
          log.push(`${item.name}: ${name}`);
        }
        for (const at of pick([
          [0, 1],
          [1, 0],
        ]).filter((stack) => touched.has(stack))) {
          const error = await deploy(at);
          if (!error) continue;
          // The default back end adopts an object only when it is told to.
          expect(error).toContain('already exists');
          for (const item of arrived) item.importExisting = true;
          expect(await deploy(at)).toBeUndefined();
        }
      }

      const leaving = items.filter(({ place }) => place === 'terraform');
      for (const item of leaving) item.place = 'gone';
      for (const at of [0, 1]) expect(await deploy(at)).toBeUndefined();
      expect(leaving).not.toEqual([]);
      for (const { name, kind } of leaving) expect(await plane.get(name, kind)).toBeUndefined();
    });
  },
);
