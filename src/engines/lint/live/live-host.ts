import type { Json, JsonObject } from "../../../base/json/value.js";

/** A real host that can run with no account: how to start it, and the model API that it speaks. */
export interface LiveHost {
  title: string;
  /** The program, and the npm package that installs it. */
  command: string;
  npmPackage: string;
  setUp(setting: Setting): Launch;
  /** The tools of a request to the model, the host's own included. */
  toolsIn(request: Json): Offered[];
  /** The name without the server's prefix. Undefined for one of the host's own tools. */
  bareName(tool: Offered, serverName: string): string | undefined;
  /** The events with which the model asks for a call. */
  callEvents(tool: Offered, args: JsonObject, id: string): JsonObject[];
  /** The part of the next request that answers the call. */
  replyIn(request: Json): Json[];
}

export interface Setting {
  home: string;
  /** The stand-in's origin. */
  modelUrl: string;
  serverName: string;
  server: { command: string; args: string[] } | { url: string; isSse: boolean };
  startupTimeoutMs: number;
  timeoutMs: number;
}

export interface Launch {
  args: string[];
  env: Record<string, string>;
  /** By their paths under the home. An object is written as JSON. */
  files: Record<string, string | object>;
}

/** A tool as the model is offered it. */
export type Offered = { namespace?: string; name: string; description?: string; inputSchema?: Json };

export const MADE_UP_KEY = "made-up-key";
export const PROMPT = "hi";

/** The messages that follow the model's last. */
export function since(messages: Json[], isModels: (message: Json) => boolean): Json[] {
  return messages.slice(messages.findLastIndex(isModels) + 1);
}

export function afterPrefix(name: string, prefix: string): string | undefined {
  return name.startsWith(prefix) ? name.slice(prefix.length) : undefined;
}
