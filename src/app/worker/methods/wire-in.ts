import type { Fix } from '../../../engine/api.ts';
import { baseName, dirName, relativePath } from '../../../engine/exports/files.ts';
import { apiVersionOf, baseResources, idOf } from '../../../engine/exports/trace.ts';
import { renderYaml, type Value } from '../../../engine/exports/yaml.ts';
import type { Role } from '../../store/tabs.ts';
import type { Context } from '../context.ts';
import { listing } from './entries.ts';

/** The first text of a new file, which builds as it is, and its entry in the kustomization. */
export function wireIn(context: Context, path: string, role: Role): Fix['changes'] {
  const { files, dir } = context.workspace;
  const starting = (value: Value): Fix['changes'] => ({ [path]: `${renderYaml(value).trimEnd()}\n` });

  if (role === 'Kustomization') {
    const here = dirName(path);
    // A kustomization may not include a folder that it lies in.
    const canExtend = dir !== '.' && !`${here}/`.startsWith(`${dir}/`);
    return starting({ resources: canExtend ? [relativePath(here, dir)] : [] });
  }
  if (role === 'Resources') {
    const name = baseName(path).replace(/\.\w+$/, '');
    return {
      ...starting({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } }),
      ...listing(files, dir, 'resources', path),
    };
  }
  const { trace } = context.current();
  const kept = new Set(trace.output.map(({ lineage }) => lineage));
  const first = baseResources(trace).find(({ lineage }) => kept.has(lineage));
  if (!first) return listing(files, dir, 'patches', path);
  const id = idOf(first.node);
  const metadata = { name: id.name, ...(id.namespace && { namespace: id.namespace }) };
  return {
    ...starting({ apiVersion: apiVersionOf(id), kind: id.kind, metadata }),
    ...listing(files, dir, 'patches', path),
  };
}
