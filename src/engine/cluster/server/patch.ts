// The three kinds of patch as the server applies them (apiserver: pkg/endpoints/handlers/patch.go).
import type { PatchType } from '../../api.ts';
import { attempt, Stop } from '../../failure.ts';
import { goJsonType, goQuote, goValue } from '../../go-format.ts';
import { toolMessage } from '../../messages.ts';
import { applyJsonPatch, readOperations } from '../../patch/json-patch.ts';
import { applyKubectlMerge } from '../../patch/kubectl-merge.ts';
import { KUBECTL_MERGE_MESSAGES, type KubectlMergeFailure } from '../../patch/kubectl-merge-failures.ts';
import { applyMergePatch } from '../../patch/merge-patch.ts';
import { elementOf, fieldOf, type GoType, structOf } from '../../schema/go-types.ts';
import type { ChangeDetail } from '../../trace/trace.ts';
import { jsonString, jsonText } from '../../yaml/json-form.ts';
import { entriesOf, get, itemsOf, type MapNode, NOWHERE, type Node } from '../../yaml/node.ts';
import { fromPlain, toPlain } from '../../yaml/plain.ts';
import { isObject } from '../api/object.ts';
import { invalid, Refusal } from '../api/refusal.ts';
import type { Undecodable } from './write.ts';

export interface Patch {
  readonly type: PatchType;
  /** In JSON form. */
  readonly body: Node;
}

export interface Patched extends ChangeDetail {
  readonly after: Node;
}

const NO_STRATEGIC_MERGE =
  'the body of the request was in an unknown format - accepted media types include: ' +
  'application/json-patch+json, application/merge-patch+json, application/apply-patch+yaml';

export function applyPatch(object: MapNode, { type, body }: Patch, goType: GoType | undefined): Patched {
  if (type === 'strategic' && !goType) {
    throw new Refusal('UnsupportedMediaType', NO_STRATEGIC_MERGE, { kind: 'no-strategic-merge' });
  }
  if (body.kind === 'scalar' && body.tag === 'null') {
    if (type === 'merge') throw new Refusal('BadRequest', 'Invalid JSON Patch', { kind: 'patch-form' });
    return { after: object };
  }
  if (body.kind !== (type === 'json' ? 'list' : 'map')) {
    const wanted = type === 'json' ? '[]handlers.jsonPatchOp' : 'map[string]interface {}';
    const message = `json: cannot unmarshal ${goJsonType(body)} into Go value of type ${wanted}`;
    throw new Refusal('BadRequest', type === 'strategic' ? message : `error decoding patch: ${message}`, {
      kind: 'patch-form',
    });
  }
  const patched = attempt((): Patched => {
    if (type === 'merge') return { ...applyMergePatch(object, body), document: body };
    if (type === 'strategic')
      return { ...applyKubectlMerge(object, body as MapNode, goType as GoType), document: body };
    const { after, runs } = applyJsonPatch(object, readOperations(body), { tool: 'kubectl', stock: true });
    return { after, operations: runs };
  });
  if (!(patched instanceof Stop)) return patched;
  if (patched.failure.kind === 'limit-exceeded') throw patched;
  const cause = { kind: 'patch-failed', stop: patched } as const;
  if (type === 'json')
    throw new Refusal('Invalid', 'the server rejected our request due to an error in our request', cause);
  throw new Refusal('', toolMessage<KubectlMergeFailure>(patched, KUBECTL_MERGE_MESSAGES), cause);
}

/** A patched object that does not decode is blamed on the field `patch`, whose value is the patch or the whole result. */
export function undecodablePatch(
  { type, body }: Patch,
  result: Node,
  old: Node,
  goType: GoType | undefined,
): Undecodable {
  return (text, cause) => {
    const value = goQuote(
      type === 'strategic' ? goValue(fromPlain(leftOf(toPlain(body)), NOWHERE)) : patchedText(result, old, goType),
    );
    const detail = text(type === 'strategic' ? 'conversionMessage' : 'message');
    return invalid(
      { apiVersion: '', kind: '' },
      '',
      [{ type: 'Invalid value', field: 'patch', path: [], value, detail }],
      cause,
    );
  };
}

/** A strategic merge takes its directives out of the patch, with each list that has an order, and the message shows the rest. */
function leftOf(patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const isUsed = (key: string): boolean =>
    /^\$(retainKeys$|setElementOrder\/)/.test(key) || Object.hasOwn(patch, `$setElementOrder/${key}`);
  return Object.fromEntries(
    Object.entries(patch).flatMap(([key, value]) => (isUsed(key) ? [] : [[key, leftOf(value)]])),
  );
}

/** The patch library sorts the keys of each map that it enters. The others stay in the order of their Go struct. */
function patchedText(node: Node, old: Node | undefined, type: GoType | undefined): string {
  if (node.kind === 'scalar' || type === undefined) return jsonText(node);
  if (node.kind === 'list') {
    const kept = new Set(itemsOf(old));
    return `[${node.items.map((item, index) => patchedText(item, kept.has(item) ? item : itemsOf(old)[index], elementOf(type)))}]`;
  }
  const fields = structOf(type)?.fields;
  const rank = (key: string): number => (node === old && fields?.findIndex(({ name }) => name === key)) || 0;
  const entries = entriesOf(node).sort(([a], [b]) => rank(a.text) - rank(b.text) || (a.text < b.text ? -1 : 1));
  const texts = entries.map(([{ text: key }, value]) => {
    const inner = fields ? fieldOf(type, key)?.type : elementOf(type);
    return `${jsonString(key)}:${patchedText(value, get(old, key), inner)}`;
  });
  return `{${texts}}`;
}
