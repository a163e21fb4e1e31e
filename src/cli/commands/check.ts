// `cdktf-argocd check`
import { Command } from 'commander';
import { addPreviewOptions, PATH_HELP } from './options';
import { CommandResult } from './result';

export function define(command: Command): void {
  addPreviewOptions(command).argument('<PATH>', PATH_HELP);
}

export async function run(): Promise<CommandResult> {
  return { outcome: 'trouble', notes: ['check has no rules to run yet'] };
}
