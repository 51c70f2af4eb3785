// Credentials in text of any format: a command line, a URL, a properties file, XML, SQL or a comment.
import { textInBase64 } from '../encodings.ts';
import { type Meaning, meaningOf } from './names.ts';
import { isCredential, isCredentialUnder, looksRandom } from './values.ts';

/** Offsets into the text that was searched. */
export interface Found {
  readonly start: number;
  readonly end: number;
  /** For the user, such as "a private key". */
  readonly what: string;
}

export const NAMED = 'a password or token';

const pattern = (source: string, flags = ''): RegExp => new RegExp(source, `dgm${flags}`);

const NAME = String.raw`(?<![\w.-])(?<name>[\w.-]{2,120})`;
const QUOTED = String.raw`(?:"""|'{2,3})(?<triple>[^\s"'][^"'\n]*)["']{2}|\\"(?<escaped>(?:[^"\\\n]|\\\\\\"|\\[^"])+?)\\"|"(?<double>(?:[^"\\\n]|\\.)+)"|['\x60](?<single>(?:[^'\x60\n]|'')+)['\x60]`;
/** One argument of a command. */
const WORD = String.raw`(?:${QUOTED}|(?<bare>[^\s"'=-](?:(?!\\n|\\")\S)*?)(?=[;,"']*(?:\s|$|\\n|\\")))`;
const PAIR_VALUE = String.raw`(?:${QUOTED}|(?<bare>[^\s"',}]+))`;

/** The place alone says that the value is a credential, or may be one. */
const BY_PLACE: [what: string, Meaning, RegExp][] = [
  [
    'a password in a URL',
    'credential',
    pattern(
      String.raw`://[^\s:/"']{0,200}:(?!\d+[/?]|x-oauth-basic@)(?<bare>[^\s/"]{1,300}|[^\s@"]{1,300})@(?=[\w[$({-])`,
    ),
  ],
  ['a token in a URL', 'maybe', pattern(String.raw`://(?<bare>[\w.~%-]{8,300})(?::|:x-oauth-basic)?@`)],
  [
    'a token in a URL',
    'credential',
    pattern(
      String.raw`(?:hooks\.slack\.com/\w+|/api/webhooks|webhook\.office\.com/\w+|hc-ping\.com|hooks\.zapier\.com/hooks|nosnch\.in)/(?<bare>[\w/@-]{8,})`,
    ),
  ],
  [
    'a token in a URL',
    'maybe',
    pattern(
      String.raw`(?:/(?:hooks?|webhooks?|tokens?|push|ping)/|api\.telegram\.org/bot|[?&]code=)(?<bare>[\w:%=-]{10,})`,
    ),
  ],
  [
    'a password in a connection string',
    'credential',
    pattern(
      String.raw`\w:(?<bare>[^\s:"'/]{1,200})@(?:(?:tcp|unix)?\(|(?!sha\d)[\w.-]+:\d)|^[ \t]*[\w.*-]+:(?:\d{4,5}|\*):[\w*-]+:[\w*-]+:(?<last>\S+)$`,
    ),
  ],
  [
    'a password in a connection string',
    'credential',
    pattern(String.raw`(?:jdbc:oracle:\w+:|sqlplus )\w+/(?<bare>[^\s@]+)@`),
  ],
  [
    'a bearer token',
    'maybe',
    pattern(String.raw`\b(?:Bearer|Basic|Token|ApiKey|Splunk|SSWS) +(?<bare>[\w+/=.~-]{8,})`, 'i'),
  ],
  [
    'a bearer token',
    'credential',
    pattern(String.raw`\bAuthorization\W{1,6}(?:Bearer|Basic|Token) +(?<bare>[\w+/=.~-]+)`, 'i'),
  ],
  [
    'an access token',
    'credential',
    pattern(
      String.raw`\b(?<bare>eyJ[\w-]{8,}\.eyJ[\w-]+\.[\w-]*|AGE-SECRET-KEY-1\w+|(?:AKIA|ASIA)[A-Z\d]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|whsec_|AIza|GOCSPX-|dop_v1_)[\w-]{14,})`,
    ),
  ],
  [
    'a password hash',
    'credential',
    pattern(
      String.raw`(?<bare>\$(?:2[abxy]?|apr1|[156y]|argon2\w+|pbkdf2[\w-]*)\$[\w./$=,+-]{12,}|\{S?SHA\d*\}[\w+/=]{12,})`,
    ),
  ],
  [
    NAMED,
    'credential',
    pattern(String.raw`\b(?:IDENTIFIED(?: WITH \w+)? BY|PASSWORD ?\()\s*(?:${QUOTED}|(?<bare>[^\s;]+)(?=;))`, 'i'),
  ],
  [
    NAMED,
    'credential',
    pattern(
      String.raw`(?:\b(?:mysql|mariadb)\w*\b.{0,200}? -p|\b(?:redis-cli\b.{0,200}? -a|(?:sshpass|login|mongo\w*)\b.{0,200}? -p|sqlcmd\b.{0,200}? -P|ldap\w+\b.{0,200}? -w|htpasswd -\w*b\w*(?: \S*[./]\S*)? \S+|rabbitmqctl (?:add_user|change_password) \S+|mc alias set \S+ \S+ \S+|vault login|sentinel auth-pass \S+) +|\s-pass\w* pass:)${WORD}`,
    ),
  ],
  [
    NAMED,
    'credential',
    pattern(
      String.raw`(?:\s-u ?|--(?:proxy-)?user[ =])["']?[\w.@$-]*:(?!\d+\b)(?<bare>[^\s"']+)|\becho (?:-n )?["']?(?:\w+:)?(?<last>[^\s"']+)["']? *\|.{0,200}?(?:chpasswd|--password-stdin|sudo -S)`,
    ),
  ],
  [
    NAMED,
    'maybe',
    pattern(
      String.raw`\buser \S+ on\b.{0,200}? >(?<bare>\S+)|\b(?:password|passphrase|token|key|secret)(?: is:?| was:?)? +(?<last>\w[^\s"']*?)[.,;]?(?!\S)`,
      'i',
    ),
  ],
  [
    NAMED,
    'credential',
    pattern(String.raw`--from-literal(?<=\b(?:create|add) secret\b(?:.|\\\r?\n){1,2000})[= ]["']?[\w.-]+=${WORD}`),
  ],
];

