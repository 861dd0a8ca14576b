import { advice } from "../../../base/report/advice.js";
import type { Finding } from "../../../base/report/finding.js";
import { runPausing } from "../../../base/report/pause.js";
import { usageProblem } from "../../../base/report/problem.js";
import type { Report } from "../../../base/report/report.js";
import { describeTarget } from "../../../wire/target/target.js";
import type { Contract } from "../../contract/contract.js";
import { readUnsorted } from "../../contract/read.js";
import type { ContractOptions } from "../../contract/take.js";
import { comparing, type DiffOptions } from "../../diff/diff.js";
import type { CheckContext } from "../context.js";

/** Each side is a contract or a snapshot's path. The new one may be the server, or else is `before` as it is now. */
type Input = DiffOptions & ContractOptions & { before: Contract | string; after?: Contract | string };

export async function run({ options }: CheckContext<Input>): Promise<Report> {
  const { before, after = before, base, target } = options;
  if (base === "") throw usageProblem(advice`{base} names no git revision.`);
  const old =
    base !== undefined && typeof before === "string"
      ? (await import("../../diff/git.js")).readContractAt(base, before)
      : contractOf(before);
  // Each revision costs a connection, which is wasted if there is nothing to compare it with.
  const findsRevisions = old.protocolVersion === undefined ? false : undefined;
  // The server is asked as it was then, or what it shows only to some hosts would look like a change.
  const plainHost = !old.apps;
  let wireErrors: Finding[] = [];
  const onFindings = (findings: Finding[]): void => {
    wireErrors = findings.filter(({ level }) => level === "error");
    options.onFindings?.(findings.filter((finding) => finding.level !== "error" && !options.screen?.accepts(finding)));
  };
  const current = target
    ? await (await import("../../contract/take.js")).takeContract(target, {
        findsRevisions,
        ...options,
        plainHost,
        onFindings,
      })
    : contractOf(after);
  const file = typeof after === "string" ? after : undefined;
  const names = {
    before: typeof before === "string" ? `${base === undefined ? "" : `${base}:`}${before}` : "old",
    after: target ? describeTarget(target) : (file ?? "new"),
  };
  return runPausing(comparing(old, current, { names, file, ...options, wireErrors }), options.signal);
}

function contractOf(side: Contract | string): Contract {
  return typeof side === "string" ? readUnsorted(side) : side;
}
