// A shared Component may work for one overlay and fail for another. The Component is then not wrong, so these fixes
// make the failing overlay skip it, or skip one of its entries.
import type { Fix } from '../../api.ts';
import { failedLayers, failedStep } from '../../trace/steps.ts';
import type { Layer, Run } from '../../trace/trace.ts';
import { code } from '../../words.ts';
import { changesOf, remove } from '../../yaml/edit/index.ts';
import { textOf } from '../../yaml/node.ts';
import { type Listing, listingOf } from './shared-fix.ts';

/** Removes a Component from the overlay's `components`. Returns undefined unless the overlay lists it directly. */
export function withoutComponent(run: Run, layer: Layer | undefined, note: string): Fix | undefined {
  const listing = layer?.component ? listingOf(run.trace.root, layer.at) : undefined;
  if (!listing) return undefined;
  const title = `Take ${code(textOf(listing.entry))} out of \`components\``;
  return { title, changes: unlisted(listing), note };
}

/** Removes the entry at which the build failed from its Component. This affects every build that uses it. */
export function withoutFailedEntry({ trace }: Run): Fix | undefined {
  const step = failedStep(trace)?.step;
  const layer = failedLayers(trace).at(-1);
  const listing = step && layer?.component ? listingOf(layer, step.at) : undefined;
  return step && listing && { title: `Leave out the step ${code(step.title)}`, changes: unlisted(listing) };
}

function unlisted({ list, entry }: Listing): Fix['changes'] {
  return changesOf([remove(list.items.length > 1 ? entry : list)]);
}
