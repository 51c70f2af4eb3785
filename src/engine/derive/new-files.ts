// Writes new files beside a kustomization, and lists them in it.
import type { Fix } from '../api.ts';
import { addTo } from '../group.ts';
import { entryOf } from '../kustomize/decoding/shape.ts';
import { joinPath } from '../kustomize/files/paths.ts';
import type { Kustomization } from '../kustomize/kustomization/fields.ts';
import { idOf } from '../resource/identity.ts';
import type { Layer, Trace } from '../trace/trace.ts';
import {
  addEntry,
  changesOf,
  type Edit,
  insertItem,
  renderYaml,
  replaceValue,
  type Value,
} from '../yaml/edit/index.ts';
import { childrenOf, type Node } from '../yaml/node.ts';
import type { PatchCandidate } from './patch-candidates.ts';

/** The field of a kustomization that gets a patch. */
export type Field = 'patches' | 'transformers';

const LONGEST_STEM = 80;

export class NewFiles {
  readonly #trace: Trace;
  readonly #layer: Layer;
  readonly #files: Record<string, string> = {};
  readonly #entries = new Map<Field | 'resources', Value[]>();

  constructor(trace: Trace, layer = trace.root) {
    this.#trace = trace;
    this.#layer = layer;
  }

  /** Adds a file named after a resource, numbered if that name is taken. Returns the file's name. */
  write(resource: Node, ending: string, content: Value): string {
    const { kind, name } = idOf(resource);
    const stem =
      `${kind}-${name}`
        .toLowerCase()
        .replace(/[^a-z0-9.]+/g, '-')
        .slice(0, LONGEST_STEM) + ending;
    for (let count = 1; ; count++) {
      const fileName = `${stem}${count > 1 ? `-${count}` : ''}.yaml`;
      const path = joinPath(this.#layer.dir, fileName);
      if (Object.hasOwn(this.#trace.input.files, path) || Object.hasOwn(this.#files, path)) continue;
      this.#files[path] = renderYaml(content);
      return fileName;
    }
  }

  list(field: Field | 'resources', entry: Value): void {
    addTo(this.#entries, field, entry);
  }

  addPatch(field: Field, { resource: { node }, patch, settings }: PatchCandidate): void {
    const inFile = (): { path: string } => ({ path: this.write(node, '-patch', patch) });
    if (field === 'patches') {
      this.list(field, { ...inFile(), ...settings });
      return;
    }
    const { kind, name, namespace } = idOf(node);
    const metadata = { name: [kind, namespace, name].filter(Boolean).join('-').toLowerCase() };
    const body = survivesInline(patch) ? { patch: renderYaml(patch).trimEnd() } : inFile();
    const config = { apiVersion: 'builtin', kind: 'PatchTransformer', metadata, ...settings, ...body };
    const earlier = this.#layer.kustomization?.transformers.length ?? 0;
    // Plugin configs need unique names, and an earlier config may already patch the same resource.
    if (earlier > 0) metadata.name += `-${earlier + 1}`;
    this.list(field, this.write(node, '-transformer', config));
  }

  /** Returns the new files and the edited kustomization. New entries are appended, or inserted at `index`. */
  changes(others: readonly Edit[] = [], index?: number): Fix['changes'] {
    const kustomization = this.#layer.kustomization as Kustomization;
    const edits = [...this.#entries].flatMap(([field, entries]) => {
      const list = entryOf(kustomization, field)?.[1];
      if (list?.kind === 'list' && list.items.length > 0) {
        return entries.map((entry) => insertItem(list, index ?? list.items.length, entry));
      }
      return list ? replaceValue(list, entries) : addEntry(kustomization.node, field, entries);
    });
    return { ...this.#files, ...changesOf([...others, ...edits]) };
  }
}

/** kustomize trims an inline patch. If the patch's last value ends in white space, it has to go in a file instead. */
function survivesInline(patch: Node): boolean {
  const last = childrenOf(patch).at(-1);
  return last ? survivesInline(last) : patch.kind !== 'scalar' || !/\s$/.test(patch.text);
}
