// The pairs of programs for deletions.test.ts. Each case has an application, and a change that may delete something.
import { TerraformProvider, TerraformStack } from 'cdktf';
import fc from 'fast-check';
import {
  ApplicationsSync,
  ArgoApplication,
  ArgoApplicationSet,
  ArgoCd,
  DeletionGuard,
  DeletionPolicy,
  Generator,
  Source,
} from '../../src';
import { application, configMap, documents } from '../support/preview';
import { Files } from '../support/repository-server';

export const STACKS = ['first', 'second'];

export type Side = 'before' | 'after';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

const ANNOTATIONS: object[] = [
  {},
  { [SYNC_OPTIONS]: 'Prune=false' },
  { [SYNC_OPTIONS]: 'Delete=false' },
  { 'helm.sh/resource-policy': 'keep' },
  { 'argocd.argoproj.io/compare-options': 'IgnoreExtraneous' },
  { 'helm.sh/hook': 'crd-install' },
  { 'helm.sh/hook': 'test' },
  { 'argocd.argoproj.io/hook': 'PostSync' },
  { 'argocd.argoproj.io/hook': 'Skip' },
];
const CONFIRMATIONS = [{ [SYNC_OPTIONS]: 'Prune=confirm' }, { [SYNC_OPTIONS]: 'Delete=confirm' }];

/** Terraform would wait for a confirmation for ever, so only what others delete may ask for one. */
const CHANGES = {
  'drop resources': CONFIRMATIONS,
  'drop all resources': [],
  'drop a Namespace': [],
  remove: [],
  'remove with a Namespace': [],
  forget: [],
  'change the prefix': [],
  'move to another stack': [],
  'move into a set': [],
  'drop the row': CONFIRMATIONS,
  'drop resources of the row': [],
  'move to another set': [],
  'move out of the set': [],
  'rename the set': [],
  'remove the set': [],
  'drop the child': [],
};

type Change = keyof typeof CHANGES;

const mostly = <T>(usual: T, ...others: T[]) =>
  fc.noBias(fc.constantFrom(...others.flatMap(() => [usual, usual]), ...others));

export const CASES = Object.entries(CHANGES).map(([change, more]) =>
  fc.record({
    change: fc.constant(change as Change),
    policy: mostly(DeletionPolicy.CASCADE, DeletionPolicy.ORPHAN, DeletionPolicy.CASCADE_BACKGROUND),
    prune: mostly(true, false),
    allowEmpty: fc.boolean(),
    guards: fc.noBias(fc.constantFrom({}, {}, {}, {}, { prune: DeletionGuard.NEVER }, { delete: DeletionGuard.NEVER })),
    setPolicy: mostly(ApplicationsSync.SYNC, ...Object.values(ApplicationsSync).slice(1)),
    emptiesFinalizers: fc.boolean(),
    hasDefinition: mostly(false, true),
    annotations: fc.array(fc.noBias(fc.constantFrom(...ANNOTATIONS, ...more, ...more)), { minLength: 2, maxLength: 3 }),
  }),
);

export type Case = ((typeof CASES)[number] extends fc.Arbitrary<infer T> ? T : never) & { id: string };

function definition(id: string) {
  const schema = { openAPIV3Schema: { type: 'object' } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${id}-things.example.com` },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: `Thing${id}`, plural: `${id}-things` },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
}

export const hasNamespace = ({ change }: Case) => change.endsWith('a Namespace');

/** The application deploys the folder `all` before the change, and may deploy `fewer` or `none` after it. */
export function filesOf(one: Case, repoURL: string): Files {
  const { id, annotations, hasDefinition, policy } = one;
  const base = configMap(`${id}-base`);
  const extra = annotations.map((own, index) => configMap(`${id}-extra${index}`, {}, { annotations: own }));
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: `${id}-space` } };
  // A PostSync hook waits until all else is healthy, and Argo CD can miss that a CRD has become so.
  const waitsForHealth = JSON.stringify(annotations).includes('PostSync');
  const others = [
    ...(hasDefinition && !waitsForHealth ? [definition(id)] : []),
    ...(hasNamespace(one) ? [namespace] : []),
  ];
  const child = application(
    `${id}-child`,
    { repoURL, path: `${id}/child` },
    { syncPolicy: { automated: {} }, destination: { name: 'in-cluster', namespace: 'default' } },
    policy === DeletionPolicy.ORPHAN ? {} : { finalizers: ['resources-finalizer.argocd.argoproj.io'] },
  );
  const guarded = { annotations: { [SYNC_OPTIONS]: 'Delete=false,Prune=false' } };
  return {
    [`${id}/all/a.yaml`]: documents(base, ...extra, ...others, ...(one.change === 'drop the child' ? [child] : [])),
    [`${id}/fewer/a.yaml`]: documents(base),
    [`${id}/none/README`]: '',
    [`${id}/child/a.yaml`]: configMap(`${id}-below`),
    [`${id}/tenant/a.yaml`]: documents(configMap(`${id}-lodger`), configMap(`${id}-guarded`, {}, guarded)),
  };
}

export function declareCase(
  one: Case,
  side: Side,
  stacks: { stack: TerraformStack; provider: TerraformProvider }[],
  repoUrl: string,
) {
  const { id, change, policy, prune, allowEmpty, guards, setPolicy, emptiesFinalizers } = one;
  const now = <T>(before: T, after: T) => (side === 'before' ? before : after);
  const { stack, provider } = stacks[change === 'move to another stack' ? now(0, 1) : 0];
  const logicalIdPrefix = change === 'change the prefix' ? now('old', 'new') : undefined;
  const scope = new ArgoCd(stack, id, { provider, logicalIdPrefix });

  const dropsSome = change.startsWith('drop') && change !== 'drop the row';
  const folder = now('all', change === 'drop all resources' ? 'none' : dropsSome ? 'fewer' : 'all');
  const name = `${id}-app`;
  const spec = {
    source: Source.git({ repoUrl, path: `${id}/${folder}` }),
    destination: { namespace: 'default' },
    syncPolicy: { automated: { prune, allowEmpty: prune && allowEmpty }, syncOptions: guards },
    deletionPolicy: policy,
  };
  const set = (setName: string, rows: string[]) =>
    new ArgoApplicationSet(scope, `${id}-${setName}`, {
      generators: [Generator.list({ elements: rows.map((row) => ({ row })) })],
      goTemplate: true,
      template: { ...spec, name: '{{.row}}' },
      templatePatch: emptiesFinalizers ? 'metadata:\n  finalizers: []\n' : undefined,
      syncPolicy: { applicationsSync: setPolicy },
    });

  if (hasNamespace(one)) {
    new ArgoApplication(scope, `${id}-tenant`, {
      source: Source.git({ repoUrl, path: `${id}/tenant` }),
      destination: { namespace: `${id}-space` },
      syncPolicy: { automated: {} },
    });
  }
  if (change === 'drop the row') return set('set', now([name], []));
  if (change === 'drop resources of the row') return set('set', [name]);
  if (change === 'move to another set') return [set('set', now([name], [])), set('next', now([], [name]))];
  if (change === 'move out of the set') {
    return [set('set', now([name], [])), side === 'after' && new ArgoApplication(scope, name, spec)];
  }
  if (change === 'rename the set') return set(now('set', 'next'), [name]);
  if (change === 'remove the set') return side === 'before' && set('set', [name]);
  if (side === 'after' && change === 'move into a set') return set('set', [name]);
  if (side === 'after' && change === 'forget') return ArgoApplication.forget(scope, name);
  return (side === 'before' || !change.startsWith('remove')) && new ArgoApplication(scope, name, spec);
}
