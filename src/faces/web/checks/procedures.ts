import { z } from "zod";
import { usageProblem } from "../../../base/report/problem.js";
import type { CommonInput } from "../../../engines/check/context.js";
import { CHECKS, type InputOf } from "../../../engines/check/registry.js";
import { runCheck } from "../../../engines/check/run-check.js";
import { configFor } from "../../../services/config/config.js";
import { inputShape } from "../../../services/config/option-schema.js";
import { procedure } from "../rpc/procedure.js";
import type { Slot } from "../runs/runs.js";
import { ofServer } from "../servers/procedures.js";
import type { Server } from "../servers/server.js";
import type { Workspace } from "../workspace.js";
import { commandOptions } from "./command-options.js";

const snapshots = () => import("./snapshots.js");
const whole = () => import("./whole-check.js");

const ofRun = z.object({ runId: z.string() });

// An overview is made of a Report, which is masked already.
const overviewProcedures = {
  "overview.get": procedure({
    input: ofRun.extend({ language: z.string(), isVerbose: z.boolean() }),
    isUnmasked: true,
    run: async ({ runId, language, isVerbose }, { workspace }) =>
      (await whole()).shownOverview(workspace.runs.get(runId), language, isVerbose),
  }),
  "overview.accept": procedure({
    input: ofRun.extend({ findings: z.array(z.int().nonnegative()).min(1), reason: z.string(), file: z.string() }),
    run: async ({ runId, ...choice }, { workspace }) =>
      (await whole()).accept(workspace, workspace.runs.get(runId), choice),
  }),
  "overview.saveTest": procedure({
    input: ofRun.extend({ fault: z.int().nonnegative(), file: z.string() }),
    isUnmasked: true,
    run: async ({ runId, ...choice }, { workspace }) =>
      (await whole()).saveFault(workspace, workspace.runs.get(runId), choice),
  }),
};

export const checkProcedures = {
  ...overviewProcedures,
  /** What the config sets for the commands, which the views start from. */
  "checks.defaults": procedure({
    input: ofServer.partial(),
    run({ serverId }, { workspace: { config, servers } }) {
      const name = serverId === undefined ? undefined : servers.get(serverId).plan.name;
      return {
        allowTools: config.defaults?.allowTools ?? [],
        strict: config.defaults?.strict ?? false,
        baseline: configFor(config, name).baseline,
        hasSuites: (config.suites ?? []).length > 0,
        isOwnServer: name !== undefined && name === config.server,
      };
    },
  }),
  "checks.whole": procedure({
    input: ofServer.extend({
      ...inputShape(CHECKS.check.options, "web"),
      allowTools: z.array(z.string()),
      runsSuites: z.boolean(),
      baseline: z.string().optional(),
    }),
    async run(input, { workspace }) {
      refuseGlobs(input.allowTools);
      return (await whole()).startWholeCheck(workspace, input);
    },
  }),
  "checks.conformance": procedure({
    input: ofServer.extend(inputShape(CHECKS.conformance.options, "web")),
    run(input, { workspace }) {
      refuseGlobs(input.allowTools);
      // Every revision is checked, whichever the connection is pinned to.
      return startCheck(workspace, "conformance", input, () => ({ protocolVersion: input.protocolVersion }));
    },
  }),
  "checks.lint": procedure({
    input: ofServer.extend(inputShape(CHECKS.lint.options, "web")),
    run: (input, { workspace }) =>
      startCheck(workspace, "lint", input, ({ plan }) => ({ serverName: input.serverName ?? plan.name })),
  }),
  "checks.diff": procedure({
    input: ofServer.extend({ file: z.string(), ...inputShape(CHECKS.diff.options, "web") }),
    run: ({ file, ...input }, { workspace, workspace: { project } }) =>
      startCheck(workspace, "diff", input, () => ({ before: project.nameOf(project.resolve(file)) }), file),
  }),
  "snapshots.list": procedure({
    input: ofServer.partial(),
    isUnmasked: true,
    run: async ({ serverId }, { workspace }) =>
      (await snapshots()).listSnapshots(
        workspace,
        serverId === undefined ? undefined : workspace.servers.get(serverId),
      ),
  }),
  "snapshots.save": procedure({
    input: ofServer.extend({ file: z.string(), replaces: z.boolean().optional() }),
    isUnmasked: true,
    run: async ({ serverId, ...where }, { workspace, signal }) =>
      (await snapshots()).saveSnapshot(workspace, workspace.servers.get(serverId), where, signal),
  }),
};

/** These names come from the server, and one that reads as a glob would allow tools that nobody chose. */
function refuseGlobs(allowTools: string[] = []): void {
  const glob = allowTools.find((name) => /[*?]/.test(name));
  if (glob !== undefined) throw usageProblem(`The tool "${glob}" cannot be allowed here: its name has * or ?.`);
}

/** Returns the run's id. */
function startCheck<Kind extends Exclude<Slot["kind"], "tests" | "check">>(
  { servers, runs, config }: Workspace,
  kind: Kind,
  { serverId, ...options }: { serverId: string },
  more: (server: Server) => InputOf<Kind> & CommonInput,
  subject?: string,
): string {
  const server = servers.get(serverId);
  const common = { ...commandOptions(server), ...options, target: server.target };
  return runs.start(
    { kind, serverId },
    (controls) =>
      runCheck(kind, { ...common, ...more(server), ...controls }, { config: configFor(config, server.plan.name) }),
    subject,
  ).id;
}
