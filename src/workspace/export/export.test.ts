import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readFolder } from '../../cli/folder.ts';
import { createEngine } from '../../engine/index.ts';
import { confined } from '../confine.ts';
import { unwrapped } from '../import/folder.ts';
import { readPasted } from '../import/testing/read-pasted.ts';
import { readZip } from '../import/zip.ts';
import { readLink } from '../link/link.ts';
import { prepareShare } from '../share/share.ts';
import { oddFiles, oddPath, oddText } from '../testing/arbitraries.ts';
import { filesIn, folderWith, listed } from '../testing/disk.ts';
import { DEFAULTS } from '../workspace.ts';
import { toGitPatch } from './git-patch.ts';
import { toReport } from './report.ts';
import { toScript } from './script.ts';
import { toZip } from './zip.ts';

const safe = (files) => confined({ ...DEFAULTS, files }).files;

const OVERLAY = {
  ...DEFAULTS,
  dir: 'prod',
  flags: { loadRestrictor: 'LoadRestrictionsNone' },
  files: {
    'base/kustomization.yaml': 'resources:\n- cm.yaml\n',
    'base/cm.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  doc: |\n    ```\n    $HOME\n',
    'prod/kustomization.yaml': 'resources:\n- ../base\nnamePrefix: prod-\n',
  },
};

it('a zip opens to the same files', async () => {
  await fc.assert(
    fc.asyncProperty(oddFiles, async (files) => {
      const { files: read } = readZip(await toZip({ ...DEFAULTS, files }, 'repro'));
      expect(listed(unwrapped(read).files)).toEqual(listed(safe(files)));
    }),
    { seed: 1, numRuns: 100 },
  );
});

