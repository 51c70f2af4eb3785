import { once } from 'node:events';
import { appendFileSync, cpSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, type Page, test } from '@playwright/test';
import { createAppServer } from '../src/cli/server.ts';
import { linkTo } from '../src/workspace/link/link.ts';
import { DEFAULTS } from '../src/workspace/workspace.ts';
import { Lab } from './support/lab.ts';
import { COMPLETE } from './support/samples.ts';
import { linkOf } from './support/transfer.ts';

test.use({ serviceWorkers: 'allow' });

/** Each test has its own copy of the site, to take down or to update. */
let site: string;
let server: Server;

test.beforeEach(async () => {
  site = test.info().outputPath('site');
  cpSync(process.env.PATCHLAB_SITE ?? 'dist/app', site, { recursive: true });
  server = createAppServer(site);
  await once(server.listen(0, '127.0.0.1'), 'listening');
});

test.afterEach(stopServer);

function stopServer(): void {
  server.close();
  server.closeAllConnections();
}

async function visit(page: Page): Promise<Lab> {
  await page.goto(
    linkTo({ ...DEFAULTS, files: COMPLETE }, `http://127.0.0.1:${(server.address() as AddressInfo).port}/`),
  );
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return new Lab(page);
}

test('after one visit everything works without the server', async ({ page, context }) => {
  const lab = await visit(page);
  stopServer();
  await (await context.newCDPSession(page)).send('Network.clearBrowserCache');
  await page.reload();
  await lab.type('Kustomization', 'namePrefix: offline-');
  await expect(lab.output).toContainText('offline-api');
  await lab.button('Share').click();
  expect(await linkOf(lab)).toContain('#v1.');
});

test('an update waits to be asked for, and keeps the edits', async ({ page }) => {
  const lab = await visit(page);
  await page.reload();
  await lab.type('Kustomization', 'namePrefix: before-\n');
  appendFileSync(join(site, 'sw.js'), '\n// The next version\n');
  await page.evaluate(async () => (await navigator.serviceWorker.ready).update().then(() => {}));
  await expect(page.getByText('A new version of Patchlab is ready')).toBeVisible();
  await lab.type('Kustomization', 'nameSuffix: -after');
  await Promise.all([page.waitForEvent('load'), lab.button('Reload').click()]);
  await expect(lab.output).toContainText('before-api-after');
});

test('Reload takes a first visit to the new version, and its other tabs too', async ({ page, context }) => {
  const lab = await visit(page);
  const other = await visit(await context.newPage());
  // A new worker takes over only when the old one has no requests to answer.
  for (const tab of [other, lab]) {
    await tab.focusEditor('Kustomization');
    await expect(tab.problems).toContainText('No problems');
  }
  appendFileSync(join(site, 'sw.js'), '\n// The next version\n');
  await page.evaluate(async () => (await navigator.serviceWorker.ready).update().then(() => {}));
  await Promise.all([page.waitForEvent('load'), other.page.waitForEvent('load'), lab.button('Reload').click()]);
  await lab.button('Share').click();
  expect(await linkOf(lab)).toContain('#v1.');
});

test('Reload reloads even if the new version never takes over', async ({ page }) => {
  const lab = await visit(page);
  await lab.type('Kustomization', 'namePrefix: kept-');
  appendFileSync(join(site, 'sw.js'), '\n// The next version\n');
  await page.evaluate(async () => {
    // The new worker never hears that it may take over.
    ServiceWorker.prototype.postMessage = () => {};
    await (await navigator.serviceWorker.ready).update();
  });
  await Promise.all([page.waitForEvent('load'), lab.button('Reload').click()]);
  await expect(lab.output).toContainText('kept-api');
});

test('the page itself forbids connections to other origins, whoever hosts it', async ({ page }) => {
  let requests = 0;
  server.on('request', () => requests++);
  await page.goto('./');
  const other = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const violated = await page.evaluate((url) => {
    fetch(url, { mode: 'no-cors' }).catch(() => {});
    return new Promise((resolve) =>
      addEventListener('securitypolicyviolation', (event) => resolve(event.effectiveDirective)),
    );
  }, other);
  expect([violated, requests]).toEqual(['connect-src', 0]);
});
