// Maps output lines to the source lines that set them, and back.
import type { Place } from '../../../../engine/api.ts';
import { attempt, memoize, Stop } from '../../../../engine/exports/support.ts';
import type { Resource } from '../../../../engine/exports/trace.ts';
import { printable, spanOfLine } from '../../../../engine/exports/trace.ts';
import { type Line, linesOf, placeOf } from '../../../../engine/exports/yaml.ts';
import type { LineAddress } from '../../../diff/rows.ts';
import type { Context } from '../../context.ts';

const byLineage = memoize(
  (resources: readonly Resource[]) => new Map(resources.map((resource) => [resource.lineage, resource])),
);

/** Undefined for a version that cannot be printed. */
export function unlessUnprintable<T>(read: () => T): T | undefined {
  const value = attempt(read);
  return value instanceof Stop ? undefined : value;
}

export function resourceOn({ shown }: Context, { key, side }: Omit<LineAddress, 'line'>): Resource | undefined {
  return shown && byLineage(shown[side]).get(key);
}

export function printedLines(resource: Resource | undefined): readonly Line[] {
  return (resource && unlessUnprintable(() => linesOf(printable(resource)))) ?? [];
}

export function origins(context: Context, addresses: readonly LineAddress[]): (LineAddress & { origin: Place })[] {
  return addresses.flatMap((address) => {
    const line = printedLines(resourceOn(context, address))[address.line];
    const origin = line && placeOf(spanOfLine(line));
    return origin ? { ...address, origin } : [];
  });
}

/** The lines that a source line set, by the key of their resource. */
export function producedBy({ shown }: Context, { file, line }: Place): [string, number[]][] {
  return (shown?.after ?? []).flatMap((resource): [string, number[]][] => {
    const lines: number[] = [];
    printedLines(resource).forEach((printed, index) => {
      const span = spanOfLine(printed);
      if (span.source?.file === file && placeOf(span)?.line === line) lines.push(index);
    });
    return lines.length > 0 ? [[resource.lineage, lines]] : [];
  });
}
