import { stringifyJson } from "../../../../base/json/codec.js";
import { isObject, type Json, type JsonObject, listAt, textAt, valueAt } from "../../../../base/json/value.js";
import { usageProblem } from "../../../../base/report/problem.js";
import type { Redactor } from "../../../../base/secrets/redact.js";
import { fixturesFor } from "../../../../engines/recording/suite/host.js";
import { given } from "../../../../wire/target/remote-settings.js";
import { suiteWord, targetWords } from "../../../../wire/target/target-words.js";
import type { Server } from "../../servers/server.js";
import { type AnsweredRequest, recall } from "./recall.js";
import { Variables } from "./variables.js";

const COMMANDS = new Map([
  ["tools/call", { name: "call", list: "tools" as const }],
  ["prompts/get", { name: "prompt", list: "prompts" as const }],
  ["resources/read", { name: "read", list: undefined }],
]);

/** The same call for the user's shell, with a variable in place of each secret. */
export async function commandFor(server: Server, call: AnsweredRequest, redactor: Redactor): Promise<string> {
  const command = COMMANDS.get(call.method);
  if (!command) throw usageProblem(`No command sends ${call.method}.`);
  const [operation] = (await recall(server, call, redactor)).repeats;
  const { target, protocolVersion = "auto", fixtures } = server.plan;
  const variables = new Variables();
  const { name, uri, arguments: args = {} } = variables.template(operation.params);
  if (!isObject(args)) throw usageProblem("The command line can send only an object as the arguments.");
  const answers = redactor.data({ ...fixturesFor(operation.questions), ...given(fixtures ?? {}) } as JsonObject);
  const words = [
    ...["mcp-workbench", command.name, name ?? uri],
    ...(Object.keys(args).length > 0 ? [stringifyJson(args)] : []),
    ...(command.list && !(await isListed(server, command.list, operation.params.name)) ? ["--force"] : []),
    ...(protocolVersion === "auto" ? [] : ["--protocol-version", protocolVersion]),
    ...hostFlags(variables.template(answers)),
  ];
  return [...words.map(suiteWord), ...targetWords(target)].join(" ");
}

function hostFlags(fixtures: JsonObject): Json[] {
  const content = valueAt(fixtures, "elicitation", "content");
  const flags: [string, string | undefined][] = [
    ...listAt(fixtures, "roots").map((root): [string, string | undefined] => ["--root", textAt(root, "uri")]),
    ["--sampling", textAt(fixtures, "sampling", "content", "text")],
    ["--elicit", isObject(content) ? stringifyJson(content) : textAt(fixtures, "elicitation", "action")],
  ];
  return flags.flatMap(([flag, value]) => (value === undefined ? [] : [flag, value]));
}

async function isListed(server: Server, list: "tools" | "prompts", name: Json | undefined): Promise<boolean> {
  if (server.view.state !== "connected") return true;
  return (await server.connection.list(list)).items.some((item) => item.name === name);
}
