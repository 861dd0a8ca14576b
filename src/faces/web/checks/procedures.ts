import { z } from "zod";
import { usageProblem } from "../../../base/report/problem.js";
import type { Report } from "../../../base/report/report.js";
import { PROTOCOL_CHOICES } from "../../../wire/protocol/revisions.js";
import { noInput, procedure } from "../rpc/procedure.js";
import type { RunControls } from "../runs/run.js";
import type { Slot } from "../runs/runs.js";
import { ofServer } from "../servers/procedures.js";
import type { Server } from "../servers/server.js";
import type { Workspace } from "../workspace.js";
import { commandOptions } from "./command-options.js";

const strict = z.boolean().optional();
const snapshots = () => import("./snapshots.js");

export const checkProcedures = {
  /** What the config sets for the commands, which the views start from. */
  "checks.defaults": procedure({
    input: noInput,
    run: (_, { workspace: { config } }) => ({
      allowTools: config.defaults?.allowTools ?? [],
      strict: config.defaults?.strict ?? false,
    }),
  }),
  "checks.conformance": procedure({
    input: ofServer.extend({
      allowTools: z.array(z.string()),
      protocolVersion: z.enum(PROTOCOL_CHOICES).optional(),
      strict,
    }),
    run({ serverId, allowTools, protocolVersion, strict }, { workspace }) {
      // These names come from the server, and one that reads as a glob would allow tools that nobody chose.
      const glob = allowTools.find((name) => /[*?]/.test(name));
      if (glob !== undefined) throw usageProblem(`The tool "${glob}" cannot be allowed here: its name has * or ?.`);
      const { toolArguments } = workspace.config;
      return startCheck(workspace, "conformance", serverId, async (server, controls) => {
        const { checkServer } = await import("../../../engines/conformance/check.js");
        const chosen = { allowTools, protocolVersion, strict, toolArguments };
        return checkServer(server.target, { ...commandOptions(server), ...chosen, ...controls });
      });
    },
  }),
  "checks.lint": procedure({
    input: ofServer.extend({
      hosts: z.array(z.string()).optional(),
      serverName: z.string().min(1).optional(),
      maxTokens: z.int().positive().optional(),
      strict,
    }),
    run: ({ serverId, ...chosen }, { workspace }) =>
      startCheck(workspace, "lint", serverId, async (server, { signal }) => {
        const { lintServer } = await import("../../../engines/lint/lint.js");
        const report = await lintServer(server.target, { ...commandOptions(server), ...chosen, signal });
        return signal.aborted ? { ...report, interrupted: true } : report;
      }),
  }),
  "checks.diff": procedure({
    input: ofServer.extend({ file: z.string() }),
    run: ({ serverId, file }, { workspace }) =>
      startCheck(workspace, "diff", serverId, async (server, { signal }) =>
        (await snapshots()).compareWithSnapshot(workspace, server, file, signal),
      ),
  }),
  "snapshots.list": procedure({
    input: noInput,
    isUnmasked: true,
    run: async (_, { workspace }) => (await snapshots()).listSnapshots(workspace),
  }),
  "snapshots.save": procedure({
    input: ofServer.extend({ file: z.string(), replaces: z.boolean().optional() }),
    isUnmasked: true,
    run: async ({ serverId, ...where }, { workspace, signal }) =>
      (await snapshots()).saveSnapshot(workspace, workspace.servers.get(serverId), where, signal),
  }),
};

/** Returns the run's id. */
function startCheck(
  { servers, runs, redactor }: Workspace,
  kind: Slot["kind"],
  serverId: string,
  check: (server: Server, controls: RunControls) => Promise<Report>,
): string {
  const server = servers.get(serverId);
  return runs.start({ kind, serverId }, redactor, (controls) => check(server, controls)).id;
}
