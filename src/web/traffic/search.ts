import { stringifyJson } from "../../json/codec.js";
import { MASK } from "../../text/redact.js";
import type { TraceEvent } from "../../trace/events.js";
import { masked } from "./detail.js";
import type { Ledger, Row } from "./ledger.js";

/** JSON may spell any character so, as Python does all but ASCII. */
const ESCAPED = /\\[u/]/;

/** A test of whether a row has every word of the query, in any case. It sees what is shown, so it finds no secret. */
export function searchFor(ledger: Ledger, query: string): (row: Row) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const wordsIn = (text: string): string[] => {
    const lower = text.toLowerCase();
    return words.filter((word) => lower.includes(word));
  };
  const mayMatchMask = wordsIn(MASK).length > 0;
  // The rows of a batch share its frame.
  let latest: { event: TraceEvent; found: string[] } | undefined;
  const wordsInEvent = (event: TraceEvent): string[] => {
    if (latest?.event === event) return latest.found;
    const raw = textOf(event);
    // Masking is slow, and most events can be passed over without it.
    const isWorthMasking = mayMatchMask || ESCAPED.test(raw) || wordsIn(raw).length > 0;
    latest = { event, found: isWorthMasking ? wordsIn(shownText(masked(ledger, event))) : [] };
    return latest.found;
  };
  return ({ summary, events, findings = [] }) => {
    const said = [summary.kind, summary.name, ...findings.flatMap(({ rule, message }) => [rule, message])].join("\n");
    const found = new Set([...wordsIn(ledger.redactor.text(said)), ...events.flatMap(wordsInEvent)]);
    return words.every((word) => found.has(word));
  };
}

function shownText(event: TraceEvent): string {
  const isRespelled = event.kind === "frame" && event.parsed !== undefined && ESCAPED.test(event.text);
  return isRespelled ? `${event.text}\n${stringifyJson(event.parsed)}` : textOf(event);
}

function textOf(event: TraceEvent): string {
  if ("text" in event) return event.text;
  const { kind: _kind, connection: _connection, seq: _seq, at: _at, line: _line, ...fields } = event;
  const said = Object.entries(fields).filter(([name, value]) => name !== "exchange" && value !== undefined);
  return stringifyJson(said.map(([, value]) => value));
}