describe('a script', () => {
  /** Runs it with tools that print their arguments. */
  function run(workspace, shell) {
    const tool = '#!/bin/sh\nprintf "%s\\n" "$@"\n';
    const bin = folderWith({ kustomize: tool, kubectl: tool, 'script.sh': toScript(createEngine(), workspace) });
    for (const name of ['kustomize', 'kubectl']) chmodSync(join(bin, name), 0o755);
    const TMPDIR = folderWith();
    const env = { PATH: `${bin}:${process.env.PATH}`, TMPDIR };
    const printed = execFileSync(shell, [join(bin, 'script.sh')], { cwd: TMPDIR, env, encoding: 'utf8' });
    const made = readdirSync(TMPDIR);
    return {
      words: printed.split('\n').slice(0, -1),
      folders: made.map((name) => listed(filesIn(join(TMPDIR, name)))),
    };
  }

  it.each(['sh', 'bash'])(
    'writes odd files exactly, and nothing else, under %s',
    (shell) => {
      fc.assert(
        fc.property(oddFiles, oddPath, (files, dir) => {
          const expected = confined({ ...DEFAULTS, files, dir });
          const { words, folders } = run({ ...DEFAULTS, files, dir }, shell);
          expect(folders).toEqual([listed(expected.files)]);
          expect(words.map((word) => word.replace(/^\.\//, ''))).toEqual(['build', expected.dir]);
        }),
        { seed: 1, numRuns: 40 },
      );
    },
    30_000,
  );

  it('runs kubectl once for each patch in Compare', () => {
    const files = {
      'resource.yaml': 'r\n',
      'json-patch.yaml': 'j\n',
      'merge-patch.yaml': 'm\n',
      'strategic-patch.yaml': '',
    };
    const { words, folders } = run({ ...DEFAULTS, mode: 'compare', files }, 'sh');
    expect(words.filter((_, index) => words[index - 1] === '--type')).toEqual(['json', 'merge']);
    expect(folders).toContainEqual(listed({ 'resource.yaml': 'r\n', 'patch.yaml': 'm\n' }));
  });

  it('can be pasted back', () => {
    const files = { ...OVERLAY.files, 'prod/a b.txt': "it's", 'prod/key.der': Uint8Array.of(0xff, 0) };
    expect(readPasted(toScript(createEngine(), { ...OVERLAY, files }))).toEqual([{ ...OVERLAY, files }]);
  });
});

describe('a git patch', () => {
  const apply = (cwd, input) => execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd, input });

  it('turns the imported files into the edited ones', () => {
    fc.assert(
      fc.property(oddFiles, oddFiles, oddText, (first, second, added) => {
        const imported = safe(first);
        const kept = Object.entries(imported)
          .slice(1)
          .map(([path, content]) => [path, typeof content === 'string' ? content + added : content]);
        const edited = Object.fromEntries([
          ...kept,
          ...Object.entries(safe(second)).map(([path, content]) => [`new/${path}`, content]),
        ]);
        const root = folderWith(imported);
        apply(root, toGitPatch(imported, edited));
        expect(listed(filesIn(root))).toEqual(listed(edited));
      }),
      { seed: 1, numRuns: 60 },
    );
  }, 30_000);

  it('applies in a subfolder of a repository', () => {
    const root = folderWith({ 'deploy/a.yaml': 'a: 1\r\n' });
    execFileSync('git', ['init', '-q'], { cwd: root });
    apply(join(root, 'deploy'), toGitPatch({ 'a.yaml': 'a: 1\r\n' }, { 'a.yaml': 'a: 2\r\n', 'b.yaml': 'b' }));
    expect(filesIn(join(root, 'deploy'))).toEqual({ 'a.yaml': 'a: 2\r\n', 'b.yaml': 'b' });
  });

  it('makes an empty file in a subfolder of a repository, and says where to apply it', () => {
    const imported = { 'base/kustomization.yaml': 'a\n' };
    const root = folderWith({ 'deploy/base/kustomization.yaml': 'a\n' });
    execFileSync('git', ['init', '-q'], { cwd: root });
    const patch = toGitPatch(imported, { ...imported, 'base/empty.env': '' });
    apply(join(root, 'deploy'), patch);
    expect(filesIn(join(root, 'deploy'))).toEqual({ ...imported, 'base/empty.env': '' });
    expect(new TextDecoder().decode(patch)).toMatch(/^# Run "git apply" .* "base\/kustomization.yaml" is a path/);
  });

  it('changes the files that symbolic links lead to', () => {
    const root = folderWith({
      'app/kustomization.yaml': 'resources: [base, pod.yaml]\n',
      'shared/kustomization.yaml': 'resources: []\n',
      'pods/a.yaml': 'a: 1\n',
    });
    symlinkSync('../shared', join(root, 'app/base'));
    symlinkSync('../pods/a.yaml', join(root, 'app/pod.yaml'));
    const { imported, symlinks } = readFolder(join(root, 'app'), 'all');
    const edits = { 'app/base/kustomization.yaml': 'resources: [n]\n', 'app/base/n': 'n\n', 'app/pod.yaml': 'a: 2\n' };
    apply(root, toGitPatch(imported, { ...imported, ...edits }, symlinks));
    expect(filesIn(join(root, 'shared'))).toEqual({ 'kustomization.yaml': 'resources: [n]\n', n: 'n\n' });
    expect(filesIn(join(root, 'pods'))).toEqual({ 'a.yaml': 'a: 2\n' });
    expect(() => toGitPatch(imported, { ...imported, ...edits, 'pods/a.yaml': 'a: 3\n' }, symlinks)).toThrow(
      'one file',
    );
  });

  it('is empty when nothing changed', () => {
    expect(toGitPatch({ a: Uint8Array.of(0xff) }, { a: Uint8Array.of(0xff) })).toHaveLength(0);
  });
});

describe('a report', () => {
  const engine = createEngine();
  const reportOf = (workspace) =>
    toReport(engine, prepareShare(engine, workspace, { imported: [] }), 'https://example.com/');

  it('has the version, the output and a link to the same files', () => {
    const report = reportOf(OVERLAY);
    expect(report).toMatch(/^Reproduced with Patchlab \d.*kustomize 5\.8\.1/);
    expect(report).toContain('name: prod-a');
    expect(readLink(/#v1[^>]+/.exec(report)[0])).toEqual(OVERLAY);
  });

  it("has no symbolic link of the sender's disk in its link", () => {
    const linkIn = (workspace) => /#v1[^>]+/.exec(reportOf(workspace))[0];
    expect(linkIn({ ...OVERLAY, symlinks: { base: 'private/base' } })).toBe(linkIn(OVERLAY));
  });

  it('can be pasted back', () => {
    expect(readPasted(reportOf(OVERLAY))).toEqual([OVERLAY]);
  });

  it('keeps markup in names and contents inside code', () => {
    const report = reportOf({ ...DEFAULTS, files: { '`<b>\n# x': '```\n<script>\n' } });
    expect(report).toContain('`` `<b>_# x ``\n\n````text\n```\n<script>\n````\n');
  });

  it('holds no Secret value in its error text', () => {
    const kustomization = 'secretGenerator:\n- name: db\n  literals:\n  - password=hunter2\n  - password=hunter3\n';
    const report = reportOf({ ...DEFAULTS, files: { 'kustomization.yaml': kustomization } });
    expect(report).toContain('illegally repeats the key');
    expect(report).not.toMatch(/hunter/);
  });
});
