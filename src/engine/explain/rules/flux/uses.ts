// Where variables are used, and the edits that the rules about them share.
import { type Expression, expressionsIn } from '../../../gitops/flux/expressions.ts';
import type { Variable, Variables } from '../../../gitops/flux/variables.ts';
import { memoize } from '../../../memoize.ts';
import { toJsonForm } from '../../../yaml/json-form.ts';
import { entriesOf, type MapNode, type Node, type Path, type Scalar, type Span, textOf } from '../../../yaml/node.ts';
import { type Candidate, candidate } from '../../finding.ts';
import { type Edit, replaceSpan, replaceValue, setAt } from '../../shared/edits.ts';
import { writtenText } from '../../shared/spans.ts';
import { stepsOf, type Trace } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';

/** A key or a value that holds a `$`. */
export interface Template {
  readonly scalar: Scalar;
  readonly path: Path;
  readonly expressions: readonly Expression[];
}

export const templatesIn = memoize((resource: MapNode): readonly Template[] => {
  const visit = (node: Node, path: Path): Template[] => {
    if (node.kind === 'list') return node.items.flatMap((item, index) => visit(item, [...path, index]));
    if (node.kind === 'map')
      return entriesOf(node).flatMap(([key, value]) => [...visit(key, path), ...visit(value, [...path, key.text])]);
    return node.text.includes('$') ? [{ scalar: node, path, expressions: expressionsIn(node.text) }] : [];
  };
  return visit(toJsonForm(resource), []);
});

export interface Use extends Template {
  readonly before: MapNode;
  readonly after: MapNode;
}

const NO_VARIABLES: Variables = { known: new Map(), unknown: [] };

export function variablesIn({ deployment }: Trace): Variables {
  return deployment?.events.find((event) => event.kind === 'variables')?.variables ?? NO_VARIABLES;
}

/** The templates that Flux filled in. */
export const usesIn = memoize((trace: Trace): readonly Use[] =>
  (stepsOf(trace).findLast(({ step }) => step.action === 'postBuild')?.step.changes ?? []).flatMap(
    ({ before, after }) =>
      before && after
        ? templatesIn(before.node).map((one) => ({ ...one, before: before.node, after: after.node }))
        : [],
  ),
);

export function sourceText({ scalar }: Template, { start, end }: Expression): string {
  return scalar.text.slice(start, end);
}

/** Where a piece of a scalar's text is written, unescaped. It is searched for, since a generator may have read it from any file. */
export function placesOf(scalar: Scalar, piece: string): Span[] {
  const written = writtenText(scalar);
  const places: Span[] = [];
  for (let index = written.indexOf(piece); index >= 0; index = written.indexOf(piece, index + piece.length)) {
    const start = scalar.start + index;
    if (written[index - 1] !== '$') places.push({ source: scalar.source, start, end: start + piece.length });
  }
  return places;
}

export function placeOfUse(template: Template, expression: Expression): Span {
  return placesOf(template.scalar, sourceText(template, expression))[0] ?? template.scalar;
}

export function rewriting(scalar: Scalar, piece: string, text: string): Edit[] {
  return placesOf(scalar, piece).map((place) => replaceSpan(place, text));
}

export function escaping(scalar: Scalar, pieces: readonly string[]): Candidate {
  const edits = [...new Set(pieces)].flatMap((piece) => rewriting(scalar, piece, `$${piece}`));
  return candidate(`Write ${code(`$${pieces[0]}`)}, which Flux leaves as ${code(pieces[0] ?? '')}`, edits);
}

/** The ways to have quotes around a value after it is filled in. `uses` are all those of the build. */
export function quoting(
  template: Template,
  uses: readonly Template[],
  trace: Trace,
  variables: Variables,
): Candidate[] {
  const { scalar } = template;
  const variable = wholeVariable(template, variables);
  const isAlwaysWhole = uses.every(
    (use) => !use.expressions.some(({ name }) => name === variable?.key.text) || wholeVariable(use, variables),
  );
  const candidates: Candidate[] = [];
  if (variable?.value !== undefined && textOf(variable.at) === variable.value && isAlwaysWhole) {
    const quoted = `'${variable.value.replaceAll("'", "''")}'`;
    candidates.push(
      candidate(`Put quotes inside the value of ${code(variable.key.text)}`, replaceValue(variable.at, quoted)),
    );
  }
  const object = trace.deployment?.object as MapNode;
  const defining = variables.known.has('quote')
    ? []
    : [setAt(object, ['spec', 'postBuild', 'substitute', 'quote'], '"')];
  const wrapped = replaceValue(scalar, `\${quote}${scalar.text}\${quote}`);
  return [
    ...candidates,
    candidate(`Put ${code(`\${quote}`)}, a variable that holds a quote, on both sides`, wrapped, defining),
  ];
}

function wholeVariable({ scalar, expressions: [first] }: Template, { known }: Variables): Variable | undefined {
  const isWhole = first?.start === 0 && first.end === scalar.text.length && /^(?::?[-=])?$/.test(first.operator);
  return isWhole ? known.get(first.name) : undefined;
}
