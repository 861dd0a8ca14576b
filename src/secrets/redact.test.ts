import { expect, test } from "vitest";
import { withinTime } from "./bounded.js";
import { MASK, Redactor } from "./redact.js";

test.for([
  "Authorization: Bearer §",
  "authorization: Basic §",
  "postgres://admin:§@db.invalid/x",
  "url=https://a.invalid/?page=2&token=§&x=1",
  "redirect=https://a.invalid/?token=§",
  '{"user":"a","password": "§"}',
  "{'api_key': '§'}",
  'connect(password="§")',
  "--client-secret=§ --verbose",
  "STRIPE_KEY=§",
  '{"api_keys": ["§", "", "none",\n  "§"], "tags": ["a", "b"]}',
  "Config(passwords=['§', \"§\"], user='a')",
  '{"password": "§", "user": "a", "secrets": ["§',
])("masks %s", (shape) => {
  expect(new Redactor().text(shape.replaceAll("§", "c2VjcmV0MTIz"))).toBe(shape.replaceAll("§", MASK));
});

test.for([`sk-${"a1".repeat(12)}`, `sk-proj-${"Ab-1".repeat(8)}`, `ghp_${"a".repeat(36)}`, `AKIA${"A".repeat(16)}`])(
  "masks the key %s",
  (key) => {
    expect(new Redactor().text(`use ${key}.`)).toBe(`use ${MASK}.`);
  },
);

test.for([
  "Uses Bearer token-based authentication",
  'Bearer resource_metadata="https://server.invalid/metadata"',
  "input_tokens=1200 total_tokens=1300 max_tokens=5",
  "pip install sk-learn-pipeline-helpers-v2",
  "auth=none password_required=true",
  "if (token==other) return",
  '{"secrets": [1, 2], "required": ["token"], "passwords": [], "credentials": [{"user": "a"}]}',
  '{"progressToken":"p1","nextPageToken":"abc","author":"someone"}',
  "https://a.invalid:8080/path@v2",
])("leaves %s alone", (text) => {
  expect(new Redactor().text(text)).toBe(text);
});

test("leaves alone data that only speaks of secrets", () => {
  const redactor = new Redactor();
  redactor.addEnvironment({ AUTH: "disabled", TOKEN_FILE: "settings", PWD: "/projects" });
  const data = {
    inputSchema: { properties: { password: { type: "string" } }, required: ["password"] },
    tokens: ["the", "cat"],
    auth: "required",
    text: "disabled settings /projects",
  };
  expect(redactor.json(data)).toBe(data);
});

test("knows a secret in the spellings in which it travels", () => {
  const redactor = new Redactor();
  const secret = 'a "b" / cé';
  redactor.addEnvironment({ PGPASSWORD: secret });
  const spellings = [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)];
  expect(redactor.json(spellings)).toEqual([MASK, MASK, MASK]);
});

// Quadratic matching would take hours on any one of these runs, so the bound needs no fast machine.
test("gets through 50 MB of the starts of its patterns", () => {
  const units = ["a", "Bearer a1", "sk-", "eyJ", "://a:", 'a="', '"token":"\\', "-----BEGIN "];
  const text = `${units.map((unit) => unit.repeat(50_000_000 / units.length / unit.length)).join("\n")}" token=c2VjcmV0`;
  expect(withinTime(55_000, () => new Redactor().text(text)).slice(-16)).toBe(`token=${MASK}`);
});
