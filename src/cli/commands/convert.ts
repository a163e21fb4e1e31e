import { parseArgs } from 'node:util';
import { loadBytes, loadPath } from '../../argocd/documents/load';
import { describeFinding } from '../../findings/message';
import { MAX_BYTES } from '../../yaml/files';
import { convert, isError, Language, PRINTERS } from '../convert/convert';
import { escapeInvisible } from '../convert/layout';

export const HELP = `Usage: cdktf-argocd convert PATH [--language typescript|python|go]

Prints one source file with a construct, Imported, that declares each Application, AppProject and ApplicationSet in PATH.
PATH is a YAML or JSON file, a folder with such files, or - for standard input.

  --language LANGUAGE   typescript (the default), python or go

Mistakes in the YAML, and documents that are left out, are named on standard error.
The exit code is 0 for no errors, 1 if the code was printed but the input has errors, and 2 if nothing was printed.`;

/** The library's jsii assembly, which scripts/bundle-program.js puts in. */
declare const ASSEMBLY_JSON: string;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { language: { type: 'string', default: 'typescript' } },
  });
  const { language } = values;
  const [input] = positionals;
  if (positionals.length !== 1 || !input) {
    throw new Error('convert takes one PATH: a file, a folder, or - for standard input');
  }
  if (!Object.hasOwn(PRINTERS, language)) {
    throw new Error(`--language must be typescript, python or go, got ${JSON.stringify(language)}`);
  }

  const loaded = input === '-' ? loadBytes(await readStandardInput()) : loadPath(input);
  const { code, findings } = convert(loaded, language as Language, JSON.parse(ASSEMBLY_JSON));
  for (const finding of findings) console.error(`${finding.rule.level}: ${escapeInvisible(describeFinding(finding))}`);
  if (code === undefined) throw new Error('there is no Application, AppProject or ApplicationSet to convert');
  process.stdout.write(code);
  return findings.some(isError) ? 1 : 0;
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
