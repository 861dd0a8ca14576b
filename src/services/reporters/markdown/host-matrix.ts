import type { HostMatrix } from "../../../base/report/host-matrix.js";
import type { Report } from "../../../base/report/report.js";
import { plural } from "../../../base/text/escape.js";
import { lint } from "../../../base/text/locales/en/lint.js";
import { CELLS, type Cell, formatTokens, matrixRows } from "../common/host-matrix.js";
import { type ObservedHost, observedHosts } from "../common/observations.js";
import { code, codeCell, tableRow } from "./syntax.js";

const MARKS: Record<Cell, string> = { fine: "✅", changed: "✏️", unconfirmed: "⚠️", refused: "❌" };
// With the longest names, this many rows take the room that other reports give to failures.
const MOST_ROWS = 60;
const MOST_OBSERVED = { tools: 10, details: 3, characters: 160 };

export function hostMatrixBlocks(report: Report, matrix: HostMatrix, share: number): string[] {
  const rows = matrixRows(report, matrix, Math.floor(MOST_ROWS * share));
  const hidden = matrix.rows.length - rows.length;
  const table = [
    tableRow([
      lint.tool,
      ...matrix.hosts.map(({ title, observed }) => (observed ? `${title} ${codeCell(observed.version)}` : title)),
      lint.tokens,
    ]),
    `|---|${":-:|".repeat(matrix.hosts.length)}--:|`,
    ...rows.map(({ tool, test, cells, tokens }) => {
      const name = `${tool === undefined ? lint.server : codeCell(tool)}${test.status === "failed" ? " **failed**" : ""}`;
      return tableRow([name, ...cells.map((cell) => MARKS[cell]), formatTokens(tokens)]);
    }),
  ];
  return [
    "### Hosts",
    table.join("\n"),
    hidden > 0 ? `_${plural(hidden, "more tool")}, none worse, left out; see the HTML or JSON report._` : "",
    `${CELLS.map((cell) => `${MARKS[cell]} ${lint.cells[cell]}`).join(" · ")}. Server name: ${code(matrix.serverName)}.`,
    ...observedHosts(matrix, lint.observed, Math.floor(MOST_OBSERVED.tools * share)).flatMap(observedBlocks),
  ];
}

function observedBlocks({ heading, tools, more }: ObservedHost): string[] {
  const rest = (count: number): string[] => (count > 0 ? [lint.observed.more(count)] : []);
  const items = tools.map(({ tool, details }) => {
    const shown = details.slice(0, MOST_OBSERVED.details).map((text) => code(text, MOST_OBSERVED.characters));
    return `${code(tool)}: ${[...shown, ...rest(details.length - shown.length)].join("; ")}`;
  });
  return [`**${heading}**`, [...items, ...rest(more)].map((item) => `- ${item}`).join("\n")];
}
