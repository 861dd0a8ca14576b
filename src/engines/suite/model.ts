import type { Place } from "../../base/files/shape/place.js";
import { isLiteral, type Reference, type Scope, type Template } from "../../base/files/shape/template.js";
import type { Json, JsonObject } from "../../base/json/value.js";
import type { Finding } from "../../base/report/finding.js";
import type { Problem } from "../../base/report/problem.js";
import type { Attempt } from "../../base/report/report.js";
import type { Limits } from "../../base/util/limits.js";
import type { ConnectOptions } from "../../services/client/connect.js";
import type { Connection } from "../../services/client/connection.js";
import type { Fixtures } from "../../services/client/fixtures.js";
import type { ProtocolChoice } from "../../services/client/negotiate.js";
import type { LogLevel } from "../../wire/protocol/messages.js";
import type { NetworkSettings } from "../../wire/target/remote-settings.js";
import type { CredentialsEntry, ServerEntry } from "../../wire/target/server-shape.js";
import type { Step } from "../apps/rendering.js";
import type { Check } from "./assertions/check.js";
import type { SnapshotStore } from "./snapshots.js";

/** A suite that has been read and found valid. The runner knows no file format, only this. */
export interface Suite {
  file: string;
  /** An entry, or the name of one in a config file. Absent if the caller supplies the server. */
  server?: Template<ServerEntry | string>;
  roles?: Record<string, Template<Role>>;
  client: ClientSettings;
  fixtures?: Template<Fixtures>;
  vars?: Template<JsonObject>;
  /** Each test gets a connection of its own, and setup and teardown with it. */
  isServerPerTest?: boolean;
  /** If given, a call of any other tool is skipped. */
  allowsTool?: (name: string) => boolean;
  /** Settings of the connection that our own format has no key for. */
  connect?: ConnectOptions;
  /** Runs on each connection before any test. If it throws, the server counts as unreachable. */
  onConnected?(connection: Connection): Promise<void>;
  limits?: Partial<Limits>;
  /** Values to mask besides those that the redactor finds by itself. */
  secrets?: Template<string[]>;
  /** What is suspect in the file, but no reason to refuse it. */
  warnings?: Finding[];
  setup: Test[];
  tests: Test[];
  teardown: Test[];
}

/** Other credentials for the suite's server, or another server. */
export type Role = { credentials: CredentialsEntry } | { server: ServerEntry | string };

export interface ClientSettings {
  /** The suite runs once for each revision. */
  protocolVersion?: ProtocolChoice[];
  clientInfo?: JsonObject;
  capabilities?: JsonObject;
  meta?: JsonObject;
  /** Declare the MCP Apps extension. */
  apps?: boolean;
  logLevel?: LogLevel;
}

export interface Act {
  method: string;
  params?: Json;
  /** Sent unchanged, whatever the server declares, and its answer is not post-processed. */
  isRaw: boolean;
  cancelAfterMs?: number;
  render?: Render;
}

/** How to show a tool's result in its view. */
export interface Render {
  steps?: Step[];
  allowTools?: string[];
  theme?: "light" | "dark";
  width?: number;
}

export interface Test {
  id: string;
  /** The id in the file, which all cases of a table share. */
  writtenId: string;
  at: Place;
  description?: string;
  tags: string[];
  /** Absent for the suite's own server and credentials. */
  role?: string;
  skipReason?: string;
  /** Why the test is skipped on a server with these capabilities, if it is. */
  skipFor?(capabilities: JsonObject): string | undefined;
  act: Template<Act>;
  assertions: Template<Check>[];
  /** For a format whose test is more than one request: how to make an attempt at it. */
  attempt?(test: Test, context: AttemptContext): Promise<Outcome>;
  /** A tool is called only if it is listed, its schemas are usable and the arguments fit. */
  checksArguments?: boolean;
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

export interface AttemptContext {
  connection: Connection;
  snapshots: SnapshotStore;
  scope: Scope;
  signal?: AbortSignal;
  allowsTool?: (name: string) => boolean;
  /** Calls `open` once for all of a suite's tests, and closes what it gave after the last. */
  share?<Open extends { close(): Promise<void> }>(open: () => Promise<Open>): Promise<Open>;
  /** These two are for a view. */
  network?: NetworkSettings;
  timeoutMs?: number;
}

/** One attempt with its details. Nothing in it is masked yet. */
export interface Outcome extends Attempt {
  /** Absent if the test's request could not be built. */
  act?: Act;
  result?: JsonObject;
  failure?: Problem;
  screenshot?: string;
  skipReason?: string;
  /** From 1, in a test that has steps. */
  step?: number;
  /** The steps before that one, all of which passed. */
  earlierSteps?: Outcome[];
}

export function withCase(test: Test, scope: Scope): Scope {
  const values = test.case?.fill(scope);
  return values ? (name) => (name === "case" && !test.inputs.has(name) ? values : scope(name)) : scope;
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

export function referencesOf({
  vars,
  server,
  roles = {},
  fixtures,
  secrets,
  setup,
  tests,
  teardown,
}: Suite): Reference[] {
  const templates = [
    vars,
    server,
    ...Object.values(roles),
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

export const API_VERSION = "mcp-workbench.dev/v0alpha1";
