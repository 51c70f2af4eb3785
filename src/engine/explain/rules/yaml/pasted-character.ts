// Characters that web pages and word processors put in place of those that YAML uses.

import type { Trace } from '../../../trace/trace.ts';
import { counted } from '../../../words.ts';
import { replaceSpan } from '../../../yaml/edit/index.ts';
import { entriesOf, type Node, type Scalar } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { building, configMap } from '../../examples.ts';
import type { Finding, RuleContext } from '../../finding.ts';
import { ruleOverTexts } from './readings.ts';

export const PASTED_CHARACTER: readonly Entry[] = [
  {
    code: 'pasted-character',
    title: 'Curly quotes or non-breaking spaces were pasted in',
    explanation:
      'Web pages and word processors swap quotes, spaces and hyphens for look-alikes. YAML takes those for ordinary text, so they end up in keys and values.',
    example: () => building('', { 'app.yaml': configMap('settings', '  mode: “live”\n') }),
  },
];

interface Impostor {
  readonly name: string;
  /** Where in an unquoted key or value it is no ordinary text. */
  readonly inKey: RegExp;
  readonly inValue: RegExp;
  readonly effect: string;
  readonly why: string;
  readonly title: string;
  mend(text: string): string;
}

const IMPOSTORS: readonly Impostor[] = [
  {
    name: 'Curly quotes',
    inKey: /[“”‘’]/,
    inValue: /^(?:[\w.-]+=)?[“”‘’][^“”]*[“”‘’"']$|^[“‘]\S*$|^[^\s“‘]*”$/,
    effect: 'become part of the text',
    why: 'YAML quotes with `"` and `\'` only. Any other quotation mark is a character like the rest.',
    title: 'Use straight quotes',
    mend: (text) => text.replace(/[“”]/g, '"').replace(/[‘’]/g, "'"),
  },
  {
    name: 'Non-breaking spaces',
    inKey: /\u00a0/,
    inValue: /^\u00a0|\u00a0$|^-\u00a0|^[\w./-]+:\u00a0|\u00a0#/,
    effect: 'are read as text, not as spaces',
    why: 'U+00A0 looks like a space, but it neither indents nor separates. It becomes part of the key or value beside it.',
    title: 'Use ordinary spaces',
    mend: (text) => text.replaceAll('\u00a0', ' '),
  },
  {
    name: 'Invisible characters',
    inKey: /[\u200b\u2060\ufeff]/,
    inValue: /^[\u200b\u2060\ufeff]|[\u200b\u2060\ufeff]$/,
    effect: 'become part of the text',
    why: 'A zero-width space, or a byte order mark past the start of a file, makes a name differ from the one that it looks like.',
    title: 'Remove the invisible characters',
    mend: (text) => text.replace(/[\u200b\u2060\ufeff]/g, ''),
  },
  {
    name: 'Long dashes',
    inKey: /^[–—]/,
    inValue: /^[–—]-?[a-z][\w-]+(?:=|$)/,
    effect: 'stand where hyphens belong',
    why: 'Editors turn `-` and `--` into typographic dashes, which neither YAML nor a program takes for hyphens.',
    title: 'Use hyphens',
    mend: (text) => text.replace(/^[–—]-?/, /^.\s/.test(text) ? '-' : '--'),
  },
];

const ANY = /[\u00a0\u200b\u2060–—‘’“”]|(?!^)\ufeff/;

const inTexts = ruleOverTexts(({ source, documents }) => {
  if (!ANY.test(source.text)) return [];
  const found = new Map<Impostor, Scalar[]>(IMPOSTORS.map((impostor) => [impostor, []]));
  function check(scalar: Scalar, place: 'inKey' | 'inValue'): void {
    if (scalar.style !== 'plain' || !ANY.test(` ${scalar.text}`)) return;
    for (const impostor of IMPOSTORS) if (impostor[place].test(scalar.text)) found.get(impostor)?.push(scalar);
  }
  function visit(node: Node): void {
    if (node.kind === 'scalar') check(node, 'inValue');
    else if (node.kind === 'list') node.items.forEach(visit);
    for (const [key, value] of entriesOf(node)) {
      check(key, 'inKey');
      if (key.text !== 'description') visit(value);
    }
  }
  documents.forEach(visit);
  return [...found].flatMap(([{ name, effect, why, title, mend }, scalars]): Finding[] => {
    const [first] = scalars;
    if (!first) return [];
    const edits = [...new Set(scalars)].map((scalar) =>
      replaceSpan(scalar, mend(source.text.slice(scalar.start, scalar.end))),
    );
    return [
      {
        code: 'pasted-character',
        severity: 'warning',
        message: `${name} ${effect}${scalars.length > 1 ? `, in ${counted(scalars.length, 'place')}` : ''}`,
        at: first,
        label: 'probably pasted from a web page',
        why,
        candidates: () => [candidate(title, edits)],
      },
    ];
  });
});

/** Where such a character makes the run fail, the failure's own explanation names it. */
export function pastedCharacters(trace: Trace, context: RuleContext): readonly Finding[] {
  return trace.stop ? [] : inTexts(trace, context);
}
