// From files, bytes or text to Argo CD's objects, the other documents, and what is wrong with them.
import * as path from 'node:path';
import { Classified, classify, KUSTOMIZATION } from './classify';
import { LoadedObject, toObject } from './document';
import { Finding } from '../../findings/finding';
import { Value } from '../../values/value';
import { decode, findFiles, fromText, Input, readFile } from '../../yaml/files';
import { Node, plainValue } from '../../yaml/node';
import { Parser } from '../../yaml/parse';
import { attempt, ReadError } from '../../yaml/read-error';
import { INCLUDE_RULES } from '../../yaml/rules';
import { split } from '../../yaml/split';

const KUSTOMIZATION_FILE = /^(?:kustomization\.ya?ml|Kustomization)$/;
const MAX_NAMED = 50;

/** It has no location, because the text may hold secrets. */
const TEXT_AS_PATH: Finding = {
  rule: INCLUDE_RULES.unreadable,
  path: [],
  problem: 'the path is YAML or JSON text, and not the name of a file or folder',
  fix: 'pass text as yaml, and not as path',
};

/** A document that is no Application, AppProject or ApplicationSet. */
export interface OtherDocument {
  /** Its kind and name, for messages. */
  readonly label: string;
  /** As `file:line`. */
  readonly location: string;
  readonly value: Value;
  readonly node: Node;
}

export interface Loaded {
  /** In the order of the files and of their documents. */
  readonly objects: LoadedObject[];
  readonly others: OtherDocument[];
  /** What is wrong with the files, and with documents that gave no object. Each object has its own findings. */
  readonly findings: Finding[];
}

/** Loads a file, or the YAML and JSON files of a folder. */
export function loadPath(root: string, { recurse = true } = {}): Loaded {
  if (/\n|^\s*\{.*:/.test(root)) return { objects: [], others: [], findings: [TEXT_AS_PATH] };
  const loader = new Loader();
  const { files, findings } = findFiles(root, recurse);
  loader.findings.push(...findings);
  for (const file of files) {
    if (KUSTOMIZATION_FILE.test(path.basename(file))) loader.findings.push({ ...KUSTOMIZATION, location: file });
    else loader.read(file, () => readFile(file));
  }
  return loader.finish(
    root,
    "name a file with Argo CD's objects, or a folder with such files that end in .yaml, .yml or .json",
  );
}

/**
 * Loads text. `name` stands for it in locations. With `byNamespace`, objects of one kind and name may stand in several
 * namespaces, which constructs cannot.
 */
export function loadText(text: string, name = 'yaml', { byNamespace = false } = {}): Loaded {
  const loader = new Loader(byNamespace);
  loader.read(name, () => fromText(text));
  return loader.finish(name, "pass the text of Argo CD's objects, or a file's name as path");
}

/** Loads the bytes of standard input as those of a file. `name` stands for them in locations. */
export function loadBytes(bytes: Buffer, name = 'stdin'): Loaded {
  const loader = new Loader();
  loader.read(name, () => decode(bytes));
  return loader.finish(name, 'check the command that writes it');
}

class Loader {
  public readonly findings: Finding[] = [];
  private readonly objects = new Map<string, LoadedObject>();
  private readonly others: OtherDocument[] = [];
  private readonly parser = new Parser({ strict: true });
  private hasOtherKinds = false;
  private readonly emptyFiles: string[] = [];

  constructor(private readonly byNamespace = false) {}

  public read(file: string, open: () => Input): void {
    const error = attempt(() => this.readDocuments(file, open()));
    if (error instanceof ReadError) this.findings.push(error.toFinding(file));
  }

  /** Input with no object at all is an error, because a wrong path would otherwise destroy everything. */
  public finish(location: string, fix: string): Loaded {
    const { findings, others } = this;
    if (this.objects.size === 0 && !this.hasOtherKinds && !findings.some(({ rule }) => rule.level === 'error')) {
      findings.push({
        rule: INCLUDE_RULES.empty,
        path: [],
        problem: 'there is no Kubernetes object in it',
        fix,
        location,
      });
    } else {
      findings.push(...this.emptyFiles.map(emptyFile));
    }
    return { objects: [...this.objects.values()], others, findings };
  }

  private readDocuments(file: string, { text, hasInvalidUtf8 }: Input): void {
    let empty = true;
    const skipped: string[] = [];
    // All are parsed first, so that a file that turns out to be a template gives no object.
    for (const root of split(text).map((chunk) => this.parser.parse(chunk, hasInvalidUtf8))) {
      if (root instanceof ReadError) {
        this.findings.push(root.toFinding(file));
        empty = false;
        continue;
      }
      for (const item of classify(root)) {
        empty = false;
        const location = `${file}:${item.line}`;
        if (item.type === 'object') {
          this.addObject(file, item);
        } else if (item.type === 'refused') {
          this.findings.push({ ...item.finding, location });
        } else {
          this.hasOtherKinds ||= item.kubernetes;
          this.others.push({ label: item.label, location, value: plainValue(item.node), node: item.node });
          skipped.push(`${item.label} (line ${item.line})`);
        }
      }
    }
    // A file that is entirely commented out was emptied on purpose.
    if (empty && !/^\s*#/m.test(text)) this.emptyFiles.push(file);
    if (skipped.length) this.findings.push(skippedDocuments(file, skipped));
  }

  private addObject(file: string, { kind, name, node }: Extract<Classified, { type: 'object' }>): void {
    const object = toObject(file, kind, name, node);
    const namespace = this.byNamespace ? object.manifest.metadata.namespace : '';
    // A construct's id has "--" for a "/".
    const key = `${kind} ${namespace} ${name.replaceAll('/', '--')}`;
    const first = this.objects.get(key);
    if (first) this.findings.push(duplicate(first, object));
    else this.objects.set(key, object);
  }
}

function emptyFile(file: string): Finding {
  return {
    rule: INCLUDE_RULES.emptyFile,
    path: [],
    problem:
      'the file is empty, as after a command that failed to write it, and a deploy deletes any object that it held before',
    fix: 'restore its content, or delete the file',
    location: file,
  };
}

function skippedDocuments(file: string, labels: string[]): Finding {
  const rest = labels.length > MAX_NAMED ? ` and ${labels.length - MAX_NAMED} more` : '';
  return {
    rule: INCLUDE_RULES.skipped,
    path: [],
    problem: `only Applications, AppProjects and ApplicationSets are deployed, and not ${labels.slice(0, MAX_NAMED).join(', ')}${rest}`,
    fix: "deploy the rest in another way; for Argo CD's own Secrets there are ArgoRepository, ArgoRepositoryCredentials and ArgoCluster",
    location: file,
  };
}

function duplicate(first: LoadedObject, second: LoadedObject): Finding {
  const field = ['metadata', 'name'];
  const [one, other] = [first, second].map(({ manifest }) => manifest.metadata.namespace);
  const fix =
    one && other && one !== other
      ? 'since the Terraform address has no namespace in it, include each namespace under an ArgoCd with a logicalIdPrefix of its own'
      : 'remove or rename one of them';
  const problem = `is also that of the ${first.kind} at ${first.locate(field)}`;
  return {
    rule: INCLUDE_RULES.duplicate,
    path: field,
    value: second.name,
    problem,
    fix,
    location: second.locate(field),
  };
}
