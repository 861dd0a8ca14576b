import { stringifyJson } from "../../../base/json/codec.js";
import { MASK } from "../../../base/secrets/redact.js";
import type { TraceEvent } from "../../../wire/trace/events.js";
import { masked } from "./detail.js";
import type { Row, RowStore } from "./row-store.js";

type WordsOf = (event: TraceEvent) => string[];

/** JSON may escape any character like this, as Python does for all non-ASCII text. */
const ESCAPED = /\\[u/]/;

/** Tests whether a row has every word of the query, ignoring case. It searches masked text, so it finds no secret. */
export function searchFor(rowStore: RowStore, query: string): (row: Row) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const wordsIn = (text: string): string[] => {
    const lower = text.toLowerCase();
    return words.filter((word) => lower.includes(word));
  };
  const inMask = wordsIn(MASK);
  const mayShow = rememberingLast((event) => {
    const raw = textOf(event);
    return ESCAPED.test(raw) ? words : [...inMask, ...wordsIn(raw)];
  });
  const shows = rememberingLast((event) => wordsIn(shownText(masked(rowStore, event))));
  return ({ summary, events, findings = [], payload }) => {
    const held = payload === undefined ? "" : stringifyJson(rowStore.redactor.json(payload));
    const said = [summary.kind, summary.name, held, ...findings.flatMap(({ rule, message }) => [rule, message])].join(
      "\n",
    );
    const hasAll = (text: string, wordsOf: WordsOf): boolean => {
      const found = [...wordsIn(text), ...events.flatMap(wordsOf)];
      return words.every((word) => found.includes(word));
    };
    // Masking is slow, and most rows can be passed over without it.
    return hasAll(said, mayShow) && hasAll(rowStore.redactor.text(said), shows);
  };
}

/** The rows of a batch share its frame. */
function rememberingLast(wordsOf: WordsOf): WordsOf {
  let last: { event: TraceEvent; words: string[] } | undefined;
  return (event) => {
    if (last?.event !== event) last = { event, words: wordsOf(event) };
    return last.words;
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
