import { type JsonObject, listAt, textAt } from "../../../base/json/value.js";
import { masked } from "../../../base/secrets/boundary.js";
import { plural } from "../../../base/text/escape.js";
import { shellLine } from "../../../base/text/shell.js";
import { inspect } from "../../../engines/explore/inspect.js";
import { planJobs } from "../../../engines/suite/run/plan.js";
import { connect } from "../../../services/client/connect.js";
import type { Connection } from "../../../services/client/connection.js";
import { printableLine } from "../../../services/reporters/common/printable.js";
import { renderJson } from "../../../services/reporters/json.js";
import { declares, LISTS } from "../../../wire/protocol/methods.js";
import type { Target } from "../../../wire/target/target.js";
import { filesOfTarget } from "../../../wire/target/target-files.js";
import { drawInspection } from "../../terminal/inspection.js";
import type { Shell } from "../program.js";
import { type ConnectFlags, offering, runOptionsOf, type ServerFlags, serverOf } from "./flags.js";
import { listScenarios, loadProbeSuite, PROBED_LISTS, packSuite } from "./suites.js";

export async function validateSuite(file: string, { output, redactor }: Shell): Promise<number> {
  const { tests, warnings = [] } = loadProbeSuite(file, redactor);
  output.findings(warnings);
  output.print(`OK ${printableLine(file, 300)}: ${plural(tests.length, "scenario")}`);
  return 0;
}

export async function init(
  flags: Partial<ServerFlags> & { output: string; force?: boolean },
  shell: Shell,
): Promise<number> {
  const server = serverOf({ ...flags, command: flags.command ?? "mcp-workbench-demo" });
  claimSuite(flags.output, { ...flags, command: server.command }, shell)(server, listScenarios(""));
  return 0;
}

export async function inspectServer(
  flags: ServerFlags & ConnectFlags & { writeSuite?: string; force?: boolean },
  shell: Shell,
): Promise<number> {
  const { output, redactor } = shell;
  const save = flags.writeSuite === undefined ? undefined : claimSuite(flags.writeSuite, flags, shell);
  // Planned as a suite, so that the handshake is exactly the one that `run` will make.
  const suite = offering(packSuite("builtin", serverOf(flags)), flags);
  const { jobs } = await planJobs([suite], runOptionsOf(flags, shell), redactor);
  for (const job of jobs) {
    const connection = await connect(job.targets.get(undefined) as Target, job.connect);
    try {
      const inspection = masked(await inspect(connection), redactor);
      output.print(drawInspection(inspection, output.style));
      if (inspection.incomplete) return 1;
      save?.(serverOf(flags), await scenariosFor(connection));
    } finally {
      await connection.close();
      output.findings(connection.findings);
    }
  }
  return 0;
}

/** A scenario for each declared list. A step sees one page, so it expects the entries of the first. No tool is called. */
async function scenariosFor(connection: Connection): Promise<JsonObject[]> {
  const scenarios: JsonObject[] = [];
  for (const list of PROBED_LISTS.filter((name) => declares(connection.info.serverCapabilities, name))) {
    const { method, key } = LISTS[list];
    const ids = listAt(await connection.requestRaw(method, {}), list).flatMap((entry) => textAt(entry, key) ?? []);
    const entries = ids.filter((id) => connection.log.redactor.text(id) === id).map((id) => ({ [key]: id }));
    const step = { send: { method, params: {} }, expect: { result: { [list]: entries } } };
    scenarios.push({ name: `lists its ${list}`, steps: [step] });
  }
  return scenarios;
}

/** Returns a function that saves a suite there. */
function claimSuite(
  file: string,
  { command, serverArg: args, cwd, force }: ServerFlags & { force?: boolean },
  { files, output }: Shell,
): (server: JsonObject, scenarios: JsonObject[]) => void {
  files.reads(...filesOfTarget({ command, args, cwd }));
  const write = files.claim(file, { overwrite: force, refusal: "--force replaces it." });
  return (server, scenarios) => {
    write(renderJson({ version: 3, server, scenarios }));
    output.remark(
      printableLine(`Wrote ${file}. Run it with: ${shellLine(["mcp-probe", "run", "--config", file])}`, 800),
    );
  };
}
