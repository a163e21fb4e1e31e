// Builds the `cdktf-argocd` program as one file, so that it runs from a stack's folder with Node alone.
const fs = require('node:fs');
const path = require('node:path');
const { bundle, root } = require('./bundle');

// `convert` reads the library's types. Their documentation would make the program several times as large.
const { name, targets, types, dependencyClosure } = JSON.parse(fs.readFileSync(path.join(root, '.jsii'), 'utf8'));
const assembly = JSON.stringify({ name, targets, types, dependencyClosure }, (key, value) =>
  ['summary', 'remarks', 'filename', 'submodules'].includes(key) ? undefined : value,
);

bundle(
  {
    entryPoints: ['src/cli/main.ts'],
    outfile: 'lib/bin/cdktf-argocd.cjs',
    banner: { js: '#!/usr/bin/env node' },
    define: { ASSEMBLY_JSON: JSON.stringify(assembly) },
  },
  0o755,
);
