// Asks the Argo CD that with-argocd.sh starts. Every source is taken to be the given files.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Answer, type Manifest, REPOSITORY } from '../src/engine/testing/argocd-cases.ts';
import { inFolder } from './real-tools.ts';

if (!process.env.PATCHLAB_ISOLATED) throw new Error('Run this through scripts/with-argocd.sh.');

async function call(method: string, path: string, body?: object): Promise<Manifest> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`http://127.0.0.1:8080/api/v1/${path}`, { method, headers, body: JSON.stringify(body) });
  return (await response.json()) as Manifest;
}

export function askArgoCd(object: Manifest, files: Record<string, string>): Promise<Answer> {
  return inFolder(files, async (root) => {
    for (const args of ['init -q', 'add -Af', '-c user.name=case -c user.email=case@example.com commit -qm case'])
      execFileSync('git', args.split(' '), { cwd: root });
    const url = `file://${root}`;
    const local = JSON.parse(JSON.stringify(object), (key, value) => (key === 'repoURL' ? url : value));
    const answer = await (object.kind === 'ApplicationSet' ? generate(local) : render(local));
    const text = JSON.stringify(answer).replaceAll(url, REPOSITORY).replaceAll('<path to cached source>', '/project');
    return JSON.parse(text);
  });
}

/** Creating it through the API, rather than with kubectl, normalises its spec as the controller does. */
async function render(application: Manifest): Promise<Answer> {
  const { name } = application.metadata;
  const created = await call('POST', 'applications?validate=false', application);
  if (created.error) return { error: created.error };
  const answer = await call('GET', `applications/${name}/manifests`);
  await call('DELETE', `applications/${name}?cascade=false`);
  // The server reads Applications from a cache, which must lose this one before the next of its name.
  while ((await call('GET', `applications?name=${name}`)).items) await sleep(20);
  // kustomize follows an error of `edit` with its whole usage text.
  if (answer.error) return { error: answer.error.replace(/\n+Usage:.*/s, '') };
  return { objects: (answer.manifests ?? []).map((text: string) => JSON.parse(text)) };
}

async function generate(applicationSet: Manifest): Promise<Answer> {
  const { error, applications = [] } = await call('POST', 'applicationsets/generate', { applicationSet });
  if (error) return { error: error.replace(/^unable to generate Applications of ApplicationSet: |\n.*/gs, '') };
  const head = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application' };
  return { objects: applications.map(({ metadata, spec }: Manifest) => ({ ...head, metadata, spec })) };
}
