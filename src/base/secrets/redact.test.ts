import { expect, test } from "vitest";
import { withinTime } from "../text/bounded.js";
import { MASK, Redactor } from "./redact.js";
import { fillMasks, maskedPaths } from "./stored-masks.js";

const STRONG = "c2VjcmV0MTIz";

// Whatever stands at § is a secret, however weak.
const CERTAIN = [
  "password: §",
  "2026-01-01 INFO db password: § user: bob",
  "x-api-key: §\r\nhost: a",
  "API_KEY = §",
  "export GITHUB_TOKEN=§",
  "{ apiKey: '§', port: 1 }",
  "{ apiKey: \x1b[32m'§'\x1b[39m }",
  "{'api_key': '§'}",
  "Map(1) { 'password' => '§' }",
  "os.environ['DB_PASSWORD'] = '§'",
  'connect(password="§")',
  "Login(user=bob, password=§, port=1)",
  "{User:bob Password:§}",
  "Settings(api_key=SecretStr('§'))",
  '{"password":\n  "§"}',
  "Using API key: §",
  "dbpassword -> §",
  '{"value":"§","name":"API_KEY"}',
  "<password>§</password>",
  '{"user":"a","password": "§"}',
  JSON.stringify(JSON.stringify({ password: "§", user: "a" })),
  JSON.stringify(JSON.stringify(JSON.stringify({ secret: "§", user: "a" }))),
  JSON.stringify("starting\npassword: §\ndone"),
  "[ { name: 'API_KEY', value: '§' } ]",
  '{"Name": "db_password",\n "Value": "§"}',
  "credentials: { user: 'a', value: '§' }",
  '{"api_keys": ["§", "", "none",\n  "§"], "tags": ["a", "b"]}',
  "Config(passwords=['§', \"§\"], user='a')",
  '{"password": "§", "user": "a", "secrets": ["§',
  "Server=db;Uid=sa;Pwd=§;Database=x",
  "AccountName=a;AccountKey=§;EndpointSuffix=b",
  "postgres://admin:§@db.invalid/x",
  "redis://:§@cache:6379",
  "https://me:§@registry.invalid/@scope/name",
  "root:§@tcp(db:3306)/x",
  "curl -sS -u bob:§ https://a.invalid",
  "curl https://a.invalid \\\n  --user 'bob:§'",
  "mysql -uroot -p§ shop",
  "get(url, auth=('bob', '§'))",
  "cookies: { theme: 'dark', sid: '§' }",
  "cookies: [Object: null prototype] {\n  'connect.sid': '§'\n}",
  "cookies={'session': '§'}",
  "Authorization: Bearer §",
  "authorization: Basic §",
  "Proxy-Authorization: Token §",
  "--client-secret=§ --verbose",
  "node server.js --pass § serve --db-pwd=§",
  "[ '--password', '§', '--port' ]",
];

// It is one only if it looks like one.
const AMBIGUOUS = [
  "url=https://a.invalid/?page=2&token=§&x=1",
  "key=https://a.invalid/?key=§",
  "STRIPE_KEY=§",
  "server --key § --auth §",
  '{"authorization": "§", "auth": "§"}',
  "Authorization: Custom §",
  "[(b'x-api-key', b'§')]",
  "[('Authorization', 'Bearer §')]",
  "next=%2Fa%3Fkey%3D§",
  "https://§@o1.ingest.invalid/1",
  "https://hooks.chat.invalid/services/T0/B0/§",
  "https://chat.invalid/api/webhooks/123/§?wait=true",
  "sent Bearer § upstream",
];

const filled = (shape: string, value: string) => shape.replaceAll("§", value);

test.for([...CERTAIN, ...AMBIGUOUS])("masks a credential in %j, and only once", (shape) => {
  const masked = new Redactor().text(filled(shape, STRONG));
  expect(masked).toBe(filled(shape, MASK));
  expect(new Redactor().text(masked)).toBe(masked);
});

test("masks a long credential that a sentence names", () => {
  const sentence = "Signed in with token §, and the API key is §\npassword:\n  §";
  expect(new Redactor().text(filled(sentence, STRONG.repeat(2)))).toBe(filled(sentence, MASK));
});

test("masks a word only under a name that leaves no doubt", () => {
  const shown = (shape: string) => new Redactor().text(filled(shape, "ethereum"));
  expect(CERTAIN.map(shown)).toEqual(CERTAIN.map((shape) => filled(shape, MASK)));
  expect(AMBIGUOUS.map(shown)).toEqual(AMBIGUOUS.map((shape) => filled(shape, "ethereum")));
});

