import { type Decoded, embedded, string, struct } from '../decoding/shape.ts';

/** To spread into a struct that embeds a group, version and kind. */
export const GVK_FIELDS = embedded('Gvk', { group: string, version: string, kind: string });

/** To spread into a struct that embeds a resource's id. */
export const ID_FIELDS = embedded('ResId', { ...GVK_FIELDS, name: string, namespace: string });

export const SELECTOR = struct('types.Selector', { ...ID_FIELDS, annotationSelector: string, labelSelector: string });

export type Selector = Decoded<typeof SELECTOR>;
