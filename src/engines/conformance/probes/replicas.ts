import type { FindingDetails } from "../../../base/report/finding.js";
import { expectAll, skip } from "../expect.js";
import type { Answer } from "../link/answer.js";
import { type Probes, shared } from "../probe.js";

// Requests that overlap travel on connections of their own, which a load balancer may send different ways.
const AT_ONCE = 8;
const ROUNDS_TO_BE_REFUSED = 2;
const MOST_ROUNDS = 5;
// A ping that gets no answer is another rule's business.
const PING_MS = 2000;

/**
 * Looks for a session that is refused and then served again. This comes before all else, since any other rule would be
 * blamed at random. It is undefined if there is no session, and false if the session held.
 */
export const randomRefusal = shared(async (server): Promise<FindingDetails | false | undefined> => {
  const client = await server.client();
  if (server.isStateless || (server.transport !== "sse" && client.peer.sessionId === undefined)) return undefined;
  const timeoutMs = Math.min(server.settings.timeoutMs, PING_MS);
  let refused: Answer | undefined;
  for (let round = 0; round < (refused ? MOST_ROUNDS : ROUNDS_TO_BE_REFUSED); round++) {
    const pings = Array.from({ length: AT_ONCE }, () => client.request("ping", undefined, { timeoutMs }));
    const answers = await Promise.all(pings);
    const served = answers.find((answer) => answer.response && !answer.isRefusal);
    if (refused && served) {
      const message = "A live session was refused and then served again, as by replicas that share no state.";
      return { message, evidence: [...refused.evidence, ...served.evidence] };
    }
    refused ??= answers.find(refusesSession);
    if (!refused && !served) break;
  }
  return false;
});

export const REPLICAS: Probes = {
  async "http/session-affinity"(server) {
    expectAll([(await randomRefusal(server)) ?? skip("The server issues no session ids.")]);
  },
};

function refusesSession({ status, error, arrival }: Answer): boolean {
  return status === 404 || (status === 400 && /session/i.test(String(error?.message ?? arrival.body)));
}
