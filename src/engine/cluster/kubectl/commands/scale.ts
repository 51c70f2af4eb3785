// kubectl: pkg/cmd/scale/scale.go.
import { attempt, Stop } from '../../../failure.ts';
import { getIn, NOWHERE, setIn, textOf } from '../../../yaml/node.ts';
import { fromPlain } from '../../../yaml/plain.ts';
import type { Command } from '../call.ts';
import { invalidCommand } from '../failures.ts';
import { FILE_FLAGS } from '../manifests.ts';
import { PRINT_FLAGS, printerFor } from '../print.ts';
import { fetchStored, rewording } from '../send.ts';
import { SELECT_FLAGS, targetsOf } from '../targets.ts';

export const SCALE: Command = {
  flags: `${FILE_FLAGS} ${SELECT_FLAGS} ${PRINT_FLAGS} dry-run replicas current-replicas`,
  run(call) {
    const count = call.flags.get('replicas') ?? invalidCommand(call.at, 'required flag(s) "replicas" not set');
    const replicas = call.flags.integer('replicas', 0);
    if (replicas < 0)
      invalidCommand(count, 'The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0');
    const print = printerFor(call);
    const targets = targetsOf(call, call.operands);
    if (targets.length + call.problems.length === 0) invalidCommand(call.at, 'no objects passed to scale');
    const body = setIn(fromPlain({}, NOWHERE), ['spec', 'replicas'], fromPlain(replicas, count));
    const found = targets.map(({ target, at }) => attempt(() => fetchStored(call.session, target, at)));
    const [first] = found;
    if (first instanceof Stop && found.every((stored) => stored instanceof Stop)) {
      rewording(
        ({ message }) => `no objects passed to scale ${message}`,
        () => {
          throw first;
        },
      );
    }
    for (const [index, { target, at }] of targets.entries()) {
      const stored = found[index];
      if (!stored || stored instanceof Stop) continue;
      const expected = call.flags.integer('current-replicas', -1);
      if (expected >= 0 && call.dryRun !== 'client') {
        const actual = Number(textOf(getIn(fetchStored(call.session, target, at, 'scale').node, ['spec', 'replicas'])));
        if (actual !== expected) invalidCommand(at, `Expected replicas to be ${expected}, was ${actual}`);
      }
      if (call.dryRun !== 'client')
        call.send({ verb: 'patch', target, at, patch: { type: 'merge', body } }, { subresource: 'scale' });
      // kubectl prints the object as it was before.
      print(stored.node, 'scaled');
    }
    for (const stored of found) if (stored instanceof Stop) call.report(stored);
  },
};
