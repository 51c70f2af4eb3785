// A JSON patch is written with the file in mind, and applies to the stored object. These notes say where the two differ.
import type { Failure } from '../../../failure.ts';
import { parsePointer } from '../../../patch/pointer.ts';
import { samePathIn } from '../../../trace/history.ts';
import { getIn, type Path, textOf } from '../../../yaml/node.ts';
import { commandsUntilFailure, lineText, writesBefore } from '../../shared/script.ts';
import { writtenText } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, placeText, valueText } from '../../shared/wording.ts';

export function storedValueNotes(failure: Failure, trace: Trace): string[] {
  const request = commandsUntilFailure(trace)
    .at(-1)
    ?.requests.find(({ refusal }) => refusal?.cause.kind === 'patch-failed' && refusal.cause.stop.failure === failure);
  if (!request) return [];
  if (failure.kind === 'json-test-failed') {
    const { actual } = failure;
    if (actual?.kind !== 'scalar') return [];
    if (!actual.source) return [`${valueText(actual)} is a default that the server filled in.`];
    const written = writtenText(actual).replace(/^["']|["']$/g, '');
    return /^[\d.]+\w*$/.test(written) && written !== textOf(actual)
      ? [`The server stores ${code(written)} as ${valueText(actual)}.`]
      : [];
  }
  if (!('existing' in failure) || !('operation' in failure)) return [];
  const { operation, pointer, existing, document } = failure;
  const path: Path = [...existing, parsePointer(operation[pointer] ?? '')[existing.length] ?? ''];
  for (const {
    request: { written },
    command,
  } of writesBefore(trace, { request })) {
    const sent = getIn(written?.sent, [
      ...(samePathIn(written?.sent, document, existing) ?? existing),
      ...path.slice(-1),
    ]);
    if (!sent) continue;
    const isEmpty = /^`(?:\[\]|\{\}|""|false|0|null)`$/.test(valueText(sent));
    return isEmpty
      ? [
          `The command on ${lineText(command)} left ${placeText(path)} as ${valueText(sent)}, and the server does not store an empty value.`,
        ]
      : [];
  }
  return [];
}
