import type { Fixtures } from "../client/fixtures.js";
import type { ProtocolChoice } from "../client/negotiate.js";
import type { ServerEntry } from "../config/server-shape.js";
import type { Place } from "../files/place.js";
import type { Reference, Template } from "../files/template.js";
import type { Json, JsonObject } from "../json/value.js";
import type { LogLevel } from "../protocol/messages.js";
import type { Check } from "./assertions/check.js";

/** A suite that has been read and found valid. The runner knows no file format, only this. */
export interface Suite {
  file: string;
  /** An entry, or the name of one in a config file. Absent if the caller supplies the server. */
  server?: Template<ServerEntry | string>;
  client: ClientSettings;
  fixtures?: Template<Fixtures>;
  vars?: Template<JsonObject>;
  setup: Test[];
  tests: Test[];
  teardown: Test[];
}

export interface ClientSettings {
  /** The suite runs once for each. */
  protocolVersion?: ProtocolChoice[];
  clientInfo?: JsonObject;
  capabilities?: JsonObject;
  logLevel?: LogLevel;
}

export interface Act {
  method: string;
  params?: Json;
  /** Sent as it is, whatever the server declares, and its answer taken as it is. */
  isRaw: boolean;
  cancelAfterMs?: number;
}

export interface Test {
  id: string;
  /** The id in the file, which all cases of a table share. */
  writtenId: string;
  at: Place;
  description?: string;
  tags: string[];
  skipReason?: string;
  /** Capabilities that the server must declare, or the test is skipped. */
  skipUnless: string[];
  act: Template<Act>;
  assertions: Template<Check>[];
  fixtures?: Template<Fixtures>;
  /** URIs of resources whose updates to ask for. */
  subscribe?: Template<string[]>;
  case?: Template<JsonObject>;
  storeAs?: string;
  timeoutMs?: number;
  retry?: { times: number; delayMs: number };
  /** No other test may run beside it. */
  isSerial: boolean;
  /** For each stored name that it uses, the test that stores it. */
  inputs: Map<string, Test>;
  /** The tests that must have passed before it, its inputs among them. */
  needs: Test[];
}

export function templatesOf({ act, assertions, fixtures, subscribe, case: values }: Test): Template<unknown>[] {
  return [act, ...assertions, fixtures, subscribe, values].filter((template) => template !== undefined);
}

/** Every placeholder in a suite. */
export function referencesOf({ vars, server, fixtures, setup, tests, teardown }: Suite): Reference[] {
  const templates = [vars, server, fixtures, ...[...setup, ...tests, ...teardown].flatMap(templatesOf)];
  return templates.flatMap((template) => template?.references ?? []);
}

/** The names in `vars` that a suite defines or uses. */
export function variableNames(suite: Suite): string[] {
  const used = referencesOf(suite).filter(({ name }) => name === "vars");
  return [...Object.keys(suite.vars?.written ?? {}), ...used.flatMap(({ steps }) => steps.slice(0, 1))];
}

export function storesResults({ setup, tests, teardown }: Suite): boolean {
  return [setup, tests, teardown].some((part) => part.some(({ storeAs }) => storeAs));
}
