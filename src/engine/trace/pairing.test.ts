import { expect, test } from 'vitest';
import { idOf } from '../resource/identity.ts';
import { deployment, project, run } from '../testing/explained.ts';
import { counterparts } from './pairing.ts';

const copy = (fields) => ({ resources: ['../../base'], ...fields });
const image = (newTag) => ({ images: [{ name: 'app', newTag }] });

test.each([
  [
    'folders',
    { eu: { namePrefix: 's1-' }, us: { namePrefix: 's2-' } },
    { us: { namePrefix: 'p1-' }, eu: { namePrefix: 'p2-' } },
    'p1-api s2-api, p2-api s1-api',
  ],
  [
    'names',
    { a: { namePrefix: 's-eu-' }, b: { namePrefix: 's-us-' } },
    { c: { namePrefix: 'p-us-' } },
    'p-us-api s-us-api',
  ],
  [
    'contents',
    { a: { namePrefix: 's1-', ...image('7') }, b: { namePrefix: 's2-', ...image('8') } },
    { c: { namePrefix: 'p-', ...image('8') } },
    'p-api s2-api',
  ],
])('copies of a base are paired by their %s', (_, staging, prod, pairs) => {
  const files = { 'base/kustomization.yaml': { resources: ['api.yaml'] }, 'base/api.yaml': deployment('api') };
  for (const [dir, copies] of Object.entries({ staging, prod })) {
    files[`${dir}/kustomization.yaml`] = { resources: Object.keys(copies) };
    for (const [name, fields] of Object.entries(copies)) files[`${dir}/${name}/kustomization.yaml`] = copy(fields);
  }
  const [other, trace] = ['staging', 'prod'].map((dir) => run(project(files, dir)).trace);
  const partners = counterparts(other, trace, trace.output);
  const names = trace.output.map(({ node, lineage }) =>
    [node, partners.find((partner) => partner.lineage === lineage).node].map((one) => idOf(one).name).join(' '),
  );
  expect(names.join(', ')).toBe(pairs);
});
