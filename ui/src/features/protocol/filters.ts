import { addIfNew } from "../../../../src/base/util/distinct.js";
import { hasFailed, isProblemRow, type RowSummary } from "../../../../src/faces/web/traffic/summary.js";
import { asText, oneOf, stored } from "../../state/stored.js";
import type { LogRow } from "./feed.js";

export const FILTERS = ["all", "initialize", "tools", "resources", "prompts", "notifications", "problems"] as const;
export type Filter = (typeof FILTERS)[number];

export const chosenFilter = stored("mcpwb:log-filter", oneOf(FILTERS, "all"), "session");
export const searchText = stored("mcpwb:log-search", asText, "session");
export const showsHousekeeping = stored("mcpwb:log-housekeeping", (value) => value === true);

export interface FilteredRows {
  shown: LogRow[];
  /** These three are of the rows that have not been cleared, whatever the filter. */
  total: number;
  problems: number;
  housekeeping: number;
  hasSeveralConnections: boolean;
}

interface FilterOptions {
  filter: Filter;
  shownFrom: number;
  withHousekeeping: boolean;
  hits?: Set<number>;
}

export function filterRows(rows: LogRow[], { filter, shownFrom, withHousekeeping, hits }: FilterOptions): FilteredRows {
  const sifted: FilteredRows = { shown: [], total: 0, problems: 0, housekeeping: 0, hasSeveralConnections: false };
  const seen = new Set<number | string>();
  for (const row of rows) {
    if (row.id < shownFrom) continue;
    const isProblem = isProblemRow(row);
    const fresh = isProblem ? causesOf(row).filter((cause) => addIfNew(seen, cause)) : [];
    if (fresh.length > 0) sifted.problems++;
    // A ping that failed is worth showing, once.
    else if (row.isHousekeeping) {
      sifted.housekeeping++;
      if (!withHousekeeping) continue;
    }
    sifted.total++;
    sifted.hasSeveralConnections ||= row.connection !== rows.at(-1)?.connection;
    if (passes(row, filter, isProblem) && (!hits || hits.has(row.id))) sifted.shown.push(row);
  }
  return sifted;
}

/** Each failed call is a problem of its own. A finding, or a ping that fails again in the same way, is one. */
function causesOf(row: RowSummary): (number | string)[] {
  const { id, connection, status, code, causes = [], isHousekeeping } = row;
  if (!hasFailed(row)) return causes;
  return [...causes, isHousekeeping ? `${connection} ${status} ${code}` : `row ${id}`];
}

function passes({ kind, topic }: RowSummary, filter: Filter, isProblem: boolean): boolean {
  if (filter === "problems") return isProblem;
  return filter === "all" || (filter === "notifications" ? kind === "notification" : topic === filter);
}
