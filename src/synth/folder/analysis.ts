// The pass over an `ArgoManifests`: it builds every object, checks each against the others, and hands them to the
// folder's writer.
import { IConstruct } from 'constructs';
import { AppIndex } from '../app-index';
import { build } from '../build';
import { checkObject, forUser } from '../check';
import { Analysis } from '../findings';
import { groupByInstallation } from '../installations';
import { FILE_OBJECT } from '../managed-object';
import { OutputFolder } from '../scope';
import { filesFor } from './files';
import { headerFor, ownerOf } from './owner';
import { checkFolder, writeFolder } from './write';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { Finding } from '../../findings/finding';

/** The result for the `ArgoManifests` itself, which writes the folder, and one for each object below it. */
export function analyseFolder(folder: OutputFolder): Analysis[] {
  const { construct, outdir, allowEmpty } = folder;
  const app = AppIndex.of(construct);
  const objects = construct.node
    .findAll()
    .flatMap((child) => FILE_OBJECT.get(child) ?? [])
    .filter(({ scope }) => scope.folder === folder);
  const builds = objects.map(build);
  const installations = groupByInstallation(builds, app);
  const files = filesFor(builds.map(({ manifest }) => manifest));
  const declaredBy = new Map<string, IConstruct>();

  const results = builds.map((built, index) => {
    const { name, findings } = files[index];
    const rival = declaredBy.get(name);
    declaredBy.set(name, built.object.construct);
    const clash: Finding[] = !rival
      ? []
      : [
          {
            rule: CONSTRUCT_RULES.duplicateAddress,
            path: ['name'],
            value: built.manifest.metadata.name,
            problem: `gives the same file as that of ${rival.node.path}`,
            fix: 'give one of them another name, or put it below another ArgoManifests',
          },
        ];
    const all = [...built.findings, ...findings, ...clash, ...checkObject(built, installations.get(built)!)];
    return { construct: built.object.construct, findings: forUser(built, all, built.object.kind === 'Secret') };
  });

  if (outdir === undefined) return results;
  const owner = ownerOf(construct);
  const findings = [...checkShared(folder, app), ...checkFolder(outdir, owner, new Set(declaredBy.keys()), allowEmpty)];
  const writeFiles = (): void => {
    try {
      writeFolder(outdir, owner, new Map(files.map(({ name, text }) => [name, headerFor(owner) + text()])));
    } catch (error) {
      throw new Error(
        `[${construct.node.path}] cannot write to ${outdir}, which stays as it was: ${(error as Error).message}`,
      );
    }
  };
  return [{ construct, findings, writeFiles }, ...results];
}

function checkShared(folder: OutputFolder, app: AppIndex): Finding[] {
  const rival = app.folders.find((other) => other !== folder && other.outdir === folder.outdir);
  if (!rival) return [];
  const problem = `is also that of ${rival.construct.node.path}, and neither would see the other's projects and files`;
  return [
    {
      rule: CONSTRUCT_RULES.outdir,
      path: ['outdir'],
      value: folder.outdir,
      problem,
      fix: 'give each a folder of its own',
    },
  ];
}
