// Where the edited values were set by the kustomization's own entries, changing those lines beats patching over them.
import type { Fix } from '../api.ts';
import { pathOf } from '../derive/address.ts';
import { differencesBetween } from '../derive/differences.ts';
import { baseName } from '../kustomize/files/paths.ts';
import { historyOf } from '../trace/history.ts';
import type { Trace } from '../trace/trace.ts';
import { code, listed } from '../words.ts';
import { changesOf, type Edit, replaceText, replaceValue } from '../yaml/edit/index.ts';
import { siteOf } from '../yaml/edit/written.ts';
import { toJsonForm } from '../yaml/json-form.ts';
import type { Node, Scalar } from '../yaml/node.ts';
import { placeOf } from '../yaml/position.ts';
import type { Goal } from './edited-output.ts';
import { nodesOf } from './mismatches.ts';
import { rebaseText } from './rebase.ts';

/** Undefined unless every change is to a scalar that such a line set. */
export function editSources(trace: Trace, { changed, added }: Goal): Fix | undefined {
  if (added.length > 0) return undefined;
  const output = nodesOf(trace);
  const edits = new Map<string, Edit>();
  for (const [lineage, wanted] of changed) {
    if (!wanted) return undefined;
    const printed = toJsonForm(output.get(lineage) as Node);
    for (const difference of differencesBetween(printed, wanted)) {
      if (difference.kind !== 'changed') return undefined;
      const { before, after, address } = difference;
      const setter = historyOf(trace, lineage, pathOf(printed, address)).at(-1)?.placed;
      const isOwn = setter?.layers.length === 1 && setter.step.action !== 'load';
      const edit = isOwn && before.kind === 'scalar' && after.kind === 'scalar' ? editOf(before, after) : undefined;
      if (!edit) return undefined;
      edits.set(`${edit.at.start} ${placeOf(edit.at)?.line} ${edit.at.source?.file}`, edit);
    }
  }
  const places = [...edits.values()].flatMap(({ at }) => placeOf(at) ?? []);
  const lines = new Set(places.map(({ file, line }) => code(`${baseName(file)}:${line}`)));
  return { title: `Change ${listed([...lines])}`, changes: changesOf([...edits.values()]) };
}

/** The line may hold the value, a part of it such as an image's tag, or more than it, as `KEY=value` does. */
function editOf(printed: Scalar, wanted: Scalar): Edit | undefined {
  const written = printed.source ? siteOf(printed)?.node : undefined;
  if (written?.kind !== 'scalar') return undefined;
  if (written.text === printed.text) return replaceValue(written, wanted);
  const { length } = written.text;
  if (written.text.endsWith(`=${printed.text}`)) {
    return replaceText(written, length - printed.text.length, length, wanted.text);
  }
  const part = rebaseText(written.text, printed.text, wanted.text);
  return part === undefined ? undefined : replaceValue(written, part);
}
