import { type Decoded, embedded, string, struct } from '../decoding/shape.ts';

/** The fields of Go's `Gvk`, for a struct that embeds it. */
export const GVK_FIELDS = embedded('Gvk', { group: string, version: string, kind: string });

/** The fields of Go's `ResId`, for a struct that embeds it. */
export const ID_FIELDS = embedded('ResId', { ...GVK_FIELDS, name: string, namespace: string });

export const SELECTOR = struct('types.Selector', { ...ID_FIELDS, annotationSelector: string, labelSelector: string });

export type Selector = Decoded<typeof SELECTOR>;
