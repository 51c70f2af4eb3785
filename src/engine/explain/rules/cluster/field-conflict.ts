// A server-side apply that would change what another manager owns.
import type { ManagedFieldsEntry } from 'kubernetes-types/meta/v1.d.ts';
import type { Conflict } from '../../../cluster/api/refusal.ts';
import { samePathIn } from '../../../trace/history.ts';
import { DEPLOYMENT, type Entry, script } from '../../entry.ts';
import { candidate, error, type Finding } from '../../finding.ts';
import { lineText, type PlacedRequest, setFlag, writesBefore } from '../../shared/script.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, counted, listed } from '../../shared/wording.ts';
import { fieldText, type Refused, setting, shownAt, valueAt } from '../fields/refused.ts';

export const FIELD_CONFLICT: Entry = {
  code: 'field-conflict',
  title: 'Another manager owns the field',
  explanation:
    'The server records who set each field, and a server-side apply may not change one that someone else owns. Take it over with `--force-conflicts`, or leave it out of the file.',
  messages: { server: ['Apply failed with … conflict'] },
  example: () =>
    script(
      ['apply --server-side -f app.yaml', 'scale deployment api --replicas=5', 'apply --server-side -f app.yaml'],
      {
        'app.yaml': DEPLOYMENT.replace('spec:\n', 'spec:\n  replicas: 2\n'),
      },
    ),
};

const MOST_SHOWN = 4;

/** "`kubectl-patch` (line 2 of commands.sh)". */
export function managersText(owners: readonly ManagedFieldsEntry[], trace: Trace, sent: PlacedRequest): string {
  const texts = owners.map(({ manager = '', operation, subresource }) => {
    const write = writesBefore(trace, sent).find(
      ({ request: { options, verb } }) =>
        options.manager === manager &&
        (verb === 'apply') === (operation === 'Apply') &&
        options.subresource === subresource,
    );
    return `${code(manager)}${write && write.request.verb !== 'restore' ? ` (${lineText(write.command)})` : ''}`;
  });
  return listed([...new Set(texts)]);
}

export function conflicting(refused: Refused, conflicts: readonly Conflict[]): Finding[] {
  const { object, sent, trace } = refused;
  const paths = [...new Map(conflicts.map(({ field, path }) => [field, path])).values()];
  const [path, ...others] = paths;
  const old = sent?.request.before?.node;
  if (!sent || !path || !old) return [];
  const owners = conflicts.map(({ owner }) => owner);
  const names = listed([...new Set(owners.map(({ manager = '' }) => code(manager)))]);
  const oldPath = samePathIn(old, object, path);
  const held = oldPath && shownAt({ object: old }, oldPath);
  const at = valueAt(object, path);
  const them = others.length > 0 ? 'them' : 'it';
  return error('field-conflict', {
    message: `${fieldText(refused, path)}${others[0] ? `, with ${counted(others.length, 'more field')},` : ''} belongs to ${names}`,
    at,
    about: sent.request.lineage,
    label: held ? `the cluster holds ${held}` : 'differs from what the cluster holds',
    why: `A server-side apply may not change a field that another manager has set. Here that is ${managersText(owners, trace, sent)}.`,
    related: [
      others.slice(0, MOST_SHOWN).map((other) => ({ at: valueAt(object, other), label: 'conflicts too' })),
      oldPath && { at: valueAt(old, oldPath), label: 'set here' },
    ],
    notes:
      owners.some(({ manager }) => manager === sent.request.options.manager) &&
      'One name counts as two managers if it both applies and updates.',
    candidates: () => [
      {
        ...candidate(`Take ${them} over with \`--force-conflicts\``, setFlag(sent.command.at, 'force-conflicts')),
        note: `That overwrites what ${names} set.`,
        isDoubtful: true,
      },
      candidate(
        `Remove ${them} from the file, and leave ${them} to ${names}`,
        paths.map((one) => setting(refused, valueAt(object, one), one, undefined)),
      ),
    ],
  });
}
