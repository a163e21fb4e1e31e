// The cost of a synth, against raw manifests.
import { deepStrictEqual } from 'node:assert';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { parse, stringify } from 'yaml';
import { atMost, Cost, interleave } from './measure';
import { run } from '../../test/support/run';

const CONTENDER = path.join(__dirname, 'contender.js');

/** The applications that a contender wrote, with Helm values as objects. */
function applications(folder: string) {
  const { resource } = JSON.parse(fs.readFileSync(path.join(folder, 'stacks/bench/cdk.tf.json'), 'utf8'));
  return Object.values<any>(resource.kubernetes_manifest)
    .map(({ manifest }) => manifest)
    .filter(({ kind }) => kind === 'Application')
    .map((manifest) => {
      const { helm } = manifest.spec.source;
      manifest.spec.source.helm = helm.valuesObject ?? parse(helm.values);
      return manifest;
    });
}

/** Runs a contender, named as `library 1000`. It writes to the subfolder of that name. */
const measureIn =
  (folder: string) =>
  async (name: string): Promise<Cost> =>
    JSON.parse((await run('node', [CONTENDER, ...name.split(' '), path.join(folder, name)])).stdout);

export async function benchSynth(folder: string) {
  const names = (count: number) => ['raw', 'library', 'platform'].map((contender) => `${contender} ${count}`);
  const costs = await interleave(5, [...names(1000), ...names(10000)], measureIn(folder));
  for (const name of Object.keys(costs)) {
    deepStrictEqual(applications(path.join(folder, name)), applications(path.join(folder, name.replace(/\w+/, 'raw'))));
  }

  const ratio = (a: string, b: string, unit: keyof Cost = 'seconds') => costs[a][unit] / costs[b][unit];
  for (const count of [1000, 10000]) {
    atMost(`CPU time against raw, ${count}`, ratio(`library ${count}`, `raw ${count}`), 2);
    atMost(`peak memory against raw, ${count}`, ratio(`library ${count}`, `raw ${count}`, 'megabytes'), 2);
  }
  atMost('CPU time of 10,000 against 1,000', ratio('library 10000', 'library 1000'), 12);
  atMost('the same with 100 projects and 100 credentials', ratio('platform 10000', 'platform 1000'), 12);
  // No bound: each stack has a `removed` block for each object of the others.
  await interleave(5, ['stacks 1000'], measureIn(folder));
}

export async function benchInclude(folder: string) {
  const { manifestOf } = await import(CONTENDER);
  const counts = [500, 5000];
  for (const count of counts) {
    fs.writeFileSync(
      path.join(folder, `include ${count}.yaml`),
      Array.from({ length: count }, (_, index) => stringify(manifestOf(index))).join('---\n'),
    );
    await measureIn(folder)(`raw ${count}`);
  }
  const costs = await interleave(
    3,
    counts.map((count) => `include ${count}`),
    measureIn(folder),
  );
  for (const count of counts) {
    deepStrictEqual(
      applications(path.join(folder, `include ${count}`)),
      applications(path.join(folder, `raw ${count}`)),
    );
  }
  atMost('CPU time of 5,000 documents against 500', costs['include 5000'].seconds / costs['include 500'].seconds, 12);
  atMost('peak megabytes for 5,000 documents', costs['include 5000'].megabytes, 1000);
}
