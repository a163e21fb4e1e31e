// A PATH: a `cdktf.out`, a stack's folder, or YAML files.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { asAuthored, Declared, Input, isArgoObject, joinInputs } from './declared';
import { findStacks, loadStack } from './stack';
import { Loaded, loadText } from '../../argocd/documents/load';
import { Finding } from '../../findings/finding';
import { describeFinding } from '../../findings/message';
import { numberExpressions } from '../../values/unknown';
import { decode } from '../../yaml/files';
import { INCLUDE_RULES } from '../../yaml/rules';
import { Checkout, isFile, isFolder, listFiles } from '../render/files';
import { kustomizationIn } from '../render/sources/kustomize-inputs';

const SKIPPED_FOLDER = /^(\..*|node_modules|cdktf\.out)$/;

const TOOL_FILE = /^(Chart|requirements|kustomization.*|values.*)\.ya?ml$/;

/** A file without any of these has nothing for Argo CD, so it is not parsed and may be anything. */
const MENTIONS_ARGO = /argoproj\.io|\bApp(lication|licationSet|Project)\b|repoURL|sourceRepos/;

/** Reads PATHs. A YAML file that two of them have is parsed once, and an expression gets the same number in all. */
export class InputLoader {
  private readonly expressionNumbers = new Map<string, number>();
  private readonly files = new Map<string, Loaded>();

  public load(start: string): Input {
    if (!fs.existsSync(start)) throw new Error(`there is no file or folder ${JSON.stringify(start)}`);
    const stacks = findStacks(start);
    if (stacks.length === 0) return this.loadYaml(start);
    const input = joinInputs(stacks.map(loadStack));
    return { ...input, objects: JSON.parse(numberExpressions(JSON.stringify(input.objects), this.expressionNumbers)) };
  }

  private loadYaml(start: string): Input {
    if (!isFolder(start)) return this.loadFile(decode(fs.readFileSync(start)).text, start, path.basename(start));
    const folder = fs.realpathSync.native(start);
    const repository = new Checkout(repositoryOf(folder));
    // A chart's templates and a kustomization's patches are no objects. The application that names them renders them.
    const isTemplates = (inner: string): boolean =>
      /^(templates|charts)$/.test(path.basename(inner)) && isFile(path.join(inner, '../Chart.yaml'));
    const files = listFiles(folder, (inner) => !SKIPPED_FOLDER.test(path.basename(inner)) && !isTemplates(inner));
    const kustomized = new Set([...new Set(files.map((file) => path.dirname(file)))].filter(kustomizationIn));
    const inputs = files
      .filter((file) => /^[^.].*\.(ya?ml|json)$/i.test(path.basename(file)))
      .flatMap((file) => {
        const name = path.relative(folder, file);
        const text = repository.read(file);
        if (!MENTIONS_ARGO.test(text) || (TOOL_FILE.test(path.basename(file)) && !/^kind: *App/m.test(text))) return [];
        return [this.loadFile(text, path.join(start, name), name, kustomized.has(path.dirname(file)))];
      });
    const links = files
      .filter(isFolder)
      .map((link) => `${path.join(start, path.relative(folder, link))} is a link to a folder, and is not followed`);
    return joinInputs([...inputs, { objects: [], stacks: [], notes: links }]);
  }

  private loadFile(text: string, file: string, origin: string, isKustomized = false): Input {
    const isClean = ({ findings, objects }: Loaded): boolean =>
      ![...findings, ...objects.flatMap((object) => object.findings)].some(isFatal);
    const loaded = this.files.get(text) ?? loadText(text, file);
    // A finding names its file, so only a result without one can be reused for another file with the same text.
    if (isClean(loaded)) this.files.set(text, loaded);

    // A document that cannot be read stops the command, since its object would otherwise look removed.
    const fatal = loaded.findings.filter(
      (finding) => isFatal(finding) && !(isKustomized && finding.rule === INCLUDE_RULES.fragment),
    );
    if (fatal.length) throw new Error(fatal.map(describeFinding).join('\n'));
    const objects = loaded.objects.map(({ manifest, findings, locate }): Declared => {
      const reason = findings
        .filter(isFatal)
        .map((finding) => describeFinding({ location: locate(finding.path), ...finding }))
        .join('\n');
      return { manifest: asAuthored(manifest), origin, problem: reason ? { status: 'failed', reason } : undefined };
    });
    const secrets = loaded.others
      .map(({ value }) => value)
      .filter(isArgoObject)
      .map((secret) => ({ manifest: asAuthored(secret), origin }));
    const note = `${path.dirname(file)} has a kustomization, which is not applied to its objects; to apply it, pass the output of "kustomize build"`;
    return { objects: [...objects, ...secrets], stacks: [], notes: isKustomized && objects.length ? [note] : [] };
  }
}

function isFatal({ rule }: Finding): boolean {
  return Boolean(rule.fatal);
}

/** The clone that holds a folder, or else the folder itself. */
function repositoryOf(folder: string): string {
  for (let parent = folder; parent !== path.dirname(parent); parent = path.dirname(parent)) {
    if (fs.existsSync(path.join(parent, '.git'))) return parent;
  }
  return folder;
}
