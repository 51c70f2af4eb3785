import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createEngine } from '../engine/index.ts';
import { toReport } from './export/report.ts';
import { toScript } from './export/script.ts';
import { importFiles } from './import/folder.ts';
import { readPaste } from './import/paste.ts';
import { readPasted } from './import/testing/read-pasted.ts';
import { linkTo, readLink } from './link/link.ts';
import { fromPayload } from './link/payload.ts';
import { resultOf } from './run.ts';
import { prepareShare } from './share/share.ts';
import { shrink } from './shrink/shrink.ts';
import { API, LIVE_API, onCluster, RECREATE } from './testing/cluster.ts';
import { folderWith } from './testing/disk.ts';
import { reveals } from './testing/leaks.ts';
import { DEFAULTS } from './workspace.ts';

const engine = createEngine();
const BASE = 'https://example.com/';
const exitsOf = (workspace) => resultOf(engine, workspace).trace.cluster?.commands.map(({ exit }) => exit);
const share = (workspace) => prepareShare(engine, workspace, { imported: [] });

describe('kubectl patch', () => {
  const files = { 'resource.yaml': API, 'patch.yaml': RECREATE };

  it('is local in a payload of the first release', () => {
    const released = fromPayload(JSON.stringify({ mode: 'kubectl', files }));
    expect(resultOf(engine, released).exit).toBe(0);
    expect(toScript(engine, released)).toContain('kubectl patch --local ');
  });

  it('answers as a cluster through a link, a script and a report', () => {
    const workspace = { ...DEFAULTS, mode: 'kubectl', server: true, files };
    const texts = [toScript(engine, workspace), toReport(engine, share(workspace), BASE)];
    for (const opened of [readLink(new URL(linkTo(workspace, BASE)).hash), ...texts.map((text) => readPasted(text)[0])])
      expect(resultOf(engine, opened).stderr).toContain('spec.strategy.rollingUpdate: Forbidden');
  });

  it.each([
    ['kubectl patch deployment api', true],
    ['kubectl patch --local -f api.yaml', undefined],
  ])('is pasted as it was run: %s', (command, server) => {
    const [workspace] = readPasted(`\`\`\`yaml\n${API}\`\`\`\n\n\`\`\`\n$ ${command} -p '${RECREATE}'\n\`\`\`\n`);
    expect([workspace.mode, workspace.server]).toEqual(['kubectl', server]);
  });
});

