import { memoize } from '../../memoize.ts';
import { childrenOf, entriesOf, type Node } from '../node.ts';
import { columnAt, isBlockCollection, type Site } from './written.ts';

/** How new text should look. */
export interface Layout {
  readonly syntax: 'block' | 'flow' | 'json';
  /** How far a nested map's keys, and a nested list's dashes, are indented from the parent key. */
  readonly mapIndent: number;
  readonly listIndent: number;
}

export const KUBERNETES_LAYOUT: Layout = { syntax: 'block', mapIndent: 2, listIndent: 0 };

/** The layout for new text that replaces the node at `site`, or with `inside`, that is added inside it. */
export function layoutAt(site: Site, inside = false): Layout {
  const container = inside ? site.node : site.parent?.node;
  const conventions = conventionsOf(site.root);
  const inFlow = container ? !isBlockCollection(container) : conventions.isJson;
  return { ...conventions, syntax: !inFlow ? 'block' : conventions.isJson ? 'json' : 'flow' };
}

/** Infers a document's indentation and syntax from its first nested map, first nested list and first key. */
const conventionsOf = memoize((root: Node): Omit<Layout, 'syntax'> & { isJson: boolean } => {
  const text = root.source?.text ?? '';
  const indents: { map?: number; list?: number } = {};
  let quotesKeys: boolean | undefined;
  const visit = (node: Node): void => {
    if (node.kind === 'scalar' || (indents.map !== undefined && indents.list !== undefined)) return;
    for (const [key, value] of entriesOf(node)) {
      quotesKeys ??= key.style === 'double';
      if (value.kind === 'scalar' || value.flow) continue;
      indents[value.kind] ??= columnAt(text, value.start) - columnAt(text, node.start);
    }
    childrenOf(node).forEach(visit);
  };
  visit(root);
  const isFlow = root.kind !== 'scalar' && root.flow;
  // kustomize reads a patch that starts with `[` as JSON.
  const isJson = isFlow && (quotesKeys ?? (childrenOf(root).length > 0 || /\.json$/.test(root.source?.file ?? '')));
  return { mapIndent: indents.map ?? 2, listIndent: indents.list ?? 0, isJson };
});
