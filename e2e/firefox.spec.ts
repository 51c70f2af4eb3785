// The main flows, in Firefox.
import { expect } from '@playwright/test';
import { parse } from 'yaml';
import { findLesson } from '../src/lessons/course.ts';
import { region, test } from './support/firefox.ts';
import { APPEND_PATCH, DEPLOYMENT, SMALL } from './support/samples.ts';

const OUTPUT = region('Rendered output');

test('a first visit shows a diff, typing changes it, and a reload keeps the work', async ({ visit }) => {
  const lab = await visit('./');
  await lab.expectText(`${OUTPUT} ins`, /\w/);
  await lab.type('Kustomization', 'End', 'nameSuffix: -typed');
  await lab.expectText(OUTPUT, '-typed');
  await lab.page.reload();
  await lab.expectText(OUTPUT, '-typed');
});

test('a pasted report shows its problem, a fix ends it, and a link carries the result', async ({ visit }) => {
  const lab = await visit('./');
  await lab.paste(`This:\n\n${DEPLOYMENT}\nresults in an error with\n\n${SMALL['kustomization.yaml']}${APPEND_PATCH}`);
  await lab.press('Open kustomization.yaml, deploy.yaml');
  await lab.expectText(region('Problems'), 'has no envFrom');
  await lab.press('Fix');
  await lab.expectText(`${OUTPUT} ins`, 'envFrom');

  await lab.press('Share');
  const readLink = () => lab.page.$$eval(`input${region('Link')}`, (fields) => fields[0]?.value ?? '');
  await expect.poll(readLink).toContain('#v1.');
  const other = await visit(await readLink());
  await other.expectText(`${OUTPUT} ins`, 'envFrom');
});

test('a lesson can be solved', async ({ visit }) => {
  const { id, solution } = findLesson('pointers');
  const lab = await visit(`./#learn/${id}`);
  await lab.expectText(region('Check'), 'Not yet');
  // On one line, since typed lines would be indented for us.
  await lab.type('Patches', 'a', JSON.stringify(parse(solution['patch.yaml'])));
  await lab.expectText(region('Lessons'), /1 of \d+ done/);
});
