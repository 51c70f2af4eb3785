import type { PatchType } from '../api.ts';
import { PATCH_NAMES, PATCH_TYPES } from '../patch/patch-types.ts';

/** A way to change a resource: a type of patch, or server-side apply. */
export type Way = PatchType | 'apply';

export const WAYS: readonly Way[] = [...PATCH_TYPES, 'apply'];

export const WAY_NAMES: Readonly<Record<Way, string>> = { ...PATCH_NAMES, apply: 'server-side apply' };
