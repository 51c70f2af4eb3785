import { attempt, type Failure, Stop } from '../../failure.ts';
import { readResources } from '../../resource/read.ts';
import { siteOf } from '../../yaml/edit/written.ts';
import { get } from '../../yaml/node.ts';
import { inlineSource } from '../../yaml/source.ts';

/** Any failure but `patch-unreadable`, which only wraps two others. */
export type Cause = Exclude<Failure, { kind: 'patch-unreadable' }>;

/** kustomize tries a patch as a strategic merge and as a JSON patch. Returns the failure for the type that was meant. */
export function causeOf(failure: Failure): Cause {
  if (failure.kind === 'patch-unreadable') {
    const { asMerge, asJson, looksLike } = failure;
    const isOperation =
      asMerge.failure.kind === 'missing-identity' && get(asMerge.failure.document, 'op') !== undefined;
    return causeOf((looksLike === 'json' || isOperation ? asJson : asMerge).failure);
  }
  // An entry that may hold either a text or a path is taken for a path when the text cannot be read.
  if (failure.kind === 'file-not-found' && /\n.|: /.test(failure.at.text)) {
    const inner = attempt(() => readResources(inlineSource(failure.at)));
    // Under `path` it is never read as a text, so there the missing file is the cause.
    if (inner instanceof Stop && siteOf(failure.at)?.parent?.node.kind === 'list') return causeOf(inner.failure);
  }
  return failure;
}
