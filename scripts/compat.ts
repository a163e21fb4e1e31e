// Fails if the compiled API breaks a program written against the committed record. If it does not, the record takes in
// what is new.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';

const ROOT = path.join(__dirname, '..');
const RECORD = path.join(ROOT, 'test/compatibility/api.json');

const read = (file: string) => JSON.parse(fs.readFileSync(file, 'utf8'));

/** The types without their prose and line numbers, one member a line. */
function record(types: object): string {
  const lean = JSON.parse(JSON.stringify(types), (key, value) =>
    ['docs', 'locationInModule', 'symbolId'].includes(key) ? undefined : value,
  );
  const entry = ([key, value]: [string, unknown]) =>
    `    "${key}": ${Array.isArray(value) ? `[\n${value.map((item) => `      ${JSON.stringify(item)}`).join(',\n')}\n    ]` : JSON.stringify(value)}`;
  return `{\n${Object.entries<object>(lean)
    .map(([name, type]) => `  "${name}": {\n${Object.entries(type).map(entry).join(',\n')}\n  }`)
    .join(',\n')}\n}\n`;
}

const assembly = read(path.join(ROOT, '.jsii'));
const released = fs.mkdtempSync(path.join(os.tmpdir(), 'cdktf-argocd-compat-'));
try {
  // jsii-diff compares packages with their dependencies installed, so the record is dressed as one.
  fs.writeFileSync(path.join(released, '.jsii'), JSON.stringify({ ...assembly, types: read(RECORD) }));
  fs.copyFileSync(path.join(ROOT, 'package.json'), path.join(released, 'package.json'));
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(released, 'node_modules'));
  const { status } = spawnSync(
    path.join(ROOT, 'node_modules/.bin/jsii-diff'),
    [released, ROOT, '--default-stability=stable'],
    { stdio: 'inherit' },
  );
  if (status === 0) fs.writeFileSync(RECORD, record(assembly.types));
  else process.exitCode = 1;
} finally {
  fs.rmSync(released, { recursive: true });
}
