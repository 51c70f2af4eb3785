// Failures after the build that have the same cause as one of kustomize or of a cluster.
import { toBase64 } from '../../../content.ts';
import { entriesOf, get, getKey, type Scalar, textOf } from '../../../yaml/node.ts';
import { candidate, error, failures } from '../../finding.ts';
import { asWritten, remove, renameKey, replaceValue, setAt, siteOf } from '../../shared/edits.ts';
import { nameSpanOf } from '../../shared/spans.ts';
import { code, nameOf } from '../../shared/wording.ts';

export const OUTPUT_FAILURES = failures('output-failures', {
  'flux-same-id': ({ resource, earlier, node }) =>
    error('duplicate-resource-id', {
      message: `Two resources end up as ${nameOf(node)}`,
      at: nameSpanOf(resource),
      label: 'the second one',
      why: 'Their names are the same once the variables are filled in.',
      related: { at: nameSpanOf(earlier), label: 'the first one' },
    }),

  'flux-secret-not-base64'({ at, secret }) {
    const entries = entriesOf(get(secret, 'data'));
    const key = entries.find(([, value]) => value === at)?.[0] as Scalar;
    return error('field-wrong-type', {
      message: `${code(key.text)} of ${nameOf(secret)} is not base64`,
      at: key,
      label: 'plain text',
      why: 'The values in the `data` of a Secret are base64, and Flux fills in a variable as it is. Plain text goes under `stringData`.',
      candidates() {
        const site = siteOf(key);
        const written = get(site?.parent?.node, key.text);
        if (!written) return [];
        const moving =
          entries.length === 1 && !get(secret, 'stringData')
            ? [renameKey(getKey(secret, 'data') as Scalar, 'stringData')]
            : [remove(written), setAt(secret, ['stringData', key.text], asWritten(written))];
        const encoding = textOf(written).includes('${')
          ? []
          : [candidate('Encode it', replaceValue(at, toBase64(textOf(at))))];
        return [candidate('Move it to `stringData`', moving), encoding];
      },
    });
  },
});
