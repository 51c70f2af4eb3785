import type { Locator, Page } from '@playwright/test';
import { CONTAINER, CUSTOM_RESOURCE, ENV_FROM, UDP_PORT } from '../src/lessons/comparisons.ts';
import { expect, test } from './support/index.ts';

const grid = (page: Page): Locator => page.getByRole('region', { name: 'What if the base changes?' });
const runAs = (page: Page, tool: string) =>
  page.getByRole('group', { name: 'Run as' }).getByRole('button', { name: tool }).click();

/** Each row is its title, then the verdicts of the JSON, merge and strategic merge patch, and of the apply. */
async function expectGrid(page: Page, rows: string[][]): Promise<void> {
  await expect(grid(page).locator('tbody').locator('th, td strong, td > span')).toHaveText(rows.flat());
}

const [WORKS, FAILS, LOSES, WRONG, EXTRA, NOT_RUN, CONFLICTS] = [
  'Works',
  'Fails',
  'Silently loses data',
  'Hits the wrong item',
  'Adds too much',
  'Not run',
  'Conflicts',
];

test('envFrom: no type of patch survives every change of the base', async ({ lab, page }) => {
  await lab.open();
  await page.getByRole('button', { name: 'Compare' }).click();
  await expectGrid(page, [
    ['As written', WORKS, WORKS, LOSES, CONFLICTS],
    ['envFrom of api is missing', FAILS, EXTRA, WORKS, WORKS],
    ['envFrom of api has an extra item first', WORKS, LOSES, LOSES, CONFLICTS],
    ['containers has an extra item first', WRONG, LOSES, LOSES, CONFLICTS],
  ]);
  // The defaults were there before the patch, so its diff has only the new entry.
  await expect(lab.region('JSON patch')).toContainText('+2');
  await expect(lab.region('JSON patch')).not.toContainText('progressDeadlineSeconds');
  await expect(lab.region('Differences')).toContainText(
    'drops it: it replaces all of envFrom, because it has no merge key',
  );
  await lab.expectAccessible();
});

test('container: only the strategic merge and the apply follow the container', async ({ lab, page }) => {
  await lab.open(CONTAINER.workspace);
  await expect(lab.region('Differences')).toContainText('All four give the same result');
  await expectGrid(page, [
    ['As written', WORKS, WORKS, WORKS, WORKS],
    ['containers is reordered', WRONG, WORKS, WORKS, WORKS],
    ['containers has an extra item first', WRONG, LOSES, WORKS, WORKS],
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
  await runAs(page, 'kubectl --local');
  await expectGrid(page, [
    ['As written', WORKS, WORKS, FAILS],
    ['queues is missing', FAILS, EXTRA, FAILS],
    ['queues is reordered', WRONG, WORKS, FAILS],
    ['queues has an extra item first', WRONG, LOSES, FAILS],
  ]);
  await lab.expectAccessible();
});

test('an apply conflicts, and forced it replaces the atomic list and takes it over', async ({ lab, page }) => {
  await lab.open(ENV_FROM.workspace);
  await expect(grid(page)).toContainText('kubectl-create owns envFrom of api');
  await page.getByRole('checkbox', { name: '--force-conflicts' }).check();
  await expect(lab.region('Server-side apply')).toContainText('because it is atomic');
  await expect(lab.region('Server-side apply')).toContainText('It takes envFrom of api from kubectl-create');
  await expect(grid(page)).not.toContainText(CONFLICTS);
  await page.reload();
  await expect(page.getByRole('checkbox', { name: '--force-conflicts' })).toBeChecked();
});

test('only the apply merges a port by its protocol too', async ({ lab, page }) => {
  await lab.open(UDP_PORT.workspace);
  await expect(lab.region('Server-side apply')).toContainText('It merges ports by port and protocol');
  await expect(lab.region('Differences')).toContainText('The strategic merge patch differs');
  await runAs(page, 'kubectl --local');
  await lab.region('Server-side apply').getByRole('button', { name: 'Run as a cluster' }).click();
  await expect(grid(page)).not.toContainText(NOT_RUN);
});

test('a link with three patches opens as --local, and a cluster refuses them for a Pod', async ({ lab, page }) => {
  const args = 'spec: {containers: [{name: api, image: api, args: [a]}]}\n';
  const files = {
    'resource.yaml':
      'apiVersion: v1\nkind: Pod\nmetadata: {name: api}\nspec: {containers: [{name: api, image: api}]}\n',
    'json-patch.yaml': '- {op: add, path: /spec/containers/0/args, value: [a]}\n',
    'merge-patch.yaml': args,
    'strategic-patch.yaml': args,
  };
  await lab.open({ mode: 'compare', files });
  await expect(lab.region('Differences')).toContainText('All three give the same result');
  await expect(lab.region('Server-side apply')).toHaveCount(0);
  await runAs(page, 'A cluster');
  await expectGrid(page, [['As written', FAILS, FAILS, FAILS, NOT_RUN]]);
  await lab.setText('Server-side apply', 'apiVersion: v1\nkind: Pod\nmetadata: {name: api, labels: {a: b}}\n');
  await expect(grid(page).getByRole('row').nth(1)).toContainText(WORKS);
});

test('one patch is written, the others are derived, and that undoes in one step', async ({ lab, page }) => {
  await lab.open(ENV_FROM.workspace);
  await lab.setText('JSON patch', '- op: replace\n  path: /spec/template/spec/containers/0/image\n  value: api:3.0\n');
  await expect(lab.region('Differences')).toContainText('sets it to api:3.0');
  await lab.region('JSON patch').getByRole('button', { name: 'Derive the others' }).click();
  await expect(page.getByText('The apply has to be forced')).toBeVisible();
  await expect(lab.region('Differences')).toContainText('and the strategic merge patch give the same result');
  for (const editor of ['Strategic merge patch', 'Server-side apply'])
    expect(await lab.textOf(editor)).toMatch(/- name: api\n +image: api:3.0\n/);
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
    'The JSON patch, the strategic merge patch and the server-side apply give the same result',
  );
});

test('the reference says how each tool treats a list', async ({ lab, page }) => {
  await lab.open(ENV_FROM.workspace);
  await page.getByRole('button', { name: 'Which lists merge?' }).click();
  await page.getByRole('textbox', { name: 'Field or kind' }).fill('Service ports');
  await expect(page.getByRole('dialog').getByRole('row').nth(1).getByRole('cell')).toHaveText([
    'merges by port and protocol',
    'merges by port',
    'merges by port and protocol',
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

test('the narrowest columns of each layout keep their buttons whole', async ({ lab, page }) => {
  await lab.open(ENV_FROM.workspace);
  for (const width of [1100, 1260, 1620]) {
    await page.setViewportSize({ width, height: 800 });
    for (const way of ['Strategic merge patch', 'Server-side apply'])
      await expect(lab.region(way).getByRole('button', { name: 'Derive the others' })).toBeInViewport({ ratio: 1 });
  }
});

test('nothing overflows a phone', async ({ lab, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await lab.open(ENV_FROM.workspace);
  await expect(grid(page)).toContainText(WRONG);
  expect(await page.locator('.compare').evaluate((element) => element.scrollWidth)).toBeLessThanOrEqual(390);
  await lab.expectAccessible();
});
