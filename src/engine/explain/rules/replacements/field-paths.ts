// Guesses at what a path such as `spec.containers.[name=app].image` was meant to be.

import { isItemSelector, splitDottedPath } from '../../../kustomize/field-paths/field-path.ts';
import { parsePointer } from '../../../patch/pointer.ts';
import { code, counted, hasOnly, typeText } from '../../../words.ts';
import { replaceValue } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { get, itemsOf, type Node, type Span, textOf } from '../../../yaml/node.ts';
import { spanWithin } from '../../../yaml/position.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate, Mark } from '../../finding.ts';
import { nearMatches, resembles } from '../../shared/near.ts';
import { headOf } from '../../shared/spans.ts';
import { keysOf } from '../../shared/wording.ts';

/** What a step could be a slip for, given what is there. */
function stepsFor(step: string, found: Node): string[] {
  if (found.kind === 'map') {
    const keys = keysOf(found);
    return [
      ...nearMatches(step, keys),
      ...keys.filter((key) => step.length > 3 && resembles(step.toLowerCase(), key.toLowerCase())),
    ];
  }
  const [, key = '', value = ''] = /^\[(.*?)=(.*)\]$/.exec(step) ?? [];
  const values = itemsOf(found)
    .map((item) => textOf(get(item, key || 'name')))
    .filter(Boolean);
  if (!key) return values.includes(step) ? [`[name=${step}]`] : [];
  const unquoted = value.replace(/["']/g, '');
  const meant =
    values.length === 1 ? values : values.filter((other) => other === unquoted || resembles(unquoted, other));
  return meant.slice(0, 3).map((other) => `[${key}=${other}]`);
}

function stepText(step: string): string {
  return step.includes('.') && !isItemSelector(step) ? `[${step}]` : step;
}

/** The steps from here that lead to a value, allowing for `slips` mistakes on the way. */
function resolutions(node: Node, steps: readonly string[], slips: number): string[][] {
  const [step, ...rest] = steps;
  if (step === undefined) return [[]];
  const through = (taken: string, remaining: readonly string[], left: number): string[][] => {
    const next = stepInto(node, taken);
    return next ? resolutions(next, remaining, left).map((tail) => [taken, ...tail]) : [];
  };
  const asWritten = through(step, rest, slips);
  if (asWritten.length > 0 || slips === 0 || node.kind === 'scalar') return asWritten;
  // A key with dots in it has been cut into several steps.
  const joined = steps.flatMap((_, end) =>
    end > 0 && get(node, steps.slice(0, end + 1).join('.'))
      ? through(steps.slice(0, end + 1).join('.'), steps.slice(end + 1), slips)
      : [],
  );
  const corrected = stepsFor(step, node).flatMap((other) => through(other, rest, slips - 1));
  const isItem = /^(?:\d+|-|\[.*\])$/.test(step);
  const leftOut = node.kind === 'list' ? (isItem ? [] : ['0']) : keysOf(node);
  const deeper = leftOut.flatMap((other) => through(other, steps, slips - 1));
  const lastItem =
    node.kind === 'list' && /^\d+$/.test(step) ? through(String(node.items.length - 1), rest, slips - 1) : [];
  return [...joined, ...corrected, ...lastItem, ...deeper];
}

function stepInto(node: Node, step: string): Node | undefined {
  if (node.kind !== 'list') return get(node, step);
  const [, key, value] = /^\[(.+?)=(.*)\]$/.exec(step) ?? [];
  return key
    ? node.items.find((item) => textOf(get(item, key)) === value)
    : node.items[step === '*' ? 0 : Number(step)];
}

/** Other spellings of the path that do lead to a value in this resource, likeliest first. */
export function pathsMeant(path: string, resource: Node): string[] {
  const dotted = (
    path.includes('.') && !path.startsWith('/')
      ? path
      : parsePointer(`/${path.replace(/^\//, '')}`)
          .map(stepText)
          .join('.')
  )
    .replace(/^\$\./, '')
    .replace(/\.?\[(\d+|\*)\]/g, '.$1')
    .replace(/\.?\[?["']([^"'=]+)["']\]?(?=\.|$)/g, '.[$1]')
    .replace(/(?<=\w)\[/g, '.[');
  const steps = splitDottedPath(dotted).map((step) => step.replace(/^\[([^=]*)\]$/, '$1'));
  const found =
    steps.length > MOST_STEPS
      ? []
      : [1, 2].map((slips) => resolutions(resource, steps, slips)).find((some) => some.length > 0);
  return [...new Set(found?.map((resolved) => resolved.map(stepText).join('.')))]
    .filter((other) => other !== path)
    .slice(0, 3);
}

const MOST_STEPS = 20;

/** Labels and annotations hold only strings, so all that follows them in a path is one key. */
export function withKeyWhole(path: string): { path: string; key: string } | undefined {
  const [, map, key] =
    /^((?:.*\.)?(?:metadata\.(?:annotations|labels)|matchLabels|nodeSelector))\.([\w/-]+\.[\w./-]+)$/.exec(path) ?? [];
  return key ? { path: `${map}.[${key}]`, key } : undefined;
}

export function rewritingPath(at: Span, paths: readonly string[]): Candidate[] {
  const node = siteOf(at)?.node;
  return node?.kind === 'scalar' ? paths.map((path) => candidate(`Use ${code(path)}`, replaceValue(node, path))) : [];
}

/** Where one step of a path is written, or all of it where that cannot be told. */
export function spanOfDottedStep(at: Span, index: number): Span {
  const node = siteOf(at)?.node;
  if (node?.kind !== 'scalar') return at;
  let [from, to] = [0, 0];
  for (const step of splitDottedPath(node.text).slice(0, index + 1)) {
    from = node.text.indexOf(step, to);
    if (from < 0) return at;
    to = from + step.length;
  }
  return spanWithin(node, from, to);
}

/** What stands where the path ran out. It names keys and items, and never a value. */
export function deadEndAt(found: Node): Mark {
  const names =
    found.kind === 'map'
      ? keysOf(found)
      : itemsOf(found)
          .map((item) => textOf(get(item, 'name')))
          .filter(Boolean);
  const size = found.kind === 'list' ? counted(found.items.length, 'item') : 'no keys';
  const label =
    found.kind === 'scalar'
      ? `this is ${typeText(found)}`
      : names.length > 0
        ? `this ${hasOnly(names.map(code))}`
        : `this has ${size}`;
  return { at: headOf(found), label };
}
