import { fail } from '../../failure.ts';
import type { SyntaxCause } from '../failures.ts';
import type { Source, Span } from '../node.ts';
import type { YamlVersion } from '../resolve.ts';
import { isBreak, LINE_BREAKS, lineStartAt } from './lines.ts';

/** The part of a source from which go-yaml reads one document. */
export interface Chunk {
  readonly source: Source;
  readonly offset: number;
  readonly text: string;
  readonly version: YamlVersion;
}

/** A syntax error. Offsets are into the chunk's text. */
export interface BadSyntax {
  readonly cause: SyntaxCause;
  /** go-yaml's error text. */
  readonly problem: string;
  /** The text that is really at fault. */
  readonly start: number;
  readonly end: number;
  /** Where go-yaml noticed the error (`at`), and where the construct that it was reading starts (`within`). */
  readonly noticed?: { readonly by: 'scanner' | 'parser'; readonly at: number; readonly within: number };
}

export function spanIn({ source, offset, text }: Chunk, start: number, end: number): Span {
  return { source, start: offset + Math.min(start, text.length), end: offset + Math.min(end, text.length) };
}

export function scannerError(cause: SyntaxCause, problem: string, at: number, within = at, length = 1): BadSyntax {
  return { cause, problem, start: at, end: at + length, noticed: { by: 'scanner', at, within } };
}

export function refuse(chunk: Chunk, error: BadSyntax): never {
  const template = error.noticed && templateNear(chunk.text, error);
  const { cause, start, end } = template ?? error;
  const { problem } = error;
  fail({ kind: 'yaml-syntax', at: spanIn(chunk, start, end), cause, problem, line: reportedLine(chunk, error) });
}

/** Finds a template such as `{{ .Values.x }}` on the error's line or the one above, which is then the real cause. */
function templateNear(
  text: string,
  { cause, start }: BadSyntax,
): Pick<BadSyntax, 'cause' | 'start' | 'end'> | undefined {
  if (cause === 'tab' || cause === 'unknown-escape' || cause === 'unclosed-quote') return undefined;
  const line = lineStartAt(text, start);
  const above = lineStartAt(text, Math.max(0, line - 1));
  const from = /^\s*\{\{/.test(text.slice(above, line)) ? above : line;
  const match = /^([^"'#\n]*?)(\{\{.*?\}\}|\{\{|\{%.*?%\})/.exec(text.slice(from, from + 1000));
  if (!match) return undefined;
  return { cause: 'template-braces', start: from + (match[1] as string).length, end: from + match[0].length };
}

/**
 * The line in go-yaml's message. It counts from 0, adds 1 only for scanner errors, and treats line 0 as unknown
 * (go-yaml: decode.go).
 */
function reportedLine({ text, version }: Chunk, { noticed }: BadSyntax): number {
  if (!noticed) return 0;
  const lineOf = (offset: number): number => {
    // An offset past the text means the end of the input, which go-yaml puts on a line of its own.
    const before =
      offset > text.length && !isBreak(text.charCodeAt(text.length - 1)) ? `${text}\n` : text.slice(0, offset);
    return before.match(LINE_BREAKS)?.length ?? 0;
  };
  const line = (version === '1.2' && lineOf(noticed.within)) || lineOf(noticed.at);
  return line > 0 && noticed.by === 'scanner' ? line + 1 : line;
}
