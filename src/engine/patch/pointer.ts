import type { Path, Scalar, Span } from '../yaml/node.ts';
import { spanWithin } from '../yaml/position.ts';

/** The steps of a JSON pointer. Like the real tools, this ignores any text before the first slash. */
export function parsePointer(text: string): string[] {
  const steps = text.split('/').slice(1);
  return text.includes('~') ? steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~')) : steps;
}

export function pointerTo(path: Path): string {
  return path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

/** Where one of `parsePointer`'s steps is written, or the whole pointer where that step is empty or absent. */
export function spanOfStep(pointer: Scalar, index: number): Span {
  const parts = pointer.text.split('/');
  const step = parts[index + 1];
  if (!step) return pointer;
  const start = parts.slice(0, index + 1).join('/').length + 1;
  return spanWithin(pointer, start, start + step.length);
}
