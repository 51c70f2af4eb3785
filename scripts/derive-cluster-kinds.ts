// Writes the table of the kinds that an API server serves, from its discovery documents.
// Usage: tsx scripts/derive-cluster-kinds.ts, with kubectl set up for a kube-apiserver 1.34 that has no CRDs.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

const OUTPUT = new URL('../src/engine/cluster/built-in/discovery.generated.json', import.meta.url);

interface Served {
  name: string;
  kind: string;
  namespaced: boolean;
  verbs: string[];
  shortNames?: string[];
  categories?: string[];
}

function read<Answer>(path: string): Answer {
  return JSON.parse(execFileSync('kubectl', ['get', '--raw', path], { encoding: 'utf8' }));
}

const { groups } = read<{ groups: { versions: { groupVersion: string }[] }[] }>('/apis');
const apiVersions = ['v1', ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion))];

const rows = apiVersions.flatMap((apiVersion) => {
  const { resources } = read<{ resources: Served[] }>(`/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}`);
  const stored = resources.filter(({ name, verbs }) => !name.includes('/') && verbs.includes('patch'));
  return stored.map(({ name, kind, namespaced, shortNames = [], categories = [] }) => {
    const subresources = ['status', 'scale'].filter((sub) =>
      resources.some((other) => other.name === `${name}/${sub}`),
    );
    return { apiVersion, kind, plural: name, namespaced, shortNames, categories, subresources };
  });
});

writeFileSync(OUTPUT, `[\n${rows.map((row) => JSON.stringify(row)).join(',\n')}\n]\n`);
