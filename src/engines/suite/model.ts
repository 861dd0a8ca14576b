import type { Place } from "../../base/files/shape/place.js";
import { isLiteral, type Reference, type Template } from "../../base/files/shape/template.js";
import type { Json, JsonObject } from "../../base/json/value.js";
import type { Finding } from "../../base/report/finding.js";
import type { Limits } from "../../base/util/limits.js";
import type { Fixtures } from "../../services/client/fixtures.js";
import type { ProtocolChoice } from "../../services/client/negotiate.js";
import type { LogLevel } from "../../wire/protocol/messages.js";
import type { ServerEntry } from "../../wire/target/server-shape.js";
import type { Check } from "./assertions/check.js";

/** A suite that has been read and found valid. The runner knows no file format, only this. */
export interface Suite {
  file: string;
  /** An entry, or the name of one in a config file. Absent if the caller supplies the server. */
  server?: Template<ServerEntry | string>;
  client: ClientSettings;
  fixtures?: Template<Fixtures>;
  vars?: Template<JsonObject>;
  /** Each test gets a connection of its own, and setup and teardown with it. */
  isServerPerTest?: boolean;
  /** If given, a call of any other tool is skipped. */
  allowsTool?: (name: string) => boolean;
  /** The tools are listed once, within this time, before any test. Calls are checked against that list. */
  discoveryTimeoutMs?: number;
  startupTimeoutMs?: number;
  limits?: Partial<Limits>;
  /** Values to mask besides those that the redactor finds by itself. */
  secrets?: Template<string[]>;
  /** What is suspect in the file, but no reason to refuse it. */
  warnings?: Finding[];
  setup: Test[];
  tests: Test[];
  teardown: Test[];
}

export interface ClientSettings {
  /** The suite runs once for each revision. */
  protocolVersion?: ProtocolChoice[];
  clientInfo?: JsonObject;
  capabilities?: JsonObject;
  logLevel?: LogLevel;
  /** Go on even if the server names a revision that does not exist. */
  isLenient?: boolean;
  /** Sent in `initialize` in place of the revision. */
  offeredRevision?: string;
}

export interface Act {
  method: string;
  params?: Json;
  /** Sent as it is, whatever the server declares, and its answer taken as it is. */
  isRaw: boolean;
  cancelAfterMs?: number;
  /** Nothing is sent, so the test shows only that the server can be reached. */
  isIdle?: boolean;
}

/** One request, and what must hold of its answer. */
export type Step = Pick<Test, "at" | "act" | "assertions">;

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
  /** Capabilities of which the server must declare one, or the test is skipped. */
  skipUnlessAny?: string[];
  act: Template<Act>;
  assertions: Template<Check>[];
  /** Requests that follow the act, until one fails. They hold no placeholders. */
  laterSteps?: Step[];
  /** A tool is called only if it is listed, its schemas are usable and the arguments fit. */
  checksArguments?: boolean;
  /** Its assertions also run after a timeout, a crash or a call that was not sent. */
  judgesAnyFailure?: boolean;
  /** It is about paging, so a list is not read beyond the page that was asked for. */
  isOnePage?: boolean;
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

export function hasPlaceholders({ act, assertions, fixtures, subscribe, case: values }: Test): boolean {
  return hasAny(act) || assertions.some(hasAny) || hasAny(fixtures) || hasAny(subscribe) || hasAny(values);
}

function hasAny(template: Template<unknown> | undefined): boolean {
  return template !== undefined && !isLiteral(template);
}

/** Every placeholder in a suite. */
export function referencesOf({ vars, server, fixtures, secrets, setup, tests, teardown }: Suite): Reference[] {
  const templates = [
    vars,
    server,
    fixtures,
    secrets,
    ...[...setup, ...tests, ...teardown].filter(hasPlaceholders).flatMap(templatesOf),
  ];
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
