// What the builds of the library and of the program share. They are plain JavaScript because an install from a git URL
// runs them.
const fs = require('node:fs');
const path = require('node:path');
const { buildSync } = require('esbuild');

const root = path.join(__dirname, '..');

/** Builds one file with esbuild. */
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
  // The library must use the app's own copy of these, and the program must run without them.
  const framework = packages.find((folder) => /node_modules\/(cdkt[fn]|constructs|@cdkt[fn]\/.*)$/.test(folder));
  if (framework) throw new Error(`${options.outfile} must not hold ${framework}`);

  // The packages' licences ask that their text and notices go with their code.
  const notices = packages.map((folder) => {
    const texts = fs
      .readdirSync(path.join(root, folder))
      .filter((entry) => /^(licen[cs]e|notice)/i.test(entry))
      .map((entry) => fs.readFileSync(path.join(root, folder, entry), 'utf8'));
    if (texts.length === 0) throw new Error(`${folder} has no licence file`);
    return `\n/* ${folder.replace(/^.*node_modules\//, '')}\n\n${texts.join('\n')}*/\n`;
  });
  fs.mkdirSync(path.dirname(output.path), { recursive: true });
  fs.writeFileSync(output.path, output.text + notices.join(''), { mode });
}

module.exports = { bundle, root };
