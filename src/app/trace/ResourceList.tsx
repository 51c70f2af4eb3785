import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useId, useMemo, useRef, useState } from 'react';
import { ChangeSummary } from '../diff/DiffRow.tsx';
import type { TextDiff } from '../diff/rows.ts';
import { useBuild } from '../store/build.ts';
import { useTraceView } from '../store/trace-view.ts';
import { positionAfterKey } from '../ui/arrow-keys.ts';
import './ResourceList.css';

const ROW_PX = 38;

/** Choosing a resource narrows the output and the steps to it. */
export default function ResourceList(): ReactNode {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const diffs = useBuild((build) => build.diffs);
  const resource = useTraceView((view) => view.resource);
  const [filter, setFilter] = useState('');
  const [changedOnly, setChangedOnly] = useState(false);

  // The first row selects all resources.
  const rows = useMemo(() => {
    const words = filter.toLowerCase().split(/\s+/);
    const isWanted = ({ kind, name, namespace, status }: TextDiff): boolean =>
      !(changedOnly && status === 'unchanged') &&
      words.every((word) => `${kind} ${namespace} ${name}`.toLowerCase().includes(word));
    return [undefined, ...(diffs ?? []).filter(isWanted)];
  }, [diffs, filter, changedOnly]);
  const position = rows.findIndex((diff) => diff?.key === resource);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => list.current,
    estimateSize: () => ROW_PX,
    overscan: 10,
  });
  const items = virtualizer.getVirtualItems();

  const choose = (index: number): void => useTraceView.setState({ resource: rows[index]?.key, picked: undefined });
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = positionAfterKey(event.key, 'vertical', position, rows.length);
    if (next === undefined) return;
    event.preventDefault();
    choose(next);
    virtualizer.scrollToIndex(next);
  };

  return (
    <div className="resource-list">
      <input
        className="field"
        type="search"
        aria-label="Filter by kind or name"
        placeholder="Filter by kind or name"
        value={filter}
        onChange={({ target }) => setFilter(target.value)}
      />
      <label>
        <input type="checkbox" checked={changedOnly} onChange={({ target }) => setChangedOnly(target.checked)} />
        Changed only
      </label>
      <div
        ref={list}
        className="resource-rows"
        role="listbox"
        aria-label="Resource to show"
        aria-activedescendant={items.some(({ index }) => index === position) ? `${id}-${position}` : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const diff = rows[index];
            return (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and takes the keys
              <div
                key={diff?.key ?? ''}
                id={`${id}-${index}`}
                className="resource-row"
                role="option"
                aria-selected={index === position}
                title={diff?.name}
                style={{ top: start, height: ROW_PX }}
                onClick={() => choose(index)}
              >
                <span className="truncate">
                  {diff?.name ?? 'Whole build'}{' '}
                  <small className="truncate">{diff && [diff.kind, diff.namespace].filter(Boolean).join(' in ')}</small>
                </span>{' '}
                {diff && <ChangeSummary diff={diff} />}
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
