// A field that is read as a regular expression, and does not parse as one.

import { type Span, textOf } from '../../../yaml/node.ts';
import { type Entry, jsonPatch, operation } from '../../entry.ts';
import { type Candidate, candidate, failures } from '../../finding.ts';
import { replaceText, siteOf } from '../../shared/edits.ts';
import { code } from '../../shared/wording.ts';
import { asPattern } from './exclusions.ts';

export const TARGET_BAD_REGEX: Entry = {
  code: 'target-bad-regex',
  title: 'A target is not a regular expression',
  explanation:
    'The kind, name and namespace of a target are regular expressions, not globs. Write `.*` for any text, or leave the field out.',
  messages: { kustomize: ['error parsing regexp'] },
  example: () => jsonPatch(operation('add', '/spec/replicas', '2'), 'kind: Deployment, name: "*"'),
};

export const REGEX_FAILURES = failures('target-bad-regex', {
  'bad-regex'({ at, pattern, problem }) {
    const looksAround = /\(\?<?[=!]/.test(pattern);
    const isGlob = /(?:^|[|(])[*?]/.test(pattern) && !looksAround;
    return {
      message: isGlob
        ? `${code(pattern)} is a wildcard, where a regular expression belongs`
        : `${code(pattern)} is not a valid regular expression`,
      label: problem,
      why: looksAround
        ? "Go's regular expressions cannot look ahead or behind. To leave resources out, list the wanted names with `|`, or use a `labelSelector` with `!=`."
        : isGlob
          ? 'In a regular expression `*` repeats what stands before it. Any text is `.*`.'
          : 'This text is read as a regular expression, in which brackets must pair up and a backslash makes one an ordinary character.',
      candidates() {
        const meant = isGlob ? asPattern(pattern) : pattern.replace(/[\\^$*+?()[\]{}]/g, '\\$&');
        const closed = problem.startsWith('missing closing') ? [pattern + problem.slice(-1)] : [];
        return !looksAround && [...closed, meant].flatMap((text) => rewritten(at, pattern, text));
      },
    };
  },
});

function rewritten(at: Span, old: string, text: string): Candidate[] {
  const node = siteOf(at)?.node;
  const from = textOf(node).lastIndexOf(old);
  return node?.kind === 'scalar' && from >= 0
    ? [candidate(`Write ${code(text)}`, replaceText(node, from, from + old.length, text))]
    : [];
}
