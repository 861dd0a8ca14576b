import { advice } from "../../../base/report/advice.js";
import { didYouMean } from "../../../base/text/suggest.js";
import type { Target, TransportName } from "../../../wire/target/target.js";
import { EntryReader } from "./entry-reader.js";
import { httpTarget, SUPPORTED } from "./http-target.js";
import type { Entry, SearchOptions } from "./search.js";
import { stdioTarget } from "./stdio-target.js";

const TYPES = new Map<string, TransportName>([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "streamable-http"],
  ["streamable-http", "streamable-http"],
  ["streamableHttp", "streamable-http"],
  ["remote", "streamable-http"],
  ["sse", "sse"],
]);
const URL_KEYS = ["httpUrl", "url"];

export function targetOf(entry: Entry, options: SearchOptions): { target: Target; warnings: string[] } {
  const reader = new EntryReader(entry, options);
  const keys = reader.keys();
  if (!options.isListing && (reader.value("enabled") === false || reader.value("disabled") === true)) {
    reader.warn(`is disabled in ${entry.file.path}; it is used because you named it.`);
  }
  if (keys.includes("headersHelper")) {
    reader.warn(advice`has "headersHelper" settings, which are not applied. Give its credentials with {header}.`);
  }
  const target = readTarget(reader, keys);
  return { target, warnings: [...reader.warnings] };
}

function readTarget(reader: EntryReader, keys: string[]): Target {
  const declared = declaredTransport(reader);
  const { host } = reader.entry;
  const urlKey = [host.urlKey, ...URL_KEYS].find((key) => key && keys.includes(key));
  const hasCommand = keys.includes("command");
  if (hasCommand && urlKey && !declared) {
    throw reader.problem("file", [], `has both "command" and "${urlKey}".`, "Keep one of the two.");
  }
  if (hasCommand && (declared ?? "stdio") === "stdio") return stdioTarget(reader);
  if (urlKey && declared !== "stdio") {
    const transport = urlKey === "httpUrl" ? "streamable-http" : declared;
    const isDetected = transport === "streamable-http" && host.detectsHttp;
    return httpTarget(reader, urlKey, isDetected ? undefined : transport);
  }
  const isOnlySettings = keys.every((key) => ["enabled", "settings", "source", "remote"].includes(key));
  if (isOnlySettings && host.provider) {
    throw reader.problem(
      "usage",
      [],
      `has only settings here: ${host.provider} has its command.`,
      "Give that command instead.",
    );
  }
  const needed = declared === "stdio" ? '"command"' : '"url"';
  const lack = declared
    ? `is of type "${reader.text("type")}" but has no ${needed}.`
    : 'has no "command" and no "url".';
  throw reader.problem("file", [], lack, keys.length > 0 ? `Its keys are: ${keys.join(", ")}.` : undefined);
}

function declaredTransport(reader: EntryReader): TransportName | undefined {
  if (reader.value("type") === undefined) return undefined;
  const type = reader.text("type");
  if (TYPES.has(type)) return TYPES.get(type);
  if (/^(?:wss?|websocket)$/i.test(type)) {
    throw reader.problem(
      "usage",
      ["type"],
      `uses the WebSocket transport ("${type}"), which is not supported.`,
      SUPPORTED,
    );
  }
  throw reader.problem("file", ["type"], `has the unknown type "${type}".`, didYouMean(type, ["stdio", "http", "sse"]));
}
