// Argo CD fills a row into YAML text before anything parses it, so a quote, a backslash or a colon in the row can break
// or change that YAML.
import { SET_RULES } from './rules';
import { FilledText, Piece } from '../../argocd/application-set/fill';
import { isTree, Path, Value } from '../../values/value';
import { parseYaml } from '../../yaml/values';
import { finding } from '../helpers';
import { Finding } from '../rule';

type Inserted = Extract<Piece, { kind: 'inserted' }>;

/** Text that YAML reads as itself wherever it stands. */
const HARMLESS = /^(?!(?:y|n|yes|no|on|off|null)$)[a-z][\w./-]*$/i;

/** A harmless word that stands for the piece at an index. */
const MARKER = /rowtext(\d+)x/g;

/** How many placeholders are tried one by one, to name the one at fault. */
const MAX_SUSPECTS = 5;

/** Checks one filled text, if it is YAML. */
export function checkRowText({ path, pieces }: FilledText, goTemplate: boolean): Finding[] {
  if (!isYamlField(path)) return [];
  const suspects = pieces.filter((piece): piece is Inserted => piece.kind === 'inserted' && !HARMLESS.test(piece.text));
  const damage = suspects.length ? damageBy(new Set(suspects), pieces) : undefined;
  if (!damage) return [];
  const culprit =
    suspects.slice(0, MAX_SUSPECTS).find((suspect) => damageBy(new Set([suspect]), pieces)) ?? suspects[0];
  const quoting = `${goTemplate ? '' : 'set goTemplate, '}pipe the parameter to toJson, and put no quotes around the placeholder`;
  const fix =
    path.at(-1) === 'values'
      ? `give the values as an object (valuesObject in YAML, values in props), or ${quoting}`
      : quoting;
  return [finding(SET_RULES.rowText, path, culprit.placeholder, damage, fix)];
}

function isYamlField(path: Path): boolean {
  const [field, parent, list] = [path.at(-1), path.at(-2), path.at(-3)];
  if (path.includes('valuesObject')) return false;
  return (
    (field === 'values' && parent === 'helm') ||
    (field === 'patch' && list === 'patches') ||
    (field === 'templatePatch' && path.length === 2)
  );
}

/** Compares the YAML that has the suspects' real text with the YAML that has markers for them. */
function damageBy(suspects: Set<Piece>, pieces: Piece[]): string | undefined {
  const read = (withSuspects: boolean): ReturnType<typeof parseYaml> =>
    parseYaml(
      pieces
        .map((piece, index) => {
          if (piece.kind === 'literal' || (withSuspects && piece.kind === 'inserted' && suspects.has(piece))) {
            return piece.text;
          }
          return piece.kind === 'unknown block' ? '' : `rowtext${index}x`;
        })
        .join(''),
    );
  const [meant, actual] = [read(false), read(true)];
  // Where no word can stand, the row's text is meant as YAML.
  if (meant.error) return undefined;
  if (actual.error) return "is no longer valid YAML once the row's text is filled in";
  const restore = (text: string): string =>
    text.replace(MARKER, (marker, index) => {
      const piece = pieces[Number(index)];
      return suspects.has(piece) ? (piece as Inserted).text : marker;
    });
  if (arrives(meant.documents, actual.documents, restore)) return undefined;
  return "is read as YAML after the row's text is filled in, which changes that text";
}

function arrives(meant: Value, actual: Value | undefined, restore: (text: string) => string): boolean {
  if (Array.isArray(meant)) {
    return (
      Array.isArray(actual) &&
      actual.length === meant.length &&
      meant.every((item, index) => arrives(item, actual[index], restore))
    );
  }
  if (isTree(meant)) {
    const keys = Object.keys(meant);
    return (
      isTree(actual) &&
      Object.keys(actual).length === keys.length &&
      keys.every((key) => arrives(meant[key], actual[restore(key)], restore))
    );
  }
  if (typeof meant !== 'string') return meant === actual;
  // A placeholder that stands alone may be meant to give a list, a map, a number or a boolean.
  const isCollection = Array.isArray(actual) || isTree(actual);
  return isCollection ? meant.replace(MARKER, '') === '' : String(actual) === restore(meant);
}
