// A value that a replacement copies into a Secret is as secret as the Secret.
import { entriesOf, get, getIn, itemsOf, type Node, textOf } from '../../engine/exports/yaml.ts';
import { DATA_KEY, type Masker } from './masker.ts';
import { aimOf, fieldsOf, kindOf, type Survey, scalarsIn } from './survey.ts';

export function maskReplacementSources(maps: Survey['maps'], masker: Masker): void {
  for (const { map: replacement } of maps) {
    const paths = itemsOf(get(replacement, 'targets'))
      .filter((target) => aimOf(get(target, 'select')) !== 'other')
      .flatMap((target) => fieldsOf(target, /^fieldPaths?$/i).flatMap((node) => scalarsIn(node)))
      .map(({ text }) => text.split('.')[0] ?? '')
      .filter((first) => DATA_KEY.test(first));
    if (paths.length === 0) continue;
    const encoded = paths.every((first) => first === 'data');
    for (const value of fieldsOf(replacement, /^sourceValue$/i)) masker.value(value, encoded);

    const source = get(replacement, 'source');
    const path = textOf(fieldsOf(source, /^fieldPath$/i)[0]).replace(/[\\[\]]/g, '');
    if (/^(|metadata\.name(space)?|kind)$/.test(path)) continue;
    const [kind, name] = [kindOf(source), textOf(get(source, 'name'))];
    // By the time the replacement runs, its source may have gained a prefix.
    const isNamed = (node: Node): boolean =>
      name === '' || name.includes(textOf(getIn(node, ['metadata', 'name']) ?? get(node, 'name')));
    for (const { map, top, under } of maps) {
      const isGenerator = /^configMapGenerator$/i.test(under || kindOf(map));
      if (isGenerator && /^(ConfigMap)?$/.test(kind) && isNamed(map)) {
        masker.generator(map, (key) => path === 'data' || `${path}.`.startsWith(`data.${key}.`));
      } else if (top && (kind === '' || kindOf(map) === kind) && isNamed(map)) {
        for (const node of nodesAt(map, path)) masker.value(node, encoded);
      }
    }
  }
}

/** `path` is a field path without its brackets and escapes, so that a key with dots in it still matches. */
function nodesAt(node: Node, path: string): Node[] {
  if (path === '' || node.kind === 'scalar') return [node];
  const steps: [string, Node][] = entriesOf(node).map(([key, value]) => [key.text, value]);
  itemsOf(node).forEach((item, index) => {
    const matchers = entriesOf(item).map(([key, value]) => `${key.text}=${textOf(value)}`);
    for (const step of ['*', String(index), `=${textOf(item)}`, ...matchers]) steps.push([step, item]);
  });
  return steps.flatMap(([step, child]) =>
    `${path}.`.startsWith(`${step}.`) ? nodesAt(child, path.slice(step.length + 1)) : [],
  );
}

/** Each `delimiter` that a replacement splits values at. */
export function delimitersIn(texts: readonly string[]): string[] {
  const written = texts.flatMap((text) => [
    ...text.matchAll(/\bdelimiter"?: *(?:"([^"\n]+)"|'([^'\n]+)'|([^\s,}]+))/g),
  ]);
  return [...new Set(written.map((match) => match.slice(1).join('')))];
}
