// Kubernetes tells ports apart by number and protocol, and neither merge quite does.

import { code, listed } from '../../../words.ts';
import { setAt } from '../../../yaml/edit/index.ts';
import { get, type Node } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { containerPatch, kubectl } from '../../examples.ts';
import { type Candidate, warning } from '../../finding.ts';
import type { MergeFinding, MergeStep } from './helpers/checks.ts';
import { type Clash, clashesIn } from './helpers/second-key.ts';
import { directiveOf, type ListSpot, type Merge } from './helpers/spots.ts';

export const PORT_PROTOCOL_CLASH: readonly Entry[] = [
  {
    code: 'port-protocol-clash',
    title: 'Two ports share a number, and one is lost',
    explanation:
      'kubectl pairs ports by number alone, so TCP and UDP on one number collide: use a JSON patch. kustomize also goes by `protocol`, provided that every port states it.',
    example: () => kubectl('strategic', containerPatch('ports:\n- {name: quic, containerPort: 8080, protocol: UDP}\n')),
  },
];

export const PORT_KEYS = ['port', 'containerPort'];

export const HOW_PORTS_MERGE = {
  kubectl: 'kubectl tells ports apart by number alone, whatever their protocol.',
  kustomize: 'kustomize tells ports apart by number and `protocol`, and does not know that no protocol means TCP.',
};

export function clashingPorts(list: ListSpot, step: MergeStep): MergeFinding[] {
  if (!PORT_KEYS.includes(list.keys[0] as string)) return [];
  const { tool } = list.merge;
  return clashesIn(list, 'protocol', step).flatMap((clash) => {
    const { items, variantOf, details } = clash;
    const outcome = outcomeOf(clash, list.merge);
    const candidates = (): Candidate[] => [
      ...(tool === 'kustomize' ? statingProtocols(items, variantOf) : []),
      ...details.candidates(),
    ];
    return outcome
      ? warning('port-protocol-clash', { ...details, ...outcome, why: HOW_PORTS_MERGE[tool], candidates })
      : [];
  });
}

function outcomeOf(clash: Clash, { name, tool }: Merge): { message: string; label?: string } | undefined {
  const { text, items, lost, isDoubled, isIgnored } = clash;
  const deletes = items.some(directiveOf);
  if (lost && deletes)
    return { message: `This deletes port ${text}/${lost} of ${name} too`, label: 'matches every protocol' };
  if (lost) return { message: `${name} loses port ${text}/${lost}` };
  if (isDoubled && deletes) return { message: `Port ${text} of ${name} is not deleted`, label: 'matches no item' };
  if (isDoubled && tool === 'kustomize') return { message: `${name} ends up with port ${text} twice` };
  return isIgnored ? { message: `This change to port ${text} of ${name} is lost` } : undefined;
}

export function statingProtocols(ports: readonly Node[], protocolOf: (port: Node) => string): Candidate[] {
  const bare = ports.filter((port) => !get(port, 'protocol'));
  const lines = [...new Set(bare.map((port) => code(`protocol: ${protocolOf(port)}`)))];
  const edits = bare.map((port) => setAt(port, ['protocol'], protocolOf(port)));
  return [candidate(`Write ${listed(lines)} where it is left out`, edits)];
}
