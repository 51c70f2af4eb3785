// Operations written as if a JSON patch merged, or searched, the way a strategic merge patch does.
import { pointerTo } from '../../../patch/pointer.ts';
import { nameOf } from '../../../resource/identity.ts';
import { kindIn } from '../../../resource/kind-schema.ts';
import { KUBECTL_SCHEMA } from '../../../schema/builtin.ts';
import { schemaAt } from '../../../schema/schema.ts';
import { code, counted, listed } from '../../../words.ts';
import { remove, replaceValue } from '../../../yaml/edit/index.ts';
import { sameValue } from '../../../yaml/equal.ts';
import { childrenOf, entriesOf, get, getIn, itemsOf, type Node, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Finding } from '../../finding.ts';
import { isLoneFlag, startsWithFlag } from '../../shared/flags.ts';
import type { Application, AppliedOperation } from '../../shared/json-patch/applied.ts';
import { changed } from '../../shared/json-patch/rewrite.ts';
import { itemText, placeText } from '../../shared/wording.ts';
import { spanOfLastStep } from './excerpts.ts';

export function dashInMap(applied: AppliedOperation, { resource, run }: Application): Finding | undefined {
  const { operation } = applied;
  if (operation.op !== 'add' || run.path.at(-1) !== '-') return undefined;
  const map = run.path.slice(0, -1);
  const adds = entriesOf(operation.value).map(([key, value]) => ({ path: pointerTo([...map, key.text]), value }));
  return {
    code: 'json-bad-pointer',
    severity: 'warning',
    message: `${placeText(map)} of ${nameOf(resource.node)} is a map, so it gets a key called \`-\``,
    at: spanOfLastStep(operation),
    label: 'appends only to a list',
    why: 'To add to a map, the path ends with the new key.',
    candidates: () => (adds.length > 0 ? [changed('Name the key in the path', applied, ...adds)] : []),
  };
}

export function insertsFragment(applied: AppliedOperation, { resource, run, runs }: Application): Finding | undefined {
  const { op, value, path, index } = applied.operation;
  if (op !== 'add' || value?.kind !== 'map' || typeof run.path.at(-1) !== 'number') return undefined;
  const list = run.path.slice(0, -1);
  const displaced = getIn(run.before, run.path);
  const [key] = displaced ? (schemaAt(kindIn(KUBECTL_SCHEMA, resource.node), list)?.mergeKeys ?? []) : [];
  if (!key || get(value, key) || !get(displaced, key)) return undefined;
  if (runs.slice(index + 1).some(({ operation }) => operation.path === `${path}/${key}`)) return undefined;
  const adds = entriesOf(value).map(([{ text }, field]) => ({ path: path + pointerTo([text]), value: field }));
  return {
    code: 'missing-merge-key',
    severity: 'warning',
    message: `This inserts an item with no ${code(key)} into ${placeText(list)} of ${nameOf(resource.node)}`,
    at: spanOfLastStep(applied.operation),
    label: `goes in before ${itemText(displaced as Node)}`,
    why: 'At a position, `add` inserts a new item. It does not merge into the one that is there.',
    candidates: () => [changed(`Set the fields on ${itemText(displaced as Node)}`, applied, ...adds)],
  };
}

export function removesByValue(applied: AppliedOperation, { resource, run }: Application): Finding | undefined {
  const { op, value, path, node } = applied.operation;
  const { replaced } = run;
  if (op !== 'remove' || !value || replaced?.kind !== 'list') return undefined;
  const isLike = (item: Node, wanted: Node): boolean =>
    wanted.kind === 'map'
      ? entriesOf(wanted).every(([key, field]) => sameValue(get(item, key.text) ?? item, field))
      : textOf(get(item, 'name') ?? item) === textOf(wanted);
  const wanted = value.kind === 'list' ? itemsOf(value) : [value];
  const positions = replaced.items.flatMap((item, at) => (wanted.some((one) => isLike(item, one)) ? at : []));
  const others = childrenOf(replaced).length - positions.length;
  const [position, ...more] = positions;
  if (position === undefined || others === 0) return undefined;
  return {
    code: 'json-bad-operation',
    severity: 'warning',
    message: `This removes all of ${placeText(run.path)} from ${nameOf(resource.node)}, with ${counted(others, 'other item')}`,
    at: get(node, 'path') ?? node,
    label: 'names the whole list',
    why: '`remove` goes by its path alone. To remove one item, the path ends with its position.',
    related: [{ at: value, label: 'ignored' }],
    candidates() {
      if (applied.applications.length > 1) return [];
      if (more.length > 0)
        return [
          changed(
            'Remove only those items',
            applied,
            ...positions.toReversed().map((at) => ({ path: `${path}/${at}` })),
          ),
        ];
      return [
        candidate(
          `Remove only item ${position}`,
          replaceValue(get(node, 'path') as Node, `${path}/${position}`),
          remove(value),
        ),
      ];
    },
  };
}

/** Any other `replace` of a list says clearly enough that the old items are to go. */
export function leavesOnlyFlag(applied: AppliedOperation, { resource, run }: Application): Finding | undefined {
  const { op, value, path } = applied.operation;
  const { replaced } = run;
  const field = run.path.at(-1);
  if (op !== 'replace' || (field !== 'command' && field !== 'args') || !isLoneFlag(value)) return undefined;
  const flagOf = (item: Node | undefined): string => textOf(item).replace(/=.*/s, '');
  const lost = itemsOf(replaced).filter((item) => flagOf(item) !== flagOf(itemsOf(value)[0]));
  const losesProgram = field === 'command' && lost.length > 0 && !startsWithFlag(replaced);
  if (!losesProgram && lost.length <= itemsOf(value).length) return undefined;
  const appends = itemsOf(value).map((item) => ({ op: 'add' as const, path: `${path}/-`, value: item }));
  return {
    code: 'list-replaced',
    severity: 'warning',
    message: `This leaves ${code(field)} of ${nameOf(resource.node)} with one flag and nothing else`,
    at: spanOfLastStep(applied.operation),
    label: 'replaces the whole list',
    why: '`replace` sets a list whole. To append, use `add` with a path that ends in `/-`.',
    notes: [`Lost: ${listed(lost.map(itemText))}.`],
    candidates: () => [changed(`Append to ${code(field)}, keeping what is there`, applied, ...appends)],
  };
}
