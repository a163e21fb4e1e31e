import { cdk } from 'projen';

/** The command that runs a file of scripts/. */
export const script = (name: string): string => `ts-node --project scripts/tsconfig.json scripts/${name}.ts`;

/** The tasks that run one script each. */
export function addScriptTasks(project: cdk.JsiiProject): void {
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
  project.addTask('field-table', {
    description: 'Take in the CRDs of an Argo CD version',
    exec: script('field-table'),
    receiveArgs: true,
  });

  const compat = project.tasks.tryFind('compat')!;
  compat.reset(script('compat'));
  compat.description = 'Fail if the compiled API breaks the committed record, else bring the record up to date';
}
