// examples/bootstrap and examples/self-managed, with a chart and a Git repository on loopback.
import * as fs from 'node:fs';
import { argoCdChart, CHART_VERSION } from './argo-cd-chart';
import { ControlPlane } from './control-plane';
import { Example } from './example';
import { RepositoryServer } from './repository-server';

export const OIDC_SECRET = 'oidc-s3cret';

export const publishChart = (server: RepositoryServer) => server.publish('argo-cd', CHART_VERSION, argoCdChart());

/** A copy of an example that needs no other host, and no Pod. */
export function localExample(name: 'bootstrap' | 'self-managed', plane: ControlPlane, server: RepositoryServer) {
  const example = new Example(name, plane.folder, {
    ...plane.env,
    // It refuses what is asked of it as a proxy.
    HTTP_PROXY: server.url,
    HTTPS_PROXY: server.url,
    NO_PROXY: '127.0.0.1',
    TF_VAR_host: plane.server,
    TF_VAR_ca: fs.readFileSync(plane.caFile, 'utf8'),
    TF_VAR_token: plane.token,
    TF_VAR_git_token: server.password,
    TF_VAR_oidc_secret: OIDC_SECRET,
  });
  example.edit('https://argoproj.github.io/argo-helm', server.helmUrl());
  // The chart's hook is a Job, which no node would run.
  example.edit('  rbac: {', '  extra: { redisSecretInit: { enabled: false } },\n  rbac: {');
  if (name === 'bootstrap') {
    example.edit('https://git.example.com/platform.git', server.gitUrl('private'));
    example.edit('atomic: true', 'wait: false');
  }
  return example;
}
