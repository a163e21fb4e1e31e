// The schedules that Argo CD's cron library takes: five fields, and none of its descriptors such as `@daily`.

interface Field {
  readonly title: string;
  readonly min: number;
  readonly max: number;
  /** For the values from `min` on. */
  readonly names?: string[];
}

/** One item of a field's list, such as `1-9/2`. */
interface Range {
  /** Whether it is a `*` or a `?` without a step. */
  readonly isAny: boolean;
  readonly values: number[];
}

/** A schedule that can be read, or what is wrong with it as the rest of a sentence. */
export type Schedule = { readonly problem: string } | { readonly timeZone?: string; readonly everOccurs: boolean };

const FIELDS: Field[] = [
  { title: 'minute', min: 0, max: 59 },
  { title: 'hour', min: 0, max: 23 },
  { title: 'day of the month', min: 1, max: 31 },
  {
    title: 'month',
    min: 1,
    max: 12,
    names: ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'],
  },
  { title: 'day of the week', min: 0, max: 6, names: ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'] },
];

const DAYS_IN_MONTH = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

export function parseSchedule(schedule: string): Schedule {
  const [prefix = '', timeZone] = /^(?:CRON_)?TZ=([^ ]*) /.exec(schedule) ?? [];
  const texts = schedule.slice(prefix.length).trim().split(/\s+/);
  if (texts.length !== FIELDS.length) {
    return { problem: 'must have five fields: minute, hour, day of the month, month and day of the week' };
  }
  const fields = FIELDS.map((field, index) =>
    texts[index]
      .split(',')
      .filter((text) => text)
      .map((text) => parseRange(text, field)),
  );
  const problem = fields.flat().find((range) => typeof range === 'string');
  return problem === undefined ? { timeZone, everOccurs: everOccurs(fields as Range[][]) } : { problem };
}

/** The range, or what is wrong with it. */
function parseRange(text: string, { title, min, max, names = [] }: Field): Range | string {
  const [span, stepText, ...more] = text.split('/');
  const step = numberOf(stepText ?? '1');
  if (more.length || !(step > 0)) return `has a step in its ${title} that is not one positive number`;
  const isStar = /^[*?](-|$)/.test(span);
  const valueOf = (end: string): number =>
    names.includes(end.toLowerCase()) ? min + names.indexOf(end.toLowerCase()) : numberOf(end);
  const ends = isStar ? [min, max] : span.split('-').map(valueOf);
  if (ends.length > 2 || !ends.every((value) => value >= min && value <= max)) {
    return `must have as its ${title} values or ranges from ${min} to ${max}${names.length ? `, or from ${names[0]} to ${names.at(-1)}` : ''}`;
  }
  const [first, last = stepText === undefined ? first : max] = ends;
  if (first > last) return `has a range in its ${title} that runs backwards`;
  const values = Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, index) => first + index * step);
  return { isAny: isStar && step === 1, values };
}

/** A day counts if either of the two fields for days has it. Where one of them is a star, the other alone decides. */
function everOccurs([minutes, hours, days, months, weekdays]: Range[][]): boolean {
  if (minutes.length === 0 || hours.length === 0) return false;
  const dayExists = months.some(({ values }) =>
    values.some((month) => days.some((range) => range.values[0] <= DAYS_IN_MONTH[month - 1])),
  );
  const weekdayExists = months.length > 0 && weekdays.length > 0;
  return [...days, ...weekdays].some(({ isAny }) => isAny) ? dayExists && weekdayExists : dayExists || weekdayExists;
}

function numberOf(text: string): number {
  return /^\+?\d+$/.test(text) ? Number(text) : NaN;
}
