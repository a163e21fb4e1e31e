// Joins the compiled library and the packages that it imports into one file, so that users install only the peers. It
// starts from jsii's output, since Python and Go need the type information that jsii adds to each class.
const { bundle, root } = require('./bundle');
const library = require('../lib');
const { peerDependencies } = require('../package.json');

const names = Object.keys(library);

const entry = [
  "const library = require('./lib');",
  "Object.defineProperty(exports, '__esModule', { value: true });",
  // An ES module can import only the names that Node finds written out.
  ...names.map((name) => `exports.${name} = library.${name};`),
];

bundle({
  stdin: { contents: entry.join('\n'), resolveDir: root },
  // As deep as the modules are, so that their paths to other files hold.
  outfile: 'lib/bundle/index.cjs',
  keepNames: true,
  external: Object.keys(peerDependencies),
});
