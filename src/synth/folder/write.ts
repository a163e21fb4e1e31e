// Brings a program's files in a folder up to date. After an error the folder is as it was. If the process is killed,
// each file is whole, old or new, no declared object has lost its file, and the next write finishes the job.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { FoundFile, foundFile, ownFiles } from './owner';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';

/** New files wait here, and copies of the old until all is done. None has an extension, so Argo CD reads none. */
const STAGING = '.cdktf-argocd-staging';

/** What keeps an owner from writing files of these names to the folder. */
export function checkFolder(outdir: string, owner: string, names: Set<string>, allowEmpty: boolean): Finding[] {
  const refuse = (problem: string, fix: string): Finding => ({
    rule: CONSTRUCT_RULES.outdir,
    path: ['outdir'],
    value: outdir,
    problem,
    fix,
  });
  let found: FoundFile[];
  try {
    found = readFolder(outdir);
  } catch (error) {
    const problem = `cannot be read as a folder (${(error as NodeJS.ErrnoException).code})`;
    return [refuse(problem, 'give a folder that you may write to, or a new one')];
  }

  const own = new Set(ownFiles(found, owner, names));
  // Another program with the same owner line cannot be told from this one, except in that it shares no file.
  if (own.size > 0 && !allowEmpty && ![...own].some(({ name }) => names.has(name))) {
    const reason = names.size ? 'none of their objects' : 'no object';
    const otherwise = names.size ? '. If another program wrote them, upgrade and synthesize that first' : '';
    const twin = names.size ? ', and give each ArgoManifests an id of its own' : '';
    return [
      refuse(
        `would lose all its manifests (${own.size}), since ${reason} is below this ArgoManifests`,
        `set allowEmpty if that is the intent; a root application that prunes then deletes them${otherwise}${twin}`,
      ),
    ];
  }

  const taken = found.filter((file) => names.has(file.name) && !own.has(file));
  const handWritten = taken
    .filter(({ text }) => text === undefined)
    .map(({ name }) =>
      refuse(
        `has a file ${name} that this library has not written`,
        'remove that file if the code is to take its place',
      ),
    );
  const ofOtherOwners = [...new Set(taken.flatMap((file) => file.owner ?? []))].map((other) => {
    const theirs = found.filter((file) => file.owner === other).map(({ name }) => name);
    const undeclared = theirs.filter((name) => !names.has(name));
    return refuse(
      `has a file ${theirs.find((name) => names.has(name))} whose owner is "${other}", and this is "${owner}"`,
      'declare the object in only one program. If that owner is this program before a rename, ' +
        `delete the files of the objects that have left it since: ${undeclared.join(', ')}`,
    );
  });
  return [...handWritten, ...ofOtherOwners];
}

/** Writes the files that differ, and then removes those of the owner that are not among them. */
export function writeFolder(outdir: string, owner: string, files: Map<string, string>): void {
  const own = ownFiles(readFolder(outdir), owner, new Set(files.keys()));
  const oldTexts = new Map(own.map(({ name, text }) => [name, text]));
  const changed = [...files.keys()].filter((name) => oldTexts.get(name) !== files.get(name));
  const removed = [...oldTexts.keys()].filter((name) => !files.has(name));
  // Two programs may write at once.
  const staging = path.join(outdir, `${STAGING}-${createHash('sha256').update(owner).digest('hex').slice(0, 8)}`);
  const steps = [...changed, ...removed].map((name, index) => ({
    name,
    file: path.join(outdir, name),
    staged: path.join(staging, `new-${index}`),
    backup: path.join(staging, `old-${index}`),
  }));

  const created = fs.mkdirSync(outdir, { recursive: true });
  // A process that was killed has left it.
  fs.rmSync(staging, { recursive: true, force: true });
  if (steps.length === 0) return;
  fs.mkdirSync(staging);
  const done: typeof steps = [];
  try {
    for (const { name, file, staged, backup } of steps) {
      if (files.has(name)) fs.writeFileSync(staged, files.get(name)!);
      if (oldTexts.has(name)) fs.copyFileSync(file, backup);
    }
    for (const step of steps) {
      if (files.has(step.name)) fs.renameSync(step.staged, step.file);
      else fs.renameSync(step.file, step.backup);
      done.push(step);
    }
  } catch (error) {
    for (const { name, file, backup } of done) {
      if (oldTexts.has(name)) fs.renameSync(backup, file);
      else fs.rmSync(file);
    }
    fs.rmSync(created ?? staging, { recursive: true });
    throw error;
  }
  fs.rmSync(staging, { recursive: true });
}

/** An editor or Git may have added a byte order mark and CRLF to a file. */
function readFolder(outdir: string): FoundFile[] {
  if (!fs.statSync(outdir, { throwIfNoEntry: false })) return [];
  const textOf = (name: string): string =>
    new TextDecoder().decode(fs.readFileSync(path.join(outdir, name))).replaceAll('\r\n', '\n');
  return fs
    .readdirSync(outdir, { withFileTypes: true })
    .filter(({ name }) => name.endsWith('.yaml'))
    .map((entry) => foundFile(entry.name, entry.isFile() ? textOf(entry.name) : ''));
}
