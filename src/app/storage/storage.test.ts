import { inputOf } from '../../workspace/input.ts';
import 'fake-indexeddb/auto';
import { openDB } from 'idb';
import { afterEach, expect, it, vi } from 'vitest';
import { DEFAULTS } from '../../workspace/workspace.ts';
import { deleteSaved, listSaved, readSaved } from './database.ts';
import { leaveInJournal, replayJournal } from './journal.ts';
import { Saver } from './saver.ts';

const work = (files, imported = {}) => ({ name: 'Mine', workspace: { ...DEFAULTS, files }, imported });
const filesSaved = async ({ id }) => (await readSaved(id)).workspace.files;

async function saved(files, imported) {
  const saver = new Saver();
  await saver.save(work(files, imported));
  return saver;
}

function stubLocalStorage() {
  const items = Object.create({
    getItem: (key) => items[key] ?? null,
    setItem: (key, value) => Object.assign(items, { [key]: value }),
    removeItem: (key) => delete items[key],
  });
  vi.stubGlobal('localStorage', items);
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

// Browsers hold records like these. Never change them.
it('reads a kubectl patch of the first release as one with --local', async () => {
  await listSaved();
  const db = await openDB('patchlab', 1);
  const settings = { mode: 'kubectl', dir: '.', flags: {}, patchType: 'merge', tool: 'kubectl', view: 'diff' };
  await db.put('workspaces', { id: '41', name: 'Old', savedAt: 1, settings, stamp: { tab: 'a', count: 1 } });
  db.close();
  expect(inputOf((await readSaved('41')).workspace)).toEqual({
    tool: 'kubectl',
    type: 'merge',
    files: expect.anything(),
  });
  await deleteSaved('41');
});

it('reads format version 1', async () => {
  await listSaved();
  const db = await openDB('patchlab', 1);
  const settings = {
    mode: 'kustomize',
    dir: 'prod',
    flags: { stock: true },
    patchType: 'json',
    tool: 'kubectl',
    view: 'yaml',
  };
  await db.put('workspaces', {
    id: '42',
    name: 'Shop',
    savedAt: 1_700_000_000_000,
    stamp: { tab: '7', count: 3 },
    settings,
  });
  await db.put('files', { path: 'same', content: 'a', imported: true }, ['42', 'same']);
  await db.put('files', { path: 'edited', content: 'new', imported: 'old' }, ['42', 'edited']);
  await db.put('files', { path: 'deleted', imported: 'gone' }, ['42', 'deleted']);
  await db.put('files', { path: 'added', content: Uint8Array.of(255) }, ['42', 'added']);
  db.close();
  expect(await readSaved('42')).toMatchObject({
    summary: { name: 'Shop' },
    workspace: { ...settings, files: { same: 'a', edited: 'new', added: Uint8Array.of(255) } },
    imported: { same: 'a', edited: 'old', deleted: 'gone' },
  });
});

it('remembers what was imported through edits and deletions', async () => {
  const imported = { a: '1', b: '2', ['__proto__']: '3' };
  const saver = await saved({ ...imported, c: '4' }, imported);
  await saver.save(work({ a: 'edited', ['__proto__']: '3' }, imported));
  const stored = await readSaved(saver.id);
  expect(Object.entries(stored.workspace.files)).toEqual([
    ['__proto__', '3'],
    ['a', 'edited'],
  ]);
  expect(Object.values(stored.imported)).toEqual(['3', '1', '2']);
});

it('writes only the file that changed, and only its latest text', async () => {
  const files = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [index, '']));
  const saver = await saved(files);
  const put = vi.spyOn(IDBObjectStore.prototype, 'put');
  await Promise.all(['a', 'ab', 'abc'].map((text) => saver.save(work({ ...files, 7: text }))));
  expect(put.mock.calls.flatMap(([{ content }]) => content ?? [])).toEqual(['a', 'abc']);
});

it("refuses to write over another tab's edit, or to undo its deletion", async () => {
  const first = await saved({ a: '' });
  const second = new Saver(await readSaved(first.id));
  expect(await second.save(work({ a: 'second' }))).toBe(true);
  expect(await first.save(work({ a: 'first' }))).toBe(false);
  expect(await filesSaved(first)).toEqual({ a: 'second' });
  await deleteSaved(first.id);
  expect(await second.save(work({ a: 'again' }))).toBe(false);
});

it('catches up after a write that failed', async () => {
  const saver = await saved({ a: '', b: '' });
  vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementationOnce(() => {
    throw new DOMException('', 'QuotaExceededError');
  });
  await expect(saver.save(work({ a: '1', b: '' }))).rejects.toMatchObject({ name: 'QuotaExceededError' });
  await saver.save(work({ a: '1', b: '2' }));
  expect(await filesSaved(saver)).toEqual({ a: '1', b: '2' });
});

it('finishes the write that a closing page left behind', async () => {
  stubLocalStorage();
  const saver = await saved({ a: '', b: '' });
  leaveInJournal(saver.nextWrite(work({ a: 'last words' })));
  await replayJournal();
  expect([await filesSaved(saver), Object.keys(localStorage)]).toEqual([{ a: 'last words' }, []]);
});

it('keeps that write as a copy if another tab has moved on', async () => {
  stubLocalStorage();
  const saver = await saved({ a: '', b: 'kept' });
  await new Saver(await readSaved(saver.id)).save(work({ a: 'theirs', b: 'kept' }));
  leaveInJournal(saver.nextWrite(work({ a: 'mine', b: 'kept' })));
  await replayJournal();
  const copy = (await listSaved()).find(({ name }) => name === 'Mine (copy)');
  expect([(await filesSaved(saver)).a, await filesSaved(copy)]).toEqual(['theirs', { a: 'mine', b: 'kept' }]);
});
