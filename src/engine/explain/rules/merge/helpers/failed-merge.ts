// What the rules for kubectl's failed merges share.
import { schemaAt, schemaView } from '../../../../schema-view/view.ts';
import type { Node, Path } from '../../../../yaml/node.ts';
import type { Candidate } from '../../../finding.ts';
import { retype } from '../../../repair/retype.ts';
import { applyingAs } from '../../../shared/edits.ts';
import { failedStep, type Trace } from '../../../shared/steps.ts';

/** The resource that the patch failed on: the first that it left unpatched. */
export function failedResource(trace: Trace): Node | undefined {
  const step = failedStep(trace)?.step;
  const patched = new Set(step?.changes.map(({ before }) => before));
  return step?.patch?.matched.find((resource) => !patched.has(resource))?.node;
}

export function mergeKeyAt(trace: Trace, path: Path): string | undefined {
  const resource = failedResource(trace);
  return resource && schemaAt(schemaView(trace).merging('kubectl', resource), path)?.mergeKeys[0];
}

/** For a plain value in a list whose items are maps with this key. */
export function asItem(item: Node | undefined, mergeKey: string | undefined): Candidate[] {
  return item && mergeKey ? retype(item, { kind: 'map', mergeKey }) : [];
}

export function asMergePatch(): Candidate {
  return { ...applyingAs('merge'), note: 'Each list in the patch then replaces the old one.', admitsLoss: true };
}
