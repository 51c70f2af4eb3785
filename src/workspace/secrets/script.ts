// Finds what is secret in kubectl commands. It reads them without running them, so that it works where they fail.
import { Flags } from '../../engine/exports/cluster.ts';
import { type Command, readCommandLine } from '../../engine/exports/run.ts';
import { shellQuote } from '../../engine/exports/support.ts';
import { type Scalar, type Source, type Span, stringNode } from '../../engine/exports/yaml.ts';
import { maskValuesInLine, mentionsSecret } from './loose-text.ts';
import { EVERY_KEY, type Masker } from './masker.ts';
import type { Aim } from './survey.ts';

export interface ScriptParts {
  /** The YAML in the script: here-documents and inline patches. Each has a file name of its own. */
  readonly sources: Source[];
  /** For those, and for the patch files that the commands name. */
  readonly aims: Map<string, Aim>;
}

const KUBECTL = /^(?:\S*\/)?(?:kubectl|k|oc)(?:\.exe)?$/;
const SECRET_TYPE = /(?:^|,)secrets?(?:$|[/.,])/i;
/** A prompt, or the mark of a command that is commented out. */
const LEAD = /[\ufeff \t]*(?:#+[ \t]*(?=(?:\$ +)?(?:kubectl|k|cat|echo) ))?(?:\$ +)?/y;
/** Any other flag of a command that writes a Secret may be a misspelt `--from-literal` or `--patch`. */
const PUBLIC_FLAGS =
  /^(?:namespace|filename|kustomize|output|type|dry-run|validate|field-manager|subresource|context|kubeconfig|cert|docker-\w+)$/;
const SECRET_FLAGS = /^(?:docker-password|password|token)$/;

/** Masks the values in the commands' own words, and returns the parts that are left to mask as YAML. */
export function maskScript(script: Source, masker: Masker): ScriptParts {
  const parts: ScriptParts = { sources: [], aims: new Map() };
  const { text } = script;
  const hasSecrets = /secret/i.test(text) || mentionsSecret(text);
  const embed = (at: Span, inner: string, aim: Aim, write: (masked: string) => string): void => {
    const source = masker.texts.embedded(at, { file: `${script.file}\0${at.start}`, text: inner }, write);
    parts.sources.push(source);
    parts.aims.set(source.file, aim);
  };

  for (let start = 0; start < text.length; ) {
    LEAD.lastIndex = start;
    start += LEAD.exec(text)?.[0].length ?? 0;
    const line = readCommandLine(text, start);
    const end = Math.min(line?.end ?? (text.indexOf('\n', start) + 1 || text.length), text.length);
    const isInputSecret = line?.commands.some(makesSecretOfInput);
    for (const command of line?.commands ?? []) {
      const words = command.extents.map((extent, index) =>
        stringNode(command.words[index] as string, { source: script, ...extent }),
      );
      const program = words.findIndex((word) => KUBECTL.test(word.text));
      const aim = program < 0 ? undefined : maskFlags(new Flags(words.slice(program + 1)), masker, parts, embed);
      if (command.inputAt) {
        const at = { source: script, ...command.inputAt };
        const input = text.slice(at.start, at.end);
        if (isInputSecret) masker.texts.replace(at, `${masker.placeholders.text(input.trimEnd())}\n`);
        else embed(at, input, aim ?? 'unknown', (masked) => masked);
      }
      if (hasSecrets && program < 0 && !isCat(command)) maskOther(words, masker);
    }
    if (hasSecrets && !line) maskLoosely({ source: script, start, end }, masker);
    start = end;
  }
  return parts;
}

type Embed = (at: Span, text: string, aim: Aim, write: (masked: string) => string) => void;

/** Returns what the command's patch is for, if it has one. */
function maskFlags(flags: Flags, masker: Masker, { aims }: ScriptParts, embed: Embed): Aim | undefined {
  const operands = flags.operands.map(({ text }) => text);
  const isSecret = operands.some((operand) => SECRET_TYPE.test(operand));
  const aim = isSecret ? 'secret' : flags.all('filename').length > 0 || operands.length < 2 ? 'maybe-secret' : 'other';
  const writesSecret = isSecret && /^(?:create|patch)$/.test(operands[0] ?? '');
  const aimAt = (path: string): void => {
    for (const file of masker.filesMeantBy('', path)) if (aims.get(file) !== 'secret') aims.set(file, aim);
  };
  for (const { name, word, value } of flags.given) {
    if (!value) continue;
    // A value may share its word, and its quotes, with the flag.
    const isJoined = value.start < word.end;
    const at = isJoined ? word : value;
    const lead = isJoined ? word.text.slice(0, word.text.length - value.text.length) : '';
    const write = (masked: string): string => (lead && shellQuote(lead)) + shellQuote(masked);
    const replace = (masked: string): void => {
      if (masked !== value.text) masker.texts.replace(at, write(masked));
    };
    const [, shown] = /^\$\((?:cat |< ?)\s*(\S+)\)$/.exec(value.text) ?? [];
    if (name === 'patch-file' || (name === 'patch' && shown)) aimAt(shown ?? value.text);
    else if (name === 'patch') embed(at, value.text, aim, write);
    else if (SECRET_FLAGS.test(name)) replace(masker.placeholders.text(value.text));
    else if (!isSecret) continue;
    else if (name === 'from-literal')
      replace(value.text.replace(/^([^=]*=)?(.*)$/s, (_, key = '', secret) => key + masker.placeholders.text(secret)));
    else if (/^(?:from-file|from-env-file|key)$/.test(name))
      for (const entry of value.text.split(',')) masker.generatorFile('', entry, name === 'from-env-file', EVERY_KEY);
    else if (writesSecret && !PUBLIC_FLAGS.test(name) && !/^(?:true|false|-\w)$/.test(value.text))
      replace(masker.placeholders.text(value.text));
  }
  // A space after `=`, or a misspelt flag, makes an operand of the value.
  if (isSecret && operands[0] === 'create') maskWords(flags.operands.slice(4), masker);
  // So does a forgotten `-p` of the patch.
  if (operands[0] === 'patch') {
    for (const word of flags.operands.filter(({ text }) => /[{[:]/.test(text))) embed(word, word.text, aim, shellQuote);
  }
  return operands.includes('patch') ? aim : undefined;
}

function makesSecretOfInput({ words }: Command): boolean {
  return words.includes('secret') && words.includes('create') && words.some((word) => word.endsWith('/dev/stdin'));
}

function isCat({ words: [program] }: Command): boolean {
  return program === 'cat';
}

/** `echo hunter2 | base64`, `PASSWORD=hunter2` or a line of output. The name of a program or a key stays. */
function maskOther(words: readonly Scalar[], masker: Masker): void {
  const hasName = words.length > 1 && /^[a-z]+$|:$/.test(words[0]?.text ?? '');
  maskWords(words.slice(hasName ? 1 : 0), masker);
}

function maskWords(words: readonly Scalar[], masker: Masker): void {
  for (const word of words.filter(({ text }) => !/^(?:-\w{1,3}|base64|[\w.-]+:)$/.test(text))) {
    const [, key = '', secret = ''] = /^([\w.-]+=(?!=*$))?(.*)$/s.exec(word.text) ?? [];
    const masked = masker.placeholders.once(secret, 'a word among commands for Secrets');
    if (masked !== secret) masker.texts.replace(word, key + masked);
  }
}

/** For a line with a quote that never closes. Its words up to the first flag stay. */
function maskLoosely(at: Span, masker: Masker): void {
  const line = at.source?.text.slice(at.start, at.end) ?? '';
  const [, head = '', rest = ''] = /^((?:kubectl|k) [\w ./-]*=?)?(.*)$/s.exec(line) ?? [];
  masker.texts.replace(at, head + maskValuesInLine(rest, (part) => masker.placeholders.part(part)));
}
