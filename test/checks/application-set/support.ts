// Builds application sets as plain manifests, and runs the checks on them.
import { prune } from '../../../src/argocd/zero-values';
import { check } from '../../../src/checks';
import { Catalog } from '../../../src/checks/catalog';
import { describeFinding } from '../../../src/findings/message';
import { formatPath } from '../../../src/values/pointer';
import { Expression, Manifest } from '../../../src/values/value';

export const repoURL = 'https://git.example.com/apps.git';
export const FINALIZER = 'resources-finalizer.argocd.argoproj.io';
export const TOKEN = new Expression('var.v');
export const APP = {
  project: 'default',
  source: { repoURL, path: 'web' },
  destination: { name: 'in-cluster', namespace: 'web' },
};

export const list = (...elements: unknown[]) => ({ list: { elements } });
export const git = (fields: object = { files: [{ path: '*.yaml' }] }) => ({
  git: { repoURL, revision: 'HEAD', ...fields },
});
export const matrix = (...generators: object[]) => ({ matrix: { generators } });
export const merge = (mergeKeys: string[], ...generators: object[]) => ({ merge: { mergeKeys, generators } });
export const scm = (fields: object) => ({ scmProvider: { github: { organization: 'o' }, ...fields } });
export const decision = (fields: object) => ({ clusterDecisionResource: { configMapRef: 'c', ...fields } });
export const own = (metadata: object, spec: object = {}) => ({
  template: { metadata, spec: { project: '', destination: {}, ...spec } },
});

export const gen = (...generators: object[]) => ({ generators });
export const template = (metadata: object, spec: object = {}) => ({
  template: { metadata: { name: '{{.env}}', ...metadata }, spec: { ...APP, ...spec } },
});
export const plain = (metadata: object = {}, spec: object = {}) => ({
  goTemplate: false,
  ...template({ name: '{{env}}', ...metadata }, spec),
});
export const note = (text: string) => template({ annotations: { note: text } });
export const selecting = (expression: object) =>
  gen({ ...git(), selector: { matchExpressions: [{ key: 'env', ...expression }] } });
export const rolling = (step: object, rest: object = {}) => ({
  ...template({ labels: { env: '{{.env}}' } }),
  strategy: { type: 'RollingSync', rollingSync: { steps: [step] }, ...rest },
});
export const [DEV, PROD] = [{ env: 'dev' }, { env: 'prod' }];

export const setOf = (spec: object) =>
  prune({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'ApplicationSet',
    metadata: { name: 'web', namespace: 'argocd' },
    spec: { goTemplate: true, ...gen(git()), ...template({}), ...spec },
  } as Manifest);

export function findings(spec: object, version?: string, others: Manifest[] = []) {
  const manifest = setOf(spec);
  return check({ manifest, version, catalog: new Catalog([...others, manifest]) });
}
export const found = (...args: Parameters<typeof findings>) =>
  findings(...args).map(({ rule, path }) => `${rule.id} ${formatPath(path.slice(1))}`);

export const messages = (...args: Parameters<typeof findings>) => findings(...args).map(describeFinding);

export const only = (generator: object) => ({ ...gen(generator), ...template({ name: '{{ uuidv4 }}' }) });
export const folders = (...directories: object[]) => only(git({ directories }));
export const files = (...paths: object[]) => only(git({ files: paths }));
export const FOLDERS = git({ directories: [{ path: 'apps/*' }] });
export const withSource = (fields: object) => template({}, { source: { ...APP.source, ...fields } });
export const plainMatrix = (first: object, second: object, name = '{{path.basename}}') => ({
  ...plain({ name }),
  ...gen(matrix(first, second)),
});

/** What is found and where, a spec that has it, and one that is nearly the same and has nothing. */
export type SetCase = [found: string, trips: object, passes: object];
