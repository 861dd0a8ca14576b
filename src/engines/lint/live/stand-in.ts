import { EventEmitter, on } from "node:events";
import type { ServerResponse } from "node:http";
import { stringifyJson, tryParseJson } from "../../../base/json/codec.js";
import { type Json, type JsonObject, listAt } from "../../../base/json/value.js";
import type { Limits } from "../../../base/util/limits.js";
import { type Listener, listenOnLoopback } from "../../../wire/transport/listen.js";
import { WholeBody } from "../../recording/whole-body.js";

/** A request in which a host offers the model tools. The host waits until it is answered. */
export interface Turn {
  request: Json;
  answer(events: JsonObject[]): void;
}

export interface StandIn extends Listener {
  nextTurn(): Promise<Turn>;
}

/** Takes the place of a model's API on loopback, and refuses whatever else a host asks of it. */
export async function startStandIn({ frameBytes, nesting }: Limits): Promise<StandIn> {
  const arrivals = new EventEmitter();
  const turns = on(arrivals, "turn");
  const listener = await listenOnLoopback(0, (incoming, response) => {
    const body = new WholeBody(frameBytes);
    incoming.on("data", (chunk: Buffer) => body.push(chunk));
    incoming.on("end", () => {
      const request = tryParseJson(body.bytes.toString(), 2 * nesting) ?? null;
      if (listAt(request, "tools").length === 0) return void response.writeHead(404).end();
      arrivals.emit("turn", { request, answer: (events) => stream(events, response) } satisfies Turn);
    });
  });
  return { ...listener, nextTurn: async () => (await turns.next()).value[0] };
}

function stream(events: JsonObject[], response: ServerResponse): void {
  const blocks = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${stringifyJson(event)}\n\n`,
  );
  response.writeHead(200, { "Content-Type": "text/event-stream" }).end(blocks.join(""));
}
