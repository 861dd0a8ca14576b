import { stringifyJson } from "../../../base/json/codec.js";
import { versionHeader } from "../../../services/client/envelope.js";
import { messagesIn } from "../../../wire/protocol/messages.js";
import { type Frame, readFrame } from "../../../wire/trace/events.js";
import { within } from "../../../wire/transport/timers.js";
import { Breach, expectStatus, skip } from "../expect.js";
import type { Answer } from "../link/answer.js";
import { confirm, dial, sendInitialize } from "../link/opening.js";
import type { ProbeClient } from "../link/probe-client.js";
import { POST_HEADERS } from "../link/side-request.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { askDirectly } from "./http.js";

// A shorter id cannot hold enough entropy.
const SHORTEST_ID = 12;
const FEWEST_DIFFERENCES = 5;
const REPLAY_MS = 200;

export const SESSIONS: Probes = {
  async "http/session-id-unique"(server) {
    const first = await sessionIdOf(server);
    const second = await inNewSession(server, async (id) => id);
    const differences = [...first].filter((character, index) => character !== second[index]).length;
    const fault =
      (first === second && "Two sessions were given the same id.") ||
      (first.length < SHORTEST_ID && "A session id is so short that it can be guessed.") ||
      (differences < FEWEST_DIFFERENCES && "One session id can be guessed from another.");
    const evidence = [first, second].map((text) => ({
      label: "arrived",
      text: `Mcp-Session-Id: ${text.slice(0, 200)}`,
    }));
    if (fault) throw new Breach([{ message: fault, evidence }]);
  },

  async "http/session-missing-400"(server) {
    await sessionIdOf(server);
    const answer = await post(server, "A request with no session id");
    if (answer.status === 200 && !answer.error) skip("The server does not require its session id.");
    expectStatus(answer, 400);
  },

  async "http/session-ended-404"(server) {
    await sessionIdOf(server);
    await inNewSession(server, async (id) => {
      const headers = { ...versionHeader(server.revision), "Mcp-Session-Id": id };
      const { status = 0, outcome } = await askDirectly(server, {
        what: "DELETE",
        method: "DELETE",
        headers,
      });
      if (status < 200 || status >= 300) skip(`No session could be ended: DELETE ${outcome}.`);
      expectStatus(await post(server, "A request in a session that DELETE had ended", headers), 404);
    });
  },

  async "http/replay-own-stream"(server) {
    const client = await server.client();
    const lastEventId = firstEventId(client, await server.ask(server.ordinaryMethod));
    if (lastEventId === undefined) skip("The server gives its events no ids.");
    const otherId = client.newId();
    await server.ask(server.ordinaryMethod, undefined, { id: otherId });
    const { sessionId, log } = client.peer;
    const [frames, reading] = [[] as Frame[], new AbortController()];
    const resuming = askDirectly(server, {
      what: "Resuming one request's stream",
      method: "GET",
      headers: {
        Accept: "text/event-stream",
        ...versionHeader(server.revision),
        ...(sessionId && { "Mcp-Session-Id": sessionId }),
        "Last-Event-ID": lastEventId,
      },
      signal: reading.signal,
      onFrame(frame) {
        const value = readFrame(frame, log.limits.nesting);
        if (
          value instanceof Error ||
          !messagesIn(value).some((each) => each.kind === "response" && each.id === otherId)
        )
          return;
        frames.push(frame);
        reading.abort();
      },
    });
    for (let count = 0; count < 2 && !(await within(REPLAY_MS, resuming)); count++) await server.stillAnswers();
    reading.abort();
    const answer = await resuming;
    if (answer.status !== 200) skip("The server does not resume a stream that has ended.");
    const [replayed] = frames;
    if (!replayed) return;
    const { evidence } = answer.answeredBy({ ...answer.arrival, body: replayed.text });
    throw new Breach([{ message: `${answer.what} replayed the response to another request.`, evidence }]);
  },
};

async function sessionIdOf(server: ServerUnderTest): Promise<string> {
  return (await server.client()).peer.sessionId || skip("The server issues no session ids.");
}

async function inNewSession<T>(server: ServerUnderTest, work: (id: string) => Promise<T>): Promise<T> {
  const client = await dial(server.finder.target, server.settings, server.revision);
  try {
    const { answer } = await sendInitialize(client, server.revision, server.settings);
    const id = answer.result && client.peer.sessionId;
    if (!id) skip("The server opens no second session.");
    await confirm(client);
    return await work(id);
  } finally {
    await client.close();
    // A server whose clients interfere may have dropped the older session, and a later probe would be blamed.
    await server.hangUp();
  }
}

function post(server: ServerUnderTest, what: string, headers = versionHeader(server.revision)): Promise<Answer> {
  const body = stringifyJson({ jsonrpc: "2.0", id: 1, method: server.ordinaryMethod });
  return askDirectly(server, { what, method: "POST", headers: { ...POST_HEADERS, ...headers }, body });
}

function firstEventId({ peer }: ProbeClient, { arrival }: Answer): string | undefined {
  const ids = peer.log.since(0).map((entry) => {
    if (!("exchange" in entry) || entry.exchange !== arrival.http?.exchange) return undefined;
    return entry.kind === "sse" ? /^id: ?(.+)$/m.exec(entry.text)?.[1] : entry.kind === "frame" && entry.eventId;
  });
  return ids.find((id): id is string => typeof id === "string" && /^[\x21-\x7e]+$/.test(id));
}
