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

  // What cdktn-argocd is compiled against. cdktn needs a later constructs than the oldest that cdktf-argocd supports,
  // so scripts/package-cdktn.ts puts the two together, and npm must not hold cdktn to its range here.
  project.addDevDeps('cdktn@0.24.0', 'constructs-for-cdktn@npm:constructs@10.6.0');
  project.package.addField('overrides', { cdktn: { constructs: '$constructs' } });

  project.packageTask.reset();
  project.packageTask.description = 'Write the npm, Python and Go packages of both editions to dist/';
  project.packageTask.addSteps(buildFirst('compile'));
  project.packageTask.exec(script('package'));
  // These call jsii-pacmak directly, and so would give a Python package that drops keys.
  for (const task of ['package-all', 'package:js', 'package:python', 'package:go']) project.removeTask(task);
}
