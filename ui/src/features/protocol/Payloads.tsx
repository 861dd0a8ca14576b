import type { ReactNode } from "react";
import { stringifyJson } from "../../../../src/base/json/codec.js";
import type { Json } from "../../../../src/base/json/value.js";
import type { RowDetail } from "../../../../src/faces/web/traffic/detail.js";
import type { TraceEvent } from "../../../../src/wire/trace/events.js";
import { CopyButton } from "../../kit/Button.js";
import { JsonView } from "../../kit/JsonView.js";
import { LongText } from "../../kit/LongText.js";
import { Badge } from "../../kit/marks.js";
import { type Text, useText } from "../../text/index.js";

interface Payload {
  title: string;
  /** As it was on the wire. */
  text?: string;
  value?: Json;
  flaws?: string[];
}

interface PayloadsProps {
  detail: RowDetail;
  values: (Json | undefined)[];
  isRaw: boolean;
}

/** What a row's events say: highlighted if it is JSON, and otherwise as the text that it is. */
export function Payloads({ detail, values, isRaw }: PayloadsProps): ReactNode {
  const { apps, protocol: words } = useText();
  const { summary, events, opening, answer } = detail;
  const titleOf = (index: number): string => {
    if (index === answer?.event) return words.parts.response;
    if (index !== opening?.event) return words.parts.body;
    const { kind } = summary;
    return words.parts[kind === "request" || kind === "response" || kind === "notification" ? kind : "text"];
  };
  const payloads = events.flatMap((event, index): Payload[] => {
    if (event.kind === "frame") {
      const flaws = (["cut", "invalidUtf8", "unterminated"] as const).filter((flaw) => event[flaw]);
      const value = summary.kind === "stray" ? undefined : values[index];
      return [{ title: titleOf(index), text: event.text, value, flaws: flaws.map((flaw) => words.flaws[flaw]) }];
    }
    // Beside messages, a stream's priming events and comments are only noise.
    const isWanted = event.kind !== "sse" || isRaw || opening === undefined;
    return isWanted ? payloadsOf(event, words) : [];
  });
  const { payload } = detail;
  if (payload !== undefined) {
    const title = summary.viewFrom ? apps.from[summary.viewFrom] : words.parts.text;
    payloads.push(typeof payload === "string" ? { title, text: payload } : { title, value: payload });
  }
  return (
    <div className="log-parts">
      {payloads.map(({ title, text, value, flaws = [] }, index) => (
        <section key={index} aria-label={title}>
          <div className="row">
            <h3 className="caption">{title}</h3>
            <CopyButton
              text={() => (text === undefined || (value !== undefined && !isRaw) ? stringifyJson(value, 2) : text)}
            />
            {flaws.map((flaw) => (
              <Badge key={flaw} tone="warning">
                {flaw}
              </Badge>
            ))}
          </div>
          {value !== undefined && (!isRaw || text === undefined) ? (
            <JsonView value={value} />
          ) : (
            <pre className="well">{text ? <LongText text={text} /> : <span className="muted">{words.blank}</span>}</pre>
          )}
        </section>
      ))}
    </div>
  );
}

function payloadsOf(event: TraceEvent, { parts }: Text["protocol"]): Payload[] {
  if (event.kind === "stderr") return [{ title: "stderr", text: event.text }];
  if (event.kind === "sse") return [{ title: parts.streamEvent, text: event.text }];
  if (event.kind === "open") return [{ title: parts.target, value: { ...event.target, pid: event.pid } as Json }];
  if (event.kind === "exit") return [{ title: parts.exit, value: { code: event.code, signal: event.signal } }];
  if (event.kind !== "oauth") return [];
  const { method, url, body, response } = event;
  const bodies = [
    { title: parts.request, value: body },
    { title: parts.response, value: response },
  ];
  return [{ title: method, text: url }, ...bodies.filter(({ value }) => value !== undefined)];
}
