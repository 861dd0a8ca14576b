import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { readText } from "../../../base/files/read-text.js";
import { writeAtomic } from "../../../base/files/write/write-atomic.js";
import { tryParseJson } from "../../../base/json/codec.js";
import { listAt, valueAt } from "../../../base/json/value.js";
import { Problem } from "../../../base/report/problem.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import { isSecretName } from "../../../base/secrets/secret-names.js";

const VERSION = 1;
const MOST_LINES = 500;
const KEY = /([\w-]+)["']?\s*[:=]/g;

/** The lines that earlier shells stored, the latest first. */
export function readHistory(): string[] {
  const file = historyFile();
  if (!file || !existsSync(file)) return [];
  const stored = tryParseJson(readText(file));
  if (valueAt(stored, "historyVersion") === VERSION) return listAt(stored, "lines").map(String);
  throw new Problem({ code: "file", message: `${file} is not a history that this version can read, so none is kept.` });
}

/** Stores these lines, the latest first, without any that holds a secret. `marked` are parameters that take one. */
export function addToHistory(typed: string[], redactor: Redactor, marked: ReadonlySet<string>): void {
  const file = historyFile();
  const namesSecret = ([, key = ""]: RegExpMatchArray): boolean => isSecretName(key) || marked.has(key);
  const harmless = typed.filter(
    (line) => redactor.masking.text(line) === line && ![...line.matchAll(KEY)].some(namesSecret),
  );
  if (!file || harmless.length === 0) return;
  // Read again, since another shell may have ended meanwhile.
  const lines = [...new Set([...harmless, ...readHistory()])].slice(0, MOST_LINES);
  writeAtomic(file, `${JSON.stringify({ historyVersion: VERSION, lines }, null, 2)}\n`, 0o600);
}

function historyFile(): string {
  const { MCP_WORKBENCH_HISTORY, XDG_STATE_HOME } = process.env;
  return (
    MCP_WORKBENCH_HISTORY ?? join(XDG_STATE_HOME || join(homedir(), ".local", "state"), "mcp-workbench", "history.json")
  );
}
