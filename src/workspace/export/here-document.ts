/** The two parts of a here-document that holds `text` as it is: the redirection, and the lines that follow the command. */
export function hereDocument(text: string): { redirection: string; body: string } {
  const longest = [...text.matchAll(/^EOF(_*)/gm)].reduce(
    (most, [, marks = '']) => Math.max(most, marks.length + 1),
    0,
  );
  const delimiter = `EOF${'_'.repeat(longest)}`;
  return { redirection: `<<'${delimiter}'`, body: `\n${text}${delimiter}` };
}

export function withInput(command: string, text: string): string {
  const { redirection, body } = hereDocument(text);
  return `${command} ${redirection}${body}`;
}
