// Text, anywhere in an object, that would not reach the cluster as it is written or should not be there.
import { finding } from './helpers';
import { Finding, Rule, Subject } from './rule';
import { carriesCredentials } from '../findings/secrets';
import { Call, isTree, Path, Value } from '../values/value';

export const TEXT_RULES = {
  notComposed: {
    id: 'text-not-nfc',
    level: 'warning',
    summary: 'Text is not in Unicode normal form C, to which Terraform converts all text.',
  },
  control: {
    id: 'control-character',
    level: 'error',
    summary: 'Text has a control character that server-side apply refuses or changes.',
  },
  credentials: {
    id: 'credentials-in-url',
    level: 'warning',
    summary:
      'A URL in an application, a project or a set has a password or a token in it. The plan then hides the object.',
  },
} satisfies Record<string, Rule>;

/**
 * Only text with one of these can break a rule: Unicode normalization changes nothing below U+0300, and credentials in
 * a URL need an "@" or a "?".
 */
const SUSPECT_CHARACTER = /[@?\x7f-\x9f\u0300-\uffff]/;

/** The API server reads an apply as YAML, which has no place for these, and the providers do not escape them. */
const CONTROL = /[\x7f-\x9f\ufffe\uffff]/;

interface FoundText {
  readonly text: string;
  readonly path: Path;
  /** Whether Terraform's `yamlencode` will escape it. */
  readonly escaped: boolean;
}

export function checkText({ manifest }: Subject): Finding[] {
  return textsToCheck(manifest).flatMap(({ text, path, escaped }) => [
    // A Secret's data travels as base64, and is the right place for credentials.
    ...(escaped || path[0] === 'stringData' ? [] : checkControlCharacters(text, path)),
    ...checkComposition(text, path),
    ...(manifest.kind === 'Secret' ? [] : checkCredentials(text, path)),
  ]);
}

/**
 * The keys and strings with a suspect character. The shape of a Terraform call's result is unknown, so its arguments
 * get the path of the call.
 */
function textsToCheck(root: Value): FoundText[] {
  const found: FoundText[] = [];
  const path: (string | number)[] = [];
  function visit(value: Value, inCall: boolean, escaped: boolean): void {
    if (typeof value === 'string') {
      if (SUSPECT_CHARACTER.test(value)) found.push({ text: value, path: [...path], escaped });
    } else if (value instanceof Call) {
      for (const arg of value.args) visit(arg, true, escaped || value.operation === 'yaml');
    } else if (Array.isArray(value) || isTree(value)) {
      for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
        if (!inCall) path.push(key);
        visit(key, inCall, escaped);
        visit((value as Record<string, Value>)[key], inCall, escaped);
        if (!inCall) path.pop();
      }
    }
  }
  visit(root, false, false);
  return found;
}

function checkControlCharacters(text: string, path: Path): Finding[] {
  const code = CONTROL.exec(text)?.[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  if (!code) return [];
  const problem = `has the control character U+${code}, which server-side apply cannot carry`;
  return [finding(TEXT_RULES.control, path, undefined, problem, 'remove it, or encode the text')];
}

function checkComposition(text: string, path: Path): Finding[] {
  if (text.normalize('NFC') === text) return [];
  const problem = 'has characters that Terraform composes (Unicode NFC), so other bytes will arrive';
  return [
    finding(
      TEXT_RULES.notComposed,
      path,
      undefined,
      problem,
      'write the composed form, or encode the text if its bytes matter',
    ),
  ];
}

function checkCredentials(text: string, path: Path): Finding[] {
  if (!carriesCredentials(text)) return [];
  const isRepository = path.at(-1) === 'repoURL' || path.at(-2) === 'sourceRepos';
  const fix = isRepository
    ? 'take them out of the URL, and keep them in a repository Secret (ArgoRepository in code)'
    : 'keep them in a Secret';
  return [
    finding(
      TEXT_RULES.credentials,
      path,
      undefined,
      'has a URL with credentials, which everyone who can read the object sees',
      fix,
    ),
  ];
}
