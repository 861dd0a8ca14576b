import { entriesOf, isObject, type Json, objectAt, type Steps, valueAt } from "../../../base/json/value.js";
import { Problem } from "../../../base/report/problem.js";
import type { ConfigFile } from "./config-file.js";
import {
  ANY_HOST,
  CLAUDE_CODE,
  CODEX,
  CURSOR,
  GEMINI_CLI,
  HOSTS,
  type Host,
  OPENCODE,
  VS_CODE,
  WINDSURF,
  ZED,
} from "./hosts.js";

/** Where this host finds the servers in a file, if it finds any place for them. */
export function serverSteps(data: Json | undefined, host: Host): Steps | undefined {
  // opencode 2 and VS Code's settings.json keep them one level down.
  const nested = objectAt(data, "mcp", "servers");
  if ((host === OPENCODE || host === VS_CODE) && nested && !isEntry(nested)) return ["mcp", "servers"];
  if (valueAt(data, host.serversKey) !== undefined) return [host.serversKey];
  // A plugin's .mcp.json needs no wrapper.
  const values = isObject(data) ? entriesOf(data).flatMap(([key, value]) => (key === "$schema" ? [] : [value])) : [];
  const isBare = values.some(isEntry) && values.every(isObject);
  return isBare && (host === CLAUDE_CODE || host === ANY_HOST) ? [] : undefined;
}

export function hostByContent(data: Json, text: string): Host | undefined {
  const has = ({ serversKey }: Host): boolean => valueAt(data, serversKey) !== undefined;
  if (objectAt(data, "projects")) return CLAUDE_CODE;
  if (!has(ANY_HOST)) {
    if (has(OPENCODE) && objectAt(data, "mcp", "servers") && !/"type"\s*:\s*"(?:local|remote)"/.test(text))
      return VS_CODE;
    return [CODEX, VS_CODE, ZED, OPENCODE].find(has);
  }
  if (/"serverUrl"\s*:/.test(text)) return WINDSURF;
  if (/"(?:httpUrl|includeTools|excludeTools|trust)"\s*:/.test(text)) return GEMINI_CLI;
  return /\$\{(?:env:|userHome\}|workspaceFolder)/.test(text) ? CURSOR : undefined;
}

/** `host` is the one whose file this should be, by its path. */
export function unknownForm({ path, data }: ConfigFile, host: Host | undefined): Problem {
  const wanted = [...new Set((host ? [host] : HOSTS).map(({ serversKey }) => `"${serversKey}"`))].join(", ");
  const keys = Object.keys(isObject(data) ? data : {});
  return new Problem({
    code: "file",
    message: host
      ? `${path} has no ${wanted}, which is where ${host.name} looks for servers.`
      : `${path} is not a host's config file in any known format. It has none of the keys ${wanted}.`,
    help: keys.length > 0 ? `Its keys are: ${keys.slice(0, 20).join(", ")}.` : undefined,
  });
}

function isEntry(value: Json): boolean {
  return ["command", "url"].some(
    (key) => typeof valueAt(value, key) === "string" || Array.isArray(valueAt(value, key)),
  );
}
