// The cost of converting 1,000 documents, in each language.
import { strictEqual } from 'node:assert';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { stringify } from 'yaml';
import { atMost, interleave } from './measure';
import { run } from '../../test/support/run';

const PROGRAM = path.join(__dirname, '../../lib/bin/cdktf-argocd.cjs');
const COUNT = 1000;

/** Loaded before the program, to print what the whole process has used. */
const PROBE = 'process.on("exit", () => console.error("usage", JSON.stringify(process.resourceUsage())))';

export async function benchConvert(folder: string) {
  const { manifestOf } = await import(path.join(__dirname, 'contender.js'));
  const manifests = Array.from({ length: COUNT }, (_, index) => manifestOf(index));
  // Half have their values as text, which convert parses too.
  for (const {
    spec: { source },
  } of manifests.slice(COUNT / 2)) {
    source.helm = { values: stringify(source.helm.valuesObject) };
  }
  const [input, probe] = [path.join(folder, 'convert.yaml'), path.join(folder, 'probe.js')];
  fs.writeFileSync(input, manifests.map((manifest) => stringify(manifest)).join('---\n'));
  fs.writeFileSync(probe, PROBE);

  const costs = await interleave(3, ['typescript', 'python', 'go'], async (language) => {
    const { stdout, output } = await run('node', [
      '--require',
      probe,
      PROGRAM,
      'convert',
      input,
      '--language',
      language,
    ]);
    strictEqual(stdout.match(/ArgoApplication\(/g)?.length, COUNT);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(/usage (\{.*\})/.exec(output)![1]);
    return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
  });
  atMost('CPU seconds to convert 1,000 documents', Math.max(...Object.values(costs).map(({ seconds }) => seconds)), 5);
  atMost(
    'peak megabytes to convert 1,000 documents',
    Math.max(...Object.values(costs).map(({ megabytes }) => megabytes)),
    300,
  );
}
