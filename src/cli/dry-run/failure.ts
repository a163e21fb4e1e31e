// Reads what kubectl has printed about a dry run that failed.

/**
 * The first five are the API server's answer to the resource. `rights` and `unreachable` are about this user and this
 * machine, and `other` is any message that is not known to be a refusal.
 */
export type Cause = 'invalid' | 'denied' | 'no-api' | 'no-namespace' | 'exists' | 'rights' | 'unreachable' | 'other';

export interface Failure {
  readonly cause: Cause;
  /** On one line, and without the values that Kubernetes quotes. A webhook or a policy may still quote any. */
  readonly message: string;
  /** The same without free text, for a resource whose content is secret. */
  readonly outline: string;
}

/** A webhook's or a policy's own words follow this. */
const DENIAL =
  /admission webhook "[^"]*" denied the request|ValidatingAdmissionPolicy '[^']*' with binding '[^']*' denied request/;
const WEBHOOK_TROUBLE = /failed calling webhook "[^"]*"|admission webhook "[^"]*" does not support dry run/;
const NO_RIGHT = /User "[^"]*" cannot \w+ resource "[^"]*"|attempting to grant RBAC permissions not currently held/;

/** The first that matches counts. */
const CAUSES: [Cause, RegExp][] = [
  ['denied', DENIAL],
  ['other', WEBHOOK_TROUBLE],
  ['rights', NO_RIGHT],
  ['no-api', /no matches for kind|the server could not find the requested resource/],
  ['no-namespace', /^namespaces "[^"]*" not found$/],
  ['exists', /^[\w.]+ "[^"]*" already exists$/],
  [
    'invalid',
    / is invalid\b|cannot be handled as a|failed to create typed patch object|cannot unmarshal|illegal base64/,
  ],
  ['invalid', /cannot use generate name with apply|resource name may not be empty|Request entity too large/],
  ['denied', / is forbidden: /],
  ['unreachable', /Unable to connect|connection to the server|must be logged in|dial tcp|deadline exceeded|^$/],
];

/** What kubectl puts before the server's message. Its longer forms have the whole resource, and the live one too. */
const PREAMBLE = /^[^]*"STDIN": |^(?:Error from server(?: \(\w+\))?|error): /;
const LOG_LINE = /^(?:[Ww]arning: |[EWI]\d{4} ).*$/gm;

const QUOTED_VALUE = /\b(?:Invalid value|Unsupported value|Duplicate value|Not found): /g;
const VALUE_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[{(]|[\]})]|[:,] |\n/g;
const FIELD_ERROR =
  /[\w.[\]/-]+: (?:(?:Invalid|Unsupported|Duplicate|Required) value|Forbidden|Too long|Too many)(?:: field is immutable)?|illegal base64 data/g;

export function failureOf(stderr: string): Failure {
  const text = stderr.replace(LOG_LINE, '').trim().replace(PREAMBLE, '');
  const cause = CAUSES.find(([, pattern]) => pattern.test(text))?.[0] ?? 'other';
  const message = withoutValues(text)
    .replace(/^The .*? is invalid:\s*(?:\* |: )?|^[\w.]+ "[^"]*" is (?:invalid|forbidden): /, '')
    .replace(/\n\* /g, '; ')
    // The refusal of a Pod's update ends in a diff with the live Pod.
    .replace(/\n(?:@@ |\s+core\.PodSpec\{)[^]*/, '')
    .replace(/\s+/g, ' ');
  const known = [DENIAL, WEBHOOK_TROUBLE, NO_RIGHT].map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
  const fields = cause === 'invalid' ? message.match(FIELD_ERROR)?.join('; ') : undefined;
  return { cause, message, outline: known ?? fields ?? (cause === 'invalid' ? 'it is invalid' : 'the request failed') };
}

/** Such a value can be a whole Pod template or the live object, with secrets that nothing here knows. */
function withoutValues(text: string): string {
  let [result, position] = ['', 0];
  for (const { 0: label, index } of text.matchAll(QUOTED_VALUE)) {
    if (index < position) continue;
    result += text.slice(position, index + label.length - ': '.length);
    position = endOfValue(text, index + label.length);
  }
  return result + text.slice(position);
}

/** The value is in JSON or in Go's syntax, and ends at the first separator outside its quotes and brackets. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(VALUE_TOKEN)) {
    if (token.startsWith('"')) continue;
    if ('[{('.includes(token)) depth++;
    else if (depth === 0) return start + index;
    else if (']})'.includes(token)) depth--;
  }
  return text.length;
}
