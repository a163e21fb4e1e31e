// Joins the compiled library into the one file that users load. Node takes 40 ms longer to load it as 230 modules.
// It starts from jsii's output, since Python and Go need the type information that jsii adds to each class.
const path = require('node:path');
const { buildSync } = require('esbuild');
const library = require('../lib');

const root = path.join(__dirname, '..');
const names = Object.keys(library);
const classes = names.filter((name) => typeof library[name] === 'function');

const entry = [
  "const library = require('./lib');",
  "Object.defineProperty(exports, '__esModule', { value: true });",
  // An ES module can import only the names that Node finds written out.
  ...names.map((name) => `exports.${name} = library.${name};`),
  // esbuild renames a class that refers to itself.
  ...classes.map((name) => `Object.defineProperty(library.${name}, 'name', { value: '${name}' });`),
];

buildSync({
  absWorkingDir: root,
  stdin: { contents: entry.join('\n'), resolveDir: root },
  // As deep as the modules are, so that their paths to other files hold.
  outfile: 'lib/bundle/index.cjs',
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20',
});
