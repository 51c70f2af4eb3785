// A history as a script of kubectl commands, each of which prints the object that is then stored.
import { stringify } from 'yaml';
import type { ClusterCase } from '../../../src/engine/testing/cases.ts';
import type { History, Step } from './steps.ts';

export function scriptOf({ object, steps }: History): ClusterCase {
  const named = `${object.kind.toLowerCase()} ${object.metadata.name}`;
  const fileOf = (index: number): string => `step-${index + 1}.yaml`;
  // kubectl reads YAML 1.1, in which more words than `true` need quotes.
  const textOf = ({ body }: Step): string => stringify(body, { version: '1.1', aliasDuplicateObjects: false });
  return {
    files: Object.fromEntries(steps.map((step, index) => [fileOf(index), textOf(step)])),
    script: steps.map(
      (step, index) => `kubectl ${commandOf(step, named, fileOf(index))} -o json --show-managed-fields`,
    ),
  };
}

function commandOf(step: Step, named: string, file: string): string {
  if (step.verb === 'patch') {
    return `patch ${named} --type ${step.type} --patch-file ${file}${step.subresource ? ` --subresource ${step.subresource}` : ''}`;
  }
  if (step.verb !== 'server-side') return `${step.verb} -f ${file}`;
  return `apply --server-side --field-manager ${step.manager}${step.force ? ' --force-conflicts' : ''} -f ${file}`;
}
