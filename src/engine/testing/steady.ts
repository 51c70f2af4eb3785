// Takes out of kubectl's output what a server picks for itself, so that two runs can be compared.
import type { ManagedFieldsEntry } from 'kubernetes-types/meta/v1.d.ts';
import type { ClusterCase, Printed } from './cases.ts';

const PICKED: readonly (readonly [RegExp, string])[] = [
  [/\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/g, '<uid>'],
  [/\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g, '<time>'],
  [/\b10\.96\.\d+\.\d+\b/g, '<address>'],
  [/\b3[0-2]\d{3}\b/g, '30000'],
];

/** A value that occurs in `given`, the text of the input, was not picked by the server and stays. */
export function steady(text: string, given: string): string {
  return PICKED.reduce(
    (result, [pattern, placeholder]) =>
      result.replace(pattern, (match) => (given.includes(match) ? match : placeholder)),
    withManagersByName(text).replace(/(resourceVersion[\\": ]+)\d+/g, '$10'),
  );
}

export function steadyCommands(commands: readonly Printed[], { files, script }: ClusterCase): Printed[] {
  const given = JSON.stringify([files, script]);
  return commands.map(({ exit, stdout, stderr }) => ({
    exit,
    stdout: steady(stdout, given),
    stderr: steady(stderr, given),
  }));
}

/** The server orders managers by the second in which they wrote, so in JSON they are put in order of name. */
function withManagersByName(text: string): string {
  if (!/^\{[\s\S]*"managedFields"[\s\S]*\}\n?$/.test(text) || text.includes('\n}\n{')) return text;
  const nameOf = (entry: ManagedFieldsEntry): string => [entry.manager, entry.operation, entry.subresource].join();
  const sorted = JSON.parse(text, (key, value) =>
    key === 'managedFields' ? value.toSorted((a: object, b: object) => (nameOf(a) < nameOf(b) ? -1 : 1)) : value,
  );
  return `${JSON.stringify(sorted, null, 4)}\n`;
}
