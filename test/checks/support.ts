// Runs the checks of every object and of applications on a plain manifest.
import { prune } from '../../src/argocd/zero-values';
import { APPLICATION } from '../../src/checks/application';
import { Catalog } from '../../src/checks/catalog';
import { COMMON } from '../../src/checks/common';
import { describeFinding } from '../../src/findings/message';

export interface Input {
  manifest: any;
  version?: string;
  controlPlaneNamespace?: string;
  ignoreChanges?: string[][];
  /** The objects that come before and after it in the stack. */
  before?: Input[];
  after?: Input[];
}

/** A rule, a part of its message, what trips it and nothing else, and a near miss that trips nothing. */
export type Case = [rule: string, message: string, trips: Input, passes: Input];

export const GIT = { repoURL: 'https://git.example.com/apps.git', path: 'web' };
export const CHART = { repoURL: 'https://charts.example.com', chart: 'web', targetRevision: '1.0.0' };
export const LOCAL = 'https://kubernetes.default.svc';

export const object = (kind: string, fields: object, metadata: object = {}): Input => ({
  manifest: {
    apiVersion: kind === 'Secret' ? 'v1' : 'argoproj.io/v1alpha1',
    kind,
    metadata: { name: 'web', namespace: 'argocd', ...metadata },
    ...fields,
  },
});

/** An ordinary application with these fields. A null takes one away. */
export const app = (spec: object = {}, metadata: object = {}) =>
  object(
    'Application',
    { spec: { project: 'default', source: GIT, destination: { server: LOCAL, namespace: 'web' }, ...spec } },
    metadata,
  );

export const meta = (metadata: object) => app({}, metadata);
export const annotated = (key: string, value = 'x') => meta({ annotations: { [key]: value } });
export const git = (fields: object) => app({ source: { ...GIT, ...fields } });
export const chart = (fields: object) => app({ source: { ...CHART, ...fields } });
export const on = (version: string, input: Input): Input => ({ ...input, version });

export function findingsOf({ manifest: written, before = [], after = [], ...rest }: Input) {
  const manifest = prune(written);
  const pruned = (inputs: Input[]) => inputs.map((input) => prune(input.manifest));
  const subject = { manifest, catalog: new Catalog([...pruned(before), manifest, ...pruned(after)]), ...rest };
  return [...COMMON.checks, ...(manifest.kind === 'Application' ? APPLICATION.checks : [])].flatMap((check) =>
    check(subject),
  );
}

export const messagesOf = (input: Input) => findingsOf(input).map((finding) => describeFinding(finding));
