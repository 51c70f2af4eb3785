// The model of a cluster.
export { LAST_APPLIED } from '../cluster/api/object.ts';
export { withoutServerMetadata } from '../cluster/api/server-metadata.ts';
export { COMMANDS } from '../cluster/kubectl/commands/index.ts';
export { Flags } from '../cluster/kubectl/flags.ts';
export { isSupported } from '../cluster/kubectl/line.ts';
export { type Line, linesOf, type ScriptCommand, substitutedFile } from '../cluster/kubectl/script.ts';
export { ownersIn } from '../cluster/ownership/managed-fields.ts';
export type { CommandRun, Request } from '../cluster/records.ts';
