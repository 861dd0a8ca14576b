// Joins the checks' SARIF files into one, for a single upload.
import { readFileSync } from "node:fs";

/** @param {{ name: string, file: string }[]} reports @param {string} category */
export function forCodeScanning(reports, category) {
  const logs = reports.map(({ name, file }) => {
    /** @type {{ runs: object[] }} */
    const log = JSON.parse(readFileSync(file, "utf8"));
    // Two runs of one tool are refused unless their categories differ.
    return { ...log, runs: log.runs.map((run) => ({ ...run, automationDetails: { id: `${category}/${name}/` } })) };
  });
  return `${JSON.stringify({ ...logs[0], runs: logs.flatMap(({ runs }) => runs) }, null, 2)}\n`;
}
