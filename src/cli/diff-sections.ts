// A diff as people read it: each change once, with the builds that have it. Text and Markdown both print these.

import { stringify } from 'yaml';
import type { BuildDiff, DiffResult, FieldDiff, ResourceChange } from '../engine/api.ts';
import { counted, groupBy } from '../engine/exports/support.ts';
import { diffLines } from '../engine/exports/trace.ts';

type Found = Omit<DiffResult, 'buildCount'>;

export interface Line {
  readonly sign: '-' | '+' | ' ';
  readonly text: string;
}

export interface Section {
  /** Patchlab's own words. All else may hold users' text. */
  readonly label: string;
  readonly subject: string;
  readonly builds: readonly string[];
  readonly lines: readonly Line[];
}

interface InBuild {
  readonly id: string;
  readonly resource: ResourceChange;
}

const MOST_NAMED = 3;

/** What is deleted comes first, since it is the hardest to undo. */
export function sectionsOf({ builds, notCompared, diagnostics }: Found): Section[] {
  const all = builds.flatMap(({ id, resources }) => resources.map((resource) => ({ id, resource })));
  const ofBuilds = (label: string, ids: readonly string[], text: string): Section[] =>
    ids.length > 0 ? [{ label, subject: '', builds: ids, lines: [{ sign: ' ', text }] }] : [];
  const that = (wanted: BuildDiff['change']): string[] =>
    builds.flatMap(({ id, change }) => (change === wanted ? id : []));
  return [
    ...ofBuilds('Deleted builds', that('deleted'), 'They are gone, or have another id now.'),
    ...wholeResources(all, 'deleted'),
    ...ofBuilds('Broken builds', that('broken'), 'They fail after this change.'),
    ...diagnostics.map(({ severity, code, message, why, file, line, builds }): Section => {
      const lines = [`${file}:${line}`, why].map((text) => ({ sign: ' ', text }) as const);
      return { label: `New ${severity} (${code})`, subject: message, builds, lines };
    }),
    ...changedFields(all),
    ...ofBuilds('New builds', that('added'), 'All that they print is listed as added.'),
    ...wholeResources(all, 'added'),
    ...ofBuilds('Repaired builds', that('repaired'), 'They failed before, so there is nothing to compare with.'),
    ...ofBuilds(
      'Not compared',
      notCompared,
      'The change reaches them, but they do not build here. "patchlab check" says why.',
    ),
  ];
}

export function summaryOf({ builds, notCompared, diagnostics }: Found, buildCount: number): string {
  const deleted = builds.flatMap(({ resources }) => resources).filter(({ change }) => change === 'deleted').length;
  const sentences = [
    `${builds.length} of ${counted(buildCount, 'build')} changed.`,
    deleted > 0 && `${counted(deleted, 'resource')} deleted.`,
    diagnostics.length > 0 && `${counted(diagnostics.length, 'new problem')}.`,
    notCompared.length > 0 && `${counted(notCompared.length, 'build')} not compared.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function distinct(texts: readonly string[]): string[] {
  return [...new Set(texts)];
}

function some(texts: readonly string[]): string {
  const all = distinct(texts);
  return all.length > MOST_NAMED + 1
    ? `${all.slice(0, MOST_NAMED).join(', ')} and ${all.length - MOST_NAMED} more`
    : all.join(', ');
}

function idsOf(members: readonly InBuild[]): string[] {
  return distinct(members.map(({ id }) => id));
}

/** Resources that the same builds lose or gain share a section. Each name is listed. */
function wholeResources(all: readonly InBuild[], change: 'added' | 'deleted'): Section[] {
  const same = groupBy(
    all.filter(({ resource }) => resource.change === change),
    ({ resource: { kind, file, line } }) => [kind, file, line].join('\0'),
  );
  return [...groupBy([...same.values()], (members) => idsOf(members).join('\0')).values()].map((groups) => ({
    label: change === 'added' ? 'Added' : 'Deleted',
    subject: '',
    builds: idsOf(groups.flat()),
    lines: groups.map((members) => {
      const { kind, file, line } = (members[0] as InBuild).resource;
      const names = members.map(({ resource: { namespace, name } }) => (namespace ? `${namespace}/${name}` : name));
      const place = file ? `  (${change === 'deleted' ? 'was ' : ''}${file}:${line})` : '';
      return { sign: change === 'added' ? '+' : '-', text: `${kind} ${distinct(names).join(', ')}${place}` };
    }),
  }));
}

/** A change is the same whatever each overlay calls the resource. Changes to the same resources share a section. */
function changedFields(all: readonly InBuild[]): Section[] {
  const fields = all.flatMap((member, index) => member.resource.fields.map((field) => ({ ...member, index, field })));
  const same = groupBy(fields, ({ resource, field }) =>
    JSON.stringify([resource.kind, field.path, field.before, field.after, field.change]),
  );
  return [...groupBy([...same.values()], (members) => members.map(({ index }) => index).join()).values()].map(
    (groups) => {
      const members = groups.flat();
      return {
        label: 'Changed',
        subject: `${members[0]?.resource.kind} ${some(members.map(({ resource }) => resource.name))}`,
        builds: idsOf(members),
        lines: groups.flatMap((group) => linesOf(group.map(({ field }) => field))),
      };
    },
  );
}

function placeText({ file, line, lineIsOld, was }: FieldDiff): string {
  return file
    ? `${lineIsOld ? 'was ' : ''}${file}:${line}${was ? `, was ${was.file}:${was.line}` : ''}`
    : 'no source line';
}

function linesOf(same: readonly FieldDiff[]): Line[] {
  const { path, change, before, after } = same[0] as FieldDiff;
  const [old, now] = [valueText(before), valueText(after)];
  const [oldLines, newLines] = [old.split('\n').slice(0, -1), now.split('\n').slice(0, -1)];
  const signed = (sign: Line['sign'], texts: string[]): Line[] => texts.map((text) => ({ sign, text: `  ${text}` }));
  // Two masked values read the same.
  const values =
    old === now || !old || !now
      ? [...signed('-', oldLines), ...signed('+', newLines)]
      : diffLines(old, now).flatMap((hunk) => [
          ...signed('-', oldLines.slice(hunk.beforeStart, hunk.beforeStart + hunk.removed)),
          ...signed('+', newLines.slice(hunk.afterStart, hunk.afterStart + hunk.added)),
        ]);
  const heading = `${path}${change === 'reordered' ? ', reordered' : ''}  (${some(same.map(placeText))})`;
  return [{ sign: ' ', text: heading }, ...values];
}

function valueText(value: unknown): string {
  return value === undefined ? '' : stringify(value, { lineWidth: 0, version: '1.1' });
}
