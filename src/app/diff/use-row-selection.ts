import { type RefObject, useEffect, useState } from 'react';
import { type Row, textOfRow } from './rows.ts';

function rowAt(node: Node | null | undefined, list: HTMLElement | null): HTMLElement | undefined {
  const row = (node instanceof Element ? node : node?.parentElement)?.closest<HTMLElement>('[data-row]');
  return row && list?.contains(row) ? row : undefined;
}

function selectedRows(list: HTMLElement | null): number[] {
  const selection = getSelection();
  const ends = [selection?.anchorNode, selection?.focusNode].flatMap((node) => rowAt(node, list) ?? []);
  return ends.map(({ dataset }) => Number(dataset.row));
}

/**
 * Makes a text selection work in a list that holds only the rows on screen. Returns the rows where it starts and
 * ends, which have to stay in the document, and copies all between them from the data.
 */
export function useRowSelection(list: RefObject<HTMLElement | null>, rows: readonly Row[]): number[] {
  const [ends, setEnds] = useState('');

  useEffect(() => {
    const follow = (): void => setEnds(selectedRows(list.current).join());
    const copy = (event: ClipboardEvent): void => {
      const [first, last] = selectedRows(list.current).sort((a, b) => a - b);
      if (first === undefined || last === undefined || first === last) return;
      const lines = rows.slice(first, last + 1).flatMap((row) => textOfRow(row) ?? []);
      // Removed lines alone are copied as the browser would.
      if (lines.length === 0) return;
      event.clipboardData?.setData('text/plain', `${lines.join('\n').replace(/^---\n/, '')}\n`);
      event.preventDefault();
    };
    document.addEventListener('selectionchange', follow);
    document.addEventListener('copy', copy);
    return () => {
      document.removeEventListener('selectionchange', follow);
      document.removeEventListener('copy', copy);
    };
  }, [list, rows]);

  return ends === '' ? [] : ends.split(',').map(Number);
}