describe('a pasted transcript', () => {
  it('keeps its commands in order, and gives the error that it quotes', () => {
    const text = `$ kubectl apply -f - <<EOF\n${API}EOF\ndeployment.apps/api created
$ kubectl get pods\nNAME READY\napi-1 1/1
$ kubectl --context prod patch deploy api -p '${RECREATE}'
The Deployment "api" is invalid: spec.strategy.rollingUpdate: Forbidden: may not be specified when strategy \`type\` is 'Recreate'
`;
    const [{ workspace, error, notes }] = readPaste(engine, text).readings;
    expect(workspace.files).toEqual({
      'commands.sh': `kubectl apply -f deployment.yaml\nkubectl patch deploy api -p '${RECREATE}'\n`,
      'deployment.yaml': API,
    });
    expect([workspace.mode, error, notes]).toEqual(['cluster', 'same', [expect.stringContaining('kubectl get')]]);
  });

  it('starts from what kubectl get printed, and not from what it printed later', () => {
    const later = LIVE_API.replace('replicas: 4', 'replicas: 7');
    const text = `$ kubectl get deploy api -n shop -o yaml\n${LIVE_API}$ kubectl scale deploy api -n shop --replicas=7
deployment.apps/api scaled\n$ kubectl get deploy api -n shop -o yaml\n${later}`;
    const [workspace] = readPasted(text);
    expect(workspace.files['cluster-state.yaml']).toBe(LIVE_API);
    expect(exitsOf(workspace)).toEqual([0, 0]);
  });

  const second = API.replace('1.4.0', '1.5.0');
  it.each([
    [
      'written twice',
      `cat > api.yaml <<EOF\n${API}EOF\nkubectl apply -f api.yaml\ncat > api.yaml <<EOF\n${second}EOF\nkubectl apply -f api.yaml\n`,
    ],
    [
      'shown twice',
      `$ cat api.yaml\n${API}$ kubectl apply -f api.yaml\n$ vim api.yaml\n$ cat api.yaml\n${second}$ cat api.yaml | kubectl apply -f -\n`,
    ],
    [
      'quoted without a name',
      `I have\n\`\`\`\n${API}\`\`\`\n\`\`\`\nkubectl apply -f api.yaml\n\`\`\`\nand change it to\n\`\`\`\n${second}\`\`\`\n\`\`\`\nkubectl apply -f api.yaml\n\`\`\`\n`,
    ],
  ])('keeps both versions of a file that is %s', (_, text) => {
    expect(readPasted(text)[0].files).toEqual({
      'commands.sh': 'kubectl apply -f api.yaml\nkubectl apply -f api-2.yaml\n',
      'api.yaml': API,
      'api-2.yaml': second,
    });
  });

  it('keeps a pipe from one kubectl to another', () => {
    const script = 'kubectl create configmap flags --from-literal=a=1 --dry-run=client -o yaml | kubectl apply -f -\n';
    expect(readPasted(`$ ${script}`)[0].files).toEqual({ 'commands.sh': script });
  });

  it('finds the file after a flag that takes no value', () => {
    const [{ files }] = readPasted(`$ cat a.yaml\n${API}$ kubectl apply --record -f a.yaml\n`);
    expect(Object.keys(files)).toEqual(['commands.sh', 'a.yaml']);
  });

  const inProd = API.replace('spec:', '  namespace: prod\nspec:');
  it.each([
    ['in a flag', `$ cat a.yaml\n${API}$ kubectl apply -n prod -f a.yaml\n`, [0, 0]],
    ['in a manifest', `$ cat a.yaml\n${inProd}$ kubectl apply -f a.yaml\n`, [0, 0]],
    ['that it creates', `$ kubectl create ns prod\n$ cat a.yaml\n${inProd}$ kubectl apply -f a.yaml\n`, [0, 0]],
    ['of its context', `$ kubectl get deploy api -o yaml\n${LIVE_API}$ kubectl scale deploy api --replicas=2\n`, [0]],
    [
      'that it shows to be missing',
      `$ cat a.yaml\n${inProd}$ kubectl apply -f a.yaml\nError from server (NotFound): error when creating "a.yaml": namespaces "prod" not found\n`,
      [1],
    ],
  ])('runs as it did with a namespace %s', (_, text, exits) => {
    expect(exitsOf(readPasted(text)[0])).toEqual(exits);
  });

  it('says which variables it has no value for', () => {
    const text = `$ cat a.yaml\n${API}$ kubectl apply -f a.yaml\n$ kubectl set image deploy/api api=api:$TAG\n`;
    expect(readPaste(engine, text).readings[0].notes).toEqual([expect.stringContaining('`$TAG`')]);
  });

  it.each(['> ', 'pipe heredoc> '])('drops the prompt "%s" from a here-document', (prompt) => {
    const typed = `${API}EOF`.replace(/^/gm, prompt);
    const text = `me@box:~$ cat <<EOF | kubectl apply -f -\n${typed}\ndeployment.apps/api created\nme@box:~$ kubectl delete deploy api\n`;
    expect(readPasted(text)[0].files).toEqual({
      'commands.sh': 'kubectl apply -f deployment.yaml\nkubectl delete deploy api\n',
      'deployment.yaml': API,
    });
  });

  it('takes an earlier version for the starting state where only the last is applied', () => {
    const text = `Before:\n\`\`\`\n${API}\`\`\`\nNow:\n\`\`\`\n${second}\`\`\`\n\`\`\`\n$ kubectl apply -f api.yaml\n\`\`\`\n`;
    expect(readPasted(text)[0].files).toMatchObject({ 'cluster-state.yaml': API, 'api.yaml': second });
  });

  it('runs patches after a get one on top of the other', () => {
    const text = `$ kubectl get deploy api -o yaml\n${API}$ kubectl patch deploy api -p "$(cat label.yaml)"
$ kubectl patch deploy api --type json -p '[{"op":"remove","path":"/metadata/labels/a"}]'
$ cat label.yaml\nmetadata:\n  labels: {a: b}\n`;
    expect(exitsOf(readPasted(text)[0])).toEqual([0, 0]);
  });

  it('says which file it lacks', () => {
    const text = `$ cat a.yaml\n${API}$ kubectl apply -f a.yaml\n$ kubectl apply -f b.yaml\n`;
    expect(readPaste(engine, text).readings[0].missing).toEqual(['b.yaml']);
  });

  it('comes back whole from its script, its report and its files', () => {
    const workspace = onCluster(`# First\nkubectl replace -f - <<EOF\n${API}EOF\nkubectl apply -f dir/api.yaml\n`, {
      'dir/api.yaml': API,
      'cluster-state.yaml': LIVE_API,
    });
    expect(readPasted(toScript(engine, workspace))[0]).toEqual(workspace);
    expect(readPasted(toReport(engine, share(workspace), BASE))[0]).toEqual(workspace);
    expect(importFiles(workspace.files).workspace).toEqual(workspace);
  });
});

