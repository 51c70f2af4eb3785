import { describe, expect, it } from 'vitest';
import { createEngine } from '../../engine/index.ts';
import { toReport } from '../export/report.ts';
import { linkTo, readLink } from '../link/link.ts';
import { resultsOf } from '../run.ts';
import { reveals } from '../testing/leaks.ts';
import { DEFAULTS } from '../workspace.ts';
import { prepareShare } from './share.ts';

const engine = createEngine();
const share = (workspace, choices) => prepareShare(engine, { ...DEFAULTS, ...workspace }, { imported: [], ...choices });
const base64 = (text) => Buffer.from(text).toString('base64');
const utf16 = (text) => new Uint8Array(Buffer.from(text, 'utf16le'));
const indent = (text, by) => text.replace(/^(?=.)/gm, ' '.repeat(by));

/** It does not look random, so only its name or its place gives it away. */
const PW = 'tigerlily42';
const RANDOM = 'Vb4nQz8LwT2xKd';
const HEX = '9f3b1c7e5a2d48f6b0c4e8a1d7f2b6c3';

const head = (kind, apiVersion = 'v1') => `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: app\n`;
const build = (text, more = '', files = {}) => ({
  files: { 'kustomization.yaml': `resources: [r.yaml]\n${more}`, 'r.yaml': text, ...files },
});
const pod = (fields) => `${head('Pod')}spec:\n  containers:\n  - name: app\n    image: app\n${indent(fields, 4)}\n`;
const custom = (spec) => `${head('Thing', 'example.com/v1')}spec:\n${indent(spec, 2)}\n`;
const config = (data) => `${head('ConfigMap')}data:\n${indent(data, 2)}\n`;
const secret = (value) => `${head('Secret')}stringData:\n  a: ${JSON.stringify(value)}\n---\n`;
const generated = (name, content) =>
  build(pod(''), `configMapGenerator:\n- name: made\n  files: [${name}]\n`, { [name]: content });
const patched = (patch) =>
  build(
    pod('env: [{name: DB_PASSWORD, value: ""}]\nargs: [--password, ""]'),
    `patches:\n- target: {kind: Pod}\n  patch: |\n${indent(patch, 4)}\n`,
  );

function expectMasked(given, value = PW) {
  const workspace = { ...DEFAULTS, ...given };
  expect(reveals(linkTo(workspace, ''), value)).toBe(true);
  const shared = share(workspace);
  expect(reveals(linkTo(shared.workspace, ''), value), JSON.stringify(shared.workspace.files)).toBe(false);
  expect(reveals(toReport(engine, shared, ''), value)).toBe(false);
  const exits = (one) => resultsOf(engine, one).map(({ exit }) => exit);
  expect(exits(shared.workspace)).toEqual(exits(workspace));
  expect(shared.values).not.toEqual([]);
}

const NAMES =
  `DB_PASSWORD PGPASSWORD MYSQL_PWD DB_PASS ADMIN_PW rootpw bindpw adminPassword db.password db-passwd PASSPHRASE
  SECRET_KEY_BASE AWS_SECRET_ACCESS_KEY RAILS_MASTER_KEY JWT_SECRET NEXTAUTH_SECRET clientSecret client_secret apiKey APIKEY
  x-api-key DD_API_KEY licenseKey GITHUB_TOKEN authtoken SESSION_KEY ENCRYPTION_KEY accessKey PASSWORD_PROD password2 PASSWORD_B64
  REDIS_AUTH RABBITMQ_ERLANG_COOKIE HASH_SALT STRIPE_KEY VAULT_SECRET_ID credentials secret psk community
  ConnectionStrings__Password GF_SECURITY_ADMIN_PASSWORD keystorePass`.split(/\s+/);

