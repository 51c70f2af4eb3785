// Whole reports, as people write them. The judge is the engine, run on the files that each report was written from.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createEngine } from '../../engine/index.ts';
import { linkTo } from '../link/link.ts';
import { resultOf } from '../run.ts';
import { DEFAULTS } from '../workspace.ts';
import { readPaste } from './paste.ts';

const engine = createEngine();
const DEPLOY = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
spec:
  selector:
    matchLabels: {app: cart}
  template:
    spec:
      containers:
      - name: cart
        image: cart:1
`;
const SERVICE = 'apiVersion: v1\nkind: Service\nmetadata:\n  name: cart\nspec:\n  ports:\n  - port: 80\n';
const SCALE = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: cart\nspec:\n  replicas: 3\n';
const APPEND = '- op: add\n  path: /spec/template/spec/volumes/-\n  value: {name: tmp}\n';
const PATCHES = 'patches:\n- path: volume.yaml\n  target: {kind: Deployment}\n';
const SINGLE = `resources:\n- deployment.yaml\n${PATCHES}`;
const BASE = 'resources:\n- deployment.yaml\n';
const OVERLAY = `resources:\n- ../../base\n${PATCHES}`;
const FLAT = { 'kustomization.yaml': SINGLE, 'deployment.yaml': DEPLOY, 'volume.yaml': APPEND };
const LAYERED = {
  'base/kustomization.yaml': BASE,
  'base/deployment.yaml': DEPLOY,
  'overlays/prod/kustomization.yaml': OVERLAY,
  'overlays/prod/volume.yaml': APPEND,
};
const ERROR = engine.build({ files: FLAT }).stderr;

const fence = (text, info = '') => `\`\`\`${info}\n${text}\`\`\`\n`;
const indented = (text, by = '    ') => text.replace(/^(?=.)/gm, by);
const each = (files, write) =>
  Object.entries(files)
    .map(([path, text]) => write(path, text))
    .join('');
const first = (text, paths?) => readPaste(engine, text, paths).readings[0];
const usesOf = ({ uses }) => uses.map(({ path, readAs }) => path ?? readAs);

describe('a header names each file', () => {
  const HEADERS = [
    '==> % <==',
    '%:',
    '%',
    './%',
    'path: %',
    'File: %',
    '// %',
    '#%',
    '## %',
    '# ./% (shortened)',
    '# % - as committed',
    '# cat %',
    '--- % ---',
    '--- # %',
    '---\n# %',
    '=== % ===',
    '[%]',
    '**%**',
    '`%`:',
    '<!-- % -->',
    '/* % */',
    '::::::::::::::\n%\n::::::::::::::',
    '$ cat %',
    '❯ bat %',
    '➜  shop git:(main) ✗ cat %',
    '[me@box shop]$ cat ./%',
  ];
  it.each(HEADERS.flatMap((header) => [true, false].map((fenced) => [header, fenced])))(
    'as %j, fenced: %s',
    (header, fenced) => {
      const body = `${each(LAYERED, (path, text) => `${header.replace('%', path)}\n${text}\n`)}${ERROR}`;
      const reading = first(`It broke today.\n\n${fenced ? fence(body) : body}\nAny idea?`);
      expect(reading.workspace).toMatchObject({ dir: 'overlays/prod' });
      expect(reading.workspace.files).toEqual(LAYERED);
      expect(reading.error).toBe('same');
    },
  );
});

describe('a name under each block', () => {
  const files = { ...LAYERED, 'overlays/prod/notes.env': 'A=b\n' };
  it.each(['*%*', '%', '(%)', '^ that is %', '↑ `%`', 'The above is %.'])('as %j', (caption) => {
    const body = each(files, (path, text) => `${fence(text)}${caption.replace('%', path)}\n\n`);
    const reading = first(`It broke today.\n\n${body}${fence(ERROR)}`);
    expect(reading.workspace.files).toEqual(files);
    expect(reading.error).toBe('same');
  });
});

