// Argo CD's own settings, where the files hold them: in `argocd-cm`, its chart's values or the operator's resource.
// Without them, Argo CD is taken to have its defaults.
import { memoize } from '../../memoize.ts';
import type { Repository } from '../repository.ts';

export const buildFlags = memoize((repository: Repository): { loadRestrictor?: 'LoadRestrictionsNone' } => {
  const setting = /^[^#\n]*kustomize\.?[bB]uildOptions["']?[:=]\s*(?:[>|]-?\s+)?.*LoadRestrictionsNone/m;
  const isLifted = repository.mentioning('LoadRestrictionsNone').some(({ text }) => setting.test(text));
  return isLifted ? { loadRestrictor: 'LoadRestrictionsNone' } : {};
});

export function isRegistered(version: string, repository: Repository): boolean {
  const keys = [`kustomize.path.${version}`, `kustomize.version.${version}`];
  return [...keys, 'kustomizeVersions:'].some((key) => repository.mentioning(key).length > 0);
}