const SETTINGS = [
  `password=${PW}`,
  `db.password = ${PW}`,
  `[db]\nuser = app\npassword = two ${PW} words\n`,
  `[db]\npassword = "${PW}" # rotated`,
  `export API_TOKEN='${PW}'`,
  `DB_PASSWORD=a,b;${PW}`,
  `DB_PASSWORD=two ${PW}`,
  `: \${DB_PASSWORD:-${PW}}`,
  `password: \${DB_PASSWORD:${PW}}`,
  `ENV DB_PASSWORD ${PW}`,
  `{"db": {"password": "${PW}"}}`,
  `{"db":{"password":"a\\"${PW}"}`,
  `db:\n  password: ${PW}\n  other: {{ .Values.x }}: [\n`,
  `env:\n- name: DB_PASSWORD\n  value: ${PW}\n{{- end }}\n`,
  `<server><password>${PW}</password></server>`,
  `<password><![CDATA[${PW}]]></password>`,
  `<Resource username="a" password="${PW}"/>`,
  `<add key="ApiKey" value="${PW}"/>`,
  `<entry key="db.password">${PW}</entry>`,
  `<property>\n  <name>fs.s3a.secret.key</name>\n  <value>${PW}</value>\n</property>`,
  `CREATE USER app WITH PASSWORD '${PW}';`,
  `CREATE USER 'app'@'%' IDENTIFIED BY '${PW}';`,
  `port 6379\nrequirepass ${PW}\n`,
  `masterauth "${PW}"`,
  `user default on >${PW} ~* +@all`,
  `sentinel auth-pass mymaster ${PW}`,
  `[OUTPUT]\n    Name es\n    HTTP_Passwd ${PW}\n`,
  `userlist all\n  user bob insecure-password ${PW}\n`,
  `machine example.com login bot password ${PW}`,
  `db.example.com:5432:app:app:${PW}`,
  `admin:$apr1$abcdefgh$${PW}abcdefghijk`,
  `proxy_set_header Authorization "Bearer ${PW}";`,
  `proxy_set_header X-Api-Key ${PW};`,
  `define('DB_PASSWORD', '${PW}');`,
  `$config['db_pass'] = '${PW}';`,
  `'password' => '${PW}',`,
  `const apiKey = \`${PW}\`;`,
  `connect(user="a", password="${PW}")`,
  `sasl.jaas.config=a.PlainLoginModule required username="a" password="${PW}";`,
  `//registry.example.com/:_authToken=${PW}`,
  `postgres://app:${PW}@db/app`,
  `redis://:${PW}@cache:6379/0`,
  `amqp://app:p@ss${PW}@mq/`,
  `mongodb+srv://app:a/b${PW}@db.example.com/app`,
  `https://${PW}@o1.ingest.example.com/1`,
  `https://example.com/a?user=b&token=${PW}&c=d`,
  `https://example.com/blob?sv=2024&sig=${PW}%3D`,
  `https://example.com/?next=${encodeURIComponent(`https://a:${PW}@example.com`)}`,
  `https://hooks.slack.com/services/T0000000/B0000000/${PW}`,
  `https://api.telegram.org/bot123456:${PW}/sendMessage`,
  `jdbc:postgresql://db/app?user=a&password=${PW}`,
  `jdbc:oracle:thin:app/${PW}@db:1521/x`,
  `Server=db;User Id=sa;Password=${PW};`,
  `Server=db;Pwd=two ${PW};Encrypt=true`,
  `AccountName=a;AccountKey=${PW}==;Protocol=https`,
  `host=db user=app password=${PW} sslmode=require`,
  `app:${PW}@tcp(db:3306)/app`,
  `-Xmx1g -Djavax.net.ssl.keyStorePassword=${PW} -Da=b`,
  `mysql -h db -uroot -p${PW} app`,
  `PGPASSWORD=${PW} psql -h db`,
  `redis-cli -h cache -a ${PW} ping`,
  `curl -u admin:${PW} https://example.com`,
  `curl -H "Authorization: Bearer ${PW}" https://example.com`,
  `curl -H 'X-Api-Key: ${PW}' https://example.com`,
  `curl -d '{"password":"${PW}"}' https://example.com`,
  `docker login -u bot -p ${PW} example.com`,
  `echo ${PW} | docker login --password-stdin`,
  `sshpass -p '${PW}' ssh host`,
  `keytool -importcert -storepass ${PW} -noprompt`,
  `openssl pkcs12 -passout pass:${PW}`,
  `helm install a b --set auth.password=${PW},a=b`,
  `run --db-password \\\n  ${PW}`,
  `{"auths":{"example.com":{"auth":"${base64(`bot:${PW}`)}"}}}`,
  `-----BEGIN ${'PRIVATE'} KEY-----\n${'A'.repeat(64)}\n${PW}==\n-----END ${'PRIVATE'} KEY-----\n`,
  `{"private_key": "-----BEGIN ${'PRIVATE'} KEY-----\\n${'A'.repeat(64)}\\n${PW}\\n-----END ${'PRIVATE'} KEY-----\\n"}`,
  `# the password is ${PW}`,
  `password: new1234 # was ${PW}`,
  `kubectl create secret generic a --from-literal=x=${PW}`,
  `HTTP_PROXY=a:${PW}@proxy:3128`,
  `NEO4J_AUTH=neo4j/${PW}`,
  `secret_key = """${PW}"""`,
  `const password = process.env.DB_PASSWORD || '${PW}'`,
  `db.password:${PW}`,
  `db.password=\\\n  ${PW}`,
  `rocommunity ${PW}`,
  `CREATE LOGIN a WITH PASSWORD = N'${PW}';`,
  `CREATE USER a IDENTIFIED BY ${PW};`,
  `user,password,role\nann,"a,b",dev\n"Lee, Bo",${PW},admin\n`,
  `user;token\nann;"${PW}"\n`,
  `user\tpassword\nann\t${PW}\n`,
  `| user | password |\n|---|---|\n| ann | ${PW} |\n`,
  `INSERT INTO users (name, since, password) VALUES ('a, b', now(), 'other-one'),\n('c', now(), crypt('${PW}', gen_salt('bf')));`,
  `listen stats\n  stats auth admin:${PW}\n`,
  `cache_peer p parent 3128 0 login=ann:${PW}`,
  `db.auth('root', '${PW}');`,
  `requests.get(url, auth=('ann', '${PW}'))`,
  `PlainLoginModule required\n  user_ann="other-one"\n  user_bo="${PW}";`,
  `<ns:Password Type="text">${PW}</ns:Password>`,
];

