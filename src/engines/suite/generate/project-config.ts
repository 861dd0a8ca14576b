import { oneLine } from "../../../base/text/escape.js";
import { serverBlock } from "../../../wire/target/server-block.js";
import type { Target } from "../../../wire/target/target.js";
import { schemaComment, toYaml } from "./write-suite.js";

const SUITES = "mcp-tests";

export const PROJECT_FILES = {
  config: "workbench.config.yaml",
  suite: `${SUITES}/server.yaml`,
  contract: "mcp-contract.json",
};

/** A first config, and a sentence for each variable that must be set before its server can be used. */
export function projectConfig(target: Target, name: string, allowTools?: string[]): { yaml: string; notes: string[] } {
  const { server, variables } = serverBlock(target);
  const notes = [...variables].map(([variable, purpose]) => oneLine(`Set ${variable} to ${purpose}.`));
  const comments = [...schemaComment(PROJECT_FILES.config, "config"), ...notes];
  const yaml = toYaml({
    version: 1,
    server: name,
    servers: { [name]: server },
    suites: SUITES,
    contract: PROJECT_FILES.contract,
    defaults: allowTools && { allowTools },
  });
  return { yaml: `${comments.map((line) => `# ${line}\n`).join("")}${yaml}`, notes };
}
