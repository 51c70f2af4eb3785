// Finds values that the benchmark can edit repeatedly, in any tree: one in the patch with the fewest targets, one in
// the patch with the most, and one in a small base file.
import type { BuildInput } from '../../src/engine/api.ts';
import { createEngine } from '../../src/engine/index.ts';
import { stepsOf } from '../../src/engine/trace/steps.ts';
import { entriesOf, itemsOf, type Node, type Span } from '../../src/engine/yaml/node.ts';
import { spanInFile, spanWithin } from '../../src/engine/yaml/position.ts';

/** Digits typed at this offset change the output and break nothing. */
export interface EditPoint {
  file: string;
  offset: number;
}

const STRUCTURAL = new Set(['apiVersion', 'kind', 'name', 'namespace', 'op', 'path', 'from', '$patch']);
const MOST_TRIES = 30;

export function editPointsOf(input: BuildInput): Record<'narrow' | 'wide' | 'base', EditPoint | undefined> {
  const engine = createEngine();
  const { stdout, trace } = engine.build(input);
  const steps = stepsOf(trace).map(({ step }) => step);
  const patches = steps
    .flatMap(({ patch }) => (patch?.matched.length ? patch : []))
    .sort((a, b) => a.matched.length - b.matched.length)
    .flatMap(({ documents }) => documents);
  const loaded = steps
    .flatMap(({ action, changes }) => (action === 'load' ? changes.flatMap(({ after }) => after?.node ?? []) : []))
    .sort((a, b) => (a.source?.text.length ?? 0) - (b.source?.text.length ?? 0));

  const changesOutput = ({ file, offset }: EditPoint): boolean => {
    const text = input.files[file] as string;
    const edited = engine.build({
      ...input,
      files: { ...input.files, [file]: `${text.slice(0, offset)}1${text.slice(offset)}` },
    });
    return edited.exit === 0 && edited.stdout !== stdout;
  };
  const firstIn = (nodes: readonly Node[]): EditPoint | undefined =>
    nodes.flatMap(valueEnds).slice(0, MOST_TRIES).map(pointAt).find(changesOutput);
  return { narrow: firstIn(patches), wide: firstIn(patches.toReversed()), base: firstIn(loaded) };
}

function valueEnds(node: Node): Span[] {
  if (node.kind === 'scalar') {
    return node.text && ['str', 'int'].includes(node.tag) ? [spanWithin(node, 0, node.text.trimEnd().length)] : [];
  }
  const values = entriesOf(node).flatMap(([key, value]) => (STRUCTURAL.has(key.text) ? [] : value));
  return [...values, ...itemsOf(node)].flatMap(valueEnds);
}

function pointAt(span: Span): EditPoint {
  const { source, end } = spanInFile(span);
  return { file: source?.file ?? '', offset: end };
}