/** The places that a file of settings can be in. */
const CARRIERS = {
  'a generator file': (text) => generated('app.conf', text),
  'a CRLF file': (text) => generated('app.conf', text.replaceAll('\n', '\r\n')),
  'a UTF-16 file': (text) => generated('app.conf', utf16(`\ufeff${text}`)),
  'a block': (text) => build(config(`app.conf: |\n${indent(text, 2)}`)),
  'a quoted string': (text) => build(config(`app.conf: ${JSON.stringify(text)}`)),
  base64: (text) => build(config(`app.conf: ${base64(text)}`)),
  'wrapped base64': (text) => build(config(`app.conf: |\n${indent(base64(text).replace(/.{76}/g, '$&\n'), 2)}`)),
  'a comment': (text) => build(`${text.replace(/^/gm, '# ')}\n${pod('')}`),
  'a kubectl patch': (text) => ({
    mode: 'kubectl',
    patchType: 'merge',
    files: { 'resource.yaml': config('a: b'), 'patch.yaml': JSON.stringify({ data: { a: text } }) },
  }),
};

describe('a link and a report hold no credential', () => {
  it.each(NAMES)('named %s', (name) => {
    expectMasked(build(pod(`env:\n- name: ${name}\n  value: ${PW}`)));
    expectMasked(build(custom(`values:\n  ${name}: "${PW}"`)));
    expectMasked(build(pod(`args: [--${name}=${PW}, -v]`)));
    expectMasked(build(pod(''), `configMapGenerator:\n- name: made\n  literals:\n  - ${name}=${PW}\n`));
  });

  it.each([
    ...'DB_PASSWORD_PROD PASSWORD_ADMIN API_KEY_STAGING_OLD REDIS_AUTH RABBITMQ_ERLANG_COOKIE BASIC_AUTH NEO4J_AUTH'
      .split(' ')
      .map((name) => `env: [{name: ${name}, value: tigerlily}]`),
    'command: [redis-cli, -a, tigerlily, ping]',
    'command: [mysqladmin]\nargs: [ping, "-ptigerlily"]',
    'livenessProbe: {exec: {command: [curl, -u, "admin:tigerlily", localhost]}}',
    'passwords: [tigerlily]',
  ])('that is a plain word, in %j', (fields) => expectMasked(build(pod(fields)), 'tigerlily'));

  it('that is hexadecimal, under a name that says nothing', () => {
    expectMasked(build(pod(`env: [{name: DATADOG, value: ${HEX}}]`)), HEX);
  });

  it.each(
    Object.entries({
      'a Secret': { 'prod/kustomization.yaml': 'resources: [s.yaml]\n', 'prod/s.yaml': secret(PW) },
      'an env file': { 'prod/kustomization.yaml': 'secretGenerator: [{name: a, envs: [a]}]\n', 'prod/a': `A=${PW}\n` },
    }),
  )('that repeats %s of an overlay that is left out', (_, others) => {
    const { files } = build(pod(`args: [${PW}]`), '', others);
    const shared = share({ files }, { imported: Object.keys(files) });
    expect(shared.leftOut).toEqual(Object.keys(others));
    expect(reveals(linkTo(shared.workspace, ''), PW)).toBe(false);
    expect(shared.values.map(({ file }) => file)).toEqual(['r.yaml']);
  });

  it('that repeats an unticked Secret, where the build stops before it reads that', () => {
    const given = build(pod(`args: [${PW}]`), 'bases: [missing.yaml, s.yaml]\n', { 's.yaml': secret(PW) });
    expect(reveals(linkTo(share(given, { picked: new Map([['s.yaml', false]]) }).workspace, ''), PW)).toBe(false);
  });

  describe.each(Object.entries(CARRIERS))('in %s', (_, carry) => {
    it.each(SETTINGS)('with %j', (text) => expectMasked(carry(text)));
  });

  it.each(
    Object.entries({
      'an env value before its name': build(pod(`env:\n- {value: ${PW}, name: DB_PASSWORD}`)),
      'a flag and its value': build(pod(`args:\n- --requirepass\n- "${PW}"`)),
      'a short flag': build(pod(`command: [redis-cli, -a, ${PW}]`)),
      'a short flag with its value attached': build(pod(`command: [mysql, -p${PW}]`)),
      "curl's user": build(pod(`command: [curl, -u, "admin:${PW}"]`)),
      'a header': build(custom(`headers:\n- name: Authorization\n  value: Bearer ${PW}`)),
      'a basic header': build(custom(`headers: {Authorization: Basic ${base64(`bot:${PW}`)}}`)),
      'an annotation': build(`${head('Pod')}  annotations:\n    example.com/api-token: ${PW}\n`),
      'a last-applied annotation': build(
        `${head('Pod')}  annotations:\n    last-applied: '{"env":[{"name":"DB_PASS","value":"${PW}"}]}'\n`,
      ),
      'a map of secrets': build(custom(`secrets:\n  stripe: ${PW}`)),
      'a map deep under secrets': build(custom(`secrets:\n  db:\n    main: ${PW}`)),
      'the template of a Secret': build(custom(`templates:\n- stringData:\n    name: ${PW}`)),
      'a list of users': build(custom(`users: ["admin:${PW}"]`)),
      'a string in single quotes': build(custom(`a: 'password: ''${PW}'''`)),
      'a flag that a JSON patch appends': patched(
        `- {op: add, path: /spec/nowhere/-, value: --token}\n- {op: add, path: /spec/nowhere/-, value: ${PW}}`,
      ),
      'a list of keys': build(custom(`apiKeys: [${PW}]`)),
      'a value under a password': build(custom(`password:\n  value: ${PW}`)),
      'a block under a password': build(custom(`password: |\n  one\n  ${PW}`)),
      'a password over two lines': build(custom(`password: one\n  ${PW}`)),
      'an anchor': build(custom(`x: &pw ${PW}\npassword: *pw`)),
      'a Helm parameter': build(custom(`parameters:\n- name: auth.password\n  value: ${PW}`)),
      'inline Helm values': build(pod(''), `helmCharts:\n- name: db\n  valuesInline: {auth: {password: ${PW}}}\n`),
      'a remote base': build(pod(''), `components:\n- https://bot:${PW}@example.com/a/b\n`),
      'a JSON patch path': patched(
        `- {op: add, path: /metadata/annotations, value: {}}\n- op: add\n  path: /metadata/annotations/example.com~1password\n  value: ${PW}`,
      ),
      'a JSON patch that adds a variable': patched(
        `- {op: add, path: /spec/containers/0/env/-, value: {name: TOKEN, value: ${PW}}}`,
      ),
      'a JSON patch that finds a variable by position': patched(
        `- {op: replace, path: /spec/containers/0/env/0/value, value: ${PW}}`,
      ),
      'a JSON patch that finds an argument by position': patched(
        `- {op: replace, path: /spec/containers/0/args/1, value: ${PW}}`,
      ),
      'a failed test operation': build(
        pod(`env: [{name: DB_PASSWORD, value: ${PW}}]`),
        `patches:\n- target: {kind: Pod}\n  patch: '[{"op": "test", "path": "/spec/containers/0/env/0/value", "value": "x${PW}"}]'\n`,
      ),
      'the source of a replacement': build(
        `${config(`a: ${PW}`)}---\n${pod('env: [{name: DB_PASSWORD, value: ""}]')}`,
        'replacements:\n- source: {kind: ConfigMap, fieldPath: data.a}\n  targets:\n  - select: {kind: Pod}\n    fieldPaths: ["spec.containers.0.env.[name=DB_PASSWORD].value"]\n',
      ),
      'a file named for it': generated('db-password.txt', `${PW}\n`),
      'a file under a key named for it': build(pod(''), 'configMapGenerator:\n- name: a\n  files: [token=t]\n', {
        t: PW,
      }),
      'a binary file': generated('store.bin', Uint8Array.of(0x30, 0x82, ...Buffer.from(PW))),
      'a binary file that is valid UTF-8': generated('store.bin', `\u0001\u0002${PW}`),
      'UTF-16 with no mark': generated('app.conf', Buffer.from(`password=${PW}`, 'utf16le').toString()),
      'binary data': build(`${head('ConfigMap')}binaryData:\n  a: ${base64([0xfe, 0xed, ...Buffer.from(PW)])}\n`),
      'an encoded PowerShell command': build(pod(`args: [-EncodedCommand, ${base64(utf16(`$password = '${PW}'`))}]`)),
      'base64 of base64': build(config(`a: ${base64(base64(`password=${PW}`))}`)),
      'an env file listed as a resource': build(pod(''), 'bases: [prod.env]\n', { 'prod.env': `DB=${PW}\n` }),
      'a file that does not parse': build(`${pod(`env:\n- name: DB_PASSWORD\n  value: ${PW}`)}\t- [`),
      Compare: {
        mode: 'compare',
        files: {
          'resource.yaml': pod('env: [{name: TOKEN, value: ""}]'),
          'json-patch.yaml': `- {op: replace, path: /spec/containers/0/env/0/value, value: ${PW}}`,
        },
      },
      'a task': { ...build(pod('')), exercise: { task: `Log in with password=${PW}`, goal: '' } },
      'a goal': { ...build(pod('')), exercise: { task: '', goal: pod(`args: [--token=${PW}]`) } },
    }),
  )('in %s', (name, workspace) => {
    if (name === 'a task' || name === 'a goal') expect(reveals(linkTo(share(workspace).workspace, ''), PW)).toBe(false);
    else expectMasked(workspace);
  });

  it.each(
    Object.entries({
      'inside a word': build(secret(PW) + pod(`args: [-x${PW}y]`)),
      'in base64': build(secret(PW) + pod(`args: [${base64(`me ${PW}!`)}]`)),
      'in hexadecimal': build(secret(PW) + pod(`args: [x${Buffer.from(PW).toString('hex')}]`)),
      'percent-encoded': build(secret(`é ${PW}/!`) + pod(`args: [a/%c3%a9%20${PW}%2f%21, a/%C3%A9+${PW}%2F!]`)),
      'as the password of its URL': build(secret(`db://me:${PW}@db/app`) + pod(`args: [${PW}]`)),
      'as the decoded password of its URL': build(secret(`db://me:a%40${PW}@db/app`) + pod(`args: [a@${PW}]`)),
      'as a field of its JSON': build(secret(`{"password": "${PW}"}`) + pod(`args: [${PW}]`)),
      'after a user name': build(secret(`me:${PW}`) + pod(`args: [${PW}]`)),
      'as the name of a file': build(secret(PW) + pod(''), `configMapGenerator:\n- name: a\n  files: [${PW}.txt]\n`, {
        [`${PW}.txt`]: 'a',
      }),
    }),
  )('that repeats a Secret value %s', (_, workspace) => expectMasked(workspace));

  it.each([
    RANDOM,
    `${RANDOM}/${RANDOM}+a==`,
    ['ghp', 'a'.repeat(36)].join('_'),
    ['npm', 'a1'.repeat(18)].join('_'),
    ['shpat', HEX].join('_'),
    ['lin', 'api', 'a1'.repeat(20)].join('_'),
    ['dapi', HEX].join(''),
    ['AKIA', 'A2'.repeat(8)].join(''),
    ['xoxb', '1234567890', 'a'.repeat(24)].join('-'),
    [base64('{"alg":"none"}'), base64('{"sub":"me"}'), 'abc'].join('.').replaceAll('=', ''),
  ])('known by its look alone: %#', (token) => expectMasked(build(custom(`a: ${token}`)), token));

  it.each([`https://rpc.example.com/v2/${RANDOM}`, `my-production-service-${RANDOM}`])(
    'that is random in part: %s',
    (value) => expectMasked(build(custom(`a: ${value}`)), RANDOM),
  );

  it.each(
    Object.entries({
      'is indented': (line) => ` ${line}`,
      'starts with a tab': (line) => line.replace(/^ */, '\t'),
      'has lost its colon': (line) => line.replace(':', ''),
      'has lost the space after its colon': (line) => line.replace(': ', ':'),
      'has lost its dash': (line) => line.replace('- ', ''),
      'has lost a quote': (line) => line.replace(/"(?=[^"]*$)/, ''),
      'is commented out': (line) => `#${line}`,
    }),
  )('where any one line %s', (_, damage) => {
    const lines = pod(
      `args:\n- --password\n- a${PW}\n- "--token=b${PW}"\nenv:\n- name: DB_PASSWORD\n  value: c${PW}\n- {name: API_KEY, value: "d${PW}"}`,
    ).split('\n');
    for (const [index, line] of lines.entries())
      expect(share(build(lines.with(index, damage(line)).join('\n'))).workspace.files['r.yaml']).not.toContain(PW);
  });

  it('in the name of a file', () => expectMasked(generated(`${RANDOM}.txt`, 'a'), RANDOM));
});

