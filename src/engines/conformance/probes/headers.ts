import { type JsonObject, textAt } from "../../../base/json/value.js";
import { routingHeaders } from "../../../wire/protocol/headers.js";
import { ERROR_CODES, META } from "../../../wire/protocol/messages.js";
import { STATELESS } from "../../../wire/protocol/revisions.js";
import { expectAll, expectRefusal, expectResult, expectStatus, skip, unexpected } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "../link/answer.js";
import { type Probes, shared } from "../probe.js";
import type { AskOptions, ServerUnderTest } from "../server-under-test.js";
import { requireServed, tolerating, unlistedTool } from "../traffic/browse.js";
import { argumentNames, keysOf, lists } from "../traffic/lists.js";
import { isStatelessOnly } from "./versioning.js";

const VERSION = "MCP-Protocol-Version";

/** A request that needs `Mcp-Name`, and its answer when the headers are correct. */
interface NamedRequest {
  method: string;
  params: JsonObject;
  name: string;
  usual: Answer;
}

function ordinary(server: ServerUnderTest, what: string, overrides: AskOptions): Promise<Answer> {
  return server.ask(server.ordinaryMethod, undefined, { what, isFaulty: true, ...overrides });
}

const named = shared(async (server): Promise<NamedRequest> => {
  const { resources, prompts } = await lists(server);
  const [uri] = keysOf("resources", resources.items);
  const prompt = textAt(
    prompts.items.find((each) => argumentNames(each, { required: true }).length === 0),
    "name",
  );
  const ask = async (method: string, key: string, name: string): Promise<NamedRequest> => {
    const params = { [key]: name };
    return { method, params, name, usual: await server.ask(method, params) };
  };
  if (prompt !== undefined) return ask("prompts/get", "name", prompt);
  if (uri !== undefined) return ask("resources/read", "uri", uri);
  server.requires("tools");
  return ask("tools/call", "name", await unlistedTool(server));
});

async function withName(server: ServerUnderTest, what: string, header: string | undefined): Promise<Answer> {
  const { method, params, usual } = await named(server);
  const answer = await server.ask(method, params, { what, headers: { "Mcp-Name": header }, isFaulty: true });
  // Of two faults in one request, the server may name either.
  const isOtherFault = usual.error !== undefined && answer.code === usual.code;
  return isOtherFault ? skip("The server has no prompt or resource to try Mcp-Name on.") : answer;
}

const lacking = shared(async (server) => {
  const answers = [
    await ordinary(server, "A request with no Mcp-Method", { headers: { "Mcp-Method": undefined } }),
    await tolerating(withName(server, "A request with no Mcp-Name", undefined)),
    // A server of both eras may take that one for a request of 2025-03-26.
    (await isStatelessOnly(server))
      ? await ordinary(server, `A request with no ${VERSION}`, { headers: { [VERSION]: undefined } })
      : undefined,
  ];
  return answers.filter((answer) => answer !== undefined);
});

const otherVersion = shared(async (server) => [
  await ordinary(server, `A request whose ${VERSION} differs from its _meta`, {
    headers: { [VERSION]: INVENTED.version },
  }),
  await ordinary(server, `A request whose _meta differs from its ${VERSION}`, {
    meta: { [META.protocolVersion]: INVENTED.version },
  }),
]);

const otherMethod = shared(async (server) => [
  await ordinary(server, "A request whose Mcp-Method names another method", {
    headers: { "Mcp-Method": "resources/templates/list" },
  }),
  await ordinary(server, "A request whose Mcp-Method is in upper case", {
    headers: { "Mcp-Method": server.ordinaryMethod.toUpperCase() },
  }),
]);

const otherName = shared((server) =>
  withName(server, "A request whose Mcp-Name differs from its body", `${INVENTED.name}-other`),
);

export const HEADERS: Probes = {
  async "headers/version-invalid-400"(server) {
    const headers = { [VERSION]: INVENTED.version };
    expectStatus(await ordinary(server, `A request with an unknown ${VERSION}`, { headers }), 400);
  },

  async "headers/version-default"(server) {
    await requireServed(server);
    expectResult(await ordinary(server, `A request with no ${VERSION}`, { headers: { [VERSION]: undefined } }));
  },

  "headers/required-present": async (server) => expectRefusal(...(await lacking(server))),
  "headers/version-matches-body": async (server) => expectRefusal(...(await otherVersion(server))),
  "headers/method-matches-body": async (server) => expectRefusal(...(await otherMethod(server))),
  "headers/name-matches-body": async (server) => expectRefusal(await otherName(server)),

  async "headers/mismatch-error"(server) {
    await requireServed(server);
    const answers = [
      ...(await lacking(server)),
      // An unknown version is a fault of its own, with its own code.
      ...(await otherVersion(server)).filter(({ code }) => code !== ERROR_CODES.unsupportedVersion),
      ...(await otherMethod(server)),
      await tolerating(otherName(server)),
    ];
    const refusals = answers.filter((answer): answer is Answer => answer?.isRefusal === true);
    if (refusals.length === 0) skip("The server refused no header.");
    expectAll(refusals.map((answer) => !isMismatchError(answer) && unexpected(answer, "HTTP 400 and error -32020")));
  },

  async "headers/base64-decoded"(server) {
    const { method, params, name, usual } = await named(server);
    const headers = { "Mcp-Name": `=?base64?${Buffer.from(name).toString("base64")}?=` };
    const answer = await server.ask(method, params, {
      what: "A request whose Mcp-Name is in Base64",
      headers,
      isFaulty: true,
    });
    expectAll([
      answer.isRefusal &&
        answer.code !== (usual.code ?? null) &&
        unexpected(answer, "the same answer as with a plain one"),
    ]);
  },

  async "headers/names-case-insensitive"(server) {
    await requireServed(server);
    const usual = Object.entries({ [VERSION]: STATELESS, ...routingHeaders(server.ordinaryMethod, {}) });
    const spelt = (spell: (name: string) => string): AskOptions => ({
      headers: Object.fromEntries(
        usual.flatMap(([name, value]) => [
          [name, undefined],
          [spell(name), value],
        ]),
      ),
    });
    expectResult(
      await ordinary(
        server,
        "A request with header names in lower case",
        spelt((name) => name.toLowerCase()),
      ),
      await ordinary(
        server,
        "A request with header names in upper case",
        spelt((name) => name.toUpperCase()),
      ),
    );
  },
};

/** A gateway before the server may refuse with a bare 400. */
export function isMismatchError({ status, error, code }: Answer): boolean {
  return status === 400 && (!error || code === ERROR_CODES.headerMismatch);
}
