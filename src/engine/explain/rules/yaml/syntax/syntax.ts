// Text that is not YAML or JSON.

import { attempt, type FailureOf, Stop } from '../../../../failure.ts';
import { withFix } from '../../../../input.ts';
import { applySplices } from '../../../../yaml/edit/edit.ts';
import { replaceSpan } from '../../../../yaml/edit/index.ts';
import type { SyntaxCause } from '../../../../yaml/failures.ts';
import type { Source, Span } from '../../../../yaml/node.ts';
import { toPlain } from '../../../../yaml/plain.ts';
import { placeOf } from '../../../../yaml/position.ts';
import { readDocuments } from '../../../../yaml/read.ts';
import { candidate } from '../../../candidate.ts';
import { type Candidate, error, type FailureRules, type Finding, type RuleContext } from '../../../finding.ts';
import { quoting } from '../../../shared/edits.ts';
import { asUtf8 } from '../../../shared/files.ts';
import { writtenText } from '../../../shared/spans.ts';
import { dashAbove, reindent, tabsToSpaces } from './indentation-repairs.ts';
import { jsonRepairs } from './json-repairs.ts';
import { countMisfits } from './misfit-count.ts';
import {
  addColon,
  addComma,
  addDash,
  addPatchKey,
  addPathKey,
  alsoAbove,
  closeBracket,
  closeQuote,
  doubleBackslashes,
  dropControlCharacters,
  dropDash,
  dropLine,
  dropTrailing,
  hashComment,
  lineAt,
  nearestAnchor,
  quoteValue,
  type Repair,
  type Repairer,
  spaceAfterColon,
  spaceAfterDash,
  valueOnNextLine,
} from './repairs.ts';

interface Cause {
  readonly message: string;
  readonly label: string;
  readonly why: string;
  readonly repairers: readonly Repairer[];
}

const SLIPS_OF_A_LINE = [addPathKey, addPatchKey, spaceAfterColon, spaceAfterDash, addColon, addDash].map(alsoAbove);

const CAUSES: Record<SyntaxCause, Cause> = {
  tab: {
    message: 'This line is indented with a tab',
    label: 'a tab',
    why: 'YAML takes only spaces as indentation. A tab looks the same in most editors.',
    repairers: [tabsToSpaces],
  },
  'bad-indentation': {
    message: 'This line does not line up with the lines above it',
    label: 'out of line',
    why: 'The keys of one map start in the same column, and so do the dashes of one list. A key that has a value on its own line can have nothing indented below it.',
    repairers: [dashAbove, reindent, ...SLIPS_OF_A_LINE, dropDash],
  },
  'missing-colon': {
    message: 'This line stands where a key belongs, but has no colon and space',
    label: 'not `key: value`',
    why: 'A key ends in a colon, and a space or the end of the line must follow. A list item starts with a dash and a space.',
    repairers: [addPathKey, spaceAfterColon, spaceAfterDash, hashComment, addColon, addDash, reindent],
  },
  'colon-in-plain-value': {
    message: 'This value holds a colon, and has no quotes',
    label: 'read as the end of a key',
    why: 'A colon before a space or the end of the line ends a key, and one line cannot have two.',
    repairers: [quoteValue, valueOnNextLine],
  },
  'dash-after-key': {
    message: 'A list starts on the same line as its key',
    label: 'read as a list item',
    why: 'A dash and a space start a list item, which needs a line of its own.',
    repairers: [valueOnNextLine, quoteValue],
  },
  'text-after-value': {
    message: 'This text follows a value that has already ended',
    label: 'after the end of the value',
    why: 'A value that starts with a quote or a bracket ends where that closes.',
    repairers: [dropTrailing, quoteValue],
  },
  'unclosed-quote': {
    message: 'This quote is never closed',
    label: 'opened here',
    why: 'Quoted text runs on over the lines below until the next quote, so the error shows further down.',
    repairers: [closeQuote],
  },
  'unclosed-bracket': {
    message: 'This bracket is never closed',
    label: 'opened here',
    why: 'All that follows is read as being inside it.',
    repairers: [closeBracket, quoteValue],
  },
  'missing-comma': {
    message: 'A comma or a closing bracket is missing before this',
    label: 'needs a comma before it',
    why: 'Between brackets, commas separate the entries. A line break does not.',
    repairers: [addComma, quoteValue],
  },
  'unknown-escape': {
    message: 'This backslash starts an escape that YAML does not have',
    label: 'unknown escape',
    why: 'In double quotes a backslash starts an escape, such as `\\n`. A backslash itself is written `\\\\`.',
    repairers: [doubleBackslashes],
  },
  'unknown-anchor': {
    message: 'This alias has no anchor before it',
    label: 'no such anchor',
    why: 'A value that starts with `*` repeats the one marked with `&` and the same name, earlier in the same document.',
    repairers: [nearestAnchor, quoteValue],
  },
  'reserved-character': {
    message: 'A value with no quotes cannot start with this character',
    label: 'has a meaning in YAML',
    why: 'At the start of a value, `*`, `&`, `!`, `%`, `@`, `|`, `>` and the backtick belong to YAML itself.',
    repairers: [quoteValue],
  },
  'template-braces': {
    message: 'This is a template that has not been rendered',
    label: 'a template expression',
    why: 'Nothing fills in `{{ … }}` here, and YAML reads the braces as a map. Render the file first, as with `helm template`, or quote the braces if they are meant for a later tool.',
    repairers: [quoteValue],
  },
  directive: {
    message: 'This line starts with `%`, which makes it a YAML directive',
    label: 'read as a directive',
    why: 'kustomize cuts a file at each `---` before it reads it, which parts a directive from its document.',
    repairers: [dropLine],
  },
  'control-character': {
    message: 'This text holds a control character',
    label: 'cannot be seen',
    why: 'YAML takes only printable characters. Text copied from a terminal often brings colour codes along.',
    repairers: [dropControlCharacters],
  },
  'invalid-bytes': {
    message: 'This file is not saved as UTF-8',
    label: 'not UTF-8',
    why: 'It has bytes that UTF-8 does not allow, as a file with accents has when it is saved as Latin-1 or Windows-1252.',
    repairers: [],
  },
  other: {
    message: 'YAML cannot read this',
    label: 'not expected here',
    why: 'A value was expected here. Text that starts with a comma or a bracket needs quotes.',
    repairers: [quoteValue, dropTrailing, reindent],
  },
};