it.each([
  'secretName: db-login',
  'existingSecret: db-login2',
  'existingSecretPasswordKey: postgres-password',
  'secretKey: password',
  'secret: {secretName: regcred2, items: [{key: tls.crt, path: certs2}]}',
  'users: [{name: admin1, groups: [system:masters]}]',
  'secret: wildcard-example-com-tls',
  'imagePullSecrets: [{name: regcred2}]',
  'valueFrom: {secretKeyRef: {name: db2, key: password1}}',
  'data: [{secretKey: username, remoteRef: {key: prod/db1}}]',
  'password: $(DB_PASSWORD)',
  `password: \${DB_PASSWORD}`,
  'password: "{{ .Values.password }}"',
  'password: ""',
  'password: <your password>',
  'password: {type: string, description: The password to log in with.}',
  'passwordFile: /run/secrets/db',
  'tokenUrl: https://example.com/oauth2/token',
  'tokenTTL: 3600',
  'automountServiceAccountToken: false',
  'topologyKey: kubernetes.io/hostname',
  'tolerations: [{key: nvidia.com/gpu, value: a100x8}]',
  'args: [--token-file=/var/run/token, --tls-private-key=/certs/tls.key, --auth-mode=oauth2, -p, "8080:80"]',
  'script: mkdir -p data1 && cd $PWD && mysql -p$MYSQL_PASSWORD',
  'conf: "proxy_pass backend1;"',
  'url: postgres://app@db:5432/app',
  'url: postgres://app:$(PASSWORD)@db/app',
  'repo: ssh://git@example.com:22/team/shop',
  `image: app@sha256:${HEX}${HEX}`,
  `checksum/secret: ${HEX}`,
  'uid: 3f2b8c1e-7a4d-4e9b-b5c6-0d1e2f3a4b5c',
  `caBundle: ${base64(`-----BEGIN CERTIFICATE-----\n${RANDOM.repeat(4)}\n-----END CERTIFICATE-----\n`)}`,
  `authorized: ssh-ed25519 AAAA${RANDOM.repeat(3)}`,
  `encryptedData: {password: Ag${RANDOM.repeat(5)}}`,
  'class: Route53ResolverV2Endpoint',
  'a: b # token: the one to log in with',
])('the ordinary value %s stays', (spec) => {
  const workspace = build(custom(spec));
  expect(share(workspace).workspace.files).toEqual(workspace.files);
});

