const UNITS: Record<string, number> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
};
const PART = new RegExp(String.raw`(\d+(?:\.\d*)?|\.\d+)(${Object.keys(UNITS).join('|')})`, 'g');
const DURATION = new RegExp(`^[-+]?(?:0|(?:${PART.source})+)$`);

/** Whether Go reads the text as a duration, such as `90s` or `1h30m`. */
export function isDuration(text: string): boolean {
  return DURATION.test(text);
}

/** The milliseconds in a duration, or nothing if the text is none. */
export function parseDuration(text: string): number | undefined {
  if (!isDuration(text)) return undefined;
  const total = [...text.matchAll(PART)].reduce((sum, [, count, unit]) => sum + Number(count) * UNITS[unit], 0);
  return text.startsWith('-') && total > 0 ? -total : total;
}
