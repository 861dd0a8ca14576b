import type { Environment } from "../environment.js";
import { artifactTools } from "../kernel/artifact-tools.js";
import { Kernel } from "../kernel/kernel.js";
import type { ChosenServer } from "../kernel/state.js";
import type { Surface } from "../mcp-server.js";
import { ResultStore } from "../result-store.js";
import { Targets } from "../targets.js";
import { testingTools } from "../testing/surface.js";
import { callServer } from "./call-server.js";
import { checkConformance, checkServer, checkView, diffServer, fuzzServer, lintServer } from "./check-tools.js";
import { restartServer, serverContextTool } from "./connection-tools.js";
import { firstWithin } from "./excerpt.js";
import { OpenServers } from "./open-server.js";
import { readTraffic } from "./read-traffic.js";
import { getDetail, saveReport } from "./report-tools.js";

const SERVER_TOOLS = [
  checkServer,
  getDetail,
  callServer,
  checkConformance,
  lintServer,
  diffServer,
  fuzzServer,
  checkView,
  readTraffic,
  restartServer,
  saveReport,
];

export interface HostNeeds {
  /** The host never fetches a list again. */
  allTools?: boolean;
  /** The host rejects a dot in a tool's name. */
  portableNames?: boolean;
}

/** The kernel's tools, the testing tools, and the tools for a selected server. */
export function joinedSurface(environment: Environment, { allTools, portableNames }: HostNeeds): Surface {
  const [targets, resultStore] = [new Targets(environment), new ResultStore()];
  const selected = (): ChosenServer | undefined => kernel.state.server;
  const servers = new OpenServers(targets, selected);
  const kernel: Kernel = new Kernel(environment.settings, (own) => {
    const workbench = { environment, kernel: own, targets, servers, resultStore };
    return [
      serverContextTool(workbench),
      ...testingTools({ environment, targets, joined: { resultStore, selected } }),
      ...artifactTools(own).map((tool) => (portableNames ? { ...tool, name: tool.name.replace(".", "_") } : tool)),
      ...SERVER_TOOLS.map((toolOf) => toolOf(workbench)),
    ];
  });
  return {
    name: "mcp-workbench",
    instructions: instructionsFor(targets),
    tools: kernel.tools,
    kernel,
    listsAllTools: allTools,
    close: () => servers.closeAll(),
  };
}

function instructionsFor({ names, isConfined }: Targets): string {
  const shown = firstWithin(200, names);
  const configured = `${shown.join(", ") || "none"}${shown.length < names.length ? " and more" : ""}`;
  return [
    "Tests MCP servers and keeps plans as Markdown artifacts. check_server says what to fix. With context, select a server or an artifact to get its other tools.",
    isConfined
      ? `Only the configured servers can be used: ${configured}.`
      : names.length > 0 && `Configured servers: ${configured}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
