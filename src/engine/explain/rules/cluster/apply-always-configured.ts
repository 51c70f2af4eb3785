// A client-side apply that sends a patch, and so says "configured", though nothing changes.

import { samePathIn } from '../../../trace/history.ts';
import { sameValue } from '../../../yaml/equal.ts';
import {
  childrenOf,
  entriesOf,
  get,
  getIn,
  isNull,
  itemsOf,
  type Node,
  type Path,
  textOf,
} from '../../../yaml/node.ts';
import { toPlain } from '../../../yaml/plain.ts';
import { DEPLOYMENT, type Entry, script } from '../../entry.ts';
import { candidate, type Finding, note } from '../../finding.ts';
import { remove, replaceValue } from '../../shared/edits.ts';
import { nameSpanOf } from '../../shared/spans.ts';
import { nameOf } from '../../shared/wording.ts';
import { keyAt, shownAt, valueAt } from '../fields/refused.ts';
import type { Accepted } from './stored.ts';

export const APPLY_ALWAYS_CONFIGURED: Entry = {
  code: 'apply-always-configured',
  title: 'kubectl apply says "configured" every time',
  explanation:
    'kubectl compares the file with the stored object, and says "configured" if they differ. The server stores `0.5` as `500m` and drops empty values, so such a file always differs. Write each value as it is stored.',
  example: () =>
    script(['apply -f app.yaml', 'apply -f app.yaml'], {
      'app.yaml': `${DEPLOYMENT}        resources:\n          limits: {cpu: 0.5}\n`,
    }),
};

const MOST_SHOWN = 4;

interface Difference {
  readonly path: Path;
  readonly node: Node;
  readonly stored: Node | undefined;
}

export function alwaysConfigured({ before, written, object, sent: { request } }: Accepted): Finding[] {
  const { manifest } = request;
  if (request.verb !== 'patch' || !manifest || written.after !== before || childrenOf(request.patch.body).length === 0)
    return [];
  const differences = differencesIn(manifest, [], (path) => getIn(object, samePathIn(object, manifest, path) ?? path));
  const marks = differences.map(({ path, node, stored }) => ({
    at: valueAt(manifest, path),
    label: stored
      ? `stored as ${shownAt({ object }, samePathIn(object, manifest, path) ?? path) ?? 'something else'}`
      : isEmpty(node)
        ? 'not stored, since it is empty'
        : 'not stored',
  }));
  const [first = { at: nameSpanOf(manifest), label: 'differs from what is stored' }, ...others] = marks;
  const fixable = differences.filter(({ node, stored }) => (stored ? stored.kind === 'scalar' : isEmpty(node)));
  return note('apply-always-configured', {
    ...first,
    message: `Every apply says that ${nameOf(manifest)} is "configured", though nothing changes`,
    why: `kubectl says "unchanged" only if the file equals the stored object. The server respells quantities, drops empty values, moves \`stringData\` into \`data\`, and fills defaults into lists that kubectl compares whole.`,
    related: others.slice(0, MOST_SHOWN),
    candidates: () =>
      candidate(
        'Write each value as the server stores it, removing the empty ones',
        fixable.map(({ path, node, stored }) =>
          stored && !isNull(node) ? replaceValue(node, toPlain(stored)) : remove(keyAt(manifest, path) as Node),
        ),
      ),
  });
}

function isEmpty(node: Node): boolean {
  return node.kind === 'scalar' ? !toPlain(node) : childrenOf(node).length === 0;
}

/** The values of a manifest that the stored object lacks, or has in another form. */
function differencesIn(node: Node, path: Path, storedAt: (path: Path) => Node | undefined): Difference[] {
  const stored = storedAt(path);
  if (!node.source && node.kind === 'scalar') return [];
  if (!stored || node.kind === 'scalar') return sameValue(node, stored) || !node.source ? [] : [{ path, node, stored }];
  const steps = node.kind === 'map' ? entriesOf(node).map(([key]) => textOf(key)) : [...itemsOf(node).keys()];
  return steps.flatMap((step) =>
    differencesIn(
      (typeof step === 'string' ? get(node, step) : itemsOf(node)[step]) as Node,
      [...path, step],
      storedAt,
    ),
  );
}
