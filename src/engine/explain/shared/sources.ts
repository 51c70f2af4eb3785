import type { DeployedSource } from '../../gitops/deployer.ts';
import type { Details } from '../finding.ts';
import { code } from './wording.ts';

/** For a path that nothing in the files resembles: the source was taken for these files, perhaps wrongly. */
export function askingForSource(source: DeployedSource | undefined): Pick<Details, 'notes' | 'asks'> {
  if (!source || source.isHome) return {};
  return {
    notes: `If ${code(source.id)} is another repository, add a copy of that in a folder of its own, and name the folder.`,
    asks: { field: 'sources', key: source.id },
  };
}
