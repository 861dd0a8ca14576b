import type { Json, JsonObject } from "../../base/json/value.js";
import type { Report } from "../../base/report/report.js";
import type { ServerMessage } from "../../wire/protocol/messages.js";

export const PLUGIN_API_VERSION = "0.4";

/** The default export of a plugin module, or its export named `plugin`. */
export interface Plugin {
  manifest: {
    name: string;
    version: string;
    apiVersion: typeof PLUGIN_API_VERSION;
    description?: string;
    /** For readers only. What counts is what `register` registers. */
    contributes?: { commands?: string[]; reporters?: string[]; assertions?: string[] };
  };
  register(context: PluginContext): void | Promise<void>;
}

export interface PluginContext {
  registerReporter(reporter: CustomReporter): void;
  registerCommand(command: CustomCommand): void;
  registerAssertion(assertion: CustomAssertion): void;
  /** Writes to stderr, after the plugin's name. */
  logger: Record<"info" | "warn" | "error", (message: string) => void>;
}

export interface CustomReporter {
  name: string;
  description?: string;
  /** Writes its own file. */
  generate(input: { report: Report; specFile?: string; outputPath?: string }): void | Promise<void>;
}

export interface CustomCommand {
  name: string;
  description?: string;
  /** May return an exit code. */
  run(input: { args: string[]; options: Record<string, string | boolean> }): unknown;
}

export interface CustomAssertion {
  kind: string;
  description?: string;
  /** Whether `check` is also called when the act got an error. By default the assertion then fails. */
  acceptsError?: boolean;
  /** Called before any server starts. Returns what is wrong with the assertion's keys, if anything is. */
  validate?(assertion: JsonObject): string | undefined;
  /** A throw is a failure with that message, so any assertion library can be used. */
  check(input: CustomAssertionInput): CustomVerdict | Promise<CustomVerdict>;
}

export interface CustomAssertionInput {
  /** The keys in the suite, with placeholders filled in. */
  assertion: JsonObject;
  result?: JsonObject;
  /** The JSON-RPC error. */
  error?: JsonObject;
  notifications: ServerMessage[];
  requests: ServerMessage[];
  durationMs: number;
}

export type CustomVerdict = boolean | { passed: boolean; message?: string; actual?: Json; expected?: Json };
