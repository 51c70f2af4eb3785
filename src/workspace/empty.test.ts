import { expect, test } from 'vitest';
import { createEngine } from '../engine/index.ts';
import { emptyWorkspace } from './empty.ts';
import { resultOf } from './run.ts';

test.each(['kustomize', 'kubectl', 'cluster'])('a new %s workspace has no problem', (mode) => {
  const result = resultOf(createEngine(), emptyWorkspace(mode));
  expect([result.exit, result.explain()]).toEqual([0, []]);
});
