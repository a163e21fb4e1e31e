// The chart that `helm create` writes, in a repository on loopback, and applications of it.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { PRINT_PEAK } from './measure';
import { Source } from '../../src';
import { PROGRAM } from '../../test/support/preview';
import { installPrograms, isolatedEnv } from '../../test/support/programs';
import { RepositoryServer } from '../../test/support/repository-server';
import { attempt, run } from '../../test/support/run';

interface WebChart {
  /** Its folder. */
  chart: string;
  repoUrl: string;
  env: NodeJS.ProcessEnv;
  output(program: string, ...args: string[]): Promise<string>;
  /** A contender that runs `cdktf-argocd`. */
  ours(...args: string[]): () => Promise<string>;
}

export async function withWebChart(folder: string, use: (web: WebChart) => Promise<void>) {
  installPrograms();
  const home = fs.mkdtempSync(path.join(folder, 'home-'));
  const env = { ...isolatedEnv(home), GOGC: undefined, GOMAXPROCS: undefined };
  const server = await new RepositoryServer().start(folder, env);
  const output = async (program: string, ...args: string[]) =>
    (await attempt(program, args, { cwd: folder, env })).output;
  const ours =
    (...args: string[]) =>
    () =>
      output(process.execPath, PRINT_PEAK, PROGRAM, ...args);
  try {
    const chart = path.join(home, 'web');
    await run('helm', ['create', chart], { env });
    const files = fs
      .readdirSync(chart, { recursive: true, encoding: 'utf8' })
      .filter((name) => fs.statSync(path.join(chart, name)).isFile());
    await server.publish(
      'web',
      '0.1.0',
      Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(chart, name), 'utf8')])),
    );
    await use({ chart, repoUrl: server.helmUrl(), env, output, ours });
  } finally {
    server.stop();
  }
}

export const valuesOf = (index: number, tag = '1.0') => ({
  replicaCount: 1 + (index % 3),
  image: { tag },
  podLabels: { app: `web-${index}` },
});

/** `firstTag` is the image tag of the first application. */
export function fleetOf(repoUrl: string, count: number, firstTag?: string) {
  return Array.from({ length: count }, (_, index) => {
    const name = `web-${index}`;
    const values = valuesOf(index, index === 0 ? firstTag : undefined);
    const source = Source.helm({ repoUrl, chart: 'web', targetRevision: '0.1.0', values });
    return { name, source, destination: { namespace: name } };
  });
}
