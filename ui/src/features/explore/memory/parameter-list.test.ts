import { expect, test } from "vitest";
import { parseJsonAsTyped, stringifyJson } from "../../../../../src/base/json/codec.js";
import { fillable, migratedParameters, parseParameters, withOffer } from "./parameter-list.js";

const [dev, prod] = ["dev", "prod"].map((identity) => ({ identity, name: "shop" }));
const filled = (all, { identity }) =>
  Object.fromEntries(fillable(all, identity).map(({ name, value }) => [name, value]));

test("a value replaces and crowds out only its own server's, and fills only that one's forms", () => {
  let all = withOffer([], { server: prod, values: { id: 1, table: "users" } });
  all = withOffer(all, { server: dev, values: { id: 7 } });
  all = withOffer(all, { server: dev, values: { id: 8 } });
  expect([all.length, filled(all, dev), filled(all, prod)]).toEqual([3, { id: 8 }, { id: 1, table: "users" }]);

  const many = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`n${at}`, at]));
  all = withOffer(all, { server: dev, values: many });
  expect([filled(all, dev), filled(all, prod)]).toEqual([many, { id: 1, table: "users" }]);
});

test("a flag is kept but never filled, and a secret is not kept", () => {
  const flags = { force: 1, all: true, soft: false, really: "YES", dryRun: "x", options: { purge: true } };
  const values = { ...flags, forecast: "rain", password: "hunter2", long: "x".repeat(4000) };
  const all = withOffer([], { server: { identity: "dev", name: "https://a.invalid/?token=a1b2c3d4e5" }, values });
  expect(all.map(({ name }) => name)).toEqual([...Object.keys(flags), "forecast"]);
  expect(filled(all, dev)).toEqual({ forecast: "rain" });
  expect(stringifyJson(all)).not.toContain("a1b2c3d4e5");
});

test("what 0.6.0 and MCP Explorer stored is taken over whole, and an address alone fills nothing", () => {
  const values = parseJsonAsTyped('{"steps":"2","api_key":"old-secret","id":9007199254740993,"ratio":1.0}');
  const old = migratedParameters(values, { version: 1, byName: { id: "node server.mjs" } });
  const text = stringifyJson({ version: 2, parameters: old });
  expect(text).toBe(
    '{"version":2,"parameters":[{"name":"steps","value":"2"},{"name":"id","value":9007199254740993,"server":{"name":"node server.mjs"}},{"name":"ratio","value":1.0}]}',
  );
  expect(parseParameters(parseJsonAsTyped(text))).toEqual(old);
  expect(Object.keys(filled(old, dev))).toEqual(["steps", "ratio"]);
  expect(filled(withOffer(old, { server: dev, values: { steps: 3 } }), dev).steps).toBe(3);
  expect([migratedParameters("junk", 1), parseParameters({ parameters: [1, { name: "a" }] })]).toEqual([[], []]);
});
