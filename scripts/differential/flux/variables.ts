import type { Fields, Value } from '../plain-values.ts';
import type { Random } from '../random.ts';

const NAMES = ['A', 'B', 'long_name', 'UNSET'];
const TEXTS = ['shop', 'Shop.example.com', 'a/b/c.tar.gz', 'v1.2.3', 'two words', 'größe', 'a\nb\n', 'a-a-a', ''];
const TYPED = ['8080', '1.10', '0644', '1e3', 'true', 'yes', 'null', '~', '2024-01-02', '12345678901234567890', '0x1f'];
const SYNTAX = ['"8080"', "'x'", '[1, a]', '{a: b}', 'a # b', 'a: b', '*.example.com', '${B}', '$$', '"', '- a'];

export function variables(random: Random): Fields {
  const value = (): Value =>
    random.chance(0.04)
      ? random.pick([7, 2.5, true])
      : random.pick(random.pick([TEXTS, TEXTS, TEXTS, TYPED, TYPED, SYNTAX]));
  const names = [...random.subset(NAMES.slice(0, -1), 0.8), ...(random.chance(0.02) ? ['bad-name'] : [])];
  return Object.fromEntries(names.map((name) => [name, value()]));
}

function expression(random: Random, depth = 0): string {
  const word = (): string =>
    depth < 2 && random.chance(0.15)
      ? expression(random, depth + 1)
      : random.pick(['a', '.', 'x y', '80', '-', '\\/', '$$']);
  const pattern = (): string => random.pick(['*.', '.*', '*/', '/*', 'a', '?', '*', '[a-s]', '[^a]*', 'v', 'a*a']);
  const name = random.pick(NAMES);
  if (random.chance(0.01))
    return random.pick(['${}', '${A', '${A-b}', '${A[@]}', '${A/x}', '${A::1}', '${ A}', '${#}', '${A#}']);
  const operation = random.pick<() => string>([
    () => '',
    () => '',
    () => '',
    () => random.pick([':=', ':-', '=', ':+', ':?']) + random.several(0, 2, word).join(''),
    () => random.pick([',', ',,', '^', '^^', ',^']),
    () => `:${random.pick(['0', '1', '7', ' -2', 'x'])}${random.pick(['', ':0', ':2', ':40'])}`,
    () => random.pick(['#', '##', '%', '%%']) + pattern(),
    () => `${random.pick(['/', '//', '/#', '/%'])}${word()}/${random.chance(0.8) ? word() : ''}`,
  ]);
  return random.chance(0.05) ? `\${#${name}}` : `\${${name}${operation()}}`;
}

export function template(random: Random): string {
  const plain = (): string =>
    random.pick(['x', 'https://', '-v', ' ', '$A', '$$', '$${A}', '$(A)', '\n', 'some words '.repeat(7)]);
  return random.several(1, 3, () => (random.chance(0.7) ? expression(random) : plain())).join('');
}
