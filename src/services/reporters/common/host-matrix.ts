// What the terminal, Markdown and HTML share in showing a lint report.
import type { HostMatrix, HostVerdict, MatrixRow, Source } from "../../../base/report/host-matrix.js";
import type { Report, TestResult } from "../../../base/report/report.js";

export type Cell = "fine" | "changed" | "unconfirmed" | "refused";
/** From best to worst. */
export const CELLS: Cell[] = ["fine", "changed", "unconfirmed", "refused"];

export interface ShownRow extends MatrixRow {
  test: TestResult;
  /** In the order of the hosts. */
  cells: Cell[];
}

/** At most that many tools, the worst first if not all fit, and then the server. */
export function matrixRows({ tests }: Report, { hosts, rows }: HostMatrix, most = Infinity): ShownRow[] {
  const all = rows.flatMap((row, index): ShownRow[] => {
    const test = tests[index];
    return test ? [{ ...row, test, cells: hosts.map(({ id }) => cellOf(row.verdicts[id])) }] : [];
  });
  const tools = all.filter(({ tool }) => tool !== undefined);
  const gravity = ({ test, cells }: ShownRow): number =>
    (test.status === "failed" ? CELLS.length : 0) + Math.max(...cells.map((cell) => CELLS.indexOf(cell)));
  const shown = tools.length > most ? tools.sort((a, b) => gravity(b) - gravity(a)).slice(0, most) : tools;
  return [...shown, ...all.filter(({ tool }) => tool === undefined)];
}

export function cellOf(verdict: HostVerdict | undefined): Cell {
  return verdict?.unconfirmed ? "unconfirmed" : (verdict?.verdict ?? "fine");
}

export function formatTokens(tokens: number): string {
  return String(tokens).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function sourceText({ basis, host, date, isOld }: Source): string {
  if (host !== undefined) return `observed in ${host}, ${date}`;
  return `${basis === "report" ? "user's report" : basis}, ${date}${isOld ? ", old" : ""}`;
}
