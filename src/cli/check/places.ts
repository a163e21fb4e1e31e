// The file and the line of a finding, where that is a file on this machine which the user can edit.
import * as path from 'node:path';
import { Judgement, RenderedApplication } from './judge';
import { Path } from '../../values/value';
import { lineThroughText } from '../../yaml/values';
import { Declared, Document } from '../input/declared';
import { declaresArgoObject, isWithin } from '../input/folder';
import { InputLoader } from '../input/load';
import { Memo } from '../io/memo';
import { PreparedApplication } from '../render/application';
import { textAt } from '../render/data';
import { Checkout, InputPath } from '../render/files';
import { Entry } from '../render/inventory';

export interface Place {
  readonly file?: string;
  readonly line?: number;
}

/** A file that declares objects of Argo CD. A template gives none. */
interface InputFile {
  readonly file: string;
  readonly text: string;
  readonly objects: Declared[];
}

/** The files and folders that an application's sources read. */
export function inputsOf({ builds }: PreparedApplication): InputPath[] {
  return builds.flatMap(({ inputs }) => inputs);
}

/** From `file` or `file:line`. */
export function parseLocation(location: string | undefined): Place {
  const [, file, line] = /^(.*?)(?::(\d+))?$/s.exec(location ?? '')!;
  return { file: file || undefined, line: line ? Number(line) : undefined };
}

export class Places {
  private readonly applications: Map<string, RenderedApplication>;
  private readonly files = new Memo<InputFile[]>();

  constructor(applications: RenderedApplication[]) {
    this.applications = new Map(applications.map((application) => [application.entry.key, application]));
  }

  public of(entry: Entry, { path: field, source }: Pick<Judgement, 'path' | 'source'>): Place {
    if (source && this.isLocal(source.checkout, entry)) return { file: nameOfFile(source.file), line: source.line };
    if (entry.parent?.kind === 'ApplicationSet') return this.of(entry.parent, { path: inSet(field) });
    if (entry.document) return placeIn(entry.document, field);
    const { parent } = entry;
    return this.inInputs(entry, field) ?? (parent ? this.of(parent, { path: ['metadata', 'name'] }) : {});
  }

  /** The one file that has an object of this kind and name, among those that its kustomization or its parent reads. */
  private inInputs({ builtFrom, parent, kind, name }: Entry, field: Path): Place | undefined {
    const prepared = parent && this.applications.get(parent.key)?.prepared;
    const inputs =
      builtFrom ?? (prepared ? inputsOf(prepared).filter(({ checkout }) => this.isLocal(checkout, parent)) : []);
    const files = inputs.flatMap((input) => this.files.get([input.path], () => filesAt(input)));
    const inDocuments = files
      .flatMap(({ objects }) => objects)
      .filter(({ manifest }) => manifest.kind === kind && textAt(manifest, 'metadata', 'name') === name)
      .map(({ document }) => placeIn(document!, field));
    const places: Place[] = inDocuments.length
      ? inDocuments
      : files.flatMap(({ file, text }) => linesInTemplate(text, kind, name).map((line) => ({ file, line })));
    return new Set(places.map(({ file }) => file)).size === 1 ? places[0] : undefined;
  }

  private isLocal({ root }: Checkout, application: Entry): boolean {
    const folders = this.applications.get(application.key)?.context.repositories.local.values() ?? [];
    return [...folders].some(({ folder }) => isWithin(root, folder));
  }
}

function inSet(field: Path): Path {
  return field[1] === 'namespace' ? field : ['spec', 'template', ...field];
}

function placeIn({ file, node }: Document, field: Path): Place {
  return { file, line: lineThroughText(node, field) };
}

function filesAt({ checkout, path: start }: InputPath): InputFile[] {
  return checkout
    .filesAt(start)
    .filter((file) => /\.(ya?ml|json)$/i.test(file))
    .map((file) => ({ file: nameOfFile(file), text: checkout.read(file) }))
    .filter(({ text }) => declaresArgoObject(text))
    .map(({ file, text }) => ({ file, text, objects: new InputLoader().loadFile(text, file, '').objects }));
}

/** A template is not YAML, so all that can be found in it is a name that is written out, after its kind. */
function linesInTemplate(text: string, kind: string, name: string): number[] {
  let lastKind: string | undefined;
  return text.split('\n').flatMap((line, index) => {
    const [, key, value] = /^(kind| {1,4}name): *["']?([\w.-]+)["']?\s*$/.exec(line) ?? [];
    const isMatch = lastKind === kind && key !== 'kind' && value === name;
    if (key) lastKind = key === 'kind' ? value : undefined;
    return isMatch ? [index + 1] : [];
  });
}

function nameOfFile(file: string): string {
  return isWithin(file, process.cwd()) ? path.relative(process.cwd(), file) : file;
}
