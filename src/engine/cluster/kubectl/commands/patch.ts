// kubectl: pkg/cmd/patch/patch.go.
import type { PatchType } from '../../../api.ts';
import { fail, Stop } from '../../../failure.ts';
import { goQuote } from '../../../go-format.ts';
import { applyPatch, readPatch } from '../../../kubectl/apply.ts';
import { decodeObject } from '../../../kubectl/object.ts';
import { sameValue } from '../../../yaml/equal.ts';
import type { MapNode, Node } from '../../../yaml/node.ts';
import { inlineSource } from '../../../yaml/source.ts';
import { scaleOf } from '../../server/scale.ts';
import type { Call, Command } from '../call.ts';
import { invalidCommand } from '../failures.ts';
import { FILE_FLAGS } from '../manifests.ts';
import { type Printer, printerFor, WRITE_FLAGS } from '../print.ts';
import { substitutedFile } from '../script.ts';
import { fetchStored, rewording } from '../send.ts';
import { type Named, targetsOf } from '../targets.ts';

export const PATCH: Command = {
  flags: `${FILE_FLAGS} ${WRITE_FLAGS} patch patch-file type subresource`,
  manager: 'kubectl-patch',
  run(call) {
    const print = printerFor(call, false);
    const type = call.flags.text('type', 'strategic').toLowerCase();
    if (type !== 'json' && type !== 'merge' && type !== 'strategic') {
      const flag = call.flags.get('type');
      return invalidCommand(
        flag ?? call.at,
        `--type must be one of [json merge strategic], not ${goQuote(flag?.text ?? '')}`,
      );
    }
    const body = patchOf(call);
    const targets = targetsOf(call, call.operands);
    if (targets.length + call.problems.length === 0) invalidCommand(call.at, 'no objects passed to patch');
    call.each(targets, (named) => patchOne(call, named, { type, body }, print));
  },
};

function patchOf({ flags, at, session }: Call): Node | Stop {
  const [inline, file] = [flags.get('patch'), flags.get('patch-file')];
  if (inline && file) invalidCommand(file, 'cannot specify --patch and --patch-file together');
  const flag =
    inline ?? file ?? invalidCommand(at, 'must specify --patch or --patch-file containing the contents of the patch');
  const path = file?.text ?? substitutedFile(flag);
  if (path === undefined) return readPatch(inlineSource(flag), flag.text);
  const message = `unable to read patch file: open ${path}: no such file or directory`;
  return readPatch(session.read(path) ?? fail({ kind: 'command-path-missing', at: flag, message }));
}

function patchOne(
  call: Call,
  { target, at }: Named,
  { type, body }: { type: PatchType; body: Node | Stop },
  print: Printer,
): void {
  const { subresource } = call;
  const before = fetchStored(call.session, target, at, subresource).node;
  const done = (after: MapNode): void => print(after, sameValue(before, after) ? 'patched (no change)' : 'patched');
  if (call.dryRun === 'client') {
    done(decodeObject(applyPatch(before, body, { type, stock: true }).after));
    return;
  }
  // kubectl sends text that starts with a brace without reading it.
  if (body instanceof Stop)
    throw body.wrapped(
      (message) => `Error from server (BadRequest): ${type === 'strategic' ? '' : 'error decoding patch: '}${message}`,
    );
  const { apiVersion, kind } = target.kind;
  const stored = rewording(
    ({ reason, message }) =>
      reason === 'UnsupportedMediaType' &&
      `application/strategic-merge-patch+json is not supported by ${apiVersion}, Kind=${kind}: ${message}`,
    () => call.send({ verb: 'patch', target, at, patch: { type, body }, isWritten: true }),
  );
  done((subresource === 'scale' ? scaleOf(stored) : stored).node);
}
