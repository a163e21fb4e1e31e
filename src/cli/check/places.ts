// The file and the line of a finding, where that is a file on this machine which the user can edit.
import * as path from 'node:path';
import { Judgement, RenderedApplication } from './judge';
import { Path } from '../../values/value';
import { lineThroughText } from '../../yaml/values';
import { Declared, Document } from '../input/declared';
import { declaresArgoObject, isWithin } from '../input/folder';
import { InputLoader } from '../input/load';
import { Memo } from '../io/memo';
import { textAt } from '../render/data';
import { Checkout, InputPath } from '../render/files';
import { Entry } from '../render/inventory';

export interface Place {
  readonly file?: string;
  readonly line?: number;
}

/** From `file` or `file:line`. */
export function parseLocation(location: string | undefined): Place {
  const [, file, line] = /^(.*?)(?::(\d+))?$/s.exec(location ?? '')!;
  return { file: file || undefined, line: line ? Number(line) : undefined };
}

export class Places {
  private readonly applications: Map<string, RenderedApplication>;
  private readonly documents = new Memo<Declared[]>();

  constructor(applications: RenderedApplication[]) {
    this.applications = new Map(applications.map((application) => [application.entry.key, application]));
  }

  public of(entry: Entry, { path: field, source }: Pick<Judgement, 'path' | 'source'>): Place {
    if (source && this.isLocal(source.checkout, entry)) return { file: nameOfFile(source.file), line: source.line };
    if (entry.parent?.kind === 'ApplicationSet') return this.of(entry.parent, { path: inSet(field) });
    const document = entry.document ?? this.findDocument(entry);
    return document ? { file: document.file, line: lineThroughText(document.node, field) } : {};
  }

  /** The one file that has an object of this kind and name, among those that its kustomization or its parent reads. */
  private findDocument({ builtFrom, parent, kind, name }: Entry): Document | undefined {
    const inputs =
      builtFrom ??
      (parent && this.applications.get(parent.key))?.prepared.builds
        .flatMap((build) => build.inputs)
        .filter(({ checkout }) => this.isLocal(checkout, parent!));
    const found = (inputs ?? [])
      .flatMap((input) => this.documents.get([input.path], () => objectsAt(input)))
      .filter(({ manifest }) => manifest.kind === kind && textAt(manifest, 'metadata', 'name') === name);
    return new Set(found.map(({ document }) => document!.file)).size === 1 ? found[0].document : undefined;
  }

  private isLocal({ root }: Checkout, application: Entry): boolean {
    const folders = this.applications.get(application.key)?.context.repositories.local.values() ?? [];
    return [...folders].some(({ folder }) => isWithin(root, folder));
  }
}

function inSet(field: Path): Path {
  return field[1] === 'namespace' ? field : ['spec', 'template', ...field];
}

function objectsAt({ checkout, path: start }: InputPath): Declared[] {
  return checkout
    .filesAt(start)
    .filter((file) => /\.(ya?ml|json)$/i.test(file))
    .flatMap((file) => {
      const text = checkout.read(file);
      return declaresArgoObject(text) ? new InputLoader().loadFile(text, nameOfFile(file), '').objects : [];
    });
}

function nameOfFile(file: string): string {
  return isWithin(file, process.cwd()) ? path.relative(process.cwd(), file) : file;
}
