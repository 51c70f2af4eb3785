// Builds shell commands that run the real kustomize in a temporary folder. Each is one line, so it pastes unchanged.
import { shellQuote } from '../../shell-quote.ts';

/** Runs the steps in a subshell, until one fails. `$scratch` is a new folder that is removed afterwards. */
export function inScratchFolder(steps: readonly string[]): string {
  return `(${['scratch=$(mktemp -d)', `trap 'rm -rf "$scratch"' EXIT`, ...steps].join(' && ')})`;
}

export function scratchPath(name: string): string {
  return `"$scratch"/${shellQuote(name)}`;
}

export function writeScratchFile(name: string, text: string): string {
  const escaped = text.replace(/[\\\p{Cc}\p{Cf}\u2028\u2029]/gu, printfEscape);
  return `printf ${escaped === text ? '%s' : '%b'} ${shellQuote(escaped)} > ${scratchPath(name)}`;
}

function printfEscape(character: string): string {
  if (character === '\n') return '\\n';
  if (character === '\\') return '\\\\';
  return Array.from(new TextEncoder().encode(character), (byte) => `\\0${byte.toString(8).padStart(3, '0')}`).join('');
}
