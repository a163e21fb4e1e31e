// Works out which values of an object are secret, from its manifest, from what it renders to, and from the objects
// above and below it.
import { PreparedApplication } from './application';
import { listAt, mapLeaves, textAt, treeAt } from './data';
import { GivenValue, secretData, valuesIn, valuesInAllFiles } from './given-values';
import { KnownSecrets } from './secrets';
import { TextFinder } from './text-finder';
import { isPublicField, Sensitivity } from '../../findings/secrets';
import { Path, Tree } from '../../values/value';

/** The fields of Argo CD's objects whose values a tool or a template is given. */
const INPUT_FIELDS = ['helm', 'kustomize', 'jsonnet', 'plugin', 'elements', 'elementsYaml', 'values', 'templatePatch'];

/** The fields of a resource that name it, or that name a Secret or one of its entries. */
const NAMING_FIELD = /^metadata\.name(space)?$|secretName$|(secret(Key)?Ref|imagePullSecrets\.\d+)\.(name|key)$/;

/** What a set or Argo CD fills in. The text around it arrives as it is. */
const PLACEHOLDER = /\{\{.*?\}\}|\$\{?ARGOCD_\w+\}?/;

/** An object, with all that rendering has shown of it. */
export interface Traceable extends Sensitivity {
  readonly key: string;
  readonly manifest: Tree;
  readonly parent?: Traceable;
  /** Left out if it has not been rendered. */
  readonly resources?: Tree[];
  /** Those in the files that Helm took its values from. */
  readonly fileValues?: GivenValue[];
}

interface Trace {
  /** Those of the object itself. */
  readonly secrets: string[];
  /** Those of the objects that it gives. */
  readonly secretsBelow: string[];
  /** Values that may reach a Secret for all that is known, since nothing that takes them was rendered. */
  readonly untraced: string[];
  /** Values that were given to a rendering, which shows whether they reach a Secret. */
  readonly traced: string[];
}

const NO_TRACE: Trace = { secrets: [], secretsBelow: [], untraced: [], traced: [] };

/** It does its work only for the objects that are asked for. Objects of one key, as in a diff, share their secrets. */
export class SecretTracer {
  private readonly versions = new Map<string, Traceable[]>();
  private readonly children = new Map<string, Set<string>>();
  private readonly traces = new Map<string, Trace>();
  private readonly finders = new Map<string, TextFinder>();
  /** The answer for the object that was asked for last. */
  private latest?: { key: string; secrets: KnownSecrets };

  constructor(objects: Traceable[]) {
    for (const object of objects) {
      const { key, parent } = object;
      this.versions.set(key, [...(this.versions.get(key) ?? []), object]);
      if (parent) this.children.set(parent.key, (this.children.get(parent.key) ?? new Set<string>()).add(key));
    }
  }

  /** What the output about one object must not show. */
  public secretsOf(key: string): KnownSecrets {
    if (this.latest?.key !== key) this.latest = { key, secrets: this.collect(key) };
    return this.latest.secrets;
  }

  private collect(key: string): KnownSecrets {
    const versions = this.versions.get(key)!;
    const { secretsBelow, untraced } = this.traceOf(key);
    const lineage = new Set(versions.flatMap(keysUpwards));
    const children = [...(this.children.get(key) ?? [])].flatMap((child) => this.versions.get(child)!);
    const names = new Set([...versions, ...children].flatMap(namesOf));
    // Terraform's word that a value is sensitive holds even for a name.
    for (const secret of versions.flatMap(({ secrets = [] }) => secrets)) names.delete(secret);
    return new KnownSecrets({
      sensitive: versions.some(({ sensitive }) => sensitive),
      secrets: [...[...lineage].map((one) => this.finderOf(one)), new TextFinder(secretsBelow)],
      untraced: new TextFinder(untraced),
      names,
    });
  }

  private finderOf(key: string): TextFinder {
    if (!this.finders.has(key)) this.finders.set(key, new TextFinder(this.traceOf(key).secrets));
    return this.finders.get(key)!;
  }

  private traceOf(key: string): Trace {
    if (!this.traces.has(key)) {
      // Two applications may each give the other, one before a change and one after it.
      this.traces.set(key, NO_TRACE);
      const below = [...(this.children.get(key) ?? [])].map((child) => this.traceOf(child));
      this.traces.set(key, trace(this.versions.get(key) ?? [], below));
    }
    return this.traces.get(key)!;
  }
}

