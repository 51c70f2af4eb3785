import type { Locator, Page } from '@playwright/test';
import { findLesson, LESSONS } from '../src/lessons/course.ts';
import { expect, test } from './support/index.ts';

const lessons = (page: Page): Locator => page.getByRole('region', { name: 'Lessons' });
const check = (page: Page): Locator => page.getByRole('status', { name: 'Check' });
const button = (page: Page, name: string | RegExp): Locator => page.getByRole('button', { name, exact: true });
const plain = (text: string): string => text.replaceAll('`', '');

const POINTERS_SOLUTION = findLesson('pointers').solution['patch.yaml'];
const OWN_WORK = {
  mode: 'kubectl',
  patchType: 'merge',
  files: {
    'resource.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: mine\ndata:\n  level: info\n',
    'patch.yaml': 'data:\n  level: debug\n',
  },
};

test('a learner completes every lesson, from the list to the last', async ({ lab, page }) => {
  test.setTimeout(240_000);
  await lab.open();
  await button(page, 'Learn').click();
  await lessons(page).getByRole('link', { name: LESSONS[0].title }).click();

  for (const [index, { id, title, tool, via, prediction, solution, takeaway }] of LESSONS.entries()) {
    await test.step(title, async () => {
      await expect(page).toHaveURL(new RegExp(`#learn/${id}$`));
      if (prediction) {
        await button(page, plain(prediction.choices[prediction.answer])).click();
        await expect(lessons(page)).toContainText('Right.');
      }
      await expect(check(page)).toContainText('Not yet');
      for (const [path, text] of Object.entries(solution)) {
        const editor = via || path === 'kustomization.yaml' ? 'Kustomization' : 'Patches';
        await lab.setText(tool === 'cluster' ? 'Resources' : editor, text);
      }
      await expect(check(page)).toContainText(plain(takeaway));
      await expect(lessons(page)).toContainText(`${index + 1} of ${LESSONS.length} done`);
      if (LESSONS[index + 1]) await check(page).getByRole('link').click();
    });
  }

  await page.getByRole('link', { name: 'All lessons' }).click();
  await page.reload();
  await expect(lessons(page).getByRole('img', { name: 'done' })).toHaveCount(LESSONS.length);
  await lab.expectAccessible();
});

test('the result stays hidden until the learner has predicted it', async ({ lab, page }) => {
  await page.goto('./#learn/add-overwrites');
  await expect(lab.output).toContainText('Make your prediction');
  await expect(lab.output).not.toContainText('oncall');
  await lab.expectAccessible();
  await button(page, 'tier and oncall').press('Enter');
  await expect(page.locator('p', { hasText: 'Not quite.' })).toBeFocused();
  await expect(lab.output).toContainText('oncall');
  await lab.expectAccessible();
});

test('on a cluster, neither the refusal nor what was sent gives the prediction away', async ({ lab, page }) => {
  await page.goto('./#learn/defaults');
  await expect(lab.output).toContainText('Make your prediction');
  await expect(lab.region('Resources')).toContainText('Recreate');
  await expect(page.getByRole('main')).not.toContainText(/rollingUpdate|refused|failed/);
  await button(page, 'It works').click();
  await expect(lab.problems).toContainText('rollingUpdate');
  await lab.expectAccessible();
});

test('a draft that was saved on an older base opens on the present one', async ({ lab, page }) => {
  await page.goto('./#learn/appending');
  await expect(check(page)).toContainText('Not yet');
  await lab.setText('Patches', findLesson('appending').solution['patch.yaml']);
  await lab.setText('Resources', 'apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n');
  await expect(check(page)).toContainText('resource.yaml is the base');
  await page.reload();
  await expect(check(page)).toContainText('Solved');
});

test('hint, solution and reset, with the draft kept over a reload', async ({ lab, page }) => {
  await page.goto('./#learn/pointers');
  await expect(check(page)).toContainText('image of app is envoy:1.31, and should be shop:1.4');
  await button(page, 'Hint').click();
  await expect(lessons(page)).toContainText('positions start at 0');
  await button(page, 'Solution').click();
  await button(page, 'Use this solution').click();
  await expect(check(page)).toContainText('Solved');
  await page.reload();
  await expect.poll(() => lab.textOf('Patches')).toBe(POINTERS_SOLUTION);
  await button(page, 'Reset').click();
  await expect(check(page)).toContainText('Not yet');
});

test('a problem is explained, but its fix is left to the learner', async ({ lab, page }) => {
  await page.goto('./#learn/missing-parents');
  await expect(check(page)).toContainText('Not yet');
  await expect(lab.problems).toContainText('limits');
  await expect(button(page, /^Fix/)).toHaveCount(0);
  await page.getByRole('link', { name: 'All lessons' }).click();
  await expect(button(page, /^Fix/).first()).toBeVisible();
});

