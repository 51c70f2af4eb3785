// npm run record:argocd -- [--all] FILE...: writes what Argo CD answers into fixture files.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { isCollection, parseDocument, type YAMLSeq } from 'yaml';
import { type ArgoCase, objectOf } from '../src/engine/testing/argocd-cases.ts';
import { askArgoCd } from './real-argocd.ts';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { all: { type: 'boolean' } } });

for (const file of positionals) {
  const document = parseDocument(readFileSync(file, 'utf8'), { merge: true });
  if (document.errors.length > 0) throw document.errors[0];
  const fixtures: ArgoCase[] = document.toJS({ maxAliasCount: -1 });
  for (const [index, fixture] of fixtures.entries()) {
    if (fixture.expect && !values.all) continue;
    const answer = await askArgoCd(objectOf(fixture), fixture.files);
    const node = document.createNode(answer);
    // One line for each object.
    for (const object of (node.get('objects') as YAMLSeq | undefined)?.items ?? [])
      if (isCollection(object)) object.flow = true;
    document.setIn([index, 'expect'], node);
    console.log(`${fixture.name}: ${'error' in answer ? answer.error.slice(0, 200) : answer.objects.length}`);
  }
  writeFileSync(file, document.toString({ lineWidth: 0, flowCollectionPadding: false }));
}
