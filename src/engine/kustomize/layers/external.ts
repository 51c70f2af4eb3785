// Entries that only the real kustomize can run: external plugins and remote components. Each needs a stand-in, made by
// a command that builds that entry alone in a temporary copy of its folder.
import { isBookkeeping } from '../../resource/bookkeeping.ts';
import { idKey, idOf } from '../../resource/identity.ts';
import { annotationOf, annotationsOf, withAnnotations } from '../../resource/metadata.ts';
import { withNode } from '../../resource/resource.ts';
import { shellQuote } from '../../shell-quote.ts';
import { get, type MapNode, type Scalar, textOf } from '../../yaml/node.ts';
import { writeYaml } from '../../yaml/write.ts';
import { KUSTOMIZATION_FILES } from '../files/file-names.ts';
import type { Loader } from '../files/loader.ts';
import { describeUrl } from '../files/remote.ts';
import { COMPLETE_OUTPUT, commandOf, pathArgument, type StandInRequest, standInResources } from '../files/stand-in.ts';
import type { Generator, Transformer } from '../plugin.ts';
import { inScratchFolder, writeScratchFile } from '../stand-ins/scratch.ts';
import { isLocalConfig } from './finish.ts';
import { ORIGIN, TRANSFORMATIONS } from './provenance.ts';
import { addResource, type Scope, schemaOf } from './scope.ts';

const CONFIG_FILE = 'patchlab-plugin.yaml';
const INPUT_FILE = 'patchlab-input.yaml';

/** One such entry, with the fields, files and flags of a kustomization that runs only that entry. */
interface Job extends Omit<StandInRequest, 'command' | 'inputs'> {
  readonly fields: Readonly<Record<string, readonly string[]>>;
  readonly files: Readonly<Record<string, string>>;
  readonly flags: readonly string[];
}

export function externalGenerator(config: MapNode, loader: Loader): Generator {
  const job = pluginJob(config, 'generators');
  const resources = outputOf(job, loader);
  return { ...stepFor(job), generate: () => resources };
}

export function externalTransformer(config: MapNode, scope: Scope): Transformer {
  return replacingAll(pluginJob(config, 'transformers'), scope);
}

export function remoteComponent(entry: Scalar, scope: Scope): Transformer {
  return replacingAll(
    { ...describeUrl(entry), need: 'remote-component', fields: { components: [entry.text] }, files: {}, flags: [] },
    scope,
  );
}

function pluginJob(config: MapNode, field: string): Job {
  const { kind, name } = idOf(config);
  const executes = /\bexec\s*"?:/.test(textOf(annotationOf(config, 'config.kubernetes.io/function')));
  return {
    need: 'external-plugin',
    at: get(config, 'kind') ?? config,
    name: kind,
    label: `${kind}-${name}`,
    fields: { [field]: [CONFIG_FILE] },
    files: { [CONFIG_FILE]: writeYaml(withoutInternalAnnotations(config)) },
    flags: ['--enable-alpha-plugins', ...(executes ? ['--enable-exec'] : [])],
  };
}

function stepFor({ name, at }: Job): Omit<Transformer, 'apply'> {
  return { action: 'stand-in', title: `stand-in for ${name}`, at };
}

/**
 * The output of a transformer or component depends on the resources that it receives. So the command includes those
 * resources, the stand-in's name depends on them, and the stand-in replaces all of them.
 */
function replacingAll(job: Job, scope: Scope): Transformer {
  return {
    ...stepFor(job),
    apply(resources) {
      const given = resources.all();
      const input = given.map(({ node }) => writeYaml(withoutInternalAnnotations(node))).join('---\n');
      const withInput = {
        ...job,
        fields: { resources: [INPUT_FILE], ...job.fields },
        files: { ...job.files, [INPUT_FILE]: input },
      };
      const keyOf = (node: MapNode): string => idKey(idOf(node), schemaOf(scope));
      const unmatched = new Map(given.map((resource) => [keyOf(resource.node), resource]));
      const batch = `\0${scope.children.length}`;
      for (const node of outputOf(withInput, scope.loader)) {
        const old = unmatched.get(keyOf(node));
        unmatched.delete(keyOf(node));
        if (old) resources.update(withNode(old, withInternalAnnotationsOf(old.node, node)));
        else addResource(scope, node, job.at, batch);
      }
      for (const old of unmatched.values()) if (!isLocalConfig(old.node)) resources.remove(old);
    },
  };
}

function isInternalAnnotation([name]: readonly [string, Scalar]): boolean {
  return isBookkeeping(name) || name === ORIGIN || name === TRANSFORMATIONS;
}

/** Internal annotations would make the command's own build add hash suffixes too early. */
function withoutInternalAnnotations(node: MapNode): MapNode {
  return withAnnotations(node, new Map([...annotationsOf(node)].filter((entry) => !isInternalAnnotation(entry))));
}

function withInternalAnnotationsOf(old: MapNode, node: MapNode): MapNode {
  return withAnnotations(
    node,
    new Map([...annotationsOf(node), ...[...annotationsOf(old)].filter(isInternalAnnotation)]),
  );
}

function outputOf(job: Job, loader: Loader): readonly MapNode[] {
  const files = {
    ...job.files,
    'kustomization.yaml': JSON.stringify({ ...job.fields, sortOptions: { order: 'fifo' } }),
  };
  const command = inScratchFolder([
    `cp -RL ${shellQuote(`${pathArgument(loader.dir)}/.`)} "$scratch"`,
    'cd "$scratch"',
    commandOf('rm', '-f', ...KUSTOMIZATION_FILES),
    ...Object.entries(files).map(([name, text]) => writeScratchFile(name, text)),
    commandOf('kustomize', 'build', ...job.flags),
    commandOf('echo', COMPLETE_OUTPUT),
  ]);
  return standInResources({ ...job, inputs: Object.values(files), command }, loader);
}
