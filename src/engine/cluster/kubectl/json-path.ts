// The templates of `-o jsonpath=` (client-go: util/jsonpath): text, fields, indexes, `*`, `==` and `!=` filters, `range`.
import { fail } from '../../failure.ts';
import { LIMITS } from '../../limits.ts';
import { withEscapesRead } from '../../shell.ts';
import { code } from '../../words.ts';
import { jsonText } from '../../yaml/json-form.ts';
import { childrenOf, get, itemsOf, type Node, type Span } from '../../yaml/node.ts';
import { invalidCommand, unsupported } from './failures.ts';
import { checkWordCount } from './flags.ts';

type Select = (node: Node) => readonly Node[];
type Template = (node: Node) => string;

const PART = /\{((?:"(?:[^"\\]|\\.)*"|'[^']*'|[^}"'])*)\}|[^{]+|\{/g;
const STEP =
  /\.((?:[^.[\]\\ ,$@]|\\.)+)|\['([^']*)'\]|\[(\*|-?\d+)\]|\[\?\(@([^=!<>()]+)(?:(==|!=) *("[^"]*"|'[^']*'|[\w.-]+) *)?\)\]|\.(?!\.)/y;

export function jsonPathTemplate(text: string, at: Span): Template {
  if (!text) invalidCommand(at, 'template format specified but no template given');
  checkWordCount(text.split(/[{.[]/).length, at);
  const whole: Template[] = [];
  const filled = (templates: readonly Template[], node: Node): string =>
    joined(templates, (part) => part(node), '', at);
  // A range inside a range is not supported, so one list of parts is open at most.
  let parts = whole;
  for (const { 0: written, 1: inner } of text.matchAll(PART)) {
    const action = inner?.trim();
    if (written === '{') invalidCommand(at, `error parsing jsonpath ${text}, unclosed action`);
    if (action === undefined) parts.push(() => written);
    else if (/^(["']).*\1$/s.test(action)) parts.push(() => withEscapesRead(action.slice(1, -1)));
    else if (action === 'end' && parts !== whole) parts = whole;
    else if (action.startsWith('range ') && parts === whole) {
      const [select, body] = [selector(action.slice('range '.length).trim(), at), [] as Template[]];
      whole.push((node) => joined(select(node), (item) => filled(body, item), '', at));
      parts = body;
    } else {
      const select = selector(action, at);
      parts.push((node) => joined(select(node), valueText, ' ', at));
    }
  }
  return (node) => filled(whole, node);
}

/** Stops at the limit, since a short template can print a large object many times. */
function joined<Item>(items: readonly Item[], textOf: (item: Item) => string, separator: string, at: Span): string {
  return items.reduce((text, item, index) => {
    if (text.length > LIMITS.totalBytes) fail({ kind: 'limit-exceeded', at, limit: 'totalBytes' });
    return text + (index > 0 ? separator : '') + textOf(item);
  }, '');
}

function valueText(node: Node): string {
  return node.kind === 'scalar' ? node.text : jsonText(node);
}

function selector(path: string, at: Span): Select {
  const steps: Select[] = [];
  for (let position = /^[$@]/.test(path) ? 1 : 0; position < path.length; ) {
    STEP.lastIndex = position;
    const match = STEP.exec(path) ?? unsupported(at, `the JSONPath ${code(path)}`);
    position += match[0].length;
    steps.push(stepOf(match, at));
  }
  return (root) => steps.reduce<readonly Node[]>((nodes, step) => nodes.flatMap(step), [root]);
}

function stepOf([, field, quoted, index, tested, operator, wanted]: RegExpExecArray, at: Span): Select {
  if (field === '*') return childrenOf;
  if (index === '*') return itemsOf;
  // Even in brackets, a dot that is not escaped starts the next field.
  const names = (field ?? quoted)?.split(/(?<!\\)\./).map((name) => name.replaceAll('\\', ''));
  if (names) return (node) => [names.reduce<Node | undefined>(get, node) ?? []].flat();
  if (index !== undefined) {
    return (node) => [
      itemsOf(node).at(Number(index)) ??
        unsupported(at, `an index outside its list, ${code(`[${index}]`)}, in a JSONPath`),
    ];
  }
  if (tested === undefined) return (node) => [node];
  const select = selector(tested.trim(), at);
  const value = wanted?.replace(/^["']|["']$/g, '');
  const passes = (found: Node): boolean => !operator || (valueText(found) === value) === (operator === '==');
  return (node) => itemsOf(node).filter((item) => select(item).some(passes));
}
