import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createEngine } from '../../index.ts';

const CASES = parse(readFileSync(new URL('recorded.yaml', import.meta.url), 'utf8'));

/** Takes out what a server picks for itself. */
const steady = (text) =>
  text
    .replace(/uid: \S+/, 'uid: <uid>')
    .replace(/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g, '<time>')
    .replace(/resourceVersion: "\d+"/, 'resourceVersion: "0"');

test.each(CASES)('$name', ({ files, script, expect: recorded }) => {
  const { commands } = createEngine().cluster({ files, script: script.join('\n') });
  expect(commands.map(({ exit, stdout, stderr }) => ({ exit, stdout: steady(stdout), stderr }))).toEqual(
    recorded.commands,
  );
});
