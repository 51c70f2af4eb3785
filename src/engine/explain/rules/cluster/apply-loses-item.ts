// An item that the manifest has and the cluster lacks, after a client-side apply.
import { SEPARATOR } from '../../../cluster/ownership/fields.ts';
import type { CommandRun } from '../../../cluster/records.ts';
import type { Failure } from '../../../failure.ts';
import { schemaAt, schemaView } from '../../../schema-view/view.ts';
import { get, getIn, textOf } from '../../../yaml/node.ts';
import { DEPLOYMENT, type Entry, script } from '../../entry.ts';
import { type Candidate, candidate, error, type Finding, type Some, warning } from '../../finding.ts';
import { replaceSpan } from '../../shared/edits.ts';
import { commandsUntilFailure, setFlag, wordsAt } from '../../shared/script.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, nameOf, placeText } from '../../shared/wording.ts';
import { keyAt } from '../fields/refused.ts';
import { type Accepted, defaultedFields, fieldsIn, outermostMissing } from './stored.ts';

export const APPLY_LOSES_ITEM: Entry = {
  code: 'apply-loses-item',
  title: 'kubectl apply loses an item that the file has',
  explanation:
    'Client-side apply tells items apart by one key. Taking one of two variables of the same name out of the file removes both, and a UDP port collides with the TCP port of the same number. `kubectl replace` stores the list as the file has it, and server-side apply tells protocols apart.',
  messages: { kubectl: ["error when applying patch…doesn't match $setElementOrder list"] },
  example: () =>
    script(['apply -f old.yaml', 'apply -f app.yaml'], {
      'old.yaml': DEPLOYMENT,
      'app.yaml': `${DEPLOYMENT}        - {name: quic, containerPort: 8080, protocol: UDP}\n`,
    }),
};

export function lostItems({ kind, written, sent: { request, command } }: Accepted): Finding[] {
  const { manifest, verb } = request;
  if (verb !== 'patch' || !manifest || kind.isCustom) return [];
  const [wanted, stored] = [defaultedFields(manifest, kind), fieldsIn(written.after.object, kind)];
  const lost = [...wanted.keys()].filter((id) => id.split(SEPARATOR).at(-1)?.startsWith('k:') && !stored.has(id));
  return outermostMissing(lost, stored).flatMap((id) => {
    const path = wanted.get(id)?.path ?? [];
    const item = getIn(manifest, path);
    const [key = 'name'] = schemaAt(schemaView().merging('kubectl', manifest), path.slice(0, -1))?.mergeKeys ?? [];
    const isPort = path.at(-2) === 'ports';
    const text = textOf(get(item, key)) + (isPort ? `/${textOf(get(item, 'protocol')) || 'TCP'}` : '');
    return warning('apply-loses-item', {
      message: `${nameOf(manifest)} ends up without ${code(text)} in ${placeText(path.slice(0, -1))}, though the file has it`,
      at: keyAt(manifest, path),
      label: 'not in the cluster',
      why: `\`kubectl apply\` tells these items apart by ${code(key)} alone${isPort ? ', whatever their protocol' : ''}. Where two share one, in this file or the last, a change or a removal that is meant for one also hits the other.`,
      related: { at: command.at, label: 'applied here' },
      candidates: () => otherWays(command, isPort),
    });
  });
}

/** With two items of one key, the patch that kubectl works out contradicts itself. The user has written no directive. */
export function unworkablePatch({ kind, at }: Failure, trace: Trace): Finding[] | undefined {
  const command = commandsUntilFailure(trace).at(-1);
  if (command?.name !== 'apply' || kind !== 'strategic-order-mismatch') return undefined;
  return error('apply-loses-item', {
    message: '`kubectl apply` cannot work out a patch for this list',
    at,
    label: 'has two items with one key',
    why: 'It tells items apart by one key, such as `name`. Two items share one, in this file or in the cluster, so the order that it sends does not fit its own patch.',
    candidates: () => otherWays(command, false),
  });
}

/** Server-side apply tells ports apart by their protocol too. Other items that share a key are a conflict there. */
function otherWays({ at }: CommandRun, isPort: boolean): Some<Candidate> {
  const word = wordsAt(at).find(({ text }) => text === 'apply');
  return [
    isPort && candidate('Apply it with `--server-side`', setFlag(at, 'server-side')),
    word && {
      ...candidate('Use `kubectl replace --save-config`', replaceSpan(word, 'replace --save-config')),
      note: 'That also drops what others have set on the object.',
      admitsLoss: true,
    },
  ];
}
