import type { Engine } from '../../../engine/api.ts';
import { code } from '../../../engine/exports/support.ts';
import { confined } from '../../confine.ts';
import { resultOf } from '../../run.ts';
import type { Block, Layout } from './block.ts';
import { resourcesAmong } from './fit.ts';

/** Nothing can fetch a remote base or a chart, but a report often shows the manifest that comes from it. */
export function withStandIn(engine: Engine, layout: Layout, blocks: readonly Block[]): Layout {
  const { workspace, sources, notes } = layout;
  const used = new Set(sources.values());
  const [spare] = resourcesAmong(blocks.filter((block) => !used.has(block)));
  if (!spare || workspace.mode !== 'kustomize' || confined(workspace).dir !== workspace.dir) return layout;
  const result = resultOf(engine, confined(workspace));
  const file = result.exit !== 0 && result.explain().find(({ standIn }) => standIn)?.standIn?.file;
  if (!file) return layout;
  return {
    ...layout,
    workspace: { ...workspace, files: { ...workspace.files, [file]: spare.content } },
    sources: new Map([...sources, [file, spare]]),
    notes: [...notes, `A manifest that nothing names stands in for what cannot be fetched, as ${code(file)}.`],
  };
}
