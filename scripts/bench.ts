// Measures speed and memory, and fails where a figure misses its bound.
// Usage: npm run bench [-- PART]
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { benchCheck } from './bench/check';
import { benchConvert } from './bench/convert';
import { benchPlan } from './bench/plan';
import { benchPreview } from './bench/preview';
import { benchStatus } from './bench/status';
import { benchInclude, benchSynth } from './bench/synth';
import { benchWait } from './bench/wait';

/** Each part gets a scratch folder. */
const PARTS: Record<string, (folder: string) => Promise<void>> = {
  synth: benchSynth,
  include: benchInclude,
  plan: benchPlan,
  wait: benchWait,
  preview: benchPreview,
  check: benchCheck,
  status: benchStatus,
  convert: benchConvert,
};

async function main(only?: string) {
  const parts = Object.entries(PARTS).filter(([name]) => !only || name === only);
  if (parts.length === 0) {
    throw new Error(
      `there is no benchmark "${only}"; give one of ${Object.keys(PARTS).join(', ')}, or nothing for all`,
    );
  }
  console.log(`${os.cpus().length} x ${os.cpus()[0].model}, Node ${process.version}`);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-bench-'));
  try {
    for (const [, part] of parts) await part(folder);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

main(process.argv[2]).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
