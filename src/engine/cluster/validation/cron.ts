// The server reads a CronJob's schedule with robfig/cron (parser.go), and passes on its messages.

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const DAYS = 'sun mon tue wed thu fri sat'.split(' ');

type Bounds = readonly [least: number, most: number, names?: readonly string[]];

const FIELDS: readonly Bounds[] = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12, MONTHS],
  [0, 6, DAYS],
];
const DESCRIPTOR =
  /^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every ((\d+(\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h))+)$/;

export function scheduleProblem(schedule: string): string | undefined {
  const text = schedule.replace(/^(CRON_)?TZ=\S* +/, '');
  if (text.startsWith('@')) return DESCRIPTOR.test(text) ? undefined : `unrecognized descriptor: ${text}`;
  const fields = text.split(/\s+/).filter(Boolean);
  if (fields.length !== FIELDS.length)
    return `expected exactly 5 fields, found ${fields.length}: [${fields.join(' ')}]`;
  const ranges = fields.flatMap((field, index) =>
    field
      .split(',')
      .filter(Boolean)
      .map((range) => rangeProblem(range, FIELDS[index] as Bounds)),
  );
  return ranges.find(Boolean);
}

function rangeProblem(range: string, [least, most, names = []]: Bounds): string | undefined {
  const [span = '', step, extraStep] = range.split('/');
  const ends = /^[*?](-|$)/.test(span) ? [String(least), String(most)] : span.split('-');
  const numbers = ends.map((end) =>
    names.includes(end.toLowerCase()) ? String(names.indexOf(end.toLowerCase()) + least) : end,
  );
  const word = [...numbers, step ?? '1'].find((part) => !/^\+?\d+$/.test(part));
  if (ends.length > 2) return `too many hyphens: ${range}`;
  if (extraStep !== undefined) return `too many slashes: ${range}`;
  if (word !== undefined) return `failed to parse int from ${word}: strconv.Atoi: parsing "${word}": invalid syntax`;
  const [start = 0, end = step ? most : start] = numbers.map(Number);
  if (start < least) return `beginning of range (${start}) below minimum (${least}): ${range}`;
  if (end > most) return `end of range (${end}) above maximum (${most}): ${range}`;
  if (start > end) return `beginning of range (${start}) beyond end of range (${end}): ${range}`;
  return Number(step) === 0 ? `step of range should be a positive number: ${range}` : undefined;
}
