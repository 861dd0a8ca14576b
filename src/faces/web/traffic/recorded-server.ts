import { resolve } from "node:path";
import { jsonEqual } from "../../../base/json/equal.js";
import type { JsonObject } from "../../../base/json/value.js";
import { fillMasks } from "../../../base/secrets/stored-masks.js";
import { isHttpTarget, type Target } from "../../../wire/target/target.js";
import { addressWords } from "../servers/identity.js";

/**
 * Those of `servers` that a recorded connection may have been made to. A recording may lack variables and headers, as a
 * host's does, so a server that has more of them counts only if none has just those.
 */
export function serversFitting<Server extends { target: Target }>(recorded: Target, servers: Server[]): Server[] {
  const stored = factsOf(recorded);
  const fitsOn = (keysOf: (live: JsonObject) => string[]): Server[] =>
    servers.filter(({ target }) => {
      const live = factsOf(target);
      const filled = fillMasks(stored, live) as JsonObject;
      return keysOf(live).every((key) => jsonEqual(filled[key], live[key]));
    });
  const exact = fitsOn((live) => Object.keys({ ...stored, ...live }));
  return exact.length > 0 ? exact : fitsOn(() => Object.keys(stored));
}

function factsOf(target: Target): JsonObject {
  const facts = { ...target.env, "=address": addressWords(target) };
  if (!isHttpTarget(target)) return { ...facts, "=folder": resolve(target.cwd ?? "") };
  const headers = Object.entries(target.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  return { ...facts, ...Object.fromEntries(headers) };
}
