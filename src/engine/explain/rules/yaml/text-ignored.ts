// Text after a document that the real tools never read.

import { replaceSpan } from '../../../yaml/edit/index.ts';
import { columnAt, lineEndAt } from '../../../yaml/edit/written.ts';
import type { Node } from '../../../yaml/node.ts';
import { encodingOf } from '../../../yaml/source.ts';
import { lineStartAt, skip } from '../../../yaml/syntax/lines.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { building } from '../../examples.ts';
import type { Candidate } from '../../finding.ts';
import { type Reading, ruleOverTexts } from './readings.ts';

export const TEXT_IGNORED: readonly Entry[] = [
  {
    code: 'text-ignored',
    title: 'Part of a file is never read',
    explanation:
      'Of a kustomization, a JSON patch or a file in UTF-16, only the first document is read. Any document also ends at `...`, at its closing bracket, or at a line that is indented less than its first.',
    example: () => building('---\nnamespace: shop\n'),
  },
];

const NOTHING = /(?:\s+|#.*|^(?:---|\.\.\.)(?!\S))*/my;

const MARKER = /^(?:---|\.\.\.)(?!\S).*\r?\n?/gm;

export const droppedText = ruleOverTexts((reading) => {
  const { source, documents, firstOnly, role } = reading;
  const isUtf16 = encodingOf(source.bytes) !== 'utf-8';
  return documents.flatMap((document) => {
    const start = skip(NOTHING, source.text, document.end);
    if (start === source.text.length) return [];
    const gap = source.text.slice(document.end, start);
    const isRead =
      (!firstOnly && !isUtf16 && /\n---.*\r?\n/.test(gap)) ||
      (role === 'kubectl resources' && document.kind === 'map' && document.flow);
    if (isRead) return [];
    const { cause, why, candidates } = causeOf(reading, document, gap, start, isUtf16);
    return {
      code: 'text-ignored',
      severity: 'warning',
      message: `${firstOnly || isUtf16 ? 'The text from here on' : 'This part of the file'} is ignored: ${cause}`,
      at: { source, start, end: lineEndAt(source.text, start) },
      label: 'never read',
      why,
      candidates: candidates,
    } as const;
  });
});

interface Cause {
  readonly cause: string;
  readonly why: string;
  candidates(): Candidate[];
}

function causeOf(
  { source, firstOnly, role }: Reading,
  document: Node,
  gap: string,
  start: number,
  isUtf16: boolean,
): Cause {
  const { file, text } = source;
  const replacing = (title: string, from: number, to: number, replacement: string) => (): Candidate[] => [
    candidate(title, replaceSpan({ source, start: from, end: to }, replacement)),
  ];
  if (isUtf16 && !firstOnly && gap.includes('\n---')) {
    return {
      cause: 'the file is saved as UTF-16',
      why: 'kustomize looks for `---` among the bytes of a file, and finds none in UTF-16, so it reads the first document only. Windows PowerShell writes UTF-16 with `>`.',
      candidates: () => [{ title: 'Save the file as UTF-8', changes: { [file]: text.replace(/^\ufeff/, '') } }],
    };
  }
  if (!firstOnly && /\r---|---\r(?!\n)/.test(gap)) {
    return {
      cause: 'its lines end in a carriage return alone',
      why: 'The tools look for `---` between line feeds. They find none here, so they read the first document only.',
      candidates: () => [{ title: 'End the lines with line feeds', changes: { [file]: text.replace(/\r\n?/g, '\n') } }],
    };
  }
  if (gap.search(MARKER) >= 0) {
    const joined = replacing('Join the documents', document.end, start, gap.replace(MARKER, ''));
    if (firstOnly) {
      const what =
        role === 'kubectl patch' ? 'patch for kubectl' : role === 'replacements' ? 'file of replacements' : role;
      return {
        cause: `a ${what} is one document`,
        why: 'Only the first YAML document is read, and it ends at `---` or `...`.',
        candidates: joined,
      };
    }
    return {
      cause: '`...` ends the document',
      why: 'A line of three dots ends a YAML document, and only `---` starts the next. In an example, the dots often stand for lines that were left out.',
      candidates: () => [
        ...(/^(?:apiVersion|kind):/.test(text.slice(start, start + 11))
          ? replacing('Write `---` in its place', document.end, start, gap.replace(/^\.\.\./m, '---'))()
          : []),
        ...joined(),
      ],
    };
  }
  if (document.kind !== 'scalar' && document.flow) {
    return {
      cause: 'the document ended at its closing bracket',
      why: 'One JSON value is a whole document. What follows it is not read until a `---` line.',
      candidates: firstOnly
        ? () => []
        : replacing('Put `---` between the two', document.end, start, `${gap.trimEnd()}\n---\n`),
    };
  }
  const excess = columnAt(text, document.start) - columnAt(text, start);
  const top = lineStartAt(text, document.start);
  return {
    cause: 'it is indented less than the first line',
    why: "A document's first line sets its margin, and a line to the left of that ends the document.",
    candidates:
      excess > 0
        ? replacing(
            'Move the lines above to the same margin',
            top,
            document.end,
            text.slice(top, document.end).replace(new RegExp(`^ {1,${excess}}`, 'gm'), ''),
          )
        : () => [],
  };
}
