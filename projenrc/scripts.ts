import { cdk, TaskStep } from 'projen';

/** The command that runs a file of scripts/. */
export const script = (name: string): string => `ts-node --project scripts/tsconfig.json scripts/${name}.ts`;

/** A step that runs the task whose output the next steps need, unless SKIP_BUILD says that it is current. */
export const buildFirst = (task: 'compile' | 'package'): TaskStep => ({
  spawn: task,
  condition: 'node -e "process.exit(process.env.SKIP_BUILD ? 1 : 0)"',
});

/** The tasks that run one script each. */
export function addScriptTasks(project: cdk.JsiiProject): void {
  project.addTask('demo', {
    description: 'Deploy an example to a throwaway control plane',
    steps: [buildFirst('compile'), { exec: script('demo') }],
  });
  project.addTask('bench', {
    description: 'Measure speed and memory against their bounds',
    steps: [buildFirst('compile'), { exec: script('bench'), receiveArgs: true }],
  });
  project.addTask('install-programs', {
    description: 'Install into .tools/ the programs that the tests need and PATH lacks',
    exec: script('install-programs'),
  });
  project.addTask('checks-doc', {
    description: 'Write the tables of rules in docs/checks.md',
    exec: script('checks-doc'),
  });
  project.addTask('field-table', {
    description: 'Take in the CRDs of an Argo CD version',
    exec: script('field-table'),
    receiveArgs: true,
  });

  project.tasks.tryFind('docgen')!.reset(script('api-doc'));

  const compat = project.tasks.tryFind('compat')!;
  compat.reset(script('compat'));
  compat.description = 'Fail if the compiled API breaks the committed record, else bring the record up to date';
}
