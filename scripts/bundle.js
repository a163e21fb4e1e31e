// Builds the `cdktf-argocd` program as one file, so that it runs from a stack's folder with Node alone.
// It is plain JavaScript because an install from a git URL runs it.
const fs = require('node:fs');
const path = require('node:path');
const { buildSync } = require('esbuild');

const root = path.join(__dirname, '..');
const { outputFiles: [program], metafile } = buildSync({
  absWorkingDir: root,
  entryPoints: ['src/cli/main.ts'],
  outfile: 'lib/bin/cdktf-argocd.cjs',
  bundle: true,
  platform: 'node',
  target: 'node20',
  banner: { js: '#!/usr/bin/env node' },
  preserveSymlinks: true,
  metafile: true,
  write: false,
});

const packages = [...new Set(Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []))];
if (packages.some((folder) => /\/(cdktf|constructs)$/.test(folder))) throw new Error('src/cli must not load cdktf or constructs');

// The packages' licences ask that their text goes with their code.
const notices = packages.map((folder) => {
  const file = fs.readdirSync(path.join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
  return `\n/* ${path.basename(folder)}\n\n${fs.readFileSync(path.join(root, folder, file), 'utf8')}*/\n`;
});
fs.mkdirSync(path.dirname(program.path), { recursive: true });
fs.writeFileSync(program.path, program.text + notices.join(''), { mode: 0o755 });
