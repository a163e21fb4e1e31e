// The common ways in which a jq path fails to compile. This is no parser: what it does not know, it lets pass.
import { Mistake } from '../helpers';

/** The keywords, and the functions without arguments, of the jq that Argo CD embeds. */
const WORDS = new Set(
  `
  and or if then elif else end as try catch reduce foreach label break null true false abs acos acosh add all any arrays ascii_downcase ascii_upcase
  asin asinh atan atanh booleans builtins cbrt ceil combinations cos cosh empty env erf erfc error exp exp10 exp2 explode expm1 fabs finites first
  flatten floor frexp from_entries fromdate fromdateiso8601 fromjson gamma gmtime halt halt_error implode infinite input inputs isfinite isinfinite
  isnan isnormal iterables j0 j1 keys last leaf_paths length lgamma localtime log log10 log1p log2 logb ltrim max min mktime modf modulemeta nan
  nearbyint normals not now nulls numbers objects paths recurse reverse rint round rtrim scalars significand sin sinh sort sqrt strings tan tanh
  tgamma to_entries toboolean todate todateiso8601 tojson tonumber tostream tostring transpose trim trunc type unique utf8bytelength values y0 y1
`
    .trim()
    .split(/\s+/),
);

/** Comments, definitions, objects and interpolation change what the rest means. */
const ADVANCED = /#|\bdef\b|\\\(/;
const QUOTE_KEY = 'quote a key with "-", "." or "/", as in .metadata.labels["example.com/team"]';
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

/** The mistake, if `del(expression)` certainly does not compile. */
export function jqMistake(expression: string): Mistake | undefined {
  if (ADVANCED.test(expression)) return undefined;
  const code = withoutStrings(expression);
  if (code === undefined) return ['has a string that is not closed', 'close it'];
  if (!/^\s*[^\s/]/.test(code) || /^\s*\$[.[]/.test(code)) {
    return ['is not a jq path', 'write it as .spec.replicas; a JSON pointer goes in jsonPointers'];
  }
  if (code.includes("'")) return ['has single quotes, which jq lacks', 'use double quotes'];
  if (/\[\s*[*?]/.test(code)) {
    return ['has a wildcard or a filter of JSONPath', 'write [] for all items, and "| select(...)" to filter them'];
  }
  if (!isBalanced(code)) return ['has brackets that do not match', 'close each one'];
  if (/\.[A-Za-z_]\w*\.\d/.test(code)) return ['has a number as a key', 'write an index as [0]'];

  // A word that follows no dot is a call, as the second half of an unquoted key is.
  const words = code.includes('{') ? [] : [...code.matchAll(/([.$@]?)(\w+)(\s*\()?/g)];
  const unknown = words.find(([, sigil, word, call]) => !sigil && !call && !/^\d/.test(word) && !WORDS.has(word));
  if (!unknown) return undefined;
  const fix = /[-/]/.test(code[unknown.index - 1] ?? '') ? QUOTE_KEY : 'start a path with ".", and quote text';
  return ['has a word that jq takes for an unknown function', fix];
}

function withoutStrings(expression: string): string | undefined {
  const parts = expression.replace(/\\[^]/g, '_').split('"');
  return parts.length % 2 ? parts.filter((_, index) => index % 2 === 0).join('""') : undefined;
}

function isBalanced(code: string): boolean {
  const open: string[] = [];
  for (const char of code) {
    if (Object.hasOwn(CLOSERS, char)) open.push(CLOSERS[char]);
    else if (')]}'.includes(char) && open.pop() !== char) return false;
  }
  return open.length === 0;
}
