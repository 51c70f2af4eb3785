import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { CheckInput, CheckResult, Fix, Severity } from '../engine/api.ts';
import { joinPath } from '../engine/exports/files.ts';
import { createEngine } from '../engine/index.ts';
import { Refusal } from '../workspace/refusal.ts';
import { annotationsOf } from './check-github.ts';
import { sarifOf } from './check-sarif.ts';
import { reportOf, summaryOf } from './check-text.ts';
import { Disk } from './disk.ts';
import { BUILD_OPTIONS, flagsOf, pairsOf, VIA_OPTIONS, withPlainSwitches } from './flags.ts';
import { gitIgnored } from './gitignore.ts';
import { repositoryFiles } from './repository.ts';
import { printable, say, wantsColour } from './terminal.ts';
import { oneOf, onlyFolder } from './usage.ts';

const { stock: _stock, ...KUSTOMIZE_OPTIONS } = BUILD_OPTIONS;
const OPTIONS = {
  ...KUSTOMIZE_OPTIONS,
  source: VIA_OPTIONS.source,
  var: VIA_OPTIONS.var,
  format: { type: 'string' },
  'fail-on': { type: 'string' },
  fix: { type: 'boolean' },
} as const;

const FAILING: Record<Severity | 'never', readonly Severity[]> = {
  error: ['error'],
  warning: ['error', 'warning'],
  note: ['error', 'warning', 'note'],
  never: [],
};

export function check(args: readonly string[]): number {
  const { values, positionals } = parseArgs({
    args: withPlainSwitches(args),
    options: OPTIONS,
    allowPositionals: true,
  });
  const format = oneOf('format', values.format, ['text', 'json', 'sarif', 'github']) ?? 'text';
  const failOn = oneOf('fail-on', values['fail-on'], ['error', 'warning', 'note', 'never']) ?? 'warning';
  const [sources, variables] = [pairsOf('source', values.source ?? []), pairsOf('var', values.var ?? [])];
  const flags = flagsOf(values);
  const folder = onlyFolder(positionals) ?? '.';
  const here = new Disk('.');
  const found = folder === '' ? undefined : here.find(here.paths.fromArgument(folder));
  if (!found?.folder) throw new Refusal(found ? `${folder} is not a folder` : `"${folder}": no such folder`);

  const disk = new Disk(folder);
  let files = repositoryFiles(disk, ['.', ...Object.values(sources)], gitIgnored(disk));
  const engine = createEngine();
  const run = (): CheckResult => {
    const symlinks = Object.fromEntries(disk.symlinks);
    const input: CheckInput = { files, root: disk.paths.root, symlinks, sources, variables, ...flags };
    showProgress('Finding the builds');
    const result = engine.check(input, ({ id }, done, total) => showProgress(`Checked ${done} of ${total}: ${id}`));
    showProgress('');
    return result;
  };
  let result = run();
  // A job that points at the wrong folder must not pass.
  if (result.builds.length === 0) throw new Refusal(`${folder} holds nothing to build`);
  if (values.fix) {
    showProgress('Trying fixes');
    const fixes = result.safeFixes();
    showProgress('');
    files = { ...files, ...write(fixes, disk) };
    if (fixes.length > 0) result = run();
  }

  // CI systems want paths from where the command runs, which is the repository's root.
  const fromHere = (path: string): string => joinPath(path.startsWith('/') ? '' : found.path, path);
  const { builds, diagnostics } = result;
  if (format === 'text') process.stdout.write(reportOf(result, files, wantsColour(process.stdout)));
  else if (format === 'github') process.stdout.write(annotationsOf(diagnostics, fromHere));
  else process.stdout.write(jsonOf(format === 'json' ? { builds, diagnostics } : sarifOf(diagnostics, fromHere)));
  if (format !== 'json') say(summaryOf(result));
  return Number(diagnostics.some(({ severity }) => FAILING[failOn].includes(severity)));
}

/** Escapes the control characters that JSON allows, since the text may go to a terminal. */
function jsonOf(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, escaped)}\n`;
}

function showProgress(text: string): void {
  const { stderr, env } = process;
  if (!stderr.isTTY || env.TERM === 'dumb') return;
  stderr.write(`\r\x1b[K${printable(text.replace(/\s/g, ' ')).slice(0, (stderr.columns || 80) - 1)}`);
}

/** Returns the new texts. */
function write(fixes: readonly Fix[], disk: Disk): Record<string, string> {
  const texts = Object.fromEntries(fixes.flatMap(({ changes }) => Object.entries(changes))) as Record<string, string>;
  const now = new Disk(disk.paths.toNative('.'));
  const edited = Object.keys(texts).find((path) => now.read(path) !== disk.read(path));
  if (edited !== undefined) throw new Refusal(`${edited} changed during the check, so no fix was written`);
  for (const [path, text] of Object.entries(texts)) writeFileSync(disk.paths.toNative(path), text);
  for (const { title, changes } of fixes) say(`Fixed ${Object.keys(changes).join(', ')}: ${title}`.replace(/\s/g, ' '));
  if (fixes.length === 0) say('Nothing was written: no fix is sure to leave every output the same.');
  return texts;
}