test('editing the base solves nothing', async ({ lab, page }) => {
  await page.goto('./#learn/pointers');
  await expect(check(page)).toContainText('Not yet');
  await lab.setText('Resources', 'apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\n');
  await expect(check(page)).toContainText('resource.yaml is the base');
});

for (const [way, leave] of Object.entries({
  'closing Learn': (page) => button(page, 'Learn').click(),
  'switching modes': async (page) => {
    await button(page, 'Compare').click();
    await button(page, 'kubectl patch').click();
  },
})) {
  test(`the user's own work is back after ${way}`, async ({ lab, page }) => {
    await lab.open(OWN_WORK);
    await lab.setText('Patches', 'data:\n  level: mine\n');
    await button(page, 'Learn').click();
    await page.getByRole('link', { name: 'Point at a value' }).click();
    await expect(check(page)).toContainText('Not yet');
    await lab.setText('Patches', POINTERS_SOLUTION);
    await check(page).getByRole('link').click();
    await leave(page);
    await expect(lessons(page)).toBeHidden();
    await expect(lab.output).toContainText('level: mine');
    await page.reload();
    await expect(lab.output).toContainText('level: mine');
  });
}

test('Go back from an example returns to the lesson, and closing that to work that is still saved', async ({
  lab,
  page,
}) => {
  await lab.open(OWN_WORK);
  await button(page, 'Learn').click();
  await page.getByRole('link', { name: 'Point at a value' }).click();
  await expect(check(page)).toContainText('Not yet');
  await button(page, 'Look up an error').click();
  await page.getByRole('textbox', { name: 'Error message' }).fill('doc is missing path');
  await button(page, 'Open an example').first().click();
  await expect(lessons(page)).toBeHidden();
  await button(page, 'Go back').click();
  await expect(check(page)).toContainText('Not yet');

  await button(page, 'Learn').click();
  await expect(lab.output).toContainText('level: debug');
  await lab.setText('Patches', 'data:\n  level: mine\n');
  await expect(lab.output).toContainText('level: mine');
  await page.reload();
  await expect(lab.output).toContainText('level: mine');
});

test('at 390 px the task is in sight with the text and with the files, and an editor has room', async ({
  lab,
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 760 });
  await page.goto('./#learn/missing-lists');
  const task = lessons(page).getByText('Append the ConfigMap');
  await expect(task).toBeInViewport({ ratio: 1 });
  await button(page, 'Go to the files').click();
  await expect(task).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole('tab', { name: 'Problems' })).toBeInViewport({ ratio: 1 });
  await page.getByRole('tab', { name: 'Resources' }).click();
  await expect(lab.region('Resources').getByText('name: relay', { exact: true }).first()).toBeInViewport();
  await lab.expectAccessible();
});

test('at 390 px an exercise gives each editor the whole pane', async ({ lab, page }) => {
  await page.setViewportSize({ width: 390, height: 760 });
  const resource = OWN_WORK.files['resource.yaml'];
  const files = { 'kustomization.yaml': 'resources: [a.yaml]\n', 'a.yaml': `${resource}# The last line\n` };
  await lab.open({ files, exercise: { task: 'Set `level` to warn.', goal: resource.replace('info', 'warn') } });
  await expect(page.getByRole('tab', { name: 'Problems' })).toBeInViewport({ ratio: 1 });
  await page.getByRole('tab', { name: 'Resources' }).click();
  await expect(lab.region('Resources').locator('.view-line', { hasText: 'The last line' })).toBeInViewport();
});

test('a share link is back in the address after a lesson', async ({ lab, page }) => {
  await lab.open(OWN_WORK);
  const link = page.url();
  await button(page, 'Learn').click();
  await page.getByRole('link', { name: 'Point at a value' }).click();
  await expect(check(page)).toContainText('Not yet');
  await button(page, 'Learn').click();
  await expect(page).toHaveURL(link);
  await expect(lab.output).toContainText('level: debug');
});

test('a shared exercise shows its task as text, and checks the output against its goal', async ({ lab, page }) => {
  const task = '<img src=x onerror=alert(1)> Set `level` to warn.';
  await lab.open({ ...OWN_WORK, exercise: { task, goal: OWN_WORK.files['resource.yaml'].replace('info', 'warn') } });
  await expect(lab.region('Exercise')).toContainText(plain(task));
  await expect(check(page)).toContainText('level in data is debug, and should be warn');
  await expect(lab.region('Exercise')).toContainText('level: warn');
  await lab.expectAccessible();
  await lab.setText('Patches', 'data:\n  level: warn\n');
  await expect(check(page)).toContainText('Solved');
});
