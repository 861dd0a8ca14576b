import { usageProblem } from "../../base/report/problem.js";
import { splitWords } from "../../base/text/command-words.js";
import { findServer } from "../../services/config/config.js";
import { FIELDS, fieldsOf, settingsIn } from "../../wire/target/fields.js";
import { headerVariable, isHttpTarget, type Target, type TransportName } from "../../wire/target/target.js";
import { filesOfTarget } from "../../wire/target/target-files.js";
import { firstGiven } from "../terminal/flag-values.js";
import type { Context } from "./context.js";
import { type FieldFlags, fieldFlagsGiven, withRemoteFlags } from "./remote-flags.js";

export interface ServerFlags extends FieldFlags {
  url?: string;
  transport?: TransportName;
  command?: string;
  args?: string;
  serverArg?: string[];
  server?: string;
  serverConfig?: string;
}

type ServerContext = Context<ServerFlags>;

export async function requireTarget(context: ServerContext): Promise<Target> {
  if (context.flags.serverConfig !== undefined && context.flags.server === undefined) {
    throw usageProblem("--server-config goes with --server.", "Add --server NAME to choose an entry of that file.");
  }
  const target = await targetOrDefault(context);
  if (target) return target;
  throw usageProblem(
    "No server was given.",
    'Put its command line after --, as in -- node server.js, or use --url, --command or --server. With "server" in workbench.config.yaml, none is needed.',
  );
}

/** The server that the command line names, or else the config's default. */
export function targetOrDefault(context: ServerContext): Promise<Target | undefined> {
  return targetFrom({ ...context, flags: { ...context.flags, server: serverNameOf(context) } });
}

export function serverNameOf(context: ServerContext): string | undefined {
  return waysGiven(context).length > 0 ? context.flags.server : context.config.server;
}

/** The server's name, if that alone describes it: no flag changes it, or says where to look. */
export function plainNameOf(context: ServerContext): string | undefined {
  const { flags } = context;
  const isChanged = flags.transport || flags.serverConfig || FIELDS.some(({ option }) => flags[option]);
  return isChanged ? undefined : serverNameOf(context);
}

/** The server that the command line names, if it names one. */
export async function targetFrom(context: ServerContext): Promise<Target | undefined> {
  const target = await namedTarget(context);
  if (!target) return undefined;
  const { flags } = context;
  const mismatches = isHttpTarget(target)
    ? {
        ...fieldFlagsGiven(flags, target.command ? [] : fieldsOf("stdio")),
        "--transport stdio": flags.transport === "stdio",
      }
    : {
        ...fieldFlagsGiven(flags, fieldsOf("http", "oauth", "network")),
        [`--transport ${flags.transport}`]: flags.transport && flags.transport !== "stdio",
      };
  const mismatch = firstGiven(mismatches);
  if (mismatch)
    throw usageProblem(
      `${mismatch} does not apply to a server that is ${isHttpTarget(target) ? "reached by URL" : "started by a command"}.`,
    );
  return adjustTarget(target, context);
}

/** Applies the flags that fit this server, and protects its files from being overwritten by our outputs. */
export function adjustTarget(target: Target, context: ServerContext): Target {
  const adjusted = withFlags(target, context);
  context.files.reads(...filesOfTarget(adjusted));
  return adjusted;
}

function withFlags(given: Target, { flags, output }: ServerContext): Target {
  const target = given.command === undefined ? given : withLaunchFlags(given, flags);
  if (isHttpTarget(target)) {
    const transport = flags.transport === "stdio" ? target.transport : (flags.transport ?? target.transport);
    return {
      ...withRemoteFlags(target, flags, output),
      transport,
      headers: { ...target.headers, ...Object.fromEntries((flags.header ?? []).map(parseHeader)) },
    };
  }
  return target;
}

function withLaunchFlags(target: Target, flags: ServerFlags): Target {
  const env = { ...target.env, ...Object.fromEntries((flags.env ?? []).map(parseVariable)) };
  return { ...target, ...settingsIn("stdio", flags, "option"), env };
}

export function serverNamed(name: string, { flags, config, redactor, output }: ServerContext): Promise<Target> {
  return findServer(name, { config, hostFile: flags.serverConfig, redactor, warn: (message) => output.warn(message) });
}

/** The ways in which the command line names a server. There should be one, or a command and its URL. */
export function waysGiven({ flags, serverCommand }: ServerContext): string[] {
  const ways = {
    "a command line after --": serverCommand,
    "--command": flags.command,
    "--url": flags.url,
    "--server": flags.server,
  };
  return Object.entries(ways).flatMap(([way, value]) => (value === undefined ? [] : way));
}

async function namedTarget(context: ServerContext): Promise<Target | undefined> {
  const { flags, serverCommand } = context;
  const given = waysGiven(context).filter((way) => way !== "--url" || flags.server !== undefined);
  if (given.length > 1) throw usageProblem(`The server is given twice: by ${given[0]} and by ${given[1]}.`);
  if (flags.command === undefined && (flags.args !== undefined || flags.serverArg)) {
    throw usageProblem("--args and --server-arg go with --command.");
  }
  const place = flags.url === undefined ? undefined : { url: flags.url };
  if (flags.server !== undefined) return serverNamed(flags.server, context);
  if (given.length === 0) return place;
  const [command, ...args] = serverCommand ?? [flags.command, ...wordsOfArgs(flags.args), ...(flags.serverArg ?? [])];
  if (!command) throw usageProblem("The server's command is empty.");
  return { command, args: args as string[], ...place };
}

function wordsOfArgs(line = ""): string[] {
  const words = splitWords(line);
  if (words) return words;
  throw usageProblem(
    "--args has a quote that is not closed.",
    "Put a word with an apostrophe in double quotes, or give it with --server-arg.",
  );
}

/** A bare name passes on our own value, which matters with `--minimal-env` and keeps a secret off the command line. */
function parseVariable(text: string): [string, string] {
  const [name = "", given] = text.split(/=(.*)/s);
  const value = given ?? process.env[name];
  if (name !== "" && value !== undefined) return [name, value];
  throw usageProblem(
    name ? `--env ${name} has no value, and that variable is not set.` : "--env lacks a name.",
    "Write --env NAME=value.",
  );
}

/** A bare name takes its value from a variable, which keeps a secret off the command line. */
function parseHeader(text: string): [string, string] {
  const [name = "", value = process.env[headerVariable(name)]] = text.split(/:(.*)/s);
  // The text may be a bare token, so it is not quoted.
  if (value === undefined) throw usageProblem("A --header has no colon.", 'Write --header "Name: value".');
  return [name.trim(), value.trim()];
}
