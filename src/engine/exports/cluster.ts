// The model of a cluster.
export { withoutServerMetadata } from '../cluster/api/server-metadata.ts';
