// Applies the policy of findings/secrets.ts to manifests, to rendered resources and to the messages of tools.
import { mapLeaves, textAt, treeAt } from './data';
import { isPlain } from './given-values';
import { Occurrence, TextFinder } from './text-finder';
import { sourcesOf } from '../../argocd/application';
import { secretAssignments } from '../../findings/secret-keys';
import {
  carriesCredentials,
  isPublicField,
  isSecretInDocument,
  maskCredentials,
  maskRanges,
} from '../../findings/secrets';
import { withValue } from '../../values/pointer';
import { isTree, Path, Tree, Value, valueAt } from '../../values/value';
import { parseYaml } from '../../yaml/values';

/** Stands for a value that is secret, or for the part of it that is. */
export const HIDDEN = '(hidden)';

/** The scalar at a path as the output may have it. */
export type Conceal = (leaf: Value, path: Path) => Value;

const IDENTIFYING_FIELD = /^(apiVersion|kind|metadata\.name(space)?)$/;

/**
 * A chart can put a value anywhere and in any encoding. So the resources of a sensitive application show only these
 * fields, whose form Kubernetes prescribes, and only if no value of the application is found in them.
 */
const STRUCTURAL_FIELD = new RegExp(
  `\\.(${[
    'apiVersion|apiGroups?|kind|name|namespace|type|verbs|resources|protocol|port|containerPort|targetPort',
    'image|imagePullPolicy|restartPolicy|mountPath|cpu|memory|storage|accessModes|schedule',
    'secretName|serviceName|serviceAccountName|claimName|storageClassName|ingressClassName|\\w+KeyRef\\.key',
    'app|app\\.kubernetes\\.io/[\\w-]+|helm\\.sh/chart',
  ].join('|')})$`,
);
const FREE_FORM_PART = /\.(data|binaryData|annotations|values|valuesObject)\./;

/** Go's YAML reader quotes the first seven characters of a value. */
const SHORTENED_VALUE = /(?<=`)[^`\n]{7}(?=\.\.\.`)/g;

/** As in `secretKey: password`, where it names an entry. */
const WORD_FOR_A_SECRET = /^(password|secret|token)$/;

interface Knowledge {
  readonly sensitive: boolean;
  readonly secrets: TextFinder[];
  /** The values that may reach a Secret, since no rendering shows that they do not. */
  readonly untraced: TextFinder;
  /** These are printed anyway. To hide the word "postgres" everywhere would only tell that it is the password. */
  readonly names: ReadonlySet<string>;
}

/** Hides the secrets of one object, in all that is printed about it. */
export class KnownSecrets {
  constructor(private readonly knowledge: Knowledge) {}

  /** For the object's own manifest, or that of an object which it gives. */
  public inManifest(manifest: Tree): Conceal {
    const { sensitive, secrets, untraced } = this.knowledge;
    return (leaf, path) => {
      if (isSecretInDocument(manifest, path)) return HIDDEN;
      if (isPublicField(path)) return this.inScalar(leaf, path, secrets);
      if (sensitive && !isPlain(leaf)) return HIDDEN;
      return this.inScalar(leaf, path, [...secrets, untraced]);
    };
  }

  /** For a resource that the object renders to. */
  public inResource(resource: Tree): Conceal {
    const { sensitive, secrets } = this.knowledge;
    if (/^Application(Set)?$/.test(textAt(resource, 'kind'))) return this.inManifest(resource);
    return (leaf, path) => {
      if (isSecretInDocument(resource, path)) return HIDDEN;
      const shown = this.inScalar(leaf, path, secrets);
      if (!sensitive || isPlain(leaf) || IDENTIFYING_FIELD.test(path.join('.'))) return shown;
      const field = `.${path.filter((key) => typeof key === 'string').join('.')}`;
      return shown === leaf && STRUCTURAL_FIELD.test(field) && !FREE_FORM_PART.test(field) ? leaf : HIDDEN;
    };
  }

  /** For the reason why the object is not rendered, in which a tool may quote any value. */
  public inMessage(message: string): string {
    const { secrets, untraced } = this.knowledge;
    // Up to its first colon or quote, a message is in this program's own words. A value is one of them only by chance.
    const ownWords = /^(?:before the change: )?[^:"]*/.exec(message)![0].length;
    const found = [...secrets, untraced]
      .flatMap((finder) => finder.find(message))
      .filter(({ start, end }) => end > ownWords || !/^[a-z]+$/.test(message.slice(start, end)));
    return maskCredentials(this.masked(message, found).replace(SHORTENED_VALUE, HIDDEN));
  }

  private inScalar(leaf: Value, path: Path, finders: TextFinder[]): Value {
    if (isPlain(leaf) || IDENTIFYING_FIELD.test(path.join('.'))) return leaf;
    // A Secret often holds a port beside the password.
    if (typeof leaf === 'number' && /^port$|Port$/.test(String(path.at(-1)))) return leaf;
    const text = String(leaf);
    const masked = this.masked(
      text,
      finders.flatMap((finder) => finder.find(text)),
    );
    const shown = carriesCredentials(text) ? maskCredentials(masked) : masked;
    return shown === text ? leaf : shown.trim() === HIDDEN ? HIDDEN : shown;
  }

  private masked(text: string, occurrences: Occurrence[]): string {
    const found = occurrences
      .filter(({ known }) => known.some((one) => !this.knowledge.names.has(one) && !WORD_FOR_A_SECRET.test(one)))
      .map(({ start, end }) => toWholeWords(text, start, end));
    return maskRanges(text, [...found, ...secretAssignments(text)], HIDDEN);
  }
}

/** The letters and digits next to a part of a secret are likely to be more of it. */
function toWholeWords(text: string, start: number, end: number): [start: number, end: number] {
  const isInWord = (index: number): boolean => /[a-z\d]/i.test(text[index] ?? '');
  const limit = 64;
  let [from, to] = [start, end];
  while (from > start - limit && isInWord(from - 1)) from--;
  while (to < end + limit && isInWord(to)) to++;
  return [from, to];
}

/** A copy of a resource without its secrets. */
export function concealResource(resource: Tree, secrets: KnownSecrets): Tree {
  return mapLeaves(resource, secrets.inResource(resource)) as Tree;
}

/** The manifest with Helm's inline values as a map in `values`, however they were written. */
export function withParsedValues(manifest: Tree): Tree {
  return [['spec'], ['spec', 'template', 'spec']].reduce(
    (outer, spec) =>
      sourcesOf(valueAt(outer, spec)).reduce((result, { source, path }) => {
        const { valuesObject, ...helm } = treeAt(source, 'helm');
        const parsed = parseYaml(textAt(helm, 'values'));
        const values = valuesObject ?? (parsed.error || parsed.documents.length > 1 ? undefined : parsed.documents[0]);
        return isTree(values) ? withValue(result, [...spec, ...path, 'helm'], { ...helm, values }) : result;
      }, outer),
    manifest,
  );
}
