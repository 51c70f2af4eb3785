// npm run bench:page -- [DIR...]: what the built page loads before its first output, and how soon a keystroke shows.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { chromium, type Page } from '@playwright/test';
import { findChromium } from '../../e2e/support/browsers.ts';
import { milliseconds, percentile, printHeadings, printRow } from './report.ts';

const KEYSTROKES = 60;
const ROWS = '.diff-rows';

/** Runs in the page. A delay ends with the frame that paints the first change to the output. */
const WATCH = `
  window.delays = [];
  let pressed = 0;
  addEventListener('keydown', (event) => { pressed = event.timeStamp; }, true);
  new MutationObserver(() => {
    const start = pressed;
    pressed = 0;
    if (start) requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - start)));
  }).observe(document.querySelector('${ROWS}'), { subtree: true, characterData: true, childList: true });`;

const NOTE_FIRST_OUTPUT = `new MutationObserver(() => {
  if (document.querySelector('${ROWS}')?.textContent) window.firstOutput ??= Date.now();
}).observe(document, { subtree: true, childList: true });`;

/** Measures the most expensive edit: changing an annotation that is on every resource. */
async function keystrokeDelays(page: Page): Promise<number[]> {
  await page.getByRole('region', { name: 'Kustomization' }).locator('textarea.inputarea').focus();
  await page.keyboard.press('Control+End');
  await page.keyboard.insertText('commonAnnotations: {note: a}');
  await page.keyboard.press('ArrowLeft');
  await page.waitForTimeout(3000);
  await page.evaluate(WATCH);
  for (let count = 0; count < KEYSTROKES; count++) {
    await page.keyboard.press(count % 20 < 10 ? `${count % 7}` : 'Backspace');
    await page.waitForTimeout(300);
  }
  return page.evaluate('delays');
}

const browser = await chromium.launch({ executablePath: findChromium() });
printHeadings(['Workspace', 'First output', 'Gzipped before it', 'Keystroke, median', '95th percentile']);

for (const dir of [undefined, ...process.argv.slice(2)]) {
  const server = spawn(process.execPath, ['dist/cli/patchlab.js', ...(dir ? [dir] : []), '--port', '0']);
  const [url] = await once(server.stdout, 'data');
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: 'block' });
  const asked = new Map<string, number>();
  page.on('request', (request) => {
    const { pathname } = new URL(request.url());
    if (/^\/(assets\/|$)/.test(pathname) && !asked.has(pathname)) asked.set(pathname, Date.now());
  });
  await page.addInitScript(NOTE_FIRST_OUTPUT);
  const start = Date.now();
  await page.goto(String(url).trim());
  await page.locator('.diff-header').first().waitFor();
  const shown = await page.evaluate<number>('firstOutput');
  const bytes = [...asked]
    .filter(([, time]) => time < shown)
    .reduce((sum, [path]) => sum + gzipSync(readFileSync(`dist/app${path === '/' ? '/index.html' : path}`)).length, 0);

  const delays = await keystrokeDelays(page);
  const times = [0.5, 0.95].map((share) => milliseconds(percentile(delays, share)));
  printRow([dir ?? 'The first example', milliseconds(shown - start), `${Math.round(bytes / 1000)} kB`, ...times]);
  await page.close();
  server.kill();
}
await browser.close();
