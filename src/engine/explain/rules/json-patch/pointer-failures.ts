// An operation whose pointer leads nowhere, or whose `test` finds something else there.

import { targetsFor } from '../../../derive/targets.ts';
import { Stop } from '../../../failure.ts';
import type { FailedOperation, FailedPointer, JsonPatchFailure } from '../../../patch/json-failures.ts';
import { parsePointer, pointerTo } from '../../../patch/pointer.ts';
import type { Operation } from '../../../patch/records.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code, counted, typeText, valueText } from '../../../words.ts';
import { changesOf, remove, replaceValue, setAt } from '../../../yaml/edit/index.ts';
import { sameValue } from '../../../yaml/equal.ts';
import { get, getIn, isNull, itemsOf, type Node, type Path, textOf } from '../../../yaml/node.ts';
import type { Candidate, FailureRules, Finding, Mark, RuleContext } from '../../finding.ts';
import {
  failedJsonStep,
  type JsonStep,
  operationList,
  operationsOf,
  seesBookkeeping,
  sortTargets,
  tryOn,
} from '../../shared/json-patch/json-step.ts';
import { entriesAround, planWith, proposePlan, proposeStockPlan, withStep } from '../../shared/json-patch/rewrite.ts';
import { namesOf, placeText } from '../../shared/wording.ts';
import { proposeAppendByReplacement } from './append-by-replacement.ts';
import { whatIsThere } from './excerpts.ts';
import { proposeUnshifted, removalsFrom, SHIFT_RULE } from './index-shift.ts';
import { fittedToValue, guessesFor, isKnownField } from './pointer-guesses.ts';
import { type Misreading, misreadingOf } from './pointer-syntax.ts';

type PointerFailure = Extract<JsonPatchFailure, FailedPointer | { kind: 'json-test-failed' }>;

type Cause = Pick<Finding, 'code' | 'message' | 'label' | 'why' | 'notes' | 'candidates'>;

export const POINTER_FAILURES: FailureRules<PointerFailure> = {
  'json-parent-missing': explainPointer,
  'json-key-absent': explainPointer,
  'json-index-not-number': explainPointer,
  'json-index-out-of-range': explainPointer,
  'json-test-failed'(failure, trace) {
    const step = failedJsonStep(trace) as JsonStep;
    const { actual, path, document } = failure;
    const there = actual ? { at: actual, label: 'the actual value' } : whatIsThere(document, path.slice(0, -1));
    return [findingOf(failure, step, failedTest(failure, step), there)];
  },
};

function explainPointer(failure: FailedPointer, trace: Trace, context: RuleContext): Finding[] {
  const step = failedJsonStep(trace) as JsonStep;
  const { operation, pointer, document, existing, found } = failure;
  const misreading = misreadingOf(operation[pointer] ?? '', document);
  const cause = misreading
    ? misread(failure, step, misreading)
    : found.kind === 'list'
      ? missingItem(failure, step)
      : found.kind === 'scalar' && !isNull(found)
        ? throughScalar(failure, step)
        : missingKey(failure, step, context);
  return [findingOf(failure, step, cause, whatIsThere(document, existing))];
}

/** Adds what every such failure has: which operation it is, and the ways out that mend nothing. */
function findingOf({ at, operation }: FailedOperation, step: JsonStep, cause: Cause, there: Mark): Finding {
  const { working, failing } = sortTargets(step);
  const total = operationList(step).items.length;
  const notes =
    total > 1 ? [`This is operation ${operation.index + 1} of ${total}. When one fails, none takes effect.`] : [];

  const narrowed = (): Candidate[] => {
    const [target, ...others] = targetsFor(working, step.matched, step.target);
    if (!target || others.length > 0 || !step.entry) return [];
    const edits = Object.entries(target).map(([field, value]) => setAt(step.entry as Node, ['target', field], value));
    const note = `No operation of this patch reaches ${namesOf(failing)} then.`;
    return [{ title: `Patch only ${namesOf(working)}`, changes: changesOf(edits), note }];
  };
  const dropped = (): Candidate[] => {
    if (operation.op !== 'remove' || working.length > 0) return [];
    const edit = remove(total === 1 && entriesAround(step) ? (step.entry as Node) : operation.node);
    return [{ title: 'Drop the operation: there is nothing to remove', changes: changesOf([edit]) }];
  };
  return {
    ...cause,
    severity: 'error',
    at,
    related: [there],
    notes: [...(cause.notes ?? []), ...notes],
    candidates: () => [...(cause.candidates?.() ?? []), ...narrowed(), ...dropped()],
  };
}

