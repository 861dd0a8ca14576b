import { relative } from "node:path";
import { isObject, type JsonObject, valueAt } from "../../../base/json/value.js";
import type { Shard } from "../../../base/report/report.js";
import type { Redactor } from "../../../base/secrets/redact.js";
import type { ConnectOptions } from "../../../services/client/connect.js";
import { type Fixtures, impliedCapabilities } from "../../../services/client/fixtures.js";
import { findServer, loadConfig } from "../../../services/config/config.js";
import { forAll } from "../load.js";
import { type Suite, storesResults } from "../model.js";
import { learningFirst } from "./captured-secrets.js";
import type { RunOptions } from "./options.js";
import { type Prepared, prepare } from "./prepare.js";
import { type Targets, targetsOf } from "./role-targets.js";
import { hasFilters } from "./select.js";

/** One suite in one revision: all that is needed to run it. */
export interface Job extends Pick<Prepared, "scope" | "tempDir" | "selected"> {
  name: string;
  suite: Suite;
  targets: Targets;
  connect: ConnectOptions;
}

/** Resolves everything that can fail before a server starts: variables, named servers, and this shard's files. */
export async function planJobs(
  suites: readonly Suite[],
  options: RunOptions,
  redactor: Redactor,
): Promise<{ jobs: Job[]; shard?: Shard }> {
  const runs = suites.flatMap((suite) => {
    const choices = options.protocolVersions ?? suite.client.protocolVersion ?? ["legacy-first" as const];
    // Shards run on different machines, so their names must not depend on where the checkout is.
    const file = options.shard ? relative(".", suite.file).replaceAll("\\", "/") : suite.file;
    return choices.map((choice) => ({ suite, choice, name: choices.length > 1 ? `${file} (${choice})` : file }));
  });
  const sorted = (names?: readonly string[]): string[] | undefined => names && [...new Set(names)].sort();
  const filters = hasFilters(options) ? { ids: sorted(options.ids), tags: sorted(options.tags) } : undefined;
  const shard = options.shard && { ...options.shard, plan: runs.map(({ name }) => name), filters };
  const order = new Map(shard?.plan.toSorted().map((name, position) => [name, position]));
  const mine = runs.filter(({ name }) => !shard || (order.get(name) ?? 0) % shard.total === shard.index - 1);
  const prepared = forAll(mine, (run) => ({ ...run, ...prepare(run.suite, options, redactor) }));
  const byName =
    options.findServer ?? (async (name: string) => findServer(name, { config: await loadConfig(), redactor }));
  const { timeoutMs, maxTimeMs, startupTimeoutMs, limits, trace, signal, onlyAsked } = options;
  const common = { timeoutMs, maxTimeMs, signal, onlyAsked };
  const jobs: Job[] = [];
  for (const each of prepared) {
    const { name, suite, choice, scope, tempDir, selected, fixtures } = each;
    const targets = await targetsOf(suite, each, { find: byName, adjust: options.adjustTarget });
    const connect: ConnectOptions = {
      ...suite.connect,
      ...common,
      redactor: redactor.scope(suite.file, name),
      startupTimeoutMs: startupTimeoutMs ?? suite.connect?.startupTimeoutMs,
      limits: { ...suite.limits, ...limits },
      trace: storesResults(suite) ? learningFirst(trace) : trace,
      fixtures,
      protocolVersion: choice,
      // A single revision in a file is a preference. Several, or one given by the caller, are requirements.
      acceptOtherRevision: !options.protocolVersions && suite.client.protocolVersion?.length === 1,
      clientInfo: suite.client.clientInfo,
      meta: suite.client.meta,
      apps: suite.client.apps ?? rendersViews(suite),
      capabilities: { ...capabilitiesOfTests(suite), ...suite.client.capabilities },
    };
    jobs.push({ name, suite, targets, connect, scope, tempDir, selected });
  }
  return { jobs, shard };
}

function rendersViews({ setup, tests, teardown }: Suite): boolean {
  return [setup, tests, teardown].some((part) => part.some(({ act }) => valueAt(act.written, "render")));
}

/** A capability is declared once for the connection, even if only one test has the fixture for it. */
function capabilitiesOfTests({ setup, tests, teardown }: Suite): JsonObject {
  const written = [...setup, ...tests, ...teardown].map(({ fixtures }) => fixtures?.written).filter(isObject);
  return Object.assign({}, ...written.map((fixtures) => impliedCapabilities(fixtures as Fixtures)));
}
