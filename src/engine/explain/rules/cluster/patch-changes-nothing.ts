// A patch that the server accepts, and stores nothing of.
import { sameValue } from '../../../yaml/equal.ts';
import { get, getKey, itemsOf, textOf } from '../../../yaml/node.ts';
import { type Entry, script } from '../../entry.ts';
import { candidate, type Finding, warning } from '../../finding.ts';
import { setFlag, writtenPatch } from '../../shared/script.ts';
import { headOf } from '../../shared/spans.ts';
import { code, nameOf } from '../../shared/wording.ts';
import type { Accepted } from './stored.ts';

export const PATCH_CHANGES_NOTHING: Entry = {
  code: 'patch-changes-nothing',
  title: 'kubectl says "patched (no change)"',
  explanation:
    'The object holds those values already, perhaps as a default or in another spelling, or the server ignores the field. `status` changes only with `--subresource status`, and then nothing else does.',
  messages: { kubectl: ['patched (no change)'] },
  example: () => script(['apply -f app.yaml', `patch deployment api -p '{"status":{"replicas":3}}'`]),
};

export function idlePatch({ kind, before, written, object, sent: { request, command } }: Accepted): Finding[] {
  const patch = writtenPatch(request);
  const { subresource } = request.options;
  if (!patch || !before || subresource === 'scale') return [];
  const { body } = patch;
  const ignored = subresource ? 'spec' : 'status';
  if (kind.subresources.includes('status') && !sameValue(get(written.sent, ignored), get(before.node, ignored))) {
    const pointer = itemsOf(body)
      .map((operation) => get(operation, 'path'))
      .find((path) => textOf(path).startsWith(`/${ignored}`));
    return warning('patch-changes-nothing', {
      message: `This change to the ${code(ignored)} of ${nameOf(object)} is ignored`,
      at: getKey(body, ignored) ?? pointer ?? headOf(body),
      label: 'not stored',
      why: '`status` is written only through its subresource, and everything else only without it.',
      candidates: () =>
        !subresource &&
        written.after === before && {
          ...candidate('Patch it with `--subresource status`', setFlag(command.at, 'subresource', 'status')),
          note: 'On a real cluster, a controller soon writes the status again.',
        },
    });
  }
  const onlyTests =
    patch.type === 'json' && itemsOf(body).every((operation) => textOf(get(operation, 'op')) === 'test');
  if (written.after !== before || onlyTests) return [];
  const isRepeat = sameValue(written.sent, before.node);
  return warning('patch-changes-nothing', {
    isNote: true,
    message: `This patch leaves ${nameOf(object)} as it was`,
    at: headOf(body),
    cause: body,
    label: 'changes nothing',
    why: isRepeat
      ? 'The object is already as the patch would have it, whether from its file or by default.'
      : 'The server undoes the change as it reads the result: it respells quantities, drops empty values, and fills a default in again where one is removed.',
  });
}