test.for([
  ["password: §", "correct horse battery staple"],
  ["password=§ next", "a;b&c,d)e'f"],
  ["Pwd=§;Uid=sa", "{a;b=c}"],
  ["Uid=sa;Password=§;Port=1", "two words"],
  ["postgres://u:§@db/x", "p@ss/w#rd"],
  ['{"password":"§"}', 'a\\"b\\\\'],
  ['{\\"password\\":\\"§\\"}', 'a\\\\\\"b'],
  ["Cookie: §\nHost: a", "theme=dark; session=abc"],
  ["curl -H 'Cookie: §' host", "a=1; b=2"],
  ["Authorization: Digest §", 'username="a", response="b"'],
  ["Authorization: AWS4-HMAC-SHA256 §", "Credential=a/b, SignedHeaders=host, Signature=c"],
])("masks all of the value in %j", ([shape, value]) => {
  expect(new Redactor().text(filled(shape, value))).toBe(filled(shape, MASK));
});

test.for([
  `sk-${"a1".repeat(12)}`,
  `sk-proj-${"Ab-1".repeat(8)}`,
  `ghp_${"a".repeat(36)}`,
  `AKIA${"A".repeat(16)}`,
  `AIza${"a-".repeat(17)}b`,
  `hf_${"a".repeat(34)}`,
  `SG.${"a".repeat(22)}.${"b".repeat(43)}`,
  `eyJ${"a".repeat(12)}.eyJ${"b".repeat(12)}.c`,
])("masks the key %s", (key) => {
  expect(new Redactor().text(`use ${key}. Or\\n${key}`)).toBe(`use ${MASK}. Or\\n${MASK}`);
});

test.for([
  "Uses Bearer token-based authentication",
  "Bearer 2024-bonds matured",
  'Bearer resource_metadata="https://server.invalid/metadata"',
  "Send Authorization: Bearer <token>, or set API_KEY=${API_KEY} or password: ${{ env.PASSWORD }}",
  "input_tokens=1200 total_tokens=1300 max_tokens=5",
  "pip install sk-learn-pipeline-helpers-v2 sk-learn_tutorial_2024 npm_config_registry_of_the_whole_company",
  "auth=none password_required=true SORT_KEY=created_at PWD=/home/me",
  'Client(auth=my_auth, token=get_token(), api_key=os.environ["KEY"])',
  "if (token==other) return",
  "Args:\n  password: The password of the user\n  api_key: your own key\n  secret: str",
  "Invalid password: must be longer. Pass --password to sign in.",
  "credentials:\n  user: a\npassword: {\n  type: 'string' }",
  "Missing API_KEY: set it first. def f(api_key: Optional[str] = None)",
  "PASS: all 12 tests",
  "docker run -u 1000:1000 app; curl -u $USER:$PASSWORD host; mysql -p shop",
  "const password = req.body.password; fetch(url, { credentials: 'same-origin' })",
  '{"secrets": [1, 2], "required": ["token", "password", "username"], "passwords": [], "credentials": [{"user": "a"}]}',
  '{"progressToken":"p1","author":"someone","Pat":"Smith","token_price":"3.5","has_password":"Y","key":"PROJ-1234"}',
  `{"nextPageToken":"${STRONG}","startingToken":"${STRONG}","next_cursor_token":"${STRONG}","$skipToken":"${STRONG}"}`,
  `{"token":"0x${"a1".repeat(20)}","password_last_changed":"2024-01-01T10:00:00Z","key":"reports/q1a2b3c4d5e6.pdf"}`,
  "https://a.invalid:8080/path@v2 http://localhost:3000?email=bob@a.invalid ssh://git@a.invalid/x http://[::1]:1/a@b",
])("leaves %j alone", (text) => {
  expect(new Redactor().text(text)).toBe(text);
});

test("masks the fields of a document by their names, and by those around them", () => {
  const document = (strong, weak, number) => ({
    password: number,
    token: strong,
    credentials: { value: weak, user: "bob", blob: strong },
    auth: { user: "bob", pass: weak },
    env: [
      { value: weak, name: "API_KEY" },
      { name: "PORT", value: "8080" },
    ],
    headers: [["x-api-key", strong]],
    args: ["--password", weak, "--port", "1", "--secret", "--verbose"],
  });
  expect(new Redactor().json(document(STRONG, "admin", 123456))).toEqual(document(MASK, MASK, MASK));
});

