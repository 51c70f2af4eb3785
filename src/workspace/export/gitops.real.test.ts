import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { createEngine } from '../../engine/index.ts';
import { FLEET, fluxObject, MORE_REPLICAS, PRODUCTION_WEB } from '../../engine/testing/gitops-fleet.ts';
import { resultOf } from '../run.ts';
import { folderWith } from '../testing/disk.ts';
import { DEFAULTS } from '../workspace.ts';
import { toScript } from './script.ts';

const engine = createEngine();
const own = fluxObject('web', {
  path: './apps/web',
  patches: [MORE_REPLICAS],
  postBuild: { substitute: { HOST: "it's" } },
});

it.each([
  ['an object as written', { files: { ...FLEET, 'my cluster/web.yaml': own }, via: ['my cluster/web.yaml#web'] }],
  ['a chain with substituteFrom', { files: FLEET, via: PRODUCTION_WEB }],
  ['a value that the user gave', { files: FLEET, via: PRODUCTION_WEB, variables: { PARTNER: '$(acme)' } }],
])('the script for %s has flux print what the page shows', (_, settings) => {
  const workspace = { ...DEFAULTS, ...settings };
  const env = { PATH: process.env.PATH, TMPDIR: folderWith(), KUBECONFIG: '/dev/null' };
  const stdout = execFileSync('sh', { input: toScript(engine, workspace), env, encoding: 'utf8' });
  expect(stdout).toContain('replicas: 3');
  expect(stdout).toBe(resultOf(engine, workspace).stdout);
});
