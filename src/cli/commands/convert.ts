// `cdktf-argocd convert`
import { Command, Option } from 'commander';
import { CommandResult } from './result';
import { loadBytes, loadPath } from '../../argocd/documents/load';
import { MAX_BYTES } from '../../yaml/files';
import { convert, isError, Language, PRINTERS } from '../convert/convert';

const DESCRIPTION = `Prints one source file with a construct, Imported, that declares each Application, AppProject \
and ApplicationSet in PATH. Mistakes in the YAML, and documents that are left out, are named on standard error.

The exit code is 0 for no errors, 1 if the code was printed but the input has errors, and 2 if nothing was printed.`;

/** The library's jsii assembly, which scripts/bundle-program.js puts in. */
declare const ASSEMBLY_JSON: string;

export function define(command: Command): void {
  command
    .description(DESCRIPTION)
    .argument('<PATH>', 'a YAML or JSON file, a folder with such files, or - for standard input')
    .addOption(new Option('--language <LANGUAGE>').choices(Object.keys(PRINTERS)).default('typescript'));
}

export async function run(input: string, { language }: { language: Language }): Promise<CommandResult> {
  if (!input) throw new Error('PATH is empty; give a file, a folder, or - for standard input');
  const loaded = input === '-' ? loadBytes(await readStandardInput()) : loadPath(input);
  const { code, findings } = convert(loaded, language, JSON.parse(ASSEMBLY_JSON));
  if (code === undefined) {
    const notes = ['there is no Application, AppProject or ApplicationSet to convert'];
    return { outcome: 'trouble', findings, notes };
  }
  return { outcome: findings.some(isError) ? 'rejected' : 'passed', output: code, findings };
}

/** Stops once the input is past the reader's limit, which then refuses it. */
async function readStandardInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BYTES) break;
  }
  return Buffer.concat(chunks);
}
