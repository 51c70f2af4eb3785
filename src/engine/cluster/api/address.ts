// IP addresses and ranges as the server reads those of the older fields: `010.0.0.1` is `10.0.0.1` (k8s.io/utils/net).

export type Family = 'IPv4' | 'IPv6';

export interface Range {
  readonly family: Family;
  readonly address: bigint;
  /** How many bits, at the end of the address, vary within the range. */
  readonly hostBits: number;
}

/** A single address, as a range of one. */
export function parseIp(text: string): Range | undefined {
  const joined = (parts: readonly number[], bits: bigint): bigint =>
    parts.reduce((sum, part) => (sum << bits) + BigInt(part), 0n);
  if (/^\d+(\.\d+){3}$/.test(text)) {
    const parts = text.split('.').map(Number);
    return parts.every((part) => part < 256) ? { family: 'IPv4', address: joined(parts, 8n), hostBits: 0 } : undefined;
  }
  if (!/^[\da-f:.]+$/i.test(text) || !URL.canParse(`http://[${text}]`)) return undefined;
  const halves = new URL(`http://[${text}]`).hostname.slice(1, -1).split('::');
  const [start = [], end = []] = halves.map((half) => half.split(':').map((group) => Number(`0x0${group}`)));
  const zeros = Array<number>(8 - start.length - end.length).fill(0);
  return { family: 'IPv6', address: joined([...start, ...zeros, ...end], 16n), hostBits: 0 };
}

export function parseCidr(text: string): Range | undefined {
  const [, address = '', bits] = /^([^/]*)\/(\d+)$/.exec(text) ?? [];
  const first = parseIp(address);
  const hostBits = (first?.family === 'IPv4' ? 32 : 128) - Number(bits);
  return first && hostBits >= 0 ? { ...first, hostBits } : undefined;
}

/** Whether the first address of `inner` lies in `outer`. */
export function contains(outer: Range, inner: Range): boolean {
  const shift = BigInt(outer.hostBits);
  return outer.family === inner.family && outer.address >> shift === inner.address >> shift;
}
