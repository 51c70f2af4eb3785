// Playwright drives only its own build of Firefox, so Puppeteer drives the installed one, over WebDriver BiDi.
import { test as base, expect } from '@playwright/test';
import { type Browser, launch, type Page } from 'puppeteer-core';
import { findFirefox } from './browsers.ts';

export const region = (name: string): string => `[aria-label="${name}"]`;

/** The page, as its user sees it. Every step waits for what it needs. */
export class FirefoxLab {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  /** Waits until one of the elements has the text. */
  async expectText(selector: string, text: string | RegExp): Promise<void> {
    const read = (): Promise<string> =>
      this.page.$$eval(selector, (elements) => elements.map(({ textContent }) => textContent).join('\n'));
    await expect.poll(read).toMatch(text);
  }

  /** Presses the first button whose name starts so. */
  async press(name: string): Promise<void> {
    const named = `starts-with(normalize-space(), "${name}") or starts-with(@aria-label, "${name}")`;
    await this.page.locator(`::-p-xpath(//button[${named}])`).click();
  }

  /** Presses Control and `key` in the editor of a region, and then types. */
  async type(name: string, key: 'End' | 'a', text: string): Promise<void> {
    const { keyboard } = this.page;
    await (await this.page.waitForSelector(`${region(name)} .monaco-editor textarea.inputarea`))?.focus();
    await keyboard.down('Control');
    await keyboard.press(key);
    await keyboard.up('Control');
    // A bracket or quote that is typed over a selection would surround it.
    if (key === 'a') await keyboard.press('Delete');
    await keyboard.type(text);
  }

  /** With a real paste event, from a text that the user's keys copy. */
  async paste(text: string): Promise<void> {
    const { keyboard } = this.page;
    const source = await this.page.evaluateHandle((value) => {
      const field = document.body.appendChild(Object.assign(document.createElement('textarea'), { value }));
      field.focus();
      field.select();
      return field;
    }, text);
    await keyboard.down('Control');
    await keyboard.press('c');
    await source.evaluate((field) => field.remove());
    await keyboard.press('v');
    await keyboard.up('Control');
  }
}

interface Fixtures {
  /** Opens an address, which may be relative to the site, in a clean profile. An uncaught error fails the test. */
  visit(address: string): Promise<FirefoxLab>;
}

export const test = base.extend<Fixtures, { firefox: Browser }>({
  firefox: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const firefox = await launch({ browser: 'firefox', executablePath: findFirefox(), timeout: 90_000 });
      await use(firefox);
      await firefox.close();
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  visit: async ({ firefox, baseURL, viewport }, use) => {
    const errors: unknown[] = [];
    const pages: Page[] = [];
    await use(async (address) => {
      const page = await (await firefox.createBrowserContext()).newPage();
      pages.push(page);
      page.setDefaultTimeout(60_000);
      page.on('pageerror', (error) => errors.push(error));
      await page.setViewport(viewport);
      await page.goto(new URL(address, baseURL).href);
      await page.waitForSelector('main');
      return new FirefoxLab(page);
    });
    expect(errors).toEqual([]);
    for (const page of pages) await page.browserContext().close();
  },
});
