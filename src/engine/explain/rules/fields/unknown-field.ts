import { parsePointer, pointerTo } from '../../../patch/pointer.ts';
import { nameOf } from '../../../resource/identity.ts';
import { builtinKind, kindIn } from '../../../resource/kind-schema.ts';
import { KUSTOMIZE_SCHEMA } from '../../../schema/builtin.ts';
import { schemaAt } from '../../../schema/schema.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code } from '../../../words.ts';
import { asWritten, type Edit, remove, renameKey, setAt, type Value } from '../../../yaml/edit/index.ts';
import { type Site, siteOf } from '../../../yaml/edit/written.ts';
import {
  childrenOf,
  entriesOf,
  get,
  getIn,
  itemsOf,
  type MapNode,
  type Node,
  type Path,
  type Scalar,
  type Span,
} from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate, Finding } from '../../finding.ts';
import type { AppliedOperation } from '../../shared/json-patch/applied.ts';
import { rewritingWithParents } from '../../shared/json-patch/parents.ts';
import { planWith } from '../../shared/json-patch/rewrite.ts';
import { nearMatches } from '../../shared/near.ts';
import { dotted, pathText } from '../../shared/wording.ts';
import { isDirective } from '../merge/directives.ts';
import { type Home, homesFor, namesFor } from './homes.ts';
import { holds, type Misfit, operationWith, type Printed, patchWith } from './misfit.ts';

const MOST_SHOWN = 3;

export function unknownField(map: Printed<MapNode>, key: Scalar): Misfit {
  let guesses: { names: string[]; homes: Home[] } | undefined;
  const { resource, path, node, field } = map;
  const value = get(node, key.text) as Node;

  function explain(trace: Trace, spans: readonly Span[]): Finding | undefined {
    // A field that Kubernetes has since dropped may well be right for the cluster at hand.
    if (schemaAt(kindIn(KUSTOMIZE_SCHEMA, resource), [...path, key.text])) return undefined;
    const patch = patchWith(trace, key)?.step.patch;
    if (isDirective(key.text, value)) return patch && patch.type !== 'json' ? undefined : strayDirective(key, resource);
    // A `path` that is misread, or that `replace` does not find, is told as such.
    const inPointer = pointerWith(trace, key);
    if (inPointer && (inPointer.operation.op === 'replace' || /^$|["'[\]]/.test(key.text))) return undefined;
    const keys = spans.flatMap((span) => (siteOf(span)?.isKey ? (siteOf(span)?.node as Scalar) : []));
    guesses ??= { names: namesFor(key.text, value, field), homes: homesFor(key.text, value, map) };
    const { names, homes } = guesses;
    const isSlip = nearMatches(key.text, names).length > 0;
    const renames = names.map((name): Home => ({ up: 0, down: [name] }));
    const places = [...homes, ...(isSlip || homes.length === 0 ? renames : [])];
    const [best] = places;
    const placeOf = ({ up, down }: Home): Path => [...path.slice(0, path.length - up), ...down];
    return {
      code: 'field-misplaced',
      severity: patch || isSlip || homes.length > 0 ? 'warning' : 'note',
      message: `${nameOf(resource)} has no field ${code(key.text)} ${path.length > 0 ? `under ${pathText(path)}` : 'at the top level'}`,
      at: key,
      label: !best
        ? 'unknown field'
        : renames.includes(best)
          ? `did you mean ${pathText(best.down)}?`
          : `belongs under ${pathText(placeOf(best).slice(0, -1))}`,
      why: `${patch ? 'A patch adds any field that it is given' : 'Nothing checks fields before a server does'}. Kubernetes 1.34 has no such field here, so a server drops it or refuses the resource.`,
      related: spans.slice(1, 1 + MOST_SHOWN).map((at) => ({ at, label: 'here too' })),
      candidates: () => [
        ...places.flatMap((home) => {
          const isRename = renames.includes(home);
          const title = isRename ? `Rename it to ${pathText(home.down)}` : `Move it to ${pathText(placeOf(home))}`;
          if (inPointer) return movedInPointer(title, inPointer, map, placeOf(home));
          return isRename
            ? candidate(
                title,
                keys.map((each) => renameKey(each, dotted(home.down))),
              )
            : candidate(title, moved(key, home, map));
        }),
        ...(keys.length > 0 ? [candidate(`Remove ${code(key.text)}`, keys.map(remove))] : []),
      ],
    };
  }
  return { at: key, slip: `${field.typeName} ${key.text}`, explain };
}

function strayDirective(key: Scalar, resource: MapNode): Finding {
  return {
    code: 'directive-leaks',
    severity: 'warning',
    message: `${code(key.text)} is printed as a field of ${nameOf(resource)}`,
    at: key,
    label: 'not in a strategic merge patch',
    why: 'Directives mean something only in a strategic merge patch. In a resource, or in the value of a JSON patch, they are ordinary fields.',
    candidates: () => [candidate(`Remove ${code(key.text)}`, remove(key))],
  };
}

/** The operation whose `path` has the field as a step. */
function pointerWith(trace: Trace, key: Scalar): AppliedOperation | undefined {
  const applied = operationWith(trace, key);
  const value = applied?.operation.value;
  return value && holds(value, key) ? undefined : applied;
}

function movedInPointer(
  title: string,
  { step, operation }: AppliedOperation,
  { path }: Printed,
  to: Path,
): Candidate[] {
  const rest = parsePointer(operation.path).slice(path.length + 1);
  return rewritingWithParents(
    title,
    step,
    planWith(step, operation, [{ path: pointerTo([...to, ...rest]), createParent: true }]),
  );
}

function moved(key: Scalar, { up, down }: Home, { resource, path }: Printed): Edit[] {
  const written = siteOf(key);
  let ancestor: Site | undefined = written?.parent;
  const value = get(ancestor?.node, key.text);
  // What the move leaves empty goes with it.
  let leftover: Node = key;
  for (let step = 0, isEmptied = true; step < up && ancestor; step++) {
    isEmptied &&= childrenOf(ancestor.node).length === 1;
    if (isEmptied) leftover = ancestor.node;
    ancestor = ancestor.parent;
  }
  if (!ancestor || !value) return [];
  const { node } = ancestor;
  const there = getIn(node, down);
  if (there?.kind === 'map') {
    return [remove(leftover), ...entriesOf(value).map(([{ text }, entry]) => setAt(there, [text], asWritten(entry)))];
  }
  if (there?.kind === 'list') {
    return [remove(leftover), ...itemsOf(value).map((item) => setAt(there, [there.items.length], asWritten(item)))];
  }
  // A list item that the text does not have yet needs its key, or a merge would not find it.
  const above = path.slice(0, path.length - up);
  const itemAt = down.findIndex((step, index) => typeof step === 'number' && !getIn(node, down.slice(0, index + 1)));
  if (itemAt < 0) return [remove(leftover), setAt(node, down, asWritten(value))];
  const itemPath = [...above, ...down.slice(0, itemAt + 1)];
  const keys = schemaAt(builtinKind(resource), itemPath.slice(0, -1))?.mergeKeys ?? [];
  const content = down
    .slice(itemAt + 1)
    .reduceRight<Value>((inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }), asWritten(value));
  const item = {
    ...Object.fromEntries(keys.map((name) => [name, getIn(resource, [...itemPath, name])])),
    ...(content as object),
  };
  return [remove(leftover), setAt(node, down.slice(0, itemAt + 1), item)];
}
