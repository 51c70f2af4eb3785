import type { Messages } from '../../failure.ts';
import { goQuote } from '../../go-format.ts';
import { behaviorOf } from '../../resource/bookkeeping.ts';
import { idOf, idText } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import type { MapNode, Scalar, Span } from '../../yaml/node.ts';

export type GeneratorFailure =
  | { kind: 'generator-unnamed'; at: Span }
  | { kind: 'generator-repeated-key'; at: Scalar; earlier: Scalar; name: string }
  | { kind: 'generator-bad-literal'; at: Scalar }
  | { kind: 'generator-bad-file-source'; at: Scalar; problem: 'no-key' | 'no-path' | 'extra-equals' }
  /** `at` is the entry that names the file. */
  | { kind: 'env-file-not-utf8'; at: Span; file: string; line: number; bytes: Uint8Array }
  /** `namesakes` are resources that have or had the same name, but another namespace or kind. */
  | { kind: 'generator-nothing-to-merge'; at: Span; generated: MapNode; namesakes: readonly Resource[] }
  | { kind: 'generator-name-taken'; at: Span; generated: MapNode; existing: Resource }
  | { kind: 'generator-ambiguous'; at: Span; generated: MapNode; candidates: readonly Resource[] }
  | { kind: 'iam-cloud-unsupported'; at: Span; cloud: string };

export const GENERATOR_MESSAGES: Messages<GeneratorFailure> = {
  'generator-unnamed': () => 'a configmap must have a name',
  'generator-repeated-key': ({ at, name }) => `configmap ${name} illegally repeats the key \`${at.text}\``,
  'generator-bad-literal': ({ at }) => `invalid literal source ${at.text}, expected key=value`,
  'generator-bad-file-source': ({ at: { text }, problem }) =>
    ({
      'no-key': `missing key name for file path ${goQuote(text.slice(1))} in source ${goQuote(text)}`,
      'no-path': `missing file path for key name ${goQuote(text.slice(0, -1))} in source ${goQuote(text)}`,
      'extra-equals': `source ${goQuote(text)} key name or file path contains '='`,
    })[problem],
  'env-file-not-utf8': ({ bytes }) =>
    `line [${bytes.join(' ')}] has invalid utf8 bytes : ${new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes)}`,
  'generator-nothing-to-merge': ({ generated }) => `id ${goId(generated)} does not exist; cannot merge or replace`,
  'generator-name-taken': ({ generated }) =>
    `id ${goId(generated)} exists; can not use behavior: '${behaviorOf(generated)}', behavior must be merge or replace`,
  'generator-ambiguous': ({ generated, candidates }) =>
    `found multiple objects [${candidates.map(({ node }) => idText(idOf(node))).join(' ')}] that could accept merge of ${idText(idOf(generated))}`,
  'iam-cloud-unsupported': ({ cloud }) => `cloud provider ${cloud} not supported yet`,
};

function goId(node: MapNode): string {
  const { group, version, kind, name, namespace } = idOf(node);
  const gvk = `resid.Gvk{Group:${goQuote(group)}, Version:${goQuote(version)}, Kind:${goQuote(kind)}, isClusterScoped:false}`;
  return `resid.ResId{Gvk:${gvk}, Name:${goQuote(name)}, Namespace:${goQuote(namespace)}}`;
}
