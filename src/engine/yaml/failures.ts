import type { Messages } from '../failure.ts';
import type { MapNode, Node, Scalar, Span, Tag } from './node.ts';

export type SyntaxCause =
  | 'tab'
  | 'bad-indentation'
  | 'missing-colon'
  | 'colon-in-plain-value'
  | 'dash-after-key'
  | 'text-after-value'
  | 'unclosed-quote'
  | 'unclosed-bracket'
  | 'missing-comma'
  | 'unknown-escape'
  | 'unknown-anchor'
  /** A plain value that starts with `*`, `&`, `!`, `%`, `@`, `|`, `>` or a backtick. */
  | 'reserved-character'
  | 'template-braces'
  | 'directive'
  | 'control-character'
  | 'invalid-bytes'
  | 'other';

/** `line` and `firstLine` refer to the text that kustomize prints internally to convert to JSON, not to a file. */
export interface RepeatedKey {
  key: Scalar;
  first: Scalar;
  line: number;
  firstLine: number;
}

export type YamlFailure =
  /** `at` is the actual error. `line` is the line that go-yaml reports, often the start of the block, or 0 if none. */
  | { kind: 'yaml-syntax'; at: Span; cause: SyntaxCause; problem: string; line: number }
  /** `at` is the comment. `line` refers to the text that kustomize prints internally. */
  | { kind: 'emptied-under-comment'; at: Span; key: Scalar; resource: MapNode; problem: string; line: number }
  | { kind: 'json-syntax'; at: Span; problem: string }
  | { kind: 'invalid-document-separator'; at: Span; separator: string }
  | { kind: 'invalid-merge-key'; at: Span; problem: string }
  /** `strict` marks the error of go-yaml v2, whose `line` is the line of the value in the file. */
  | { kind: 'duplicate-key'; at: Span; repeats: readonly RepeatedKey[]; strict?: true }
  | { kind: 'non-string-key'; at: Span; key: Scalar }
  /** `dump` is the key as Go prints it. */
  | { kind: 'collection-key'; at: Span; key: Node; dump: string }
  | { kind: 'null-key'; at: Span; dump: string }
  /** A step changed a value's text but not its tag, and the two no longer agree, as in `!!int abc`. */
  | { kind: 'tag-mismatch'; at: Span; value: Scalar; found: Tag }
  | { kind: 'non-finite-number'; at: Span; value: '+Inf' | '-Inf' | 'NaN' }
  /** A string that the tools can read, but cannot read again after printing it internally. */
  | { kind: 'unprintable-string'; at: Span; value: Scalar; problem: string };

export const YAML_MESSAGES: Messages<YamlFailure> = {
  'yaml-syntax': ({ line, problem }) => `yaml: ${line > 0 ? `line ${line}: ` : ''}${problem}`,
  'emptied-under-comment': ({ line, problem }) => `yaml: line ${line}: ${problem}`,
  'json-syntax': ({ problem }) => problem,
  'invalid-document-separator': ({ separator }) => `invalid document separator: ${separator}`,
  'invalid-merge-key': ({ problem }) => problem,
  'duplicate-key': ({ repeats, strict }) =>
    ['yaml: unmarshal errors:', ...repeats.map(strict ? describeStrictRepeat : describeRepeat)].join('\n  '),
  'non-string-key': () => 'json: unsupported type: map[interface {}]interface {}',
  'collection-key': ({ dump }) => `yaml: invalid map key: ${dump}`,
  'null-key': ({ dump }) => `unsupported map key of type: %!s(<nil>), key: <nil>, value: ${dump}`,
  'tag-mismatch': ({ value, found }) => `yaml: cannot decode !!${found} \`${value.text}\` as a !!${value.tag}`,
  'non-finite-number': ({ value }) => `json: unsupported value: ${value}`,
  'unprintable-string': ({ problem }) => `yaml: ${problem}`,
};

function describeRepeat({ key, line, firstLine }: RepeatedKey): string {
  return `line ${line}: mapping key ${JSON.stringify(key.text)} already defined at line ${firstLine}`;
}

function describeStrictRepeat({ key, line }: RepeatedKey): string {
  return `line ${line}: key ${key.tag === 'str' ? JSON.stringify(key.text) : key.text} already set in map`;
}

export const MALFORMED = 'MalformedYAMLError';

/** Adds the file name to a syntax error. Like kustomize, this recognises one by the text of its message. */
export function namingFile(message: string, path: string): string {
  return message.includes(MALFORMED) ? `${message} in File: ${path}` : message;
}
