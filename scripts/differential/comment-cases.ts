// Builds whose result depends on comments: a replacement inside a YAML string, and merges that empty commented fields.
import type { Case } from '../../src/engine/testing/cases.ts';
import type { Random } from './random.ts';

const SCALARS = ['word', 'two words', '12', 'true', '"quoted"', "'single'", '', '~', '!!str 5', '!Ref name', '"a # b"'];
const TEMPLATES = ['{{ .Values.name }}', '{{name}}', '"{{ .Quoted }}"', 'at {{ .Time }}', '{{ a | b "c" }}'];

/** A block map whose last key is `target`, with comments and blank lines in every kind of place. */
export function commentedYaml(random: Random): string {
  let count = 0;
  const comment = (): string => `${random.pick(['# ', '# ', '#', '## '])}c${count++}`;
  const behind = (): string => (random.chance(0.2) ? `${random.pick([' ', '  '])}${comment()}` : '');
  const between = (indent: number): string => {
    const line = (): string => {
      const column = random.chance(0.6) ? indent : random.pick([0, 2, 4, 6, indent + 1, indent + 2]);
      return random.chance(0.35) ? '\n' : `${' '.repeat(column)}${comment()}\n`;
    };
    return random.chance(0.3) ? random.several(1, 4, line).join('') : '';
  };

  function flow(indent: number): string {
    const [open, close] = random.pick(['[]', '{}']);
    const items = random.several(
      0,
      3,
      (index) => `${open === '{' ? `k${index}: ` : ''}${random.pick(['a', '"b"', '[c]'])}`,
    );
    if (random.chance(0.6)) return `${open}${items.join(', ')}${close}`;
    const margin = ' '.repeat(indent + 2);
    const lines = items.map((item, index) => {
      const comma = index < items.length - 1 || random.chance(0.5) ? ',' : '';
      return `${between(indent + 2)}${margin}${item}${comma}${behind()}\n`;
    });
    return `${open}${behind()}\n${lines.join('')}${between(indent + 2)}${margin}${close}`;
  }

  /** Generates the text that follows a colon or a dash. */
  function value(indent: number, depth: number, inList: boolean): string {
    const anchor = random.chance(0.05) ? ` &a${count++}` : '';
    const margin = ' '.repeat(indent + 2);
    const form = random.pick(depth > 2 ? ['scalar'] : ['scalar', 'scalar', 'map', 'map', 'list', 'flow', 'other']);
    if (form === 'scalar') return `${anchor} ${random.pick(random.chance(0.1) ? TEMPLATES : SCALARS)}${behind()}\n`;
    if (form === 'flow') return `${anchor} ${flow(indent)}${behind()}\n`;
    if (form === 'other') {
      if (random.chance(0.3)) return `${behind()}\n${between(indent + 2)}${margin}below${behind()}\n`;
      return `${anchor} ${random.pick(['|', '|-', '>', '>-', '|+'])}${behind()}\n${margin}text\n${margin}more\n`;
    }
    const inner = indent + random.pick(form === 'list' && !inList ? [0, 2] : [2, 2, 4]);
    if (inList && !anchor && random.chance(0.8)) return ` ${block(form, indent + 2, depth + 1, true).trimStart()}`;
    return `${anchor}${behind()}\n${block(form, inner, depth + 1, false)}`;
  }

  function block(form: string, indent: number, depth: number, onDashLine: boolean): string {
    const entry = (index: number): string =>
      `${index === 0 && onDashLine ? '' : between(indent)}${' '.repeat(indent)}${form === 'map' ? `k${index}:` : '-'}${value(indent, depth, form === 'list')}`;
    return random.several(1, 3, entry).join('');
  }

  const start = random.chance(0.1) ? `${between(0)}---\n` : '';
  const target = `${between(0)}target:${random.chance(0.8) ? ' old' : '\n  a: b'}${behind()}\n`;
  const more = random.chance(0.6) ? `${between(0)}last:${value(0, 0, false)}` : '';
  const text = `${start}${block('map', 0, 0, false)}${target}${more}${between(0)}`;
  if (random.chance(0.15)) return text.replaceAll('\n', random.pick(['\r\n', '\r\n', '\r']));
  if (random.chance(0.05)) return `\ufeff${text}`;
  return random.chance(0.2) ? text.trimEnd() : text;
}

export function embeddedYamlCase(random: Random): Case {
  const fieldPaths = random.pick(['[data.config.target]', '[data.config.added], options: {create: true}']);
  return {
    files: {
      'kustomization.yaml': `resources: [source.yaml]
configMapGenerator: [{name: app, files: [config]}]
replacements:
- source: {name: source, fieldPath: data.value}
  targets: [{select: {name: app}, fieldPaths: ${fieldPaths}}] # not copied
`,
      'source.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: source\ndata:\n  value: new # copied\n',
      config: commentedYaml(random),
    },
  };
}

/** Pod fields, each as its parent, its name, an entry to put in it, and a patch that removes that entry. */
const EMPTIED = [
  ['metadata', 'labels', 'a: b', 'a: null'],
  ['metadata', 'annotations', 'a: b', 'a: null'],
  ['spec', 'nodeSelector', 'a: b', 'a: null'],
  ['spec', 'volumes', '- name: v', '- {name: v, $patch: delete}'],
  ['spec', 'tolerations', '- key: k', '[]'],
  ['spec', 'securityContext', 'runAsUser: 1', '$patch: replace'],
] as const;

export function emptiedFieldCase(random: Random): Case {
  const comment = (): string => random.pick(['', ' # note']);
  const pod = (fields: readonly (typeof EMPTIED)[number][], column: 2 | 3): string => {
    const under = (parent: string): string =>
      fields
        .flatMap((field) =>
          field[0] === parent ? `  ${field[1]}:${comment()}\n    ${field[column]}${comment()}\n` : [],
        )
        .join('');
    const spec = under('spec');
    return `apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n${under('metadata')}${spec && `spec:${comment()}\n${spec}`}`;
  };
  const files: Record<string, string> = {
    'pod.yaml': `${random.pick(['', '# A\n', '# A\n\n'])}${pod(random.subset(EMPTIED, 0.7), 2)}`,
  };
  const patches = random.several(1, 3, (index) => {
    const isJson = random.chance(0.2);
    files[`${index}.yaml`] = isJson
      ? '- {op: add, path: /x, value: 1}\n'
      : pod(random.subset(EMPTIED, 0.3), random.pick([2, 3, 3]));
    return `- {path: ${index}.yaml${isJson || random.chance(0.3) ? ', target: {kind: Pod}' : ''}}\n`;
  });
  const more = random.pick(['', '', 'commonAnnotations: {c: d}\n', 'labels: [{pairs: {c: d}}]\n', 'namePrefix: x-\n']);
  return { files: { ...files, 'kustomization.yaml': `resources: [pod.yaml]\n${more}patches:\n${patches.join('')}` } };
}

export function commentCase(random: Random): Case {
  return random.pick([embeddedYamlCase, emptiedFieldCase])(random);
}
