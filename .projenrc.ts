import { cdk, javascript } from 'projen';
import { addPackageTasks } from './projenrc/packages';

const LIBRARY = 'lib/bundle/index.cjs';
const BUNDLE = ['node scripts/bundle-library.js', 'node scripts/bundle-program.js'];

const project = new cdk.JsiiProject({
  name: 'cdktf-argocd',
  description: 'Argo CD applications, projects and credentials as typed CDKTF constructs, checked at synth',
  author: 'The cdktf-argocd authors',
  authorAddress: 'https://github.com/cdktf-argocd',
  authorOrganization: true,
  repositoryUrl: 'https://github.com/cdktf-argocd/cdktf-argocd.git',
  keywords: ['argocd', 'cdktf', 'gitops', 'kubernetes', 'terraform'],
  license: 'Apache-2.0',
  defaultReleaseBranch: 'main',
  projenrcTs: true,
  packageManager: javascript.NodePackageManager.NPM,

  // The newest versions that run on Node 20.
  projenVersion: '0.104.9',
  jsiiVersion: '~6.0.25',
  typescriptVersion: '~6.0',

  // cdktn, the fork of cdktf, needs constructs 10.7, so the range must not start above that.
  peerDeps: ['cdktf@^0.21.0', 'constructs@^10.4.2', '@cdktf/provider-kubernetes@^12.1.1'],
  // What src imports beside the peers is built into the library's and the program's file, so it is no runtime
  // dependency.
  devDeps: [
    'cdktf-cli@0.21.0',
    'fast-check@^4',
    'esbuild@^0.25',
    'diff@^8',
    'semver@^7',
    '@types/semver@^7',
    'minimatch@^10',
    'yaml@^2',
    // The last versions in CommonJS, which is what jsii compiles to.
    'execa@^5',
    'p-map@^4',
    'commander@^14',
    'fastest-levenshtein@^1',
    're2js@^2',
    '@jsii/spec@1.142.0',
  ],
  entrypoint: LIBRARY,
  entrypointTypes: 'lib/index.d.ts',
  bin: { 'cdktf-argocd': 'lib/bin/cdktf-argocd.cjs' },
  publishToPypi: { distName: 'cdktf-argocd', module: 'cdktf_argocd' },
  publishToGo: { moduleName: 'github.com/cdktf-argocd/cdktf-argocd-go', packageName: 'cdktfargocd' },

  prettier: true,
  prettierOptions: { settings: { printWidth: 120, singleQuote: true } },

  github: false,
  release: false,
  depsUpgrade: false,
  sampleCode: false,
  tsconfig: { compilerOptions: { types: ['node'], inlineSourceMap: false, inlineSources: false } },
  tsconfigDev: { compilerOptions: { types: ['jest', 'node'] } },
  eslintOptions: { dirs: ['src'], devdirs: ['test', 'scripts'] },
  jestOptions: {
    updateSnapshot: javascript.UpdateSnapshot.NEVER,
    junitReporting: false,
    jestConfig: {
      collectCoverage: false,
      testTimeout: 600_000,
      globalSetup: '<rootDir>/test/support/global-setup.ts',
      modulePathIgnorePatterns: ['<rootDir>/(dist|.tools|examples)/'],
    },
  },
  gitignore: [
    '/.tools/',
    'cdktf.out/',
    '.gen/',
    '*.tfstate*',
    '__pycache__/',
    '.venv/',
    '/examples/go/go.sum',
    '/examples/gitops/apps/',
  ],
});

// projen replaces these versions when they are given in `devDeps`.
project.addDevDeps('prettier@^3', 'eslint-config-prettier@^10', 'eslint-plugin-prettier@^5');
project.addDevDeps('jsii-rosetta@6.0.17', 'jsii-pacmak@1.142.0', 'jsii-diff@1.142.0', '@types/node@^20');
project.prettier!.addIgnorePattern('*.generated.ts');
project.eslint!.addIgnorePattern('*.generated.ts');
project.npmrc.addConfig('omit-lockfile-registry-resolved', 'true');
project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '20');
project.package.addField('files', ['lib/**/*.d.ts', '!lib/cli/**', 'lib/bin', 'lib/bundle', '.jsii']);
// Keeps the modules under lib/ private, and lets the examples import the package by its name.
project.package.addField('exports', {
  '.': { types: './lib/index.d.ts', default: `./${LIBRARY}` },
  './package.json': './package.json',
});
project.package.addVersion('0.1.0');
// projen's own patterns take src/constructs/application/spec.ts for a test.
project.package.file.addOverride('jest.testMatch', ['<rootDir>/test/**/*.test.ts']);
project.jest!.config.transform = { '\\.ts$': '<rootDir>/test/support/transform.js' };
// An install from a git URL builds the package with this script.
project.setScript('prepare', ['jsii --silence-warnings=reserved-word', ...BUNDLE].join(' && '));
for (const command of BUNDLE) project.compileTask.exec(command);
for (const unused of ['clobber', 'eject', 'test:update', 'test:watch']) project.removeTask(unused);

