import type { Locator, Page } from '@playwright/test';
import { CONTAINER, CUSTOM_RESOURCE, ENV_FROM } from '../src/lessons/comparisons.ts';
import { expect, test } from './support/index.ts';

const grid = (page: Page): Locator => page.getByRole('region', { name: 'What if the base changes?' });
const runAs = (page: Page, tool: string) =>
  page.getByRole('group', { name: 'Run as' }).getByRole('button', { name: tool }).click();

/** Each row is its title, then the verdicts of the JSON, merge and strategic merge patch. */
async function expectGrid(page: Page, rows: string[][]): Promise<void> {
  await expect(grid(page).locator('tbody').locator('th, td strong, td > span')).toHaveText(rows.flat());
}

const [WORKS, FAILS, LOSES, WRONG, EXTRA, NOT_RUN] = [
  'Works',
  'Fails',
  'Silently loses data',
  'Hits the wrong item',
  'Adds too much',
  'Not run',
];

test('envFrom: no type of patch survives every change of the base', async ({ lab, page }) => {
  await lab.open();
  await page.getByRole('button', { name: 'Compare' }).click();
  await expectGrid(page, [
    ['As written', WORKS, WORKS, LOSES],
    ['envFrom of api is missing', FAILS, EXTRA, WORKS],
    ['envFrom of api has an extra item first', WORKS, LOSES, LOSES],
    ['containers has an extra item first', WRONG, LOSES, LOSES],
  ]);
  await expect(lab.region('Differences')).toContainText(
    'drops it: it replaces all of envFrom, because it has no merge key',
  );
  await lab.expectAccessible();
});

test('container: only the strategic merge follows the container', async ({ lab, page }) => {
  await lab.open(CONTAINER.workspace);
  await expect(lab.region('Differences')).toContainText('All three give the same result');
  await expectGrid(page, [
    ['As written', WORKS, WORKS, WORKS],
    ['containers is missing', FAILS, EXTRA, EXTRA],
    ['containers is reordered', WRONG, WORKS, WORKS],
    ['containers has an extra item first', WRONG, LOSES, WORKS],
  ]);

  const cell = grid(page).getByRole('button', { name: WRONG }).first();
  await cell.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('Changes app instead of proxy');
  await expect(page.getByRole('figure', { name: 'After' })).toContainText('envoy:1.31');
  await lab.expectAccessible();
  await page.keyboard.press('Escape');
  await expect(cell).toBeFocused();
});

test('custom resource: kustomize replaces its list, and kubectl refuses to merge it', async ({ lab, page }) => {
  await lab.open(CUSTOM_RESOURCE.workspace);
  await expect(lab.region('Merge patch')).toContainText('kustomize has no merge patch');
  await expect(lab.region('Differences')).toContainText('because no schema describes Broker');
  await expectGrid(page, [
    ['As written', WORKS, NOT_RUN, LOSES],
    ['queues is missing', FAILS, NOT_RUN, EXTRA],
    ['queues is reordered', WRONG, NOT_RUN, LOSES],
    ['queues has an extra item first', WRONG, NOT_RUN, LOSES],
  ]);
  await runAs(page, 'kubectl');
  await expectGrid(page, [
    ['As written', WORKS, WORKS, FAILS],
    ['queues is missing', FAILS, EXTRA, FAILS],
    ['queues is reordered', WRONG, WORKS, FAILS],
    ['queues has an extra item first', WRONG, LOSES, FAILS],
  ]);
  await lab.expectAccessible();
});

test('one patch is written, the others are derived, and that undoes in one step', async ({ lab, page }) => {
  await lab.open(ENV_FROM.workspace);
  await lab.setText('JSON patch', '- op: replace\n  path: /spec/containers/0/image\n  value: api:3.0\n');
  await expect(lab.region('Differences')).toContainText('sets it to api:3.0');
  await lab.region('JSON patch').getByRole('button', { name: 'Derive the others' }).click();
  await expect(lab.region('Differences')).toContainText('All three give the same result');
  expect(await lab.textOf('Strategic merge patch')).toContain('  - name: api\n    image: api:3.0\n');
  await page.getByRole('button', { name: 'Revert' }).click();
  await expect.poll(() => lab.textOf('Merge patch')).toBe(ENV_FROM.workspace.files['merge-patch.yaml']);
});

test('a variant becomes the resource, and the patch that fails on it is fixed in its own column', async ({
  lab,
  page,
}) => {
  await lab.open(ENV_FROM.workspace);
  await grid(page).getByRole('button', { name: FAILS }).click();
  await lab.button('Make this the resource').click();
  await expect(lab.region('Differences')).toContainText('The JSON patch fails');
  await lab.region('JSON patch').getByRole('button', { name: /^Fix/ }).first().click();
  await expect(lab.region('Differences')).toContainText(
    'The JSON patch and the strategic merge patch give the same result',
  );
});

test('the reference says how each tool treats a list', async ({ lab, page }) => {
  await lab.open(ENV_FROM.workspace);
  await page.getByRole('button', { name: 'Which lists merge?' }).click();
  await page.getByRole('textbox', { name: 'Field or kind' }).fill('Service ports');
  await expect(page.getByRole('dialog').getByRole('row').nth(1).getByRole('cell')).toHaveText([
    'merges by port and protocol',
    'merges by port',
  ]);
  await lab.expectAccessible();
});

test('the page scrolls while the pointer is on an editor', async ({ lab, page }) => {
  await page.setViewportSize({ width: 1440, height: 600 });
  await lab.open(ENV_FROM.workspace);
  await expect(grid(page)).toContainText(WRONG);
  await lab.region('JSON patch').locator('.view-line').first().hover();
  await expect(async () => {
    await page.mouse.wheel(0, 300);
    expect(await page.locator('.compare').evaluate((element) => element.scrollTop)).toBeGreaterThan(0);
  }).toPass();
});

test('the narrowest four columns keep their buttons whole', async ({ lab, page }) => {
  await page.setViewportSize({ width: 1100, height: 800 });
  await lab.open(ENV_FROM.workspace);
  const derive = lab.region('Strategic merge patch').getByRole('button', { name: 'Derive the others' });
  await expect(derive).toBeInViewport({ ratio: 1 });
});

test('nothing overflows a phone', async ({ lab, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await lab.open(ENV_FROM.workspace);
  await expect(grid(page)).toContainText(WRONG);
  expect(await page.locator('.compare').evaluate((element) => element.scrollWidth)).toBeLessThanOrEqual(390);
  await lab.expectAccessible();
});
