// A kubectl patch as a shell handed it over, which is not as it was typed.
import { PATCH_FILE } from '../../../../input.ts';
import type { Trace } from '../../../../trace/trace.ts';
import type { Source } from '../../../../yaml/node.ts';
import { sourceOf } from '../../../../yaml/source.ts';
import { error, type Finding } from '../../../finding.ts';

/** A key, or a value up to the next comma or bracket. Only a value may hold a colon, as an image does. */
const BARE_WORD = /(?<=[{,]\s*)[^\s{}[\],:]+(?=\s*:)|(?<=[:[,]\s*)[^\s{}[\],](?:[^{}[\],]*[^\s{}[\],])?/g;
const LITERAL = /^(?:true|false|null|-?\d+(?:\.\d+)?)$/;

export function shellDamage({ tool, input, stop }: Trace): Finding[] | undefined {
  if (tool !== 'kubectl' || stop?.failure.at.source?.file !== PATCH_FILE) return undefined;
  const source = sourceOf(PATCH_FILE, input.files[PATCH_FILE] ?? '');
  const text = source.text.trim();
  if (text.includes('\n') || text.length > LONGEST_COMMAND) return undefined;
  if (/^[\w$-]+:\\n/.test(text)) {
    return finding(source, {
      message: 'This patch has `\\n` where its line breaks belong',
      label: 'all on one line',
      why: "Between ordinary quotes, a shell passes `\\n` on as two characters. Bash makes line breaks of them in `$'…'`.",
      title: 'Turn each `\\n` into a line break',
      mended: text.replaceAll('\\n', '\n'),
    });
  }
  const inner = text.replace(/^'(.*)'$/, '$1');
  if (!/^\[?\s*\{\s*[\w$-]+:\S/.test(inner) || /["']/.test(inner)) return undefined;
  return finding(source, {
    message: 'This patch has lost its double quotes',
    label: 'no longer JSON',
    why: 'A shell takes away the double quotes that it reads as its own. Command Prompt and older PowerShell do so even between single quotes. `--patch-file` works in every shell.',
    title: 'Put the double quotes back',
    mended: inner.replace(BARE_WORD, (word) => (LITERAL.test(word) ? word : JSON.stringify(word))),
  });
}

const LONGEST_COMMAND = 8000;

type Damage = Pick<Finding, 'message' | 'label' | 'why'> & { readonly title: string; readonly mended: string };

function finding(source: Source, { title, mended, ...words }: Damage): Finding[] {
  return error('yaml-syntax', {
    ...words,
    at: { source, start: source.text.search(/\S/), end: source.text.trimEnd().length },
    candidates: () => [{ title, changes: { [PATCH_FILE]: `${mended}\n` } }],
  });
}
