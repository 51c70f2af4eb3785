import { describe, expect, it } from 'vitest';
import { findingsOn } from '../engine.ts';
import { createEngine } from '../index.ts';
import { withChanges } from '../input.ts';
import { createRunner } from '../runner.ts';
import { application, FLEET, fluxObject, MORE_REPLICAS, PRODUCTION_WEB, WEB } from '../testing/gitops-fleet.ts';
import { conversionsOf, patchesIn } from './convert.ts';

const engine = createEngine();
const FOLDER = { 'web/kustomization.yaml': 'resources:\n- deployment.yaml\n', 'web/deployment.yaml': WEB };
const BARE = { 'web/deployment.yaml': WEB };
const OWN_PATCH = {
  ...FOLDER,
  'web/kustomization.yaml': `resources:\n- deployment.yaml\npatches:\n- target: {kind: Deployment}\n  patch: |\n    - {op: add, path: /spec/paused, value: true}\n`,
};
const inputOf = (object, folder) => ({ files: { 'c/web.yaml': object, ...folder }, via: ['c/web.yaml#web'] });
const flux = (spec, folder) => inputOf(fluxObject('web', { path: './web', ...spec }), folder);
const argo = (source, folder) => inputOf(application('web', { path: 'web', ...source }), folder);

/** The files that each fix changes. Every one must print the edited output. */
function filesFixed(input, edit) {
  const edited = edit(engine.build(input).stdout);
  return engine.patchesFor(input, edited).map(({ changes }) => {
    expect(engine.build({ ...input, files: withChanges(input.files, changes) }).stdout).toBe(edited);
    return Object.keys(changes).toSorted().join(' ');
  });
}

const withTty = (output) => output.replace(/^( +)name: web\n(?![\s\S]*name: web)/m, '$&$1tty: true\n');

describe('an edited output', () => {
  it.each([
    ['Flux', flux({ targetNamespace: 'shop' }, FOLDER)],
    ['Flux with patches in both places', flux({ patches: [MORE_REPLICAS] }, OWN_PATCH)],
    ['Flux with patches in the object only', flux({ patches: [MORE_REPLICAS] }, FOLDER)],
    ['Argo CD', argo({}, FOLDER)],
    ['Argo CD with patches', argo({ kustomize: { namePrefix: 'eu-', patches: [MORE_REPLICAS] } }, OWN_PATCH)],
  ])('of %s becomes a patch in the folder, or one in the object', (_, input) => {
    expect(new Set(filesFixed(input, withTty))).toEqual(
      new Set(['web/deployment-web-patch.yaml web/kustomization.yaml', 'c/web.yaml']),
    );
  });

  it('becomes a patch in the object where the folder has no kustomization', () => {
    expect(new Set(filesFixed(flux({}, BARE), withTty))).toEqual(new Set(['c/web.yaml']));
  });

  it('prefers the object where another cluster deploys the same folder', () => {
    expect(filesFixed({ files: FLEET, via: PRODUCTION_WEB }, withTty)[0]).toBe('clusters/production/web.yaml');
  });

  it('changes the variable, the namespace or the plain manifest that gave a value', () => {
    const fleet = { files: FLEET, via: PRODUCTION_WEB };
    expect(filesFixed(fleet, (output) => output.replace('namespace: shop', 'namespace: store'))[0]).toBe(
      'clusters/production/web.yaml',
    );
    const tagged = flux(
      { postBuild: { substitute: { TAG: 'v1' } } },
      { 'web/web.yaml': WEB.replace('web:1', 'web:${TAG}') },
    );
    const [{ changes }] = engine.patchesFor(tagged, engine.build(tagged).stdout.replace('web:v1', 'web:v2'));
    expect(changes).toEqual({ 'c/web.yaml': tagged.files['c/web.yaml'].replace('TAG: v1', 'TAG: v2') });
    expect(filesFixed(argo({}, BARE), (output) => output.replace('replicas: 1', 'replicas: 2'))).toEqual([
      'web/deployment.yaml',
    ]);
  });

  it('never writes the mark of an unknown value into a file', () => {
    const fleet = { files: FLEET, via: PRODUCTION_WEB };
    const edited = engine.build(fleet).stdout.replace('--partner=<unknown:PARTNER>', '--ally=<unknown:PARTNER>');
    expect(JSON.stringify(engine.patchesFor(fleet, edited))).not.toContain('<unknown');
  });

  it('adds a resource to a folder that Flux scans', () => {
    const added = (output) => `${output}${output.replace('  name: web\nspec', '  name: worker\nspec')}`;
    const input = flux({}, BARE);
    const [fix] = engine.patchesFor(input, added(engine.build(input).stdout));
    expect(engine.build({ ...input, files: withChanges(input.files, fix.changes) }).stdout).toContain('name: worker');
  });
});

it.each([
  ['Flux', flux({ patches: [MORE_REPLICAS] }, OWN_PATCH)],
  ['Argo CD', argo({ kustomize: { patches: [MORE_REPLICAS] } }, OWN_PATCH)],
])("converts a patch in %s's object, and one in the folder", (_, input) => {
  const runner = createRunner();
  const run = runner({ tool: 'gitops', ...input });
  for (const file of ['c/web.yaml', 'web/kustomization.yaml']) {
    const [patch] = patchesIn(run.trace, file);
    const [{ fix }] = conversionsOf(run, { file, line: patch.line }, runner, findingsOn(runner));
    expect(Object.keys(fix.changes)).toEqual([file]);
    expect(fix.changes[file]).not.toContain('op:');
    expect(engine.build({ ...input, files: withChanges(input.files, fix.changes) }).stdout).toBe(run.stdout);
  }
});
