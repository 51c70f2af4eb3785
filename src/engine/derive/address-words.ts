import { code, listed } from '../words.ts';
import type { Node } from '../yaml/node.ts';
import { type Address, type AddressStep, addressedChildren } from './address.ts';

function stepText(step: AddressStep): string {
  return code(typeof step === 'string' ? step : step.item);
}

/** Names a place by the last step of its address: "`env`". */
export function shortName(address: Address): string {
  const last = address.at(-1);
  return last === undefined ? 'the resource' : stepText(last);
}

/** Names a place by the last two steps of its address: "`image` of `app`", "`MODE` in `env`". */
export function placeName(address: Address, preposition?: string): string {
  const parent = address.at(-2);
  if (parent === undefined || parent === 'spec') return shortName(address);
  return `${shortName(address)} ${preposition ?? (typeof parent === 'string' ? 'in' : 'of')} ${stepText(parent)}`;
}

export function orderText(list: Node): string {
  return listed(addressedChildren(list).map(([step]) => stepText(step)));
}
