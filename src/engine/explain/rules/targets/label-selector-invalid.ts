// A `labelSelector` or `annotationSelector` that does not parse.

import type { FailureOf } from '../../../failure.ts';
import { code } from '../../../words.ts';
import { replaceValue } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { spanWithin } from '../../../yaml/position.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { jsonPatch, operation } from '../../examples.ts';
import { error, type FailureRules } from '../../finding.ts';

export const LABEL_SELECTOR_INVALID: readonly Entry[] = [
  {
    code: 'label-selector-invalid',
    title: 'A label selector does not parse',
    explanation:
      '`labelSelector` and `annotationSelector` are written as for `kubectl -l`: `app=api,tier in (web,db)`. They take no colons and no wildcards.',
    messages: {
      kustomize: [
        'unable to parse requirement',
        "found '…', expected:",
        'a valid label must be an empty string or consist of',
        'name part must consist of alphanumeric characters',
      ],
    },
    example: () => jsonPatch(operation('add', '/spec/replicas', '2'), 'labelSelector: "app: api"'),
  },
];

export const LABEL_SELECTOR_FAILURES: FailureRules<FailureOf<'bad-label-selector'>> = {
  'bad-label-selector'({ at, selector, token }) {
    const node = siteOf(at)?.node;
    const from = token ? selector.indexOf(token) : -1;
    return error('label-selector-invalid', {
      message: `${code(selector)} is not a valid selector`,
      at: node?.kind === 'scalar' && from >= 0 ? spanWithin(node, from, from + token.length) : at,
      label: token ? 'not allowed here' : 'ends too early',
      why: 'A selector reads `app=api,tier!=db` or `env in (dev,test)`. It takes no wildcards or quotes, and each value must be fit for a label, even in an `annotationSelector`.',
      candidates() {
        const meant = selector
          .replace(/["'{}]/g, '')
          .replace(/\s*:\s*/g, '=')
          .replace(/\s*(?:&&|;|\sand\s)\s*|(?<==[\w.-]+)\s+(?=[\w./-]+!?=)/gi, ',')
          .replace(/\bnot in\b/g, 'notin')
          .replace(/\b(in|notin) *\[(.*?)\]/g, '$1 ($2)')
          .replace(
            /(!?)=\(?([\w.-]+(?:\|[\w.-]+)+)\)?/g,
            (_, not: string, values: string) => ` ${not && 'not'}in (${values.replaceAll('|', ',')})`,
          )
          .replace(/=\.?\*(?=,|$)|,\s*$/g, '');
        return node ? [candidate(`Write ${code(meant)}`, replaceValue(node, meant))] : [];
      },
    });
  },
};
