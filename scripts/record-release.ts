// Saves the Terraform that a release makes of test/compatibility/upgraded.ts, for test/cluster/upgrade.test.ts.
// Usage: npx ts-node --project scripts/tsconfig.json scripts/record-release.ts <the release's built package> <format>
import * as fs from 'node:fs';
import * as path from 'node:path';
import { TerraformStack, Testing } from 'cdktf';
import { declareUpgraded } from '../test/compatibility/upgraded';

async function main(release: string, format: string) {
  const library = await import(path.resolve(release));
  for (const backend of ['kubernetes', 'kubectl']) {
    const stack = new TerraformStack(Testing.app(), 'test');
    declareUpgraded(library, stack, backend, Number(format));
    const file = path.join(__dirname, `../test/compatibility/releases/format-${format}-${backend}.json`);
    fs.writeFileSync(file, `${Testing.synth(stack)}\n`);
  }
}

void main(process.argv[2], process.argv[3]);
