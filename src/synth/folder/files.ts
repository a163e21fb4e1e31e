// From manifests to the files of a folder for Git.
import { SYNC_WAVE } from '../../argocd/application';
import { isTemplated } from '../../argocd/application-set/generators';
import { factsOf } from '../../argocd/kinds';
import { CONSTRUCT_RULES } from '../../findings/construct-rules';
import { tokensIn } from '../../findings/faults';
import { Finding } from '../../findings/finding';
import { isKnown, Manifest, Tree, Value, valueAt } from '../../values/value';
import { writeYaml } from '../../yaml/writer';

const WAVE_PATH = ['metadata', 'annotations', SYNC_WAVE];
const MAX_FILE_NAME = 255;

export interface ManifestFile {
  readonly name: string;
  readonly findings: Finding[];
  /** The YAML, without the header. It may only be called if no finding is an error. */
  text(): string;
}

/** A file for each manifest, in their order. */
export function filesFor(manifests: Manifest[]): ManifestFile[] {
  const firstUse = firstUseOfProjects(manifests);
  return manifests.map((original) => {
    const name = `${original.kind.toLowerCase()}-${original.metadata.name}.yaml`;
    const { manifest, findings } =
      original.kind === 'AppProject' ? withWave(original, firstUse) : { manifest: original, findings: [] };
    return {
      name,
      findings: [...checkWritable(manifest, name), ...findings],
      text: () => writeYaml(manifest),
    };
  });
}

function checkWritable(manifest: Manifest, fileName: string): Finding[] {
  const {
    kind,
    metadata: { name },
  } = manifest;
  const refuse = (path: string[], value: Value, problem: string, fix: string): Finding[] => [
    { rule: CONSTRUCT_RULES.unsupported, path, value, problem, fix },
  ];
  if (kind === 'Secret') {
    return refuse(['kind'], kind, 'is never written to a file for Git', 'move it out of the ArgoManifests');
  }
  const isSafe = !isKnown(name) || (/^[a-z0-9.-]+$/.test(fileName) && fileName.length <= MAX_FILE_NAME);
  const fix = 'use at most 230 lowercase letters, digits, dashes and dots';
  return [
    ...tokensIn(manifest, 'give a literal value, or move the object out of the ArgoManifests'),
    ...(isSafe ? [] : refuse(['metadata', 'name'], name, "cannot be part of a file's name", fix)),
  ];
}

/**
 * Gives the earliest wave of the objects that may use a project. One with a placeholder for its project may use any.
 */
function firstUseOfProjects(manifests: Manifest[]): (project: Value) => number {
  const waves = new Map<Value, number>();
  for (const manifest of manifests) {
    for (const project of factsOf(manifest).references?.(manifest.spec).projects ?? []) {
      const key = isTemplated(project) ? null : project;
      waves.set(key, Math.min(waves.get(key) ?? Infinity, waveOf(manifest)));
    }
  }
  return (project) => Math.min(waves.get(project) ?? Infinity, waves.get(null) ?? Infinity);
}

/**
 * An application that is applied together with its project reports that the project does not exist, until its next
 * refresh.
 */
function withWave(
  project: Manifest,
  firstUse: (project: Value) => number,
): { manifest: Manifest; findings: Finding[] } {
  const { metadata } = project;
  const [own, needed] = [valueAt(project, WAVE_PATH), firstUse(metadata.name)];
  if (own === undefined) {
    const annotations = { ...(metadata.annotations as Tree), [SYNC_WAVE]: String(Math.min(needed, 0) - 1) };
    return {
      manifest: isKnown(metadata) ? { ...project, metadata: { ...metadata, annotations } } : project,
      findings: [],
    };
  }
  const problem = `is not before the wave ${needed}, in which the folder has an application or a set that uses the project`;
  const late = {
    rule: CONSTRUCT_RULES.lateProject,
    path: WAVE_PATH,
    value: own,
    problem,
    fix: 'give an earlier wave, or leave the annotation out',
  };
  return { manifest: project, findings: waveOf(project) < needed ? [] : [late] };
}

/** Argo CD takes a wave that is no whole number as 0. */
function waveOf(manifest: Manifest): number {
  const wave = valueAt(manifest, WAVE_PATH);
  return typeof wave === 'string' && /^[-+]?\d+$/.test(wave) ? Number(wave) : 0;
}
