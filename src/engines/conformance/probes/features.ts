import { listAt, textAt } from "../../../base/json/value.js";
import { ERROR_CODES, META } from "../../../wire/protocol/messages.js";
import { breach, expectAll, expectError, skip, unexpected } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "../link/answer.js";
import { type Probes, shared } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { missingPrompt, missingResource, missingTool } from "../traffic/browse.js";
import { argumentNames, lists } from "../traffic/lists.js";

const { invalidParams, methodNotFound } = ERROR_CODES;
const RESOURCE_NOT_FOUND = -32002;

export const FEATURE_ERRORS: Probes = {
  async "tools/unknown-tool"(server) {
    const answer = await missingTool(server);
    expectAll([!answer.error && unexpected(answer, "a JSON-RPC error, since there is no such tool")]);
  },

  "resources/not-found-legacy": async (server) => expectError(await missingResource(server), RESOURCE_NOT_FOUND),
  "resources/not-found": async (server) => expectError(await missingResource(server), invalidParams),

  async "resources/not-found-not-empty"(server) {
    const answer = await missingResource(server);
    if (!answer.response) skip("The server did not answer for a missing resource.");
    const contents = answer.result?.contents;
    if (Array.isArray(contents) && contents.length === 0)
      breach("A missing resource was read as an empty one.", answer);
  },

  "prompts/unknown-name": async (server) => expectError(await missingPrompt(server), invalidParams),

  async "prompts/missing-argument"(server) {
    server.requires("prompts");
    const { items } = (await lists(server)).prompts;
    const name = textAt(
      items.find((prompt) => argumentNames(prompt, { required: true }).length > 0),
      "name",
    );
    if (name === undefined) skip("No prompt has a required argument.");
    const what = "prompts/get without a required argument";
    expectError(await server.ask("prompts/get", { name, arguments: {} }, { what }), invalidParams);
  },

  async "completion/capability"(server) {
    await server.client();
    if (!server.opening.result?.capabilities) skip("The server's capabilities could not be read.");
    if (server.declares("completions")) return;
    const answer = await undeclaredCompletion(server);
    if (listAt(answer.result, "completion", "values").length === 0) server.requires("completions");
    breach("The server completes arguments but does not declare completions, so no host will ask.", answer);
  },

  async "completion/error-codes"(server) {
    if (server.declares("completions")) {
      if (!server.declares("prompts")) skip("The server has no prompts to complete.");
      const answer = await complete(server, "completion/complete for an unknown prompt", INVENTED.name, "name");
      return expectError(answer, invalidParams);
    }
    const answer = await undeclaredCompletion(server);
    if (answer.result) skip("The server answers completion/complete without declaring it.");
    expectError(answer, methodNotFound);
  },

  async "logging/invalid-level"(server) {
    server.requires("logging");
    const [what, level] = ["A request for an unknown log level", INVENTED.logLevel];
    const answer = server.isStateless
      ? await server.ask(server.ordinaryMethod, undefined, { what, meta: { [META.logLevel]: level }, isFaulty: true })
      : await server.ask("logging/setLevel", { level }, { what });
    expectError(answer, invalidParams);
  },
};

const undeclaredCompletion = shared(async (server) => {
  const prompt = (await lists(server)).prompts.items.find((each) => argumentNames(each).length > 0);
  const [argument = "name"] = argumentNames(prompt ?? {});
  return complete(
    server,
    "completion/complete, which is not declared,",
    textAt(prompt, "name") ?? INVENTED.name,
    argument,
  );
});

function complete(server: ServerUnderTest, what: string, prompt: string, argument: string): Promise<Answer> {
  const params = { ref: { type: "ref/prompt", name: prompt }, argument: { name: argument, value: "" } };
  return server.ask("completion/complete", params, { what, isInstant: !server.declares("completions") });
}
