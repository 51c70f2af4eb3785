import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { createEngine } from '../engine/index.ts';
import { toScript } from '../workspace/export/script.ts';
import { resultOf } from '../workspace/run.ts';
import { API, LIVE_API, onCluster, RECREATE } from '../workspace/testing/cluster.ts';
import { filesIn, folderWith } from '../workspace/testing/disk.ts';
import { DEFAULTS } from '../workspace/workspace.ts';
import { CLUSTER_EXAMPLES } from './cluster-examples.ts';

const engine = createEngine();

const WORKSPACES = [
  ...CLUSTER_EXAMPLES.map(({ workspace }) => workspace),
  { ...DEFAULTS, mode: 'kubectl', server: true, files: { 'resource.yaml': API, 'patch.yaml': RECREATE } },
  onCluster(
    `$ k get deploy api -n shop -o jsonpath='{.spec.replicas}'
cat <<EOF | kubectl apply -n shop --server-side -f -
${API.replace('spec:\n', 'spec:\n  replicas: 2\n')}EOF
kubectl patch deploy api -n shop -p "$(cat patch.json)"
`,
    { 'cluster-state.yaml': LIVE_API, 'patch.json': RECREATE },
  ),
];

/** Runs each script, and keeps what it prints beside it. */
const RUN_ALL = `for script in "$0"/*.sh; do
  sh "$script" >"$script.out" 2>"$script.err" </dev/null
  kubectl delete deployment --all >/dev/null
done`;

it('exported scripts print on a real server what the page shows', { timeout: 300_000 }, () => {
  const scripts = WORKSPACES.map((workspace, index) => [`${index}.sh`, toScript(engine, workspace)]);
  const folder = folderWith(Object.fromEntries(scripts));
  const env = { ...process.env, TMPDIR: folderWith() };
  execFileSync('scripts/with-servers.sh', ['sh', '-c', RUN_ALL, folder], { env });
  const printed = filesIn(folder);
  for (const [index, workspace] of WORKSPACES.entries()) {
    const { stdout, stderr } = resultOf(engine, workspace);
    expect(printed[`${index}.sh.out`]).toBe(stdout);
    // Setting up the starting state reports there too.
    expect(printed[`${index}.sh.err`].replace(/^\S+ (?:created|".*" deleted.*)\n/gm, '')).toBe(stderr);
  }
});