test("masks a credential that is a key, loses no entry, and still compares what is under it", () => {
  const redactor = new Redactor();
  redactor.addEnvironment({ API_KEY: STRONG, JWT_SECRET: "client_secret" });
  redactor.addLiteral("a");
  const usage = { [STRONG]: 1, [`ghp_${"b".repeat(36)}`]: 2, client_secret: null, "a-long-name": 3 };
  const shown = redactor.json(usage);
  expect(shown).toEqual({ [MASK]: 1, [`${MASK} (2)`]: 2, client_secret: null, "a-long-name": 3 });
  const reordered = Object.fromEntries(Object.entries(usage).reverse());
  expect(fillMasks(shown, reordered)).toEqual(usage);
  expect(fillMasks(shown, { ...usage, [STRONG]: 9 })).toEqual(usage);
  expect(maskedPaths(shown)).toEqual([[MASK], [`${MASK} (2)`]]);
});

test("leaves alone data that only speaks of secrets", () => {
  const redactor = new Redactor();
  redactor.addEnvironment({ AUTH: "disabled", TOKEN_FILE: "settings-2024", PWD: "/projects/2024", SORT_KEY: STRONG });
  const data = {
    inputSchema: { properties: { password: { type: "string", format: "base64url" } }, required: ["password", "name"] },
    tokens: ["the", "cat"],
    secrets: 3,
    authorization: "APPROVED",
    text: `disabled settings-2024 /projects/2024 ${STRONG}`,
  };
  expect(redactor.json(data)).toBe(data);
});

test("searches other text for a weak value only if the user listed it", () => {
  const redactor = new Redactor();
  redactor.addEnvironment({ POSTGRES_PASSWORD: "postgres", API_KEY: "invalid_token" });
  redactor.addField("pin", "1234");
  const data = { tool: "postgres_query", error: "invalid_token", year: "1234" };
  expect(redactor.json({ ...data, password: "postgres", pin: "1234" })).toEqual({ ...data, password: MASK, pin: MASK });
  redactor.addLiteral("postgres");
  redactor.addLiteral("E");
  expect(redactor.text(redactor.text("postgres_query E"))).toBe(`${MASK}_query ${MASK}`);
});

test("knows a secret in the spellings in which it travels", () => {
  const redactor = new Redactor();
  const secret = 'a "b" / cé';
  redactor.addEnvironment({ PGPASSWORD: secret });
  const spellings = [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)];
  expect(redactor.json(spellings)).toEqual([MASK, MASK, MASK]);
});

test("learns the secret inside a setting, and leaves the rest of it", () => {
  const redactor = new Redactor();
  redactor.addEnvironment({
    DATABASE_URL: "postgres://app:first%401234@db.invalid/app",
    ALERT_WEBHOOK: "https://chat.invalid/in/second2a3b4c",
    SETTINGS: '{"client_secret": "third-1234"}',
    Authorization: `Basic ${btoa("app:fourth-1234")}`,
    Cookie: "theme=dark; id=fifth5a6b7c8",
  });
  const text = "db.invalid dark first@1234 second2a3b4c third-1234 fourth-1234 fifth5a6b7c8";
  expect(redactor.text(text)).toBe(`db.invalid dark${` ${MASK}`.repeat(5)}`);
});

test("masks all of secrets that overlap, share a start or are very long", () => {
  const redactor = new Redactor();
  const long = Array.from({ length: 300 }, (_, index) => index).join("x");
  for (const secret of ["abcd1234efgh", "abcd1234", "efgh5678ijkl", long]) redactor.addSecret(secret);
  expect(redactor.text(`abcd1234ef abcd1234efgh5678ijkl ${long} abcd123`)).toBe(`${MASK}ef ${MASK} ${MASK} abcd123`);
});

// Quadratic matching would take hours on any one of these runs, so the bound needs no fast machine.
test("gets through a megabyte of the start of each of its patterns", () => {
  const units = [
    ...["a", " ", "\\", "key", "Bearer a1", "sk-", "eyJ", "eyJ-", "://a:", "://a:@", "://a/b/", "a:", "-----BEGIN "],
    ...['a="', '"token":"\\', "token=", "token:{", "token: a ", "token=['a',", "<key>", "--key ", "a1b2c3d4"],
    ...["curl ", "cookies:{"],
  ];
  const text = `${units.map((unit) => unit.repeat(1_000_000 / unit.length)).join("\n")}" @tcp( token=${STRONG}`;
  const redactor = new Redactor();
  redactor.addSecret(`${"a1b2c3d4".repeat(1000)}!`);
  expect(withinTime(55_000, () => redactor.text(text)).slice(-16)).toBe(`token=${MASK}`);
});
