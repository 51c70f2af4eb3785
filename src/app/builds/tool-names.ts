/** By the name of a deployer. */
export const TOOL_NAMES: Readonly<Record<string, string>> = { flux: 'Flux', argocd: 'Argo CD', 'helm-release': 'Flux' };

export const TOOL_VERSIONS: Readonly<Record<string, string>> = { Flux: '2.8', 'Argo CD': '3.4' };
