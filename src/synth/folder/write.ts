// Brings a folder to hold a set of files: all of them, or after a failure none.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { HEADER } from './files';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';

/** New files wait here, and old ones until all is done. They have no extension, so that Argo CD never reads one. */
const STAGING = '.cdktf-argocd-staging';
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** What keeps these files from being written to the folder. */
export function checkFolder(outdir: string, names: string[], allowEmpty: boolean): Finding[] {
  const refuse = (problem: string, fix: string): Finding => ({
    rule: CONSTRUCT_RULES.outdir,
    path: ['outdir'],
    value: outdir,
    problem,
    fix,
  });
  let found: Map<string, string | undefined>;
  try {
    found = readFolder(outdir);
  } catch (error) {
    return [
      refuse(
        `cannot be read as a folder (${(error as NodeJS.ErrnoException).code})`,
        'give a folder that you may write to, or a new one',
      ),
    ];
  }
  const ours = [...found.values()].filter((text) => text !== undefined).length;
  if (names.length === 0 && ours > 0 && !allowEmpty) {
    const problem = `would lose all its manifests (${ours}), since no object is below this ArgoManifests`;
    return [refuse(problem, 'set allowEmpty if that is the intent; a root application that prunes then deletes them')];
  }
  return names
    .filter((name) => found.has(name) && found.get(name) === undefined)
    .map((name) =>
      refuse(
        `has a file ${name} that this library has not written`,
        'remove that file if the code is to take its place',
      ),
    );
}

/** Writes the files that differ, and removes those of ours that are not among them. */
export function writeFolder(outdir: string, files: Map<string, string>): void {
  const found = readFolder(outdir);
  const changed = [...files].filter(([name, text]) => found.get(name) !== text);
  const outdated = [...found]
    .filter(([name, text]) => text !== undefined && text !== files.get(name))
    .map(([name]) => name);
  const staging = path.join(outdir, STAGING);
  const done: [from: string, to: string][] = [];
  const move = (from: string, to: string): void => {
    fs.renameSync(from, to);
    done.unshift([from, to]);
  };

  deferSignals();
  const created = fs.mkdirSync(outdir, { recursive: true });
  // A process that was killed has left it.
  fs.rmSync(staging, { recursive: true, force: true });
  if (changed.length + outdated.length === 0) return;
  fs.mkdirSync(staging);
  try {
    changed.forEach(([, text], index) => fs.writeFileSync(path.join(staging, `new-${index}`), text));
    outdated.forEach((name, index) => move(path.join(outdir, name), path.join(staging, `old-${index}`)));
    changed.forEach(([name], index) => move(path.join(staging, `new-${index}`), path.join(outdir, name)));
  } catch (error) {
    for (const [from, to] of done) fs.renameSync(to, from);
    fs.rmSync(created ?? staging, { recursive: true });
    throw error;
  }
  fs.rmSync(staging, { recursive: true });
}

/**
 * Each `.yaml` entry of the folder, with its text if it is a file of ours. An editor or Git may have added a BOM and
 * CRLF.
 */
function readFolder(outdir: string): Map<string, string | undefined> {
  if (!fs.statSync(outdir, { throwIfNoEntry: false })) return new Map();
  return new Map(
    fs
      .readdirSync(outdir, { withFileTypes: true })
      .filter(({ name }) => name.endsWith('.yaml'))
      .map((entry) => {
        const text = entry.isFile()
          ? new TextDecoder().decode(fs.readFileSync(path.join(outdir, entry.name))).replaceAll('\r\n', '\n')
          : '';
        return [entry.name, text.startsWith(HEADER) ? text : undefined];
      }),
  );
}

/**
 * Node calls a signal's listener only when the running code has finished, so Ctrl-C then cannot leave half of the files
 * written.
 */
function deferSignals(): void {
  const stopListening = (): void => SIGNALS.forEach((signal) => process.off(signal, end));
  const end = (signal: NodeJS.Signals): void => {
    stopListening();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) if (process.listenerCount(signal) === 0) process.on(signal, end);
  // Between two turns of its event loop, Node has looked for signals.
  setImmediate(() => setImmediate(stopListening));
}
