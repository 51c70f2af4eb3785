// The main flows, in Firefox. They use no clipboard, which BiDi cannot grant.
import { parse } from 'yaml';
import { findLesson } from '../src/lessons/course.ts';
import { expect, test } from './support/index.ts';
import { APPEND_PATCH, DEPLOYMENT, SMALL } from './support/samples.ts';
import { dialogOf, linkOf } from './support/transfer.ts';

test('a first visit shows a diff, typing changes it, and a reload keeps the work', async ({ lab, page }) => {
  await lab.open();
  await expect(lab.output.locator('ins').first()).toBeVisible();
  await lab.type('Kustomization', 'nameSuffix: -typed');
  await expect(lab.output).toContainText('-typed');
  await page.reload();
  await expect(lab.output).toContainText('-typed');
});

test('a pasted report shows its problem, a fix ends it, and a link carries the result', async ({ lab, page }) => {
  await lab.open();
  await lab.button('Open').click();
  await dialogOf(lab)
    .getByRole('textbox')
    .fill(`This one:\n\n${DEPLOYMENT}\nresults in an error with\n\n${SMALL['kustomization.yaml']}${APPEND_PATCH}`);
  await lab.button(/^Open kustomization\.yaml, deploy\.yaml/).click();
  await expect(lab.problems).toContainText('has no envFrom');
  await lab.problems.getByRole('button', { name: /^Fix/ }).first().click();
  await expect(lab.output.locator('ins', { hasText: 'envFrom' })).toBeVisible();

  await lab.button('Share').click();
  const link = await linkOf(lab);
  await page.goto('about:blank');
  await page.goto(link);
  await expect(lab.output.locator('ins', { hasText: 'envFrom' })).toBeVisible();
  await expect(page).toHaveURL(link);
});

test('a lesson can be solved', async ({ lab, page }) => {
  const { id, solution } = findLesson('pointers');
  const check = page.getByRole('status', { name: 'Check' });
  await page.goto(`./#learn/${id}`);
  await expect(check).toContainText('Not yet');
  await lab.focusEditor('Patches');
  await page.keyboard.press('ControlOrMeta+a');
  // On one line, since typed lines would be indented for us.
  await page.keyboard.insertText(JSON.stringify(parse(solution['patch.yaml'])));
  await expect(lab.region('Lessons')).toContainText(/1 of \d+ done/);
});
