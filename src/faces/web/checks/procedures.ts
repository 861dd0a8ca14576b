import { z } from "zod";
import { usageProblem } from "../../../base/report/problem.js";
import type { CommonInput } from "../../../engines/check/context.js";
import { CHECKS, type InputOf } from "../../../engines/check/registry.js";
import { runCheck } from "../../../engines/check/run-check.js";
import { inputShape } from "../../../services/config/option-schema.js";
import { noInput, procedure } from "../rpc/procedure.js";
import type { Slot } from "../runs/runs.js";
import { ofServer } from "../servers/procedures.js";
import type { Server } from "../servers/server.js";
import type { Workspace } from "../workspace.js";
import { commandOptions } from "./command-options.js";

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
    input: ofServer.extend(inputShape(CHECKS.conformance.options, "web")),
    run(input, { workspace }) {
      // These names come from the server, and one that reads as a glob would allow tools that nobody chose.
      const glob = input.allowTools?.find((name) => /[*?]/.test(name));
      if (glob !== undefined) throw usageProblem(`The tool "${glob}" cannot be allowed here: its name has * or ?.`);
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
      startCheck(workspace, "diff", input, () => ({ before: project.nameOf(project.resolve(file)) })),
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
function startCheck<Kind extends Exclude<Slot["kind"], "tests">>(
  { servers, runs, config }: Workspace,
  kind: Kind,
  { serverId, ...options }: { serverId: string },
  more: (server: Server) => InputOf<Kind> & CommonInput,
): string {
  const server = servers.get(serverId);
  const common = { ...commandOptions(server), ...options, target: server.target };
  return runs.start({ kind, serverId }, (controls) =>
    runCheck(kind, { ...common, ...more(server), ...controls }, { config }),
  ).id;
}
