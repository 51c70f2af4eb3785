import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createEngine } from '../../engine/index.ts';
import { toScript } from '../export/script.ts';
import { Refusal } from '../refusal.ts';
import { DEFAULTS } from '../workspace.ts';
import { readPasted } from './testing/read-pasted.ts';

const DEPLOY = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: api\nspec:\n  replicas: 1\n';
const BASE = 'resources:\n- deploy.yaml\n';
const OVERLAY = 'resources:\n- ../base\nnamePrefix: prod-\n';
const PAIR = { 'kustomization.yaml': BASE, 'deploy.yaml': DEPLOY };
const fence = (text, info = 'yaml') => `\`\`\`${info}\n${text}\`\`\`\n`;

describe('files', () => {
  it.each(
    Object.entries({
      'fences headed by a comment': `It fails.\n\n${fence(`# kustomization.yaml\n${BASE}`)}\n${fence(`# deploy.yaml\n${DEPLOY}`)}`,
      'one fence with two headers': fence(`# kustomization.yaml\n${BASE}---\n# deploy.yaml\n${DEPLOY}`),
      'headers without fences': `# kustomization.yaml\n${BASE}\n# deploy.yaml\n${DEPLOY}\nThanks!`,
      captions: `**kustomization.yaml**\n${fence(BASE)}Here is my deploy.yaml:\n\n${fence(DEPLOY)}`,
      'captions that look like fields': `kustomization.yaml:\n\n${BASE}\ndeploy.yaml:\n${DEPLOY}`,
      'fence titles': fence(BASE, 'yaml title="kustomization.yaml"') + fence(DEPLOY, 'yaml:deploy.yaml'),
      'no names at all': `Steps:\n${fence(DEPLOY)}and then\n${fence(BASE)}`,
      'prose with no markup': `My deployment:\n\n${DEPLOY}\nNote: the overlay is\n\n${BASE}\nIt does not work.`,
      'indented code': `Steps:\n\n${BASE.replace(/^(?=.)/gm, '    ')}\nand\n\n${DEPLOY.replace(/^(?=.)/gm, '    ')}`,
      'a transcript': fence(
        `$ cat kustomization.yaml\n${BASE}$ cat deploy.yaml\n${DEPLOY}$ kustomize build .\n${DEPLOY.replace('api\n', 'out\n')}`,
        'console',
      ),
      'a transcript in prose': `me@box:~/app$ cat kustomization.yaml\n${BASE}me@box:~/app$ cat deploy.yaml\n${DEPLOY}\nWhy?`,
      'a script': `cat <<EOF > kustomization.yaml\n${BASE}EOF\ncat >deploy.yaml << 'END'\n${DEPLOY}END\nkustomize build`,
      'tee and echo': `echo 'resources:' > kustomization.yaml\necho "- deploy.yaml" >> kustomization.yaml\ncat <<-EOF | tee deploy.yaml\n${DEPLOY.replace(/^(?=.)/gm, '\t')}\tEOF\n`,
      'expected output beside them': `${fence(`# kustomization.yaml\n${BASE}`)}${fence(DEPLOY)}### Expected output\n\n${fence(DEPLOY.replace('1\n', '2\n'))}`,
      'a quoted reply': (fence(`# kustomization.yaml\n${BASE}`) + fence(DEPLOY)).replace(/^(?=.)/gm, '> '),
      'a chat, whose fences touch their text': `Why?\n\`\`\`${BASE.trim()}\`\`\`\ndeploy.yaml\n\`\`\`${DEPLOY.trim()}\`\`\``,
      'Windows line ends':
        `\ufeff${fence(`# kustomization.yaml\n${BASE}`)}${fence(`# deploy.yaml\n${DEPLOY}`)}`.replaceAll('\n', '\r\n'),
    }),
  )('are read from %s', (_, text) => {
    expect(readPasted(text).map(({ files }) => files)).toEqual([PAIR]);
  });

  it('go in the folders that a script makes, and the overlay is what builds', () => {
    const script = `DEMO=$(mktemp -d)\nBASE=$DEMO/base\nmkdir -p $BASE && cd $BASE\ncat <<EOF >kustomization.yaml\n${BASE}EOF\ncat <<EOF >$BASE/deploy.yaml\n${DEPLOY}EOF\ncd ..\ncat <<EOF >prod/kustomization.yaml\n${OVERLAY}EOF\n`;
    const files = { 'base/kustomization.yaml': BASE, 'base/deploy.yaml': DEPLOY, 'prod/kustomization.yaml': OVERLAY };
    expect(readPasted(script)).toEqual([expect.objectContaining({ dir: 'prod', files })]);
  });

  it('make a base and an overlay of two kustomizations with one name', () => {
    const [{ dir, files }, ...others] = readPasted(
      fence(`# kustomization.yaml\n${BASE}`) +
        fence(`# deploy.yaml\n${DEPLOY}`) +
        fence(`# kustomization.yaml\n${OVERLAY}`),
    );
    expect([dir, others]).toEqual(['overlay', []]);
    expect(files).toEqual({
      'overlay/kustomization.yaml': OVERLAY,
      'base/kustomization.yaml': BASE,
      'base/deploy.yaml': DEPLOY,
    });
  });

  it('give one workspace for each kustomization that a report tries', () => {
    const found = readPasted(
      `${fence(DEPLOY)}This works:\n${fence(`${BASE}namePrefix: a-\n`)}This does not:\n${fence(`${BASE}namePrefix: b-\n`)}`,
    );
    expect(found.map(({ files }) => files['kustomization.yaml'].slice(-3))).toEqual(['a-\n', 'b-\n']);
  });

  it('take any name from a caption that is only code', () => {
    const [{ files }] = readPasted(`${fence('resources: ["`a`.yaml"]\n')}\`\` \`a\`.yaml \`\`\n${fence(DEPLOY)}`);
    expect(Object.keys(files)).toEqual(['kustomization.yaml', '`a`.yaml']);
  });

  it('come back from an exported script, though a name starts like a variable', () => {
    const files = { 'kustomization.yaml': 'resources: [$A.yaml]\n', '$A.yaml': DEPLOY };
    expect(readPasted(toScript(createEngine(), { ...DEFAULTS, files }))[0].files).toEqual(files);
  });

  it('include an env file', () => {
    const generator = 'configMapGenerator:\n- name: a\n  envs: [app.env]\n';
    const [{ files }] = readPasted(fence(`# ./kustomization.yaml\n${generator}\n# ./app.env\nA=1\nB=2\n`));
    expect(files).toEqual({ 'kustomization.yaml': generator, 'app.env': 'A=1\nB=2\n' });
  });

  it('keep $patch and commands as text', () => {
    const [{ files }] = readPasted(
      `cat <<EOF > kustomization.yaml\nnamePrefix: $(rm -rf x)\n\\$patch: a\n$patch: b\nEOF\n`,
    );
    expect(files['kustomization.yaml']).toBe('namePrefix: $(rm -rf x)\n$patch: a\n$patch: b\n');
  });
});

