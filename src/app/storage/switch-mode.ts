import { STARTERS } from '../../lessons/examples.ts';
import type { Mode } from '../../workspace/workspace.ts';
import { open, openExample } from '../store/actions.ts';
import { useStore } from '../store/store.ts';
import { latestWork } from './start.ts';

const { getState } = useStore;

export async function switchMode(mode: Mode): Promise<void> {
  if (mode === getState().workspace.mode) return;
  const work = getState().parked[mode] ?? (await latestWork(mode));
  if (work) open(work.workspace, work.owner);
  else openExample(STARTERS[mode]);
}