describe('the list of masked values', () => {
  const store = Uint8Array.of(0x30, 0x82, 0xff);
  const workspace = build(
    `${head('Secret')}stringData:\n  a: |\n    one\n    two\n  b: db://me:${PW}@db\n---\n${pod(`args: [--token=${HEX}]`)}`,
    'configMapGenerator:\n- name: made\n  files: [store.p12]\n',
    { 'store.p12': store },
  );

  it('has each with its place in the original', () => {
    expect(share(workspace).values.map(({ file, line, value }) => [file, line, value])).toEqual([
      ['r.yaml', 7, 'one\ntwo'],
      ['r.yaml', 9, `db://me:${PW}@db`],
      ['r.yaml', 19, HEX],
      ['store.p12', 1, base64(store)],
    ]);
  });

  it('lets each be unticked alone', () => {
    const { values } = share(workspace);
    const tells = ['two', PW, HEX, base64(store)];
    values.forEach(({ value }, index) => {
      const shared = share(workspace, { unmasked: new Set([value]) });
      const link = linkTo(shared.workspace, '');
      expect(tells.filter((tell) => reveals(link, tell))).toEqual([tells[index]]);
      expect(shared.values).toEqual(values);
    });
  });

  it('gives the original when all are unticked', () => {
    const unmasked = new Set(share(workspace).values.map(({ value }) => value));
    expect(readLink(linkTo(share(workspace, { unmasked }).workspace, '')).files).toEqual(workspace.files);
  });

  it.each(['123456', '"a\\"b c"', `|\n    ${PW}\n    two`, `db://me:${PW}@db`, RANDOM])(
    'has the password %j of a Secret once, and unticking it gives the original',
    (password) => {
      const given = build(`${head('Secret')}stringData:\n  password: ${password}\n`);
      const { values } = share(given);
      expect(values).toHaveLength(1);
      expect(share(given, { unmasked: new Set([values[0].value]) }).workspace.files).toEqual(given.files);
    },
  );

  it('does not reuse a placeholder that the files have already', () => {
    const { files } = share(build(custom(`password: masked-1\ntoken: ${PW}`))).workspace;
    expect(files['r.yaml']).toContain('password: masked-1\n  token: masked-2\n');
  });
});

