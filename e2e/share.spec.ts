import { createHash } from 'node:crypto';
import { linkTo, readLink } from '../src/workspace/link/link.ts';
import { DEFAULTS } from '../src/workspace/workspace.ts';
import { expect, test } from './support/index.ts';
import { APPEND_PATCH, DEPLOYMENT, REPOSITORY, SMALL } from './support/samples.ts';
import { dialogOf, folderOf, linkOf, openFolder } from './support/transfer.ts';

const sharedBy = (link: string) => readLink(new URL(link).hash);

test('a link holds what the build reads, masked unless the user says otherwise', async ({ lab, newLab }) => {
  await openFolder(lab, folderOf('shop', REPOSITORY), 'overlays/prod');
  await lab.button('YAML').click();
  await lab.button('Share').click();
  const link = await linkOf(lab);
  await expect(dialogOf(lab)).toContainText(`4 files · ${link.length} characters`);
  await expect(dialogOf(lab)).toContainText('Left out: 3 files');
  await lab.expectAccessible();
  await lab.button('Copy link').click();
  expect(await lab.clipboard()).toBe(link);
  expect(sharedBy(link).files['overlays/prod/db.env']).toBe('PASSWORD=masked-1\n');

  const other = await newLab();
  await other.page.goto(link);
  await expect(other.output).toContainText('prod-api');
  await expect(other.button('YAML')).toHaveAttribute('aria-pressed', 'true');

  await lab.button('Mask none').click();
  expect(sharedBy(await linkOf(lab)).files['overlays/prod/db.env']).toBe('PASSWORD=hunter2\n');
  await lab.button('Mask all').click();
  expect(await linkOf(lab)).toBe(link);
});

test('credentials outside a Secret are masked, and each can be unticked', async ({ lab }) => {
  const token = ['npm', 'a1'.repeat(18)].join('_');
  await lab.open({
    files: { ...SMALL, 'deploy.yaml': `${DEPLOYMENT}        args: [--api-token=abcd1234, ${token}]\n` },
  });
  await lab.button('Share').click();
  await expect(dialogOf(lab)).toContainText('2 values masked');
  await expect(dialogOf(lab)).toContainText('deploy.yaml:12');
  expect(sharedBy(await linkOf(lab)).files['deploy.yaml']).toContain('[--api-token=masked-1, masked-2]');
  await dialogOf(lab).getByLabel('abcd1234').uncheck();
  await expect(dialogOf(lab)).toContainText('can read 1 unticked value');
  await lab.expectAccessible();
  expect(sharedBy(await linkOf(lab)).files['deploy.yaml']).toContain('[--api-token=abcd1234, masked-1]');
});

test('an exercise goes from its start, by way of its solution, to a link without the solution', async ({
  lab,
  newLab,
}) => {
  const SOLUTION = 'replicas: [{name: api, count: 3}]';
  await lab.open({ files: SMALL });
  await lab.button('Share').click();
  await dialogOf(lab).getByLabel('Share as an exercise').check();
  await dialogOf(lab).getByLabel('Task').fill('Scale <b>api</b> to 3');
  await lab.button(/^Set the start/).click();
  await expect(dialogOf(lab)).toContainText('set the solution');
  await expect(lab.button('Copy link')).toBeDisabled();
  await lab.expectAccessible();
  await lab.button('Close').click();

  await lab.setText('Kustomization', `${SMALL['kustomization.yaml']}${SOLUTION}\n`);
  await expect(lab.output).toContainText('replicas: 3');
  await lab.button('Share').click();
  await dialogOf(lab).getByLabel('Share as an exercise').uncheck();
  await dialogOf(lab).getByLabel('Share as an exercise').check();
  await lab.button(/^Set the solution/).click();
  const link = await linkOf(lab);
  expect(sharedBy(link).files).toEqual(SMALL);

  const other = await newLab();
  await other.page.goto(link);
  const check = other.page.getByRole('status', { name: 'Check' });
  await expect(other.page.getByText('Scale <b>api</b> to 3')).toBeVisible();
  await other.setText('Resources', DEPLOYMENT.replace('replicas: 1', 'replicas: 3'));
  await expect(check).toContainText('deploy.yaml is the base');
  await other.setText('Resources', DEPLOYMENT);
  await other.setText('Kustomization', `${SMALL['kustomization.yaml']}${SOLUTION}\n`);
  await expect(check).toContainText('Solved');
});

test('a link that is too long offers shrinking and a zip, and shrinking makes it short', async ({ lab }) => {
  const noise = Array.from(
    { length: 300 },
    (_, index) => `    k${index}: sha256:${createHash('sha256').update(`${index}`).digest('hex')}\n`,
  );
  const deployment = DEPLOYMENT.replace('metadata:\n', `metadata:\n  annotations:\n${noise.join('')}`);
  await lab.open({
    files: { 'kustomization.yaml': SMALL['kustomization.yaml'] + APPEND_PATCH, 'deploy.yaml': deployment },
  });
  await expect(lab.problems).toContainText('envFrom');
  await lab.button('Share').click();
  await expect(dialogOf(lab)).toContainText('too long');
  await expect(lab.button('Download a zip')).toBeVisible();
  await lab.button('Shrink').click();
  await expect(dialogOf(lab).getByRole('radio')).toBeChecked();
  await lab.button('Shrink').click();
  await expect(dialogOf(lab)).toContainText('17 lines in 2 files');
  await lab.expectAccessible();
  await lab.button('Open and share').click();
  expect((await linkOf(lab)).length).toBeLessThan(500);
  await expect(lab.page.getByText('too long')).toBeHidden();
});

test('shrinking can be stopped, and leaves the workspace as it was', async ({ lab, context }) => {
  // Holds the job up for as long as the test needs.
  await context.route('**/shrink-to-*.js', () => {});
  await lab.open({ files: { ...SMALL, 'kustomization.yaml': SMALL['kustomization.yaml'] + APPEND_PATCH } });
  await expect(lab.problems).toContainText('envFrom');
  await lab.choose('Export', 'Shrink');
  await lab.button('Shrink').click();
  await expect(dialogOf(lab).getByRole('progressbar')).toBeVisible();
  await lab.button('Stop').click();
  await expect(lab.button('Shrink')).toBeEnabled();
  await lab.button('Close').click();
  expect(await lab.textOf('Resources')).toBe(DEPLOYMENT);
});

test('a link never overwrites work, whole or cut short', async ({ lab, page, baseURL }) => {
  const link = linkTo(
    { ...DEFAULTS, files: { ...SMALL, 'kustomization.yaml': 'resources: [deploy.yaml]\nnamePrefix: theirs-\n' } },
    baseURL as string,
  );
  await lab.open({ files: SMALL });
  await lab.type('Kustomization', 'namePrefix: mine-');
  await expect(lab.output).toContainText('mine-api');

  await page.goto('about:blank');
  await page.goto(link.slice(0, -20));
  await expect(page.getByText('This link was cut short')).toBeVisible();
  await expect(lab.output).toContainText('mine-api');

  await page.goto(link);
  await expect(lab.output).toContainText('theirs-api');
  await lab.type('Kustomization', 'nameSuffix: -edited');
  await expect(lab.output).toContainText('theirs-api-edited');
  await lab.button(/^Workspaces/).click();
  await dialogOf(lab).getByRole('listitem').nth(1).getByRole('button').first().click();
  await expect(lab.output).toContainText('mine-api');
});