/** Points the operation, and the others that have the same pointer, somewhere else. */
function repointed(
  title: string,
  { operation, pointer }: FailedPointer,
  step: JsonStep,
  to: readonly string[],
): Candidate[] {
  const plan = operationsOf(step).flatMap((other): Operation[] =>
    other.index >= operation.index && other[pointer] === operation[pointer]
      ? to.map((path) => ({ ...other, [pointer]: path, createParent: other.op === 'add' }))
      : [other],
  );
  return to.length === 0 ? [] : orAsWritten(proposeStockPlan(title, step, plan), title, step, plan);
}

/** A later operation may have a fault of its own, which is no reason to leave this one unmended. */
function orAsWritten(candidates: Candidate[], title: string, step: JsonStep, plan: readonly Operation[]): Candidate[] {
  return candidates.length > 0 ? candidates : [proposePlan(title, step, plan)];
}

function misread(failure: FailedPointer, step: JsonStep, misreading: Misreading): Cause {
  const { code: faultCode, fault, why } = misreading;
  const pointers = misreading.pointers.map((pointer) => fittedToValue(pointer, failure.operation, failure.document));
  const [only = ''] = pointers;
  const title = pointers.length === 1 ? `Write the path as ${code(only)}` : 'Write one operation for each item';
  // Removing from the end keeps the other positions true.
  const ordered = failure.operation.op === 'remove' ? pointers.toReversed() : pointers;
  return {
    code: faultCode,
    message: `The path ${fault}, so it is not found in ${nameOf(failure.document)}`,
    label: 'no such step',
    why,
    candidates: () => repointed(title, failure, step, ordered),
  };
}

function missingItem(failure: FailedPointer, step: JsonStep): Cause {
  const { operation, pointer, document, existing, found, runs } = failure;
  const written = operation[pointer] ?? '';
  const steps = parsePointer(written);
  const position = steps[existing.length] ?? '';
  const { length } = itemsOf(found);
  const list = `${placeText(existing)} of ${nameOf(document)}`;
  const at = (index: number | string): string[] => [withStep(written, existing.length, index)];
  const lastItem = (): Candidate[] =>
    length === 0 ? [] : repointed(`Use the last item, at position ${length - 1}`, failure, step, at(length - 1));

  if (position === '-') {
    return {
      code: 'json-bad-pointer',
      message: `${code('-')} names no item in ${list}`,
      label: 'past the last item',
      why: '`-` is the empty place after the last item. It can only end the path of an operation that adds there.',
      candidates: lastItem,
    };
  }
  if (!/^[+-]?\d+$/.test(position)) {
    const inFirst = pointerTo([...existing, 0, ...steps.slice(existing.length)]);
    return {
      code: 'json-bad-pointer',
      message: `${list} is a list, so it has no key ${code(position)}`,
      label: 'not a position',
      why: 'The step after a list is the position of an item, counted from 0.',
      candidates: () => repointed(`Go through the first item: ${code(inFirst)}`, failure, step, [inFirst]),
    };
  }
  const removed = removalsFrom(existing, runs).length;
  const setsItem = ['add', 'replace'].includes(operation.op) && steps.length === existing.length + 1;
  const adds = setsItem && operation.op === 'add';
  const name = setsItem && !adds ? textOf(get(operation.value, 'name')) : '';
  const namesake = itemsOf(found).findIndex((item) => name && textOf(get(item, 'name')) === name);
  const replacing = (): Candidate[] => {
    if (namesake >= 0) return repointed(`Replace ${code(name)}, at position ${namesake}`, failure, step, at(namesake));
    const plan = planWith(step, operation, [{ op: 'add', path: withStep(written, existing.length, '-') }]);
    const appending = setsItem ? proposeStockPlan('Append the value as a new item', step, plan) : [];
    // An item with a name of its own is unlikely to be meant for the place of another.
    return name ? [...appending, ...lastItem()] : [...lastItem(), ...appending];
  };
  return {
    code: 'json-index-out-of-range',
    message: `${list} ${length > 0 ? `has ${counted(length, 'item')}` : 'is empty'}${removed > 0 ? ' by now' : ''}, so there is no position ${position}`,
    label: 'out of range',
    why: removed > 0 ? SHIFT_RULE : `Positions count from 0${length > 0 ? `, so the last item is ${length - 1}` : ''}.`,
    candidates: () => [
      ...(removed > 0 ? [proposeUnshifted(step, existing)] : []),
      ...(adds ? repointed('Append with `-`', failure, step, at('-')) : replacing()),
    ],
  };
}

