// Argo CD's build environment (argo-cd: reposerver/repository/repository.go, newEnv).
import { idOf } from '../../resource/identity.ts';
import type { Scalar } from '../../yaml/node.ts';
import type { Application, AppSource } from './application.ts';
import type { VariableEvent } from './events.ts';

/** A value is undefined where only Argo CD knows it. */
export type Variables = ReadonlyMap<string, string | undefined>;

/** `given` are the user's answers for what cannot be known. */
export function buildVariables(
  { node, spec }: Application,
  { repoURL, path, targetRevision }: AppSource,
  given: Readonly<Record<string, string>> = {},
): Variables {
  const revision = /^[\da-f]{40}$/.test(targetRevision) ? targetRevision : given.ARGOCD_APP_REVISION;
  return new Map([
    ['ARGOCD_APP_NAME', idOf(node).name],
    ['ARGOCD_APP_NAMESPACE', spec.destination.namespace],
    ['ARGOCD_APP_PROJECT_NAME', spec.project || 'default'],
    ['ARGOCD_APP_REVISION', revision],
    ['ARGOCD_APP_REVISION_SHORT', revision?.slice(0, 7)],
    ['ARGOCD_APP_REVISION_SHORT_8', revision?.slice(0, 8)],
    ['ARGOCD_APP_SOURCE_REPO_URL', repoURL],
    ['ARGOCD_APP_SOURCE_PATH', path],
    ['ARGOCD_APP_SOURCE_TARGET_REVISION', targetRevision],
  ]);
}

/** Go's `os.Expand` has no defaults, so all of `A:-x` is a name. It drops a `${` that is never closed. */
const REFERENCE = /\$(?:\{([^}]*)\}|\{|([*#$@!?\-\d]|\w+))/g;

/** A variable whose value is not known stays as it is written. */
export function filled(at: Scalar, variables: Variables, report: (event: VariableEvent) => void): Scalar {
  const text = at.text.replace(REFERENCE, (reference, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    if (!name || name === '$') return name ?? '';
    const value = variables.get(name);
    if (value !== undefined) return value;
    report({ kind: 'argocd-variable', at, name, state: variables.has(name) ? 'unknown' : 'unset' });
    return variables.has(name) ? reference : '';
  });
  return text === at.text ? at : { ...at, text };
}
