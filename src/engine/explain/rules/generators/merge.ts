// What a generator with `behavior: merge` does not merge.

import { fromBase64 } from '../../../content.ts';
import { attempt, Stop } from '../../../failure.ts';
import { baseName, joinPath } from '../../../kustomize/files/paths.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import type { PlacedStep } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code, counted, listed } from '../../../words.ts';
import { setAt } from '../../../yaml/edit/index.ts';
import { get, getIn, itemsOf, type MapNode, type Node, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Finding } from '../../finding.ts';
import { overlaySettings } from '../../shared/overlay-settings.ts';
import { finishedSteps } from '../../shared/steps.ts';

export function generatorMerges(trace: Trace): Finding[] {
  return finishedSteps(trace, 'generate').flatMap((placed) => {
    const entry = placed.step.at as MapNode;
    const { before, after } = placed.step.changes[0] ?? {};
    if (!before || !after || textOf(get(entry, 'behavior')) !== 'merge') return [];
    return [
      ...itemsOf(get(entry, 'files')).flatMap((file) => replacedFile(file, before.node, after.node, placed)),
      ...lostType(entry, before.node, after.node),
    ];
  });
}

function storedText(resource: MapNode, key: string): string {
  const text = textOf(getIn(resource, ['data', key]));
  if (idOf(resource).kind !== 'Secret') return text;
  const compact = text.replace(/\s/g, '');
  const bytes = compact.length % 4 === 0 && fromBase64(compact);
  return bytes ? new TextDecoder().decode(bytes) : '';
}

function replacedFile(file: Node, before: MapNode, after: MapNode, placed: PlacedStep): Finding[] {
  const [first = '', second] = textOf(file).split('=');
  const key = second === undefined ? baseName(first) : first;
  const old = storedText(before, key);
  const overlay = attempt(() => overlaySettings(key, old, storedText(after, key)));
  if (overlay instanceof Stop || overlay.lost.length === 0) return [];
  const { lost, isPartial, merged } = overlay;
  const isSecret = idOf(after).kind === 'Secret';
  return [
    {
      code: 'generator-file-replaced',
      // A file that repeats most of the old one was probably written to stand alone.
      severity: isPartial ? 'warning' : 'note',
      message: `This file replaces ${code(key)} of ${nameOf(before)} whole, dropping ${counted(lost.length, 'setting')}`,
      at: file,
      label: 'not merged with the earlier file',
      why: '`behavior: merge` works key by key, and a file is one key. To merge line by line, list `KEY=value` files under `envs` in both places.',
      notes: isSecret ? [] : [`Lost: ${listed(lost.map(code))}.`],
      candidates: () => [
        {
          title: 'Repeat the lost settings in this file',
          changes: { [joinPath(placed.layer.dir, second ?? first)]: merged() },
        },
      ],
    },
  ];
}

function lostType(entry: MapNode, before: MapNode, after: MapNode): Finding[] {
  const type = textOf(get(before, 'type'));
  if (!type || get(entry, 'type') || type === textOf(get(after, 'type'))) return [];
  return [
    {
      code: 'generator-type-lost',
      severity: 'warning',
      message: `This merge turns ${nameOf(before)} from ${code(type)} into \`Opaque\``,
      at: get(entry, 'behavior') ?? entry,
      label: 'keeps the data, not the type',
      why: 'A merge keeps the earlier data, labels and annotations. The `type` is that of the last generator, and `Opaque` where it gives none.',
      candidates: () => [candidate(`Repeat ${code(`type: ${type}`)}`, setAt(entry, ['type'], type))],
    },
  ];
}
