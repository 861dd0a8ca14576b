import { readFileSync, statSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { scratch } from "../../../../test/support/scratch.js";
import { Redactor } from "../../../base/secrets/redact.js";
import { serversFitting } from "../traffic/recorded-server.js";
import { differencesOf } from "./differences.js";
import { unmaskedForm, withoutStrayCredentials } from "./fill-form.js";
import { BLANK_FORM, withoutCredentials } from "./form.js";
import { identityKey, identityOf } from "./identity.js";

const KEY = Buffer.alloc(32);
const node = { command: "node", args: ["server.mjs"] };
const url = "https://a.invalid/mcp";

test("a folder, a variable or a credential makes another server, and a spelling or a terminal does not", (context) => {
  context.onTestFinished(() => void vi.unstubAllEnvs());
  const targets = [
    node,
    { ...node, cwd: "other" },
    { ...node, env: { DB: "dev" } },
    { ...node, env: { DB: "prod" } },
    { ...node, env: { TERM: "chosen" } },
    { url },
    { url, ...node },
    { url, headers: { Authorization: "Bearer one" } },
    { url, headers: { Authorization: "Bearer two" } },
    { url, oauth: {} },
    { url, oauth: { clientId: "app" } },
    { url, clientCertFile: "ada.pem" },
  ];
  expect(new Set(targets.map((target) => identityOf(target, KEY))).size).toBe(targets.length);
  expect(identityOf({ url, headers: { A: "1", b: "2" }, transport: "sse" }, KEY)).toBe(
    identityOf({ url, headers: { B: "2", a: "1" } }, KEY),
  );

  const before = identityOf(node, KEY);
  for (const name of [
    "TERM_SESSION_ID",
    "PATH",
    "FNM_MULTISHELL_PATH",
    "ALACRITTY_WINDOW_ID",
    "_P9K_TTY",
    "INVOCATION_ID",
  ])
    vi.stubEnv(name, "another");
  expect(identityOf({ ...node, cwd: ".", env: {} }, KEY)).toBe(before);
  vi.stubEnv("DB_PATH", "inherited");
  expect(identityOf(node, KEY)).not.toBe(before);
});

test("an identity depends on a private key that lasts from launch to launch", (context) => {
  context.onTestFinished(() => void vi.unstubAllEnvs());
  const cache = scratch({ file: "" });
  vi.stubEnv("XDG_CACHE_HOME", cache.dir);
  const [key, file] = [identityKey(), cache.path("mcp-workbench/identity-v1.key")];
  expect([identityKey(), readFileSync(file)]).toEqual([key, key]);
  if (process.platform !== "win32") expect(statSync(file).mode & 0o777).toBe(0o600);

  vi.stubEnv("XDG_CACHE_HOME", cache.path("file"));
  expect(identityOf({ url }, identityKey())).not.toBe(identityOf({ url }, key));
  expect(identityKey()).toEqual(identityKey());
});

test.each([
  [[{ cwd: "/a" }], [""]],
  [
    [{ cwd: "/srv/dev/app" }, { cwd: "/srv/prod/app" }],
    ["dev/app", "prod/app"],
  ],
  [
    [{ cwd: "/srv/app" }, { cwd: "/srv/app/next" }],
    ["app", "app/next"],
  ],
  [
    [
      {
        env: [
          ["DB", "dev"],
          ["A", "1"],
        ],
      },
      {
        env: [
          ["DB", "prod"],
          ["A", "1"],
        ],
      },
    ],
    ["DB=dev", "DB=prod"],
  ],
  [
    [{ env: [["API_KEY", "one"]] }, { env: [["API_KEY", "two"]] }, {}],
    ["API_KEY #1", "API_KEY #2", ""],
  ],
  [
    [{ token: "one" }, { token: "two" }, { auth: "oauth" }],
    ["token #1", "token #2", "OAuth"],
  ],
  [
    [
      { kind: "url", url: "http://h:1/mcp" },
      { kind: "url", url: "http://h:2/mcp" },
    ],
    ["h:1/mcp", "h:2/mcp"],
  ],
  [
    [{ command: "node s.js --db dev" }, { command: "node s.js --db prod" }],
    ["dev", "prod"],
  ],
  [
    ["dev", "prod"].map((db) => ({ env: [["DB", `postgres://kim:pw-of-${db}-1@db.invalid/${db}`]] })),
    ["DB=…dev", "DB=…prod"],
  ],
  [
    [{}, {}],
    ["#1", "#2"],
  ],
])("servers that look alike show what differs, and no secret: %j", (forms, expected) => {
  const whole = forms.map((form) => ({ ...BLANK_FORM, ...form }));
  expect(differencesOf(whole, new Redactor())).toEqual(expected);
});

test("without Remember, only a plain setting under a plain name is kept", () => {
  const plain = { DB: "prod", FILE: "./data/dev.db" };
  const others = { DB_PW: "postgres", STRIPE_KEY: "test", PIN: "1234", A: "red-fox-runs", B: "pg://kim:pw@db/dev" };
  const form = { ...BLANK_FORM, env: Object.entries({ ...plain, ...others }), headers: [["X-Tenant", "acme"]] };
  const { env, headers } = withoutCredentials(form);
  expect([...env, ...headers].filter(([, value]) => value)).toEqual(Object.entries(plain));
});

test("credentials stay with their origin, masked or not", () => {
  const before = { ...BLANK_FORM, kind: "url", url, token: "old", clientSecret: "old", headers: [["X-Key", "old"]] };
  const masked = { ...before, token: "[REDACTED]", clientSecret: "[REDACTED]", headers: [["X-Key", "[REDACTED]"]] };
  const [near, far] = [{ url: `${url}/2` }, { url: "https://b.invalid/mcp" }];
  expect(unmaskedForm({ ...masked, ...near }, before, new Redactor())).toEqual({ ...before, ...near });
  expect(unmaskedForm({ ...masked, ...far }, before, new Redactor())).toEqual({ ...masked, ...far });
  expect(withoutStrayCredentials({ ...before, ...near }, before)).toEqual({ ...before, ...near });
  expect(withoutStrayCredentials({ ...before, ...far, token: "new" }, before)).toMatchObject({
    token: "new",
    clientSecret: "",
    headers: [["X-Key", ""]],
  });
});

test("a recording is matched with the open server that it was made of", () => {
  const servers = [
    { name: "bare", target: node },
    { name: "elsewhere", target: { ...node, cwd: "other" } },
    { name: "prod", target: { ...node, env: { DB: "prod", API_KEY: "key-1234" } } },
    { name: "remote", target: { url, headers: { Authorization: "Bearer one" } } },
  ];
  const found = (recorded) => serversFitting(recorded, servers).map(({ name }) => name);
  expect(found({ command: "/usr/bin/node", args: ["./server.mjs"] })).toEqual(["bare"]);
  expect(found({ ...node, env: { DB: "prod", API_KEY: "[REDACTED]" } })).toEqual(["prod"]);
  expect(found({ ...node, env: { DB: "dev" } })).toEqual([]);
  expect(found({ url })).toEqual(["remote"]);
  expect(found({ url: `${url}/2` })).toEqual([]);
});
