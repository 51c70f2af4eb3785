import { attempt, fail, Stop, within } from '../failure.ts';
import { goQuote } from '../go-format.ts';
import { applyJsonPatch, readOperations } from '../patch/json-patch.ts';
import { applyKubectlMerge } from '../patch/kubectl-merge.ts';
import { applyMergePatch } from '../patch/merge-patch.ts';
import { apiVersionOf } from '../resource/identity.ts';
import { goTypeOf } from '../schema/go-types.ts';
import type { ChangeDetail } from '../trace/trace.ts';
import { get, isNull, type MapNode, type Node, type Source } from '../yaml/node.ts';
import { readJson, readYamlAsJson } from '../yaml/read-json.ts';
import { startsAsJson } from './documents.ts';
import { UNREADABLE_PATCH } from './failures.ts';
import { gvkOf, withGoNumbers } from './object.ts';
import type { KubectlInput } from './stage.ts';

type Applied = ChangeDetail & { readonly after: Node };

/**
 * kubectl does not parse a patch that starts with `{` until it applies it, so a syntax error in it is reported once for
 * each resource (kubectl: pkg/cmd/patch/patch.go).
 */
export function readPatch(source: Source, inline = ''): Node | Stop {
  if (startsAsJson(source.text)) return attempt(() => readJson(source));
  // kubectl quotes the value of `--patch` in this message, and that is empty when `--patch-file` is used.
  return within(`unable to parse ${goQuote(inline)}`, () => readYamlAsJson(source));
}

export function applyPatch(
  object: MapNode,
  patch: Node | Stop,
  { type, stock }: Pick<KubectlInput, 'type' | 'stock'>,
): Applied {
  if (type === 'json') return applyJson(object, patch, stock);
  return type === 'merge' ? applyMerge(object, patch) : applyStrategic(object, patch);
}

function applyJson(object: MapNode, patch: Node | Stop, stock?: boolean): Applied {
  if (patch instanceof Stop) throw patch;
  const { after, runs } = within(
    (message) => message.replace(/^.*?doc is missing key: (.*)$/s, 'Object to be patched is missing field ($1)'),
    () => applyJsonPatch(object, readOperations(patch), { tool: 'kubectl', stock }),
  );
  return { after, operations: runs };
}

function applyMerge(object: MapNode, patch: Node | Stop): Applied {
  if (patch instanceof Stop) throw unreadable(patch, 'merge');
  // Only a scalar patch fails here. A list replaces the whole resource, and fails later when the result is decoded.
  if (patch.kind === 'scalar') fail({ kind: 'kubectl-patch-not-map', at: patch, type: 'merge', found: patch });
  return { ...applyMergePatch(object, patch), document: patch };
}

function applyStrategic(object: MapNode, patch: Node | Stop): Applied {
  const gvk = gvkOf(object);
  const goType = goTypeOf(apiVersionOf(gvk), gvk.kind);
  if (!goType) fail({ kind: 'kubectl-strategic-unsupported', at: get(object, 'kind') ?? object, gvk, object });
  const document = patch instanceof Stop ? patch : attempt(() => withGoNumbers(patch));
  if (document instanceof Stop) throw unreadable(document, 'strategic');
  if (isNull(document)) return { after: object, document, lists: [] };
  if (document.kind !== 'map')
    fail({ kind: 'kubectl-patch-not-map', at: document, type: 'strategic', found: document });
  return { ...applyKubectlMerge(object, document, goType), document };
}

function unreadable(stop: Stop, type: keyof typeof UNREADABLE_PATCH): Stop {
  return stop.failure.kind === 'limit-exceeded' ? stop : stop.wrapped(() => UNREADABLE_PATCH[type]);
}
