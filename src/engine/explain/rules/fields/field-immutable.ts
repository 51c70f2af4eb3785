// A change to a field that is fixed once the object exists.
import type { FieldError } from '../../../cluster/api/field-error.ts';
import { sameValue } from '../../../yaml/equal.ts';
import { entriesOf, getIn, itemsOf, type Node, type Path } from '../../../yaml/node.ts';
import { toPlain } from '../../../yaml/plain.ts';
import { type Entry, script } from '../../entry.ts';
import { type Candidate, candidate, type Finding, warning } from '../../finding.ts';
import { runFirst, targetWords } from '../../shared/script.ts';
import { code, nameOf, pathText } from '../../shared/wording.ts';
import { blaming, fieldText, type Refused, setting, shownAt, valueAt } from './refused.ts';

export const FIELD_IMMUTABLE: Entry = {
  code: 'field-immutable',
  title: 'A field cannot change once the object exists',
  explanation:
    "Selectors, a Job's template, a binding's role, most of a Pod and of a StatefulSet, and the data of an immutable ConfigMap are fixed at creation. Keep the old value, or delete the object and create it again.",
  messages: {
    server: [
      'field is immutable',
      'is invalid: …Invalid value: …field is immutable',
      'pod updates may not',
      'updates to statefulset spec for fields other than',
      'spec is immutable after creation',
      'may not change once set',
      'cannot change roleRef',
      'Forbidden: updates to … are forbidden',
    ],
  },
  example: () =>
    script(['apply -f app.yaml', `patch secret login -p '{"type":"shop.example.com/login"}'`], {
      'app.yaml': 'apiVersion: v1\nkind: Secret\nmetadata:\n  name: login\ntype: Opaque\n',
    }),
};

const IMMUTABLE = /immutable|may not change|cannot change|can not be modified|^updates to |^pod updates |in tandem/;

/** What to do instead, by the server's words or the kind. */
const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/^Pod /, 'A running Pod takes little more than a new image. Change the template of the workload that makes it.'],
  [
    /when `immutable` is set/,
    '`immutable: true` fixes the data for good. Create one under a new name, as a generator does.',
  ],
  [
    /^StatefulSet /,
    'A StatefulSet takes little more than a new `template` and `replicas`. `kubectl delete --cascade=orphan` keeps its Pods while you create it again.',
  ],
  [/^Job /, 'A Job runs once as it was created. Create another.'],
];

/** Deleting one of these deletes data. */
const HOLDS_DATA = /^(?:PersistentVolume(?:Claim)?|Namespace|CustomResourceDefinition)$/;

export function isImmutable({ detail = '' }: FieldError): boolean {
  return IMMUTABLE.test(detail);
}

export function immutableField(refused: Refused, error: FieldError): Finding[] {
  const { object, sent } = refused;
  const old = sent?.request.before?.node ?? object;
  const path = [...error.path, ...firstDifference(getIn(object, error.path), getIn(old, error.path))];
  const [was, now] = [shownAt({ object: old }, path), shownAt(refused, path)];
  const blame = blaming(refused, path, [{ at: valueAt(object, path), label: 'cannot change' }]);
  const kind = sent?.request.target.kind.kind ?? '';
  const advice = ADVICE.find(([pattern]) => pattern.test(`${kind} ${error.detail}`))?.[1];
  const [before, after] = [getIn(old, path), getIn(object, path)];
  const verb = was && now ? `change from ${was} to ${now}` : !before ? 'be added' : after ? 'change' : 'be removed';

  function recreating(): Candidate[] {
    if (!sent?.request.manifest || sent.request.verb === 'update' || HOLDS_DATA.test(kind)) return [];
    const edits = runFirst(sent.command, 'delete', ...targetWords(sent.request));
    const note = `${nameOf(object)} is gone until it is created again, with any Pods of its own and whatever others have set on it.`;
    return [{ ...candidate(`Delete ${nameOf(object)} first`, edits), note, isDoubtful: true }];
  }

  const kept = candidate(
    before ? `Keep ${was ?? `the old ${code(String(path.at(-1)))}`}` : `Remove ${pathText(path.slice(-1))}`,
    setting(refused, blame.at, path, before && toPlain(before)),
  );
  return warning('field-immutable', {
    ...blame,
    message: `${fieldText(refused, path)} cannot ${verb}`,
    why:
      advice ??
      `${code(error.field)} is fixed once the object exists. To change it, delete the object and create it again.`,
    related: [blame.related, before && { at: valueAt(old, path), label: 'what the cluster holds' }],
    // Taking back all that a patch asks for would leave nothing of it.
    candidates: () => [sent?.request.manifest && { ...kept, isDoubtful: true }, recreating()],
  });
}

function firstDifference(a: Node | undefined, b: Node | undefined): Path {
  // Where a list has gained or lost an item, its positions say nothing.
  if (!a || a.kind !== b?.kind || itemsOf(a).length !== itemsOf(b).length) return [];
  const steps = [...[a, b].flatMap(entriesOf).map(([{ text }]) => text), ...itemsOf(a).keys()];
  const step = steps.find((one) => !sameValue(getIn(a, [one]), getIn(b, [one])));
  return step === undefined ? [] : [step, ...firstDifference(getIn(a, [step]), getIn(b, [step]))];
}
