/** A name as a regular expression that matches the text `${APP}`, and that no parent's `postBuild` fills in. */
export function withLiteralVariables(name: string): string {
  return name.replace(/\$\{[^}]*\}/g, (variable) => variable.replace(/[^\w\s:=/-]/g, '\\$&'));
}