describe('files keep their places', () => {
  it('takes a workload for a file that is named after another kind of workload', () => {
    const set = DEPLOY.replace('Deployment', 'StatefulSet');
    const { files } = first(fence(BASE) + fence(set)).workspace;
    expect(files).toEqual({ 'kustomization.yaml': BASE, 'deployment.yaml': set });
  });

  const TREE =
    '.\n├── base\n│   ├── deployment.yaml\n│   └── kustomization.yaml\n└── overlays\n    ├── dev\n    │   └── kustomization.yaml\n    └── prod\n        ├── kustomization.yaml\n        └── volume.yaml\n';
  const unnamed = [DEPLOY, BASE, OVERLAY, APPEND].map((text) => fence(text)).join('\n');
  it.each(
    Object.entries({
      'indented under their names': fence(each(LAYERED, (path, text) => `${path}:\n${indented(text, '  ')}`)),
      'in collapsed sections': each(
        LAYERED,
        (path, text) => `<details>\n<summary>${path}</summary>\n\n${fence(text)}\n</details>\n`,
      ),
      'in a numbered list': each(
        LAYERED,
        (path, text) => `1. Create \`${path}\` with this content:\n\n${indented(fence(text), '   ')}`,
      ),
      'in Jira': each(LAYERED, (path, text) => `*${path}*\n{code:yaml}\n${text}{code}\n`),
      'in HTML': each(LAYERED, (path, text) => `<p>${path}</p>\n<pre><code>${text}</code></pre>\n`),
      'on Stack Overflow': each(LAYERED, (path, text) => `**${path}**\n\n${indented(text)}\n`),
      'with Windows paths': each(LAYERED, (path, text) => `${path.replaceAll('/', '\\')}\n${fence(text)}`),
      'as grep prints them': fence(each(LAYERED, (path, text) => indented(text, `./${path}:`))),
      'under folder lines': fence(
        ['base', 'overlays/prod']
          .map(
            (dir) =>
              `${dir}/\n${each(LAYERED, (path, text) => (path.startsWith(dir) ? indented(`${path.slice(dir.length + 1)}:\n${indented(text)}`) : ''))}`,
          )
          .join(''),
      ),
      'as the keys of a map': fence(each(LAYERED, (path, text) => `${path}: |\n${indented(text)}`)),
      'with line numbers': fence(each(LAYERED, (path, text) => `$ cat -n ${path}\n${indented(text, '     1\t')}`)),
      'as a diff that adds them': fence(
        each(LAYERED, (path, text) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1,9 @@\n${indented(text, '+')}`),
      ),
      'by a tree': `${fence(`$ tree\n${TREE}\n5 directories, 5 files\n`)}${unnamed}`,
      'by a tree with no fence': `Layout:\n${TREE}\n${unnamed}`,
      'by the build command': `${unnamed}Then \`kustomize build overlays/prod\` fails.`,
      'by headings': `## overlays/prod\nkustomization.yaml\n${fence(OVERLAY)}${fence(APPEND)}## Base\nkustomization.yaml\n${fence(BASE)}${fence(DEPLOY)}`,
      'by a word in a caption': `My prod overlay:\n${fence(OVERLAY)}${fence(APPEND)}The base:\n${fence(BASE)}${fence(DEPLOY)}`,
      'when the base shows no kustomization': `prod/kustomization.yaml\n${fence(OVERLAY)}${fence(APPEND)}base/deployment.yaml\n${fence(DEPLOY)}`,
    }),
  )('%s', (_, text) => {
    expect(first(text).workspace.files).toEqual(LAYERED);
  });

  it.each(
    Object.entries({
      'captions that name other files': `The deployment that kustomization.yaml lists:\n${fence(DEPLOY)}I added volume.yaml to the list like so:\n${fence(SINGLE)}and it has\n${fence(APPEND)}`,
      'one stream of documents': fence([SINGLE, DEPLOY, APPEND].join('---\n')),
      'a sentence that starts like a command': `kustomize fails on this:\n${SINGLE}\nkubectl shows this:\n${DEPLOY}\nMy patch:\n${APPEND}`,
      'the issue template': `### What did you expect to happen?\n\n${fence(DEPLOY.replace('cart:1', 'cart:2'))}### How can we reproduce it?\n\n${fence(SINGLE)}${fence(DEPLOY)}${fence(APPEND)}### Expected output\n\n${fence(`${DEPLOY}      volumes: []\n`)}### Actual output\n\n${fence(ERROR)}### Kustomize version\n\nv5.4.1\n`,
      'labels that the error shows to be sloppy': `deploy.yml\n${fence(DEPLOY)}patch.yml\n${fence(APPEND)}${fence(SINGLE)}${fence(ERROR)}`,
      'backticks that touch the code':
        [SINGLE, DEPLOY, APPEND].map((text) => `Next:\n\`\`\`${text.trim()}\`\`\`\n`).join('') + fence(ERROR),
      'single backticks': `${fence(SINGLE)}The patch is:\n\n\`${APPEND.trim()}\`\n\nfor\n${fence(DEPLOY)}`,
      'labels in one fence': fence(`${SINGLE}\nBase:\n${DEPLOY}\n# patch\n${APPEND}\n# Expected output\n${DEPLOY}`),
      "root's prompt": fence(`${each(FLAT, (path, text) => `# cat ${path}\n${text}`)}# kustomize build\n${DEPLOY}`),
      'a part of a container': [SINGLE, DEPLOY, APPEND, 'resources:\n  limits: {cpu: 1}\n']
        .toReversed()
        .map((text) => fence(text))
        .join(''),
      'files that cat has joined': fence(`$ cat *\n${DEPLOY}---\n${SINGLE}${APPEND}`),
      'names below the blocks': `${each(FLAT, (path, text) => `${fence(text)}${path}\n`)}\nIt says\n${fence(ERROR)}`,
      'words as code for captions': `\`Deployment\`\n${fence(DEPLOY)}\`Overlay\`\n${fence(SINGLE)}\`Patch\`\n${fence(APPEND)}`,
      'a quote inside a reply': `Ann wrote:\n${indented(fence(SINGLE) + fence(DEPLOY) + fence(APPEND), '> ')}\nSame here.`,
    }),
  )('with %s', (_, text) => {
    expect(first(text).workspace.files).toEqual(FLAT);
  });

  it('when a base and a patch share a name', () => {
    const overlay = 'resources:\n- ../base\npatches:\n- path: deployment.yaml\n';
    const text = [
      ['deployment', SCALE],
      ['kustomization', overlay],
      ['deployment', DEPLOY],
      ['kustomization', BASE],
    ];
    const reading = first(text.map(([name, content]) => `${name}.yaml\n${fence(content)}`).join(''));
    expect(usesOf(reading)).toEqual([
      'overlay/deployment.yaml',
      'overlay/kustomization.yaml',
      'base/deployment.yaml',
      'base/kustomization.yaml',
    ]);
  });

  it.each(['', 'Here is the patch I use:'])('when the manifest is cut short, and the patch is called %j', (caption) => {
    const short = DEPLOY.replace(/ {2}selector.*\n.*\n/, '');
    const patch = short.replace(/image.*/, 'env:\n        - {name: A, value: long enough to be the longer text}');
    const kustomization = 'resources: [app.yaml]\npatches:\n- path: change.yaml\n';
    const text = `${caption}\n${fence(patch)}The one that I want to patch:\n${fence(short)}${fence(kustomization)}which gives\n${fence(DEPLOY)}`;
    expect(usesOf(first(text))).toEqual(['change.yaml', 'app.yaml', 'kustomization.yaml', 'output']);
  });

  it('when lines are left out, or one block holds two files', () => {
    const stream = `${DEPLOY.replace('  template', '  ...\n  template')}---\n${SERVICE}`;
    const { workspace } = first(
      [SINGLE.replace('\n', '\n- svc.yaml\n'), stream, APPEND].map((text) => fence(text)).join(''),
    );
    expect(resultOf(engine, workspace).stderr).toBe(ERROR);
  });

  it('with a component and an env file', () => {
    const component = `kind: Component\n${PATCHES}`;
    const top = `${BASE}components:\n- tmp\nconfigMapGenerator:\n- name: a\n  envs: [app.env]\n`;
    const reading = first([component, APPEND, top, 'A=1\n', DEPLOY].map((text) => fence(text)).join(''));
    expect(usesOf(reading)).toEqual([
      'tmp/kustomization.yaml',
      'tmp/volume.yaml',
      'kustomization.yaml',
      'app.env',
      'deployment.yaml',
    ]);
  });
});

describe('the quoted error decides', () => {
  const quoted = (files, dir) => engine.build({ files, dir, root: '/home/ann/shop' }).stderr;

  it.each(
    Object.entries({
      'a misspelt entry': { ...LAYERED, 'base/kustomization.yaml': 'resources:\n- deploymnet.yaml\n' },
      'an entry that climbs too little': { ...LAYERED, 'overlays/prod/kustomization.yaml': OVERLAY.replace('../', '') },
      'a patch in the wrong folder': { ...LAYERED, 'overlays/prod/volume.yaml': undefined, 'base/volume.yaml': APPEND },
    }),
  )('that %s is the bug, and stays', (_, written) => {
    const files = JSON.parse(JSON.stringify(written));
    const reading = first(
      each(files, (path, text) => `${path}\n${fence(text)}`) + fence(quoted(files, 'overlays/prod')),
    );
    expect(reading.workspace.files).toEqual(files);
    expect(reading.error).toBe('same');
  });

  it('that a file which is left out does not matter', () => {
    const reading = first(
      [SINGLE.replace('\n', '\n- service.yaml\n'), DEPLOY, APPEND, ERROR].map((text) => fence(text)).join(''),
    );
    expect(usesOf(reading)).toEqual(['kustomization.yaml', 'deployment.yaml', 'volume.yaml', 'error']);
    expect(resultOf(engine, reading.workspace).stderr).toBe(ERROR);
    expect(reading.notes.join()).toContain('service.yaml');
  });

  it('between two versions of a patch', () => {
    const works = APPEND.replace('/-', '').replace(/\{.*/, '[$&]');
    const text = `${fence(SINGLE)}${fence(DEPLOY)}volume.yaml\n${fence(works)}volume.yaml\n${fence(APPEND)}I get \`${ERROR.trim()}\``;
    expect(first(text).workspace.files).toEqual(FLAT);
  });

  it('which attempt comes first', () => {
    const { readings } = readPaste(engine, [DEPLOY, BASE, SINGLE, APPEND, ERROR].map((text) => fence(text)).join(''));
    expect(readings.map(({ error }) => error)).toEqual(['same', 'different']);
  });

  it.each([
    ['volumes', 'tolerations'],
    ['/volumes', '/extra/volumes'],
    ['add operation', 'replace operation'],
  ])('but is not called the same when `%s` is `%s`', (ours, theirs) => {
    const text = [SINGLE, DEPLOY, APPEND, ERROR.replace(ours, theirs)].map((block) => fence(block));
    expect(first(text.join('')).error).toBe('similar');
  });

  it('that a manifest stands in for a remote base', () => {
    const remote = SINGLE.replace('deployment.yaml', 'https://example.com/shop.git//base?ref=v1');
    const { workspace } = first([remote, DEPLOY, APPEND, ERROR].map((block) => fence(block)).join(''));
    expect(resultOf(engine, workspace).stderr).toBe(ERROR);
  });
});

it('opens a link amid text', () => {
  const workspace = { ...DEFAULTS, files: FLAT };
  const link = linkTo(workspace, 'https://example.com/');
  for (const text of [
    `See ${link}.`,
    `[here](${link}), thanks`,
    `<${link}>`,
    `${link}\nThanks`,
    `${link.slice(0, 60)}\n${link.slice(60)}`,
    fence(`${link}\n`),
  ]) {
    expect(first(text).workspace).toEqual(workspace);
  }
});

it('takes a patch and a resource that come with no command', () => {
  expect(usesOf(first(`The patch:\n${fence(SCALE)}${fence(DEPLOY)}`))).toEqual(['patch.yaml', 'resource.yaml']);
  expect(usesOf(first(`${fence(DEPLOY)}${fence(SCALE)}kubectl patch deploy cart --patch-file p.yaml`))).toEqual([
    'resource.yaml',
    'patch.yaml',
    'command',
  ]);
});

it('shows blocks that make no workspace yet', () => {
  expect(readPaste(engine, fence(APPEND) + fence(ERROR))).toEqual({ blocks: [APPEND, ERROR], readings: [] });
});

it('lets the user move a block or leave it out', () => {
  const text = [SINGLE, DEPLOY, APPEND, SERVICE].map((block) => fence(block)).join('');
  expect(usesOf(first(text))).toEqual(['kustomization.yaml', 'deployment.yaml', 'volume.yaml', 'unused']);
  expect(usesOf(first(text, { 1: '', 3: 'deployment.yaml' }))).toEqual([
    'kustomization.yaml',
    'unused',
    'volume.yaml',
    'deployment.yaml',
  ]);
  expect(usesOf(first(text, { 0: 'app/kustomization.yaml', 3: 'extra.yaml' }))).toEqual([
    'app/kustomization.yaml',
    'app/deployment.yaml',
    'app/volume.yaml',
    'extra.yaml',
  ]);
});

describe('in any order, under any captions', () => {
  const files = {
    'base/kustomization.yaml': 'resources:\n- service.yaml\n- app.yaml\n',
    'base/service.yaml': SERVICE,
    'base/app.yaml': DEPLOY,
    'prod/kustomization.yaml': 'resources:\n- ../base\npatches:\n- path: patch.yaml\n',
    'prod/patch.yaml': SCALE,
  };
  const caption = fc.constantFrom(
    '',
    'And this:',
    'This results in an error:',
    'The following produces the wrong output:',
    'I expected this one to work:',
    'My actual file:',
    'Output of `cat`:',
    '### Steps to reproduce',
    '%',
    'Here is my %, as it is in Git:',
  );
  const noise = [
    '$ kustomize version\nv5.8.1\n',
    'some log line\n',
    'replicaCount: 2\n',
    '-  a: 1\n+  a: 2\n',
    'kubectl get pods\nNAME READY\n',
  ];
  const reports = fc.record({
    blocks: fc.shuffledSubarray([...Object.entries(files), ...noise.map((text) => ['', text])], { minLength: 10 }),
    captions: fc.array(caption, { minLength: 10, maxLength: 10 }),
  });
  const write = ({ blocks, captions }) =>
    blocks
      .map(([path, text], index) => `${captions[index].replace('%', path.split('/').at(-1))}\n${fence(text)}\n`)
      .join('');

  it('the build is the same', () => {
    const { stdout } = engine.build({ files, dir: 'prod' });
    fc.assert(
      fc.property(reports, (report) => {
        expect(resultOf(engine, first(write(report)).workspace).stdout).toBe(stdout);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('every line of code is in a block, and every block is shown as what it became', () => {
    fc.assert(
      fc.property(reports, (report) => {
        const { blocks, readings } = readPaste(engine, write(report));
        const lines = (texts) => texts.join('').replace('$ ', '').split('\n').sort();
        expect(lines(blocks)).toEqual(lines(report.blocks.map(([, text]) => text)));
        for (const { uses, workspace } of readings) {
          expect(uses.map(({ path }, index) => (path ? workspace.files[path] : blocks[index]))).toEqual(blocks);
        }
      }),
      { seed: 2, numRuns: 200 },
    );
  });
});
