// The builds that a set of files holds, and the files that each reads.
export type { Deployment } from '../gitops/deployer.ts';
export { unknownValue } from '../gitops/flux/evaluate.ts';
export type { GitopsInput } from '../gitops/stage.ts';
export { projectOf } from '../project/cache.ts';
export { addFile, type NewFile } from '../project/files/add.ts';
export { deletePath } from '../project/files/delete.ts';
export { type BuildEffect, type FileChange, objectionToPath, withContents } from '../project/files/file-change.ts';
export { movePath, objectionToMove } from '../project/files/move.ts';
export { buildShowing } from '../project/files/readers.ts';
export { otherBuildsNote, otherBuildsWarning, risksOtherBuilds } from '../project/fix-notes.ts';
export { Folders, type Reach, type Reference, type Tree } from '../project/folders.ts';
export { editedOutside } from '../project/other-builds.ts';
export { kustomizationPaths, type PathEntry } from '../project/path-entries.ts';
export { type Build, type DeployedBuild, Project, reachIn } from '../project/project.ts';
export { objectsWrittenIn, type WrittenObject } from '../project/written-objects.ts';
