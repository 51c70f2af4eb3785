import { headerName } from './captions.ts';
import { ERROR_START } from './quoted-error.ts';

/** A field's name starts in lower case, where a sentence with a colon does not. `deploy.yaml:` is a caption. */
const FIELD = /^(?:- +)?["']?(?!https?:|\S+\.(?:ya?ml|json):\s*$)[a-z$][\w$./-]*["']? ?:(?:\s|$)/;
const FLOW = /^(?:[{[]\s*$|\{\s*"|\[\s*\{)/;

/** A cursor over the lines of a text, which can tell YAML from the prose around it. */
export class Lines {
  readonly text: string;
  offset = 0;
  /** Where the last search for the start of YAML gave up, so that no line is searched twice. */
  private searchedTo = -1;

  constructor(text: string) {
    this.text = text;
  }

  get done(): boolean {
    return this.offset >= this.text.length;
  }

  peek(): string {
    const end = this.text.indexOf('\n', this.offset);
    return this.text.slice(this.offset, end < 0 ? undefined : end);
  }

  take(): string {
    const line = this.peek();
    this.offset += line.length + 1;
    return line;
  }

  /** Takes off up to `indent` spaces from each line. */
  takeUntil(ends: (line: string) => boolean, indent = 0): string {
    let taken = '';
    while (!this.done && !ends(this.peek())) {
      const line = this.take();
      taken += `${line.slice(Math.min(indent, indentOf(line)))}\n`;
    }
    return taken;
  }

  /** Whether YAML starts here, perhaps with comments. */
  atYaml(): boolean {
    const start = this.offset;
    if (start < this.searchedTo) return false;
    this.takeUntil((line) => !/^\s*(#|---\s*$)/.test(line));
    const first = this.peek().trimStart();
    const found = (FIELD.test(first) && !ERROR_START.test(first) && !headerName(first)) || FLOW.test(first);
    if (!found) this.searchedTo = this.offset;
    this.offset = start;
    return found;
  }

  takeYaml(): string {
    const start = this.offset;
    const indent = indentOf(this.peek());
    const continues = (line: string): boolean =>
      indentOf(line) > indent ||
      line.trim() === '' ||
      /^((---|\.\.\.)\s*$|-( |$)|[#\]}{[]\s*$|#|[\]}])/.test(line.trim()) ||
      (FIELD.test(line.trim()) && !ERROR_START.test(line) && !headerName(line)) ||
      FLOW.test(line.trim());
    // Comments at the end are the headings of what follows, unless that is more YAML.
    let end = start;
    while (!this.done && (this.offset === start || continues(this.peek()))) {
      if (!/^(#|\s*$)/.test(this.take()) || this.done) end = this.offset;
    }
    if (end === start) end = this.offset;
    this.offset = start;
    return this.takeUntil(() => this.offset >= end, indent);
  }
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
