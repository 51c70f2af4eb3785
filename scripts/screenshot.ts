// npm run screenshot [-- SITE]: takes the README's picture from the built site.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { chromium } from '@playwright/test';
import sirv from 'sirv';
import { findChromium } from '../e2e/support/browsers.ts';
import { Lab } from '../e2e/support/lab.ts';

const server = createServer(sirv(process.argv[2] ?? 'dist/app'));
await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
const browser = await chromium.launch({ executablePath: findChromium() });

try {
  const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const page = await browser.newPage({ baseURL, viewport: { width: 1440, height: 870 }, serviceWorkers: 'block' });
  const lab = new Lab(page);
  await lab.open();
  await lab.example('Append to a list that may be missing');
  await lab.button(/^Fix/).first().waitFor();
  await lab.region('Kustomization').locator('.squiggly-error').waitFor();
  await lab.problems.getByRole('button', { name: /^deployments\.yaml/ }).click();
  // Enlarge the Problems pane by one step, to show the real tool's message.
  await page.getByRole('separator').last().press('ArrowUp');
  // The patch works on the other Deployment, and that diff is at the end.
  await lab.output.getByRole('listbox', { name: 'Output lines' }).press('End');
  await lab.output.locator('[data-origin][data-always=true]').first().waitFor({ state: 'attached' });
  await page.getByRole('heading', { name: 'Patchlab' }).click();
  await page.screenshot({ path: 'docs/screenshot.png' });
} finally {
  await browser.close();
  server.close();
}
