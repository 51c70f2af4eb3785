import { attempt, fail, Stop, within } from '../failure.ts';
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

/** A patch that starts with `{` is taken for JSON unread, so its syntax error comes later, once for each resource. */
export function readPatch(source: Source): Node | Stop {
  if (startsAsJson(source.text)) return attempt(() => readJson(source));
  // The quotes are for the value of `--patch`, which is empty.
  return within('unable to parse ""', () => readYamlAsJson(source));
}

export function applyPatch(object: MapNode, patch: Node | Stop, { type, stock }: KubectlInput): Applied {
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
  // A list takes the place of the whole resource, and fails only as that is decoded.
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
