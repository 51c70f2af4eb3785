import { COMMENT, type Placeholders } from './placeholders.ts';

const USUAL_NAME = /^(export +)?[A-Z_][A-Z0-9_]{0,40}$/;
const VALUE = /^(["']?)(.*?)(["']?)(?:(\s+#\s*)(.*))?$/s;

/** Masks the values of the keys that `wanted` picks, in comments too. */
export function maskEnvFile(text: string, wanted: (key: string) => boolean, placeholders: Placeholders): string {
  return text.replace(
    /^([^\S\r\n]*(?:#+ *)?)([^=\r\n]*)(=?)([^\r\n]*)/gm,
    (line, lead: string, key: string, equals: string, value: string) => {
      if (!wanted(key)) return line;
      if (lead.includes('#') && !equals) return lead + placeholders.once(key, COMMENT);
      // A value of several lines, such as a private key, spills into what kustomize takes for names.
      const isSpill = !USUAL_NAME.test(key) && (!equals || /^=?["']?$/.test(value) || /^[^\w\s]|[+:@]/.test(key));
      if (isSpill) {
        const [, name = '', rest = '', quote = ''] =
          /^([A-Za-z_][\w.-]*: +)?(.*?)(["']?)\s*$/s.exec(key + equals + value) ?? [];
        return lead + name + placeholders.part(rest) + quote;
      }
      // kustomize takes quotes and a trailing comment as part of the value. They stay, so that the warning does.
      const [, open = '', bare = '', close = '', mark = '', comment = ''] = VALUE.exec(value) ?? [];
      const masked = placeholders.text(bare);
      return lead + key + equals + open + masked + close + mark + placeholders.once(comment, COMMENT);
    },
  );
}