/** The name decides. Each pattern ends where the value starts, or looks ahead, so that a value may hold other names. */
const BY_NAME: RegExp[] = [
  // `password: a b`, `password = a b` and `PASSWORD=a b` take the rest of the line.
  pattern(
    String.raw`^[ \t#;/-]*(?:export )?${NAME}["']?(?=(?::[ \t]+(?:[|>][-+]?\r?\n[ \t]+)?|[ \t]*=[ \t]*\\\r?\n[ \t]*|:(?=[^\s:]+\r?$)|[ \t]+=[ \t]*|=[ \t]+|=(?=\S+(?: \w+)+\r?$))(?:["'](?=[^"'\n]*$))?(?<bare>[^\s"'].*?)[,;]?(?:[ \t]+#.*)?[ \t]*\r?$)`,
  ),
  // A variable's default, and a connection string, where a value may have spaces.
  pattern(String.raw`\$\{${NAME}:[-=]?(?=(?<bare>[^{}\s]+)\})`),
  pattern(String.raw`; ?${NAME}=(?=(?<bare>[^\s;"'=][^;"\n=]*);)`),
  // Any other assignment, up to the next one in a query or a connection string.
  pattern(String.raw`${NAME}\\?["']?\]?(?=[ \t]*(?:=>|:=|=|\|\||\?\?|:(?=[ \t"'\\]))[ \t]*[Nbru]?(?:${QUOTED}))`),
  pattern(
    String.raw`${NAME}(?=(?::?=|["']?: +)(?!~")(?<bare>[^\s"'=]\S{0,2000}?)(?=[;&,][\w. -]{1,40}=|&amp;|[;,"']*(?:\s|$|\\n|\\")|["'][,\]}>)/]|</))`,
  ),
  pattern(
    String.raw`(?<![\w-])--?(?<name>\w[\w.-]{1,120})(?=(?:["']?,[ \t]*|["']?\r?\n[ \t]*- +| +(?:\\\r?\n\s*)?)${WORD})`,
  ),
  // `PASSWORD 'a'`, `define('DB_PASSWORD', 'a')`, and a directive such as `requirepass a`.
  pattern(String.raw`${NAME}(?:[ \t]+|\()(?=${QUOTED})`),
  pattern(String.raw`\(["']${NAME}["'], *(?=${QUOTED})`),
  pattern(
    String.raw`(?:^[ \t]*(?:ENV |set \$?|\w+_header |SetEnv )?|\blogin \S+ )${NAME}[ \t]+(?=(?<bare>[^\s"'=:;]+);?[ \t]*\r?$)`,
  ),
  pattern(
    String.raw`<(?:\w+:|\w+ (?:key|name)=["'])?${NAME}["']?(?: [^<>]{0,200})?>(?=\s*(?:<!\[CDATA\[(?<double>.+?)\]\]>|(?<bare>[^\s<][^<\n]*?))\s*</)`,
  ),
  // A name and a value side by side, in XML or in YAML that does not parse.
  pattern(String.raw`\bname: ["']?${NAME}["']?\r?\n(?=\s{1,200}value: +(?:["'](?=[^"'\n]*$))?(?<bare>[^\s"'].*?)\r?$)`),
  pattern(
    String.raw`\b(?:name|key|path)(?:\\?"?[:=] ?|>)\\?["']?(?:\S{0,200}/)?${NAME}\\?["']?(?:</\w+>)?,?[\s#]{0,200}(?=\\?["<]?value(?:\\?"?[:=] ?|>)(?:${QUOTED}|(?<bare>[^\s"',}<]+)))`,
  ),
  pattern(String.raw`\bvalue"?: ?${PAIR_VALUE},?\s{1,200}"?name"?: ?["']?${NAME}`),
];

