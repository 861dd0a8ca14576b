import type { Load } from "../../../base/report/load.js";
import { errorKindsText, errorsText, figureRows, loadSummary, operationTable } from "../common/load.js";
import { code, codeCell, tableRow, within } from "./syntax.js";

const OPERATIONS_BUDGET = 4000;

export function loadBlocks(load: Load): string[] {
  const figures = figureRows(load);
  const earlierRows = load.earlier && [
    ["before", ...figures.map(({ before = "" }) => before), ""],
    ["change", ...figures.map(({ change = "" }) => change), ""],
  ];
  const rows = [["this run", ...figures.map(({ value }) => value), errorsText(load)], ...(earlierRows ?? [])];
  const [heading, ...operations] = operationTable(load);
  const operationRow = ([name = "", ...cells]: string[]): string => tableRow([codeCell(name), ...cells]);
  return [
    "### Load",
    `${code(load.workload)}: ${loadSummary(load)}.`,
    [headOf(["", ...figures.map(({ name }) => name), "errors"]), ...rows.map(tableRow)].join("\n"),
    load.errors > 0 ? `Errors: ${code(errorKindsText(load), 1000)}` : "",
    operations.length > 1 ? `${headOf(heading)}\n${within(OPERATIONS_BUDGET, operations, operationRow, "test")}` : "",
  ];
}

function headOf(titles: string[]): string {
  return `${tableRow(titles)}\n|---|${"--:|".repeat(titles.length - 1)}`;
}
