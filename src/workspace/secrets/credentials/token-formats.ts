// The tokens of known services, by secretlint's rules.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Found } from './found.ts';

/** These read the disk, obey comments that switch rules off, or report far more than the credential. */
const UNUSED_RULE = /-(?:gcp|filter-comments|basicauth|database-connection-string|privatekey)$/;
const ONE_TOKEN = /^[\w.+/-]+=*$/;

/** All that the rules use of secretlint's core, which is asynchronous and far larger. */
interface Rule {
  readonly meta: { readonly id: string };
  create(
    context: { createTranslator(): () => void; report(problem: { range: [number, number] }): void },
    options: object,
  ): { file(source: { content: string }): void };
}

const RULES = (rules as unknown as Rule[]).filter(({ meta }) => !UNUSED_RULE.test(meta.id));

export function knownTokensIn(text: string): Found[] {
  const found: Found[] = [];
  const report = ({ range: [start, end] }: { range: [number, number] }): void => {
    if (ONE_TOKEN.test(text.slice(start, end))) found.push({ start, end, what: 'an access token' });
  };
  for (const rule of RULES)
    rule.create({ createTranslator: () => () => {}, report }, { enableIDScanRule: true }).file({ content: text });
  return found;
}
