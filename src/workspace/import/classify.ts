// Tells texts apart without parsing them: in a bug report, the YAML may be the bug.

export type Sort = 'kustomization' | 'manifest' | 'operations' | 'other';

const KUSTOMIZATION_FIELD =
  /^(resources|bases|components|patches\w*|(configMap|secret)Generator|name(Prefix|Suffix)|common(Labels|Annotations)|replacements|images|transformers|generators|helmCharts):(?!\s*(?:limits|requests):)\s*($|[[#]|[\w-]+\s*$)/m;

export function sortOf(text: string): Sort {
  if (/^apiVersion: *["']?kustomize\.config|^kind: *["']?(Kustomization|Component)\b/m.test(text)) {
    // Flux has a resource of the same kind.
    if (!/^spec:/m.test(text)) return 'kustomization';
  }
  if (/^\uFEFF?kind: *\S/m.test(text) || (text.trimStart().startsWith('{') && /"kind"\s*:/.test(text)))
    return 'manifest';
  if (KUSTOMIZATION_FIELD.test(text)) return 'kustomization';
  return /^[-[]/m.test(text) && /\bop"?\s*:/.test(text) ? 'operations' : 'other';
}

export function resourcesField(paths: readonly string[]): string {
  const entries = paths.map((path) => (/^\w[\w./-]*$/.test(path) ? path : JSON.stringify(path)));
  return `resources:\n${entries.map((entry) => `- ${entry}\n`).join('')}`;
}
