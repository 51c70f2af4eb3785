import { type Entry, mergePatch, QUEUE } from '../../entry.ts';
import type { Finding } from '../../finding.ts';
import type { ListSpot, MergeStep } from './helpers/spots.ts';
import { reportLoss } from './list-replaced.ts';

export const CRD_LIST_REPLACED: Entry = {
  code: 'crd-list-replaced',
  title: 'A list in a custom resource is replaced',
  explanation:
    'kustomize has no schema for a custom kind, so it knows no merge keys there. Use a JSON patch, or describe the list in an `openapi` schema.',
  example: () =>
    mergePatch(QUEUE.replace(/ {2}- .*\n.*\n$/, '  - {name: billing, workers: 4}\n'), { 'app.yaml': QUEUE }),
};

export function replacedCustomList(list: ListSpot, step: MergeStep): Finding[] {
  return !list.merge.schema && list.merge.tool === 'kustomize' ? reportLoss('crd-list-replaced', list, step) : [];
}
