// Masking without a parser, for text that is broken or commented out. Every line keeps its keys and its punctuation,
// so that a syntax error stays the same error on the same line.

type Mask = (secret: string) => string;

export const SECRET_KIND = /\bkind["'\s\\]*:?[\s"'“\\(]{0,8}(?:\w+\|)*Secret(?:List|Generator)?\b/i;
/** A whole document in YAML or JSON, as opposed to a reference to a Secret. */
export const SECRET_DOCUMENT = /^(?:kind| {0,4}"kind"): *["']?Secret\b/m;
/** With its usual misspellings. */
export const SECRET_GENERATOR = /\bs[cert]{3,7}s?.?gen/i;
const SECRET_DATA = /\bstring.?Data\b/i;

const VALUES_START = /(?<![\w/])(?:(?:string.?|binary)?Data|literals?|(?:source)?Value)\b["'\\]*(?:\s*:|\s*$)/i;
const STRUCTURE =
  /^[\s-]*["']?(?:apiVersion|kind|metadata|type|immutable|name|namespace|behavior|options|disableNameSuffixHash|envs?|files|op|path|from|target|patch|items|\$patch)["']?\s*:/;
const OTHER_FIELD = /^(?!literals|envs?:|files|name:|behavior|type|options|secret)[a-z]\w*:/;
const FILE_LIST = /^[\s-]*(envs?|files)\s*:/;

const KEY = /["']?[\w$./-]{1,253}["']?:(?=[\s"'{[]|$)/;
const LITERAL_NAME = /[\w.-]{1,253}=(?![="']?\s*$)/;
const PUNCTUATION = /[|>][-+\d]*(?=\s*$)|\\["\\/nrt]|\s+|["'{}[\],\\:#&*!%@`|>?-]/;
const VALUE = /(?:[^\s"'{}[\],\\:]|:(?=[^\s"'])| +(?=[^\s#"'{}[\],\\:]))+/;

/** Keys and names count only where one can start. The value alone is captured. */
const TOKEN = new RegExp(
  [
    String.raw`(?<=^[\s-]{0,200}|[{,]\s{0,200})${KEY.source}`,
    String.raw`(?<=^\s{0,200}- {1,9}["']?|[[,] ?["']?)${LITERAL_NAME.source}`,
    PUNCTUATION.source,
    `(${VALUE.source})`,
  ].join('|'),
  'g',
);

export function mentionsSecret(text: string): boolean {
  return SECRET_KIND.test(text) || SECRET_GENERATOR.test(text) || SECRET_DATA.test(text);
}

export function maskValuesInLine(line: string, mask: Mask): string {
  return line.replace(TOKEN, (token, value: string | undefined) => (value === undefined ? token : mask(value)));
}

/** With `wholly`, the text is a Secret or a patch for one. Otherwise only the parts that look so are masked. */
export function maskLooseText(text: string, wholly: boolean, mask: Mask): string {
  const hasValues = SECRET_KIND.test(text) || SECRET_DATA.test(text) || /["'\s]\/data\b/.test(text);
  const isSecret = wholly || /^\W{0,3}kind\W{0,5}Secret/im.test(text) || /^stringData/im.test(text);
  let inGenerator = false;
  let inMetadata = false;
  let inFileList = false;
  /** The column of the key whose values we are among. */
  let valuesColumn: number | undefined;

  const maskLine = (line: string): string => {
    const column = line.search(/[^\s-]/);
    if (column < 0) return line;
    const isStructure = STRUCTURE.test(line);
    if (SECRET_GENERATOR.test(line)) inGenerator = true;
    else if (OTHER_FIELD.test(line) && !isSecret) inGenerator = false;
    if (
      valuesColumn !== undefined &&
      column <= valuesColumn &&
      (isStructure || (!isSecret && !inGenerator && OTHER_FIELD.test(line)))
    ) {
      valuesColumn = undefined;
    }
    if (valuesColumn !== undefined) return maskValuesInLine(line, mask);

    const strict = isSecret || inGenerator;
    const start = VALUES_START.exec(line);
    if (start && (strict || (hasValues && !/^literal/i.test(start[0])))) {
      valuesColumn = column;
      const end = start.index + start[0].length;
      return line.slice(0, end) + maskValuesInLine(line.slice(end), mask);
    }
    if (column === 0) inMetadata = line.startsWith('metadata');
    if (line.includes(':')) inFileList = FILE_LIST.test(line);
    const isKnown = isStructure || inFileList || /^\W*secret\w*:?\s*$|^\s*(kind|metadata|apiVersion)\b/i.test(line);
    return !strict || isKnown || (inMetadata && !/data/i.test(line)) ? line : maskValuesInLine(line, mask);
  };
  return text.replace(/[^\r\n]+/g, maskLine);
}
