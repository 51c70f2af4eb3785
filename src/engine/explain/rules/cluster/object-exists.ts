import { type Entry, script } from '../../entry.ts';
import { candidate, error, type Finding } from '../../finding.ts';
import { replaceValue } from '../../shared/edits.ts';
import { wordsAt, writesBefore } from '../../shared/script.ts';
import { nameSpanOf } from '../../shared/spans.ts';
import { nameOf } from '../../shared/wording.ts';
import type { Refused } from '../fields/refused.ts';

export const OBJECT_EXISTS: Entry = {
  code: 'object-exists',
  title: 'The object exists already',
  explanation: '`kubectl create` only makes new objects. `kubectl apply` creates one or updates it.',
  messages: { server: ['(AlreadyExists): … already exists'] },
  example: () => script(['create -f app.yaml', 'create -f app.yaml']),
};

export function existing({ object, sent, trace }: Refused): Finding[] {
  if (!sent) return [];
  const { command, request } = sent;
  const creator = writesBefore(trace, sent).at(-1)?.command;
  const verb = wordsAt(command.at).find(({ text }) => text === 'create');
  return error('object-exists', {
    message: `The cluster has ${nameOf(object)} already`,
    at: verb ?? nameSpanOf(object),
    about: request.lineage,
    label: 'only makes new objects',
    why: '`kubectl create` does not update an object. `kubectl apply` does both.',
    related: creator && { at: creator.at, label: 'created here' },
    candidates: () =>
      verb && command.name === 'create' && candidate('Use `kubectl apply`', replaceValue(verb, 'apply')),
  });
}
