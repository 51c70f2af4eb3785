// `behavior: merge` works key by key, so a file takes the place of the earlier one of its name.

import { fromBase64 } from '../../../content.ts';
import { idOf } from '../../../resource/identity.ts';
import { get, getIn, itemsOf, type MapNode, type Node, textOf } from '../../../yaml/node.ts';
import { type Entry, layered } from '../../entry.ts';
import { type Finding, unlessStopped, warning } from '../../finding.ts';
import { baseName, joinPath } from '../../shared/files.ts';
import { overlaySettings } from '../../shared/overlay-settings.ts';
import { finishedSteps, type Trace } from '../../shared/steps.ts';
import { code, counted, listed, nameOf } from '../../shared/wording.ts';

export const GENERATOR_FILE_REPLACED: Entry = {
  code: 'generator-file-replaced',
  title: 'behavior: merge replaces a file whole',
  explanation:
    'Generators merge key by key, and a file is one key. Repeat the lines that should stay, or list `KEY=value` files under `envs`, where each line is a key.',
  example: () =>
    layered(
      'configMapGenerator:\n- name: settings\n  files: [app.ini]\n',
      'configMapGenerator:\n- name: settings\n  behavior: merge\n  files: [app.ini]\n',
      { 'base/app.ini': 'currency=EUR\npage=10\n', 'prod/app.ini': 'page=50\n' },
    ),
};

export function replacedFiles(trace: Trace): Finding[] {
  return finishedSteps(trace, 'generate').flatMap(({ step: { at, changes }, layer }) => {
    const { before, after } = changes[0] ?? {};
    if (!before || !after || textOf(get(at as Node, 'behavior')) !== 'merge') return [];
    return itemsOf(get(at as Node, 'files')).flatMap((file): Finding[] => {
      const [first = '', second] = textOf(file).split('=');
      const key = second === undefined ? baseName(first) : first;
      const overlay = unlessStopped(() =>
        overlaySettings(key, storedText(before.node, key), storedText(after.node, key)),
      );
      if (!overlay?.lost.length) return [];
      const { lost, isPartial, merged } = overlay;
      const path = joinPath(layer.dir, second ?? first);
      return warning('generator-file-replaced', {
        // A file that repeats most of the old one was probably written to stand alone.
        isNote: !isPartial,
        message: `This file replaces ${code(key)} of ${nameOf(before.node)} whole, dropping ${counted(lost.length, 'setting')}`,
        at: file,
        label: 'not merged with the earlier file',
        why: '`behavior: merge` works key by key, and a file is one key. To merge line by line, list `KEY=value` files under `envs` in both places.',
        notes: idOf(after.node).kind !== 'Secret' && `Lost: ${listed(lost.map(code))}.`,
        candidates: () =>
          isPartial && { title: 'Repeat the lost settings in this file', changes: { [path]: merged() } },
      });
    });
  });
}

function storedText(resource: MapNode, key: string): string {
  const text = textOf(getIn(resource, ['data', key]));
  if (idOf(resource).kind !== 'Secret') return text;
  const compact = text.replace(/\s/g, '');
  const bytes = compact.length % 4 === 0 && fromBase64(compact);
  return bytes ? new TextDecoder().decode(bytes) : '';
}
