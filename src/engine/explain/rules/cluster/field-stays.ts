// A field that an earlier manifest had and this one lacks, and that the cluster still holds.
import { sameJson } from '../../../cluster/api/object.ts';
import { isWithin } from '../../../cluster/ownership/fields.ts';
import { ownersIn } from '../../../cluster/ownership/managed-fields.ts';
import { getIn, type Node, type Path } from '../../../yaml/node.ts';
import { toPlain } from '../../../yaml/plain.ts';
import { configMap, type Entry, script } from '../../entry.ts';
import { candidate, type Finding, warning } from '../../finding.ts';
import { patchFirst, writesBefore } from '../../shared/script.ts';
import { nameSpanOf } from '../../shared/spans.ts';
import { code, listed, placeText } from '../../shared/wording.ts';
import { fieldText, keyAt, operationFor } from '../fields/refused.ts';
import { managersText } from './field-conflict.ts';
import { type Accepted, defaultedFields, fieldsIn, outermostMissing } from './stored.ts';

export const FIELD_STAYS: Entry = {
  code: 'field-stays',
  title: 'A field stays after it has left the file',
  explanation:
    'Client-side apply removes only what is in its last-applied annotation, and server-side apply only what no other manager owns. A key of `stringData` lives on in `data`, and `serviceAccountName` in `serviceAccount`. Remove such a field with a patch.',
  messages: { kubectl: ['is missing the kubectl.kubernetes.io/last-applied-configuration annotation'] },
  example: () =>
    script(['create -f old.yaml', 'apply -f new.yaml'], {
      'old.yaml': configMap('settings', '  mode: live\n  debug: "on"\n'),
      'new.yaml': configMap('settings'),
    }),
};

export function isApply({ sent: { request } }: Accepted): boolean {
  return request.manifest !== undefined && (request.verb === 'apply' || request.verb === 'patch');
}

/** The manifest that this one follows. Another manager's is a different file, not an earlier version. */
export function earlierManifest({ trace, sent }: Accepted): Node | undefined {
  const { request } = sent;
  const family = (manager: string): string => manager.replace(/^kubectl-.*/, 'kubectl');
  const earlier = writesBefore(trace, sent).find(
    ({ request: { manifest, options, verb } }) =>
      manifest && verb !== 'restore' && family(options.manager) === family(request.options.manager),
  );
  return earlier?.request.manifest ?? (request.verb === 'patch' ? request.lastApplied : undefined);
}

export function stayingFields(accepted: Accepted): Finding[] {
  const { kind, before, written, sent, trace, object } = accepted;
  const { manifest, options, verb } = sent.request;
  const earlier = before && isApply(accepted) && !options.subresource ? earlierManifest(accepted) : undefined;
  if (!earlier || !manifest || !before) return [];
  const [had, has] = [earlier, manifest].map((node) => fieldsIn(toPlain(node), kind));
  const [wanted, held, stored] = [
    defaultedFields(manifest, kind),
    fieldsIn(before.object, kind),
    fieldsIn(written.after.object, kind),
  ];
  const leaves = [...defaultedFields(earlier, kind)].flatMap(([id, { isWhole }]) => {
    const wasWritten = had?.has(id) || (kind.kind === 'Secret' && isWithin(id, 'f:data'));
    return isWhole &&
      wasWritten &&
      !has?.has(id) &&
      stored.has(id) &&
      !sameJson(stored.get(id)?.value, wanted.get(id)?.value)
      ? id
      : [];
  });
  const ids = outermostMissing(leaves, wanted);
  const [path, ...others] = ids.flatMap((id) => [stored.get(id)?.path ?? []]);
  if (!path) return [];

  const owners = ownersIn(
    written.after.object,
    kind,
  )(stored.get(leaves[0] ?? '')?.path ?? path).filter(
    ({ manager, operation }) => verb !== 'apply' || manager !== options.manager || operation !== 'Apply',
  );
  const holder = managersText(owners, trace, sent);
  const hasRecord =
    sent.request.verb === 'patch' && fieldsIn(toPlain(sent.request.lastApplied ?? manifest), kind).has(leaves[0] ?? '');
  const isAlias = path.at(-1) === 'serviceAccountName';
  const why = isAlias
    ? 'The server copies it to the old field `serviceAccount`, and fills it in again from there.'
    : path[0] === 'data' && !had?.has(leaves[0] ?? '')
      ? 'The server moves `stringData` into `data`. An apply then removes the key from `stringData`, where it is not.'
      : verb === 'apply' && holder
        ? `A server-side apply removes a field only if no other manager owns it, and ${holder} does.`
        : verb === 'apply' || hasRecord
          ? 'The server keeps this value where a request leaves it out.'
          : `\`kubectl apply\` removes only what its last-applied annotation lists, and this is not in there.${holder && ` It belongs to ${holder}.`}`;
  const removed = ids.flatMap((id): Path[] => {
    const own = held.get(id)?.path;
    return own ? [own, ...(own.at(-1) === 'serviceAccountName' ? [own.with(-1, 'serviceAccount')] : [])] : [];
  });
  return warning('field-stays', {
    // Leaving `replicas` to an autoscaler, or an address to the server, is what one takes it out for.
    isNote: others.length === 0 && /^(?:replicas|clusterIP|nodePort)$/.test(String(path.at(-1))),
    message: `${fieldText(accepted, path)} stays, though the file no longer has it`,
    at: nameSpanOf(manifest),
    about: `${sent.request.lineage} ${ids[0]}`,
    label: `does not remove ${placeText(path)}`,
    why,
    related: [
      { at: keyAt(object, path), label: 'still there' },
      { at: sent.command.at, label: 'applied here' },
    ],
    notes:
      others[0] &&
      `${others[1] ? 'These stay' : 'This stays'} too: ${listed(others.map((one) => code(textAt(getIn(object, one), one))))}.`,
    candidates: () =>
      candidate(
        `Remove ${others[0] ? 'them' : 'it'} with a patch first`,
        patchFirst(
          sent,
          lastFirst(removed).map((one) => operationFor(before.node, one, undefined)),
        ),
      ),
  });
}

function textAt(node: Node | undefined, path: Path): string {
  const name = getIn(node, ['name']);
  return typeof path.at(-1) === 'number' && name?.kind === 'scalar' ? name.text : placeText(path).replaceAll('`', '');
}

/** Removing a list item moves those after it. */
function lastFirst(paths: readonly Path[]): Path[] {
  return paths.toSorted((a, b) => b.join('/').localeCompare(a.join('/'), 'en', { numeric: true }));
}
