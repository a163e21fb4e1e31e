// Joins the compiled library and `yaml` into the one file that users load. Node takes about 60 ms longer to load them
// as 300 modules. It starts from jsii's output, since Python and Go need the type information that jsii adds to each
// class.
const { bundle, root } = require('./bundle');
const library = require('../lib');
const { peerDependencies } = require('../package.json');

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

bundle({
  stdin: { contents: entry.join('\n'), resolveDir: root },
  // As deep as the modules are, so that their paths to other files hold.
  outfile: 'lib/bundle/index.cjs',
  external: Object.keys(peerDependencies),
});