/** Renders an application. If that fails, the error has none of the secrets that its files hold or may hold. */
export function renderSafely(application: PreparedApplication): Promise<Tree[]> {
  return application.render().catch((error: Error) => {
    const values = valuesInAllFiles(application);
    const secrets = [new TextFinder(textsOf(values, 'secret'))];
    const untraced = new TextFinder([], textsOf(values, 'other'));
    const known = new KnownSecrets({ sensitive: false, secrets, untraced, names: new Set() });
    error.message = known.inMessage(error.message);
    throw error;
  });
}

function trace(versions: Traceable[], below: Trace[]): Trace {
  const isSensitive = versions.some(({ sensitive }) => sensitive);
  const secretsBelow = below.flatMap((child) => [...child.secrets, ...child.secretsBelow]);
  const tracedBelow = new Set(below.flatMap((child) => child.traced));
  const untracedBelow = below.flatMap((child) => child.untraced).filter((text) => !tracedBelow.has(text));

  const traces = versions.map(({ manifest, resources, fileValues = [], secrets = [] }) => {
    const values = valuesIn(manifest);
    const inputs = values.filter(({ path }) => isInput(path)).flatMap(withoutPlaceholders);
    const rendered = (resources ?? []).flatMap(secretsInResource);
    const isRendered = manifest.kind === 'ApplicationSet' ? below.length > 0 : resources !== undefined;
    const open = textsOf(inputs, 'other');
    return {
      secrets: [
        ...(isSensitive ? [...secrets, ...textsOf(values.filter(isHiddenIfSensitive))] : []),
        ...textsOf([...values.flatMap(withoutPlaceholders), ...fileValues], 'secret'),
        ...rendered,
        ...foundIn([...rendered, ...secretsBelow], [...textsOf(inputs), ...textsOf(fileValues, 'other')]),
      ],
      untraced: isRendered ? foundIn(untracedBelow, open) : open,
      traced: resources ? open : [],
    };
  });
  return {
    secrets: traces.flatMap(({ secrets }) => secrets),
    secretsBelow,
    untraced: [...untracedBelow, ...traces.flatMap(({ untraced }) => untraced)],
    traced: traces.flatMap(({ traced }) => traced),
  };
}

/** The candidates that stand in any of the texts. */
function foundIn(texts: string[], candidates: string[]): string[] {
  if (texts.length === 0) return [];
  const finder = new TextFinder(candidates);
  const found = new Set([...new Set(texts)].flatMap((text) => finder.find(text).map(({ known }) => known)));
  return [...new Set([...found].flat())];
}

function secretsInResource(resource: Tree): string[] {
  const { kind } = resource;
  if (kind === 'CustomResourceDefinition') return [];
  return textsOf(valuesIn(kind === 'Secret' ? { kind, data: secretData(resource) } : resource), 'secret');
}

function textsOf(values: GivenValue[], wanted?: GivenValue['nature']): string[] {
  return values.filter(({ nature }) => !wanted || nature === wanted).map(({ text }) => text);
}

function isInput(path: Path): boolean {
  return path.some((key) => INPUT_FIELDS.includes(String(key))) && !isPublicField(path);
}

function isHiddenIfSensitive({ path }: GivenValue): boolean {
  return !isPublicField(path);
}

function withoutPlaceholders(value: GivenValue): GivenValue[] {
  const parts = value.text.split(PLACEHOLDER);
  return parts.length === 1 ? [value] : parts.filter((text) => /\w{4}/.test(text)).map((text) => ({ ...value, text }));
}

function keysUpwards({ key, parent }: Traceable): string[] {
  return [key, ...(parent ? keysUpwards(parent) : [])];
}

/** The names of an object and of its resources, and the plain words in them. */
function namesOf({ manifest, resources = [] }: Traceable): string[] {
  const names = [
    textAt(manifest, 'metadata', 'name'),
    textAt(manifest, 'spec', 'destination', 'namespace'),
    ...[treeAt(manifest, 'spec', 'source'), ...listAt(manifest, 'spec', 'sources')].map((one) => textAt(one, 'chart')),
  ];
  for (const resource of resources.filter(({ kind }) => kind !== 'CustomResourceDefinition')) {
    mapLeaves(resource, (leaf, path) => NAMING_FIELD.test(path.join('.')) && names.push(String(leaf)));
  }
  return names.flatMap((name) => [name, ...name.split(/[.-]/).filter((word) => /^[a-z]+$/.test(word))]);
}
