// Jest's transform for TypeScript. It checks no types, and is many times as fast as ts-jest.
const { transformSync } = require('esbuild');

exports.process = (source, file) =>
  transformSync(source, {
    loader: 'ts',
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    // Without this, a class that refers to itself gets another name.
    keepNames: true,
    sourcefile: file,
    sourcemap: true,
    sourcesContent: false,
  });
