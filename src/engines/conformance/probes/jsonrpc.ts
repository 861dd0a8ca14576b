import { stringifyJson } from "../../../base/json/codec.js";
import { ERROR_CODES } from "../../../wire/protocol/messages.js";
import { expectAll, expectError, skip, unexpected } from "../expect.js";
import { INVENTED } from "../invented.js";
import { barrier, unlessIgnored } from "../link/barrier.js";
import { type Probes, shared } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { requireServed } from "../traffic/browse.js";

const BATCH_PATIENCE_MS = 400;

export const unknownMethod = shared((server) =>
  server.ask(INVENTED.method, undefined, { what: "An unknown method", isInstant: true }),
);

/** Runs first, while an unmatched response can only be a reply to a notification. */
export const NOTIFICATIONS: Probes = {
  async "jsonrpc/notification-unanswered"(server) {
    const client = await server.client();
    const { strays } = client.peer;
    const known = strays.length;
    const sent = await client.notify(INVENTED.notification);
    server.latest = sent;
    // One answer might overtake the reply that we are looking for, but two in a row will not.
    await barrier(client);
    await barrier(client);
    // The wire rules tell an empty result for what it is.
    if (client.peer.findings.list().some(({ rule }) => rule === "jsonrpc/notification-unanswered")) return;
    const [early, late] = [strays.slice(0, known).at(0), strays[known]];
    const answered = (early && server.confirmation?.answeredBy(early)) ?? (late && sent.answeredBy(late));
    expectAll([answered && unexpected(answered, "silence")]);
  },
};

export const JSONRPC: Probes = {
  /** `ServerUnderTest.ask` checks this rule on every request. These are the ids that servers get wrong. */
  async "jsonrpc/request-answered"(server) {
    const method = server.ordinaryMethod;
    for (const id of [0, "mcp-workbench", "7"]) {
      await server.ask(method, undefined, { id, what: `${method} with the id ${stringifyJson(id)}`, isInstant: true });
    }
  },

  async "jsonrpc/method-not-found"(server) {
    expectError(await unknownMethod(server), ERROR_CODES.methodNotFound);
  },
};

/** These come late, since they may leave a server confused. */
export const MALFORMED: Probes = {
  async "jsonrpc/batch-received"(server) {
    await requireServed(server);
    const client = await server.client();
    const ids = [client.newId(), client.newId()];
    const text = stringifyJson(ids.map((id) => ({ jsonrpc: "2.0", id, method: server.ordinaryMethod })));
    const message = { what: "A batch of two requests", text, id: ids[0], otherIds: ids.slice(1) };
    const answer = await unlessIgnored(client, BATCH_PATIENCE_MS, (signal) => client.raw({ ...message, signal }));
    server.latest = answer;
    if (answer.result) return;
    expectAll([unexpected(answer, "two results")]);
  },

  "jsonrpc/invalid-request": (server) =>
    expectRefused(
      server,
      "A message whose method is a number",
      '{"jsonrpc":"2.0","id":9,"method":1}',
      ERROR_CODES.invalidRequest,
      9,
    ),

  "jsonrpc/parse-error": (server) =>
    expectRefused(server, "Text that is not JSON", '{"jsonrpc":"2.0",]', ERROR_CODES.parseError),
};

async function expectRefused(
  server: ServerUnderTest,
  what: string,
  text: string,
  code: number,
  id?: number,
): Promise<void> {
  const client = await server.client();
  const { strays, repeatsIds } = client.peer;
  if (!repeatsIds) skip("Without the ids of their requests, the server's responses cannot be told apart.");
  const known = strays.length;
  const waiting = new AbortController();
  const sent = client.raw({ what, text, id, signal: waiting.signal });
  if (server.transport !== "streamable-http") {
    await barrier(client);
    await barrier(client);
    waiting.abort();
  }
  const direct = await sent;
  const stray = strays[known];
  const answer = direct.response || !stray ? direct : direct.answeredBy(stray);
  server.latest = answer;
  if (answer.response || server.transport === "streamable-http") return expectError(answer, code);
  skip("The server sends no error for malformed input, which MCP leaves open on a shared stream.");
}
