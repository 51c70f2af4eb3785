import type { Fix } from '../../api.ts';
import { baseName, joinPath } from '../../kustomize/files/paths.ts';
import type { Layer, Run, Runner } from '../../trace/trace.ts';
import { code } from '../../words.ts';
import { entriesOf, itemsOf, type ListNode, type Node, type Span } from '../../yaml/node.ts';
import type { Project } from '../project.ts';

/** A fix that edits files which other builds read. */
export interface SharedFix {
  readonly fix: Fix;
  /** The overlay's build without the fix. */
  readonly run: Run;
  /** The overlay's build with the fix. */
  readonly fixed: Run;
  readonly project: Project;
  readonly runner: Runner;
}

/** A base or Component that the overlay lists, without the fix and with it. */
export interface ListedLayer {
  readonly layer: Layer;
  readonly fixedLayer: Layer;
}

/** The bases and Components that the overlay lists directly and that read a file which the fix changes. */
export function layersChangedBy({ fix, run, fixed, project }: SharedFix): ListedLayer[] {
  const readers = new Set(project.readersOf(Object.keys(fix.changes)).map(({ dir }) => dir));
  const listedIn = ({ trace }: Run): Layer[] => trace.root.children.filter((child) => child.kind === 'layer');
  const fixedLayers = listedIn(fixed);
  return listedIn(run).flatMap((layer, index) => {
    const fixedLayer = fixedLayers[index];
    return readers.has(layer.dir) && fixedLayer?.dir === layer.dir ? { layer, fixedLayer } : [];
  });
}

export function overlayName({ trace: { root } }: Run): string {
  return root.dir === '.' ? 'this overlay' : code(root.dir);
}

/** Finds an unused path in the overlay's folder, and adds it to `taken`. */
export function freePath({ run, project }: SharedFix, wanted: string, taken = new Set<string>()): string {
  const [, stem, extension] = /^(.+?)(\.[^.]*)?$/s.exec(baseName(wanted)) as RegExpExecArray;
  for (let count = 1; ; count++) {
    const path = joinPath(run.trace.root.dir, `${stem}${count > 1 ? `-${count}` : ''}${extension ?? ''}`);
    if (project.has(path) || taken.has(path)) continue;
    taken.add(path);
    return path;
  }
}

/** An item of one of a kustomization's lists. */
export interface Listing {
  readonly list: ListNode;
  readonly index: number;
  readonly entry: Node;
}

export function listingOf({ kustomization }: Layer, at: Span): Listing | undefined {
  if (at.source?.file !== kustomization?.node.source?.file) return undefined;
  for (const [, list] of entriesOf(kustomization?.node)) {
    const index = itemsOf(list).findIndex(({ start, end }) => start <= at.start && at.start < end);
    if (list.kind === 'list' && index >= 0) return { list, index, entry: list.items[index] as Node };
  }
  return undefined;
}
