// What kubectl makes of a scalar without quotes. Neither YAML 1.1 nor 1.2 gives the same: `yes` is true and `0640` is
// octal, but `12:30`, `2025-04-01` and `.` stay text.

/** An integer is a bigint, so that the caller can tell whether a number holds it. */
export type Scalar = string | number | bigint | boolean | null;

const WORDS = new Map<string, Scalar>(
  (
    [
      [true, 'y Y yes Yes YES true True TRUE on On ON'],
      [false, 'n N no No NO false False FALSE off Off OFF'],
      [null, ' ~ null Null NULL'],
      [NaN, '.nan .NaN .NAN'],
      [Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'],
      [-Infinity, '-.inf -.Inf -.INF'],
    ] as const
  ).flatMap(([value, words]) => words.split(' ').map((word): [string, Scalar] => [word, value])),
);

const PREFIXED = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+)$/i;
const DECIMAL = /^[-+]?\d+$/;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
/** After a leading point, an underscore counts only between digits. */
const LOOSE_UNDERSCORE = /\D_|_(?!\d)/;

export function resolvePlain(text: string): Scalar {
  if (WORDS.has(text)) return WORDS.get(text) as Scalar;
  if (!'0123456789+-.'.includes(text[0]) || (text[0] === '.' && LOOSE_UNDERSCORE.test(text))) return text;
  const digits = text.replaceAll('_', '');

  const [, sign, body] = PREFIXED.exec(digits) ?? [];
  if (body && Number.isFinite(Number(body))) {
    const size = BigInt(body.replace(/^0(?=\d)/, '0o'));
    if (sign === '-' ? size <= 2n ** 63n : size < 2n ** (sign ? 63n : 64n)) return sign === '-' ? -size : size;
  }
  if (!FLOAT.test(digits) || !Number.isFinite(Number(digits))) return text;
  return DECIMAL.test(digits) ? BigInt(digits) : Number(digits);
}

/** A key as kubectl writes it into JSON. It gives a float the shortest form that tells it apart in 32 bits. */
export function keyText(key: Exclude<Scalar, null>): string {
  if (typeof key !== 'number') return String(key);
  const single = Math.fround(key);
  if (!Number.isFinite(single)) return Number.isNaN(single) ? '.nan' : single > 0 ? '.inf' : '-.inf';
  let short = single;
  for (let precision = 9; precision > 0; precision--) {
    const candidate = Number(single.toPrecision(precision));
    if (Math.fround(candidate) === single) short = candidate;
  }
  const [mantissa, exponent] = short.toExponential().split('e');
  return Number(exponent) < -4 || Number(exponent) >= 6
    ? `${mantissa}e${exponent[0]}${exponent.slice(1).padStart(2, '0')}`
    : String(short);
}
