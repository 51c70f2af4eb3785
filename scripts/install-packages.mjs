// Installs the npm packages unless they are already there. It is plain JavaScript, since tsx may not be installed yet.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const read = (path) => JSON.parse(readFileSync(path, 'utf8'));

function isInstalled([name, version]) {
  const manifest = `node_modules/${name}/package.json`;
  return existsSync(manifest) && read(manifest).version === version;
}

if (!Object.entries(read('package.json').devDependencies).every(isInstalled)) {
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio: 'inherit' });
}
