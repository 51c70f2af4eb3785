// Maps output lines to the source lines that set them, and back.

import type { Place } from '../../../../engine/api.ts';
import { attempt, memoize, Stop } from '../../../../engine/exports/support.ts';
import type { Resource } from '../../../../engine/exports/trace.ts';
import { printable, spanOfLine } from '../../../../engine/exports/trace.ts';
import { type Line, linesOf, placeOf } from '../../../../engine/exports/yaml.ts';
import type { LineAddress } from '../../../diff/rows.ts';
import type { Filler } from '../../cluster/fields.ts';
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

/** A line has a place in the files, or else kubectl or the server may have filled it in. */
export type LineOrigin = LineAddress & { readonly origin?: Place; readonly filler?: Filler };

export async function origins(context: Context, addresses: readonly LineAddress[]): Promise<LineOrigin[]> {
  const { shown } = context;
  const fields = shown?.trace.cluster && (await import('../../cluster/fields.ts'));
  return addresses.flatMap((address): LineOrigin | [] => {
    const resource = resourceOn(context, address);
    const line = printedLines(resource)[address.line];
    if (!shown || !resource || !line) return [];
    const filler = fields?.fillerOf(shown, address.side, resource, line);
    if (filler) return { ...address, filler };
    const origin = placeOf(spanOfLine(line));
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
