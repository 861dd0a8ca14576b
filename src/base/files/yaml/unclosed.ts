import { parseEvents } from "js-yaml";

/** Each line that is looked back at costs a parse. */
const MOST_LINES_BACK = 30;

// A quote or a bracket opens something only where a value can start.
const VALUE_START = String.raw`(?<=(?:^|[-?:][ \t]|[[{,]|["']:|[&!]\S+ )[ \t]*)`;
const QUOTED = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*(?:''[^']*)*'(?!')`;
const TOKEN = new RegExp(String.raw`(?=["'])${VALUE_START}(?:${QUOTED}|["'])|(?<!\S)#.*|[[\]{}\n]`, "gm");
const OPENS_VALUE = new RegExp(VALUE_START, "my");
const CLOSERS: Record<string, string> = { "[": "]", "{": "}" };

/** The offset of a quote or bracket that is never closed. The parser notices one only on a later line. */
export function unclosedOpener(text: string, stoppedAt: number): number | undefined {
  const start = startOfBrokenValue(text, stoppedAt);
  if (start === undefined) return undefined;
  const found = unclosedIn(text.slice(start));
  return found !== undefined && start + found < stoppedAt ? start + found : undefined;
}

/** The start of the last line before which all is valid. */
function startOfBrokenValue(text: string, stoppedAt: number): number | undefined {
  let end = stoppedAt;
  for (let back = 0; back < MOST_LINES_BACK; back++) {
    const start = text.slice(0, end).lastIndexOf("\n") + 1;
    try {
      parseEvents(text.slice(0, start), {});
      return start;
    } catch {
      end = start - 1;
    }
  }
  return undefined;
}

/** Looks only at what the first line opens. */
function unclosedIn(text: string): number | undefined {
  const open: number[] = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const innermost = open.at(-1);
    if (/^["']/.test(token)) {
      // A quote that seems to close on a later line may be the one that opens the next value.
      const isMispaired = token.includes("\n") && startsValue(text, index + token.length - 1);
      if (token.length === 1 || isMispaired) return index;
    } else if (token in CLOSERS) {
      if (innermost !== undefined || startsValue(text, index)) open.push(index);
    } else if (innermost === undefined) {
      if (token === "\n") return undefined;
    } else if (token === "]" || token === "}") {
      if (CLOSERS[text.charAt(innermost)] !== token) return innermost;
      open.pop();
    }
  }
  return open[0];
}

function startsValue(text: string, offset: number): boolean {
  OPENS_VALUE.lastIndex = offset;
  return OPENS_VALUE.test(text);
}
