// Entries of `patches` that are the patch or its file name, with no `patch:` or `path:` before it.

import { code } from '../../../words.ts';
import { asWritten, renderYaml, replaceValue, type Value, wrapUnder } from '../../../yaml/edit/index.ts';
import {
  entriesOf,
  get,
  isNull,
  itemsOf,
  type MapNode,
  type Node,
  type Scalar,
  type Span,
} from '../../../yaml/node.ts';
import { headOf, writtenText } from '../../shared/spans.ts';
import { type Mistake, mend } from './mend.ts';

const WHY =
  'Each entry of `patches` is a map: `path:` names a file, `patch:` holds the text, and `target:` may stand beside either.';

export function barePatchEntries(kustomization: Node): { entries: Node[]; mistakes: Mistake[] } {
  const lists = entriesOf(kustomization).flatMap(([{ text }, list]) =>
    /^patches(?:Json6902)?$/i.test(text) ? [[text, itemsOf(list)] as const] : [],
  );
  const entries = lists.flatMap(([, items]) => items.filter((item) => isString(item) || isPatchBody(item)));
  const mistakes = lists.flatMap(([field, items]) => [
    ...stringEntries(field, items.filter(isString)),
    ...items.filter(isPatchBody).map(bodyEntry),
  ]);
  return { entries, mistakes };
}

function isString(node: Node): node is Scalar {
  return node.kind === 'scalar' && !isNull(node);
}

function isPatchBody(node: Node): node is MapNode {
  return (
    !get(node, 'patch') &&
    Boolean(get(node, 'op') ?? (get(node, 'path') ? undefined : (get(node, 'metadata') ?? get(node, 'spec'))))
  );
}

function fieldFor({ text }: Scalar): string {
  return /\n|: |^[[{]/.test(text) ? 'patch' : 'path';
}

function stringEntries(field: string, [first, ...others]: readonly Scalar[]): Mistake[] {
  if (!first) return [];
  const all = [first, ...others];
  const keys = [...new Set(all.map((entry) => code(`${fieldFor(entry)}:`)))].join(' or ');
  const firstLine = (entry: Scalar): Span => ({ ...entry, end: entry.start + writtenText(entry).search(/\r?\n|$/) });
  return [
    {
      code: 'patches-entry-string',
      message:
        others.length > 0
          ? `${all.length} entries of ${code(field)} need ${keys} in front`
          : `This entry of ${code(field)} needs ${keys} in front`,
      at: firstLine(first),
      label: 'a string, where a map belongs',
      why: WHY,
      related: others.slice(0, 4).map((entry) => ({ at: firstLine(entry), label: 'also a string' })),
      notes: ['The older `patchesStrategicMerge` takes bare strings, so renaming that field is not enough.'],
      mends: () => [
        mend(
          `Put ${keys} before ${others.length > 0 ? 'each entry' : 'it'}`,
          all.map((entry) =>
            /^path:\S/.test(entry.text)
              ? replaceValue(entry, { path: entry.text.slice('path:'.length) })
              : wrapUnder(entry, [fieldFor(entry)]),
          ),
        ),
      ],
    },
  ];
}

function bodyEntry(entry: MapNode): Mistake {
  const isOperation = get(entry, 'op') !== undefined;
  const isBeside = ([key]: [Scalar, Node]): boolean => key.text === 'target' || key.text === 'options';
  const written = (entries: [Scalar, Node][]): [string, Value][] =>
    entries.map(([key, value]) => [key.text, asWritten(value)]);
  return {
    code: 'kustomization-unknown-field',
    message: `This ${isOperation ? 'operation' : 'patch'} stands directly in the entry, with no \`patch:\` around it`,
    at: entriesOf(entry).find((pair) => !isBeside(pair))?.[0] ?? headOf(entry),
    label: 'belongs in the text of `patch:`',
    why: WHY,
    mends() {
      const beside = entriesOf(entry).filter(isBeside);
      const body =
        beside.length > 0 ? new Map(written(entriesOf(entry).filter((pair) => !isBeside(pair)))) : asWritten(entry);
      const text = renderYaml(isOperation ? [body] : body).trimEnd();
      return [
        mend('Make it the text of `patch:`', replaceValue(entry, new Map([...written(beside), ['patch', text]]))),
      ];
    },
  };
}