type SyntaxFailure = FailureOf<
  'yaml-syntax' | 'json-syntax' | 'invalid-document-separator' | 'kubectl-separator-invalid' | 'collection-key'
>;

export const SYNTAX_FAILURES: FailureRules<SyntaxFailure> = {
  'yaml-syntax'({ at, cause, line }, _, context) {
    const trueLine = placeOf(at)?.line;
    const isElsewhere = line > 0 && line !== trueLine && !at.source?.host;
    const notes = isElsewhere
      ? [
          `The real tool says line ${line}. It counts from the last \`---\`, and often names the start of the block around the fault.`,
        ]
      : [];
    return (
      conflictIn(at) ??
      (cause === 'unknown-anchor' ? anchorElsewhere(at) : undefined) ??
      broken(at, cause, context, notes)
    );
  },

  'collection-key'({ at }, _, context) {
    if (/\{\{/.test(lineAt(at.source?.text ?? '', at.start).text)) return broken(at, 'template-braces', context);
    return error('yaml-syntax', {
      message: 'This key is a map or a list',
      at,
      label: 'not a string',
      why: 'Resources become JSON, whose keys are strings. A key that starts with a bracket needs quotes.',
      candidates: () => [candidate('Put the key in quotes', quoting(at))],
    });
  },

  'json-syntax': ({ at }) =>
    error('yaml-syntax', {
      message:
        at.start >= (at.source?.text.trimEnd().length ?? 0)
          ? 'This JSON ends before its brackets and quotes are closed'
          : 'This is not valid JSON',
      at,
      label: 'JSON cannot go on like this',
      why: 'Text that starts with a bracket is read as strict JSON here: keys and strings in double quotes, commas between entries and none after the last, and no comments.',
      candidates: () => (at.source ? jsonRepairs(at.source, at.start) : []),
    }),

  'invalid-document-separator': ({ at }) => separator(at),
  'kubectl-separator-invalid': ({ at }) => separator(at),
};

function broken(at: Span, cause: SyntaxCause, { trace, rerun }: RuleContext, notes: readonly string[] = []): Finding[] {
  const { repairers, ...words } = CAUSES[cause];
  const { source } = at;
  const candidates = (): Candidate[] => {
    if (source?.bytes && cause === 'invalid-bytes') return [asUtf8(source.file, source.bytes)];
    const guesses = source ? likeliest(source, at.start, repairers) : [];
    const building = guesses.filter((guess) => guesses.length > 1 && rerun(withFix(trace.input, guess)).exit === 0);
    return building.length > 0 ? building : guesses;
  };
  return error('yaml-syntax', { ...words, at, notes, candidates });
}

function conflictIn({ source, start }: Span): Finding[] | undefined {
  const marker = source && /^<{7} .*/m.exec(source.text);
  if (!marker || marker.index > source.text.indexOf('\n', start)) return undefined;
  return error('yaml-syntax', {
    message: 'This file still has a merge conflict in it',
    at: { source, start: marker.index, end: marker.index + marker[0].length },
    label: 'the conflict starts here',
    why: 'Git has left both versions between `<<<<<<<` and `>>>>>>>`. Keep one, and remove the three marker lines.',
  });
}

function anchorElsewhere(at: Span): Finding[] | undefined {
  const { source } = at;
  const name = writtenText(at).slice(1);
  const start = source?.text.indexOf(`&${name}`) ?? -1;
  if (start < 0) return undefined;
  const label = start > at.start ? 'the anchor comes later' : 'the anchor is in another document';
  const { repairers: _, ...words } = CAUSES['unknown-anchor'];
  return error('yaml-syntax', {
    ...words,
    at,
    related: [{ at: { source, start, end: start + 1 + name.length }, label }],
  });
}

function separator(at: Span): Finding[] {
  const rest = writtenText(at).slice(3).trim();
  const isRule = /^-+$/.test(rest);
  return error('yaml-syntax', {
    message: isRule ? 'This separator has more than three dashes' : 'This line starts with `---`, and goes on',
    at,
    label: 'read as a separator',
    why: 'The file is cut into documents at each line that starts with `---`. Only a comment may follow on that line.',
    candidates: () =>
      isRule
        ? [candidate('Write `---`', replaceSpan(at, '---'))]
        : [
            ...(/:(?: |$)|^[{[]/.test(rest)
              ? [candidate('Start a new line after `---`', replaceSpan(at, `---\n${rest}`))]
              : []),
            candidate('Make the rest of the line a comment', replaceSpan(at, `--- # ${rest}`)),
          ],
  });
}

/** A repair that only gets as far as another fault counts for less than any that makes the document whole. */
const STILL_BROKEN = 1e6;

/** Of the guesses that get past the fault, those that make the most sense of the document. */
function likeliest(source: Source, offset: number, repairers: readonly Repairer[]): Candidate[] {
  const from = source.text.lastIndexOf('\n---', offset - 1) + 1;
  const to = source.text.indexOf('\n---', offset) + 1 || source.text.length;
  const text = source.text.slice(from, to);
  const lineOf = (within: string, at: number): number => within.slice(0, at).split('\n').length;
  const readings = new Map<string, { repair: Repair; misfits: number }>();
  // Each way of mending gets its best guess in before any gets its second.
  const guesses = repairers.flatMap((repairer) =>
    repairer(text, offset - from).map((repair, rank) => ({ repair, rank })),
  );
  for (const { repair } of guesses.sort((a, b) => Math.sign(a.rank) - Math.sign(b.rank))) {
    const mended = applySplices(text, repair.splices);
    const read = attempt(() => readDocuments({ file: source.file, text: mended }));
    if (read instanceof Stop) {
      const gained = lineOf(mended, read.failure.at.start) - lineOf(text, offset - from);
      if (gained > 1) readings.set(mended, { repair, misfits: STILL_BROKEN - gained });
    } else if (read[0]) {
      const reading = JSON.stringify(toPlain(read[0]));
      if (!readings.has(reading)) readings.set(reading, { repair, misfits: countMisfits(read[0], source) });
    }
  }
  const fewest = Math.min(...[...readings.values()].map(({ misfits }) => misfits));
  return [...readings.values()]
    .filter(({ misfits }) => misfits === fewest)
    .slice(0, fewest < STILL_BROKEN / 2 ? 3 : 1)
    .map(({ repair: { title, splices } }) =>
      candidate(
        title,
        splices.map(({ start, end, text: inserted }) =>
          replaceSpan({ source, start: from + start, end: from + end }, inserted),
        ),
      ),
    );
}
