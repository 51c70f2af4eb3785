// One walk over a text, which lists its maps together with what each might be applied to.
import { attempt, Stop } from '../../engine/exports/support.ts';
import { wholePattern } from '../../engine/exports/trace.ts';
import {
  childrenOf,
  entriesOf,
  itemsOf,
  type MapNode,
  NOWHERE,
  type Node,
  type Scalar,
  type Source,
  textOf,
} from '../../engine/exports/yaml.ts';
import { mentionsSecret } from './loose-text.ts';
import type { TextEdits } from './text-edits.ts';

/** What a patch is for. `unknown` is for text that no target is known for, which may be no patch at all. */
export type Aim = 'secret' | 'maybe-secret' | 'other' | 'unknown';

export interface Survey {
  /** `top` marks a whole document or a member of a List. `under` is the key that holds the map, or its list. */
  readonly maps: { map: MapNode; aim: Aim; top: boolean; under: string }[];
  readonly broken: { source: Source; aim: Aim }[];
}

const HOLDS_PATCH = /^(patch|jsonOp|patches\w*|generators|transformers)$/i;

export function survey(texts: TextEdits, file: Source, fileAim: Aim): Survey {
  const found: Survey = { maps: [], broken: [] };
  const seen = new Map<Node, Aim>();
  const read = (source: Source, aim: Aim): void => {
    const { documents, broken } = texts.parse(source);
    for (const part of broken) found.broken.push({ source: part, aim });
    for (const document of documents) visit(document, aim, true, '');
  };
  const visit = (node: Node, aim: Aim, top: boolean, under: string): void => {
    if (node.kind === 'scalar') {
      const isYaml = /[\n{]/.test(node.text) && (HOLDS_PATCH.test(under) || mentionsSecret(node.text));
      if (isYaml && node.text !== node.source?.text)
        read(texts.inside(node), HOLDS_PATCH.test(under) ? aim : 'unknown');
      return;
    }
    if (seen.get(node) === aim) return;
    seen.set(node, aim);
    for (const item of itemsOf(node)) visit(item, aim, top, under);
    if (node.kind !== 'map') return;
    found.maps.push({ map: node, aim, top, under });
    const [target] = fieldsOf(node, /^target$/i);
    const inner = target && fieldsOf(node, HOLDS_PATCH).length > 0 ? aimOf(target) : aim;
    const ofItems = /^SecretList$/i.test(kindOf(node)) ? 'secret' : inner;
    for (const [{ text }, value] of entriesOf(node)) {
      const isItems = top && text === 'items';
      visit(value, isItems ? ofItems : inner, isItems, text);
    }
  };
  read(file, fileAim);
  return found;
}

/** A key may repeat, and kustomize ignores the case of many. */
export function fieldsOf(node: Node | undefined, key: RegExp): Node[] {
  return node?.kind === 'map' ? node.values.filter((_, index) => key.test(node.keys[index]?.text ?? '')) : [];
}

export function kindOf(node: Node | undefined): string {
  return textOf(fieldsOf(node, /^kind$/i)[0]);
}

/** For a patch's `target` or a replacement's `select`. */
export function aimOf(selector: Node | undefined): Aim {
  const kind = kindOf(selector);
  if (/^secrets?$/i.test(kind)) return 'secret';
  const matches = attempt(() => wholePattern(kind, NOWHERE).test('Secret'));
  return matches instanceof Stop || matches ? 'maybe-secret' : 'other';
}

export function scalarsIn(node: Node, seen = new Set<Node>()): Scalar[] {
  if (seen.has(node)) return [];
  seen.add(node);
  if (node.kind === 'scalar') return [node];
  return childrenOf(node).flatMap((child) => scalarsIn(child, seen));
}
