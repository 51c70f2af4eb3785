/** Control characters other than line ends and tabs, and the ones that reorder text. */
const CONTROL = /(?!\r\n)[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Replaces each control character with one visible character, so that a file cannot send commands to the terminal. */
export function printable(text: string): string {
  return text.replace(CONTROL, (character) =>
    character < ' ' ? String.fromCharCode(0x2400 + character.charCodeAt(0)) : '\ufffd',
  );
}

/** One line on stderr. */
export function say(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

export function wantsColour(stream: NodeJS.WriteStream = process.stderr): boolean {
  const { env } = process;
  if (env.FORCE_COLOR) return env.FORCE_COLOR !== '0';
  return stream.isTTY && !env.NO_COLOR && env.TERM !== 'dumb';
}
