import type { JsonObject } from "../../../base/json/value.js";
import type { Gap } from "../../../base/report/report.js";
import { shellLine } from "../../../base/text/shell.js";
import { allowlist } from "../../../services/config/allowlist.js";
import { toolsToAllow } from "../../../services/config/tools-to-allow.js";

// Few enough to read before vouching for them. The next run offers the next ones.
const MOST_OFFERED = 8;

interface Situation {
  /** How a command names the server. Empty for the project's own. */
  server: string;
  hasConfig: boolean;
  tools: JsonObject[];
  allowTools: string[];
  /** The allowed tools whose views would have been rendered, had there been a browser. */
  unrendered: string[];
  lacksSuite: boolean;
  lacksContract: boolean;
  mayHaveOlder: boolean;
}

/** What a run left out, each with the command that would check it. */
export function notChecked(situation: Situation): Gap[] {
  const { server, hasConfig, tools, allowTools, unrendered, lacksSuite, lacksContract, mayHaveOlder } = situation;
  const command = (...lines: string[][]): string =>
    lines.map((words) => `${shellLine(["mcp-workbench", ...words])} ${server}`.trimEnd()).join(" && ");
  const isAllowed = allowlist(allowTools);
  const uncalled = tools.filter(({ name }) => !isAllowed(String(name)));
  const { readOnly } = toolsToAllow(uncalled);
  const offered = [...allowTools, ...(readOnly.length > 0 ? readOnly.slice(0, MOST_OFFERED) : ["NAMES"])].join(",");
  const isNewProject = !hasConfig && lacksSuite && lacksContract;
  const gaps: (Gap | false)[] = [
    uncalled.length > 0 && {
      kind: readOnly.length > 0 ? "read-only-calls" : "calls",
      count: uncalled.length,
      command: command(["check", "--allow-tools", offered]),
    },
    unrendered.length > 0 && {
      kind: "views",
      count: unrendered.length,
      command: command(["check", "--only", "app", "--allow-tools", allowTools.join(",")]),
    },
    isNewProject && { kind: "project", command: `${command(["init", "--project"])} && mcp-workbench check` },
    !isNewProject &&
      lacksSuite && { kind: "suite", command: command(["generate", "-o", "suite.yaml"], ["check", "suite.yaml"]) },
    !isNewProject &&
      lacksContract && {
        kind: "contract",
        command: command(["snapshot", "-o", "contract.json"], ["check", "--contract", "contract.json"]),
      },
    mayHaveOlder && { kind: "revisions", command: command(["conformance"]) },
  ];
  return gaps.filter((gap) => gap !== false);
}
