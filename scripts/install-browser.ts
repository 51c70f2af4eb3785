// Makes sure that the page's tests have a browser.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findChromium } from '../e2e/support/chromium.ts';

if (!findChromium()) {
  const asRootOnDebian = process.getuid?.() === 0 && existsSync('/etc/debian_version');
  const install = asRootOnDebian
    ? 'apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y chromium'
    : 'npx playwright install chromium';
  execSync(install, { stdio: 'inherit' });
}
