// `label` and `annotate`, which send a merge patch (kubectl: pkg/cmd/label/label.go and pkg/cmd/annotate/annotate.go).
import { fail } from '../../../failure.ts';
import { goQuote } from '../../../go-format.ts';
import { applyMergePatch } from '../../../patch/merge-patch.ts';
import { jsonText } from '../../../yaml/json-form.ts';
import {
  get,
  getIn,
  type MapNode,
  mapNode,
  NOWHERE,
  type Node,
  type Scalar,
  setIn,
  textOf,
} from '../../../yaml/node.ts';
import { fromPlain } from '../../../yaml/plain.ts';
import { labelValue } from '../../validation/syntax.ts';
import type { Call, Command } from '../call.ts';
import { invalidCommand } from '../failures.ts';
import { FILE_FLAGS } from '../manifests.ts';
import { type Pair, type Pairs, readPairs } from '../pairs.ts';
import { printerFor, WRITE_FLAGS } from '../print.ts';
import { fetchStored } from '../send.ts';
import { type Named, SELECT_FLAGS, targetsOf } from '../targets.ts';

const FLAGS = `${FILE_FLAGS} ${SELECT_FLAGS} ${WRITE_FLAGS} all-namespaces overwrite`;

export const LABEL: Command = {
  flags: FLAGS,
  manager: 'kubectl-label',
  run(call) {
    const pairs = readPairs(call, 'label');
    for (const { word, value } of pairs.set) {
      if (value.text.includes('=')) invalidCommand(word, `invalid label spec: ${word.text}`);
      const problems = labelValue(value.text);
      if (problems.length > 0)
        invalidCommand(value, `invalid label value: ${goQuote(word.text)}: ${problems.join(';')}`);
    }
    if (pairs.both[0]) invalidCommand(pairs.both[0], 'can not both modify and remove a label in the same command');
    const print = printerFor(call, false);
    call.each(targetsFor(call, pairs, 'label'), (named) => {
      const before = fetchStored(call.session, named.target, named.at).node;
      const labels = getIn(before, ['metadata', 'labels']);
      for (const { text } of call.dryRun === 'client' ? [] : pairs.removed) {
        if (!get(labels, text)) call.print({ text: `label ${goQuote(text)} not found.\n` });
      }
      const taken = overwritten(call, labels, pairs.set);
      const messages = taken.map(
        ({ key, old }) => `'${key.text}' already has a value (${old.text}), and --overwrite is false`,
      );
      if (taken[0])
        fail({
          kind: 'command-overwrites',
          at: taken[0].word,
          old: taken[0].old,
          message: messages[1] ? `[${messages.join(', ')}]` : messages.join(''),
        });
      // kubectl prints its own copy and not the server's, and tells "unlabeled" by the length of its JSON.
      const { edited } = change(call, named, before, 'labels', pairs);
      const [was, is] = [jsonText(before), jsonText(edited)];
      print(
        edited,
        was === is ? 'not labeled' : is.length < was.length && !call.flags.isOn('overwrite') ? 'unlabeled' : 'labeled',
      );
    });
  },
};

export const ANNOTATE: Command = {
  flags: FLAGS,
  manager: 'kubectl-annotate',
  run(call) {
    const pairs = readPairs(call, 'annotation');
    if (pairs.both[0]) {
      const keys = pairs.both.map(textOf).join(', ');
      invalidCommand(
        pairs.both[0],
        `can not both modify and remove the following annotation(s) in the same command: ${keys}`,
      );
    }
    const print = printerFor(call);
    const guarded = pairs.set.filter(({ key }) => key.text !== 'kubernetes.io/change-cause');
    call.each(targetsFor(call, pairs, 'annotation'), (named) => {
      const before = fetchStored(call.session, named.target, named.at).node;
      const taken = overwritten(call, getIn(before, ['metadata', 'annotations']), guarded);
      const list = taken.map(({ key, old }) => `'${key.text}' already has a value (${old.text})`).join('; ');
      const message = `--overwrite is false but found the following declared annotation(s): ${list}`;
      if (taken[0]) fail({ kind: 'command-overwrites', at: taken[0].word, old: taken[0].old, message });
      print(change(call, named, before, 'annotations', pairs).stored, 'annotated');
    });
  },
};

function targetsFor(call: Call, { names, set, removed }: Pairs, noun: string): Named[] {
  if (set.length + removed.length === 0) invalidCommand(call.at, `at least one ${noun} update is required`);
  return targetsOf(call, names);
}

function overwritten({ flags }: Call, map: Node | undefined, pairs: readonly Pair[]): (Pair & { old: Scalar })[] {
  return (flags.isOn('overwrite') ? [] : pairs).flatMap((pair) => {
    const old = get(map, pair.key.text);
    return old?.kind === 'scalar' && old.text !== pair.value.text ? { ...pair, old } : [];
  });
}

function change(
  call: Call,
  { target, at }: Named,
  before: MapNode,
  field: string,
  { set, removed }: Pairs,
): { edited: MapNode; stored: MapNode } {
  const old = getIn(before, ['metadata', field]);
  const entries = [
    ...new Map(set.map(({ key, value }) => [key.text, { key, value: value as Node }])).values(),
    ...new Map(removed.map((key) => [key.text, { key, value: fromPlain(null, key) }])).values(),
  ].filter(({ key, value }) => jsonText(get(old, key.text) ?? fromPlain(null, NOWHERE)) !== jsonText(value));
  const changes = mapNode(
    entries.map(({ key }) => key),
    entries.map(({ value }) => value),
    call.at,
  );
  const empty = fromPlain({}, NOWHERE);
  const body = old && entries.length === 0 ? empty : setIn(empty, ['metadata', field], changes);
  const edited = applyMergePatch(before, body).after as MapNode;
  if (call.dryRun === 'client') return { edited, stored: edited };
  return { edited, stored: call.send({ verb: 'patch', target, at, patch: { type: 'merge', body } }).node };
}
