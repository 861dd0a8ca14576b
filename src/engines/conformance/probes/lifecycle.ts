import { entriesOf, textAt } from "../../../base/json/value.js";
import { ERROR_CODES } from "../../../wire/protocol/messages.js";
import { isRevision, STATELESS } from "../../../wire/protocol/revisions.js";
import { breach, expectAll, expectResult, skip, unexpected } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "../link/answer.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";

export const PING: Probes = {
  async "lifecycle/ping"(server) {
    const answer = await server.ask("ping", undefined, { isInstant: true });
    expectResult(answer);
    const keys = entriesOf(answer.result ?? {}).filter(([key]) => key !== "_meta");
    if (keys.length > 0) breach("ping was answered with a result that is not empty.", answer);
  },
};

/** Each of these takes a process of its own, so they come last. */
export const NEGOTIATION: Probes = {
  async "lifecycle/version-counter-offer"(server) {
    const answer = await unknownVersion(server);
    const offer = versionIn(answer);
    if (refusesVersion(answer)) {
      skip("The server refuses an unknown version with an error, as an example in the specification does.");
    }
    if (offer === undefined) return expectAll([unexpected(answer, "a result with a version that the server speaks")]);
    if (offer === INVENTED.version) breach(`The server agreed to ${offer}, a version that does not exist.`, answer);
    // A later date may be a revision that we do not know yet.
    const isLater = /^\d{4}-\d\d-\d\d$/.test(offer) && offer > STATELESS;
    if (!isRevision(offer) && !isLater) breach("The server offered a version that is not an MCP revision.", answer);
  },

  async "lifecycle/newer-version-refused"(server) {
    const answer = await unknownVersion(server);
    expectAll([refusesVersion(answer) && unexpected(answer, "a result with a version that the server speaks")]);
    if (!answer.result) skip("The server made no counter-offer.");
  },

  async "lifecycle/version-latest"(server) {
    const answer = await unknownVersion(server);
    const offer = versionIn(answer);
    if (!isRevision(offer)) skip("The server made no counter-offer.");
    if (offer < server.revision) breach(`The server offered ${offer}, though it speaks ${server.revision}.`, answer);
  },

  /** A server must accept a version that it offered. */
  async "lifecycle/version-same"(server) {
    await unknownVersion(server);
    for (const offering of [...server.finder.initializeAnswers.values()]) {
      const offer = versionIn(offering);
      if (!isRevision(offer) || offer === STATELESS) continue;
      const answer = await server.initializeAnswer(offer);
      if (versionIn(answer) !== offer) {
        breach(`The server offers ${offer}, yet does not agree to it when asked for it.`, offering, answer);
      }
    }
  },
};

async function unknownVersion(server: ServerUnderTest): Promise<Answer> {
  if (versionIn(server.opening) === undefined) skip("The server names no version in its answer to initialize.");
  return server.initializeAnswer(INVENTED.version);
}

function refusesVersion({ code }: Answer): boolean {
  return code === ERROR_CODES.invalidParams || code === ERROR_CODES.unsupportedVersion;
}

function versionIn({ result }: Answer): string | undefined {
  return textAt(result, "protocolVersion");
}
