// A step of a pointer that the resource does not have.

import type { FailedPointer } from '../../../patch/json-failures.ts';
import { parsePointer, pointerTo } from '../../../patch/pointer.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import { code, typeText } from '../../../words.ts';
import { asWritten, insertItem, renderYaml } from '../../../yaml/edit/index.ts';
import { get, isNull, type Path, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { jsonPatch, operation, REJECTED } from '../../examples.ts';
import type { Candidate, RuleContext } from '../../finding.ts';
import { type JsonStep, seesBookkeeping } from '../../shared/json-patch/json-step.ts';
import { canCreateParents, entriesAround, rewritingWithParents } from '../../shared/json-patch/parents.ts';
import { planWith, printingAs } from '../../shared/json-patch/rewrite.ts';
import { namesOf, placeText } from '../../shared/wording.ts';
import { type Explanation, type InPatch, redirecting } from './failed-operation.ts';
import { appendingByReplacement } from './json-append-missing-list.ts';
import { correctionsOf, isKnownField } from './pointer-corrections.ts';

export const JSON_MISSING_PARENT: readonly Entry[] = [
  {
    code: 'json-missing-parent',
    title: 'A map on the way to the key does not exist',
    explanation:
      '`add` creates the last step of a path and no other. Add the missing parent with the value inside it, or use a strategic merge patch. Do not add an empty `{}` first if some target has the map already: that erases it.',
    messages: {
      kustomize: ['operation does not apply: doc is missing …', 'operation does not apply: is missing path'],
      server: REJECTED,
    },
    example: () => jsonPatch(operation('add', '/spec/template/spec/nodeSelector/pool', 'web')),
  },
];

export function throughScalar(failure: InPatch<FailedPointer>): Explanation {
  const { operation, pointer, document, existing, found } = failure;
  const rest = parsePointer(operation[pointer] ?? '').slice(existing.length);
  // Setting such a string whole would lose the rest of the file that it holds.
  const holdsFile = /^\s*[[{]|\n/.test(textOf(found));
  const isClear = operation.op !== 'remove' && /^(?:value|0)$/.test(rest.join());
  return {
    code: 'json-missing-parent',
    message: `${placeText(existing)} of ${nameOf(document)} is ${typeText(found)}, and the path goes on past it`,
    label: 'nothing is below this',
    why: 'A JSON patch sets a value whole. It cannot reach into a string, even one that holds JSON or YAML.',
    candidates: () =>
      holdsFile
        ? []
        : redirecting(`End the path at ${placeText(existing)}`, failure, () => [pointerTo(existing)], isClear),
  };
}

/** The code says which step is missing: the last, the list before a position, or another. */
export function missingKey(failure: InPatch<FailedPointer>, context: RuleContext): Explanation {
  const { step, operation, pointer, document } = failure;
  // A key that holds null is as good as absent.
  const existing = isNull(failure.found) ? failure.existing.slice(0, -1) : failure.existing;
  const [key = '', ...rest] = parsePointer(operation[pointer] ?? '').slice(existing.length);
  const writes = pointer === 'path' && ['add', 'replace'].includes(operation.op);
  const isAppend = writes && /^(?:-|\d+)$/.test(rest.join());
  const isLast = !writes && rest.length === 0;
  const parent = existing.length > 0 ? `under ${code(pointerTo(existing))}` : 'at the top level';
  const notes = [
    existing.length > 0 && `The path exists as far as ${code(pointerTo(existing))}.`,
    isKnownField(step, document, existing, key) === false &&
      `No ${idOf(document).kind} has a field ${code(key)} there.`,
    writes && key === 'annotations' && annotationsNote(step, existing),
    operation.createParent && '`createParent` is a proposal. The real tools ignore it without a word.',
  ];
  return {
    code: isAppend ? 'json-append-missing-list' : isLast ? 'json-key-missing' : 'json-missing-parent',
    message: `${nameOf(document)} has no ${code(key)} ${isAppend ? 'list to append to' : isLast ? `to ${operation.op}` : parent}`,
    label: 'missing',
    why: writes
      ? `${code(operation.op)} can create only the last step of a path. Every step before it must already exist.`
      : `${code(operation.op)} fails unless its path exists in every resource that the patch targets.`,
    notes: notes.flatMap((note) => note || []),
    candidates() {
      const corrected = correctionsOf(step, document, operation, pointer).flatMap(
        ({ title, pointer: meant, isClear }) => redirecting(title, failure, () => [meant], isClear),
      );
      // A list that is made now has no position but its end.
      const path = isAppend && rest[0] !== '0' ? pointerTo([...existing, key, '-']) : operation.path;
      return [
        ...corrected,
        ...(writes && canCreateParents(step, document, path) ? creating(failure, key, path, context) : []),
      ];
    },
  };
}

function creating(failure: InPatch<FailedPointer>, key: string, path: string, context: RuleContext): Candidate[] {
  const { step, operation, working, failing } = failure;
  // A list that is appended whole would become one item.
  const values = path.endsWith('/-') && operation.value?.kind === 'list' ? operation.value.items : [operation.value];
  const plan = planWith(
    step,
    operation,
    values.map((value) => ({ op: 'add', path, value, createParent: true })),
  );
  const where = step.matched.length > 1 ? ` on ${namesOf(failing)}` : '';
  const note =
    working.length > 0
      ? `It leaves ${namesOf(working)} alone, because an empty ${code(key)} would erase what is there.`
      : undefined;
  const [named] = rewritingWithParents(`Create an empty ${code(key)}${where} first`, step, plan);
  if (!named) return [];
  const general = [...mergingParents(step, path), ...appendingByReplacement(step)].map((one) =>
    printingAs(named, one, context),
  );
  // A component also serves resources that this build does not have, and those may have the parent.
  return step.layer.component ? [...general, { ...named, note }] : [{ ...named, note }, ...general];
}

/** A strategic merge of an empty map makes it where it is missing, and leaves it alone elsewhere. */
function mergingParents(step: JsonStep, pointer: string): Candidate[] {
  const parents = parsePointer(pointer).slice(0, -1);
  const [entries, target] = [entriesAround(step), get(step.entry, 'target')];
  const mayBeShared = step.layer.component || step.matched.length > 1;
  if (!entries || !target || !mayBeShared || step.via !== 'patches' || /\/(?:-|\d+)(?:\/|$)/.test(pointer)) return [];
  const body = parents.reduceRight<object>((inner, key) => ({ [key]: inner }), {});
  const patch = renderYaml({ kind: 'Any', metadata: { name: 'any' }, ...body }).trimEnd();
  const position = entries.items.findIndex(({ start }) => start === step.entry?.start);
  const title = `Create ${placeText(parents)} wherever it is missing, with a merge patch`;
  return [candidate(title, insertItem(entries, position, { target: asWritten(target), patch }))];
}

function annotationsNote(step: JsonStep, existing: Path): string | undefined {
  const cause = 'kustomize has put internal annotations of its own there by the time the patch runs';
  if (existing.at(-1) !== 'metadata') return undefined;
  if (existing.length === 1) return `Under a kustomization's \`patches\` this same path works, because ${cause}.`;
  const contrast = `Adding to the resource's own \`/metadata/annotations\` works only because ${cause}. kubectl fails on both.`;
  return seesBookkeeping(step) ? contrast : undefined;
}
