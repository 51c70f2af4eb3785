// The `-o` formats (cli-runtime: pkg/printers).
import { withoutManagedFields } from '../../kubectl/object.ts';
import { code } from '../../words.ts';
import { jsonString, jsonText } from '../../yaml/json-form.ts';
import {
  entriesOf,
  get,
  getIn,
  itemsOf,
  listNode,
  type MapNode,
  NOWHERE,
  type Node,
  textOf,
  withField,
} from '../../yaml/node.ts';
import { fromPlain } from '../../yaml/plain.ts';
import { compareCodePoints } from '../../yaml/print/key-order.ts';
import { writeYaml } from '../../yaml/write.ts';
import { withGroup } from '../api/kind.ts';
import type { Call } from './call.ts';
import { unsupported } from './failures.ts';
import { jsonPathTemplate } from './json-path.ts';

export const PRINT_FLAGS = 'output show-managed-fields';
export const WRITE_FLAGS = `${PRINT_FLAGS} dry-run field-manager`;

/** Prints an object. Without `-o`, it prints the object's name and `outcome`, such as `created`. */
export type Printer = (object: MapNode, outcome?: string) => void;

/**
 * Make it before the first request, so that a format that is not supported changes nothing. Some commands print no `---`
 * between objects, because they make a new printer for each.
 */
export function printerFor(call: Call, separates = true): Printer {
  const format = call.flags.get('output');
  if (!format || format.text === 'name') {
    return (object, outcome) => {
      // `patch` alone does not say that it was a dry run (kubectl: pkg/cmd/patch/patch.go).
      const suffix = format ? '' : ` ${outcome}${call.name === 'patch' ? '' : dryRunSuffix(call)}`;
      const objects = textOf(get(object, 'kind')) === 'List' ? itemsOf(get(object, 'items')) : [object];
      for (const item of objects)
        call.print({ text: `${typeOf(item)}/${textOf(getIn(item, ['metadata', 'name']))}${suffix}\n` });
    };
  }
  if (format.text.startsWith('jsonpath=')) {
    const template = jsonPathTemplate(format.text.slice('jsonpath='.length), format);
    return (object) => call.print({ text: template(object) });
  }
  if (format.text !== 'json' && format.text !== 'yaml')
    unsupported(format, `the output format ${code(format.text.split('=')[0] as string)}`);
  return (whole) => {
    const object = call.flags.isOn('show-managed-fields') ? whole : withoutManagedFields(whole);
    if (format.text === 'yaml' && separates && call.objects.length > 0) call.print({ text: '---\n' });
    call.objects.push(object);
    call.print(
      format.text === 'yaml' ? { text: writeYaml(object), yaml: object } : { text: `${indentedJson(object, '\n')}\n` },
    );
  };
}

export function dryRunSuffix({ dryRun }: Call): string {
  return { none: '', client: ' (dry run)', server: ' (server dry run)' }[dryRun];
}

/** As in `deployment.apps`. */
export function typeOf(object: Node): string {
  return withGroup(textOf(get(object, 'kind')).toLowerCase(), { apiVersion: textOf(get(object, 'apiVersion')) });
}

export function listOf(items: readonly Node[], metadata: object): MapNode {
  const list = fromPlain({ apiVersion: 'v1', kind: 'List', metadata }, NOWHERE) as MapNode;
  return withField(list, 'items', listNode(items, NOWHERE));
}

function indentedJson(node: Node, margin: string): string {
  const inner = `${margin}    `;
  const entries = entriesOf(node).sort(([a], [b]) => compareCodePoints(a.text, b.text));
  const lines = [
    ...itemsOf(node).map((item) => indentedJson(item, inner)),
    ...entries.map(([key, value]) => `${jsonString(key.text)}: ${indentedJson(value, inner)}`),
  ];
  if (lines.length === 0) return jsonText(node);
  const [open, close] = node.kind === 'map' ? '{}' : '[]';
  return `${open}${inner}${lines.join(`,${inner}`)}${margin}${close}`;
}
