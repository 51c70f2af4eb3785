// Lists of command-line arguments.
import { itemsOf, type Node, textOf } from '../../yaml/node.ts';

/** Whether the first item is a flag such as `--debug`, and so is not a program or a subcommand. */
export function startsWithFlag(list: Node | undefined): boolean {
  return textOf(itemsOf(list)[0]).startsWith('-');
}

/** One flag, with or without its value: what people write when they expect the others to stay. */
export function isLoneFlag(list: Node | undefined): boolean {
  const [, value, ...others] = itemsOf(list);
  return startsWithFlag(list) && others.length === 0 && !textOf(value).startsWith('-');
}
