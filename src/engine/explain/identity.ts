import { memoize } from '../memoize.ts';
import { siteOf } from '../yaml/edit/written.ts';
import type { Span } from '../yaml/node.ts';
import type { Finding } from './finding.ts';
import { writtenText } from './shared/spans.ts';

/** What makes a finding the same one after an edit. It holds no position, since edits move text, and no wording. */
export const identityOf = memoize(({ code, severity, about, at }: Finding): string =>
  JSON.stringify([code, severity, about, at.source?.file, keysAbove(at), writtenText(at).split('\n', 1)[0]?.trim()]),
);

/** The path to a span, without list positions. Empty where the span is not a whole node. */
function keysAbove(at: Span): string[] {
  const keys: string[] = [];
  for (let site = siteOf(at); site?.parent; site = site.parent) {
    if (site.parent.node.kind === 'map') keys.unshift(site.parent.node.keys[site.index]?.text ?? '');
  }
  return keys;
}
