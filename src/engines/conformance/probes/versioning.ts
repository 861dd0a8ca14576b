import { stringifyJson } from "../../../base/json/codec.js";
import { listAt, valueAt } from "../../../base/json/value.js";
import { ERROR_CODES, META } from "../../../wire/protocol/messages.js";
import { LATEST_HANDSHAKE, STATELESS } from "../../../wire/protocol/revisions.js";
import { breach, expectAll, expectError, expectResult, skip, unexpected } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "../link/answer.js";
import { dial } from "../link/opening.js";
import { type Probes, shared } from "../probe.js";
import type { AskOptions, ServerUnderTest } from "../server-under-test.js";
import { requireServed, tolerating } from "../traffic/browse.js";
import { trials } from "../traffic/calls.js";

const { invalidParams, unsupportedVersion, missingClientCapability, headerMismatch } = ERROR_CODES;

export async function isStatelessOnly(server: ServerUnderTest): Promise<boolean> {
  if (server.obstacle) throw server.obstacle;
  if (server.finder.hasHandshake === undefined) await server.initializeAnswer(LATEST_HANDSHAKE);
  return !server.finder.hasHandshake;
}

export async function requireStatelessOnly(server: ServerUnderTest): Promise<void> {
  if (!(await isStatelessOnly(server))) skip("The server speaks the handshake era too.");
}

function without(key: string): AskOptions {
  return { what: `A request with no ${key.split("/")[1]} in _meta`, meta: { [key]: undefined }, isFaulty: true };
}

const withoutCapabilities = shared((server) =>
  server.ask(server.ordinaryMethod, undefined, without(META.clientCapabilities)),
);

const withoutVersion = shared(async (server) => {
  // A server of both eras takes such a request for one of the other era.
  await requireStatelessOnly(server);
  return server.ask(server.ordinaryMethod, undefined, without(META.protocolVersion));
});

const unknownVersion = shared((server) =>
  server.ask(server.ordinaryMethod, undefined, {
    what: `A request in the unknown version ${INVENTED.version}`,
    meta: { [META.protocolVersion]: INVENTED.version },
    headers: { "MCP-Protocol-Version": INVENTED.version },
    isFaulty: true,
  }),
);

export const DISCOVERY: Probes = {
  async "discover/implemented"(server) {
    if (server.opening.wantsCredentials && server.obstacle) throw server.obstacle;
    expectResult(server.opening);
  },
};

export const VERSIONING: Probes = {
  async "versioning/unsupported-rejected"(server) {
    expectError(await unknownVersion(server), unsupportedVersion);
  },

  async "versioning/unsupported-error-data"(server) {
    const answer = await unknownVersion(server);
    if (answer.code !== unsupportedVersion) skip("The server did not send the error -32022.");
    if (!listAt(answer.error, "data", "supported").includes(STATELESS)) {
      breach(`The error -32022 does not list ${STATELESS} in data.supported.`, answer);
    }
    if (valueAt(answer.error, "data", "requested") !== INVENTED.version) {
      breach("The error -32022 does not repeat the version in data.requested.", answer);
    }
  },

  async "versioning/required-meta"(server) {
    const [capabilities, version] = [await withoutCapabilities(server), await tolerating(withoutVersion(server))];
    // Over HTTP, a missing version also differs from its header.
    const isMismatch = version?.code === headerMismatch && server.transport !== "stdio";
    expectAll([
      capabilities.code !== invalidParams && unexpected(capabilities, `error ${invalidParams}`),
      version && version.code !== invalidParams && !isMismatch && unexpected(version, `error ${invalidParams}`),
    ]);
    const anonymous = await server.ask(server.ordinaryMethod, undefined, without(META.clientInfo));
    if (anonymous.code === invalidParams) expectAll([unexpected(anonymous, "a result, since that field is optional")]);
  },

  async "versioning/stateless"(server) {
    await requireServed(server);
    const laterIncomplete = await withoutCapabilities(server);
    const [first, firstIncomplete] = await asFirstRequests(server, laterIncomplete.result !== undefined);
    expectResult(first);
    if (firstIncomplete?.isRefusal) {
      breach(
        "A request with no clientCapabilities is served only after one that had them.",
        firstIncomplete,
        laterIncomplete,
      );
    }
  },

  async "versioning/initialize-names-versions"(server) {
    await requireStatelessOnly(server);
    const answer = await server.initializeAnswer(LATEST_HANDSHAKE);
    if (stringifyJson(answer.error ?? answer.arrival.body ?? "").includes(STATELESS)) return;
    expectAll([unexpected(answer, `an error that names ${STATELESS}`)]);
  },
};

/** Runs after the tool calls, which is where -32021 appears. */
export const ERROR_STATUS: Probes = {
  async "http/error-status-400"(server) {
    const answers = [
      await withoutCapabilities(server),
      await tolerating(withoutVersion(server)),
      await unknownVersion(server),
    ];
    const calls = ((await tolerating(trials(server))) ?? []).map(({ bare }) => bare);
    const errors = [
      ...answers.filter((answer) => answer?.code === invalidParams || answer?.code === unsupportedVersion),
      ...calls.filter((answer) => answer?.code === missingClientCapability),
    ];
    if (errors.length === 0) skip("The server sent none of these errors.");
    expectAll(errors.map((answer) => answer && answer.status !== 400 && unexpected(answer, "HTTP 400 with it")));
  },
};

/** On a connection that has seen no discovery: an ordinary request, and before it perhaps one that lacks capabilities. */
async function asFirstRequests(server: ServerUnderTest, alsoIncomplete: boolean): Promise<[Answer, Answer?]> {
  if (server.undiscovered && !alsoIncomplete) return [server.undiscovered];
  await server.hangUp();
  const client = await dial(server.finder.target, server.settings, STATELESS);
  const [method, timeoutMs] = [server.ordinaryMethod, server.settings.startupTimeoutMs];
  try {
    const incomplete = alsoIncomplete
      ? await client.request(method, undefined, { ...without(META.clientCapabilities), timeoutMs })
      : undefined;
    return [
      await client.request(method, undefined, { what: `${method} with no server/discover before it`, timeoutMs }),
      incomplete,
    ];
  } finally {
    await client.close();
  }
}
