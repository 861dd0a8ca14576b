// Joins the checks' SARIF files into one that GitHub's code scanning accepts.
import { readFileSync } from "node:fs";
import { relative, sep } from "node:path";

/**
 * @typedef {{ physicalLocation: { artifactLocation: { uri: string }, region?: object } }} Location
 * @typedef {{ results: { locations?: Location[] }[], automationDetails?: { id: string } }} Run
 */

/** @param {{ name: string, file: string }[]} reports @param {string} category */
export function forCodeScanning(reports, category) {
  const runs = reports.flatMap(({ name, file }) => {
    /** @type {{ runs: Run[] }} */
    const log = JSON.parse(readFileSync(file, "utf8"));
    return log.runs.map((run) => ({
      ...run,
      // Two runs of one tool are refused unless their categories differ.
      automationDetails: { id: `${category}/${name}/` },
      results: run.results.map((result) => ({
        ...result,
        // So is a result with no location, and a finding about a live server has no file.
        locations: result.locations?.length ? result.locations.map(fromWorkspace) : [workflowFile()],
      })),
    }));
  });
  return `${JSON.stringify({ version: "2.1.0", runs }, null, 2)}\n`;
}

/** The commands write paths from the working directory. @param {Location} location @returns {Location} */
function fromWorkspace(location) {
  const { artifactLocation } = location.physicalLocation;
  if (URL.canParse(artifactLocation.uri)) return location;
  // mcp-probe puts this word where a pack has no file.
  if (artifactLocation.uri === "conformance") return workflowFile();
  const folders = relative(process.env.GITHUB_WORKSPACE || ".", ".")
    .split(sep)
    .filter(Boolean);
  const uri = [...folders.map(encodeURIComponent), artifactLocation.uri].join("/");
  return { ...location, physicalLocation: { ...location.physicalLocation, artifactLocation: { uri } } };
}

/** @returns {Location} */
function workflowFile() {
  const path = /^[^/]+\/[^/]+\/(.+?)@/.exec(process.env.GITHUB_WORKFLOW_REF ?? "")?.[1] ?? ".github/workflows";
  return { physicalLocation: { artifactLocation: { uri: encodeURI(path) }, region: { startLine: 1 } } };
}
