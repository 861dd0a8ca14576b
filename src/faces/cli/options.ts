import { flagFor } from "../../base/report/advice.js";
import type { Messages } from "../../base/text/messages.js";
import { CHECKS, type CheckName } from "../../engines/check/registry.js";
import { COMMON_OPTIONS, type Option, PLAIN_HOST, RULE_OPTIONS } from "../../services/config/options.js";
import { LOG_LEVELS } from "../../wire/protocol/messages.js";
import { FIELDS, type ServerField } from "../../wire/target/fields.js";
import { TRANSPORTS } from "../../wire/target/target.js";
import { choice, type Parser, parserOf, repeated } from "../terminal/flag-values.js";

/** Its flags, the key of its help text, how to read its value, and a heading other than its group's. */
export type OptionSpec = readonly [
  flags: string,
  text: keyof Messages["options"],
  parse?: Parser,
  heading?: OptionGroup["heading"],
];

export interface OptionGroup {
  heading: keyof Messages["help"];
  options: readonly OptionSpec[];
}

function fieldOption({ option, group, value, choices, separator }: ServerField): OptionSpec {
  const flags = value ? `${flagFor(option)} <${value}>` : flagFor(option);
  const isRemote = group !== "stdio" && option !== "header";
  return [flags, option, choices ? choice(choices) : separator ? repeated : undefined, isRemote ? "remote" : undefined];
}

/** The options that select a server. Every command that talks to one takes these. */
export const SERVER: OptionGroup = {
  heading: "server",
  options: [
    ["--url <url>", "url"],
    ["--transport <name>", "transport", choice(TRANSPORTS)],
    ["--command <program>", "command"],
    ["--args <words>", "args"],
    ["--server-arg <word>", "serverArg", repeated],
    ["--server <name>", "server"],
    ["--server-config <file>", "serverConfig"],
    ...FIELDS.map(fieldOption),
  ],
};

export const CONNECTION: OptionGroup = {
  heading: "connection",
  options: [...Object.values(COMMON_OPTIONS).map(specOf), ["--trace-file <file>", "traceFile"]],
};

/** For a command that shows findings and makes no report. */
export const FINDINGS: OptionGroup = {
  heading: "options",
  options: [specOf(RULE_OPTIONS.only), specOf(RULE_OPTIONS.ignore), [RULE_OPTIONS.baseline.flag, "acceptOnly"]],
};

export const HOST: OptionGroup = {
  heading: "host",
  options: [
    ["--root <uri>", "root", repeated],
    ["--sampling <text>", "sampling"],
    ["--elicit <answer>", "elicit"],
    specOf(PLAIN_HOST),
    ["--log-level <level>", "logLevel", choice(LOG_LEVELS)],
  ],
};

/** For a command that explores, on a connection that is all the user's. */
export const CLIENT: OptionGroup = {
  heading: "host",
  options: [...HOST.options, ["--capability <name>", "capability", repeated], ["--meta <key=value>", "meta", repeated]],
};

export const PLUGIN: OptionSpec = ["--plugin <specifier>", "plugin", repeated];

/** Every command that returns a Report takes these. */
export const REPORTS: OptionGroup = {
  heading: "reports",
  options: [
    ["-v, --verbose", "verbose"],
    ["--reporter <name>", "reporter", repeated],
    ["--reporter-output <file>", "reporterOutput", repeated],
    ["--junit <file>", "junit"],
    ["--sarif <file>", "sarif"],
    ["--html <file>", "html"],
    PLUGIN,
  ],
};

export const GENERAL: OptionGroup = {
  heading: "general",
  options: [
    ["--json", "json"],
    ["--lang <language>", "lang"],
    ["--detailed-exit-codes", "detailedExitCodes"],
    ["--show-secrets", "showSecrets"],
    ["--debug", "debug"],
  ],
};

export function specOf(option: Option): OptionSpec {
  return [option.flag, option.help, parserOf(option)];
}

/** The flags of a check's table, and those of every checking command. `more` are for the terminal alone. */
export function checkOptions(name: CheckName, verbose: OptionSpec[1], ...more: OptionSpec[]): OptionGroup[] {
  const all = Object.values<Option>(CHECKS[name].options).map(specOf);
  const isOwn = (option: OptionSpec): boolean => !CONNECTION.options.some((each) => flagOf(each) === flagOf(option));
  const reports = replacing(REPORTS, ["-v, --verbose", verbose]);
  return [own(...all.filter(isOwn), ...more), reports, SERVER, all.reduce(replacing, CONNECTION)];
}

export function own(...options: OptionSpec[]): OptionGroup {
  return { heading: "options", options };
}

/** The group with one option of the same flag replaced. */
export function replacing(group: OptionGroup, replacement: OptionSpec): OptionGroup {
  return {
    ...group,
    options: group.options.map((option) => (flagOf(option) === flagOf(replacement) ? replacement : option)),
  };
}

export function without(group: OptionGroup, ...flags: string[]): OptionGroup {
  return { ...group, options: group.options.filter((option) => !flags.includes(flagOf(option))) };
}

function flagOf([flags]: OptionSpec): string {
  return flags.split(" ")[0] ?? flags;
}
