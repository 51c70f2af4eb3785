import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { bytesOf } from './content.ts';

/** SHA-256, in hexadecimal. */
export function digestOf(text: string): string {
  return bytesToHex(sha256(bytesOf(text)));
}
