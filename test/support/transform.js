// Jest's transform for TypeScript. It checks no types, and is many times as fast as ts-jest.
const { createHash } = require('node:crypto');
const { transformSync, version } = require('esbuild');

const OPTIONS = {
  loader: 'ts',
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  // As the compiler's output is.
  banner: '"use strict";',
  // Without this, a class that refers to itself gets another name.
  keepNames: true,
  sourcemap: true,
  sourcesContent: false,
};

exports.process = (source, file) => transformSync(source, { ...OPTIONS, sourcefile: file });

// Jest's own key would not change with the options.
exports.getCacheKey = (source, file) =>
  createHash('sha256')
    .update(JSON.stringify([version, OPTIONS, file, source]))
    .digest('hex');
