// A map or list that a patch empties, under a key that has a comment.

import type { Scalar, Span } from '../../../yaml/node.ts';
import { lineStartAt } from '../../../yaml/syntax/lines.ts';
import { DEPLOYMENT, type Entry, mergePatch, podPatch } from '../../entry.ts';
import { type Candidate, candidate, failures } from '../../finding.ts';
import { replaceSpan } from '../../shared/edits.ts';
import { code, nameOf } from '../../shared/wording.ts';

export const EMPTIED_UNDER_COMMENT: Entry = {
  code: 'emptied-under-comment',
  title: 'A patch empties a list or map whose key has a comment',
  explanation:
    'Under `volumes: # scratch`, kustomize prints the emptied list in the wrong column and then cannot read its own text. The line number counts in that text, not in a file. Move the comment above the key.',
  messages: {
    kustomize: [
      "map[string]interface {}…yaml: line …: could not find expected ':'",
      "Error: yaml: line …: could not find expected ':'",
    ],
  },
  example: () =>
    mergePatch(podPatch('volumes:\n- name: tmp\n  $patch: delete\n'), {
      'app.yaml': `${DEPLOYMENT}      volumes: # scratch\n      - {name: tmp, emptyDir: {}}\n`,
    }),
};

export const EMPTIED_FAILURES = failures('emptied-under-comment', {
  'emptied-under-comment': ({ at, key, resource }) => ({
    message: `kustomize cannot print the emptied ${code(key.text)} of ${nameOf(resource)}, because of this comment`,
    label: `a patch removes all that is under ${code(key.text)}`,
    why: 'kustomize prints the comment, puts the `[]` or `{}` at the start of the next line, and then fails to read its own text. The line number in its error counts in that text.',
    candidates: () => commentMovedUp(key, at),
  }),
});

function commentMovedUp(key: Scalar, comment: Span): Candidate {
  const text = key.source?.text ?? '';
  const start = lineStartAt(text, key.start);
  const line = text.slice(start, comment.start).trimEnd();
  const margin = line.slice(0, line.length - line.trimStart().length);
  const lineBreak = text[comment.end] === '\r' ? '\r\n' : '\n';
  const moved = `${margin}${text.slice(comment.start, comment.end)}${lineBreak}${line}`;
  return candidate(`Move the comment above ${code(key.text)}`, replaceSpan({ ...comment, start }, moved));
}
