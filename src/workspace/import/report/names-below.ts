// Some reports name each file under its block, as a figure is captioned. By default a name belongs to the next block.
import { sortOf } from '../classify.ts';
import { type Block, isFile, textOf } from './block.ts';
import { nameIn, nameOfBlockAbove } from './captions.ts';
import { blockOf } from './split.ts';

/** Gives blocks the names that stand under them. `linesBelow` has the first line of prose after each block. */
export function withNamesBelow(blocks: readonly Block[], linesBelow: ReadonlyMap<Block, string>): Block[] {
  const below = (block: Block): string => linesBelow.get(block) ?? '';
  const inputs = blocks.filter((block) => isFile(block) && !block.isOutput && sortOf(textOf(block)) !== 'other');
  // Names above would leave none under the last block, and would give the first block one.
  const namesAreBelow = inputs[0] && !inputs[0].path && inputs.every((block) => labelIn(below(block)));
  return blocks.map((block, index) => {
    if (!isFile(block) || block.namedBy === 'command') return block;
    const { content, heading } = block;
    const path = namesAreBelow ? labelIn(below(block)) : block.path ? undefined : nameOfBlockAbove(below(block));
    if (path) return blockOf(content, { caption: '', heading, path, namedBy: 'label' });
    const previous = blocks[index - 1];
    const hasNameOfPrevious = namesAreBelow && previous && block.path && block.path === labelIn(below(previous));
    return hasNameOfPrevious ? blockOf(content, { caption: '', heading }) : block;
  });
}

/** The file that a line names, if it says little else. */
function labelIn(line: string): string | undefined {
  const { path, namedBy } = nameIn(line);
  return namedBy === 'label' ? path : undefined;
}
