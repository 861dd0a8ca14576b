import { type JsonObject, setOwn, textAt } from "../../../base/json/value.js";
import {
  couldExpandTo,
  expandTemplate,
  templateFault,
  variablesOf,
} from "../../../base/schema/arguments/uri-template.js";
import { META } from "../../../wire/protocol/messages.js";
import { missingCapability } from "../../../wire/protocol/methods.js";
import { Skip, skip } from "../expect.js";
import { INVENTED } from "../invented.js";
import type { Answer } from "../link/answer.js";
import { shared } from "../probe.js";
import type { ServerUnderTest } from "../server-under-test.js";
import { argumentNames, keysOf, lists } from "./lists.js";

const SAMPLE = 8;
const MOST_ARGUMENTS = 20;

/** Does what a host would, short of calling a tool, so that the wire rules have something to judge. */
export async function browse(server: ServerUnderTest): Promise<void> {
  const { resourceTemplates } = await lists(server);
  await warningLogs(server);
  await sampledResources(server);
  for (const uri of keysOf("resourceTemplates", sample(resourceTemplates.items))) {
    await tolerating(readFromTemplate(server, uri));
  }
  await sampledPrompts(server);
  if (server.declares("completions"))
    await tolerating(suggestion(server, { type: "ref/prompt", name: INVENTED.name }, "name"));
  // Errors have rules of their own.
  await tolerating(missingResource(server));
  await tolerating(missingTool(server));
  await tolerating(missingPrompt(server));
}

/** A listed entry, and the answer to asking for it. */
export interface Sampled {
  key: string;
  answer: Answer;
  /** We had to make up its arguments. */
  isGuess?: boolean;
}

const warningLogs = shared((server) => askForLogs(server, "warning"));

export const sampledResources = shared(async (server): Promise<Sampled[]> => {
  const all: Sampled[] = [];
  for (const uri of keysOf("resources", sample((await lists(server)).resources.items))) {
    const answer = await tolerating(server.ask("resources/read", { uri }));
    if (answer) all.push({ key: uri, answer });
  }
  return all;
});

export const sampledPrompts = shared(async (server): Promise<Sampled[]> => {
  const all: (Sampled | undefined)[] = [];
  const meta = await warningLogs(server);
  for (const prompt of sample((await lists(server)).prompts.items))
    all.push(await tolerating(getPrompt(server, prompt, meta)));
  return all.filter((each) => each !== undefined);
});

/** Returns the `_meta` that later requests need for it, if they need any. */
export async function askForLogs(server: ServerUnderTest, level: string): Promise<JsonObject | undefined> {
  if (!server.declares("logging")) return undefined;
  if (server.isStateless) return { [META.logLevel]: level };
  await tolerating(server.ask("logging/setLevel", { level }));
  // One more round trip ensures that no lower-level message is still in flight.
  await server.stillAnswers();
  return undefined;
}

/** One request that fails is no reason to skip the rest. */
export function tolerating<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => (error instanceof Skip ? undefined : Promise.reject(error)));
}

/** A probe that varies the ordinary request proves nothing if that request already fails. */
export const requireServed = shared(async (server) => {
  const { result, what } = await server.ask(server.ordinaryMethod);
  if (!result) skip(`${what} fails in any case.`);
});

export const missingResource = shared(async (server): Promise<Answer> => {
  server.requires("resources");
  const { resources, resourceTemplates } = await lists(server);
  const templates = keysOf("resourceTemplates", resourceTemplates.items);
  // A server may refuse a foreign scheme for another reason, so its own comes first.
  const [scheme = "file"] = /^[a-z][a-z\d+.-]*(?=:)/i.exec(keysOf("resources", resources.items)[0] ?? "") ?? [];
  const own = scheme === "file" ? `file:///${INVENTED.name}` : `${scheme}://${INVENTED.host}/${INVENTED.name}`;
  const uri = [own, `${INVENTED.name}://${INVENTED.host}/`].find(
    (candidate) => !templates.some((template) => couldExpandTo(template, candidate)),
  );
  return server.ask("resources/read", { uri: uri ?? skip("A template of the server's matches any URI.") });
});

export const missingTool = shared(async (server): Promise<Answer> => {
  server.requires("tools");
  return server.ask("tools/call", { name: await unlistedTool(server), arguments: {} });
});

export const missingPrompt = shared(async (server): Promise<Answer> => {
  server.requires("prompts");
  return server.ask("prompts/get", { name: INVENTED.name });
});

/** A tool name that is safe to call, even if the server has a tool with our invented name. */
export async function unlistedTool(server: ServerUnderTest): Promise<string> {
  const taken = new Set(keysOf("tools", (await lists(server)).tools.items));
  let name: string = INVENTED.name;
  while (taken.has(name)) name += "-x";
  return name;
}

async function getPrompt(server: ServerUnderTest, prompt: JsonObject, meta?: JsonObject): Promise<Sampled | undefined> {
  const name = textAt(prompt, "name");
  if (name === undefined) return undefined;
  const required = argumentNames(prompt, { required: true });
  const values: Record<string, string> = {};
  for (const argument of argumentNames(prompt).slice(0, MOST_ARGUMENTS)) {
    const offered = await suggestion(server, { type: "ref/prompt", name }, argument);
    if (required.includes(argument)) setOwn(values, argument, offered ?? "1");
  }
  const answer = await server.ask("prompts/get", { name, arguments: values }, { meta });
  return { key: name, answer, isGuess: required.length > 0 };
}

/** Only with values that the server itself suggests, since an invented one might send it anywhere. */
async function readFromTemplate(server: ServerUnderTest, template: string): Promise<void> {
  if (templateFault(template)) return;
  const values: Record<string, string> = {};
  for (const { name, isOptional } of variablesOf(template).slice(0, MOST_ARGUMENTS)) {
    const offered = await suggestion(server, { type: "ref/resource", uri: template }, name);
    if (offered !== undefined) setOwn(values, name, offered);
    else if (!isOptional) return;
  }
  await server.ask("resources/read", { uri: expandTemplate(template, values) });
}

async function suggestion(server: ServerUnderTest, ref: JsonObject, name: string): Promise<string | undefined> {
  const method = "completion/complete";
  if (missingCapability(method, server.capabilities, server.revision)) return undefined;
  const { result } = await server.ask(method, { ref, argument: { name, value: "" } });
  return textAt(result, "completion", "values", 0);
}

/** A few entries, of as many media types as there are. */
function sample(items: JsonObject[]): JsonObject[] {
  const byType = new Map(items.toReversed().map((item) => [textAt(item, "mimeType"), item]));
  return [...new Set([...byType.values(), ...items.slice(0, SAMPLE)])].slice(0, SAMPLE);
}
