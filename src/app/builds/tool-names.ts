/** By the name of a deployer. */
export const TOOL_NAMES: Readonly<Record<string, string>> = { flux: 'Flux', argocd: 'Argo CD', 'helm-release': 'Flux' };
