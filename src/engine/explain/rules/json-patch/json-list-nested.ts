// A list that is added at a position of another, and becomes one item of it.

import { getIn, itemsOf } from '../../../yaml/node.ts';
import { CONTAINER, type Entry, jsonPatch, operation } from '../../entry.ts';
import { warning } from '../../finding.ts';
import type { OperationRule } from '../../shared/json-patch/json-step.ts';
import { changing } from '../../shared/json-patch/rewrite.ts';
import { nameOf, placeText } from '../../shared/wording.ts';

export const JSON_LIST_NESTED: Entry = {
  code: 'json-list-nested',
  title: 'A list is added as one item',
  explanation:
    'At a position or at `/-`, the value becomes a single item, even if it is a list. Write one operation for each item.',
  messages: { server: ['cannot unmarshal array into Go struct field'] },
  example: () => jsonPatch(operation('add', `${CONTAINER}/args/-`, '[--debug, --trace]')),
};

export const listAsItem: OperationRule = (applied) => {
  const { operation, resource, run } = applied;
  const { value } = operation;
  if (operation.op !== 'add' || value?.kind !== 'list' || typeof run.path.at(-1) !== 'number') return [];
  const list = run.path.slice(0, -1);
  const [sibling] = itemsOf(getIn(run.before, list));
  if (!sibling || sibling.kind === 'list') return [];
  const items = operation.path.endsWith('/-') ? value.items : value.items.toReversed();
  return warning('json-list-nested', {
    message: `This \`add\` puts a list inside ${placeText(list)} of ${nameOf(resource.node)}`,
    at: value,
    label: 'becomes one item',
    why: 'At a position, or at `-`, the value is inserted as a single item. It is not spread.',
    candidates: () => changing('Add the items one by one', applied, ...items.map((item) => ({ value: item }))),
  });
};
