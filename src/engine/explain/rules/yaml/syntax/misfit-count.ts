// Several repairs may make a text parse. The likeliest is the one whose result looks most like what it claims to be.

import { attempt, Stop } from '../../../../failure.ts';
import { decode } from '../../../../kustomize/decoding/decode.ts';
import { isKustomization } from '../../../../kustomize/files/file-names.ts';
import { KUSTOMIZATION } from '../../../../kustomize/kustomization/fields.ts';
import { idOf } from '../../../../resource/identity.ts';
import { kindIn, kindOfField } from '../../../../resource/kind-schema.ts';
import { KUBECTL_SCHEMA } from '../../../../schema/builtin.ts';
import type { FieldSchema } from '../../../../schema/schema.ts';
import { entriesOf, getKey, isNull, itemsOf, type Node, type Source } from '../../../../yaml/node.ts';
import { writtenText } from '../../../shared/spans.ts';

/** How much of a document is out of place. Lower is likelier. */
export function countMisfits(document: Node, { file, host }: Source): number {
  if (!isKustomization(file) || host) {
    const id = idOf(document);
    // An API version that has been retired had much the same fields as its successor.
    const { apiVersion = '' } =
      KUBECTL_SCHEMA.kinds().find(({ kind }) => kind === id.kind && !id.group.includes('.')) ?? {};
    const schema = kindIn(KUBECTL_SCHEMA, document) ?? KUBECTL_SCHEMA.resource(apiVersion, id.kind);
    return countMisfitsUnder(document, schema) + (id.name ? 0 : 1);
  }
  const decoded = attempt(() => decode(KUSTOMIZATION, document, 'strict'));
  const mistakes = decoded instanceof Stop && decoded.failure.kind === 'shape-mismatch' ? decoded.failure.mistakes : [];
  return mistakes.length + countMisfitsUnder(document, undefined);
}

export function countMisfitsUnder(node: Node, schema: FieldSchema | undefined): number {
  // A key left with no value, or lines that ran together, are signs of a wrong guess.
  if (
    node.kind === 'scalar' &&
    (node.start === node.end || (node.style === 'plain' && writtenText(node).includes('\n')))
  )
    return 1;
  const wanted = schema && kindOfField(schema);
  if (wanted && node.kind !== wanted && !isNull(node)) return 1;
  if (node.kind !== 'map')
    return itemsOf(node).reduce((sum, item) => sum + countMisfitsUnder(item, schema?.items()), 0);
  return entriesOf(node).reduce((sum, [key, value]) => {
    const field = schema?.field(key.text);
    const isStray =
      getKey(node, key.text) !== key ||
      /^-|\s/.test(key.text) ||
      (schema?.type === 'object' && !field && !key.text.startsWith('$'));
    return sum + Number(isStray) + countMisfitsUnder(value, field);
  }, 0);
}