/** Each folder of src/, and the folders that it may import. */
const BASE = ['argocd', 'yaml', 'findings', 'values'];
const IMPORTS: Record<string, string[]> = {
  constructs: ['synth', 'terraform', 'checks', ...BASE],
  synth: ['terraform', 'checks', ...BASE],
  terraform: BASE,
  cli: ['checks', 'terraform/workarounds', ...BASE],
  checks: BASE,
  argocd: ['yaml', 'findings', 'values'],
  yaml: ['findings', 'values'],
  findings: ['values'],
  values: [],
};
project.eslint!.addRules({
  'import/no-restricted-paths': [
    'error',
    {
      zones: Object.entries(IMPORTS).map(([folder, allowed]) => ({
        target: `./src/${folder}`,
        from: './src',
        except: [folder, ...allowed].map((name) => `./${name}`),
      })),
    },
  ],
  'no-restricted-imports': [
    'error',
    {
      name: '@cdktf/provider-kubernetes',
      message: 'Import from its lib/<resource>: the package root takes seconds to load.',
    },
  ],
  // Prettier wraps code, but neither comments nor text.
  'max-len': [
    'error',
    { code: 120, ignoreStrings: true, ignoreTemplateLiterals: true, ignoreRegExpLiterals: true, ignoreUrls: true },
  ],
  '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', varsIgnorePattern: '^_' }],
});
project.eslint!.addOverride({
  files: ['src/**/*.ts'],
  rules: {
    'import/no-extraneous-dependencies': ['error', { devDependencies: true }],
    'import/no-cycle': ['error', { ignoreExternal: true }],
    '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
  },
});

const script = (name: string): string => `ts-node --project scripts/tsconfig.json scripts/${name}.ts`;
const jest = 'jest --ci --maxWorkers=2';

project.testTask.reset();
project.testTask.description = 'Build, then run the unit and cluster tests';
project.testTask.spawn(project.compileTask);
project.testTask.exec(`${jest} --testPathIgnorePatterns='/test/(live|packages|corpus)/'`, { receiveArgs: true });
project.addTask('test:unit', {
  description: 'Build, then run the tests that need no other program',
  steps: [
    { spawn: 'compile' },
    {
      exec: `${jest} --globalSetup='' --testPathIgnorePatterns='/test/(cluster|live|packages|corpus)/'`,
      receiveArgs: true,
    },
  ],
});
project.addTask('test:live', {
  description: 'Build, then run the tests against a real Argo CD',
  steps: [{ spawn: 'compile' }, { exec: `${jest} --roots=test/live`, receiveArgs: true }],
});
project.addTask('test:corpus', {
  description: 'Load the real-world files in ARGOCD_CORPUS_DIR',
  exec: `${jest} test/corpus/`,
  receiveArgs: true,
});
addPackageTasks(project, { package: script('package'), jest });
project.addTask('demo', {
  description: 'Deploy an example to a throwaway control plane',
  steps: [{ spawn: 'compile' }, { exec: script('demo') }],
});
project.addTask('bench', {
  description: 'Measure speed and memory against their bounds',
  steps: [{ spawn: 'compile' }, { exec: script('bench'), receiveArgs: true }],
});
project.addTask('checks-doc', {
  description: 'Write the tables of rules in docs/checks.md',
  exec: script('checks-doc'),
});
project.tasks.tryFind('compat')!.reset(script('compat'));
project.tasks.tryFind('compat')!.description =
  'Fail if the compiled API breaks the committed record, else bring the record up to date';
project.addTask('field-table', {
  description: 'Take in the CRDs of an Argo CD version',
  exec: script('field-table'),
  receiveArgs: true,
});

project.synth();
