// A share link's fragment: `#v1.<deflated payload in base64url>.<check>`. See docs/formats.md.
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { deflateSync, strFromU8 } from 'fflate';
import { bytesOf, describeLimit, fromBase64, LIMITS, toBase64 } from '../../engine/exports/files.ts';
import { Refusal } from '../refusal.ts';
import type { Workspace } from '../workspace.ts';
import { linkVersion } from './fragment.ts';
import { inflateUpTo } from './inflate.ts';
import { fromPayload, toPayload } from './payload.ts';

const VERSION = 1;
const CHECK_LENGTH = 6;

export function linkTo(workspace: Workspace, base: string): string {
  const deflated = deflateSync(bytesOf(toPayload(workspace)), { level: 9 });
  const data = toBase64(deflated).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return `${base.replace(/#.*/s, '')}#v${VERSION}.${data}.${checkOf(data)}`;
}

/** Throws a Refusal that says what is wrong with the link. */
export function readLink(fragment: string): Workspace {
  if ((linkVersion(fragment) ?? 0) > VERSION) {
    throw new Refusal('This link was made by a newer Patchlab. Update this one, or open the link where it was made.');
  }
  // Ignore line breaks that mail adds, and punctuation stuck to the end of the link.
  const [, data = '', rest = ''] = fragment.replace(/%0[ad]|%20|\s/gi, '').split('.');
  if (rest.length < CHECK_LENGTH) {
    throw new Refusal(
      'This link was cut short, as chat and mail clients do with long ones. Ask the sender for a zip or a smaller reproduction.',
    );
  }
  const deflated = rest.startsWith(checkOf(data)) && fromBase64(data.replaceAll('-', '+').replaceAll('_', '/'));
  if (!deflated) throw new Refusal('Part of this link was lost or changed on the way. Ask the sender for it again.');
  const json = inflateUpTo(deflated, LIMITS.totalBytes, 'This link');
  if (!json) throw new Refusal(`This link unpacks to more than the limit of ${describeLimit('totalBytes')}.`);
  return fromPayload(strFromU8(json));
}

/** The link's checksum. It is hexadecimal, because clients leave a final `-` or `_` out of a link. */
function checkOf(data: string): string {
  return bytesToHex(sha256(bytesOf(data))).slice(0, CHECK_LENGTH);
}
