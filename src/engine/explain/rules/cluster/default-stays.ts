// A default that was worked out from another field, and does not follow when that field changes.
import { sameJson } from '../../../cluster/api/object.ts';
import { entriesOf, getIn, type Node } from '../../../yaml/node.ts';
import { toPlain } from '../../../yaml/plain.ts';
import { DEPLOYMENT, type Entry, script } from '../../entry.ts';
import { candidate, type Finding, note } from '../../finding.ts';
import { patchFirst } from '../../shared/script.ts';
import { code } from '../../shared/wording.ts';
import { blaming, fieldText, operationFor, setting, valueAt } from '../fields/refused.ts';
import { type Accepted, fieldsIn, withDefaults } from './stored.ts';

export const DEFAULT_STAYS: Entry = {
  code: 'default-stays',
  title: 'An old default stays',
  explanation:
    "The server fills a default in once, and then stores it like any other value. So `imagePullPolicy` does not follow a new tag, nor a Service's `targetPort` a new `port`. Set the field yourself.",
  example: () =>
    script(['apply -f app.yaml', 'set image deployment/api api=shop/api:latest'], { 'app.yaml': DEPLOYMENT }),
};

export function staleDefaults(accepted: Accepted): Finding[] {
  const { kind, before, written, object } = accepted;
  if (!before || written.after === before || kind.isCustom) return [];
  const staleIn = (node: Node, stored: unknown): Map<string, unknown> => {
    const fresh = fieldsIn(withDefaults(onlyWritten(node), kind), kind);
    const stale = [...fieldsIn(stored, kind)].flatMap(([id, { path, value, isWhole, isNamed }]) => {
      const now = fresh.get(id)?.value;
      const isDefault = isWhole && isNamed && getIn(node, path)?.source === null;
      return isDefault && now !== undefined && typeof now !== 'object' && !sameJson(now, value)
        ? [[JSON.stringify(path), now] as const]
        : [];
    });
    return new Map(stale);
  };
  const stale = staleIn(object, written.after.object);
  const old = stale.size > 0 ? staleIn(before.node, before.object) : stale;
  return [...stale].flatMap(([key, now]) => {
    if (old.has(key)) return [];
    const path = JSON.parse(key);
    const [stays, fresh] = [toPlain(getIn(object, path) as Node), now].map((value) => code(String(value)));
    const { at } = blaming(accepted, path, [{ at: valueAt(object, path), label: '' }]);
    return note('default-stays', {
      message: `${fieldText(accepted, path)} stays ${stays}`,
      at,
      label: `does not change ${code(String(path.at(-1)))}`,
      why: `The server filled it in by default when the object was created, and does not work it out again. A new object would get ${fresh}.`,
      candidates() {
        const edits = setting(accepted, at, path, now);
        if (edits.length > 0) return candidate(`Set it to ${fresh}`, edits);
        return candidate(
          `Set it to ${fresh} with a patch first`,
          patchFirst(accepted.sent, [operationFor(before.node, path, now)]),
        );
      },
    });
  });
}

/** Without the values that no text has set. */
function onlyWritten(node: Node): unknown {
  if (node.kind === 'list') return node.items.map(onlyWritten);
  if (node.kind === 'scalar') return node.source ? toPlain(node) : null;
  return Object.fromEntries(entriesOf(node).map(([key, value]) => [key.text, onlyWritten(value)]));
}
