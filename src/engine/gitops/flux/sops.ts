// `flux build` hides encrypted values, and on the way writes every Secret's data anew (flux2: internal/build/build.go).
import { fromBase64, toBase64 } from '../../content.ts';
import { fail } from '../../failure.ts';
import { idOf } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import { changesByLineage } from '../../trace/steps.ts';
import type { Trace } from '../../trace/trace.ts';
import {
  entriesOf,
  get,
  isNull,
  type MapNode,
  mapNode,
  type Node,
  scalar,
  textOf,
  withField,
  withoutField,
} from '../../yaml/node.ts';
import { writeYaml } from '../../yaml/write.ts';
import { UNKNOWN_VALUE } from './evaluate.ts';

const MASK = '**SOPS**';

export function holdsSops(text: string): boolean {
  return text.includes('sops') && text.includes('ENC[');
}

/** A printed resource as the controller would apply it, but for its encrypted values. */
export function beforeMasking(trace: Trace, { node, lineage }: Resource): MapNode {
  const changes = trace.deployment && idOf(node).kind === 'Secret' ? changesByLineage(trace).get(lineage) : undefined;
  return changes?.find(({ placed }) => placed.step.action === 'sops')?.change.before?.node ?? node;
}

export function withSopsMasked(resource: MapNode): MapNode {
  if (idOf(resource).kind !== 'Secret') return resource;
  const printed = writeYaml(resource);
  const isEncrypted = printed.includes('sops:') && printed.includes('mac: ENC[');
  const isDockerConfig = isEncrypted && textOf(get(resource, 'type')) === 'kubernetes.io/dockerconfigjson';
  const mask = isDockerConfig ? JSON.stringify({ mask: MASK }) : MASK;
  const secret = isEncrypted ? withoutField(resource, 'sops') : resource;
  const data = rewritten(get(secret, 'data'), 'str', (text, at) =>
    isEncrypted || holdsSops(decoded(text, at, resource)) ? toBase64(mask) : text,
  );
  // These are written without a type, so `"8080"` is printed as a number. The controller does not do that.
  const stringData = rewritten(get(secret, 'stringData'), 'untagged', (text) =>
    isEncrypted ? mask : holdsSops(text) ? toBase64(MASK) : text,
  );
  const withData = data ? withField(secret, 'data', data) : withoutField(secret, 'data');
  const masked = stringData ? withField(withData, 'stringData', stringData) : withData;
  return writeYaml(masked) === printed ? resource : masked;
}

function rewritten(
  map: Node | undefined,
  tag: 'str' | 'untagged',
  rewrite: (text: string, at: Node) => string,
): Node | undefined {
  const entries = entriesOf(map);
  if (!map || entries.length === 0) return undefined;
  return mapNode(
    entries.map(([key]) => scalar(key.text, tag, 'plain', key)),
    entries.map(([, value]) => scalar(rewrite(isNull(value) ? '' : textOf(value), value), tag, 'plain', value)),
    map,
  );
}

function decoded(text: string, at: Node, secret: MapNode): string {
  if (UNKNOWN_VALUE.test(text)) return '';
  const offset = corruptAt(text);
  if (offset !== undefined) fail({ kind: 'flux-secret-not-base64', at, secret, offset });
  return new TextDecoder().decode(fromBase64(text));
}

/** Where Go's decoder gives up. It skips line breaks, and wants the padding. */
function corruptAt(text: string): number | undefined {
  const digits = text.replace(/[\r\n]/g, '');
  const end = digits.search(/[^A-Za-z\d+/]|$/);
  if (end === digits.length) return end % 4 === 0 ? undefined : end - (end % 4);
  const padding = end % 4 < 2 ? '' : '='.repeat(4 - (end % 4));
  if (!padding || !digits.startsWith(padding, end)) return end;
  return end + padding.length === digits.length ? undefined : end + padding.length;
}
