import { cdk } from 'projen';

const BASE = ['argocd', 'yaml', 'findings', 'values'];

/** Each folder of src/, and the folders that it may import. */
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

/** Our rules for ESLint, beside projen's. */
export function addLintRules(project: cdk.JsiiProject): void {
  project.prettier!.addIgnorePattern('*.generated.ts');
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
}