function throughScalar(failure: FailedPointer, step: JsonStep): Cause {
  const { document, existing, found } = failure;
  const shorter = pointerTo(existing);
  return {
    code: 'json-missing-parent',
    message: `${placeText(existing)} of ${nameOf(document)} is ${typeText(found)}, and the path goes on past it`,
    label: 'nothing is below this',
    why: 'A JSON patch sets a value whole. It cannot reach into a string, even one that holds JSON or YAML.',
    candidates: () =>
      found.kind === 'scalar' && found.text.includes('\n')
        ? []
        : repointed(`End the path at ${placeText(existing)}`, failure, step, [shorter]),
  };
}

function missingKey(failure: FailedPointer, step: JsonStep, context: RuleContext): Cause {
  const { operation, pointer, document } = failure;
  const written = operation[pointer] ?? '';
  const steps = parsePointer(written);
  // A key that holds null is as good as absent.
  const existing = isNull(failure.found) ? failure.existing.slice(0, -1) : failure.existing;
  const key = steps[existing.length] ?? '';
  const rest = steps.slice(existing.length + 1);
  const isAppend = rest.length === 1 && /^(-|\d+)$/.test(rest[0] ?? '');
  const parent = existing.length > 0 ? `under ${code(pointerTo(existing))}` : 'at the top level';
  const owner = nameOf(document);
  const guesses = guessesFor(written, document, existing);
  const guessed = (): Candidate[] => guesses.flatMap((guess) => repointed(guess.title, failure, step, [guess.pointer]));
  const reach = existing.length > 0 ? [`The path exists as far as ${code(pointerTo(existing))}.`] : [];
  const isKnown = isKnownField(document, existing, key);
  const unknown = isKnown === false ? [`No ${idOf(document).kind} has a field ${code(key)} there.`] : [];
  const notes = [...reach, ...unknown];

  if (pointer === 'from' || !['add', 'replace'].includes(operation.op)) {
    return {
      code: rest.length === 0 ? 'json-key-missing' : 'json-missing-parent',
      message: `${owner} has no ${code(key)} ${rest.length === 0 ? `to ${operation.op}` : parent}`,
      label: 'missing',
      why: `${code(operation.op)} fails unless its path exists in every resource that the patch targets.`,
      notes,
      candidates: guessed,
    };
  }

  const creating = (): Candidate[] => {
    // A list that is appended whole would become one item.
    const values = rest.join() === '-' && operation.value?.kind === 'list' ? operation.value.items : [operation.value];
    const plan = planWith(
      step,
      operation,
      values.map((value) => ({ op: 'add', value })),
    ).map((other) => ({
      ...other,
      createParent: other.op === 'add',
    }));
    const { failing, working } = sortTargets(step);
    const where = step.matched.length > 1 ? ` on ${namesOf(failing)}` : '';
    const stock = proposeStockPlan(`Create an empty ${code(key)}${where} first`, step, plan);
    const note = `It leaves ${namesOf(working)} alone, because an empty ${code(key)} would erase what is there.`;
    return [
      ...stock.map((candidate) => (working.length > 0 ? { ...candidate, note } : candidate)),
      ...proposeAppendByReplacement(step, stock[0], context),
    ];
  };
  return {
    code: isAppend ? 'json-append-missing-list' : 'json-missing-parent',
    message: `${owner} has no ${code(key)} ${isAppend ? 'list to append to' : parent}`,
    label: 'missing',
    why: `${code(operation.op)} can create only the last step of a path. Every step before it must already exist.`,
    notes: [...notes, ...annotationsNote(step, existing, key), ...extensionNote(operation)],
    candidates: () =>
      isKnown === false ? guessed() : isKnown ? [...creating(), ...guessed()] : [...guessed(), ...creating()],
  };
}

