// Between the lines that the output pane shows and the source lines that set them.
import type { Place } from '../../../../engine/api.ts';
import { attempt, memoize, Stop } from '../../../../engine/exports/support.ts';
import type { Resource } from '../../../../engine/exports/trace.ts';
import { historyOf, pointsOf, printable, spanOfLine } from '../../../../engine/exports/trace.ts';
import type { Node } from '../../../../engine/exports/yaml.ts';
import { jsonText, type Line, linesOf, placeOf, pointerTo, toJsonForm } from '../../../../engine/exports/yaml.ts';
import type { LineAddress } from '../../../diff/rows.ts';
import type { Context } from '../../context.ts';

export interface Field {
  readonly pointer: string;
  readonly origin: Place | null;
  /** Oldest first. A version without a value is a removal. */
  readonly history: readonly { point: string; title: string; value?: string; place: Place | null }[];
}

const LONGEST_VALUE = 160;

const byLineage = memoize(
  (resources: readonly Resource[]) => new Map(resources.map((resource) => [resource.lineage, resource])),
);

/** Undefined for a version that cannot be printed. */
function unlessUnprintable<T>(read: () => T): T | undefined {
  const value = attempt(read);
  return value instanceof Stop ? undefined : value;
}

function lineAt({ shown }: Context, { key, side, line }: LineAddress): Line | undefined {
  const resource = shown && byLineage(shown[side]).get(key);
  return resource && unlessUnprintable(() => linesOf(printable(resource))[line]);
}

export function origins(context: Context, addresses: readonly LineAddress[]): (LineAddress & { origin: Place })[] {
  return addresses.flatMap((address) => {
    const line = lineAt(context, address);
    const origin = line && placeOf(spanOfLine(line));
    return origin ? { ...address, origin } : [];
  });
}

/** The lines that a source line set, by the key of their resource. */
export function producedBy({ shown }: Context, { file, line }: Place): [string, number[]][] {
  return (shown?.after ?? []).flatMap((resource): [string, number[]][] => {
    const lines: number[] = [];
    unlessUnprintable(() => linesOf(printable(resource)))?.forEach((printed, index) => {
      const span = spanOfLine(printed);
      if (span.source?.file === file && placeOf(span)?.line === line) lines.push(index);
    });
    return lines.length > 0 ? [[resource.lineage, lines]] : [];
  });
}

export function field(context: Context, address: LineAddress): Field | undefined {
  const line = lineAt(context, address);
  if (!line || !context.shown) return undefined;
  const { trace, point } = context.shown;
  const versions = historyOf(trace, address.key, line.path, point?.placed.index);
  // The path of a line that is gone may lead to another list item by now, whose history is not this line's.
  const isOwn =
    address.side === 'after' ||
    versions.some(({ value }) => value?.source === line.node.source && value.start === line.node.start);
  const keys = new Map(
    pointsOf(trace).flatMap(({ placed, operation, key }) => (operation ? [] : [[placed, key] as const])),
  );
  const origin = placeOf(spanOfLine(line));
  return {
    pointer: pointerTo(line.path),
    origin,
    history: (isOwn ? versions : []).map(({ placed, value }, index) => {
      // A map or list keeps the position of the text that began it, whichever step changes it later.
      const isSetHere = value && (value.kind === 'scalar' || index === 0);
      return {
        point: keys.get(placed) as string,
        title: placed.step.title,
        value: value && valueText(value),
        place: (isSetHere && placeOf(value)) || placeOf(placed.step.at),
      };
    }),
  };
}

function valueText(value: Node): string {
  const text =
    value.kind === 'scalar' && value.text !== ''
      ? value.text
      : (unlessUnprintable(() => jsonText(toJsonForm(value))) ?? '');
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}
