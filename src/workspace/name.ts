import { baseName, isKustomization, RESOURCE_FILE, textIn } from '../engine/exports/files.ts';
import { clusterOf } from './build-choice.ts';
import { hasOwnFiles, type Workspace } from './workspace.ts';

const MOST_FILES_READ = 50;
const LONGEST_READ = 2000;
const LONGEST_NAME = 60;
const WORKLOAD = /^(Deployment|StatefulSet|DaemonSet|CronJob|Job|Pod|HelmRelease) /;

/** A name for work that the user has not named, such as "Deployment api in prod". It is cheap enough for every keystroke. */
export function nameOf(workspace: Workspace): string {
  const { files, dir, via, exercise } = workspace;
  if (exercise) return `Exercise: ${exercise.task.trim().split('\n', 1)[0]?.slice(0, LONGEST_NAME)}`;
  const paths = hasOwnFiles(workspace) ? Object.keys(files).filter(mayHoldResource).sort() : [RESOURCE_FILE];
  const resources = paths.slice(0, MOST_FILES_READ).flatMap((path) => resourceIn(textIn(files, path)) ?? []);
  const subject = resources.find((resource) => WORKLOAD.test(resource)) ?? resources[0] ?? 'Untitled';
  const place = via ? clusterOf(via) : dir;
  return place === '.' ? subject : `${subject} in ${baseName(place).slice(0, LONGEST_NAME)}`;
}

function mayHoldResource(path: string): boolean {
  return /\.(ya?ml|json)$/.test(path) && !isKustomization(path) && !baseName(path).includes('patch');
}

function resourceIn(text: string): string | undefined {
  const start = text.slice(0, LONGEST_READ);
  const kind = /(?:^kind|"kind"): *["']?(\w+)/m.exec(start)?.[1];
  const name =
    /^metadata:(?:[^\S\n]*\n(?=( +))(?: .*\r?\n)*?\1|.*?\b)name: *["']?([\w.:-]+)|"name": *"([\w.:-]+)/m.exec(start);
  return kind && `${kind} ${name?.[2] ?? name?.[3] ?? ''}`.trim().slice(0, LONGEST_NAME);
}
