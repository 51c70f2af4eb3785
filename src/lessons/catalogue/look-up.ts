import { type CatalogueEntry, ENTRIES, messagesOf } from './catalogue.ts';

export interface Match {
  readonly entry: CatalogueEntry;
  /** Those of its messages that the text holds. None where only the words of its explanation match. */
  readonly messages: readonly string[];
}

/** kustomize says these on its way to another error, since it tries each entry both as a file and as a folder. */
const INCIDENTAL = [
  'must resolve to a file',
  'file is not directory',
  'is a directory',
  "Warning: '…' is deprecated. Please use",
];

/** In letters of a message. A sign settles a tie, and yields to a message that is much more specific. */
const WEIGHT_OF_A_SIGN = 12;

/** A log is cut to its end, where the error is. */
const LONGEST_READ = 200_000;

/** Leaves what survives a terminal's wrapping and colours, a log's escaping, and the box around Terraform's errors. */
function essence(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with one
  return text.replace(/\x1b\[[\d;]*m|\\+[nt]|[\s\\"'`‘’“”│]/g, '').toLowerCase();
}

function holds(text: string, message: string): boolean {
  let from = 0;
  return essence(message)
    .split('…')
    .every((piece) => {
      const index = text.indexOf(piece, from);
      from = index + piece.length;
      return index >= 0;
    });
}

/** The entries for a pasted message, most specific first. Failing that, those that hold every word of the text. */
export function lookUp(pasted: string): Match[] {
  const end = pasted.slice(-LONGEST_READ);
  const text = essence(end);
  const showsSign = ({ sign }: CatalogueEntry): boolean => sign !== undefined && new RegExp(sign).test(end);
  const weight = ({ entry, messages }: Match): number =>
    (showsSign(entry) ? WEIGHT_OF_A_SIGN : 0) +
    Math.max(0, ...messages.map((message) => (INCIDENTAL.includes(message) ? 0 : essence(message).length)));
  const matches = ENTRIES.map((entry) => ({
    entry,
    messages: messagesOf(entry)
      .map((message) => message.text)
      .filter((message) => holds(text, message)),
  }))
    .filter(({ entry, messages }) => messages.length > 0 || (!entry.messages && showsSign(entry)))
    .sort((a, b) => weight(b) - weight(a));
  const isNoise = (match: Match): boolean => weight(match) === 0 && match.entry.code !== 'deprecated-field';
  if (matches.some(({ messages }) => messages.length > 0))
    return matches.every(isNoise) ? matches : matches.filter((match) => !isNoise(match));

  const words = end.split(/\s+/).map(essence);
  return ENTRIES.filter((entry) => {
    const all = essence(
      [entry.code, entry.title, entry.explanation, ...messagesOf(entry).map((message) => message.text)].join(' '),
    );
    return words.every((word) => all.includes(word));
  }).map((entry) => ({ entry, messages: [] }));
}
