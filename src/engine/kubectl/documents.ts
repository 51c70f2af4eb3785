// Splits the `-f` file into documents as YAMLOrJSONDecoder does (apimachinery: pkg/util/yaml/decoder.go).
import { attempt, fail, Stop, within } from '../failure.ts';
import type { Node, Source } from '../yaml/node.ts';
import { readJson, readYamlAsJson } from '../yaml/read-json.ts';

export function startsAsJson(text: string): boolean {
  return /^[^\S\ufeff]*\{/.test(text);
}

/** kubectl skips a byte order mark in the `-f` file, but not in the patch file. */
export function isJsonFile(text: string): boolean {
  return startsAsJson(text.replace(/^\ufeff/, ''));
}

/** kubectl adds a line break to the last line of YAML, which changes a block scalar at the end of the file. */
export function withLastLineEnded(text: string): string {
  return text === '' || text.endsWith('\n') || isJsonFile(text) ? text : `${text}\n`;
}

/** Yields the documents in JSON form. An error stops the reading, but the documents before it are still patched. */
export function* documentsOf(source: Source): Generator<Node> {
  const start = source.text.startsWith('\ufeff') ? 1 : 0;
  yield* isJsonFile(source.text) ? jsonDocuments(source, start) : yamlDocuments(source, start);
}

/** Reads a stream of JSON values. If the first or second is not valid JSON, the rest is read as YAML. */
function* jsonDocuments(source: Source, from: number): Generator<Node> {
  const { text } = source;
  for (let start = from, count = 0; skip(/[ \t\r\n]*/y, text, start) < text.length; count++) {
    const value = attempt(() => jsonValueAt(source, start));
    if (!(value instanceof Stop)) {
      yield value;
      start = value.end;
      continue;
    }
    const yaml = yamlDocuments(source, skip(/[^\S\n]*\n?/y, text, start));
    const first = count < 2 && attempt(() => yaml.next());
    if (!first || first instanceof Stop) throw value.wrapped((message) => asStreamError(message, value, count));
    if (!first.done) yield first.value;
    return yield* yaml;
  }
}

/** Reads one JSON value, and ignores the text after it. */
function jsonValueAt(source: Source, start: number): Node {
  const whole = attempt(() => readJson(source, start));
  if (!(whole instanceof Stop)) return whole;
  const { failure } = whole;
  if (failure.kind !== 'json-syntax' || !failure.problem.endsWith('after top-level value')) throw whole;
  return readJson(source, start, failure.at.start);
}

function asStreamError(message: string, { failure: { kind, at } }: Stop, count: number): string {
  const text = at.source?.text ?? '';
  if (kind !== 'json-syntax') return message;
  if (at.start >= text.length) return 'unexpected EOF';
  return count < 2
    ? `json: offset ${new TextEncoder().encode(text.slice(0, at.start)).length + 1}: ${message}`
    : message;
}

function skip(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : from;
}

function* yamlDocuments(source: Source, from: number): Generator<Node> {
  const { text } = source;
  let start = from;
  for (const { 0: line, 1: tail = '', index } of text.slice(from).matchAll(/(?<![^\n])---([^\n]*)\n?/g)) {
    const at = { source, start: from + index, end: from + index + line.trimEnd().length };
    const rest = tail.trim();
    if (rest && !rest.startsWith('#')) fail({ kind: 'kubectl-separator-invalid', at, rest });
    // A `---` with nothing before it is kept as the first line of its document.
    if (at.start === start) continue;
    yield readYaml(source, start, at.start);
    start = at.start + line.length;
  }
  if (start < text.length) yield readYaml(source, start, text.length);
}

function readYaml(source: Source, start: number, end: number): Node {
  return within('error converting YAML to JSON', () => readYamlAsJson(source, start, end));
}
