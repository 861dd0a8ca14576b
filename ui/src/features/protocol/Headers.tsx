import type { ReactNode } from "react";
import type { HeaderList, TraceEvent } from "../../../../src/wire/trace/events.js";
import { CopyButton } from "../../kit/Button.js";
import { LongText } from "../../kit/LongText.js";
import { useText } from "../../text/index.js";

const VALUE_LENGTH = 1000;

export function hasHeaders(events: TraceEvent[]): boolean {
  return events.some((event) => "headers" in event && event.headers.length > 0);
}

/** The heads of a row's HTTP requests and responses, in the order and spelling of the wire. */
export function Headers({ events }: { events: TraceEvent[] }): ReactNode {
  const { parts } = useText().protocol;
  return (
    <div className="log-parts">
      {events.map((event) => {
        if (!("headers" in event)) return null;
        const [title, start] =
          event.kind === "http-response"
            ? [parts.responseHeaders, `HTTP ${event.status}`]
            : [parts.requestHeaders, `${event.method} ${event.url}`];
        return <Head key={event.seq} title={title} start={start} headers={event.headers} />;
      })}
    </div>
  );
}

function Head({ title, start, headers }: { title: string; start: string; headers: HeaderList }): ReactNode {
  return (
    <section aria-label={title}>
      <div className="row">
        <h3 className="caption">{title}</h3>
        <CopyButton text={() => [start, ...headers.map((header) => header.join(": "))].join("\n")} />
      </div>
      <p className="mono prose log-start-line">
        <LongText text={start} length={VALUE_LENGTH} />
      </p>
      <dl className="mono log-headers">
        {headers.map(([name, value], index) => (
          <div key={index}>
            <dt>
              <LongText text={name} length={VALUE_LENGTH} />
            </dt>
            <dd>
              <LongText text={value} length={VALUE_LENGTH} />
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
