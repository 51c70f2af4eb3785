// Makes sure that the page's tests have a browser: `chromium` or `firefox`.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findChromium, findFirefox } from '../e2e/support/browsers.ts';

const isFirefox = process.argv[2] === 'firefox';

if (!(isFirefox ? findFirefox() : findChromium())) {
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    const install = `apt-get install -y ${isFirefox ? 'firefox-esr' : 'chromium'}`;
    execSync(`apt-get update && DEBIAN_FRONTEND=noninteractive ${install}`, { stdio: 'inherit' });
  } else if (isFirefox) throw new Error('Firefox is not on PATH. Install it, or set FIREFOX_PATH.');
  else execSync('npx playwright install chromium', { stdio: 'inherit' });
}