describe('a kustomization is made', () => {
  it('around bare manifests, which stay as they are', () => {
    const manifests = `# Source: chart/templates/a.yaml\n${DEPLOY}---\n# The second\n${DEPLOY.replace('api\n', 'web\n')}  script: |\n    kubectl patch x y -p '{}'\n`;
    expect(readPasted(manifests)[0].files).toEqual({
      'kustomization.yaml': 'resources:\n- resources.yaml\n',
      'resources.yaml': manifests,
    });
  });

  it('around JSON', () => {
    const json = `${JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a' } }, null, 2)}\n`;
    expect(readPasted(json)[0].files['resources.yaml']).toBe(json);
  });

  it('around JSON on one line', () => {
    const json = '{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a"}}\n';
    expect(readPasted(`I have\n${json}in prod`)[0].files['resources.yaml']).toBe(json);
  });

  it('whole where a report shows only its patches', () => {
    const [{ files }] = readPasted(`${fence('patches:\n- patch: x\n')}on\n${fence(DEPLOY)}`);
    expect(files).toEqual({
      'kustomization.yaml': 'resources:\n- resources.yaml\n\npatches:\n- patch: x\n',
      'resources.yaml': DEPLOY,
    });
  });
});

describe('kubectl patch', () => {
  it.each([
    [`kubectl patch deployment api -p '{"a":"it'\\''s"}'`, 'strategic', `{"a":"it's"}`],
    [`$ kubectl -n prod patch deploy/api --type='json' -p='[\n{"op":"test"}\n]'`, 'json', '[\n{"op":"test"}\n]'],
    [
      `kubectl patch deployments.apps api \\\n  --type merge \\\n  --patch "{\\"a\\":\\"\\$b\\"}" | cat`,
      'merge',
      '{"a":"$b"}',
    ],
    [`k patch deploy api -p $'spec:\\n  a: 1' # why?`, 'strategic', 'spec:\n  a: 1'],
    ['kubectl patch deploy api -p ‘{"a": 1}’', 'strategic', '{"a": 1}'],
    ['sudo microk8s kubectl patch deploy api -p ‘{“a”: 1}’', 'strategic', '{"a": 1}'],
    ["minikube kubectl -- patch deploy api -p 'a: 1'", 'strategic', 'a: 1'],
    ["PS C:\\app> kubectl.exe patch deploy api `\n  --type merge -p 'a: 1'", 'merge', 'a: 1'],
    ["I ran `kubectl patch deploy api -p 'a: 1'` twice.", 'strategic', 'a: 1'],
    [`PATCH='{"a": 1}'\nkubectl patch deploy api -p "$PATCH"`, 'strategic', '{"a": 1}'],
    ['kubectl patch deploy api -p "$(cat <<EOF\na: "1"\nEOF\n)"', 'strategic', 'a: "1"'],
    ['kubectl patch deploy api --patch-file /dev/stdin <<EOF\na: 1\nEOF', 'strategic', 'a: 1'],
    [`echo 'a: 1' > p.yaml\nkubectl patch deploy api --patch-file p.yaml`, 'strategic', 'a: 1'],
    [`echo 'a: 1' > p.yaml\nkubectl patch deploy api --patch "$(cat p.yaml)"`, 'strategic', 'a: 1'],
  ])('reads %s', (command, patchType, patch) => {
    const files = { 'resource.yaml': DEPLOY, 'patch.yaml': `${patch}\n` };
    expect(readPasted(`${command}\n\nThe deployment:\n\n${DEPLOY}`)).toEqual([
      expect.objectContaining({ mode: 'kubectl', patchType, files }),
    ]);
  });

  it('starts a resource that the text does not show', () => {
    const [{ files }] = readPasted(`kubectl patch sts db -p '{}'`);
    expect(files['resource.yaml']).toContain('apiVersion: apps/v1\nkind: StatefulSet\nmetadata:\n  name: db\n');
  });
});

it('says so when there is nothing to open', () => {
  expect(() => readPasted('Note: it does not work.')).toThrow('Found no manifest');
});

it('gives workspaces or a refusal for any text', () => {
  const pieces = [
    DEPLOY,
    BASE,
    OVERLAY,
    '\n',
    '```',
    '$ ',
    'cat ',
    '<<EOF',
    'EOF',
    ' > ',
    '../',
    '__proto__',
    'a.yaml',
    'kustomization.yaml',
    '# ',
    "'",
    '"',
    '\\',
    'kubectl patch ',
    '-p ',
    'cd ',
    '|',
    '---',
    ' ',
    '- .\n',
    '{',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }), (parts) => {
      let found = [];
      try {
        found = readPasted(parts.join(''));
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
      }
      for (const { files } of found) expect(Object.keys(files).join('/').split('/')).not.toContain('..');
    }),
    { seed: 1, numRuns: 1000 },
  );
});
