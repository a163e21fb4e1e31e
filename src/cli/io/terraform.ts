import { Tools } from './tools';

const MAX_OUTPUT_MB = 400;

/** Runs Terraform, and gives what it prints. */
export type RunTerraform = (args: string[], input?: string) => Promise<string>;

/** Runs `init` in a stack's folder, and gives the means to run more there. */
export async function initTerraform(folder: string, tools: Tools): Promise<RunTerraform> {
  // The variable with which cdktf chooses OpenTofu.
  const program = process.env.TERRAFORM_BINARY_NAME || 'terraform';
  const env = { GIT_ALLOW_PROTOCOL: process.env.GIT_ALLOW_PROTOCOL };
  const run: RunTerraform = (args, input) =>
    tools.run(program, args, { cwd: folder, env, input, maxOutputMb: MAX_OUTPUT_MB });
  await run(['init', '-input=false', '-no-color']);
  return run;
}
