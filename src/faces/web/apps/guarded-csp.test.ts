import { expect, test } from "vitest";
import { guardedCsp } from "./guarded-csp.js";

// Nothing is dialled or looked up.
const NAMES = { "public.test": ["11.0.0.1"], "mixed.test": ["11.0.0.1", "10.0.0.1"], "link.test": ["169.254.0.1"] };
const resolve = async (host: string) => NAMES[host] ?? Promise.reject(new Error("unknown"));
const PUBLIC = ["https://public.test:8443/api/", "wss://unknown.test"];
const PRIVATE = ["MIXED.test", "http://localhost:*", "http://*.localhost", "http://2130706433", "https://*.cdn.test"];

test.for([
  { blockPrivate: false, kept: [...PUBLIC, ...PRIVATE] },
  { blockPrivate: true, kept: PUBLIC },
])("with blockPrivate $blockPrivate, a source goes by where its name leads", async ({ blockPrivate, kept }) => {
  const declared = { connectDomains: [...PUBLIC, ...PRIVATE], resourceDomains: ["https://link.test"] };
  const { csp, refused } = await guardedCsp(declared, blockPrivate, resolve);
  expect(csp).toEqual({ connectDomains: kept, resourceDomains: [] });
  expect(refused.at(-1)).toEqual({ host: "link.test", why: "link.test is 169.254.0.1, which is a link-local address" });
});
