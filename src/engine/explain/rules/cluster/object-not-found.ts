// A command for an object, or in a namespace, that the cluster does not hold.
import type { KindNames } from '../../../cluster/api/kind.ts';
import type { CommandRun } from '../../../cluster/records.ts';
import type { FailureOf } from '../../../failure.ts';
import { getIn, stringNode } from '../../../yaml/node.ts';
import { type Entry, script } from '../../entry.ts';
import { candidate, error, type Finding, note } from '../../finding.ts';
import { replaceValue } from '../../shared/edits.ts';
import { resembles } from '../../shared/near.ts';
import { commandsUntilFailure, lineText, runFirst, setFlag, wordsAt } from '../../shared/script.ts';
import { nameSpanOf, writtenText } from '../../shared/spans.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, listed } from '../../shared/wording.ts';

export const OBJECT_NOT_FOUND: Entry = {
  code: 'object-not-found',
  title: 'The cluster has no such object',
  explanation:
    'Only `create` and `apply` make an object, and only in a namespace that exists. Check the name, with any prefix that kustomize adds, and the namespace: without `-n` it is `default`.',
  messages: { server: ['Error from server (NotFound): … not found'] },
  example: () => script(['apply -f app.yaml', 'get deployment apl -o yaml']),
};

export function notFound(
  { at, request }: FailureOf<'request-refused'>,
  { names: { kind }, name }: { names: KindNames; name: string },
  trace: Trace,
): Finding[] {
  const commands = commandsUntilFailure(trace);
  const command = commands.at(-1) as CommandRun;
  const requests = commands.flatMap((one) => one.requests.map((each) => ({ ...each, command: one })));
  const ofKind = requests.filter(({ target }) => target.kind.kind === kind);
  const last = ofKind.findLast((other) => other.target.name === name && other.command !== command);
  const subject = `${kind} "${name}"`;
  const cause = last
    ? !last.written && last.verb !== 'delete' && !last.before && last.command
    : unreadBefore(commands, name);
  if (cause) return follows(cause, `${subject} was never created`, at);

  const stored = new Map(
    ofKind.flatMap((one) => (one.options.dryRun || one.refusal ? [] : [[one.lineage, one] as const])),
  );
  const held = [...stored.values()].flatMap(({ target, written }) => (written && !written.deleted ? target : []));
  const elsewhere = held.filter((target) => target.name === name);
  // For a custom resource, the server says this of a subresource that its definition lacks.
  const asksForSubresource =
    wordsAt(command.at).some(({ text }) => text.startsWith('--subresource')) || command.name === 'scale';
  if (elsewhere[0]?.kind.isCustom && asksForSubresource) return [];
  const names = [...new Set(held.map((target) => target.name))];
  const isNamespace = kind === 'Namespace' && request?.target.kind.kind !== kind;
  const word = request?.manifest
    ? (getIn(request.manifest, ['metadata', isNamespace ? 'namespace' : 'name']) ?? nameSpanOf(request.manifest))
    : at;
  const isNamed = writtenText(word).replace(/^["']|["']$/g, '') === name;
  const ended = last && !elsewhere[0] && (last.options.dryRun ? 'was only a dry run' : 'deleted it');
  return error('object-not-found', {
    message: `The cluster has no ${subject}${elsewhere[0] ? ' in this namespace' : ''}`,
    at: word,
    label: 'not found',
    why: isNamespace
      ? 'A namespace must exist before anything in it does. kubectl does not create one by itself.'
      : 'Only `create` and `apply` make an object. Every other command needs one that exists.',
    notes: [
      ended && `The command on ${lineText(last.command)} ${ended}.`,
      elsewhere[0]
        ? `It is in ${listed(elsewhere.map(({ namespace }) => code(namespace)))}.`
        : names[0] && `It has ${listed(names.map(code))}.`,
    ],
    candidates: () => [
      elsewhere.map(({ namespace }) =>
        candidate(`Use the namespace ${code(namespace)}`, setFlag(command.at, 'namespace', namespace)),
      ),
      isNamed &&
        names
          .filter((other) => other !== name && resembles(name, other))
          .map((other) => candidate(`Change it to ${code(other)}`, replaceValue(stringNode(name, word), other))),
      isNamespace &&
        request &&
        candidate(`Create the namespace ${code(name)} first`, runFirst(command, 'create', 'namespace', name)),
    ],
  });
}

/** An earlier command that failed on a file that mentions this name, before it sent anything of that. */
export function unreadBefore(commands: readonly CommandRun[], name: string): CommandRun | undefined {
  return commands
    .slice(0, -1)
    .findLast(
      ({ name: verb, failures }) =>
        /^(?:create|apply)/.test(verb) &&
        failures.some(
          ({ stop: { failure } }) =>
            failure.kind !== 'request-refused' &&
            (failure.at.source?.text.includes(name) ||
              failure.kind !== 'manifest-kind-unknown' ||
              failure.wanted.kind === 'Kustomization'),
        ),
    );
}

/** One cause gets one error, so a failure that follows from an earlier one is a note. */
export function follows(cause: CommandRun, message: string, at: Finding['at']): Finding[] {
  return note('object-not-found', {
    message,
    at,
    label: 'not found',
    why: `This fails only because the command on ${lineText(cause)} did.`,
  });
}
