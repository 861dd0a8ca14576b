import { Problem } from "../../../base/report/problem.js";
import { STATELESS } from "../../../wire/protocol/revisions.js";
import { within } from "../../../wire/transport/timers.js";
import type { Answer } from "./answer.js";
import type { ProbeClient } from "./probe-client.js";

const ALONE_MS = 1000;
const FENCES = 4;

/** The method that last worked as a barrier on each connection. */
const answered = new WeakMap<ProbeClient, string>();

/** A request whose answer, result or error, shows that the server has read all that was sent before it. */
export async function barrier(client: ProbeClient): Promise<Answer> {
  const methods = [client.revision === STATELESS ? "server/discover" : "ping", "tools/list"];
  const ask = async (method: string): Promise<Answer> => {
    const answer = await client.request(method);
    if (answer.response) answered.set(client, method);
    return answer;
  };
  const method = answered.get(client) ?? (methods[0] as string);
  const first = ask(method);
  const early = await within(ALONE_MS, first);
  if (early && (early.response || client.peer.ended)) return early;
  // The server may be alive and ignore only that method.
  const second = ask(methods.find((other) => other !== method) as string);
  return early ? second : Promise.race([first, second]);
}

/**
 * Stops waiting for a request once several later ones have been answered, over `patienceMs`. A busy machine delays
 * those too, so it cannot make a request look ignored. A response with no usable id counts as the answer. Streamable
 * HTTP has no ordering, so there it waits for the timeout.
 */
export async function unlessIgnored(
  client: ProbeClient,
  patienceMs: number,
  send: (signal?: AbortSignal) => Promise<Answer>,
): Promise<Answer> {
  if (client.peer.transport.name === "streamable-http") return send();
  const { strays } = client.peer;
  const known = strays.length;
  const waiting = new AbortController();
  const sent = send(waiting.signal);
  for (let count = 0; count < FENCES; count++) {
    const answer = await within(patienceMs / FENCES, sent);
    if (answer) return answer;
    if (!(await barrier(client)).response) return sent;
  }
  waiting.abort();
  const answer = await sent;
  if (answer.problem?.code !== "cancelled") return answer;
  const problem = new Problem({ code: "bad-response", message: `${FENCES} later requests were answered.` });
  return answer.answeredBy(strays[known] ?? { problem });
}
