// Finds known texts in other text, also where a chart or a tool has trimmed, quoted, encoded or shortened them.
import { createHash } from 'node:crypto';
import { append } from '../../values/lists';

/** A shorter text is found only where it is the whole of a value. */
const MIN_LENGTH = 4;
/** A shorter text is found only as a word of its own, so that "test" is not found in "latest". */
const MIN_LENGTH_IN_WORD = 6;
/** This many letters and digits in a row, with both among them, are no coincidence. */
const PART_LENGTH = 8;
/** A longer text is found only as it is. */
const MAX_ENCODED_LENGTH = 10_000;

const BASE64 = /[\w+/-]{6,}={0,2}/g;
const LETTER_OR_DIGIT = /[a-z\d]/;

export interface Occurrence {
  readonly start: number;
  readonly end: number;
  /** The known texts that may be spelled so. */
  readonly known: string[];
}

export class TextFinder {
  /** The known texts by each of their spellings, in lower case. */
  private readonly spellings = new Map<string, string[]>();
  /** The lengths of the spellings, by their first characters. */
  private readonly lengths = new Map<string, Set<number>>();

  /** Of `common`, which may be ordinary words, only the parts that look random are looked for. */
  constructor(texts: Iterable<string>, common: Iterable<string> = []) {
    for (const known of new Set(texts)) this.add(known, spellingsOf(known));
    for (const known of new Set(common)) this.add(known, randomPartsOf(known));
  }

  /** Every occurrence. One in base64, or in base64 twice over, is all of the encoded text. */
  public find(text: string, decodings = 2): Occurrence[] {
    if (this.spellings.size === 0) return [];
    const encoded = decodings > 0 ? [...text.matchAll(BASE64)].filter(([word]) => /[A-Z]/.test(word)) : [];
    return [
      ...this.findPlain(text),
      ...encoded.flatMap(({ 0: word, index: start }) => {
        // The encoded text may follow other characters, as in a URL's path.
        const decoded = [0, 1, 2, 3].map((skipped) => Buffer.from(word.slice(skipped), 'base64').toString());
        const found = decoded.flatMap((one) => this.find(one, decodings - 1).map(({ known }) => known));
        return [...new Set(found)]
          .filter((known) => known.some(({ length }) => length >= MIN_LENGTH))
          .map((known) => ({ start, end: start + word.length, known }));
      }),
    ];
  }

  private add(known: string, spellings: string[]): void {
    for (const spelling of new Set(spellings.map(lowerCase))) {
      const start = spelling.slice(0, MIN_LENGTH);
      this.lengths.set(start, (this.lengths.get(start) ?? new Set<number>()).add(spelling.length));
      append(this.spellings, spelling, known);
    }
  }

  private findPlain(written: string): Occurrence[] {
    const text = lowerCase(written);
    const isInWord = (index: number): boolean => LETTER_OR_DIGIT.test(text[index] ?? '');
    const found: Occurrence[] = [];
    for (let start = 0; start === 0 || start + MIN_LENGTH <= text.length; start++) {
      for (const length of this.lengths.get(text.slice(start, start + MIN_LENGTH)) ?? []) {
        const end = start + length;
        const known = end <= text.length && this.spellings.get(text.slice(start, end));
        const isPartOfWord = length < MIN_LENGTH_IN_WORD && (isInWord(start - 1) || isInWord(end));
        if (known && !isPartOfWord) found.push({ start, end, known });
      }
    }
    return found;
  }
}

/** Other letters than these may change their length. */
function lowerCase(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

function spellingsOf(known: string): string[] {
  const text = known.trim();
  if (text.length < MIN_LENGTH || text.length > MAX_ENCODED_LENGTH) return text ? [text] : [];
  const lines = text.split('\n').map((line) => line.trim());
  const decoded = /^[\w+/]+=*$/.test(text) ? Buffer.from(text, 'base64').toString('latin1').trim() : '';
  const plain = [
    text,
    // Lines that are too long, or too unlike a setting, to stand elsewhere by chance.
    ...lines.filter((line) => line.length >= 2 * PART_LENGTH || /^[^\s[\]{}<>]{5,}[^\s:]$/.test(line)),
    // Helm prints a large number with an exponent.
    /^\d{7,15}$/.test(text)
      ? Number(text)
          .toExponential()
          .replace(/\+(?=\d$)/, '+0')
      : '',
    // What is left of a parameter once Argo CD has filled in its variables and Helm has read it.
    text.replace(/\$(\$|\w+|\{\w*\})/g, (_, name) => (name === '$' ? '$' : '')).replaceAll('\\,', ','),
    /^[ -~]+$/.test(decoded) ? decoded : '',
  ];
  return [...new Set(plain)]
    .filter((one) => one.length >= MIN_LENGTH)
    .flatMap((one) => [one, ...encodingsOf(one), ...randomPartsOf(one)]);
}

function encodingsOf(text: string): string[] {
  const code = (character: string): string => character.charCodeAt(0).toString(16).padStart(2, '0');
  const json = JSON.stringify(text).slice(1, -1);
  const bytes = Buffer.from(text);
  const inUrl = bytes.toString('latin1').replace(/[^\w.~-]/g, (character) => `%${code(character)}`);
  return [
    json,
    json.replace(/[<>&]/g, (character) => `\\u00${code(character)}`),
    text.replaceAll("'", "''"),
    inUrl,
    inUrl.replaceAll('%20', '+'),
    bytes.toString('hex'),
    ...['sha1', 'sha256'].map((hash) => createHash(hash).update(text).digest('hex')),
  ];
}

function randomPartsOf(text: string): string[] {
  const words = text.slice(0, MAX_ENCODED_LENGTH).match(/[a-z\d]+/gi) ?? [];
  return words
    .filter((word) => /\d/.test(word) && /\D/.test(word) && !/^(v\d+(alpha|beta)\d+|sha\d+sum)$/.test(word))
    .flatMap((word) =>
      Array.from({ length: word.length - PART_LENGTH + 1 }, (_, start) =>
        word.slice(start, start + PART_LENGTH),
      ).filter(
        // A word with a number at its end, such as "password1", gives only the parts that have the number.
        (part) => /\d/.test(part) || word.length >= 2 * PART_LENGTH,
      ),
    );
}
