import type { Place } from '../api.ts';
import { memoize } from '../memoize.ts';
import { childrenOf, type MapNode, type Span } from '../yaml/node.ts';
import { lengthBefore, placeOf, spanWithin } from '../yaml/position.ts';
import { linesOf } from '../yaml/write.ts';
import type { Trace } from './trace.ts';

type Line = ReturnType<typeof linesOf>[number];

/** The text that set a printed line: its value or that part of it, or its key where the value starts on the lines below. */
export function spanOfLine({ key, node, continues }: Line): Span {
  if (continues && node.kind === 'scalar' && node.source) {
    const { printed, offset } = continues;
    const lineEnd = printed.source?.text.indexOf('\n', offset) ?? offset;
    return spanWithin(node, lengthBefore(printed, offset), lengthBefore(printed, lineEnd));
  }
  const opensCollection = node.kind === 'map' ? node.keys.length > 0 : node.kind === 'list' && node.items.length > 0;
  if (key?.source && (opensCollection || !node.source)) return key;
  // kustomize creates `annotations` for its bookkeeping, so the map has no source. Its first entry that has one stands in.
  return node.source ? node : (childrenOf(node).find(({ source }) => source) ?? node);
}

/** One for each line that a resource prints as. */
const originsOfResource = memoize((node: MapNode): readonly (Place | null)[] =>
  linesOf(node).map((line) => placeOf(spanOfLine(line))),
);

/** One for each line of stdout. The `---` that kustomize puts between resources has none. */
export function originsOf({ output, tool, deployment, cluster }: Trace): (Place | null)[] {
  if (cluster) {
    const parts = cluster.commands.flatMap(({ printed }) => printed);
    return parts.flatMap(({ text, yaml }) =>
      yaml ? originsOfResource(yaml) : Array.from(text.matchAll(/\n/g), () => null),
    );
  }
  if (deployment?.tool === 'flux') return output.flatMap(({ node }) => [...originsOfResource(node), null]);
  return output.flatMap(({ node }, index) =>
    index > 0 && tool === 'kustomize' ? [null, ...originsOfResource(node)] : originsOfResource(node),
  );
}
