import { closeSync, openSync, readSync } from "node:fs";
import { encodingOf } from "../read-text.js";

const MOST_BYTES = 16 * 1024 * 1024;

interface Content {
  text: string;
  /** Whether it is a JSON object with all of these keys. */
  has(...keys: string[]): boolean;
}

/** How each kind of file is recognised, including files from earlier releases. The first match wins. */
const KINDS = {
  json: ["a JSON report", ({ has }) => has("schemaVersion", "total", "tests")],
  junit: ["a JUnit report", ({ text }) => /^(?:<\?xml[^>]*>\s*)?<testsuites?[\s>]/.test(text)],
  sarif: ["a SARIF report", ({ has, text }) => has("version", "runs") && /sarif/i.test(text)],
  markdown: ["a Markdown report", ({ text }) => /^## \S+ MCP (?:Workbench|contract): /.test(text)],
  html: [
    "an HTML report",
    ({ text }) =>
      /^<!doctype html/i.test(text) && /(?:· MCP Workbench|MCP.\w+bench\b[^<]{0,40}report)<\/title>/i.test(text),
  ],
  screenshot: ["a PNG image", ({ text }) => /^.PNG\r\n/.test(text)],
  receipt: ["a receipt", ({ has }) => has("receiptVersion")],
  github: [
    "a list of annotations",
    ({ text }) => text.split("\n").every((line) => /^::(?:error|warning|notice) /.test(line)),
  ],
  terminal: [
    "a terminal report",
    ({ text }) => /^[A-Z][A-Z ]+ {2}\S.* {2}\(\d.*\)$/.test(text.slice(text.lastIndexOf("\n") + 1)),
  ],
  probeReport: ["a report of mcp-probe", ({ has }) => has("passed", "scenarios")],
  breakbenchReceipt: ["a receipt of mcp-breakbench", ({ has }) => has("schema_version", "cases", "drift")],
  breakbenchBaseline: ["a baseline of mcp-breakbench", ({ has }) => has("schema_version", "tools")],
  contract: ["a contract snapshot", ({ has }) => has("contractVersion")],
  baseline: ["a baseline", ({ has }) => has("schemaVersion", "accepted")],
  trace: ["a trace", ({ text }) => /^\{.*"format": ?"mcp-workbench-trace"/.test(text)],
  probeTrace: ["a trace of mcp-probe", ({ text }) => /^\{(?:"kind": ?"[a-z_]+"|(?=.*"kind":).*"payload":)/.test(text)],
  suite: [
    "a suite",
    ({ has, text }) =>
      /^["']?apiVersion\W+mcp-workbench\.dev\//m.test(text) ||
      has("apiVersion", "tests") ||
      has("server", "scenarios") ||
      has("server", "cases"),
  ],
} satisfies Record<string, [name: string, fits: (content: Content) => boolean]>;

export type OutputKind = keyof typeof KINDS;

export function nameOfKind(kind: OutputKind): string {
  return KINDS[kind][0];
}

/** What a regular file of `size` bytes holds. `blank` is nothing but white space, as `echo > FILE` leaves. */
export function kindOfContent(file: string, size: number): OutputKind | "blank" | undefined {
  const text = startOf(file, Math.min(size, MOST_BYTES)).trim();
  if (text === "" && size <= MOST_BYTES) return "blank";
  const keys = keysOf(text);
  const content: Content = { text, has: (...wanted) => wanted.every((key) => keys.includes(key)) };
  return (Object.keys(KINDS) as OutputKind[]).find((kind) => KINDS[kind][1](content));
}

function startOf(file: string, length: number): string {
  const descriptor = openSync(file, "r");
  try {
    const bytes = Buffer.alloc(length);
    return new TextDecoder(encodingOf(bytes.subarray(0, readSync(descriptor, bytes)))).decode(bytes);
  } finally {
    closeSync(descriptor);
  }
}

function keysOf(text: string): string[] {
  if (!text.startsWith("{")) return [];
  try {
    return Object.keys(JSON.parse(text));
  } catch {
    // The file is truncated or has a merge conflict, which is a good reason to rewrite it.
    return text.match(/(?<=^ {2}")\w+(?=":)/gm) ?? [];
  }
}
