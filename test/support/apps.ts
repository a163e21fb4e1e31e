// The application that the cluster tests start from.
import { Declare } from './workspace';
import { ArgoApplication, ArgoApplicationProps, Source } from '../../src';

export const CHART = { repoUrl: 'https://charts.example.com', chart: 'web', targetRevision: '1.0.0' };
export const GIT = { repoUrl: 'https://git.example.com/apps.git', path: 'web' };
export const CASCADE = 'resources-finalizer.argocd.argoproj.io';
export const AUTOMATED = { automated: { prune: true } };

export const chart = (targetRevision: string, options = {}) => Source.helm({ ...CHART, targetRevision, ...options });

/** A stack with one application that has these props and, unless they give `sources`, a chart. */
export const oneApp =
  (name: string, props: ArgoApplicationProps = {}): Declare =>
  (stack, provider) => {
    new ArgoApplication(stack, name, {
      provider,
      destination: { namespace: 'web' },
      ...(!props.sources && { source: chart('1.0.0') }),
      ...props,
    });
  };

/** That application as kubectl or the UI would make it. */
export const liveApp = (name: string, spec = {}, metadata = {}) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name, namespace: 'argocd', ...metadata },
  spec: {
    project: 'default',
    source: { repoURL: CHART.repoUrl, chart: CHART.chart, targetRevision: '1.0.0' },
    destination: { server: 'https://kubernetes.default.svc', namespace: 'web' },
    ...spec,
  },
});
