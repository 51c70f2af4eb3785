/** Writes text piece by piece, with go-yaml's rules for spaces, line breaks and comments (go-yaml: emitterc.go). */
export class LineWriter {
  text = '';
  /** The column that new lines are indented to, or -1 outside any collection. */
  indent = -1;
  #column = 0;
  #afterSpace = true;
  /** Whether the line holds nothing but indentation and dashes. */
  #inIndentation = true;
  /** A foot comment is followed by a blank line, if the next line has this indentation. */
  #footIndent = -1;

  get atLineStart(): boolean {
    return this.#column === 0;
  }

  get inIndentation(): boolean {
    return this.#inIndentation;
  }

  /** Writes a word, with a space before it unless there is one already. */
  word(word: string): void {
    this.attach(this.#afterSpace ? word : ` ${word}`);
  }

  attach(text: string): void {
    const lineStart = text.lastIndexOf('\n') + 1;
    this.text += text;
    this.#column = (lineStart > 0 ? 0 : this.#column) + text.length - lineStart;
    this.#afterSpace = this.#inIndentation = this.#column === 0;
  }

  /** `[` or `{`, which needs no space after it. */
  open(bracket: string): void {
    this.word(bracket);
    this.#afterSpace = true;
  }

  /** `-`, `?` or `:` at the start of a line, after which a nested block stays on that line. */
  lead(indicator: string): void {
    const wasInIndentation = this.#inIndentation;
    this.word(indicator);
    this.#inIndentation = wasInIndentation;
  }

  /** Moves to the current indentation, starting a new line if this one has content. */
  startLine(): void {
    const indent = Math.max(this.indent, 0);
    if (!this.#inIndentation || this.#column > indent || (this.#column === indent && !this.#afterSpace))
      this.attach('\n');
    if (this.#footIndent === indent) this.attach('\n');
    this.text += ' '.repeat(indent - this.#column);
    this.#column = indent;
    this.#afterSpace = true;
    this.#footIndent = -1;
  }

  /** Writes a comment, starting at the current position. */
  comment(comment: string): void {
    for (const [index, line] of comment.replace(/\n$/, '').split('\n').entries()) {
      if (index > 0 && line !== '') this.startLine();
      if (line === '') this.attach('\n');
      else this.word(`${line}\n`);
    }
  }

  commentLines(comment: string): void {
    if (comment === '') return;
    this.startLine();
    this.comment(comment);
  }

  footComment(comment: string, setOff = false): void {
    if (comment === '') return;
    if (setOff) this.#footIndent = 0;
    this.commentLines(comment);
    this.#footIndent = setOff ? -1 : Math.max(this.indent, 0);
  }
}
