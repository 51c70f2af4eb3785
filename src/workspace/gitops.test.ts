import { describe, expect, it } from 'vitest';
import { createEngine } from '../engine/index.ts';
import { application, FLEET, fluxObject, MORE_REPLICAS, PRODUCTION_WEB, WEB } from '../engine/testing/gitops-fleet.ts';
import { toReport } from './export/report.ts';
import { toScript } from './export/script.ts';
import { importFiles } from './import/folder.ts';
import { readPaste } from './import/paste.ts';
import { linkTo, readLink } from './link/link.ts';
import { fromPayload } from './link/payload.ts';
import { resultOf } from './run.ts';
import { prepareShare } from './share/share.ts';
import { shrink } from './shrink/shrink.ts';
import { reveals } from './testing/leaks.ts';
import { DEFAULTS } from './workspace.ts';

const engine = createEngine();
const BASE = 'https://example.com/';
const PRODUCTION = { ...DEFAULTS, files: FLEET, dir: 'apps/web', via: PRODUCTION_WEB };
const printed = (workspace) => resultOf(engine, workspace).stdout;
const share = (workspace, choices = {}) =>
  prepareShare(engine, workspace, { imported: Object.keys(workspace.files), ...choices });

describe('opening a repository', () => {
  it("starts on production's app", () => {
    expect(importFiles(FLEET).workspace).toMatchObject({ via: PRODUCTION_WEB, dir: 'apps/web', files: FLEET });
  });

  it('makes no kustomization for manifests that an object deploys', () => {
    const files = { 'argo/web.yaml': application('web', { path: 'web' }), 'web/deployment.yaml': WEB };
    expect(importFiles(files).workspace).toEqual({ ...DEFAULTS, files, dir: 'web', via: ['argo/web.yaml#web'] });
  });

  it('stays on a kustomization where the objects deploy folders that are not here', () => {
    const files = {
      'argo/kustomization.yaml': 'resources: [web.yaml]',
      'argo/web.yaml': application('web', { path: 'x' }),
    };
    expect(importFiles(files).workspace).toEqual({ ...DEFAULTS, files, dir: 'argo' });
  });
});

