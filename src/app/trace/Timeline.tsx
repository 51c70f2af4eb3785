import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { ChevronLeft, ChevronRight, EyeOff } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useId, useMemo, useRef, useState } from 'react';
import { useBuild } from '../store/build.ts';
import { goTo, useTraceView } from '../store/trace-view.ts';
import { useCall } from '../store/use-call.ts';
import { positionAfterKey } from '../ui/arrow-keys.ts';
import { IconButton } from '../ui/Button.tsx';
import type { PointSummary } from '../worker/methods/trace/timeline.ts';
import './Timeline.css';

type Stop = Omit<PointSummary, 'key'> & { readonly key?: string };

const FINAL: Stop = { title: 'final', state: 'changed', isOperation: false };
const STATES = { changed: '', idle: ', changed nothing', failed: ', failed' };
const LONGEST_LABEL = 28;

/** A long title keeps its verb and its end, which is where the file's or the field's name is. */
function labelOf({ title }: Stop): string {
  if (title.length <= LONGEST_LABEL) return title;
  const verb = title.slice(0, title.indexOf(' ') + 1);
  const last = title.slice(Math.max(title.lastIndexOf('/', title.length - 4), verb.length - 1) + 1);
  return verb.length + last.length <= LONGEST_LABEL
    ? verb + last
    : `${verb}…${last.slice(verb.length + 1 - LONGEST_LABEL)}`;
}

const widthOf = (stop: Stop): number => Math.ceil(labelOf(stop).length * 6.7) + 38;

/** The steps of the run, in order. Only those near the screen are rendered. */
export function Timeline(): ReactNode {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const { point, resource } = useTraceView();
  const [hidesIdle, setHidesIdle] = useState(false);
  const failed = useBuild(({ exit }) => exit !== 0);
  const points = useCall('timeline', useBuild(({ built, trouble }) => built && !trouble) ? [resource] : null, [
    useBuild((build) => build.renders),
  ]);

  const stops = useMemo(() => {
    const shown = (points ?? []).filter(
      ({ key, state, isShown }) => !hidesIdle || state !== 'idle' || key === point || isShown,
    );
    if (shown.some(({ isShown }) => isShown)) return shown;
    return [...shown, failed ? { ...FINAL, title: 'no output', state: 'idle' as const } : FINAL];
  }, [points, hidesIdle, point, failed]);
  const found = stops.findIndex(({ key, isShown }) => isShown ?? key === point);
  const position = found < 0 ? stops.length - 1 : found;

  const virtualizer = useVirtualizer({
    horizontal: true,
    count: stops.length,
    getScrollElement: () => list.current,
    estimateSize: (index) => widthOf(stops[index] as Stop),
    getItemKey: useCallback((index: number) => stops[index]?.key ?? '', [stops]),
    overscan: 20,
    rangeExtractor: (range) => [...new Set([position, ...defaultRangeExtractor(range)])].sort((a, b) => a - b),
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: steps that come and go move the chosen one
  useEffect(() => {
    const observer = new ResizeObserver(() => virtualizer.scrollToIndex(position, { align: 'center' }));
    observer.observe(list.current as HTMLElement);
    return () => observer.disconnect();
  }, [virtualizer, position, stops.length]);

  const moveTo = (index: number): void => goTo(stops[index]?.key);
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = positionAfterKey(event.key, 'horizontal', position, stops.length);
    if (next === undefined) return;
    event.preventDefault();
    moveTo(next);
  };

  return (
    <div className="timeline">
      <div
        ref={list}
        className="timeline-steps scrolling-row"
        role="listbox"
        aria-label="Steps"
        aria-orientation="horizontal"
        aria-activedescendant={`${id}-${position}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
      >
        <div style={{ width: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, key, start, size }) => {
            const stop = stops[index] as Stop;
            const name = stop.title + (stop.key ? STATES[stop.state] : '');
            return (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and takes the keys
              <div
                key={key}
                id={`${id}-${index}`}
                className="timeline-step"
                role="option"
                aria-label={name}
                aria-selected={index === position}
                title={name}
                data-state={stop.state}
                data-operation={stop.isOperation}
                style={{ left: start, width: size }}
                onClick={() => moveTo(index)}
              >
                <span>{labelOf(stop)}</span>
              </div>
            );
          })}
        </div>
      </div>
      <IconButton
        icon={ChevronLeft}
        label="Previous step"
        disabled={position === 0}
        onClick={() => moveTo(position - 1)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next step"
        disabled={position === stops.length - 1}
        onClick={() => moveTo(position + 1)}
      />
      <IconButton
        icon={EyeOff}
        label="Hide steps that changed nothing"
        aria-pressed={hidesIdle}
        onClick={() => setHidesIdle(!hidesIdle)}
      />
    </div>
  );
}
