import { textAt } from "../../../base/json/value.js";
import type { FindingDetails } from "../../../base/report/finding.js";
import { ERROR_CODES } from "../../../wire/protocol/messages.js";
import type { ListName } from "../../../wire/protocol/methods.js";
import { expectAll, skip } from "../expect.js";
import type { Answer } from "../link/answer.js";
import type { Probes } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { type Sampled, sampledPrompts, sampledResources } from "../traffic/browse.js";
import { trials } from "../traffic/calls.js";
import { keysOf, readList } from "../traffic/lists.js";

const RESOURCE_NOT_FOUND = -32002;

/** What a server lists, it must also serve. */
export const LISTED: Probes = {
  async "resources/listed-readable"(server) {
    server.requires("resources");
    const tried = await sampledResources(server);
    if (tried.length === 0) skip("No listed resource could be asked for.");
    await judgeRefusals(server, "resources", tried);
  },

  async "prompts/listed-gettable"(server) {
    server.requires("prompts");
    const tried = await sampledPrompts(server);
    if (tried.length === 0) skip("No listed prompt could be asked for.");
    await judgeRefusals(server, "prompts", tried);
  },

  async "tools/listed-callable"(server) {
    const tried = (await trials(server)).map(({ name, answer }) => ({ key: name, answer, isGuess: true }));
    if (tried.length === 0) skip("No allowed tool could be called.");
    await judgeRefusals(server, "tools", tried);
  },
};

/** To deny knowing an entry is an error. Another failure may be the surroundings', or due to arguments that we guessed. */
async function judgeRefusals(server: ServerUnderTest, list: ListName, tried: Sampled[]): Promise<void> {
  const failed = tried.filter(
    ({ key, answer, isGuess }) =>
      disowns(list, key, answer) || (!isGuess && answer.error && answer.code !== ERROR_CODES.missingClientCapability),
  );
  if (failed.length === 0) return;
  const stillListed = keysOf(list, (await readList(server, list)).items);
  expectAll(
    failed
      .filter(({ key }) => stillListed.includes(key))
      .map(({ key, answer }): FindingDetails => {
        const isUnknown = disowns(list, key, answer);
        return {
          message: `${answer.what} ${isUnknown ? "was refused as unknown" : answer.outcome}, though the server lists it.`,
          tool: list === "tools" ? key : undefined,
          evidence: answer.evidence,
          level: isUnknown ? "error" : "warning",
        };
      }),
  );
}

function disowns(list: ListName, key: string, { code, error, result }: Answer): boolean {
  if (code === ERROR_CODES.methodNotFound) return true;
  if (list === "resources" && (code === RESOURCE_NOT_FOUND || code === ERROR_CODES.invalidParams)) return true;
  const said = result?.isError === true ? textAt(result, "content", 0, "text") : textAt(error, "message");
  // Only the SDKs' bare wording counts, since a tool may well say that something else was not found.
  const words = ` ${said?.slice(0, 1000).replace(/["'`:]|\.$/g, "")} `
    .replace(` ${key.replaceAll(":", "")} `, " ")
    .trim();
  const kind = list.slice(0, -1);
  return new RegExp(`^(?:(?:MCP )?error (?:-\\d+ )?)*(?:(?:unknown|no such) ${kind}|${kind} not found)$`, "i").test(
    words,
  );
}
