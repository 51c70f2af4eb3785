// What the server accepts and warns about, and the unknown fields that it drops.
import { getIn, textOf } from '../../../yaml/node.ts';
import { toPlain } from '../../../yaml/plain.ts';
import { DEPLOYMENT, type Entry, script } from '../../entry.ts';
import { candidate, type Finding, warning } from '../../finding.ts';
import { capitalised, code } from '../../shared/wording.ts';
import { blaming, fieldText, setting, valueAt } from '../fields/refused.ts';
import { unknownFieldsAt } from '../fields/values.ts';
import type { Accepted } from './stored.ts';

export const SERVER_WARNING: Entry = {
  code: 'server-warning',
  title: 'The server accepts the object, with a warning',
  explanation:
    'A variable that is defined twice hides the first, and confuses a later apply. `100m` of memory is a tenth of a byte: megabytes are `M` or `Mi`.',
  messages: { server: ['hides previous definition of', 'fractional byte value'] },
  example: () =>
    script(['apply -f app.yaml'], {
      'app.yaml': `${DEPLOYMENT}        resources:\n          limits: {memory: 100m}\n`,
    }),
};

/** With `--validate=false` the server drops them without a word. */
export function droppedFields(accepted: Accepted): Finding[] {
  const { kind, written, sent } = accepted;
  const { fieldValidation, subresource } = sent.request.options;
  if (written.sent.kind !== 'map' || fieldValidation === 'Strict' || subresource === 'scale') return [];
  return unknownFieldsAt({ ...accepted, object: written.sent }, kind.decode(toPlain(written.sent)).unknownFields);
}

export function serverWarnings(accepted: Accepted): Finding[] {
  const { object, written } = accepted;
  return written.warnings.flatMap(({ text, path }) => {
    if (text.startsWith('unknown field')) return [];
    const blame = blaming(accepted, path, [{ at: valueAt(object, path), label: 'draws a warning' }]);
    // An old fault is warned of again at each write, and has been reported once.
    if (blame.related.length > 0 && accepted.before) return [];
    const isFraction = text.includes('fractional byte');
    const megabytes = isFraction ? /^(\d+)m$/.exec(textOf(getIn(written.sent, path)))?.[1] : undefined;
    const isRepeat = text.includes('hides previous');
    return warning('server-warning', {
      ...blame,
      message: `${fieldText(accepted, path)} ${isFraction ? 'is no whole number of bytes' : isRepeat ? 'is defined twice' : 'draws a warning from the server'}`,
      why: isFraction
        ? 'The suffix `m` means thousandths, and megabytes are `M` or `Mi`. The server stores a fraction as thousandths of a byte.'
        : isRepeat
          ? 'The last one counts. `kubectl apply` takes the two for one item, so removing either from the file later removes both.'
          : `${capitalised(text.replace(/^\S+: /, ''))}.`,
      toolMessage: `Warning: ${text}`,
      candidates: () =>
        megabytes &&
        candidate(`Change it to ${code(`${megabytes}Mi`)}`, setting(accepted, blame.at, path, `${megabytes}Mi`)),
    });
  });
}