const PRIVATE_KEY = pattern(
  String.raw`-----BEGIN [A-Z\d ]{0,30}(?:PRIVATE KEY|Static key V1)(?: BLOCK)?-----(?<bare>(?:(?!-----)[^]){1,20000}(?=-----END)|(?:(?:\s|\\[rn])+[\w+/=]{16,})+)`,
  'i',
);
const PUBLIC_MATERIAL =
  /-----BEGIN (?![A-Z\d ]*PRIVATE)[^-]+-----[^-]+|\b(?:ssh-(?:rsa|dss|ed25519)|ecdsa-sha2-\S+) +\S+|\bsha\d+[-:]\S+|ENC\[[^[\]]*\]|;base64,\S+|\bhttps?:\/\/[^\s?"']+/g;

/** `around` is the meaning of the field that holds the text. */
export function credentialsInText(text: string, around: Meaning): Found[] {
  const found = around === 'public' ? [] : randomWordsIn(text);
  // Most texts are one word.
  if (!/[\s:=<$.({]|^.{18}/.test(text)) return found;
  for (const match of text.matchAll(PRIVATE_KEY)) {
    const { start, value } = valueIn(match);
    for (const { 0: line, index } of value.matchAll(/(?<!\\)[\w+/=]{4,}|(?<=\\[rn])[\w+/=]{4,}/g))
      found.push({ start: start + index, end: start + index + line.length, what: 'a private key' });
  }
  for (const [what, meaning, regExp] of BY_PLACE) {
    for (const match of text.matchAll(regExp)) {
      const { start, end, value } = valueIn(match);
      if (isCredential(meaning, value)) found.push({ start, end, what });
    }
  }
  for (const match of BY_NAME.flatMap((regExp) => [...text.matchAll(regExp)])) {
    const { start, end, value } = valueIn(match);
    if (!isCredentialUnder(match.groups?.name ?? '', value)) continue;
    const isYaml = text[start - 1] === ' ' && /: +$/.test(text.slice(Math.max(0, start - 9), start));
    const scheme = /^(?:Bearer|Basic|Token) +/i.exec(value)?.[0].length ?? 0;
    for (const one of isYaml && !scheme
      ? withoutYamlSyntax(start, value)
      : [{ start: start + scheme, end, what: NAMED }])
      found.push(one);
  }
  return found;
}

/** A password such as `*a` or `a: b` is often why a file does not parse, so those marks stay. */
export function withoutYamlSyntax(start: number, value: string): Found[] {
  return [...value.matchAll(/(?<=^[@*!&#%{[]{1,99}|: )[^\s@*!&#%{[].*?(?=: |[}\]]?$)|^[^@*!&#%{[].*?(?=: |:?$)/g)].map(
    ({ 0: part, index }) => ({
      start: start + index,
      end: start + index + part.length,
      what: NAMED,
    }),
  );
}

function valueIn({ input, indices }: RegExpMatchArray): { start: number; end: number; value: string } {
  const { triple, escaped, double, single, bare, last } = indices?.groups ?? {};
  const [start, end] = triple ?? escaped ?? double ?? single ?? bare ?? last ?? [0, 0];
  return { start, end, value: input?.slice(start, end) ?? '' };
}

function randomWordsIn(text: string): Found[] {
  if (!/[A-Z]/.test(text)) return [];
  const searched = text.replace(PUBLIC_MATERIAL, (material) => ' '.repeat(material.length));
  return [...searched.matchAll(/(?<![\\%])[\w+/-]{12,}={0,2}(?![\w=])/g)].flatMap(({ 0: word, index: start }) => {
    const isRandom = looksRandom(word) && word.split(/[/_-]/).some((part) => part.length >= 8);
    // Base64 of a text is searched once it is decoded.
    if (!isRandom || textInBase64(word) !== undefined) return [];
    const [, name = ''] = /([\w.-]+)\W+$/.exec(text.slice(Math.max(0, start - 60), start)) ?? [];
    return meaningOf(name) === 'public' ? [] : { start, end: start + word.length, what: 'a random-looking value' };
  });
}
