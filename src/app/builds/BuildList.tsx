import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { Check } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useRef, useState } from 'react';
import { buildIdOf } from '../../workspace/build-choice.ts';
import type { ListedBuild } from '../../workspace/builds.ts';
import { chooseBuild } from '../store/actions.ts';
import { useStore } from '../store/store.ts';
import { positionAfterKey } from '../ui/arrow-keys.ts';
import { plural } from '../ui/plural.ts';
import { type BuildRow, buildRows } from './build-rows.ts';
import './builds.css';

const ROW_PX = 28;
const HEADING_PX = 30;
const STATES = { builds: '', fails: 'fails', elsewhere: 'files not here', 'needs-stand-in': 'needs a stand-in' };
const ROLES = { 'top-level': 'top level', deployed: 'deployed', base: '', component: 'component', plugins: '' };

/** A HelmRelease or an ApplicationSet often has the name of the object beside it. */
function badgeOf({ object, role }: ListedBuild): string {
  if (!object) return ROLES[role];
  return STATES[object.state] || (/^(Kustomization|Application)$/.test(object.kind) ? '' : object.kind);
}

interface Props {
  /** Missing until the worker has listed them. */
  builds: readonly ListedBuild[] | undefined;
  onChosen(): void;
}

/** A search box that keeps the focus, and the list of builds that its arrow keys move in. */
export function BuildList({ builds, onChosen }: Props): ReactNode {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const built = useStore(({ workspace }) => buildIdOf(workspace));
  const [search, setSearch] = useState('');
  const [highlighted, highlight] = useState(built);
  const rows = useMemo(() => buildRows(builds ?? [], search), [builds, search]);
  const position = Math.max(
    0,
    rows.findIndex(({ build }) => build.id === highlighted),
  );
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => list.current,
    getItemKey: (index) => `${rows[index]?.startsGroup} ${rows[index]?.build.id}`,
    estimateSize: (index) => ROW_PX + (rows[index]?.startsGroup ? HEADING_PX : 0),
    // A screen reader can only name the highlighted row while it is in the document.
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), position])].sort((a, b) => a - b),
    overscan: 10,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: a row that the pointer highlights is in view already
  useEffect(() => virtualizer.scrollToIndex(position, { align: 'center' }), [rows]);

  const choose = (build: ListedBuild): void => {
    if (build.id !== built) chooseBuild(build);
    onChosen();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // Home and End move the caret.
    const next = /^(Home|End)$/.test(event.key)
      ? undefined
      : positionAfterKey(event.key, 'vertical', position, rows.length);
    const row = rows[next ?? position];
    if (!row || (next === undefined && event.key !== 'Enter')) return;
    event.preventDefault();
    if (next === undefined) choose(row.build);
    else {
      highlight(row.build.id);
      virtualizer.scrollToIndex(next);
    }
  };

  return (
    <>
      <input
        className="field build-search"
        role="combobox"
        aria-label="Find a build"
        aria-expanded
        aria-controls={id}
        aria-autocomplete="list"
        aria-activedescendant={rows[position] && `${id}-${position}`}
        placeholder={builds?.some(({ via }) => via) ? 'Find a cluster, an app or a folder' : 'Find a folder'}
        // biome-ignore lint/a11y/noAutofocus: the dialog exists to be searched
        autoFocus
        spellCheck={false}
        value={search}
        onChange={({ target }) => {
          setSearch(target.value);
          highlight('');
        }}
        onKeyDown={onKeyDown}
      />
      <p role="status" className={rows.length > 0 ? 'visually-hidden' : 'muted'}>
        {!builds ? 'Looking for builds…' : rows.length > 0 ? plural(rows.length, 'build') : 'No build matches.'}
      </p>
      <div
        ref={list}
        id={id}
        className="build-list"
        role="listbox"
        aria-label="Builds"
        tabIndex={-1}
        hidden={rows.length === 0}
      >
        <div style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ key, index, start }) => {
            const row = rows[index] as BuildRow;
            const { build, group, startsGroup, depth } = row;
            const badge = badgeOf(build);
            const name = build.object?.name ?? (build.dir === '.' ? 'Top folder' : build.dir);
            const folders = build.object?.dirs.join(', ');
            return (
              <div key={key} className="build-row" style={{ top: start }}>
                {startsGroup && (
                  <div className="build-heading truncate" style={{ height: HEADING_PX }} aria-hidden>
                    {group}
                  </div>
                )}
                {/* biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the search box holds the focus and takes the keys */}
                <div
                  id={`${id}-${index}`}
                  role="option"
                  aria-label={[name, build.via && group, folders, badge].filter(Boolean).join(', ')}
                  aria-selected={index === position}
                  aria-current={build.id === built}
                  aria-posinset={index + 1}
                  aria-setsize={rows.length}
                  title={build.id}
                  style={{ height: ROW_PX }}
                  onPointerMove={() => highlight(build.id)}
                  onClick={() => choose(build)}
                >
                  <Check size={14} aria-hidden visibility={build.id === built ? 'visible' : 'hidden'} />
                  <span className="build-name" style={{ paddingLeft: depth * 14 }}>
                    <span className="truncate">{name}</span>
                    {badge && (
                      <span className="badge" data-fails={badge === STATES.fails}>
                        {badge}
                      </span>
                    )}
                  </span>
                  {folders && (
                    <code className="build-folder truncate">
                      <bdi>{folders}</bdi>
                    </code>
                  )}
                </div>
              </div>
            );
          })}
        </div>
      </div>
    </>
  );
}
