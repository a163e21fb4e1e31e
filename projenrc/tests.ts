import { cdk, TaskStep } from 'projen';
import { buildFirst } from './scripts';

const compile = buildFirst('compile');
// The common flags come last, so that a list such as --roots does not take in a file that the caller names.
const jest = (flags: string): TaskStep => ({ exec: `jest ${flags} --maxWorkers=2 --ci`, receiveArgs: true });

/** Jest's configuration, and a task for each kind of test. */
export function addTests(project: cdk.JsiiProject): void {
  Object.assign(project.jest!.config, {
    collectCoverage: false,
    testTimeout: 600_000,
    globalSetup: '<rootDir>/test/support/global-setup.ts',
    testSequencer: '<rootDir>/test/support/sequencer.js',
    modulePathIgnorePatterns: ['<rootDir>/(dist|.tools|examples)/'],
    transform: { '\\.ts$': '<rootDir>/test/support/transform.js' },
  });
  // projen's own patterns take src/constructs/application/spec.ts for a test.
  project.package.file.addOverride('jest.testMatch', ['<rootDir>/test/**/*.test.ts']);

  project.testTask.reset();
  project.testTask.description = 'Build, then run the unit and cluster tests';
  project.testTask.addSteps(compile, jest("--testPathIgnorePatterns='/test/(live|packages|corpus)/'"));
  project.addTask('test:unit', {
    description: 'Build, then run the tests that need no other program',
    steps: [compile, jest("--globalSetup='' --testPathIgnorePatterns='/test/(cluster|live|packages|corpus)/'")],
  });
  project.addTask('test:live', {
    description: 'Build, then run the tests against a real Argo CD',
    steps: [compile, jest('--roots=test/live')],
  });
  project.addTask('test:corpus', {
    description: 'Load the real-world files in ARGOCD_CORPUS_DIR',
    steps: [jest('test/corpus/')],
  });
  project.addTask('test:packages', {
    description: 'Build the packages, then install and run each outside the checkout',
    // On a new machine, the first Go build takes minutes.
    steps: [buildFirst('package'), jest('--roots=test/packages --verbose --testTimeout=1500000')],
  });
}
