// The parameters that a generator gives: one map for each Application (argo-cd: applicationset/generators).
import { fail } from '../../../failure.ts';
import { baseName, joinPath } from '../../../kustomize/files/paths.ts';
import { meets, type Requirement } from '../../../resource/label-selector.ts';
import { code } from '../../../words.ts';
import {
  entriesOf,
  get,
  getKey,
  itemsOf,
  type MapNode,
  type Node,
  type Scalar,
  textOf,
  withField,
} from '../../../yaml/node.ts';
import { fromPlain } from '../../../yaml/plain.ts';
import { readYamlAsJson } from '../../../yaml/read-json.ts';
import { withChildren } from '../../../yaml/rewrite.ts';
import { inlineSource } from '../../../yaml/source.ts';
import type { Rendering } from '../../rendering.ts';
import type { Repository } from '../../repository.ts';
import { deployedSource } from '../application.ts';
import { pathGlob } from '../glob.ts';
import { type Filler, flattened, isGoTemplate, normalise } from './template.ts';

/** `type` is the key that names the generator. */
export function parametersOf(generator: Node, type: Scalar, fillWith: Filler, rendering: Rendering): MapNode[] {
  const config = get(generator, type.text) as Node;
  const isGo = isGoTemplate(get(rendering.object, 'spec'));
  const files = type.text === 'git' && itemsOf(get(config, 'directories')).length === 0 && getKey(config, 'files');
  if (files) fail({ kind: 'argocd-not-expanded', at: files, what: 'the `git` generator of files' });
  if (type.text !== 'list' && type.text !== 'git')
    fail({ kind: 'argocd-not-expanded', at: type, what: `the ${code(type.text)} generator` });
  const all = type.text === 'list' ? listed(config, isGo) : ofFolders(config, isGo, fillWith, rendering);
  const requirements = requirementsOf(get(generator, 'selector'));
  return all.filter((parameters) => requirements.every((requirement) => meets(flattened(parameters), requirement)));
}

function listed(list: Node, isGo: boolean): MapNode[] {
  const elements = itemsOf(get(list, 'elements'));
  for (const [key, value] of isGo ? [] : elements.flatMap(entriesOf)) {
    for (const [{ text }, at] of key.text === 'values' && value.kind === 'map'
      ? entriesOf(value)
      : [[key, value] as const])
      if (at.kind !== 'scalar' || at.tag !== 'str') fail({ kind: 'argocd-element-not-string', at, key: text });
  }
  const yaml = get(list, 'elementsYaml');
  const more = yaml?.kind === 'scalar' ? itemsOf(readYamlAsJson(inlineSource(yaml))) : [];
  return [...elements, ...more].filter((element) => element.kind === 'map');
}

function ofFolders(git: Node, isGo: boolean, fillWith: Filler, rendering: Rendering): MapNode[] {
  const rules = itemsOf(get(git, 'directories')).map((entry) => ({
    at: get(entry, 'path') ?? entry,
    pattern: pathGlob(textOf(get(entry, 'path'))),
    excludes: textOf(get(entry, 'exclude')) === 'true',
  }));
  const root = rendering.rootOf(deployedSource(git));
  const prefix = textOf(get(git, 'pathParamPrefix'));
  const values = get(git, 'values');
  return foldersIn(root, rendering.around.repository).flatMap((path) => {
    const matching = rules.filter(({ pattern }) => pattern.test(path));
    if (!matching[0] || matching.some(({ excludes }) => excludes)) return [];
    const names = { basename: baseName(path), basenameNormalized: normalise(baseName(path)) };
    const segments = path.split('/');
    const flat = [
      ['path', path],
      ...Object.entries(names).map(([name, value]) => [`path.${name}`, value]),
      ...segments.map((segment, index) => [`path[${index}]`, segment]),
    ];
    const given = isGo ? { path: { path, ...names, segments } } : Object.fromEntries(flat);
    const parameters = fromPlain(prefix ? { [prefix]: given } : given, matching[0].at) as MapNode;
    if (values?.kind !== 'map') return parameters;
    const fill = fillWith(parameters);
    return withField(
      parameters,
      'values',
      withChildren(values, (value) => (value.kind === 'scalar' ? fill(value) : value)),
    );
  });
}

/** At any depth, by their paths from `dir`. Hidden ones are left out. */
function foldersIn(dir: string, repository: Repository): string[] {
  const { tree } = repository;
  return repository.list(dir).flatMap((name) => {
    const path = joinPath(dir, name);
    if (name.startsWith('.') || tree.contents.has(path) || tree.real(path) !== path) return [];
    return [name, ...foldersIn(path, repository).map((below) => `${name}/${below}`)];
  });
}

const OPERATORS: Record<string, Requirement['operator']> = {
  In: 'in',
  NotIn: 'notin',
  Exists: 'exists',
  DoesNotExist: 'absent',
};

function requirementsOf(selector: Node | undefined): Requirement[] {
  return [
    ...entriesOf(get(selector, 'matchLabels')).map(
      ([key, value]): Requirement => ({ key: key.text, operator: 'in', values: [textOf(value)] }),
    ),
    ...itemsOf(get(selector, 'matchExpressions')).map((expression) => ({
      key: textOf(get(expression, 'key')),
      operator: OPERATORS[textOf(get(expression, 'operator'))] ?? 'in',
      values: itemsOf(get(expression, 'values')).map(textOf),
    })),
  ];
}
