import { cdk, javascript } from 'projen';
import { addLintRules } from './projenrc/lint';
import { addPackages, LIBRARY } from './projenrc/packages';
import { addScriptTasks } from './projenrc/scripts';
import { addTests } from './projenrc/tests';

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
    '@cdktf/provider-helm@12.1.2',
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
  jestOptions: { updateSnapshot: javascript.UpdateSnapshot.NEVER, junitReporting: false },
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
project.npmrc.addConfig('omit-lockfile-registry-resolved', 'true');
project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '20');
project.package.addVersion('0.1.0');
for (const unused of ['clobber', 'eject', 'test:update', 'test:watch']) project.removeTask(unused);

addLintRules(project);
addPackages(project);
addScriptTasks(project);
addTests(project);

project.synth();