describe('what kubectl get printed', () => {
  const inList = `apiVersion: v1\nitems:\n- ${LIVE_API.replace(/\n(?=.)/g, '\n  ')}kind: List\n`;

  it.each([
    ['bare', LIVE_API, LIVE_API],
    ['under its command', `$ kubectl get deploy api -n shop -o yaml\n${LIVE_API}`, LIVE_API],
    ['as a List', inList, inList],
  ])('is the starting state when it is pasted alone, %s', (_, text, state) => {
    const [workspace] = readPasted(text);
    expect([workspace.mode, workspace.files['cluster-state.yaml']]).toEqual(['cluster', state]);
    expect(exitsOf(workspace)).toEqual([0]);
    expect(resultOf(engine, workspace).stdout).toContain('replicas: 4');
  });

  it.each([
    ['a kustomization', 'resources:\n- api.yaml\nnamePrefix: a-\n', 'kustomize'],
    ['a patch', '- op: remove\n  path: /spec/replicas\n', 'kubectl'],
  ])('is a resource beside %s', (_, other, mode) => {
    expect(readPasted(`\`\`\`\n${LIVE_API}\`\`\`\n\n\`\`\`\n${other}\`\`\`\n`)[0].mode).toBe(mode);
  });

  it('is a resource without managedFields', () => {
    expect(readPasted(API)[0].mode).toBe('kustomize');
  });
});

it('exports a script whose `-f .` does not read the starting state', () => {
  const bin = folderWith({ kubectl: '#!/bin/sh\necho "$1" *.yaml\n' });
  chmodSync(join(bin, 'kubectl'), 0o755);
  const workspace = onCluster(
    'kubectl apply -f .\nkubectl replace -f ./\nkubectl get -f cluster-state.yaml -o name\n',
    {
      'api.yaml': API,
      'cluster-state.yaml': API,
    },
  );
  const env = { PATH: `${bin}:${process.env.PATH}`, TMPDIR: folderWith() };
  const input = toScript(engine, workspace);
  expect(execFileSync('sh', { input, env, encoding: 'utf8', stdio: 'pipe' })).toBe(
    'apply api.yaml\nreplace api.yaml\nget api.yaml cluster-state.yaml\n',
  );
  expect(readPasted(input)[0]).toEqual(workspace);
});

