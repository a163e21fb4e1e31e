import { cdk } from 'projen';
import { buildFirst, script } from './scripts';

export const LIBRARY = 'lib/bundle/index.cjs';
const BUNDLE = ['node scripts/bundle-library.js', 'node scripts/bundle-program.js'];

/** What the npm, Python and Go packages hold, and how they are built. */
export function addPackages(project: cdk.JsiiProject): void {
  project.package.addField('files', ['lib/**/*.d.ts', '!lib/cli/**', 'lib/bin', 'lib/bundle', '.jsii']);
  // Keeps the modules under lib/ private, and lets the examples import the package by its name.
  project.package.addField('exports', {
    '.': { types: './lib/index.d.ts', default: `./${LIBRARY}` },
    './package.json': './package.json',
  });

  for (const command of BUNDLE) project.compileTask.exec(command);
  // An install from a git URL builds the package with this script.
  project.setScript('prepare', ['jsii --silence-warnings=reserved-word', ...BUNDLE].join(' && '));

  project.packageTask.reset();
  project.packageTask.description = 'Write the npm, Python and Go packages to dist/';
  project.packageTask.addSteps(buildFirst('compile'));
  project.packageTask.exec(script('package'));
  // These call jsii-pacmak directly, and so would give a Python package that drops keys.
  for (const task of ['package-all', 'package:js', 'package:python', 'package:go']) project.removeTask(task);
}
