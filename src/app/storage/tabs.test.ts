import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { afterAll, expect, it, vi } from 'vitest';
import { DEFAULTS } from '../../workspace/workspace.ts';
import { deleteSaved, listSaved, readSaved } from './database.ts';

/** Each tab hears of the other's writes only when the test says so. */
const listeners = [];
vi.mock('./other-tabs.ts', () => ({ tellOtherTabs() {}, whenOtherTabsSave: (listener) => listeners.push(listener) }));
vi.stubGlobal('addEventListener', () => {});
vi.stubGlobal('navigator', {});
afterAll(() => vi.unstubAllGlobals());

async function newTab() {
  vi.resetModules();
  const tab = {
    ...(await import('./autosave.ts')),
    ...(await import('../store/actions.ts')),
    ...(await import('../store/store.ts')),
  };
  tab.saveAsYouType();
  return { ...tab, hear: listeners.at(-1) };
}

/** A read waits for the writes before it. */
async function settled() {
  for (let round = 0; round < 5; round++) await listSaved();
}

it('two tabs lose no edit, and make a copy only of an edit to text that was out of date', async () => {
  const tabs = [await newTab(), await newTab()];
  const steps = fc.array(fc.tuple(fc.nat(1), fc.constantFrom('edit', 'look', 'look', 'hear', 'hear')), {
    size: 'medium',
    maxLength: 14,
  });
  const property = fc.asyncProperty(steps, async (steps) => {
    for (const { id } of await listSaved()) await deleteSaved(id);
    tabs[0].open({ ...DEFAULTS, files: { a: '' } }, { kind: 'example', name: 'Start' });
    tabs[0].saveAsNew();
    await settled();
    const { workspace, owner } = await tabs[1].load(tabs[0].useStore.getState().owner.id);
    tabs[1].open(workspace, owner);
    await settled();

    const isBehind = [false, false];
    const typed = [];
    let hasForked = false;
    for (const [count, [index, action]] of steps.entries()) {
      const tab = tabs[index];
      const { files, view } = tab.useStore.getState().workspace;
      if (action === 'look') tab.configure({ view: view === 'yaml' ? 'diff' : 'yaml' });
      else if (action === 'hear') {
        await tab.hear();
        isBehind[index] = false;
      } else {
        typed.push(`<${count}>`);
        tab.edit('a', `${files.a}<${count}>`);
        hasForked ||= isBehind[index];
        isBehind[1 - index] = true;
      }
      await settled();
    }
    const texts = await Promise.all((await listSaved()).map(async ({ id }) => (await readSaved(id)).workspace.files.a));
    expect(texts).toHaveLength(hasForked ? 2 : 1);
    for (const text of typed) expect(texts.join()).toContain(text);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
}, 60_000);
