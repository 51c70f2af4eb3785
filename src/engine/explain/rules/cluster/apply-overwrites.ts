// What an apply or a replace does to fields that someone else has set.
import { sameJson } from '../../../cluster/api/object.ts';
import { ownersIn } from '../../../cluster/ownership/managed-fields.ts';
import { samePathIn } from '../../../trace/history.ts';
import { getIn, isNull } from '../../../yaml/node.ts';
import { toPlain } from '../../../yaml/plain.ts';
import { DEPLOYMENT, type Entry, script } from '../../entry.ts';
import { candidate, type Finding, warning } from '../../finding.ts';
import { setAt } from '../../shared/edits.ts';
import { writesBefore } from '../../shared/script.ts';
import { nameSpanOf } from '../../shared/spans.ts';
import { code, counted, nameOf } from '../../shared/wording.ts';
import { fieldText, shownAt, valueAt } from '../fields/refused.ts';
import { managersText } from './field-conflict.ts';
import { type Accepted, fieldsIn, outermostMissing } from './stored.ts';

export const APPLY_OVERWRITES: Entry = {
  code: 'apply-overwrites',
  title: 'An apply undoes what someone else has set',
  explanation:
    'Whatever the file has, or had at the last apply, is set or removed whole. So taking `replicas` out drops a scaled Deployment to one, and taking `labels` out removes the labels of others too.',
  example: () =>
    script(['apply -f old.yaml', 'scale deployment api --replicas=6', 'apply -f app.yaml'], {
      'old.yaml': DEPLOYMENT.replace('spec:\n', 'spec:\n  replicas: 2\n'),
      'app.yaml': DEPLOYMENT,
    }),
};

/** These write whole files, so what they own is an earlier version of this one. */
const FILE_MANAGERS = /^kubectl-(?:create|replace|client-side-apply|last-applied)$|^before-first-apply$/;

export function overwrittenFields({ kind, before, written, sent, trace }: Accepted): Finding[] {
  const { request, command } = sent;
  const { manifest, options } = request;
  if (!before || !manifest || written.after === before || options.force) return [];
  const twin = writesBefore(trace, sent).find((other) => other.command === command)?.request.manifest;
  if (twin && twin.source === manifest.source && twin.start !== manifest.start) {
    return warning('apply-overwrites', {
      message: `This command applies ${nameOf(manifest)} twice`,
      at: nameSpanOf(manifest),
      label: 'takes the place of the first',
      why: 'Two documents for one object are not merged. The second is a new version, so it removes what only the first has.',
      related: { at: nameSpanOf(twin), label: 'the first' },
    });
  }

  const [held, stored, has] = [
    fieldsIn(before.object, kind),
    fieldsIn(written.after.object, kind),
    fieldsIn(toPlain(manifest), kind),
  ];
  const ownersOf = ownersIn(before.object, kind);
  const othersAt = (id: string): ReturnType<typeof ownersOf> =>
    ownersOf(held.get(id)?.path ?? []).filter(
      ({ manager = '', subresource }) =>
        subresource === 'scale' ||
        !(manager === options.manager || manager === 'kubectl' || FILE_MANAGERS.test(manager)),
    );
  const leaves = [...held].flatMap(([id, { isWhole, value }]) =>
    isWhole && !sameJson(value, stored.get(id)?.value) && othersAt(id)[0] ? id : [],
  );
  const isNulled = (id: string): boolean =>
    [...has].some(([outer, { value }]) => value === null && id.startsWith(outer));
  const [leaf] = leaves.filter((id) => !isNulled(id)).sort((a, b) => Number(has.has(a)) - Number(has.has(b)));
  if (!leaf) return [];
  const ids = outermostMissing([leaf, ...leaves], stored);
  const path = held.get(ids[0] ?? leaf)?.path ?? [];
  const now = stored.get(ids[0] ?? leaf)?.path;
  const old = { object: before.node };
  const [from, to] = [shownAt(old, path), now && shownAt({ object: written.after.node }, now)];
  const isInFile = has.has(leaf);
  const parent = path.slice(0, -1);
  // The file drops a whole map, of which the field is an entry.
  const isMapDropped =
    request.verb === 'patch' &&
    !now &&
    isNull(getIn(request.patch.body, samePathIn(request.patch.body, before.node, parent) ?? parent));
  const isReset = request.verb === 'patch' && now && !isInFile;
  return warning('apply-overwrites', {
    isNote: !isMapDropped && !isReset,
    message: `${fieldText(old, path)} ${!now ? 'is removed' : from && to ? `goes from ${from} to ${to}` : 'is overwritten'}, though ${code(othersAt(leaf)[0]?.manager ?? '')} set it`,
    at: isInFile ? valueAt(manifest, has.get(leaf)?.path ?? []) : nameSpanOf(manifest),
    about: request.lineage,
    label: isInFile ? 'applied over it' : 'leaves it out',
    why: `${
      request.verb === 'update'
        ? '`kubectl replace` stores the file as it is, and keeps nothing of the old object.'
        : isInFile
          ? 'An apply sets whatever the file has, and a list without merge keys as a whole.'
          : `What the last apply had and this file lacks is removed whole, with all that others have put there${isReset ? ', and a default takes its place' : ''}.`
    } This was set by ${managersText(othersAt(leaf), trace, sent)}.`,
    related: [
      { at: valueAt(before.node, path), label: 'set here' },
      { at: command.at, label: 'applied here' },
    ],
    notes: ids.length > 1 && `The same happens to ${counted(ids.length - 1, 'more field')}.`,
    candidates: () =>
      isMapDropped &&
      !parent.some((step) => typeof step === 'number') &&
      candidate(`Keep an empty ${code(String(parent.at(-1)))} in the file`, setAt(manifest, parent, {})),
  });
}