describe('diagnostics', () => {
  const codesOf = (workspace) =>
    resultsOf(engine, { ...DEFAULTS, ...workspace })[0]
      .explain()
      .map(({ code }) => code);

  it('about the quotes in an env file stay', () => {
    const workspace = build(pod(''), 'secretGenerator:\n- name: db\n  envs: [db.env]\n', {
      'db.env': 'DB_PASSWORD="x"\n',
    });
    const shared = share(workspace);
    expect(shared.workspace.files['db.env']).toBe('DB_PASSWORD="masked-1"\n');
    expect(codesOf(workspace)).toHaveLength(1);
    expect([codesOf(shared.workspace), shared.losses]).toEqual([codesOf(workspace), []]);
  });

  it.each(['123456', '0x1F2F', `a: ${PW}`, `@${PW}`, `*${PW}`, `!${PW}`, `&${PW}`, `#${PW}`, `"${PW}`, `{${PW}}`])(
    'about a password that YAML misreads stay: %s',
    (password) => {
      const workspace = build(pod(`env:\n- name: DB_PASSWORD\n  value: ${password}`));
      const shared = share(workspace);
      expect(shared.workspace.files['r.yaml']).not.toMatch(/tiger|1234|1F2F/);
      expect(codesOf(shared.workspace)).toEqual(codesOf(workspace));
    },
  );

  it.each([`A=${PW} # ${PW}!`, `export A=${PW}`, `A = ${PW}`, `A="${PW}\n${PW}x"`, `a: ${PW}`])(
    'about the line %j of an env file stay',
    (line) => {
      const workspace = build(pod(''), 'secretGenerator:\n- name: db\n  envs: [db.env]\n', { 'db.env': `${line}\n` });
      expectMasked(workspace);
      expect(codesOf(workspace)).not.toEqual([]);
      expect(codesOf(share(workspace).workspace)).toEqual(codesOf(workspace));
    },
  );

  it('that masking takes away are named', () => {
    const { losses } = share(build(`${head('Secret')}stringData:\n  a: 1_000_000\n`));
    expect(losses).toMatchObject([{ code: 'scalar-not-string', file: 'r.yaml', line: 6, lost: 'diagnostic' }]);
  });

  it('that go with an unticked file are named', () => {
    const workspace = build(pod(''), 'secretGenerator:\n- name: db\n  envs: [db.env]\n', { 'db.env': 'A="x"\n' });
    const { losses } = share(workspace, { picked: new Map([['db.env', false]]) });
    expect(losses).toMatchObject([{ code: codesOf(workspace)[0], file: 'db.env', line: 1, lost: 'diagnostic' }]);
  });

  it('keep the file that a misspelt entry meant, and their fix', () => {
    const files = {
      'kustomization.yaml': 'resources: [deploymnet.yaml]\n',
      'deployment.yaml': pod(''),
      'notes.md': '',
    };
    const shared = share({ files }, { imported: Object.keys(files) });
    expect(shared.leftOut).toEqual(['notes.md']);
    expect(resultsOf(engine, shared.workspace)[0].explain()[0].fixes[0].changes).toEqual({
      'kustomization.yaml': 'resources: [deployment.yaml]\n',
    });
  });
});