function annotationsNote(step: JsonStep, existing: Path, key: string): string[] {
  if (key !== 'annotations' || existing.at(-1) !== 'metadata') return [];
  const cause = 'kustomize has put internal annotations of its own there by the time the patch runs';
  if (existing.length > 1 && seesBookkeeping(step)) {
    return [
      `Adding to the resource's own \`/metadata/annotations\` works only because ${cause}. kubectl fails on both.`,
    ];
  }
  return existing.length === 1 ? [`Under a kustomization's \`patches\` this same path works, because ${cause}.`] : [];
}

function extensionNote({ createParent }: Operation): string[] {
  return createParent ? ['`createParent` is a candidate. The real tools ignore it without a word.'] : [];
}

function failedTest(failure: Extract<JsonPatchFailure, { kind: 'json-test-failed' }>, step: JsonStep): Cause {
  const { operation, document, path, actual } = failure;
  const wanted = operation.value;
  const looksEqual = sameValue(actual, wanted);
  const spelling =
    'The real tools compare JSON text, so `1.0` is not `1`, and `&`, `<` and `>` differ from their escapes.';
  const depth = path.findLastIndex((part) => typeof part === 'number');
  const list = path.slice(0, Math.max(depth, 0));
  const fits = (other: Node): boolean => sameValue(getIn(other, path.slice(depth + 1)), wanted);
  const position = depth < 0 || looksEqual ? -1 : itemsOf(getIn(document, list)).findIndex(fits);

  const item = depth >= 0 && depth < path.length - 1 ? ` in ${placeText(path.slice(0, depth + 1))}` : '';

  const moved = (): Candidate[] => {
    const prefix = `${pointerTo(path.slice(0, depth + 1))}/`;
    const plan = operationsOf(step).map((other) =>
      other.index >= operation.index && `${other.path}/`.startsWith(prefix)
        ? { ...other, path: withStep(other.path, depth, position) }
        : other,
    );
    const works = step.matched.every((resource) => !(tryOn(step, resource, plan) instanceof Stop));
    return works ? [proposePlan(`Use position ${position}, where the value is`, step, plan)] : [];
  };
  const accepted = (): Candidate[] =>
    actual && wanted && get(operation.node, 'value')
      ? [
          {
            title: `Test for ${valueText(actual)} instead`,
            changes: changesOf([replaceValue(wanted, actual)]),
            note: 'The operations after it then run on a value that the test was there to keep them from.',
          },
        ]
      : [];
  return {
    code: 'json-test-failed',
    message: `${placeText(path)}${item} of ${nameOf(document)} is ${actual ? valueText(actual) : 'missing'}, not ${wanted ? valueText(wanted) : 'null'}`,
    label: 'the test expects this',
    why: looksEqual
      ? spelling
      : 'A `test` that does not hold fails the whole run. It is a guard, and cannot skip a patch.',
    notes: position >= 0 ? [`The value is at position ${position} of ${placeText(list)}.`] : [],
    candidates: () => (position >= 0 ? moved() : accepted()),
  };
}
