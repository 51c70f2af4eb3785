import { expect, test } from 'vitest';
import { translate } from '../compare/translate.ts';
import { createEngine } from '../index.ts';

test.each(['kustomize', 'kubectl'])(
  'in %s, removing the last key of a map is derived as that, and not as removing the map',
  (tool) => {
    const resource = 'apiVersion: v1\nkind: Pod\nmetadata: {name: p, annotations: {owner: a}, labels: {tier: b}}\n';
    const json = '- {op: remove, path: /metadata/annotations/owner}\n- {op: remove, path: /metadata/labels/tier}';
    const derived = translate(createEngine(), { tool, resource, patches: { json, merge: '', strategic: '' } }, 'json');
    expect(derived).toHaveLength(2);
    for (const { type, patch, caveat } of derived) {
      expect(patch).toMatch(/labels:\n +tier: null\n +annotations:\n +owner: null/);
      if (tool === 'kustomize' && type === 'strategic')
        expect(caveat).toContain('Without a `target`, this patch works');
      else expect(caveat).toBeUndefined();
    }
  },
);
