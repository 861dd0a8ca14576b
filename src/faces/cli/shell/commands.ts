import { homedir } from "node:os";
import { FileGuard } from "../../../base/files/write/guard.js";
import { stringifyJson, toText } from "../../../base/json/codec.js";
import { jsonInside } from "../../../base/json/leaves.js";
import type { Json } from "../../../base/json/value.js";
import { usageProblem } from "../../../base/report/problem.js";
import { parseAssignment } from "../../../base/schema/arguments/assignment.js";
import { masked, stored } from "../../../base/secrets/boundary.js";
import type { Messages } from "../../../base/text/messages.js";
import { shellLine } from "../../../base/text/shell.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { type Inspection, inspect } from "../../../engines/explore/inspect.js";
import { callTool, getPrompt, readResource } from "../../../engines/explore/invoke.js";
import { printable } from "../../../services/reporters/common/printable.js";
import type { ListName } from "../../../wire/protocol/methods.js";
import { drawInspection, drawList } from "../../terminal/inspection.js";
import type { Engine } from "../commands/invoke.js";
import { argumentsIn } from "../given-arguments.js";
import { plainNameOf } from "../target-flags.js";
import { ACTIONS } from "./questions.js";
import { cancellable, type Shell, type Turn } from "./shell.js";
import { expand, onlyReference } from "./words.js";

export interface Command {
  /** What follows its name, as the help shows it. */
  usage: string;
  /** The fewest and the most words that follow it. */
  takes: [number, number];
  /** Returns false if it failed, and has shown why. */
  run(shell: Shell, turn: Turn): Promise<boolean | undefined> | undefined;
}

export const COMMANDS: Record<keyof Messages["shell"]["help"], Command> = {
  call: { usage: "TOOL [key=value...]", takes: [1, Infinity], run: requesting("tools/call", callTool) },
  read: { usage: "URI [key=value...]", takes: [1, Infinity], run: requesting("resources/read", readResource) },
  prompt: { usage: "NAME [key=value...]", takes: [1, Infinity], run: requesting("prompts/get", getPrompt) },
  tools: {
    usage: "[TOOL]",
    takes: [0, 1],
    run: (shell, turn) => (turn.words[0] ? showTool : listing("tools"))(shell, turn),
  },
  resources: { usage: "", takes: [0, 0], run: listing("resources", "resourceTemplates") },
  prompts: { usage: "", takes: [0, 0], run: listing("prompts") },
  inspect: { usage: "", takes: [0, 0], run: showInspection },
  show: { usage: "[$NAME.path]", takes: [0, 1], run: showVariable },
  set: { usage: "NAME=value...", takes: [1, Infinity], run: setVariables },
  answer: { usage: "key=value... | decline", takes: [1, Infinity], run: prepareAnswer },
  restart: { usage: "", takes: [0, 0], run: restart },
  save: { usage: "FILE [--overwrite]", takes: [1, 2], run: save },
  help: { usage: "", takes: [0, 0], run: showHelp },
  exit: { usage: "", takes: [0, 0], run: () => undefined },
};

function requesting(method: string, engine: Engine): Command["run"] {
  return async (shell, turn) => {
    try {
      const force = turn.words.includes("--force");
      const [name = "", ...words] = turn.words
        .filter((word) => word !== "--force")
        .map((word) => expand(word, turn.scope));
      if (engine === callTool) await shell.learnParameters(name, turn.signal);
      return await shell.request(method, engine, { name, force, ...argumentsIn(words) }, turn);
    } finally {
      // An answer was meant for this request, and must not confirm another.
      shell.questions.prepared.length = 0;
    }
  };
}

function listing(...lists: ListName[]): Command["run"] {
  return async (shell, { signal }) => {
    const { output, redactor, flags } = shell.context;
    const connection = await shell.connected(signal);
    const found: Inspection = { schemaVersion: 1, ...connection.info };
    for (const list of lists) {
      const { items, problem } = await cancellable(signal, connection.list(list, { fresh: true }));
      found[list] = items;
      if (problem) found.incomplete = { ...found.incomplete, [list]: problem };
    }
    const shown = masked(found, redactor);
    const drawn = lists.flatMap((list) => drawList(list, shown, output.style) || []).join("\n\n");
    if (flags.json)
      output.jsonLine(Object.fromEntries([...lists, "incomplete" as const].map((key) => [key, shown[key]])));
    else output.print(drawn || output.style.dim(output.messages.explore.empty));
    return !found.incomplete;
  };
}