describe('sharing', () => {
  const SECRET = 'tr0ub4dor';
  const ENCODED = btoa(SECRET);
  const CREATE = 'kubectl create secret generic db --from-literal=user=app\n';
  const manifest = `apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  a: ${SECRET}\n`;

  it.each([
    [`kubectl create secret generic db --from-literal=a=${SECRET}`],
    [`kubectl create secret generic db --from-literal "a=${SECRET} it's" '--from-literal=b=${SECRET}!'`],
    [`kubectl create secret generic db \\\r\n  --from-literal=a='${SECRET}'\r\n`],
    [`kubectl create secret generic db --from-literal=a= ${SECRET}`],
    [`kubectl create secret docker-registry hub --docker-username=me --docker-password ${SECRET}`],
    ['kubectl create secret generic db --from-file=a=value.txt', { 'value.txt': SECRET }],
    ['kubectl create secret generic db --from-env-file=values', { values: `a=${SECRET}\n` }],
    [`${CREATE}kubectl patch secret db -p '{"data":{"a":"${ENCODED}"}}'`],
    [`${CREATE}kubectl patch secret/db -p="{\\"stringData\\":{\\"a\\":\\"${SECRET}\\"}}"`],
    [`kubectl patch secret gone --type json -p='[{"op":"add","path":"/data/a","value":"${ENCODED}"}]'`],
    ['kubectl patch secret gone --patch-file p.yaml', { 'p.yaml': `kind: x\ndata:\n  a: ${ENCODED}\n` }],
    [`kubectl apply -f - <<EOF\n${manifest}EOF`],
    [`cat <<'EOF' | kubectl apply -n missing -f -\n${manifest}EOF`],
    ['kubectl get secret db -o json', { 'cluster-state.yaml': manifest }],
    [`# kubectl create secret generic db --from-literal=a=${SECRET}\n${CREATE}`],
    [`echo -n ${SECRET} | base64\n${CREATE}`],
    [`kubectl create deployment api --image=api\nkubectl set env deploy/api DB_PASSWORD=${SECRET}`],
    [`kubectl patch secret db --record -p '{"stringData":{"a":"${SECRET}"}}'`],
    [`kubectl patch secret db --typo -p '{"stringData":{"a":"${SECRET}"}}'`],
    [`kubectl patch secret db '{"stringData":{"a":"${SECRET}"}}'`],
    [`kubectl create secret generic db --fromliteral=a=${SECRET}`],
    [`kubectl create secret generic db --from-file=a=/dev/stdin <<EOF\n${SECRET}\nEOF`],
    [`kubectl get pods --token=${SECRET}`],
  ])('masks %s', (script, files = {}) => {
    const workspace = onCluster(script, files);
    const shared = share(workspace);
    expect(reveals(toReport(engine, shared, BASE), SECRET)).toBe(false);
    expect(shared.values.length).toBeGreaterThan(0);
    expect(exitsOf(shared.workspace)).toEqual(exitsOf(workspace));
  });

  it('masks a command whose quote is not closed', () => {
    const shared = share(
      onCluster(
        `kubectl patch secret db -p '{"data":\n  {"a": "${ENCODED}"}}\nkubectl create secret generic x --from-literal=a="${SECRET}`,
      ),
    );
    expect(reveals(toReport(engine, shared, BASE), SECRET)).toBe(false);
  });

  it('leaves the other commands as they are', () => {
    const rest = `# A comment\nkubectl apply -f - <<EOF\n${API}EOF\nkubectl patch deploy api -p '{"spec":{"replicas":2}}'\n`;
    const { files } = share(onCluster(CREATE + rest)).workspace;
    expect(files['commands.sh']).toBe(CREATE.replace('=app', '=masked-1') + rest);
  });
});

it('shrinks to the commands and the fields that a refusal needs', () => {
  const padded = API.replace('image:', 'args: [--verbose]\n        image:');
  const workspace = onCluster(
    `# Set up\nkubectl apply -f unused.yaml\nkubectl apply -f - <<EOF\n${padded}EOF\nkubectl label deploy api a=b\nkubectl patch deploy api \\\n  -p '${RECREATE}'\n`,
    { 'unused.yaml': API.replaceAll('api\n', 'web\n') },
  );
  const before = resultOf(engine, workspace);
  const smallest = [...shrink(engine, workspace, before.explain()[0])].at(-1);
  expect(smallest.files).toEqual({
    'commands.sh': `kubectl apply -f - <<EOF\n${API}EOF\nkubectl patch deploy api \\\n  -p '${RECREATE}'\n`,
  });
  expect(resultOf(engine, smallest).stderr).toBe(before.stderr);
});

it('exports a script that runs only the kubectl commands that Patchlab runs', () => {
  const bin = folderWith({ kubectl: '#!/bin/sh\nprintf "[%s]" "$@" >> "$LOG"; echo >> "$LOG"\n' });
  chmodSync(join(bin, 'kubectl'), 0o755);
  const [log, marker] = [join(bin, 'log'), join(bin, 'marker')];
  const script = `$ k label deploy api 'a=b c' *
touch ${marker}
kubectl get deploy api -o yaml > ${marker}
kubectl apply -f a.yaml,https://example.com/a.yaml
kubectl apply -k github.com/example/deploy
kubectl create configmap a --from-file=key=${log}
kubectl patch deploy api -p "$(cat a/../../p.yaml)"
cat ../a.yaml | kubectl apply -f -
kubectl apply -f - < ${log}
kubectl get deploy gone -o name && kubectl exec api ls
kubectl annotate deploy api "a=$(touch ${marker})"
kubectl annotate deploy api 'a=$(touch marker)'
`;
  const env = { PATH: `${bin}:${process.env.PATH}`, TMPDIR: folderWith(), LOG: log };
  execFileSync('sh', { input: toScript(engine, onCluster(script)), env });
  expect(existsSync(marker)).toBe(false);
  expect(readFileSync(log, 'utf8')).toBe(
    '[label][deploy][api][a=b c][*]\n[annotate][deploy][api][a=$(touch marker)]\n',
  );
});