describe('a link', () => {
  it('carries the build and the answers', () => {
    const workspace = { ...PRODUCTION, sources: { 'GitRepository/other': 'apps' }, variables: { PARTNER: 'a' } };
    expect(readLink(new URL(linkTo(workspace, BASE)).hash)).toEqual(workspace);
  });

  it.each([{ via: [] }, { via: 'a#b' }, { via: [1] }, { sources: { a: 1 } }, { variables: [] }])(
    'refuses %j',
    (fields) => {
      expect(() => fromPayload(JSON.stringify({ files: {}, ...fields }))).toThrow(`its ${Object.keys(fields)} cannot`);
    },
  );

  it('prints the same without the other cluster, and keeps an encrypted value unknown', () => {
    const { workspace, faithful, losses } = share(PRODUCTION);
    expect(Object.keys(workspace.files).filter((path) => /dev|notes/.test(path))).toEqual([]);
    expect(printed(workspace)).toBe(printed(PRODUCTION));
    expect(printed(workspace)).toContain('--partner=<unknown:PARTNER>');
    expect({ faithful, losses }).toEqual({ faithful: true, losses: [] });
  });

  it('leaves out a parent that changes nothing, and keeps one that does', () => {
    const files = { ...FLEET, 'clusters/production/web.yaml': fluxObject('web', { path: './apps/web' }) };
    expect(share({ ...PRODUCTION, files }).included.toSorted()).toEqual([
      'apps/web/deployment.yaml',
      'apps/web/kustomization.yaml',
      'clusters/production/web.yaml',
    ]);
    const patch = { target: { name: 'web' }, patch: '- {op: add, path: /spec/namePrefix, value: eu-}' };
    const parent = fluxObject('flux-system', { path: './clusters/production', patches: [patch] });
    const patched = { ...PRODUCTION, files: { ...files, 'clusters/production/flux-system/gotk-sync.yaml': parent } };
    expect(printed(share(patched).workspace)).toContain('name: eu-web');
  });

  it('keeps the files that the build does not read but depends on', () => {
    const set = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: all}
spec:
  generators:
  - git: {repoURL: 'https://git.example.com/shop.git', directories: [{path: apps/*}]}
  template:
    metadata: {name: '{{path.basename}}'}
    spec: {source: {repoURL: 'https://git.example.com/shop.git', path: '{{path}}'}}
`;
    const files = { 'set.yaml': set, 'apps/a/web.yaml': WEB, 'apps/b/web.yaml': WEB, 'notes.md': '' };
    expect(share({ ...DEFAULTS, files, via: ['set.yaml#all'] }).leftOut).toEqual(['notes.md']);
  });

  it('carries the answer for a source only if the build needs it', () => {
    const files = { ...FLEET, 'c/web.yaml': fluxObject('web', { path: './web' }, 'vendor') };
    const sources = { 'GitRepository/vendor': 'apps', 'GitRepository/private': '.' };
    const { workspace } = share({ ...DEFAULTS, files, via: ['c/web.yaml#web'], sources });
    expect(workspace.sources).toEqual({ 'GitRepository/vendor': 'apps' });
    expect(printed(workspace)).toContain('image: shop/web:1');
  });

  it('masks a value that the user gave, in the report too, until it is unticked', () => {
    const workspace = { ...PRODUCTION, variables: { PARTNER: 'acme-north', FOR_ANOTHER_BUILD: 'acme-south' } };
    expect(printed(workspace)).toContain('--partner=acme-north');
    const shared = share(workspace);
    expect(reveals(toReport(engine, shared, BASE), 'acme')).toBe(false);
    expect(printed(shared.workspace)).toMatch(/--partner=masked-\d/);
    expect(shared.values).toContainEqual(expect.objectContaining({ value: 'acme-north', file: 'PARTNER' }));
    expect(share(workspace, { unmasked: new Set(['acme-north']) }).workspace.variables).toEqual({
      PARTNER: 'acme-north',
    });
    expect(share({ ...workspace, via: undefined }, { unmasked: 'all' }).workspace.variables).toBeUndefined();
  });

  it("masks what an object's patch or variable puts into a Secret", () => {
    const secret = 'apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  a: ${CITY}\n';
    const patches = [{ target: { kind: 'Secret' }, patch: '- {op: add, path: /stringData/b, value: lyon2}' }];
    for (const object of [
      fluxObject('db', { path: './db', patches, postBuild: { substitute: { CITY: 'valparaiso' } } }),
      application('db', { path: 'db', kustomize: { patches } }),
    ]) {
      const files = { 'c/db.yaml': object, 'db/kustomization.yaml': 'resources: [s.yaml]', 'db/s.yaml': secret };
      const report = toReport(engine, share({ ...DEFAULTS, files, dir: 'db', via: ['c/db.yaml#db'] }), BASE);
      expect(['lyon2', 'valparaiso'].filter((value) => reveals(report, value))).toEqual([]);
    }
  });
});

it("shrinks to the object and the manifest that a patch's failure needs", () => {
  const patches = [{ ...MORE_REPLICAS, patch: '- {op: add, path: /spec/template/spec/volumes/-, value: {name: a}}' }];
  const files = { ...FLEET, 'clusters/production/web.yaml': fluxObject('web', { path: './apps/web', patches }) };
  const [problem] = resultOf(engine, { ...PRODUCTION, files }).explain();
  const smallest = [...shrink(engine, { ...PRODUCTION, files }, problem)].at(-1);
  expect(Object.keys(smallest.files).toSorted()).toEqual(['apps/web/deployment.yaml', 'clusters/production/web.yaml']);
  expect(resultOf(engine, smallest).explain()[0].code).toBe('json-append-missing-list');
  expect(smallest.files['clusters/production/web.yaml']).toMatch(/sourceRef:.*name: flux-system.*path: \.\/apps\/web/s);
});

it("gives Argo CD's own command in a script", () => {
  const files = { 'argo/web.yaml': application('web', { path: 'web' }), 'web/deployment.yaml': WEB };
  expect(toScript(engine, importFiles(files).workspace)).toMatch(/^argocd app manifests --local "\$PWD"\/web .* web$/m);
});

describe('a paste', () => {
  const fenced = (...texts) => texts.map((text) => `\`\`\`yaml\n${text}\`\`\`\n`).join('\nAnd:\n\n');
  const first = (text) => readPaste(engine, text).readings[0].workspace;
  const flux = (spec = {}) => fluxObject('web', { path: './apps/web', patches: [MORE_REPLICAS], ...spec }, 'shop');
  const argo = application('web', { path: 'apps/web', kustomize: { patches: [MORE_REPLICAS] } });
  const kustomization = 'resources:\n- deployment.yaml\n';

  it.each([
    ['a Kustomization and a manifest', fenced(flux(), WEB)],
    ['both in one stream', `${WEB}---\n${flux()}`],
    ['a Kustomization of the top folder', `${flux({ path: './' })}---\n${WEB}`],
    ['a Kustomization, a kustomization and a manifest', fenced(flux(), kustomization, WEB)],
    [
      'labelled files',
      fenced(
        `# clusters/prod/web.yaml\n${flux()}`,
        `# apps/web/kustomization.yaml\n${kustomization}`,
        `# apps/web/deployment.yaml\n${WEB}`,
      ),
    ],
    ['an Application', fenced(argo, kustomization, WEB)],
    ['an Application with options for kustomize, and no kustomization', fenced(argo, WEB)],
  ])('of %s is built through the object', (_, text) => {
    const stdout = printed(first(text));
    expect(stdout).toContain('replicas: 3');
    expect(stdout.match(/^kind: .*/gm)).toEqual(['kind: Deployment']);
  });

  it('takes the ConfigMap of substituteFrom to be in the cluster', () => {
    const object = flux({ postBuild: { substituteFrom: [{ kind: 'ConfigMap', name: 'settings' }] } });
    const stdout = printed(first([object, FLEET['clusters/dev/settings.yaml'], WEB].join('---\n')));
    expect(stdout).toContain('--host=dev.example.com');
    expect(stdout).not.toContain('kind: ConfigMap');
  });

  it('leaves an object that a kustomization lists to that kustomization', () => {
    const workspace = first(fenced('resources:\n- app.yaml\n- deployment.yaml\n', `# app.yaml\n${argo}`, WEB));
    expect(workspace.via).toBeUndefined();
    expect(printed(workspace)).toContain('kind: Application');
  });
});