async function showInspection(shell: Shell, { signal }: Turn): Promise<boolean> {
  const { output, redactor, flags } = shell.context;
  const inspection = masked(await cancellable(signal, inspect(await shell.connected(signal))), redactor);
  if (flags.json) output.jsonLine(inspection);
  else output.print(drawInspection(inspection, output.style));
  return !inspection.incomplete;
}

async function showTool(shell: Shell, { words: [word = ""], scope, signal }: Turn): Promise<undefined> {
  const name = expand(word, scope);
  const tools = await cancellable(signal, (await shell.connected(signal)).listTools());
  const tool = tools.find((each) => each.name === name);
  const names = tools.map((each) => String(each.name));
  if (!tool) throw usageProblem(`The server has no tool "${name}".`, didYouMean(name, names, "It has"));
  print(shell, masked({ tool }, shell.context.redactor).tool);
}

function showVariable(shell: Shell, { words: [word = "$last"] }: Turn): undefined {
  const reference = word.startsWith("$") ? word : `$${word}`;
  const [{ value, steps }] = shell.variables.find(reference);
  print(shell, shell.context.redactor.part(jsonInside(value) ?? value, steps));
}

function print({ context: { output, flags } }: Shell, value: Json): void {
  if (flags.json) output.jsonLine(value);
  else output.print(printable(typeof value === "string" ? value : stringifyJson(value, 2)));
}

function setVariables({ variables, context }: Shell, { words, scope }: Turn): undefined {
  for (const word of words) {
    const { key, reference } = onlyReference(word) ?? {};
    if (key && reference) variables.set(key, variables.find(reference));
    else {
      const { key: name, text, json: value = text } = parseAssignment(expand(word, scope));
      context.redactor.addData({ [name]: toText(value) });
      variables.set(name, [{ value, steps: [name] }]);
    }
  }
}

function prepareAnswer({ questions }: Shell, { words, scope }: Turn): undefined {
  const [first = "", ...rest] = words.map((word) => expand(word, scope));
  const isAction = ACTIONS.includes(first);
  questions.prepared.push({ action: isAction ? first : "accept", ...argumentsIn(isAction ? rest : [first, ...rest]) });
}

async function restart(shell: Shell, { signal }: Turn): Promise<undefined> {
  await shell.start(signal);
  shell.context.output.remark(shell.context.messages.shell.restarted);
}

async function save({ context, records, target }: Shell, { words, scope }: Turn): Promise<undefined> {
  const { files, output, messages, redactor, flags } = context;
  const [file, other] = words
    .filter((word) => word !== "--overwrite")
    .map((word) => expand(word, scope).replace(/^~(?=[\\/])/, homedir));
  if (file === undefined || other !== undefined)
    throw usageProblem("save takes one file.", "Quote a name that has spaces.");
  const used = records.filter(({ requests }) => requests > 0);
  const record = used.pop();
  if (!record) throw usageProblem("There is nothing to save: no call, read or prompt has been answered yet.");
  const { yaml, tests, skipped, notes } = await record.toSuite({ target, file, serverName: plainNameOf(context) });
  files.check(file, "suite");
  // The command's own guard would take this check for another output.
  new FileGuard().write(file, { overwrite: words.includes("--overwrite") }, yaml);
  const earlier = used.reduce((sum, { requests }) => sum + requests, 0);
  if (earlier > 0) notes.push(messages.shell.beforeRestart(earlier));
  if (stored(record.client.meta ?? null, redactor) !== (record.client.meta ?? null))
    notes.push(messages.shell.maskedMeta);
  if (flags.json) return void output.jsonLine({ file, tests, skipped, notes: masked(notes, redactor) });
  for (const note of notes) output.warn(note, "note");
  const command = shellLine(["mcp-workbench", "run", file]);
  output.print(printable(`${messages.suite.generated(file, tests, skipped)}\n${messages.suite.runIt(command)}`));
}

function showHelp({ context: { output, messages } }: Shell): undefined {
  const rows = Object.entries(messages.shell.help).map(([name, text]) => {
    const { usage } = COMMANDS[name as keyof typeof COMMANDS];
    return `  ${`${name} ${usage}`.padEnd(31)}${text}`;
  });
  output.print([...rows, "", messages.shell.variables, messages.shell.keys].join("\n"));
}
