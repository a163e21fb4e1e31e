// What the builds of the library and of the program share. They are plain JavaScript because an install from a git URL
// runs them.
const fs = require('node:fs');
const path = require('node:path');
const { buildSync } = require('esbuild');

const root = path.join(__dirname, '..');

/** Builds one file with esbuild, and returns the folders of the packages that went into it. */
function bundle(options, mode) {
  const shared = {
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    target: 'node20',
    preserveSymlinks: true,
    metafile: true,
    write: false,
  };
  const {
    outputFiles: [output],
    metafile,
  } = buildSync({ ...shared, ...options });
  const packages = [
    ...new Set(
      Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
    ),
  ];

  // The packages' licences ask that their text goes with their code.
  const notices = packages.map((folder) => {
    const file = fs.readdirSync(path.join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
    return `\n/* ${path.basename(folder)}\n\n${fs.readFileSync(path.join(root, folder, file), 'utf8')}*/\n`;
  });
  fs.mkdirSync(path.dirname(output.path), { recursive: true });
  fs.writeFileSync(output.path, output.text + notices.join(''), { mode });
  return packages;
}

module.exports = { bundle, root };
