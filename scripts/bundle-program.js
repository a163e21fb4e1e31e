// Builds the `cdktf-argocd` program as one file, so that it runs from a stack's folder with Node alone.
// It is plain JavaScript because an install from a git URL runs it.
const fs = require('node:fs');
const path = require('node:path');
const { buildSync } = require('esbuild');

const root = path.join(__dirname, '..');
// `convert` reads the library's types. Their documentation would make the program several times as large.
const { name, targets, types } = JSON.parse(fs.readFileSync(path.join(root, '.jsii'), 'utf8'));
const assembly = JSON.stringify({ name, targets, types }, (key, value) => (['summary', 'remarks', 'filename'].includes(key) ? undefined : value));

const { outputFiles: [program], metafile } = buildSync({
  absWorkingDir: root,
  entryPoints: ['src/cli/main.ts'],
  outfile: 'lib/bin/cdktf-argocd.cjs',
  bundle: true,
  platform: 'node',
  target: 'node20',
  banner: { js: '#!/usr/bin/env node' },
  define: { ASSEMBLY_JSON: JSON.stringify(assembly) },
  preserveSymlinks: true,
  metafile: true,
  write: false,
});

const packages = [...new Set(Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []))];
if (packages.some((folder) => /\/(cdktf|constructs)$/.test(folder))) throw new Error('src/cli must not load cdktf or constructs');

// The packages' licences ask that their text goes with their code.
const notices = packages.map((folder) => {
  const file = fs.readdirSync(path.join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
  return `\n/* ${path.basename(folder)}\n\n${fs.readFileSync(path.join(root, folder, file), 'utf8')}*/\n`;
});
fs.mkdirSync(path.dirname(program.path), { recursive: true });
fs.writeFileSync(program.path, program.text + notices.join(''), { mode: 0o755 });
