// Runs `cdktf-argocd wait` as a gate does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as path from 'node:path';
import { gzipSync } from 'node:zlib';
import { ControlPlane } from './control-plane';
import { ROOT } from './programs';
import { until } from './run';
import { MANIFEST_VARIABLE_PREFIX, REQUEST_VARIABLE, WaitRequest } from '../../src/values/gate-request';

export const PROGRAM = path.join(ROOT, 'lib/bin/cdktf-argocd.cjs');

export function waitRequest(plane: ControlPlane, name: string, options: Partial<WaitRequest> = {}): WaitRequest {
  return {
    kind: 'Application',
    name,
    namespace: 'argocd',
    controlPlaneNamespace: 'argocd',
    provider: { type: 'kubectl', config: { config_path: plane.kubeconfig } },
    sensitive: false,
    timeout: '3m',
    grace: '0s',
    health: ['Healthy'],
    sync: false,
    children: false,
    ignoreChanges: [],
    ...options,
  };
}

/** `manifest` is what the deploy wrote. */
export function startWatcher(
  plane: ControlPlane,
  name: string,
  { manifest = {}, ...options }: Partial<WaitRequest> & { manifest?: object } = {},
  variables: NodeJS.ProcessEnv = {},
) {
  const env = {
    ...plane.env,
    ...variables,
    [REQUEST_VARIABLE]: JSON.stringify(waitRequest(plane, name, options)),
    [`${MANIFEST_VARIABLE_PREFIX}0`]: gzipSync(JSON.stringify(manifest)).toString('base64'),
  };
  const child = spawn(process.execPath, [PROGRAM, 'wait'], { env, cwd: plane.folder });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (data) => (output += data));
  return {
    child,
    printed: (text: string) => until(`the watcher to print "${text}"`, () => output.includes(text)),
    /** `error` is what follows the lines of progress. */
    result: once(child, 'close').then(([code]) => ({ code, output, error: output.split('\nError: ')[1] })),
  };
}

export const runWatcher = (...args: Parameters<typeof startWatcher>) => startWatcher(...args).result;
