import { Command, CommanderError, Option } from "commander";
import { usageProblem } from "../../base/report/problem.js";
import { capitalize } from "../../base/text/escape.js";
import type { Messages } from "../../base/text/messages.js";
import { VERSION } from "../../base/util/version.js";
import type { Config } from "../../services/config/config.js";
import { GENERAL } from "./options.js";
import { COMMANDS } from "./table/index.js";
import type { CommandSpec } from "./table/spec.js";

export const PROGRAM = "mcp-workbench";

export interface Parsed {
  args: string[];
  flags: object;
}

/** Returns nothing if the command line asked for help or the version, which has then been written. */
export function parseCommand(
  spec: CommandSpec & { allowsUnknownOptions?: boolean },
  words: string[],
  config: Config,
  messages: Messages,
  write: (text: string) => void,
): Parsed | undefined {
  const command = configured(`${PROGRAM} ${spec.name}`, messages, write).description(messages.commands[spec.name]);
  command.allowUnknownOption(spec.allowsUnknownOptions === true);
  if (spec.arguments) command.arguments(spec.arguments);
  for (const { heading, options } of [...spec.options, GENERAL]) {
    for (const [flags, text, parse, ownHeading] of options) {
      const option = new Option(flags, messages.options[text]).helpGroup(messages.help[ownHeading ?? heading]);
      command.addOption(parse ? option.argParser((value, previous) => parse(value, previous as never)) : option);
    }
  }
  addHelpAndVersion(command, messages);
  command.addHelpText("after", () => examples(spec.examples, messages));
  const pairing = pairReporters(command);
  try {
    command.parse(words, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    const [message = "", suggestion] = error.message.replace(/^error: /, "").split("\n");
    const stray =
      error.code === "commander.excessArguments" && "A server's command line goes after --, and its URL after --url.";
    const help = stray || suggestion?.slice(1, -1) || `See ${PROGRAM} ${spec.name} --help.`;
    throw usageProblem(capitalize(message).replace(/\.?$/, "."), help);
  }
  const known = new Set(command.options.map((option) => option.attributeName()));
  const defaults = Object.entries(config.defaults ?? {}).filter(([name]) => known.has(name));
  const given = command.opts();
  const limit = { ...config.defaults?.limit, ...given.limit };
  // The config's reporters apply to every command, and one command's report must not overwrite another's.
  const reportTag = given.reporter || spec.name === "run" ? undefined : spec.name;
  const flags = { ...Object.fromEntries(defaults), ...given, limit, reporterOutput: pairing, reportTag };
  return { args: command.args, flags };
}

export function programHelp(messages: Messages): string {
  const program = configured(PROGRAM, messages, () => {})
    .description(messages.help.description)
    .usage("<command> [options]");
  for (const { name, group, arguments: words = "" } of COMMANDS) {
    program.command(`${name} ${words}`.trim()).description(messages.commands[name]).helpGroup(messages.help[group]);
  }
  program
    .helpCommand(false)
    .addOption(new Option("--lang <language>", messages.options.lang).helpGroup(messages.help.general));
  addHelpAndVersion(program, messages);
  const firstSteps = [
    "check -- node server.js",
    "inspect -- node server.js",
    "generate -o suite.yaml -- node server.js",
    "run suite.yaml",
    "run --help",
  ];
  return `${program.helpInformation()}${examples(firstSteps, messages)}\n`;
}

function configured(name: string, messages: Messages, write: (text: string) => void): Command {
  return new Command(name)
    .exitOverride()
    .configureOutput({ writeOut: write, outputError: () => {}, getOutHelpWidth: () => process.stdout.columns || 120 })
    .configureHelp({ styleTitle: (title) => (title === "Usage:" ? messages.help.usage : title) });
}

function addHelpAndVersion(command: Command, { help }: Messages): void {
  command
    .optionsGroup(help.general)
    .version(VERSION, "-V, --version", help.version)
    .helpOption("-h, --help", help.help);
}

function examples(lines: string[], { help }: Messages): string {
  return `\n${help.examples}\n${lines.map((line) => `  ${PROGRAM} ${line}`).join("\n")}`;
}

/** For each `--reporter`, by position, the `--reporter-output` that follows it. One that comes first goes to the first. */
function pairReporters(command: Command): (string | undefined)[] {
  const outputs: (string | undefined)[] = [];
  let reporters = 0;
  command.on("option:reporter", () => reporters++);
  command.on("option:reporter-output", (file: string) => {
    outputs[Math.max(reporters - 1, outputs.length)] = file;
  });
  return outputs;
}
