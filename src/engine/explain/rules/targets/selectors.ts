// A regular expression or a label selector that does not parse.

import type { FailureOf } from '../../../failure.ts';
import { code } from '../../../words.ts';
import { replaceText } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { type Span, textOf } from '../../../yaml/node.ts';
import { spanWithin } from '../../../yaml/position.ts';
import { candidate } from '../../candidate.ts';
import { type Candidate, error, type FailureRules } from '../../finding.ts';

export const SELECTOR_FAILURES: FailureRules<FailureOf<'bad-regex' | 'bad-label-selector'>> = {
  'bad-regex'({ at, pattern, problem }) {
    const looksAround = /\(\?<?[=!]/.test(pattern);
    const isGlob = /(?:^|[|(])[*?]/.test(pattern) && !looksAround;
    return error('target-bad-regex', {
      message: isGlob
        ? `${code(pattern)} is a wildcard, where a regular expression belongs`
        : `${code(pattern)} is not a valid regular expression`,
      at,
      label: problem,
      why: looksAround
        ? "Go's regular expressions cannot look ahead or behind. To leave resources out, list the wanted names with `|`, or use a `labelSelector` with `!=`."
        : isGlob
          ? 'In a regular expression `*` repeats what stands before it. Any text is `.*`.'
          : 'This text is read as a regular expression, in which brackets must pair up and a backslash makes one an ordinary character.',
      candidates() {
        const meant = isGlob
          ? [pattern.replace(/(?<!\.)\*+/g, '.*').replaceAll('?', '.')]
          : [pattern.replace(/[\\^$*+?()[\]{}]/g, '\\$&')];
        const closed = problem.startsWith('missing closing') ? [pattern + problem.slice(-1)] : [];
        return looksAround ? [] : [...closed, ...meant].flatMap((text) => rewritten(at, pattern, text));
      },
    });
  },

  'bad-label-selector'({ at, selector, token }) {
    const node = siteOf(at)?.node;
    const from = token ? selector.indexOf(token) : -1;
    return error('label-selector-invalid', {
      message: `${code(selector)} is not a valid selector`,
      at: node?.kind === 'scalar' && from >= 0 ? spanWithin(node, from, from + token.length) : at,
      label: token ? 'not allowed here' : 'ends too early',
      why: 'A selector reads `app=api,tier!=db` or `env in (dev,test)`. It takes no wildcards or quotes, and each value must be fit for a label, even in an `annotationSelector`.',
      candidates() {
        const meant = selector
          .replace(/["'{}]/g, '')
          .replace(/\s*:\s*/g, '=')
          .replace(/\s*(?:&&|;|\sand\s)\s*|(?<==[\w.-]+)\s+(?=[\w./-]+!?=)/gi, ',')
          .replace(/\bnot in\b/g, 'notin')
          .replace(/\b(in|notin) *\[(.*?)\]/g, '$1 ($2)')
          .replace(
            /(!?)=\(?([\w.-]+(?:\|[\w.-]+)+)\)?/g,
            (_, not: string, values: string) => ` ${not && 'not'}in (${values.replaceAll('|', ',')})`,
          )
          .replace(/=\.?\*(?=,|$)|,\s*$/g, '');
        return rewritten(at, selector, meant);
      },
    });
  },
};

function rewritten(at: Span, old: string, text: string): Candidate[] {
  const node = siteOf(at)?.node;
  const from = textOf(node).lastIndexOf(old);
  return node?.kind === 'scalar' && from >= 0
    ? [candidate(`Write ${code(text)}`, replaceText(node, from, from + old.length, text))]
    : [];
}
