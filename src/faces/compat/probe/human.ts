import { indent } from "../../../base/text/escape.js";
import { VERSION } from "../../../base/util/version.js";
import { printable, printableLine } from "../../../services/reporters/common/printable.js";
import type { Style } from "../../../services/reporters/terminal/style.js";
import { countOf, type Scenario } from "./scenarios.js";

export interface Header {
  suite: string;
  server: string;
  requested: string;
  /** These two are absent if no connection was made. */
  negotiated?: string;
  capabilities?: string[];
}

const COLOURS = { PASS: "green", FAIL: "red", SKIP: "yellow" } as const;

export function humanReport(header: Header, scenarios: Scenario[], passed: boolean, style: Style): string {
  const { suite, server, requested, negotiated = "none", capabilities = [] } = header;
  const facts = [
    `mcp-probe ${VERSION}`,
    `suite: ${suite}`,
    `server: ${server}`,
    `protocol: requested ${requested}, negotiated ${negotiated}`,
    `capabilities: ${capabilities.join(", ") || "none"}`,
  ];
  const lines = scenarios.flatMap(({ name, status, reason }) => [
    `${style[COLOURS[status]](status)} ${printableLine(name, 300)}`,
    ...(reason ? [indent(printable(`${status === "SKIP" ? "reason" : "error"}: ${reason}`), "     ")] : []),
  ]);
  const counts = `${countOf(scenarios, "PASS")} passed, ${countOf(scenarios, "FAIL")} failed, ${countOf(scenarios, "SKIP")} skipped`;
  const summary = `summary: ${passed ? style.green("OK") : style.red("FAILED")} (${counts}, ${scenarios.length} total)`;
  return [facts.map((fact) => printableLine(fact, 500)), lines, [summary]]
    .filter((part) => part.length > 0)
    .map((part) => part.join("\n"))
    .join("\n\n");
}
