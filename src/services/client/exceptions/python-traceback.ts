import type { Thrown } from "./thrown.js";

interface Frame {
  file: string;
  line: string;
  /** The statement that was running, if it can be read. */
  source?: string;
}

const HEADING = "Traceback (most recent call last)";
const STANDARD_LIBRARY = /^<frozen|(?:\/lib(?:64)?\/python\d|\\Lib\\)(?!.*-packages)/;
const INSTALLED = /-packages[\\/]/;
const SDK = /-packages[\\/](?:mcp|fastmcp|anyio|pydantic|starlette)[\\/]/;
const FRAME = /File\s+"([^"]{1,1000})",\s+line\s+(\d+),\s+in\s+\S+/g;
const EXCEPTION_LINE = /^(?:[A-Za-z_][\w.]*:(?: |$)|[\w.]*(?:Error|Exception|Iteration)$)/;
// The box that FastMCP draws cuts each line short, so a `raise` after a colon may be out of sight.
const MAY_HIDE_RAISE = /^(?:(?:if|elif|else|except|case|for)\b|.{0,5}$)/;
const MOST_WRAPPED_LINES = 6;

/** The exceptions in Python's own tracebacks and in those that `rich` boxes or wraps, in the order printed. */
export function pythonExceptions(text: string): Thrown[] {
  const parts = text.split(HEADING);
  return parts.slice(1).flatMap((part, index) => {
    const margin = parts[index]?.split("\n").at(-1) ?? "";
    const [frames, ending] = margin.includes("╭") ? readBox(part) : readPlain(part, margin.length);
    const end = ending.findIndex((line) => !line || /^\[\d/.test(line));
    const said = ending.slice(0, Math.min(end < 0 ? Infinity : end, margin ? MOST_WRAPPED_LINES : 1)).join(" ");
    const [, type, message = ""] = /^(?:\w+\.)*(\w+):? ?(.*)/.exec(said) ?? [];
    return type ? [{ type, message, place: placeOf(frames), origin: originOf(frames.at(-1), message) }] : [];
  });
}

function readBox(part: string): [Frame[], string[]] {
  const [box = "", after = ""] = part.split(/╰─*╯.*\n/);
  const rows = box.split("\n").map((row) => /│(.*)│/.exec(row)?.[1]?.trim() ?? "");
  const frames: Frame[] = [];
  for (const paragraph of rows.join("\n").split(/\n{2,}/)) {
    const [, file, line] = /^(.+?\.py|<.+?>):(\d+) ?in/.exec(paragraph.replaceAll("\n", "")) ?? [];
    const source = /^❱ *\d+[ │]*(.*)/m.exec(paragraph)?.[1];
    const last = frames.at(-1);
    if (source === undefined && file && line) frames.push({ file, line });
    else if (last && source && (/\braise\b/.test(source) || !MAY_HIDE_RAISE.test(source))) last.source = source;
  }
  return [frames, after.split("\n").map((line) => line.trim())];
}

function readPlain(part: string, margin: number): [Frame[], string[]] {
  const found = [...part.matchAll(FRAME)];
  const frames: Frame[] = found.map(([, file = "", line = ""]) => ({ file: file.replace(/ *\n */g, ""), line }));
  const [match, last] = [found.at(-1), frames.at(-1)];
  if (!match || !last) return [[], []];
  const rest = part.slice(match.index + match[0].length).split("\n");
  const lines = rest.slice(1).map((line) => line.replace(/^[ |]*/, (indent) => indent.slice(margin)).trimEnd());
  const start = lines.findIndex((line) => EXCEPTION_LINE.test(line));
  if (start > 0) last.source = lines.slice(0, start).join(" ");
  return [frames, start < 0 ? [] : lines.slice(start)];
}

function placeOf(frames: Frame[]): string | undefined {
  const candidates = frames.filter(({ file }) => !STANDARD_LIBRARY.test(file) && !SDK.test(file));
  const frame = candidates.findLast(({ file }) => !INSTALLED.test(file)) ?? candidates.at(-1);
  return frame && `${frame.file}:${frame.line}`;
}

function originOf(innermost: Frame | undefined, message: string): Thrown["origin"] {
  const { file = "", source } = innermost ?? {};
  if (STANDARD_LIBRARY.test(file)) return "runtime";
  if (source === undefined || SDK.test(file)) return undefined;
  const isStated = /\braise\b/.test(source) || (/^\s*assert\b/.test(source) && message !== "");
  // An installed package may be the server itself, or a library that it calls.
  return !isStated ? "runtime" : INSTALLED.test(file) ? undefined : "author";
}
